// Arithmetic in float32, on tensors whose dtype is a run-time value.
#pragma once

#include "common/launch.h"
#include "routines/basics/buffers.h"

namespace cann_bench::basics {

/// The values as float32: `from` itself if it has them so, and else `spare`.
__aicore__ inline Floats widened(const Bytes& from, DType dtype, const Floats& spare, int32_t count) {
  if (dtype == DType::kFloat32) return from.ReinterpretCast<float>();
  if (dtype == DType::kFloat16) {
    AscendC::Cast(spare, from.ReinterpretCast<half>(), AscendC::RoundMode::CAST_NONE, count);
  } else {
    AscendC::Cast(spare, from.ReinterpretCast<bfloat16_t>(), AscendC::RoundMode::CAST_NONE, count);
  }
  return spare;
}

/// To float16 or bfloat16.
__aicore__ inline void narrow(const Bytes& to, DType dtype, const Floats& from, int32_t count) {
  if (dtype == DType::kFloat16) {
    AscendC::Cast(to.ReinterpretCast<half>(), from, AscendC::RoundMode::CAST_RINT, count);
  } else {
    AscendC::Cast(to.ReinterpretCast<bfloat16_t>(), from, AscendC::RoundMode::CAST_RINT, count);
  }
}

/// Adds `parts` runs of `count` values pairwise, into the first.
__aicore__ inline void add_parts(const Floats& values, int32_t parts, int32_t count) {
  while (parts > 1) {
    const int32_t pairs = parts / 2;
    parts -= pairs;
    AscendC::Add(values, values, values[parts * count], pairs * count);
  }
}

}  // namespace cann_bench::basics
