// Finds the few keys of a long row that can be among its best k, so that only those are sorted.
#pragma once

#include "routines/sorting/runs.h"

namespace cann_bench::sorting {

HOST_AND_DEVICE bool is_worth_sieving(int32_t length, int32_t k) { return length >= 1536 && length >= 10 * k; }

/// Returns a bit for each key, which is set for the best k, their ties, and usually about k / 2 others.
///
/// The row is dealt into 2 * k groups. The k-th best of their maxima is a bound, since k keys reach it. `scratch` has
/// room for two floats for each of `room` >= `length` keys, and `filler` is any row of payloads.
__aicore__ inline Bytes sieve(const Floats& keys, int32_t length, int32_t k, Order order, const Ints& filler,
                              const Floats& scratch, int32_t room) {
  const int32_t groups = round_up(2 * k, kRunUnit);
  const int32_t whole = round_up(length, kCountUnit);
  const Floats upper = scratch[room];
  const Bytes bits = viewed<uint8_t>(upper);
  int32_t left = length / (2 * kCountUnit) * kCountUnit;
  Floats numbers = keys;
  if (is_float(order.dtype) && !order.is_descending) {  // Here a NaN is last, but Max would put it first.
    AscendC::Compare(bits, keys, keys, CMPMODE::EQ, 2 * left);
    keep_or(scratch, keys, bits, __builtin_bit_cast(int32_t, -kInfinite), 2 * left);
    numbers = scratch;
  }
  AscendC::Max(scratch, numbers, numbers[left], left);
  while (left > groups) {
    const int32_t front = larger(round_up(left / 2, kRunUnit), groups);
    AscendC::Max(scratch, scratch, scratch[front], left - front);
    left = front;
  }
  RunSorter sorter(upper, scratch);
  sorter.make_runs(scratch, filler, groups);
  sorter.merge(1, groups, k);
  AscendC::CompareScalar(bits, keys, sorter.records().GetValue(2 * (k - 1)), CMPMODE::LT, whole);
  AscendC::Not(viewed<uint16_t>(bits), viewed<uint16_t>(bits), whole / 16);  // A NaN stays.
  return bits;
}

}  // namespace cann_bench::sorting
