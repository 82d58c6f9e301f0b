// Turns values into keys and back. A key is a float, and the chip's sort puts the highest first.
//
// The chip takes a NaN to lie beyond the infinity of its sign. Integers that no float holds are sorted by one digit
// after another, the least first, which works since equal keys keep their order.
#pragma once

#include "routines/sorting/gathers.h"

namespace cann_bench::sorting {

/// The bits of a key that comes after all others, and of one that comes before them.
constexpr int32_t kLastKey = -1;
constexpr int32_t kFirstKey = 0x7FFFFFFF;
/// A smaller integer is exact as a float.
constexpr float kLeastInexact = 16777216.0F;
constexpr int32_t kWholeValue = -1;  ///< In place of a digit's number.

HOST_AND_DEVICE bool is_float(DType dtype) { return dtype <= DType::kBFloat16; }
/// A float cannot hold all its values.
HOST_AND_DEVICE bool is_wide(DType dtype) { return dtype == DType::kInt32 || dtype == DType::kInt64; }
HOST_AND_DEVICE int32_t digits_of(DType dtype) { return dtype == DType::kInt64 ? 3 : 2; }

/// Returns `to`, or `raw` if that holds floats already.
__aicore__ inline Floats to_floats(const Floats& to, const Bytes& raw, DType dtype, int32_t count,
                                   const Floats& scratch) {
  if (dtype == DType::kFloat32) return viewed<float>(raw);
  if (dtype == DType::kFloat16) {
    AscendC::Cast(to, viewed<half>(raw), RoundMode::CAST_NONE, count);
  } else if (dtype == DType::kBFloat16) {
    AscendC::Cast(to, viewed<bfloat16_t>(raw), RoundMode::CAST_NONE, count);
  } else if (dtype == DType::kInt16) {
    AscendC::Cast(to, viewed<int16_t>(raw), RoundMode::CAST_NONE, count);
  } else if (dtype == DType::kInt32) {
    AscendC::Cast(to, viewed<int32_t>(raw), RoundMode::CAST_RINT, count);
  } else if (dtype == DType::kInt64) {
    AscendC::Cast(to, viewed<int64_t>(raw), RoundMode::CAST_RINT, count);
  } else {
    if (dtype == DType::kInt8) {
      AscendC::Cast(viewed<half>(scratch), viewed<int8_t>(raw), RoundMode::CAST_NONE, count);
    } else {
      AscendC::Cast(viewed<half>(scratch), raw, RoundMode::CAST_NONE, count);
    }
    AscendC::Cast(to, viewed<half>(scratch), RoundMode::CAST_NONE, count);
  }
  return to;
}

__aicore__ inline void from_floats(const Bytes& raw, const Floats& from, DType dtype, int32_t count,
                                   const Floats& scratch) {
  if (dtype == DType::kFloat32) {
    AscendC::Adds(viewed<int32_t>(raw), viewed<int32_t>(from), 0, count);
  } else if (dtype == DType::kFloat16) {
    AscendC::Cast(viewed<half>(raw), from, RoundMode::CAST_RINT, count);
  } else if (dtype == DType::kBFloat16) {
    AscendC::Cast(viewed<bfloat16_t>(raw), from, RoundMode::CAST_RINT, count);
  } else if (dtype == DType::kInt16) {
    AscendC::Cast(viewed<int16_t>(raw), from, RoundMode::CAST_RINT, count);
  } else if (dtype == DType::kInt32) {
    AscendC::Cast(viewed<int32_t>(raw), from, RoundMode::CAST_RINT, count);
  } else if (dtype == DType::kInt64) {
    AscendC::Cast(viewed<int64_t>(raw), from, RoundMode::CAST_RINT, count);
  } else {
    AscendC::Cast(viewed<half>(scratch), from, RoundMode::CAST_RINT, count);
    if (dtype == DType::kInt8) {
      AscendC::Cast(viewed<int8_t>(raw), viewed<half>(scratch), RoundMode::CAST_RINT, count);
    } else {
      AscendC::Cast(raw, viewed<half>(scratch), RoundMode::CAST_RINT, count);
    }
  }
}

/// Digit 0 is the lowest 30 bits. Each is put into the bits of a positive, normal float.
__aicore__ inline void to_digits(const Ints& to, const Bytes& raw, DType dtype, int32_t digit, int32_t count,
                                 const Ints& scratch) {
  constexpr int32_t kNormalBits = 0x01000000;
  const bool is_long = dtype == DType::kInt64;
  const Local<uint32_t> bits = viewed<uint32_t>(to);
  const Local<uint32_t> high_bits = viewed<uint32_t>(scratch);
  const Ints low = is_long ? to : viewed<int32_t>(raw);
  if (is_long && digit < 2) take_words(to, viewed<int32_t>(raw), 0, count);
  if (is_long && digit > 0) take_words(scratch, viewed<int32_t>(raw), 1, count);
  if (digit == 0) {
    AscendC::ShiftLeft(bits, viewed<uint32_t>(low), 2U, count);
    AscendC::ShiftRight(bits, bits, 2U, count);
  } else if (!is_long) {
    AscendC::ShiftRight(to, low, 30, count);
  } else if (digit == 1) {
    AscendC::ShiftRight(bits, bits, 30U, count);
    AscendC::ShiftLeft(high_bits, high_bits, 16U, count);
    AscendC::ShiftRight(high_bits, high_bits, 14U, count);
    AscendC::Add(to, to, scratch, count);
  } else {
    AscendC::ShiftRight(to, scratch, 16, count);
  }
  AscendC::Adds(to, to, kNormalBits, count);
}

/// to[i] = from[i] where bit i is set, and otherwise the float with the bits `other`.
__aicore__ inline void keep_or(const Floats& to, const Floats& from, const Bytes& bits, int32_t other, int32_t count) {
  AscendC::Select(to, bits, from, __builtin_bit_cast(float, other), AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
}

struct Order {
  DType dtype;
  bool is_descending;
};

/// A NaN counts as the largest value. `count` is a multiple of 64.
__aicore__ inline void to_keys(const Floats& keys, const Bytes& raw, Order order, int32_t digit, int32_t count,
                               const Floats& scratch) {
  Floats values = keys;
  if (digit == kWholeValue) {
    values = to_floats(keys, raw, order.dtype, count, scratch);
  } else {
    to_digits(viewed<int32_t>(keys), raw, order.dtype, digit, count, viewed<int32_t>(scratch));
  }
  if (!order.is_descending) {
    AscendC::Muls(keys, values, -1.0F, count);
    values = keys;
  }
  if (!is_float(order.dtype)) return;
  const Bytes is_number = viewed<uint8_t>(scratch);
  AscendC::Compare(is_number, values, values, CMPMODE::EQ, count);
  keep_or(keys, values, is_number, order.is_descending ? kFirstKey : kLastKey, count);
}

/// Overwrites the keys, which must be of whole values.
__aicore__ inline void from_keys(const Bytes& raw, const Floats& keys, Order order, int32_t count,
                                 const Floats& scratch) {
  if (!order.is_descending) AscendC::Muls(keys, keys, -1.0F, count);
  from_floats(raw, keys, order.dtype, count, scratch);
}

}  // namespace cann_bench::sorting
