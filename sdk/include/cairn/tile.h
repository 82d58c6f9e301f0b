// Loads and launches kernels in the tile IR (docs/tile-ir.md). The calls return an aclError, whose cause
// aclGetRecentErrMsg gives.
#pragma once

#include <stdint.h>

#include "cairn/device.h"

extern "C" {

struct CairnTileKernel {
  uint64_t handle;    ///< Valid until the process ends.
  uint64_t ub_bytes;  ///< An estimate of what the chip's compiler would need.
  /// The first rule of the chip that it breaks, as a compiler prints it, or "". A launch reports it and fails.
  const char* refusal;
};

/// Reads and plans a kernel, and reports nothing. It fails only if the text is not well-formed IR.
CAIRN_EXPORT int cairnTileLoad(const char* text, CairnTileKernel* kernel);

struct CairnTileLaunch {
  uint64_t handle;
  int64_t grid[3];            ///< Nothing runs if one is 0.
  const uint64_t* arguments;  ///< One for each parameter: an address, an integer, or the bits of a double.
  const char* file;           ///< Where the launch is written.
  uint32_t line;
  uint32_t allows_any_grid;  ///< As with TRITON_ALL_BLOCKS_PARALLEL=1.
  /// For autotuning. A trial starts with L2 empty, reports and prints nothing, takes none of the device's time, and
  /// leaves memory as it was.
  uint32_t is_trial;
};

/// Runs the launch to its end, and gives its modelled time. It fails if the launch is refused, or if a trial has an
/// error. Any other fault is reported as a finding, and fails the next synchronisation.
CAIRN_EXPORT int cairnTileLaunch(const CairnTileLaunch* launch, double* time_us);

/// Reports what a front end has found: a `finding` or an `unsupported` event, as one JSON object (docs/emulator.md).
CAIRN_EXPORT int cairnTileReport(const char* event);

}  // extern "C"
