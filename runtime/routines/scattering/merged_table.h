// Entries of a table in UB, which take single updates. The 910B has no vector scatter, and its scalar unit
// suits only a few.
//
// Waiting updates are sorted by their places, and merged with a constant list that has a record for each entry. So each
// entry leads a *group* of its updates, in their order. Packing one element of each group gives the new table: the last
// one if updates overwrite, and otherwise the first, once the others have been combined into it.
#pragma once

#include "routines/scattering/records.h"
#include "routines/scattering/values.h"

namespace cann_bench::scattering {

class MergedTable {
 public:
  /// `room`, for waiting updates, is a multiple of kLanes. `entries` is below 4,095.
  __aicore__ inline MergedTable(const Problem& problem, Arena& arena, int32_t entries, int32_t room)
      : planes_(problem.plane_count()),
        is_set_(problem.update == Update::kSet),
        is_direct_(!is_set_ && planes_ == 1),
        entry_room_(round_up(entries + 1, kLanes)),
        room_(room),
        pitch_(staggered(entry_room_ + room + kLanes)),
        mask_bytes_(round_up(pitch_ / 8, kBlockBytes)),
        combiner_(problem, planes_),
        values_{arena.take<int32_t>(planes_ * (entry_room_ + room)), entry_room_ + room},
        keys_(arena.take<int32_t>(room)),
        payload_(is_direct_ ? values_.words[entry_room_] : arena.take<int32_t>(room)),
        leaders_(arena.take<int32_t>(2 * entry_room_)),
        work_(arena.take<int32_t>((is_set_ || is_direct_ ? 4 : 6) * pitch_)),
        masks_(arena.take<Mask>(kMaskCount * mask_bytes_)) {}

  __aicore__ inline void prepare() const {
    AscendC::Duplicate(keys_, kLastKey, room_);
    if (!is_direct_) count_from(payload_, 4 * entry_room_, 4, room_);
    AscendC::Duplicate(as<int32_t>(masks_), -1, kShifts * mask_bytes_ / 4);
    for (int32_t shift = 0; shift < (is_set_ ? 1 : kShifts); ++shift) {
      AscendC::Duplicate(as<int32_t>(mask(shift)), -(1 << (1 << shift)), 1);
    }
    // A group is known by a change of key. So there is one more record: after the last tail, or before the first head.
    const int32_t first = is_set_ ? 0 : -1;
    count_from(slot(0), kFirstKey - first, -1, entry_room_);
    if (is_direct_) {
      AscendC::Duplicate(slot(1), combiner_.identity(0), entry_room_);
    } else {
      count_from(slot(1), 4 * first, 4, entry_room_);
      AscendC::Maxs(slot(1), slot(1), 0, kLanes);
    }
    const Records leaders(leaders_, leaders_, slot(0), slot(1), entry_room_);
  }

  __aicore__ inline const Planes& entries() const { return values_; }
  __aicore__ inline void fill(bool with_identity) const {
    for (int32_t plane = 0; plane < planes_; ++plane) {
      AscendC::Duplicate(values_[plane], with_identity ? combiner_.identity(plane) : 0, entry_room_);
    }
  }

  /// Four of these, end to end, and a mask are free between calls of flush().
  __aicore__ inline Ints slot(int32_t number) const { return work_[number * pitch_]; }
  __aicore__ inline Planes free_planes() const { return {slot(2), pitch_}; }
  __aicore__ inline Masks free_mask() const { return mask(kShifts); }

  __aicore__ inline bool has_room_for(int32_t count) const { return used_ + count <= room_; }

  /// Lets the `count` chosen ones of `all` values wait. Their places are counted from `first`, and negated.
  __aicore__ inline void append(const Ints& negated_places, int32_t first, int32_t count, const Planes& values,
                                const Masks& is_chosen, int32_t all) {
    if (count == 0) return;
    AscendC::Adds(keys_[used_], negated_places, static_cast<int32_t>(uint32_t{kFirstKey} + first), count);
    for (int32_t plane = 0; plane < planes_; ++plane) {
      pack(values_[plane][entry_room_ + used_], values[plane], is_chosen, all);
    }
    used_ += round_up(count, kBlockLanes);
    waiting_ += count;
  }

  /// Applies the waiting updates to so many entries.
  __aicore__ inline void flush(int32_t entries) {
    if (waiting_ == 0) return;
    if (waiting_ * kEntriesForStep < entries) {
      apply_each();
    } else {
      merge(entries);
    }
    AscendC::Duplicate(keys_, kLastKey, used_);
    used_ = waiting_ = 0;
  }

 private:
  static constexpr int32_t kShifts = 3;           ///< Masks that leave out the first 1, 2 and 4 lanes.
  static constexpr int32_t kEntriesForStep = 40;  ///< A merge passes so many in the time of one scalar update.
  static constexpr int32_t kMaskCount = kShifts + 4;

  struct Merged {
    Ints keys;
    Ints payload;
    Planes spare;
    int32_t count;
  };

  __aicore__ inline Masks mask(int32_t number) const { return masks_[number * mask_bytes_]; }
  __aicore__ inline Masks is_same() const { return mask(kShifts); }
  __aicore__ inline Masks is_tail() const { return mask(kShifts + 1); }

  __aicore__ inline static void count_from(const Ints& y, int32_t first, int32_t step, int32_t count) {
    AscendC::CreateVecIndex(y, 0, count);
    AscendC::Muls(y, y, step, count);
    AscendC::Adds(y, y, first, count);
  }

  __aicore__ inline void apply_each() const {
    for (int32_t at = 0; at < used_; ++at) {
      const int32_t key = keys_.GetValue(at);
      if (key == kLastKey) {
        at |= kBlockLanes - 1;  // A gap fills its block.
      } else {
        combiner_.combine_one(values_, kFirstKey - key, entry_room_ + at);
      }
    }
  }

  __aicore__ inline void merge(int32_t entries) const {
    Records records(slot(0), slot(2), keys_, payload_, round_up(used_, kRunUnit));
    records.merge_with(leaders_, entries + 1);
    const Merged merged = {
        records.other(), records.other()[pitch_], {records.current(), pitch_}, entries + 1 + waiting_};
    records.split(merged.count, pitch_);
    mark_same(merged, 1);
    math::bit_not(is_tail(), is_same(), one_row(merged.count - 1));
    is_set_ ? take_tails(merged, entries) : take_heads(merged, entries);
  }

  /// x from that power of two on. An operand must start a block, so it may be a copy in `spare`.
  __aicore__ inline Ints from(const Ints& x, int32_t distance, const Ints& spare, int32_t count) const {
    if (distance >= kBlockLanes) return x[distance];
    pack(spare, x, mask(distance / 2), count);
    return spare;
  }

  /// Marks the records whose group goes on for that distance.
  __aicore__ inline void mark_same(const Merged& merged, int32_t distance) const {
    const Ints later = from(merged.keys, distance, merged.spare[1], merged.count);
    math::eq(is_same(), merged.keys, later, one_row(merged.count - distance));
  }

  __aicore__ inline void take_tails(const Merged& merged, int32_t entries) const {
    const Ints offsets = merged.spare.words;
    pack(offsets, merged.payload, is_tail(), merged.count - 1);
    for (int32_t plane = 0; plane < planes_; ++plane) {
      AscendC::Gather(merged.keys, values_[plane], as<uint32_t>(offsets), 0, entries);
      math::copy(values_[plane], merged.keys, entries);
    }
  }

  __aicore__ inline void take_heads(const Merged& merged, int32_t entries) const {
    const Planes terms = {is_direct_ ? merged.payload : slot(4), pitch_};
    for (int32_t plane = 0; !is_direct_ && plane < planes_; ++plane) {
      AscendC::Gather(terms[plane], values_[plane], as<uint32_t>(merged.payload), 0, merged.count);
    }
    combine_groups(merged, terms);
    for (int32_t plane = 0; plane < planes_; ++plane) {
      const Ints after_tails = from(terms[plane], 1, merged.spare.words, merged.count);
      pack(is_direct_ ? merged.keys : values_[plane], after_tails, is_tail(), merged.count - 1);
    }
    if (is_direct_) combiner_.combine(values_.words, merged.keys, entries);
  }

  /// Each round doubles how much of its group a record has taken in.
  __aicore__ inline void combine_groups(const Merged& merged, const Planes& terms) const {
    constexpr int32_t kLikelyDistance = 2;  // Up to here, looking for the end costs more than it saves.
    const Combiner::Spare spare = {merged.payload, mask(kShifts + 2), mask_bytes_};
    for (int32_t distance = 1; distance < merged.count; distance *= 2) {
      const int32_t count = merged.count - distance;
      if (distance > 1) mark_same(merged, distance);
      if (distance > kLikelyDistance && pack_and_count(merged.spare.words, merged.keys, is_same(), count) == 0) return;
      for (int32_t plane = 0; plane < planes_; ++plane) {
        const Ints later = from(terms[plane], distance, merged.spare[plane], merged.count);
        math::choose(merged.spare[plane], is_same(), later, combiner_.identity(plane), count);
      }
      combiner_.combine(terms, merged.spare, spare, count);
    }
  }

  int32_t planes_;
  bool is_set_;
  /// A payload is the value itself, and an entry's is the identity. Otherwise it is an offset into `values_`.
  bool is_direct_;
  int32_t entry_room_;
  int32_t room_;
  int32_t pitch_;  ///< Of a slot.
  int32_t mask_bytes_;
  Combiner combiner_;
  Planes values_;  ///< Of the entries, and then of the waiting updates.
  Ints keys_;      ///< Of those, with gaps of kLastKey.
  Ints payload_;
  Ints leaders_;
  Ints work_;
  Masks masks_;
  int32_t used_ = 0;  ///< Of the room.
  int32_t waiting_ = 0;
};

}  // namespace cann_bench::scattering
