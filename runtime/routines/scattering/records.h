// Sorting records in UB. A record is a key and a word of payload, and equal keys keep their order.
#pragma once

#include "routines/scattering/problem.h"

namespace cann_bench::scattering {

// The key of a place is kFirstKey less that place. As floats such bits are normal, and the chip sorts them downwards.
constexpr int32_t kFirstKey = 0x7000'0000;
constexpr int32_t kLastKey = 0x0100'0000;  ///< For padding.
constexpr int32_t kRunUnit = 32;

/// Moves them to and fro between two buffers.
class Records {
 public:
  /// Makes runs of kRunUnit in `first`. `count` is a multiple of that, and at most 8,192.
  __aicore__ inline Records(const Ints& first, const Ints& second, const Ints& keys, const Ints& payload, int32_t count)
      : records_(as<float>(first)), spare_(as<float>(second)), count_(count) {
    constexpr int32_t kAtOnce = kMostRepeats * kRunUnit;
    for (int32_t at = 0; at < count; at += kAtOnce) {
      AscendC::Sort32(records_[2 * at], as<float>(keys)[at], as<uint32_t>(payload)[at],
                      smaller(kAtOnce, count - at) / kRunUnit);
    }
  }

  /// Until so many runs are left, at most.
  __aicore__ inline void merge_into(int32_t runs) {
    for (; runs * size_ < count_; size_ *= kLists) {
      const int32_t groups = count_ / (kLists * size_), whole = groups * kLists * size_;
      if (groups > 0) merge(0, {}, 0, groups);
      if (whole < count_) merge(whole, {}, 0, 1);
      swap();
    }
  }

  /// Sorts them all, together with a list in order. Among equal keys, those of the list come first.
  __aicore__ inline void merge_with(const Ints& list, int32_t length) {
    merge_into(kLists - 1);
    merge(0, as<float>(list), length, 1);
    swap();
  }

  /// The first keys and payloads go to the other buffer, `pitch` apart.
  __aicore__ inline void split(int32_t count, int32_t pitch) const {
    math::take_half(other(), as<int64_t>(records_), math::Half::kLow, count);
    math::take_half(other()[pitch], as<int64_t>(records_), math::Half::kHigh, count);
  }

  __aicore__ inline Ints current() const { return as<int32_t>(records_); }
  __aicore__ inline Ints other() const { return as<int32_t>(spare_); }

 private:
  static constexpr int32_t kLists = 4;

  __aicore__ inline void swap() {
    const math::Floats filled = spare_;
    spare_ = records_;
    records_ = filled;
  }

  /// Merges `leader`, if it has a length, and the runs from record `first` on.
  __aicore__ inline void merge(int32_t first, const math::Floats& leader, int32_t length, int32_t repeats) const {
    math::Floats lists[kLists] = {length > 0 ? leader : records_, records_, records_, records_};
    uint16_t lengths[kLists] = {static_cast<uint16_t>(length)};
    int32_t used = length > 0 ? 1 : 0;
    for (int32_t at = first; at < count_ && used < kLists; at += size_, ++used) {
      lists[used] = records_[2 * at];
      lengths[used] = static_cast<uint16_t>(smaller(size_, count_ - at));
    }
    if (used == 1) return math::copy(other()[2 * first], current()[2 * first], 2 * lengths[0]);
    AscendC::MrgSort(spare_[2 * first], AscendC::MrgSortSrcList<float>(lists[0], lists[1], lists[2], lists[3]),
                     AscendC::MrgSort4Info(lengths, false, (1 << used) - 1, repeats));
  }

  math::Floats records_;
  math::Floats spare_;
  int32_t count_;
  int32_t size_ = kRunUnit;  ///< Of a run.
};

}  // namespace cann_bench::scattering
