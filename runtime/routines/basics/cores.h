// How work is shared among the vector cores.
#pragma once

#include "common/tile.h"
#include "platform/platform_ascendc.h"

namespace cann_bench::basics {

inline int64_t vector_cores() { return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv(); }
inline uint32_t cores_for(int64_t pieces) { return static_cast<uint32_t>(smaller(pieces, vector_cores())); }

/// This core's part of `total` units of work.
struct Portion {
  /// A mixed launch must say how many vector cores it has.
  __aicore__ inline explicit Portion(int64_t total, int64_t cores = AscendC::GetBlockNum())
      : first(total * AscendC::GetBlockIdx() / cores), end(total * (AscendC::GetBlockIdx() + 1) / cores) {}

  int64_t first;
  int64_t end;
};

}  // namespace cann_bench::basics
