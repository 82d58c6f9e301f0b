// Tables of offsets for Gather. The vector unit cannot divide integers, so their quotients come from floats.
#pragma once

#include "routines/basics/buffers.h"

namespace cann_bench::basics {

/// Integer division in floats, for tables of offsets. Each dividend is a whole number below 2^21 plus a half, which
/// keeps rounding from reaching the next quotient.
__aicore__ inline void divide_down(const Floats& quotients, const Floats& dividends, int32_t divisor, int32_t count) {
  AscendC::Muls(quotients, dividends, 1.0F / static_cast<float>(divisor), count);
  AscendC::Cast(quotients, quotients, AscendC::RoundMode::CAST_FLOOR, count);
}

/// Three nested loops, the innermost first, and what a step of each adds.
struct Nest {
  int32_t size0, step0;
  int32_t size1, step1;
  int32_t step2;
};

/// Adds factor * (i / divisor) to each to[i]. The quotients are exact for counts below 2^20.
__aicore__ inline void add_quotients(const Ints& to, int32_t divisor, int32_t factor, int32_t count,
                                     const Floats& scratch) {
  if (factor == 0 || divisor >= count) return;
  const Ints quotients = viewed<int32_t>(scratch);
  AscendC::CreateVecIndex(scratch, 0.5F, count);
  AscendC::Muls(scratch, scratch, 1.0F / static_cast<float>(divisor), count);
  AscendC::Cast(quotients, scratch, AscendC::RoundMode::CAST_FLOOR, count);
  AscendC::Muls(quotients, quotients, factor, count);
  AscendC::Add(to, to, quotients, count);
}

/// to[i] is the sum at the nest's turn i.
__aicore__ inline void fill_offsets(const Ints& to, const Nest& nest, int32_t count, const Floats& scratch) {
  const int32_t step = nest.size0 == 1 ? nest.step1 : nest.step0;
  AscendC::CreateVecIndex(to, 0, count);
  if (step != 1) AscendC::Muls(to, to, step, count);
  add_quotients(to, nest.size0, nest.step1 - nest.size0 * step, count, scratch);
  add_quotients(to, nest.size0 * nest.size1, nest.step2 - nest.size1 * nest.step1, count, scratch);
}

}  // namespace cann_bench::basics
