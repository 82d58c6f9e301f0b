#include "toolchain/object_cache.h"

#include <algorithm>

#include "base/digest.h"
#include "base/error.h"
#include "base/installation.h"

namespace cairn::toolchain {
namespace {

// KEY.headers lists the files that the last compilation under KEY read. The object is stored under a digest
// of their content too, so going back to an earlier version of a header finds its object again.
fs::path list_path(const std::string& key) { return object_cache_folder() / (key + ".headers"); }

fs::path object_path(const std::string& key, const BuildRoot& root, const std::vector<fs::path>& dependencies) {
  std::vector<std::string> pieces = {key};
  for (const fs::path& file : dependencies) pieces.insert(pieces.end(), {root.hide(file.native()), digest_file(file)});
  return object_cache_folder() / (digest_pieces(pieces) + ".object");
}

std::uint64_t bytes_below(const fs::directory_entry& entry) {
  std::error_code vanished;
  if (entry.is_symlink(vanished)) return 0;
  if (!entry.is_directory(vanished)) {
    const std::uintmax_t bytes = entry.file_size(vanished);
    return vanished ? 0 : bytes;
  }
  std::uint64_t bytes = 0;
  for (const auto& inner : fs::directory_iterator(entry, vanished)) bytes += bytes_below(inner);
  return bytes;
}

}  // namespace

fs::path object_cache_folder() {
  const fs::path chosen = sandbox::environment_value(kObjectCacheVariable);
  return chosen.empty() ? cache_root() / "objects" : chosen;
}

std::optional<CompiledObject> find_object(const std::string& key, const BuildRoot& root) {
  try {
    const std::vector<std::string> names = split(root.restore(read_file(list_path(key))), '\n');
    CompiledObject object{.dependencies = {names.begin(), names.end()}};
    const fs::path path = object_path(key, root, object.dependencies);
    const std::string stored = read_file(path);  // The warnings, a zero byte, the object.
    const std::size_t divide = stored.find('\0');
    if (divide == std::string::npos) return std::nullopt;
    object.warnings = root.restore(stored.substr(0, divide));
    object.bytes = stored.substr(divide + 1);
    touch(path);
    touch(list_path(key));
    return object;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void store_object(const std::string& key, const BuildRoot& root, const CompiledObject& object,
                  fs::file_time_type started) {
  const fs::path path = object_path(key, root, object.dependencies);
  const auto now = fs::file_time_type::clock::now();
  std::error_code missing;
  for (const fs::path& file : object.dependencies) {
    const fs::file_time_type changed = fs::last_write_time(file, missing);
    if (missing || (changed >= started && changed <= now)) return;
  }
  try {
    write_file(path, root.hide(replace_all(object.warnings, {"\0", 1}, "")) + '\0' + object.bytes);
    write_file(list_path(key), root.hide(join({object.dependencies.begin(), object.dependencies.end()}, "\n")));
  } catch (const InputError&) {
    return;  // The build is right without the cache.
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
    if (kept_bytes > limit_bytes && used < in_use_since) fs::remove_all(entry, ignored);
  }
}

void touch(const fs::path& entry) {
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
}

}  // namespace cairn::toolchain
