// Makes keys of a loaded tile, so that the wanted extreme has the largest.
#pragma once

#include "common/transposition.h"
#include "routines/extremes/contest.h"

namespace cann_bench::extremes {

/// `columns` is a whole number of blocks.
__aicore__ inline void transpose(const Words& to, int32_t to_pitch, const Words& from, int32_t from_pitch, int32_t rows,
                                 int32_t columns) {
  const copies::Matrix target{copies::address_of(to.ReinterpretCast<uint8_t>()), to_pitch * 4};
  const copies::Matrix source{copies::address_of(from.ReinterpretCast<uint8_t>()), from_pitch * 4};
  copies::Transposition<uint32_t>(target, source, rows, columns, 0).run();
}

class KeyMaker {
 public:
  __aicore__ inline KeyMaker(Arena& arena, const SearchPlan& plan)
      : plan_(plan),
        spare_(split(arena.take<int32_t>(plan.spare_words()), plan.layout == Layout::kTurned ? plan.tile_elements : 0)),
        keys_(split(arena.take<int32_t>(plan.key_words() * plan.key_room()), plan.key_room())) {}

  __aicore__ inline const Words& scratch() const { return keys_.high; }

  /// Takes `count` elements, a whole number of repeats, from the next input buffer.
  __aicore__ inline const Keys& make(InputRing& inputs, int32_t count) const {
    const bool is_turned = plan_.layout == Layout::kTurned;
    const Keys& made = is_turned ? spare_ : keys_;
    if (plan_.has_integer_keys()) {
      make_integers(made, inputs.begin_draining(), count);
    } else {
      make_floats(as_floats(made.high), inputs.begin_draining(), is_turned ? keys_.high : spare_.high, count);
    }
    inputs.end_draining();
    for (int32_t word = 0; is_turned && word < plan_.key_words(); ++word) {
      transpose(word == 0 ? keys_.high : keys_.low, kTurnedPitch, word == 0 ? made.high : made.low, plan_.pitch, kLanes,
                plan_.turned_rows());
    }
    return keys_;
  }

 private:
  __aicore__ inline Keys split(const Words& words, int32_t room) const {
    return {words, words[(plan_.key_words() - 1) * room]};
  }

  __aicore__ inline void make_floats(const Floats& to, const Bytes& raw, const Words& scratch, int32_t count) const {
    using namespace AscendC;
    Floats values = to;
    if (bytes_of(plan_.dtype) == 1) {
      const Local<half> halves = scratch.ReinterpretCast<half>();
      if (plan_.dtype == DType::kInt8) {
        Cast(halves, raw.ReinterpretCast<int8_t>(), RoundMode::CAST_NONE, count);
      } else {
        Cast(halves, raw, RoundMode::CAST_NONE, count);
      }
      Cast(to, halves, RoundMode::CAST_NONE, count);
    } else if (plan_.dtype == DType::kInt16) {
      Cast(to, raw.ReinterpretCast<int16_t>(), RoundMode::CAST_NONE, count);
    } else {
      values = widened(raw, plan_.dtype, to, count);
    }
    if (!plan_.is_largest) Muls(to, values, -1.0F, count);
    Adds(to, plan_.is_largest ? values : to, 0.0F, count);  // This leaves one zero and one NaN.
  }

  __aicore__ inline void make_integers(const Keys& to, const Bytes& raw, int32_t count) const {
    using namespace AscendC;
    constexpr uint8_t kEvenLanes = 1, kOddLanes = 2;
    const Words words = raw.ReinterpretCast<int32_t>();
    if (!plan_.is_largest) {
      const Local<uint16_t> bits = raw.ReinterpretCast<uint16_t>();
      Not(bits, bits, count * bytes_of(plan_.dtype) / 2);
    }
    if (plan_.key_words() == 1) {
      Adds(to.high, words, 0, count);
      return;
    }
    const GatherMaskParams all(1, 2 * count / kLanes, kBlocksPerRepeat, 0);
    uint64_t kept = 0;
    GatherMask(to.high, words, kOddLanes, false, 0, all, kept);
    GatherMask(to.low, words, kEvenLanes, false, 0, all, kept);
    Adds(to.low, to.low, INT32_MIN, count);  // The low word has no sign.
  }

  const SearchPlan& plan_;
  Keys spare_, keys_;
};

}  // namespace cann_bench::extremes
