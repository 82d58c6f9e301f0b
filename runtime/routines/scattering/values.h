// Values in UB, and combining them. They are held in planes of 32-bit words: one of float or int32_t, or the two halves
// of int64_t. So whatever only moves them needs no type.
#pragma once

#include "routines/scattering/problem.h"

namespace cann_bench::scattering {

struct Planes {
  Ints words;
  int32_t pitch;

  __aicore__ inline Ints operator[](int32_t plane) const { return words[plane * pitch]; }
  __aicore__ inline Planes from(int32_t element) const { return {words[element], pitch}; }
  __aicore__ inline math::Halves halves() const { return {words, words[pitch]}; }
};

__aicore__ inline void unpack(const Planes& to, const Bytes& raw, DType dtype, int32_t count) {
  if (dtype == DType::kInt64) {
    math::take_half(to[0], as<int64_t>(raw), math::Half::kLow, count);
    math::take_half(to[1], as<int64_t>(raw), math::Half::kHigh, count);
  } else if (bytes_of(dtype) == sizeof(int32_t)) {
    math::copy(to.words, as<int32_t>(raw), count);
  } else {
    basics::widened(raw, dtype, as<float>(to.words), count);
  }
}

/// `raw` itself if it is a plane already, and else `spare`.
__aicore__ inline Planes unpacked(const Bytes& raw, DType dtype, const Planes& spare, int32_t count) {
  if (bytes_of(dtype) == sizeof(int32_t)) return {as<int32_t>(raw), 0};
  unpack(spare, raw, dtype, count);
  return spare;
}

/// Floats as integers of 8 or 16 bits, which saturate. It overwrites them.
__aicore__ inline void saturate(const Bytes& raw, DType dtype, const math::Floats& from, int32_t count) {
  using AscendC::RoundMode;
  if (dtype == DType::kInt16) return AscendC::Cast(as<int16_t>(raw), from, RoundMode::CAST_TRUNC, count);
  AscendC::Cast(from, from, RoundMode::CAST_TRUNC, count);
  AscendC::Cast(as<half>(from), from, RoundMode::CAST_RINT, count);
  if (dtype == DType::kInt8) return AscendC::Cast(as<int8_t>(raw), as<half>(from), RoundMode::CAST_NONE, count);
  AscendC::Cast(raw, as<half>(from), RoundMode::CAST_NONE, count);
}

/// The reverse of unpack(). For int64_t it overwrites two words of `spare` for each element, in whole repeats.
__aicore__ inline void repack(const Bytes& raw, DType dtype, const Planes& from, const Ints& spare, int32_t count) {
  if (bytes_of(dtype) == sizeof(int32_t)) return math::copy(as<int32_t>(raw), from.words, count);
  if (dtype <= DType::kBFloat16) return basics::narrow(raw, dtype, as<float>(from.words), count);
  if (dtype != DType::kInt64) return saturate(raw, dtype, as<float>(from.words), count);
  uint64_t odd_lanes[2] = {0xAAAA'AAAA'AAAA'AAAA, 0};
  AscendC::CreateVecIndex(spare, 0, round_up(2 * count, kLanes));
  AscendC::Muls(spare, spare, 2, 2 * count);
  AscendC::Adds(spare, spare, 4 * from.pitch - 2, odd_lanes, divide_up(2 * count, kLanes), {1, 1, 8, 8});
  AscendC::Gather(as<int32_t>(raw), from.words, as<uint32_t>(spare), 0, 2 * count);
}

/// Applies a problem's update. It cannot multiply int64_t.
class Combiner {
 public:
  __aicore__ inline Combiner(const Problem& problem, int32_t plane_count)
      : update_(problem.update), is_float_(problem.is_float()), plane_count_(plane_count) {}

  /// What combine() needs for int64_t: a plane, and two masks that are `mask_bytes` apart.
  struct Spare {
    Ints words;
    Masks masks;
    int32_t mask_bytes;
  };

  /// The bits that change nothing.
  __aicore__ inline int32_t identity(int32_t plane) const {
    if (update_ == Update::kMul) return is_float_ ? __builtin_bit_cast(int32_t, 1.0F) : 1;
    if (update_ != Update::kMax && update_ != Update::kMin) return 0;
    if (is_float_) return __builtin_bit_cast(int32_t, update_ == Update::kMax ? -kInfinite : kInfinite);
    const int32_t least = plane + 1 == plane_count_ ? INT32_MIN : 0;
    return update_ == Update::kMax ? least : ~least;
  }

  /// For values of one plane.
  __aicore__ inline void combine(const Ints& a, const Ints& b, int32_t count) const {
    if (update_ == Update::kSet) return math::copy(a, b, count);
    is_float_ ? apply(as<float>(a), as<float>(b), count) : apply(a, b, count);
  }

  /// Updates a with b, which it may overwrite. It does not set int64_t.
  __aicore__ inline void combine(const Planes& a, const Planes& b, const Spare& spare, int32_t count) const {
    if (plane_count_ == 1) return combine(a.words, b.words, count);
    if (update_ == Update::kAdd) return math::accumulate(a.halves(), b.halves(), spare.words, one_row(count));
    keep_extreme(a, b, spare, one_row(count));
  }

  /// Combines rows pairwise, into the first. Their order is lost, so it does not suit kSet.
  __aicore__ inline void fold(const Planes& values, const Spare& spare, int32_t rows, int32_t pitch) const {
    while (rows > 1) {
      const int32_t pairs = rows / 2;
      rows -= pairs;
      combine(values, values.from(rows * pitch), spare, pairs * pitch);
    }
  }

  /// Updates one element with another, on the scalar unit.
  __aicore__ inline void combine_one(const Planes& values, int32_t entry, int32_t term) const {
    if (is_float_) {
      const math::Floats floats = as<float>(values.words);
      return floats.SetValue(entry, combined<float>(floats.GetValue(entry), floats.GetValue(term)));
    }
    const int64_t result = combined<uint64_t>(integer_at(values, entry), integer_at(values, term));
    for (int32_t plane = 0; plane < plane_count_; ++plane) {
      values[plane].SetValue(entry, static_cast<int32_t>(result >> (32 * plane)));
    }
  }

 private:
  __aicore__ inline int64_t integer_at(const Planes& values, int32_t at) const {
    const int32_t low = values.words.GetValue(at);
    return plane_count_ == 1 ? low : values[1].GetValue(at) * (int64_t{1} << 32) + static_cast<uint32_t>(low);
  }

  /// A NaN stays.
  template <class Wrapping, class T>
  __aicore__ inline T combined(T a, T b) const {
    if (update_ == Update::kAdd) return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
    if (update_ == Update::kMul) return static_cast<T>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b));
    const bool is_nan = b != b;  // NOLINT(misc-redundant-expression): T may be a float.
    return update_ == Update::kSet || is_nan || (update_ == Update::kMax ? b > a : b < a) ? b : a;
  }

  template <class T>
  __aicore__ inline void apply(const Local<T>& a, const Local<T>& b, int32_t count) const {
    if (update_ == Update::kAdd) return AscendC::Add(a, a, b, count);
    if (update_ == Update::kMul) return AscendC::Mul(a, a, b, count);
    update_ == Update::kMax ? AscendC::Max(a, a, b, count) : AscendC::Min(a, a, b, count);
  }

  __aicore__ inline void keep_extreme(const Planes& a, const Planes& b, const Spare& spare, Shape shape) const {
    const Planes &left = update_ == Update::kMax ? a : b, &right = update_ == Update::kMax ? b : a;
    const Masks stays = spare.masks, other = spare.masks[spare.mask_bytes];
    math::add(a[0], a[0], math::kSignBit, shape);  // Their signed order is now that of the unsigned halves.
    math::add(b[0], b[0], math::kSignBit, shape);
    math::ge(stays, left[0], right[0], as<float>(spare.words), shape);
    math::ne(other, a[1], b[1], shape);
    math::bit_or(stays, stays, other, shape);
    math::ge(other, left[1], right[1], as<float>(spare.words), shape);
    math::bit_and(stays, stays, other, shape);
    math::select(a[0], stays, a[0], b[0], shape);
    math::select(a[1], stays, a[1], b[1], shape);
    math::add(a[0], a[0], math::kSignBit, shape);
  }

  Update update_;
  bool is_float_;
  int32_t plane_count_;
};

}  // namespace cann_bench::scattering
