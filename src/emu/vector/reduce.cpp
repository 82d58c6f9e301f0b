// Reductions. A sum is a tree of neighbouring pairs, rounded to the element type at every level, as on the chip.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "base/rounding.h"
#include "emu/vector/execute.h"
#include "emu/vector/operands.h"
#include "emu/vector/taping.h"
#include "emu/vector/undefined.h"
#include "tensor/float16.h"

namespace cairn::sdk::vec {

using namespace emu::vec;
using emu::Core;
using emu::kBlockBytes;
using emu::kRepeatBytes;

namespace {

/// Reduces the elements of one type, held as their bits.
template <class Word>
class Reductions {
 public:
  static constexpr bool kHalf = sizeof(Word) == 2;
  static constexpr Element kElement = kHalf ? Element::kHalf : Element::kFloat;
  static constexpr std::size_t kLanes = kRepeatBytes / sizeof(Word);

  Reductions(Core& core, const Reduction& call, std::int64_t max_repeats)
      : core_(core),
        call_(call),
        sweep_(take_sweep(core, call.extent, kLanes, max_repeats)),
        src_(layout_of(call.src, call.extent, kLanes)),
        order_(call.reducer == Reducer::kSum ? Order::kValue : call.order) {
    core.require_range("srcBlkStride", call.src.block_stride, 0, kMaxStride);
    core.require_range("srcRepStride", call.src.repeat_stride, 0, kMaxStride);
    core.require_range("dstRepStride", call.dst.repeat_stride, 0, kMaxStride);
    core.require_range("order", static_cast<std::int64_t>(order_), 0, static_cast<std::int64_t>(Order::kIndex));
    if (sweep_.repeats != 0) ub_ = read_lanes(core, call.src.ref, "src", src_, sweep_);
    if (!emu::tape::is_recording()) return;
    const bool sums = call.reducer == Reducer::kSum;
    const float gap = sums ? 0 : std::numeric_limits<float>::quiet_NaN();
    const DType dtype = kHalf ? DType::kFloat16 : DType::kFloat32;
    record_ = {sums ? "sum" : "pick", dtype, dtype};
    record_.operands = {read_cells(ub_, src_, sweep_, kElement, sweep_.repeats, &gap)};
  }

  /// Call it after the reduction.
  void put_on_tape() {
    if (record_.results.empty()) return;
    record_.along = record_.operands[0].size() / record_.results.size();
    emu::tape::append(core_, record_);
  }

  /// One result for each repeat.
  void reduce_repeats() {
    if (sweep_.repeats == 0) return;
    const std::size_t size = result_bytes(), step = call_.dst.repeat_stride * size;
    std::byte* const dst = core_.write(call_.dst.ref, "dst", {size, 1, 0, repeats(), step}, size);
    check_overlap(step, size);
    follow_undefined_groups(kLanes, step, size);
    Extreme best;
    for_each_repeat(ub_, src_, sweep_, kLanes, [&](std::size_t repeat, const Word* result, const Word* lanes) {
      const bool leads = call_.reducer != Reducer::kSum && (repeat == 0 || beats(*result, best.value));
      const std::size_t lane = leads || order_ != Order::kValue ? find_lane(lanes, *result, sweep_.mask_of(repeat)) : 0;
      if (leads) best = {*result, repeat * kLanes + lane};
      store_result({*result, lane}, order_, dst + repeat * step);
      note_result(*result, dst + repeat * step);
    });
    if (call_.reducer != Reducer::kSum) keep(best);
  }

  /// One result for each `group` lanes. A group with no lane in the mask leaves its result as it was.
  void reduce_groups(std::size_t group) {
    if (sweep_.repeats == 0) return;
    const std::size_t size = kRepeatBytes / group, step = call_.dst.repeat_stride * size;
    const auto used_bytes = [&](LaneSet mask) { return ceil_div(lane_end(mask), group) * sizeof(Word); };
    const std::size_t used = used_bytes(sweep_.mask_of(0)), alignment = std::min<std::size_t>(size, kBlockBytes);
    const std::uint32_t alike = repeats() - (used_bytes(sweep_.last_mask) == used ? 0 : 1);
    std::byte* const dst = core_.write(call_.dst.ref, "dst", {used, 1, 0, alike, step}, alignment);
    if (alike != repeats()) {
      LocalRef last = call_.dst.ref;
      last.address += alike * step;
      core_.write(last, "dst", {used_bytes(sweep_.last_mask)}, alignment);
    }
    check_overlap(step, used);
    follow_undefined_groups(group, step, sizeof(Word));
    for_each_repeat(ub_, src_, sweep_, group, [&](std::size_t repeat, const Word* results, const Word*) {
      std::byte* const to = dst + repeat * step;
      LaneSet mask = sweep_.mask_of(repeat);
      for (std::size_t i = 0; !record_.function.empty() && i < kLanes / group; ++i)
        note_result(results[i], (mask >> i * group & first_lanes(group)) != 0 ? to + i * sizeof(Word) : nullptr);
      if (is_prefix(mask)) return void(std::memcpy(to, results, used_bytes(mask)));
      for (std::size_t i = 0; mask != 0; ++i, mask >>= group) {
        if ((mask & first_lanes(group)) != 0) std::memcpy(to + i * sizeof(Word), results + i, sizeof(Word));
      }
    });
  }

  /// The count form of ReduceSum: it adds the repeats in order, and needs no work buffer.
  void sum_in_order(bool writes_dst = true) {
    if (sweep_.repeats == 0) return;
    Word total = 0;
    for_each_repeat(ub_, src_, sweep_, kLanes, [&](std::size_t repeat, const Word* sum, const Word*) {
      total = repeat == 0 ? *sum : saturated(from_float(to_float(total) + to_float(*sum)));
    });
    result(Result::kSum) = total;
    writes_dst ? write_result({total}) : note_result(total, nullptr);
  }

  /// The other forms leave the result of each repeat in `work`, and go on from there. Returns the further repeats.
  std::size_t reduce_through(const LocalRef& work) {
    if (sweep_.repeats == 0) return 0;
    const bool sums = call_.reducer == Reducer::kSum;
    const std::size_t words = sums ? 1 : 2;
    std::byte* const left = core_.write(work, "sharedTmpBuffer", {sweep_.repeats * words * sizeof(Word)});
    std::vector<Word> partial(sweep_.repeats * words + kLanes);
    Extreme best;
    for_each_repeat(ub_, src_, sweep_, kLanes, [&](std::size_t repeat, const Word* result, const Word* lanes) {
      partial[repeat * words] = *result;
      if (sums) return;
      const std::size_t lane = find_lane(lanes, *result, sweep_.mask_of(repeat));
      partial[repeat * words + 1] = lane;
      if (repeat == 0 || beats(*result, best.value))
        best = {*result, repeat * src_.repeat_step_bytes / sizeof(Word) + lane};
    });
    std::memcpy(left, partial.data(), sweep_.repeats * words * sizeof(Word));
    if (sums) {
      best.value = sum_as_tree(partial, sweep_.repeats);
    } else {
      keep(best);
    }
    write_result(best);
    return ceil_div(sweep_.repeats * words, kLanes);
  }

  [[nodiscard]] std::uint32_t repeats() const { return sweep_.repeats; }

 private:
  struct Extreme {
    Word value = 0;
    std::size_t index = 0;
  };

  static constexpr Word kNan = std::numeric_limits<Word>::max() >> 1;
  static constexpr std::size_t kBatchRepeats = 16;

  static float to_float(Word bits) {
    if constexpr (kHalf)
      return float_from_half(bits);
    else
      return std::bit_cast<float>(bits);
  }

  static Word from_float(float value) {
    if (std::isnan(value)) return kNan;
    return kHalf ? half_from_float(value) : std::bit_cast<std::uint32_t>(value);
  }

  [[nodiscard]] bool saturates() const { return kHalf && core_.vector_state().saturates_halves; }
  [[nodiscard]] Word saturated(Word bits) const { return saturates() ? saturated_bits(bits, kElement) : bits; }

  static bool is_nan(Word bits) { return (bits & kNan) > (kHalf ? 0x7C00U : 0x7F800000U); }

  /// NaN beats every number, and the first of equals wins.
  [[nodiscard]] bool beats(Word challenger, Word holder) const {
    if (is_nan(challenger) || is_nan(holder)) return !is_nan(holder);
    const auto rank = [](Word bits) { return static_cast<Word>(bits > kNan ? ~bits : bits | ~kNan); };
    return call_.reducer == Reducer::kMax ? rank(challenger) > rank(holder) : rank(challenger) < rank(holder);
  }

  /// The first lane of the mask that holds `value`, or any NaN if that is one.
  static std::size_t find_lane(const Word* lanes, Word value, LaneSet mask) {
    const Word* const end = lanes + kLanes;
    const Word* found = lanes - 1;
    do {
      found = is_nan(value) ? std::find_if(found + 1, end, is_nan) : std::find(found + 1, end, value);
    } while (found != end && (mask >> (found - lanes) & 1) == 0);
    return found - lanes;
  }

  /// Calls `use(repeat, results, lanes)` for each repeat in turn, with one result for each `group` of its lanes.
  template <class Use>
  void for_each_repeat(const std::byte* base, const Layout& layout, const Sweep& sweep, std::size_t group,
                       const Use& use) const {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    const Word neutral = from_float(call_.reducer == Reducer::kSum   ? 0
                                    : call_.reducer == Reducer::kMax ? -kInfinity
                                                                     : kInfinity);
    const Loop combine = find_pair_loop(static_cast<Pairing>(call_.reducer), kElement);
    alignas(64) Word staged[kBatchRepeats * kLanes];
    alignas(64) Word tree[kBatchRepeats * kLanes / 2];
    std::fill_n(tree, 2 * kChunkLanes, 0);  // The loop rounds a short level up to a chunk.

    for (std::size_t first = 0; first < sweep.repeats; first += kBatchRepeats) {
      const std::size_t batch = std::min(kBatchRepeats, sweep.repeats - first);
      const bool in_place = layout.is_dense(sweep) && sweep.mask_of(first + batch - 1) == first_lanes(kLanes);
      for (std::size_t i = 0; i < batch && !in_place; ++i) {
        stage(base, layout, first + i, sweep.mask_of(first + i), neutral, staged + i * kLanes);
      }
      const Word* const lanes = in_place ? reinterpret_cast<const Word*>(base + layout.block_at(first, 0)) : staged;
      const Word* level = lanes;
      for (std::size_t width = 2; width <= group; width *= 2, level = tree) {
        const std::size_t count = round_up(batch * kLanes / width, kChunkLanes);
        combine({reinterpret_cast<std::byte*>(tree), {reinterpret_cast<const std::byte*>(level)}, count});
        // The extreme of a repeat is saturated later, once its lane is found.
        if (saturates() && (call_.reducer == Reducer::kSum || (width == group && group != kLanes)))
          std::transform(tree, tree + count, tree, [&](Word bits) { return saturated(bits); });
      }
      for (std::size_t i = 0; i < batch; ++i) use(first + i, tree + i * (kLanes / group), lanes + i * kLanes);
    }
  }

  static void stage(const std::byte* base, const Layout& layout, std::size_t repeat, LaneSet mask, Word neutral,
                    Word* to) {
    const std::size_t end = lane_end(mask);
    load_repeat(base, layout, repeat, touched_bytes(first_lanes(end), layout.lane_bits),
                reinterpret_cast<std::byte*>(to));
    std::fill(to + end, to + kLanes, neutral);
    for (std::size_t lane = 0; lane < end && !is_prefix(mask); ++lane) {
      if ((mask >> lane & 1) == 0) to[lane] = neutral;
    }
  }

  /// `values` has room for a block past the first `count`.
  Word sum_as_tree(std::vector<Word>& values, std::size_t count) const {
    while (count > 1) {
      const Sweep sweep = Sweep::of_count(kLanes, count);
      for_each_repeat(reinterpret_cast<const std::byte*>(values.data()), dense_layout({}, 8 * sizeof(Word), kLanes),
                      sweep, kLanes, [&](std::size_t repeat, const Word* sum, const Word*) { values[repeat] = *sum; });
      count = sweep.repeats;
    }
    return values[0];
  }

  /// Results go to dst, `size` bytes every `step`, while later repeats are still to be read.
  void check_overlap(std::size_t step, std::size_t size) const {
    const auto dst = static_cast<std::size_t>(call_.dst.ref.address);
    if (dst >= src_.end(sweep_) || dst + (sweep_.repeats - 1) * step + size <= src_.begin) return;
    for (std::size_t repeat = 1; repeat < sweep_.repeats; ++repeat) {
      const BlockBytes reads = touched_bytes(sweep_.mask_of(repeat), src_.lane_bits);
      for (std::size_t block = 0; block < kRepeatBlocks; ++block) {
        const std::size_t at = src_.block_at(repeat, block);
        const std::size_t begin = at + std::countr_zero(reads[block]), end = at + std::bit_width(reads[block]);
        if (reads[block] == 0 || (step == 0 && dst + size <= begin)) continue;
        const std::size_t writer =
            dst + size > begin ? 0 : (begin - dst - size) / step + 1;  // The first to end past it.
        if (writer < repeat && dst + writer * step < end) report_overlap(core_, Overlap::kAcrossRepeats, "src");
      }
    }
  }

  [[nodiscard]] std::uint32_t result_bytes() const {
    return order_ == Order::kValue ? sizeof(Word) : order_ == Order::kIndex ? sizeof(std::uint32_t) : 2 * sizeof(Word);
  }

  void store_result(Extreme found, Order order, std::byte* to) const {
    found.value = saturated(found.value);
    const auto index = static_cast<std::uint32_t>(found.index);
    if (order == Order::kIndex) return void(std::memcpy(to, &index, sizeof index));
    const bool index_first = order == Order::kIndexValue;
    std::memcpy(to + (index_first ? sizeof(Word) : 0), &found.value, sizeof(Word));
    if (order != Order::kValue) std::memcpy(to + (index_first ? 0 : sizeof(Word)), &index, sizeof(Word));
  }

  /// Each `group` lanes give a result of `size` bytes, and the results of repeats lie `step` apart.
  void follow_undefined_groups(std::size_t group, std::size_t step, std::size_t size) const {
    const UndefinedFlow flow(core_);
    for (std::size_t repeat = 0; flow && repeat < sweep_.repeats; ++repeat) {
      const LaneSet undefined = flow.undefined_lanes(src_, repeat, sweep_.mask_of(repeat));
      for (std::size_t first = 0; first < lane_end(undefined); first += group) {
        if ((undefined >> first & first_lanes(group)) == 0) continue;
        flow.spoil(call_.dst.ref.address + repeat * step + first / group * size, size);
      }
    }
  }

  void write_result(const Extreme& found) {
    std::byte* const dst = core_.write(call_.dst.ref, "dst", {result_bytes()}, result_bytes());
    store_result(found, order_, dst);
    note_result(found.value, dst);
    const UndefinedFlow flow(core_);
    for (std::size_t repeat = 0; flow && repeat < sweep_.repeats; ++repeat) {
      if (flow.undefined_lanes(src_, repeat, sweep_.mask_of(repeat)) == 0) continue;
      return flow.spoil(call_.dst.ref.address, result_bytes());
    }
  }

  void note_result(Word bits, const std::byte* place) {
    if (record_.function.empty()) return;
    record_.results.push_back({to_float(bits), place == nullptr ? 0 : static_cast<std::uint32_t>(place - ub_ + 1)});
  }

  std::uint32_t& result(Result which) { return core_.vector_state().results[static_cast<std::size_t>(which)]; }

  void keep(const Extreme& best) {
    result(Result::kExtreme) = saturated(best.value);
    result(Result::kExtremeIndex) = best.index;
  }

  Core& core_;
  const Reduction& call_;
  const Sweep sweep_;
  const Layout src_;
  const Order order_;
  const std::byte* ub_ = nullptr;
  emu::tape::Record record_;
};

VectorClass repeat_class(Reducer reducer) {
  return reducer == Reducer::kSum ? VectorClass::kSumRepeat : VectorClass::kReduceRepeat;
}

template <class Word>
emu::VectorWork run_groups(Core& core, const Reduction& call, Group group) {
  Reductions<Word> reductions(core, call, kMaxRepeats);
  if (group >= Group::kRepeat) {
    group == Group::kAll ? reductions.sum_in_order(false) : reductions.reduce_repeats();
    reductions.put_on_tape();
    return {repeat_class(call.reducer), sizeof(Word), reductions.repeats()};
  }
  reductions.reduce_groups(group == Group::kPair ? 2 : kBlockBytes / sizeof(Word));
  reductions.put_on_tape();
  return {group == Group::kPair ? VectorClass::kOneSource : VectorClass::kReduceBlock, sizeof(Word),
          reductions.repeats()};
}

template <class Word>
emu::VectorWork run_all(Core& core, const Reduction& call, const LocalRef& work) {
  constexpr std::int64_t kMaxAllRepeats = 1 << 20;  // Only a stride of 0 keeps so many inside UB.
  Reductions<Word> reductions(core, call, kMaxAllRepeats);
  const bool counted = call.extent.form == Extent::Form::kCount || call.extent.form == Extent::Form::kCurrent;
  emu::VectorWork done{repeat_class(call.reducer), sizeof(Word), reductions.repeats(), 2};
  if (call.reducer == Reducer::kSum && counted) {
    reductions.sum_in_order();
    core.await(Pipe::kVector);  // The scalar unit fetches the sum from its register, and stores it.
  } else {
    done.repeats += reductions.reduce_through(work);
    if (call.reducer != Reducer::kSum && call.order != Order::kValue)
      core.await(Pipe::kVector);  // To work out the index.
  }
  reductions.put_on_tape();
  return done;
}

void issue(Core& core, const Reduction& call, emu::VectorWork work) {
  if (call.reducer == Reducer::kSum) work.float_bits = element_bits(call.src.element);
  core.issue(work);
}

}  // namespace

void reduce_groups(const Reduction& call, Group group, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Core& core = Core::begin(call.name, Pipe::kVector, site);
  issue(core, call,
        call.src.element == Element::kHalf ? run_groups<std::uint16_t>(core, call, group)
                                           : run_groups<std::uint32_t>(core, call, group));
}

void reduce_all(const Reduction& call, const LocalRef& work, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Core& core = Core::begin(call.name, Pipe::kVector, site);
  issue(core, call,
        call.src.element == Element::kHalf ? run_all<std::uint16_t>(core, call, work)
                                           : run_all<std::uint32_t>(core, call, work));
}

uint32_t reduction_result(const char* name, Result which, Site site) {
  if (Core::skips(CoreKind::kVector, name, site)) return 0;
  Core& core = Core::begin(name, Pipe::kScalar, site);
  const std::uint32_t bits = core.vector_state().results[static_cast<std::size_t>(which)];
  core.await(Pipe::kVector);
  core.issue();
  return bits;
}

}  // namespace cairn::sdk::vec
