// The user's part of a workspace that is too small to have one.
#pragma once

#include <cstdint>

namespace cairn::emu {

/// True for an address within the stand-in that sdk::user_workspace then gives, which no allocation can share.
[[nodiscard]] bool is_missing_workspace(std::uintptr_t address);

}  // namespace cairn::emu
