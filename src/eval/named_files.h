// The files beside a source file that it needs, so that a worker can be given those and no others.
#pragma once

#include <set>

#include "base/files.h"

namespace cairn::eval {

/// Relative to the folder of `file`, which is canonical: the file itself, those of the same stem, what it imports or
/// names in quotes, and the same for those in turn. It leaves out hidden files, links that leave the folder, and
/// folders too large to be meant.
[[nodiscard]] std::set<fs::path> named_files(const fs::path& file);

}  // namespace cairn::eval
