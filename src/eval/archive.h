// ZIP files, tarballs and wheels from anyone. They are read into memory and checked whole before a file is written.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/files.h"

namespace cairn::eval {

inline constexpr std::uint64_t kMostSubmissionFiles = 20'000;
inline constexpr std::uint64_t kMostSubmissionBytes = 2 * kGiB;

struct TreeEntry {
  enum class Kind : std::uint8_t { kFile, kProgram, kFolder, kLink };

  Kind kind = Kind::kFile;
  std::string content;  ///< Of a link: its target, from the link's own folder.
  bool operator==(const TreeEntry&) const = default;
};

/// By relative path, in normal form.
using FileTree = std::map<std::string, TreeEntry>;

struct ArchiveLimits {
  std::uint64_t entries = kMostSubmissionFiles;  ///< With the folders that paths only imply.
  std::uint64_t bytes = kMostSubmissionBytes;    ///< Unpacked.
};

/// A ZIP, or a tar that is plain or compressed once by gzip, bzip2, xz or zstd. No path or link of the result leaves
/// it. Throws InputError, which starts with `name`, if the archive is damaged, passes the limits or tries to leave.
[[nodiscard]] FileTree read_archive(std::string_view bytes, const fs::path& name, const ArchiveLimits& limits = {});

/// A .tar.gz. The same tree gives the same bytes.
[[nodiscard]] std::string write_archive(const FileTree& tree);

/// A link must lead somewhere. Throws InputError.
[[nodiscard]] TreeEntry read_entry(const fs::path& path);

/// `folder` must be new or empty.
void write_tree(const FileTree& tree, const fs::path& folder);

/// Writes the wheel's files below `folder`, as an installer would lay them out for import.
/// Throws as read_archive does, and for any link.
void unpack_wheel(const fs::path& wheel, const fs::path& folder);

}  // namespace cairn::eval
