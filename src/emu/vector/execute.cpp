#include "emu/vector/execute.h"

#include <algorithm>
#include <cstring>

#include "base/rounding.h"

namespace cairn::emu::vec {
namespace {

constexpr std::size_t kSources = 3;

/// One straight loop over whole chunks; the tail's results go through a copy.
void execute_dense(const Plan& plan, std::byte* ub) {
  const std::size_t count = plan.sweep.count(), tail = count % kChunkLanes, whole = count - tail;
  Lanes lanes{ub + plan.dst.begin, {}, whole, plan.scalar, plan.mode, plan.shadow_to_values};
  for (std::size_t i = 0; i < kSources; ++i) lanes.src[i] = ub + plan.src[i].begin;
  if (whole != 0) plan.loop(lanes);
  if (tail == 0) return;

  std::byte* const dst = lanes.dst + plan.dst.bytes_of(whole);
  alignas(64) std::byte staged[kChunkLanes * sizeof(std::uint64_t)];
  std::memcpy(staged, dst, sizeof staged);  // Some loops read their destination.
  for (std::size_t i = 0; i < kSources; ++i) lanes.src[i] += plan.src[i].bytes_of(whole);
  lanes.dst = staged;
  lanes.count = kChunkLanes;
  plan.loop(lanes);
  std::memcpy(dst, staged, plan.dst.bytes_of(tail));
}

/// The repeats [first, last), which share a mask. An operand is staged unless the loop can use it where it lies.
/// With `held`, the one repeat's results go there instead of to UB.
void execute_repeats(const Plan& plan, std::size_t first, std::size_t last, std::byte* ub, std::byte* held = nullptr) {
  const LaneSet mask = plan.sweep.mask_of(first);
  const std::size_t count = round_up(lane_end(mask), kChunkLanes);
  const bool stage_dst = plan.overlaps || mask != first_lanes(count) || plan.dst.block_step_bytes != kBlockBytes;
  const BlockBytes dst_bytes = touched_bytes(mask, plan.dst.lane_bits);
  const auto is_strided = [](const Layout& src) { return src.lane_bits != 0 && src.block_step_bytes != kBlockBytes; };
  // A loop on the shadow finds all its sources' values at one distance. So if one source is staged, all are, with them.
  const bool stages_values =
      plan.shadow_to_values != 0 && plan.src[2].lane_bits == 0 && std::ranges::any_of(plan.src, is_strided);
  BlockBytes src_bytes[kSources] = {};
  for (std::size_t i = 0; i < kSources; ++i) {
    if (stages_values || is_strided(plan.src[i])) src_bytes[i] = touched_bytes(mask, plan.src[i].lane_bits);
  }

  alignas(64) std::byte staged_dst[kRepeatBytes] = {};
  alignas(64) std::byte staged_src[2 * kSources][kRepeatBytes] = {};
  const auto* const values =
      reinterpret_cast<const std::byte*>(reinterpret_cast<std::uintptr_t>(ub) + plan.shadow_to_values);
  Lanes lanes{staged_dst, {staged_src[0], staged_src[1], plan.register_bits},
              count,      plan.scalar,
              plan.mode,  stages_values ? kSources * kRepeatBytes : plan.shadow_to_values};
  for (std::size_t repeat = first; repeat < last; ++repeat) {
    for (std::size_t i = 0; i < kSources; ++i) {
      if (plan.src[i].lane_bits == 0) continue;
      if (stages_values) load_repeat(values, plan.src[i], repeat, src_bytes[i], staged_src[kSources + i]);
      if (stages_values || is_strided(plan.src[i])) {
        load_repeat(ub, plan.src[i], repeat, src_bytes[i], staged_src[i]);
      } else {
        lanes.src[i] = ub + plan.src[i].block_at(repeat, 0);
      }
    }
    if (stage_dst) {
      load_repeat(ub, plan.dst, repeat, dst_bytes, staged_dst);
      plan.loop(lanes);
      if (held != nullptr) return void(std::memcpy(held, staged_dst, kRepeatBytes));
      store_repeat(staged_dst, plan.dst, repeat, dst_bytes, ub);
    } else {
      lanes.dst = ub + plan.dst.block_at(repeat, 0);
      plan.loop(lanes);
    }
  }
}

void execute_reading_ahead(const Plan& plan, std::byte* ub) {
  std::byte results[kMostRepeatsAhead][kRepeatBytes];
  for (std::size_t repeat = 0; repeat < plan.sweep.repeats; ++repeat)
    execute_repeats(plan, repeat, repeat + 1, ub, results[repeat]);
  for (std::size_t repeat = 0; repeat < plan.sweep.repeats; ++repeat)
    store_repeat(results[repeat], plan.dst, repeat, touched_bytes(plan.sweep.mask_of(repeat), plan.dst.lane_bits), ub);
}

}  // namespace

void load_repeat(const std::byte* ub, const Layout& layout, std::size_t repeat, const BlockBytes& bytes,
                 std::byte* to) {
  for (std::size_t block = 0; block < kRepeatBlocks; ++block) {
    if (bytes[block] != 0) std::memcpy(to + block * kBlockBytes, ub + layout.block_at(repeat, block), kBlockBytes);
  }
}

void store_repeat(const std::byte* from, const Layout& layout, std::size_t repeat, const BlockBytes& bytes,
                  std::byte* ub) {
  for (std::size_t block = 0; block < kRepeatBlocks; ++block, from += kBlockBytes) {
    const std::size_t at = layout.block_at(repeat, block);
    if (bytes[block] == ~0U) {
      std::memcpy(ub + at, from, kBlockBytes);
      continue;
    }
    if (bytes[block] != 0 && is_prefix(bytes[block])) {
      std::memcpy(ub + at, from, std::bit_width(bytes[block]));
      continue;
    }
    for (std::uint32_t left = bytes[block]; left != 0; left &= left - 1) {
      ub[at + std::countr_zero(left)] = from[std::countr_zero(left)];
    }
  }
}

void execute(const Plan& plan, std::byte* ub) {
  const Sweep& sweep = plan.sweep;
  bool dense = !plan.overlaps && plan.register_bits == nullptr && sweep.is_unbroken() && plan.dst.is_dense(sweep);
  for (const Layout& src : plan.src) dense = dense && (src.lane_bits == 0 || src.is_dense(sweep));
  if (dense) return execute_dense(plan, ub);
  if (plan.reads_ahead) return execute_reading_ahead(plan, ub);

  const std::size_t alike = sweep.last_mask == sweep.mask ? sweep.repeats : sweep.repeats - 1;
  if (alike != 0) execute_repeats(plan, 0, alike, ub);
  if (alike != sweep.repeats) execute_repeats(plan, alike, sweep.repeats, ub);
}

}  // namespace cairn::emu::vec
