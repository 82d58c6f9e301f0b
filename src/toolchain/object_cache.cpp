#include "toolchain/object_cache.h"

#include <algorithm>

#include "base/digest.h"
#include "base/error.h"
#include "base/installation.h"
#include "sandbox/folders.h"

namespace cairn::toolchain {
namespace {

// KEY.headers lists the files that the last compilation under KEY read. The object is stored under a digest
// of their content too, so going back to an earlier version of a header finds its object again.
fs::path list_path(const fs::path& cache, const std::string& key) { return cache / (key + ".headers"); }

fs::path object_path(const fs::path& cache, const std::string& key, const BuildRoot& root,
                     const std::vector<fs::path>& dependencies) {
  std::vector<std::string> pieces = {key};
  for (const fs::path& file : dependencies) pieces.insert(pieces.end(), {root.hide(file.native()), digest_file(file)});
  return cache / (digest_pieces(pieces) + ".object");
}

std::optional<CompiledObject> find_in(const fs::path& cache, const std::string& key, const BuildRoot& root) {
  try {
    const std::vector<std::string> names = split(root.restore(read_file(list_path(cache, key))), '\n');
    CompiledObject object{.dependencies = {names.begin(), names.end()}};
    const fs::path path = object_path(cache, key, root, object.dependencies);
    const std::string stored = read_file(path);  // The warnings, a zero byte, the object.
    const std::size_t divide = stored.find('\0');
    if (divide == std::string::npos) return std::nullopt;
    object.warnings = root.restore(stored.substr(0, divide));
    object.bytes = stored.substr(divide + 1);
    touch(path);
    touch(list_path(cache, key));
    return object;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::uint64_t bytes_below(const fs::directory_entry& entry) {
  std::error_code vanished;
  if (entry.is_symlink(vanished)) return 0;
  if (entry.is_directory(vanished)) return sandbox::measure_folders({entry}).bytes;
  const std::uintmax_t bytes = entry.file_size(vanished);
  return vanished ? 0 : bytes;
}

}  // namespace

fs::path object_cache_folder() {
  const fs::path chosen = sandbox::environment_value(kObjectCacheVariable);
  return chosen.empty() ? cache_root() / "objects" : chosen;
}

std::optional<CompiledObject> find_object(const std::string& key, const BuildRoot& root) {
  if (auto object = find_in(object_cache_folder(), key, root)) return object;
  const fs::path earlier = sandbox::environment_value(kEarlierObjectsVariable);
  return earlier.empty() ? std::nullopt : find_in(earlier, key, root);
}

void store_object(const std::string& key, const BuildRoot& root, const CompiledObject& object,
                  fs::file_time_type started) {
  const fs::path path = object_path(object_cache_folder(), key, root, object.dependencies);
  const auto now = fs::file_time_type::clock::now();
  std::error_code missing;
  for (const fs::path& file : object.dependencies) {
    const fs::file_time_type changed = fs::last_write_time(file, missing);
    if (missing || (changed >= started && changed <= now)) return;
  }
  try {
    write_file(path, root.hide(replace_all(object.warnings, {"\0", 1}, "")) + '\0' + object.bytes);
    write_file(list_path(object_cache_folder(), key),
               root.hide(join({object.dependencies.begin(), object.dependencies.end()}, "\n")));
  } catch (const InputError&) {
    return;  // The build is right without the cache.
  }
}

void adopt_objects(const fs::path& from, const fs::path& to) {
  std::error_code ignored;
  if (fs::is_symlink(from, ignored)) return;
  for (const auto& entry : fs::directory_iterator(from, ignored)) {
    const fs::path name = entry.path().filename();
    if (name.extension() != ".object" && name.extension() != ".headers") continue;
    try {
      if (!entry.is_symlink(ignored)) write_file(to / name, read_file(entry));
    } catch (const InputError&) {
      continue;  // Builds are right without the cache.
    }
  }
}

void trim_cache(const fs::path& folder, std::uint64_t limit_bytes, std::chrono::hours spared) {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::directory_entry>> entries;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    entries.emplace_back(entry.last_write_time(ignored), entry);
  }
  std::ranges::sort(entries, std::greater());
  const auto in_use_since = fs::file_time_type::clock::now() - spared;
  std::uint64_t kept_bytes = 0;
  for (const auto& [used, entry] : entries) {
    kept_bytes += bytes_below(entry);
    if (kept_bytes > limit_bytes && used < in_use_since) sandbox::remove_folder(entry);
  }
}

void touch(const fs::path& entry) {
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
}

}  // namespace cairn::toolchain
