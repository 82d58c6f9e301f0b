// How much memory this machine can still give.
#pragma once

#include <cstdint>
#include <filesystem>

namespace cairn {

/// What can be allocated now without swapping, within this process's control group. Cached files count as free.
/// `root` holds `proc` and `sys`.
[[nodiscard]] std::uint64_t available_memory_bytes(const std::filesystem::path& root = "/");

}  // namespace cairn
