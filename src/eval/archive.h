// Unpacking a wheel.
#pragma once

#include <cstdint>

#include "base/files.h"

namespace cairn::eval {

inline constexpr std::uint64_t kMostSubmissionFiles = 20'000;
inline constexpr std::uint64_t kMostSubmissionBytes = 2 * kGiB;

/// Writes the wheel's files below `folder`, as an installer would lay them out for import.
/// Throws InputError if it is damaged, passes the limits above, or has a link or a path that leaves the folder.
void unpack_wheel(const fs::path& wheel, const fs::path& folder);

}  // namespace cairn::eval
