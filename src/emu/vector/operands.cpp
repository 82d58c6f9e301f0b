#include "emu/vector/operands.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "emu/core_parts.h"

namespace cairn::emu::vec {
namespace {

/// Far more elements than UB holds. It bounds the work of a call whose strides are 0.
constexpr std::int64_t kMaxCount = 1 << 24;

void set_mask(VectorState& state, LaneSet mask) {
  state.mask_low = static_cast<std::uint64_t>(mask);
  state.mask_high = static_cast<std::uint64_t>(mask >> 64);
  state.is_mask_chosen = true;
  state.mask_site.reset();
}

/// The chip takes too long a mask as a full one, so the kernel may well be right.
void set_length(Core& core, std::int64_t length, std::size_t lanes) {
  core.require_range("mask", length, 0, std::numeric_limits<std::int64_t>::max());
  if (static_cast<std::size_t>(length) > lanes && !core.repeats_warning("mask-range")) {
    core.warn("mask-range",
              fmt::format("the mask is {}, but a repeat has only {} elements of this type", length, lanes),
              "Only that many are computed in each repeat. Use more repeats, or the form that takes a count.");
  }
  set_mask(core.vector_state(), first_lanes(length));
}

/// Calls `access` with runs of bytes that hold the sweep's lanes, and the gaps of a bitwise mask.
template <class Access>
void for_each_footprint(const LocalRef& tensor, const Layout& layout, const Sweep& sweep, const Access& access) {
  if (sweep.is_unbroken() && layout.is_dense(sweep)) return access(tensor, {layout.bytes_of(sweep.count())});

  const auto visit = [&](std::size_t first, std::uint32_t repeats) {
    LocalRef start = tensor;
    start.address += first * layout.repeat_step_bytes;
    const LaneSet mask = sweep.mask_of(first);
    if (layout.block_step_bytes <= kBlockBytes)
      return access(start, {layout.reach(mask), 1, 0, repeats, layout.repeat_step_bytes});
    const std::size_t bytes = layout.bytes_of(lane_end(mask));
    const auto blocks = static_cast<std::uint32_t>(bytes / kBlockBytes);
    if (blocks != 0) access(start, {kBlockBytes, blocks, layout.block_step_bytes, repeats, layout.repeat_step_bytes});
    start.address += blocks * layout.block_step_bytes;
    if (bytes % kBlockBytes != 0) access(start, {bytes % kBlockBytes, 1, 0, repeats, layout.repeat_step_bytes});
  };
  const std::size_t alike = sweep.last_mask == sweep.mask ? sweep.repeats : sweep.repeats - 1;
  if (alike != 0) visit(0, alike);
  if (alike != sweep.repeats) visit(alike, 1);
}

}  // namespace

void reset_mask(VectorState& state) {
  state.counter_mode = false;
  set_mask(state, ~LaneSet{0});
  state.is_mask_chosen = false;
}

Sweep take_sweep(Core& core, const Extent& extent, std::size_t lanes, std::int64_t max_repeats) {
  VectorState& state = core.vector_state();
  if (extent.form == Extent::Form::kCount) {
    core.require_count("count", extent.length, std::numeric_limits<std::int32_t>::max());
    reset_mask(state);
    return Sweep::of_count(lanes, extent.length);
  }

  if (extent.form == Extent::Form::kBits) {
    set_mask(state, extent.bits[0] | (lanes > 64 ? LaneSet{extent.bits[1]} << 64 : 0));
  } else if (extent.form == Extent::Form::kLength) {
    state.counter_mode ? set_mask(state, extent.length) : set_length(core, extent.length, lanes);
  } else if (!state.is_mask_chosen && !state.counter_mode && !core.repeats_warning("mask-not-set")) {
    core.warn("mask-not-set",
              "uses the core's mask, but none is set since the kernel's start or the last call with a count",
              "Call SetVectorMask or ResetMask first, or leave isSetMask true.");
  }
  if (state.counter_mode) {
    if (state.mask_low > kMaxCount) {
      core.fault("mask-range", fmt::format("the mask is in counter mode, and counts {} elements", state.mask_low),
                 "Set the count with SetVectorMask<T, MaskMode::COUNTER>, or leave counter mode with SetMaskNorm.");
    }
    return Sweep::of_count(lanes, state.mask_low);
  }
  core.require_count("repeatTime", extent.repeats, max_repeats);
  return Sweep::of_mask(lanes, LaneSet{state.mask_high} << 64 | state.mask_low, extent.repeats);
}

std::uint64_t cast_scale(Core& core) {
  const auto scale = core.vector_state().cast_scale;
  if (!scale) {
    core.fault("scale-not-set", "the conversion multiplies by a scale, which this core has not set",
               "Call SetDeqScale first: with half(1.0), int32_t keeps its value.");
  }
  return *scale;
}

Layout dense_layout(const LocalRef& tensor, std::size_t lane_bits, std::size_t lanes) {
  return {static_cast<std::size_t>(tensor.address), lane_bits, kBlockBytes, lanes * lane_bits / 8};
}

Layout layout_of(const Operand& operand, const Extent& extent, std::size_t lanes) {
  Layout layout = dense_layout(operand.ref, element_bits(operand.element), lanes);
  if (extent.form != Extent::Form::kCount) {
    layout.block_step_bytes = operand.block_stride * kBlockBytes;
    layout.repeat_step_bytes = operand.repeat_stride * kBlockBytes;
  }
  return layout;
}

const std::byte* read_lanes(Core& core, const LocalRef& tensor, const char* role, const Layout& layout,
                            const Sweep& sweep) {
  const std::byte* ub = nullptr;
  for_each_footprint(tensor, layout, sweep, [&](const LocalRef& start, const Footprint& footprint) {
    ub = core.read(start, role, footprint, ub == nullptr ? kBlockBytes : 1) - start.address;
  });
  return ub;
}

std::byte* write_lanes(Core& core, const LocalRef& tensor, const Layout& layout, const Sweep& sweep) {
  if (layout.block_step_bytes == 0 && layout.bytes_of(lane_end(sweep.mask_of(0))) > kBlockBytes) {
    core.fault("parameter-range",
               "the block stride of dst is 0, so the blocks of a repeat are written over each other");
  }
  std::byte* ub = nullptr;
  for_each_footprint(tensor, layout, sweep, [&](const LocalRef& start, const Footprint& footprint) {
    ub = core.write(start, "dst", footprint, ub == nullptr ? kBlockBytes : 1) - start.address;
  });
  return ub;
}

void check_reserved_space(Core& core) {
  if (core.is_enclosed()) return;  // The vendor's steps may be others.
  const std::uint64_t reserved_from = core.chip().ub_bytes - 8192;
  const auto intrudes = [&](const emu::Buffer& buffer) {
    return buffer.pool != 0 && buffer.tensor.memory == Memory::kUb && buffer.tensor.end > reserved_from;
  };
  if (std::ranges::any_of(core.parts().buffers.buffers, intrudes) && !core.repeats_warning("reserved-ub")) {
    core.warn("reserved-ub",
              fmt::format("on the chip this call overwrites UB from address {} on, where the kernel has a buffer",
                          reserved_from),
              "Leave the last 8 KiB of UB unallocated.");
  }
}

void report_overlap(Core& core, Overlap overlap, const char* role) {
  constexpr std::string_view kFix = "Give dst a buffer of its own, or exactly the address and strides of the source.";
  if (overlap == Overlap::kAcrossRepeats) {
    core.fault("overlap",
               fmt::format("a repeat reads bytes of {} that an earlier repeat wrote to dst; on the chip, "
                           "repeats run at once and it may get the old or the new values",
                           role),
               kFix);
  }
  if (overlap == Overlap::kWithinRepeat && !core.repeats_warning("overlap")) {
    core.warn("overlap", fmt::format("dst and {} overlap in part within a repeat, which the API does not allow", role),
              kFix);
  }
}

}  // namespace cairn::emu::vec

namespace cairn::sdk::vec {

using emu::Core;

void set_mask_mode(bool counter, Site site) {
  Core& core = Core::begin(counter ? "SetMaskCount" : "SetMaskNorm", Pipe::kScalar, site);
  core.vector_state().counter_mode = counter;
  core.vector_state().counter_mode_site = site;
  core.issue();
}

void set_mask_bits(const char* name, uint64_t high, uint64_t low, Site site) {
  Core& core = Core::begin(name, Pipe::kScalar, site);
  emu::vec::set_mask(core.vector_state(), emu::vec::LaneSet{high} << 64 | low);
  core.vector_state().mask_site = site;
  core.issue();
}

void set_mask_length(int64_t length, uint32_t element_bytes, Site site) {
  Core& core = Core::begin("SetVectorMask", Pipe::kScalar, site);
  emu::vec::set_length(core, length, emu::kRepeatBytes / element_bytes);
  if (length * element_bytes < emu::kRepeatBytes) core.vector_state().mask_site = site;
  core.issue();
}

}  // namespace cairn::sdk::vec
