// Indices into a table, and the ordering of pipes for copies that no queue makes.
#pragma once

#include "common/math/wide.h"

namespace cann_bench::indexed {

using AscendC::HardEvent;
using math::as;
using math::Floats;
using math::Ints;
using math::Longs;
using math::Masks;
using math::Scratch;

/// What is issued to the event's second pipe from now on waits for all that its first pipe has been given.
template <HardEvent kEvent>
__aicore__ inline void order() {
  const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(kEvent));
  AscendC::SetFlag<kEvent>(id);
  AscendC::WaitFlag<kEvent>(id);
}

/// A negative index counts from the end. The result is negative for one outside the table.
__aicore__ inline int64_t place_of(int64_t index, int64_t size) {
  return index < 0 ? index + size : index < size ? index : -1;
}

/// y = index - first, after the size is added to a negative one. `is_inside` is set where that is below `count` and not
/// negative, and elsewhere y is the nearest number that is. The size is below 2^31.
template <class Index>
__aicore__ inline void find_places(const Ints& y, const Masks& is_inside, const Local<Index>& index, int32_t size,
                                   int32_t first, int32_t count, const Ints& spare, Shape shape) {
  if constexpr (sizeof(Index) == sizeof(int64_t)) {
    AscendC::Cast(y, index, AscendC::RoundMode::CAST_NONE, shape.count());  // It saturates.
  }
  const Ints narrow = sizeof(Index) == sizeof(int64_t) ? y : as<int32_t>(index);
  AscendC::ShiftRight(spare, narrow, 31, shape.count());
  math::mul(spare, spare, -size, shape);
  math::add(spare, spare, narrow, shape);
  math::clamp(y, spare, first, first + count - 1, shape.count());
  math::eq(is_inside, y, spare, shape);
  if (first != 0) math::add(y, y, -first, shape);
}

/// Packs the elements whose bits are set into the start of y, and waits for their number.
__aicore__ inline int32_t pack_chosen(const Ints& y, const Ints& x, const Masks& is_chosen, int32_t count) {
  uint64_t kept = 0;
  AscendC::GatherMask(y, x, as<uint32_t>(is_chosen), true, count, {1, 1, 8, 8}, kept);
  order<HardEvent::V_S>();
  return static_cast<int32_t>(kept);
}

}  // namespace cann_bench::indexed
