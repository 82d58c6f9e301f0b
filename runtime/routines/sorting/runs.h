// Sorts rows in UB. Sort32 makes runs of 32 records, and each round of MrgSort joins the runs of all rows in fours.
//
// A record is a key and 32 bits of payload. Equal keys keep their order. Between rounds, runs are cut to the k records
// that can still matter, and rows are filled up with runs of last keys: MrgSort repeats only over four equal lists.
#pragma once

#include "routines/sorting/keys.h"

namespace cann_bench::sorting {

constexpr int32_t kRunUnit = 32;
constexpr int32_t kRecordBytes = 8;
constexpr int32_t kBlockRecords = kBlockBytes / kRecordBytes;
constexpr int32_t kMergedLists = 4;
constexpr int32_t kMostRecords = 8192;

/// In records for each row.
struct RowRoom {
  int32_t stride;  ///< Of the result.
  int32_t peak;
  int32_t merged;  ///< In all rounds.
};

HOST_AND_DEVICE int32_t ways_for(int32_t runs) { return runs == 2 ? 2 : kMergedLists; }

HOST_AND_DEVICE RowRoom room_for(int32_t pitch, int32_t k) {
  RowRoom room{kRunUnit, pitch, 0};
  for (int32_t runs = pitch / kRunUnit; runs > 1;) {
    const int32_t ways = ways_for(runs);
    runs = (runs + ways - 1) >> (ways / 2);
    room.stride = ways * smaller(room.stride, round_up(k, kBlockRecords));
    room.peak = larger(room.peak, runs * room.stride);
    room.merged += runs * room.stride;
  }
  return room;
}

/// Fills a single row up to a multiple of 32 keys, and returns that pitch.
__aicore__ inline int32_t pad_row(const Floats& keys, int32_t length) {
  const int32_t tail = length % kRunUnit;
  if (tail == 0) return length;
  uint64_t lanes[2] = {(uint64_t{1} << kRunUnit) - (uint64_t{1} << tail), 0};
  AscendC::Duplicate(viewed<int32_t>(keys)[length - tail], kLastKey, lanes, 1, 1, 8);
  return length - tail + kRunUnit;
}

class RunSorter {
 public:
  /// Each buffer has room for rows * room_for(...).peak records, which are at most kMostRecords.
  __aicore__ inline RunSorter(const Floats& first, const Floats& second) : records_(first), spare_(second) {}

  /// Where the records are after merge().
  __aicore__ inline const Floats& records() const { return records_; }
  /// Free, except during merge(). The keys may lie here.
  __aicore__ inline const Floats& spare() const { return spare_; }

  __aicore__ inline void make_runs(const Floats& keys, const Ints& payload, int32_t count) {
    constexpr int32_t kAtOnce = kMostRepeats * kRunUnit;
    for (int32_t at = 0; at < count; at += kAtOnce) {
      AscendC::Sort32(records_[2 * at], keys[at], viewed<uint32_t>(payload)[at],
                      smaller(kAtOnce, count - at) / kRunUnit);
    }
  }

  /// Leaves at least the first k records of each row in order, and returns the rows' stride.
  __aicore__ inline int32_t merge(int32_t rows, int32_t pitch, int32_t k) {
    const int32_t useful = round_up(k, kBlockRecords);
    int32_t size = kRunUnit;
    for (int32_t runs = pitch / kRunUnit; runs > 1;) {
      const int32_t ways = ways_for(runs);
      const int32_t groups = (runs + ways - 1) >> (ways / 2);
      if (size > useful) {
        move(rows * runs, useful, size, useful);
        size = useful;
      }
      if (groups * ways != runs) fill_up(rows, runs * size, groups * ways * size);
      size *= ways;
      merge_groups(rows * groups, size / kMergedLists);  // Two runs are four half runs.
      runs = groups;
    }
    return size;
  }

 private:
  __aicore__ inline void swap() {
    const Floats filled = spare_;
    spare_ = records_;
    records_ = filled;
  }

  __aicore__ inline static uint16_t blocks(int32_t records) { return static_cast<uint16_t>(records / kBlockRecords); }

  __aicore__ inline void move(int32_t pieces, int32_t size, int32_t from_stride, int32_t to_stride) {
    const AscendC::DataCopyParams shape{static_cast<uint16_t>(pieces), blocks(size), blocks(from_stride - size),
                                        blocks(to_stride - size)};
    AscendC::DataCopy(spare_, records_, shape);
    swap();
  }

  __aicore__ inline void fill_up(int32_t rows, int32_t size, int32_t full_size) {
    if (rows == 1) return AscendC::Duplicate(viewed<int32_t>(records_)[2 * size], kLastKey, 2 * (full_size - size));
    AscendC::Duplicate(viewed<int32_t>(spare_), kLastKey, 2 * rows * full_size);
    move(rows, size, size, full_size);
  }

  __aicore__ inline void merge_groups(int32_t groups, int32_t list_size) {
    const auto size = static_cast<uint16_t>(list_size);
    const uint16_t sizes[kMergedLists] = {size, size, size, size};
    const AscendC::MrgSortSrcList<float> lists(records_, records_[2 * size], records_[4 * size], records_[6 * size]);
    AscendC::MrgSort(spare_, lists, AscendC::MrgSort4Info(sizes, false, 0b1111, static_cast<uint16_t>(groups)));
    swap();
  }

  Floats records_;
  Floats spare_;
};

}  // namespace cann_bench::sorting
