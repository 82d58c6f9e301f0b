// A scatter as the host describes it, and what all its kernels do with indices.
#pragma once

#include "common/math/wide.h"
#include "routines/basics/copies.h"
#include "routines/basics/cores.h"
#include "routines/basics/floats.h"
#include "routines/basics/rings.h"

namespace cann_bench::scattering {

using AscendC::HardEvent;
using basics::Arena;
using basics::copy_in;
using basics::copy_out;
using basics::InputRing;
using basics::order;
using basics::OutputRing;
using math::as;
using math::Ints;
using math::kBlockLanes;
using math::kLanes;
using math::Masks;
using math::one_row;

enum class Update : int64_t { kSet, kAdd, kMul, kMax, kMin };

/// As problem.py packs it. The table and the result are [outer, entries, inner], and the updates [outer, steps, inner].
///
/// The values are all floats, all int32_t or all int64_t. Floats that no step updates may also become narrow integers.
/// An index outside the table is ignored.
struct Problem {
  uint64_t table;  ///< 0 for one of zeros.
  uint64_t index;
  uint64_t updates;
  uint64_t result;
  DType table_dtype;
  DType index_dtype;
  DType update_dtype;
  DType result_dtype;
  Update update;
  int64_t outer;
  int64_t entries;
  int64_t steps;
  int64_t inner;
  /// If above 1, the steps are cut into so many parts. Each starts from the identity, and has a result of its own.
  int64_t parts;

  __aicore__ inline bool is_float() const { return result_dtype <= DType::kBFloat16; }
  __aicore__ inline int32_t plane_count() const { return result_dtype == DType::kInt64 ? 2 : 1; }
  __aicore__ inline int64_t part_steps() const { return divide_up(steps, parts); }
};

__aicore__ inline uint64_t address_of(uint64_t tensor, DType dtype, int64_t element) {
  return tensor + element * bytes_of(dtype);
}

/// So many rows of `columns` elements, which are `stride` apart in GM and `pitch` apart in UB.
__aicore__ inline basics::Rows rows_of(DType dtype, int32_t rows, int32_t columns, int64_t stride, int32_t pitch) {
  const int32_t bytes = bytes_of(dtype);
  return {rows, columns * bytes, stride * bytes, pitch * bytes};
}
__aicore__ inline basics::Rows run_of(DType dtype, int32_t count) { return rows_of(dtype, 1, count, 0, 0); }

/// The indices as int32_t: `raw` itself if it has them so, and else `spare`. They saturate.
__aicore__ inline Ints narrowed_index(const Bytes& raw, DType dtype, const Ints& spare, int32_t count) {
  if (dtype == DType::kInt32) return as<int32_t>(raw);
  AscendC::Cast(spare, as<int64_t>(raw), AscendC::RoundMode::CAST_NONE, count);
  return spare;
}

/// Marks the numbers from `least` to `most`. They are copied to `y`, whose other lanes are some of that range too.
__aicore__ inline void mark_between(const Masks& is_inside, const Ints& y, const Ints& x, int32_t least, int32_t most,
                                    int32_t count) {
  math::clamp(y, x, least, most, count);
  math::eq(is_inside, y, x, one_row(count));
}

/// Packs the elements whose bits are set. Their number is valid only after the vector unit has been waited for.
__aicore__ inline int32_t pack(const Ints& y, const Ints& x, const Masks& is_chosen, int32_t count) {
  uint64_t kept = 0;
  AscendC::GatherMask(y, x, as<uint32_t>(is_chosen), true, count, {1, 1, 8, 8}, kept);
  return static_cast<int32_t>(kept);
}

__aicore__ inline int32_t pack_and_count(const Ints& y, const Ints& x, const Masks& is_chosen, int32_t count) {
  const int32_t kept = pack(y, x, is_chosen, count);
  order<HardEvent::V_S>();
  return kept;
}

/// Room for so many words, such that buffers which lie end to end start in different banks.
__aicore__ inline int32_t staggered(int32_t words) { return (divide_up(words, kLanes) | 1) * kLanes; }

}  // namespace cann_bench::scattering
