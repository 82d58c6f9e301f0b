// The manifest of a multi-case Model task: JSON Lines, with the arguments of one case in each.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace cairn::task {

struct ManifestEntry {
  std::size_t line = 0;  ///< Where it starts in the file, from 1.
  std::string text;      ///< As one line of Python's JSON, with PyTorch's names for dtypes.
  std::vector<std::string> warnings;
};

struct Manifest {
  std::vector<ManifestEntry> entries;  ///< Never empty.
  bool is_array = false;               ///< The file holds the entries in one JSON array.
};

/// `text` is UTF-8. `reader` is the source of a task that reads the manifest itself. That may have fields and spellings
/// of its own, so its entries are only tidied; without one they are checked in full.
/// Throws InputError with `file`, the line and the cause.
[[nodiscard]] Manifest parse_manifest(const fs::path& file, std::string_view text, std::string_view reader = {});

}  // namespace cairn::task
