#include "sandbox/folders.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <memory>
#include <random>

#include "base/error.h"

namespace cairn::sandbox {
namespace {

constexpr int kMostDepth = 128;
constexpr std::uint64_t kUncountable = 1ULL << 48;
constexpr std::uint64_t kBlockBytes = 512;

/// Gives the owner back the rights that the entry's maker took away.
Descriptor open_entry(int parent, const char* name, int kind) {
  const Descriptor place(::openat(parent, name, O_PATH | O_NOFOLLOW | O_CLOEXEC | kind));
  struct stat status{};
  if (::fstat(place.get(), &status) != 0) return {};
  const mode_t needed = S_ISDIR(status.st_mode) ? S_IRWXU : S_IRUSR;
  if ((status.st_mode & needed) != needed) {
    ::chmod(fmt::format("/proc/self/fd/{}", place.get()).c_str(), status.st_mode | needed);
  }
  return Descriptor(::openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | kind));
}

Descriptor open_folder(int parent, const char* name) { return open_entry(parent, name, O_DIRECTORY); }

template <class Visit>
void for_each_entry(const Descriptor& folder, Visit visit) {
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(::fdopendir(::openat(folder.get(), ".", O_RDONLY | O_CLOEXEC)),
                                                    ::closedir);
  while (const dirent* entry = listing ? ::readdir(listing.get()) : nullptr) {
    const std::string_view name = entry->d_name;
    struct stat status{};
    if (name != "." && name != ".." && ::fstatat(folder.get(), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      visit(entry->d_name, status);
    }
  }
}

bool is_bytecode(std::string_view name) { return name == "__pycache__" || name.ends_with(".pyc"); }

void measure(const Descriptor& folder, dev_t device, int depth, FolderUse& use) {
  for_each_entry(folder, [&](const char* name, const struct stat& status) {
    if (status.st_dev != device && S_ISDIR(status.st_mode)) return;
    const std::uint64_t bytes =
        std::min(std::max<std::uint64_t>(status.st_size, status.st_blocks * kBlockBytes), kUncountable);
    use.files += 1;
    if (is_bytecode(name)) use.bytecode_files += 1;
    use.bytes += bytes;
    if (!S_ISDIR(status.st_mode)) {
      use.largest_file_bytes = std::max<std::uint64_t>(use.largest_file_bytes, status.st_size);
    } else if (depth == kMostDepth) {
      use.files = kUncountable;
    } else {
      measure(open_folder(folder.get(), name), device, depth + 1, use);
    }
  });
}

bool copy_file(const Descriptor& from, const Descriptor& to, const char* name, mode_t mode) {
  const Descriptor source = open_entry(from.get(), name, 0);
  const Descriptor copy(::openat(to.get(), name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (mode & 0777) | S_IRUSR));
  ssize_t count = 0;
  while ((count = ::sendfile(copy.get(), source.get(), nullptr, kGiB)) > 0) continue;
  return count == 0;
}

bool copy_link(const Descriptor& from, const Descriptor& to, const char* name) {
  std::array<char, PATH_MAX + 1> target{};
  return ::readlinkat(from.get(), name, target.data(), PATH_MAX) > 0 && ::symlinkat(target.data(), to.get(), name) == 0;
}

void copy(const Descriptor& from, const Descriptor& to, int depth) {
  for_each_entry(from, [&](const char* name, const struct stat& status) {
    bool is_copied = true;
    if (S_ISREG(status.st_mode)) is_copied = copy_file(from, to, name, status.st_mode);
    if (S_ISLNK(status.st_mode)) is_copied = copy_link(from, to, name);
    if (S_ISDIR(status.st_mode) && depth < kMostDepth) {
      is_copied = ::mkdirat(to.get(), name, 0777) == 0;
      if (is_copied) copy(open_folder(from.get(), name), open_folder(to.get(), name), depth + 1);
    }
    if (!is_copied) throw InternalError(fmt::format("cannot copy {} for a worker: {}", name, errno_text()));
    // Make, Ninja and Python's byte code all go by the time of change.
    const std::array times = {status.st_mtim, status.st_mtim};
    ::utimensat(to.get(), name, times.data(), AT_SYMLINK_NOFOLLOW);
  });
}

/// Moves what lies too deep up into `top`, and returns true if it did.
bool empty_folder(const Descriptor& folder, const Descriptor& top, int depth) {
  bool has_moved = false;
  for_each_entry(folder, [&](const char* name, const struct stat& status) {
    if (S_ISDIR(status.st_mode)) {
      const Descriptor inner = open_folder(folder.get(), name);
      if (depth == kMostDepth) {
        std::random_device random;
        has_moved |= ::renameat(folder.get(), name, top.get(), fmt::format("{}{}", random(), random()).c_str()) == 0;
      } else {
        has_moved |= empty_folder(inner, top, depth + 1);
      }
    }
    ::unlinkat(folder.get(), name, S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0);
  });
  return has_moved;
}

}  // namespace

FolderUse measure_folders(const std::vector<fs::path>& folders) {
  FolderUse use;
  for (const fs::path& path : folders) {
    const Descriptor folder = open_folder(AT_FDCWD, path.c_str());
    if (struct stat status{}; ::fstat(folder.get(), &status) == 0) measure(folder, status.st_dev, 0, use);
  }
  return use;
}

void copy_folder(const fs::path& from, const fs::path& to) {
  fs::create_directories(to);
  copy(open_folder(AT_FDCWD, from.c_str()), open_folder(AT_FDCWD, to.c_str()), 0);
}

void remove_folder(const fs::path& folder) {
  const Descriptor top = open_folder(AT_FDCWD, folder.c_str());
  while (empty_folder(top, top, 0)) continue;
  ::unlinkat(AT_FDCWD, folder.c_str(), top.is_open() ? AT_REMOVEDIR : 0);
}

}  // namespace cairn::sandbox
