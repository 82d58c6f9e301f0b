// Reading and writing whole files, with errors that name the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/descriptor.h"

namespace cairn {

namespace fs = std::filesystem;

inline constexpr std::uint64_t kKiB = 1024;
inline constexpr std::uint64_t kMiB = 1024 * kKiB;
inline constexpr std::uint64_t kGiB = 1024 * kMiB;

/// The file's bytes. Throws InputError if it is no readable regular file, or is longer than `max_bytes`.
[[nodiscard]] std::string read_file(const fs::path& path, std::uint64_t max_bytes = 256 * kMiB);

/// As read_file, but always UTF-8 with \n line ends: drops a byte-order mark and decodes UTF-16.
[[nodiscard]] std::string read_text_file(const fs::path& path, std::uint64_t max_bytes = 16 * kMiB);

/// That conversion, of bytes already read from `path`.
[[nodiscard]] std::string decode_text(const fs::path& path, std::string text);

/// Replaces the file in one step, creating its folder. A reader, or a crash, finds the old or the new content.
void write_file(const fs::path& path, std::string_view content);

/// For a path that the user chose: a link, pipe or device there is written through, not replaced.
void write_users_file(const fs::path& path, std::string_view content);

/// True if `path` is `folder` or lies below it. It looks at the names only, so both must be in normal form.
[[nodiscard]] bool is_within(const fs::path& path, const fs::path& folder);

/// An exclusive lock between processes, held until destruction or death. Creates the file and its folder.
class FileLock {
 public:
  enum class Wait { kNo, kYes };
  FileLock(const fs::path& path, Wait wait);

  /// False only with Wait::kNo, if another holds the lock.
  [[nodiscard]] bool is_held() const { return file_.is_open(); }

 private:
  Descriptor file_;
};

/// A new folder that is removed, with its content, on destruction.
class TempDir {
 public:
  explicit TempDir(const fs::path& parent = fs::temp_directory_path());
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace cairn
