// Picks elements within UB, by their offsets or by a mask.
#pragma once

#include <type_traits>

#include "routines/basics/copies.h"
#include "routines/basics/cores.h"
#include "routines/basics/offsets.h"

namespace cann_bench::sorting {

using namespace basics;
using AscendC::CMPMODE;
using AscendC::RoundMode;

/// to[i] is the element at byte offsets[i] + shift_bytes of `from`.
template <class T>
__aicore__ inline void gather(const Local<T>& to, const Local<T>& from, const Ints& offsets, int32_t count,
                              int32_t shift_bytes = 0) {
  AscendC::Gather(to, from, viewed<uint32_t>(offsets), shift_bytes, count);
}

/// Packs the elements whose bits are set, and returns how many those are.
template <class T>
__aicore__ inline int32_t compact(const Local<T>& to, const Local<T>& from, const Bytes& bits, int32_t count) {
  using Pattern = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  uint64_t kept = 0;
  AscendC::GatherMask(to, from, viewed<Pattern>(bits), true, count, {1, 1, 0, 0}, kept);
  order<HardEvent::V_S>();
  return static_cast<int32_t>(kept);
}

/// Packs word 0 or 1 of the first `count` pairs of each row. Rows are `stride` pairs apart, which is a multiple of 4.
__aicore__ inline void take_words(const Ints& to, const Ints& pairs, int32_t word, int32_t count, int32_t rows = 1,
                                  int32_t stride = 0) {
  uint64_t kept = 0;
  AscendC::GatherMask(to, pairs, static_cast<uint8_t>(word + 1), true, 2 * count,
                      {1, static_cast<uint16_t>(rows), static_cast<uint16_t>(stride / 4), 0}, kept);
}

}  // namespace cann_bench::sorting
