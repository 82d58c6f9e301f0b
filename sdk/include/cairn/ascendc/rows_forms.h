// What the headers of row-wise and layout calls share.
#pragma once

#include "cairn/ascendc/rows_calls.h"
#include "cairn/ascendc/scratch.h"
#include "cairn/ascendc/vector_params.h"

#define CAIRN_SCRATCH_PARAMETER() const LocalTensor<uint8_t>&sharedTmpBuffer,
#define CAIRN_NO_SCRATCH_PARAMETER()

/// Defines a call with sharedTmpBuffer and without. `DEFINE(TMP, scratch)` writes `TMP()` where the parameter goes.
#define CAIRN_BOTH_FORMS(DEFINE)                                           \
  DEFINE(CAIRN_SCRATCH_PARAMETER, cairn::sdk::scratch_of(sharedTmpBuffer)) \
  DEFINE(CAIRN_NO_SCRATCH_PARAMETER, cairn::sdk::stack_scratch())

namespace cairn::sdk::rows {

/// A tensor whose size the call's shape gives.
template <class T>
Span of(const AscendC::LocalTensor<T>& tensor) {
  return span_of(tensor, 0);
}

}  // namespace cairn::sdk::rows

namespace AscendC {

namespace cairn_rows = cairn::sdk::rows;

}  // namespace AscendC
