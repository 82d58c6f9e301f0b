// How a launch of a kernel in the tile IR differs from one of Ascend C.
#pragma once

#include <cstdint>

namespace cairn::emu {

struct LaunchOptions {
  /// Its compiler places the buffers and orders the pipes, so only its use of GM is checked. Its time is coarser.
  bool is_tiled = false;
  /// It has a clock and an L2 of its own, and leaves no trace in the events, the profile or the shadows of GM.
  bool is_trial = false;
  std::uint64_t cores = 0;     ///< The most that it runs on; 0 for all vector cores.
  std::uint64_t ub_bytes = 0;  ///< What its compiler would use.
};

}  // namespace cairn::emu
