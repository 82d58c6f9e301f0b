// Measuring, copying and removing folders that hostile code has written. None of these follows a link.
#pragma once

#include <cstdint>
#include <vector>

#include "base/files.h"

namespace cairn::sandbox {

struct FolderUse {
  std::uint64_t files = 0;           ///< Folders and links too. Huge if they nest too deeply to count.
  std::uint64_t bytecode_files = 0;  ///< Those of `files` that are Python's compiled modules, or their folders.
  std::uint64_t bytes = 0;           ///< A sparse file counts in full, and a file counts for each of its names.
  std::uint64_t largest_file_bytes = 0;
};

/// Each folder is counted as far as its own file system reaches. They may change meanwhile.
[[nodiscard]] FolderUse measure_folders(const std::vector<fs::path>& folders);

/// Copies files, folders and links, with their modes and times, into `to`. Nothing may be writing in `from`.
/// Throws InternalError.
void copy_folder(const fs::path& from, const fs::path& to);

/// Whatever its depth and its modes. A missing folder is no error.
void remove_folder(const fs::path& folder);

}  // namespace cairn::sandbox
