// Instructions whose lanes depend on their position, or come from other lanes.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

#include "emu/vector/execute.h"
#include "emu/vector/operands.h"
#include "emu/vector/undefined.h"
#include "tensor/float16.h"

namespace cairn::sdk::vec {

using namespace emu::vec;
using emu::Core;
using emu::kBlockBytes;
using emu::kRepeatBytes;

namespace {

/// Calls `visit(lane)` for each lane of the set, in order.
template <class Visit>
void for_each_lane(LaneSet set, const Visit& visit) {
  if (is_prefix(set)) {
    for (std::size_t lane = 0, end = lane_end(set); lane < end; ++lane) visit(lane);
    return;
  }
  for (const std::size_t first : {0, 64}) {
    for (auto left = static_cast<std::uint64_t>(set >> first); left != 0; left &= left - 1)
      visit(first + std::countr_zero(left));
  }
}

/// Writes each repeat of the sweep with the lanes that `make(repeat, lanes)` fills.
template <class Word, class Make>
void write_repeats(std::byte* ub, const Layout& dst, const Sweep& sweep, const Make& make) {
  Word lanes[kRepeatBytes / sizeof(Word)] = {};
  for (std::size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
    make(repeat, lanes);
    store_repeat(reinterpret_cast<std::byte*>(lanes), dst, repeat, touched_bytes(sweep.mask_of(repeat), dst.lane_bits),
                 ub);
  }
}

template <class Word, class Value>
void write_indices(std::byte* ub, const Layout& dst, const Sweep& sweep, const Value& value) {
  write_repeats<Word>(ub, dst, sweep, [&](std::size_t repeat, Word* lanes) {
    constexpr std::int32_t kLanes = kRepeatBytes / sizeof(Word);
    for (std::int32_t lane = 0; lane < kLanes; ++lane)
      lanes[lane] = value(static_cast<std::int32_t>(repeat) * kLanes + lane);
  });
}

template <class Word>
void broadcast(std::byte* ub, const Layout& dst, const Sweep& sweep, const std::byte* src) {
  write_repeats<Word>(ub, dst, sweep, [&](std::size_t repeat, Word* lanes) {
    constexpr std::size_t kBlockLanes = kBlockBytes / sizeof(Word);
    for (std::size_t block = 0; block < kRepeatBlocks; ++block) {
      std::fill_n(lanes + block * kBlockLanes, kBlockLanes,
                  reinterpret_cast<const Word*>(src)[repeat * kRepeatBlocks + block]);
    }
  });
}

/// `all_bits` is the bitwise or of the offsets, which must be the instruction's only operand so far.
void check_offset_alignment(Core& core, std::uint32_t all_bits, std::size_t alignment) {
  if (all_bits % alignment == 0) return;
  if (const UndefinedFlow flow(core); flow) {
    core.fault("misaligned",
               fmt::format("an offset into src is not a multiple of {} B, and some offsets are undefined", alignment),
               "Write every offset that the call uses, in bytes, even for lanes that are only padding.");
  }
  core.fault("misaligned", fmt::format("an offset into src is not a multiple of {} B", alignment),
             "Offsets, and any base address, count bytes: multiply each index by sizeof(T).");
}

/// Takes the bytes from `lowest` up to `end` as what a gather reads, and returns the start of `src`.
const std::byte* read_between(Core& core, const LocalRef& src, std::uint64_t lowest, std::uint64_t end) {
  LocalRef first = src;
  const std::uint64_t skipped = lowest / kBlockBytes * kBlockBytes;
  first.address += static_cast<std::int64_t>(skipped);
  return core.read(first, "src, from the lowest offset to the highest,", {end - skipped}) - skipped;
}

template <class Word>
void gather_lanes(Core& core, const LocalRef& dst, const Layout& layout, const Sweep& sweep, const LocalRef& src,
                  const LocalRef& offsets_tensor, std::uint32_t base_bytes) {
  const auto* const offsets =
      reinterpret_cast<const std::uint32_t*>(core.read(offsets_tensor, "srcOffset", {sweep.count() * 4}));
  const auto for_each_offset = [&](std::size_t repeat, const auto& visit) {
    const std::uint32_t* const of_repeat = offsets + repeat * sweep.lanes;
    for_each_lane(sweep.mask_of(repeat), [&](std::size_t lane) { visit(lane, of_repeat[lane] + base_bytes); });
  };

  std::uint32_t lowest = UINT32_MAX, highest = 0, all_bits = 0;
  for (std::size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
    for_each_offset(repeat, [&](std::size_t, std::uint32_t offset) {
      lowest = std::min(lowest, offset);
      highest = std::max(highest, offset);
      all_bits |= offset;
    });
  }
  check_offset_alignment(core, all_bits, sizeof(Word));
  const std::size_t src_bytes = std::size_t{highest} + sizeof(Word);
  const std::byte* const from = read_between(core, src, lowest, src_bytes);
  std::byte* const ub = write_lanes(core, dst, layout, sweep);

  const auto src_begin = static_cast<std::size_t>(src.address);
  if (const UndefinedFlow flow(core); flow) {
    for (std::size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
      for_each_offset(repeat, [&](std::size_t lane, std::uint32_t offset) {
        if (!flow.is_undefined(src_begin + offset, sizeof(Word))) return;
        flow.spoil(layout.block_at(repeat, 0) + lane * sizeof(Word), sizeof(Word));
      });
    }
  }
  if (src_begin < layout.end(sweep) && layout.begin < src_begin + src_bytes) {
    std::vector<bool> written(src_bytes / sizeof(Word));
    for (std::size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
      const auto reads_written = [&] {
        bool found = false;
        for_each_offset(repeat,
                        [&](std::size_t, std::uint32_t offset) { found = found || written[offset / sizeof(Word)]; });
        return found;
      };
      if (reads_written()) report_overlap(core, Overlap::kAcrossRepeats, "src");
      for_each_lane(sweep.mask_of(repeat), [&](std::size_t lane) {
        const std::size_t offset = layout.block_at(repeat, 0) + lane * sizeof(Word) - src_begin;
        if (offset < src_bytes) written[offset / sizeof(Word)] = true;
      });
      if (reads_written()) report_overlap(core, Overlap::kWithinRepeat, "src");
    }
  }

  // Results written over the offsets must not lead a later repeat outside what was checked.
  const Layout offsets_layout = dense_layout(offsets_tensor, 32, sweep.lanes);
  write_repeats<Word>(ub, layout, sweep, [&](std::size_t repeat, Word* lanes) {
    const std::size_t unread = offsets_layout.block_at(repeat + 1, 0), at = layout.block_at(repeat, 0);
    if (repeat + 1 < sweep.repeats && at + layout.reach(sweep.mask) > unread &&
        at < offsets_layout.begin + sweep.count() * 4) {
      report_overlap(core, Overlap::kAcrossRepeats, "srcOffset");
    }
    for_each_offset(repeat, [&](std::size_t lane, std::uint32_t offset) {
      std::memcpy(lanes + lane, from + offset, sizeof(Word));
    });
  });
}

/// The seven built-in patterns: every second lane, every fourth lane, and every lane.
LaneSet built_in_pattern(std::int64_t number) {
  if (number <= 2) return ~LaneSet{0} / 3 << (number - 1);
  return number <= 6 ? ~LaneSet{0} / 15 << (number - 3) : ~LaneSet{0};
}

/// Keeps lanes of one of GatherMask's repeats, which is a sweep of its own. Returns the end of what it wrote to `kept`.
template <class Word>
Word* keep_lanes(const GatherMaskCall& call, const std::byte* ub, const Layout& src, const Sweep& sweep,
                 const std::byte* pattern, Word* kept) {
  const bool alternates = pattern == nullptr && call.built_in_pattern <= 2;
  const Loop pick = find_pair_loop(call.built_in_pattern == 1 ? Pairing::kFirst : Pairing::kSecond, call.src.element);
  Word staged[kRepeatBytes / sizeof(Word)];
  for (std::size_t piece = 0; piece < sweep.repeats; ++piece) {
    const LaneSet mask = sweep.mask_of(piece);
    const std::byte* lanes = ub + src.block_at(piece, 0);
    if (src.block_step_bytes != kBlockBytes) {
      lanes = reinterpret_cast<std::byte*>(staged);
      load_repeat(ub, src, piece, touched_bytes(mask, src.lane_bits), reinterpret_cast<std::byte*>(staged));
    }
    if (alternates && mask == first_lanes(sweep.lanes)) {
      pick({reinterpret_cast<std::byte*>(kept), {lanes}, sweep.lanes / 2});
      kept += sweep.lanes / 2;
      continue;
    }
    LaneSet chosen = pattern == nullptr ? built_in_pattern(call.built_in_pattern) : 0;
    if (pattern != nullptr) std::memcpy(&chosen, pattern + piece * sweep.lanes / 8, sweep.lanes / 8);
    for_each_lane(chosen & mask, [&](std::size_t lane) { *kept++ = reinterpret_cast<const Word*>(lanes)[lane]; });
  }
  return kept;
}

/// GatherMask only moves lanes, so doing it again on the shadow gives the shadow of the `count` results.
template <class Word>
void follow_kept_lanes(Core& core, const GatherMaskCall& call, Layout src, const Sweep& row, const std::byte* pattern,
                       std::size_t count) {
  const UndefinedFlow flow(core);
  if (!flow) return;
  const std::size_t row_step = call.src.repeat_stride * kBlockBytes;
  const std::byte* const bits = flow.shadow_bits(src.end(row) + (call.repeats - 1) * row_step);
  std::vector<Word> kept(count + row.count());
  Word* end = kept.data();
  for (std::int64_t i = 0; i < call.repeats; ++i, src.begin += row_step) {
    end = keep_lanes(call, bits, src, row,
                     pattern != nullptr ? pattern + i * call.pattern->repeat_stride * kBlockBytes : nullptr, end);
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (kept[i] != 0) flow.spoil(call.dst.address + i * sizeof(Word), sizeof(Word));
  }
}

template <class Word>
std::uint64_t gather_by_mask(Core& core, const GatherMaskCall& call, const Sweep& row) {
  const std::size_t row_step = call.src.repeat_stride * kBlockBytes, block_step = call.src.block_stride * kBlockBytes;
  const auto rows = static_cast<std::uint32_t>(call.repeats);
  Layout src{static_cast<std::size_t>(call.src.ref.address), 8 * sizeof(Word), block_step, kRepeatBlocks * block_step};
  const std::size_t row_bytes = src.end(row) - src.begin;
  const std::byte* const ub = core.read(call.src.ref, "src0", {row_bytes, 1, 0, rows, row_step}) - src.begin;
  const std::size_t pattern_step = call.pattern != nullptr ? call.pattern->repeat_stride * kBlockBytes : 0;
  const std::byte* const pattern =
      call.pattern == nullptr
          ? nullptr
          : core.read(call.pattern->ref, "src1Pattern", {(row.count() + 7) / 8, 1, 0, rows, pattern_step});

  // Strides of 0 can ask for any number of results, so stop once they are more than any dst can hold.
  const std::size_t limit = core.chip().ub_bytes / sizeof(Word);
  const auto kept = std::make_unique_for_overwrite<Word[]>(std::min(rows * row.count(), limit + row.count()));
  std::size_t count = 0;
  const auto dst = static_cast<std::size_t>(call.dst.address);
  bool spoils_source = false;
  for (std::size_t i = 0; i < rows && count <= limit; ++i, src.begin += row_step) {
    spoils_source =
        spoils_source || (count != 0 && dst < src.begin + row_bytes && src.begin < dst + count * sizeof(Word));
    count =
        keep_lanes(call, ub, src, row, pattern != nullptr ? pattern + i * pattern_step : nullptr, kept.get() + count) -
        kept.get();
  }
  if (count != 0) {
    std::byte* const to = core.write(call.dst, "dst", {count * sizeof(Word)});
    src.begin = call.src.ref.address;
    follow_kept_lanes<Word>(core, call, src, row, pattern, count);
    std::memcpy(to, kept.get(), count * sizeof(Word));
  }
  if (spoils_source) report_overlap(core, Overlap::kAcrossRepeats, "src0");
  return count;
}

}  // namespace

void fill_indices(const Operand& dst, uint32_t first, const Extent& extent, Site site) {
  if (Core::skips(CoreKind::kVector, "CreateVecIndex", site)) return;
  Core& core = Core::begin("CreateVecIndex", Pipe::kVector, site);
  const Sweep sweep = take_sweep(core, extent, lanes_of(dst.element));
  if (sweep.repeats != 0) {
    const Layout layout = layout_of(dst, extent, sweep.lanes);
    std::byte* const ub = write_lanes(core, dst.ref, layout, sweep);
    const auto whole = [first](std::int32_t index) { return first + index; };
    if (dst.element == Element::kInt16) {
      write_indices<std::uint16_t>(ub, layout, sweep, whole);
    } else if (dst.element == Element::kInt32) {
      write_indices<std::uint32_t>(ub, layout, sweep, whole);
    } else if (dst.element == Element::kHalf) {
      write_indices<std::uint16_t>(ub, layout, sweep, [start = float_from_half(first)](std::int32_t index) {
        return half_from_float(start + index);
      });
    } else {
      write_indices<float>(ub, layout, sweep,
                           [start = std::bit_cast<float>(first)](std::int32_t index) { return start + index; });
    }
  }
  core.issue(emu::VectorWork{VectorClass::kOneSource, size_of(dst.element), sweep.repeats});
}

void broadcast_blocks(const Operand& dst, const LocalRef& src, int64_t repeats, Site site) {
  if (Core::skips(CoreKind::kVector, "Brcb", site)) return;
  Core& core = Core::begin("Brcb", Pipe::kVector, site);
  core.require_count("repeatTime", repeats, kMaxRepeats);
  const std::uint32_t element_bytes = size_of(dst.element);
  const Sweep sweep = Sweep::of_mask(lanes_of(dst.element), ~LaneSet{0}, repeats);
  if (sweep.repeats != 0) {
    const Layout layout = layout_of(dst, {}, sweep.lanes);
    const std::byte* const from = core.read(src, "src", {sweep.repeats * kRepeatBlocks * element_bytes});
    std::byte* const ub = write_lanes(core, dst.ref, layout, sweep);
    // As far as overlap goes, the 8 elements of a repeat are a narrow source.
    report_overlap(
        core,
        find_overlap(sweep, layout, dense_layout(src, 8 * kRepeatBlocks * element_bytes / sweep.lanes, sweep.lanes)),
        "src");
    const UndefinedFlow flow(core);
    for (std::size_t i = 0; flow && i < sweep.repeats * kRepeatBlocks; ++i) {
      if (!flow.is_undefined(src.address + i * element_bytes, element_bytes)) continue;
      flow.spoil(layout.block_at(i / kRepeatBlocks, i % kRepeatBlocks), kBlockBytes);
    }
    element_bytes == 2 ? broadcast<std::uint16_t>(ub, layout, sweep, from)
                       : broadcast<std::uint32_t>(ub, layout, sweep, from);
  }
  core.issue(emu::VectorWork{VectorClass::kOneSource, element_bytes, sweep.repeats});
}

void gather(const Operand& dst, const LocalRef& src, const LocalRef& offsets, uint32_t base_bytes, const Extent& extent,
            Site site) {
  if (Core::skips(CoreKind::kVector, "Gather", site)) return;
  Core& core = Core::begin("Gather", Pipe::kVector, site);
  const Sweep sweep = take_sweep(core, extent, lanes_of(dst.element));
  if (sweep.repeats != 0) {
    const auto run = size_of(dst.element) == 2 ? gather_lanes<std::uint16_t> : gather_lanes<std::uint32_t>;
    run(core, dst.ref, layout_of(dst, extent, sweep.lanes), sweep, src, offsets, base_bytes);
  }
  core.issue(emu::VectorWork{VectorClass::kGather, size_of(dst.element), sweep.repeats});
}

void gather_blocks(const Operand& dst, const LocalRef& src, const LocalRef& offsets_tensor, int64_t repeats,
                   Site site) {
  if (Core::skips(CoreKind::kVector, "Gatherb", site)) return;
  Core& core = Core::begin("Gatherb", Pipe::kVector, site);
  core.require_count("repeatTime", repeats, kMaxRepeats);
  const Sweep sweep = Sweep::of_mask(lanes_of(dst.element), ~LaneSet{0}, repeats);
  if (sweep.repeats != 0) {
    std::vector<std::uint32_t> offsets(sweep.repeats * kRepeatBlocks);
    std::memcpy(offsets.data(), core.read(offsets_tensor, "offset", {offsets.size() * 4}), offsets.size() * 4);
    check_offset_alignment(core, std::accumulate(offsets.begin(), offsets.end(), 0U, std::bit_or()), kBlockBytes);
    const std::byte* const from =
        read_between(core, src, std::ranges::min(offsets), std::uint64_t{std::ranges::max(offsets)} + kBlockBytes);
    const Layout layout = layout_of(dst, {}, sweep.lanes);
    std::byte* const ub = write_lanes(core, dst.ref, layout, sweep);
    const UndefinedFlow flow(core);
    for (std::size_t i = 0; flow && i < offsets.size(); ++i) {
      for (std::size_t at = 0; at < kBlockBytes; at += size_of(dst.element)) {
        if (!flow.is_undefined(src.address + offsets[i] + at, size_of(dst.element))) continue;
        flow.spoil(layout.block_at(i / kRepeatBlocks, i % kRepeatBlocks) + at, size_of(dst.element));
      }
    }

    std::vector<bool> written(core.spare_ub().end / kBlockBytes);
    const auto is_written = [&](std::uint32_t offset) -> bool { return written[(src.address + offset) / kBlockBytes]; };
    write_repeats<std::byte>(ub, layout, sweep, [&](std::size_t repeat, std::byte* blocks) {
      const auto own = std::span(offsets).subspan(repeat * kRepeatBlocks, kRepeatBlocks);
      if (std::ranges::any_of(own, is_written)) report_overlap(core, Overlap::kAcrossRepeats, "src");
      for (std::size_t block = 0; block < kRepeatBlocks; ++block) {
        std::memcpy(blocks + block * kBlockBytes, from + own[block], kBlockBytes);
        written[layout.block_at(repeat, block) / kBlockBytes] = true;
      }
      if (std::ranges::any_of(own, is_written)) report_overlap(core, Overlap::kWithinRepeat, "src");
    });
  }
  core.issue(emu::VectorWork{VectorClass::kGatherBlock, size_of(dst.element), sweep.repeats});
}

uint64_t gather_mask(const GatherMaskCall& call, Site site) {
  if (Core::skips(CoreKind::kVector, "GatherMask", site)) return 0;
  Core& core = Core::begin("GatherMask", Pipe::kVector, site);
  if (call.pattern == nullptr) core.require_range("src1Pattern", call.built_in_pattern, 1, 7);
  if (call.counted) core.require_range("mask", call.count, 0, core.chip().ub_bytes);
  const std::size_t lanes = lanes_of(call.src.element);
  const Sweep row = Sweep::of_count(lanes, call.counted ? call.count : lanes);
  if (!call.keeps_mask) core.vector_state().counter_mode = false;
  if (!call.keeps_mask && call.counted) reset_mask(core.vector_state());

  std::uint64_t kept = 0;
  if (row.repeats != 0 && call.repeats != 0) {
    kept = size_of(call.src.element) == 2 ? gather_by_mask<std::uint16_t>(core, call, row)
                                          : gather_by_mask<std::uint32_t>(core, call, row);
  }
  core.vector_state().results[static_cast<std::size_t>(Result::kKept)] = kept;
  core.issue(emu::VectorWork{VectorClass::kGatherMask, size_of(call.src.element), row.repeats * call.repeats});
  return kept;
}

}  // namespace cairn::sdk::vec
