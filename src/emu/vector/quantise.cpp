// CastDequant from int16_t, and the register of scales that it shares with Cast.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "cairn/ascendc/ub_address.h"
#include "emu/vector/execute.h"
#include "emu/vector/operands.h"
#include "emu/vector/undefined.h"

namespace cairn::sdk::vec {

using namespace emu::vec;
using emu::Core;
using emu::kBlockBytes;

namespace {

constexpr std::size_t kBlockLanes = kBlockBytes / sizeof(std::int16_t);

/// `parameters` are as `quantisation` packs them.
std::byte quantised(std::int16_t value, std::uint64_t parameters) {
  constexpr std::uint32_t kKeptScaleBits = 0xFFFFE000;
  const double scale = std::bit_cast<float>(static_cast<std::uint32_t>(parameters) & kKeptScaleBits);
  const int offset = (static_cast<int>(parameters >> kQuantisationOffsetBit & 511) ^ 256) - 256;
  const double lowest = (parameters >> kQuantisationSignBit & 1) != 0 ? -128 : 0;
  const double rounded = std::nearbyint(value * scale + offset);
  return static_cast<std::byte>(std::isnan(rounded) ? 0 : static_cast<int>(std::clamp(rounded, lowest, lowest + 255)));
}

/// A block's 16 results fill half of a block of dst. Returns the start of UB.
std::byte* write_halves(Core& core, const LocalRef& dst, const Layout& layout, const Sweep& sweep, std::size_t shift) {
  if (dst.address % kBlockBytes != 0) core.write(dst, "dst", {1});  // Faults.
  std::byte* ub = nullptr;
  const auto write = [&](std::size_t first, std::uint32_t repeats) {
    for (std::size_t block = 0; block < kRepeatBlocks; ++block) {
      const std::size_t bytes = lane_end(sweep.mask_of(first) >> block * kBlockLanes & first_lanes(kBlockLanes));
      if (bytes == 0 || repeats == 0) continue;
      LocalRef start = dst;
      start.address = static_cast<std::int64_t>(layout.block_at(first, block) + shift);
      ub = core.write(start, "dst", {bytes, 1, 0, repeats, layout.repeat_step_bytes}, 1) - start.address;
    }
  };
  write(0, sweep.repeats - 1);
  write(sweep.repeats - 1, 1);
  return ub;
}

}  // namespace

void set_cast_scale(uint64_t bits, Site site) {
  Core& core = Core::begin("SetDeqScale", Pipe::kScalar, site);
  core.vector_state().cast_scale = bits;
  core.issue();
}

void quantise_words(const Call& call, bool has_table, bool fills_high_halves, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Core& core = Core::begin(call.name, Pipe::kVector, site);
  const Sweep sweep = take_sweep(core, call.extent, lanes_of(Element::kInt16));
  if (sweep.repeats == 0) return core.issue(emu::VectorWork{});

  std::array<std::uint64_t, kBlockLanes> parameters{};
  parameters.fill(cast_scale(core));
  if (has_table) {
    constexpr std::uint64_t kAddressBits = (1 << 14) - 1;
    const LocalRef table = ub_at((parameters[0] & kAddressBits) * kBlockBytes);
    std::memcpy(parameters.data(), core.read(table, "the table of SetDeqScale", {sizeof parameters}),
                sizeof parameters);
  }
  Operand blocks = call.dst;
  blocks.element = Element::kInt16;
  const Layout src = layout_of(call.src0, call.extent, sweep.lanes), dst = layout_of(blocks, call.extent, sweep.lanes);
  const std::size_t shift = fills_high_halves ? kBlockLanes : 0;
  read_lanes(core, call.src0.ref, "src", src, sweep);
  std::byte* const ub = write_halves(core, call.dst.ref, dst, sweep, shift);
  report_overlap(core, find_overlap(sweep, dst, src), "src");

  const UndefinedFlow flow(core);
  for (std::size_t repeat = 0; repeat < sweep.repeats; ++repeat) {
    const LaneSet mask = sweep.mask_of(repeat), undefined = flow ? flow.undefined_lanes(src, repeat, mask) : 0;
    std::int16_t values[kRepeatBlocks * kBlockLanes] = {};
    load_repeat(ub, src, repeat, touched_bytes(mask, src.lane_bits), reinterpret_cast<std::byte*>(values));
    for (std::size_t lane = 0; lane < lane_end(mask); ++lane) {
      if ((mask >> lane & 1) == 0) continue;
      const std::size_t to = dst.block_at(repeat, lane / kBlockLanes) + shift + lane % kBlockLanes;
      ub[to] = quantised(values[lane], parameters[lane % kBlockLanes]);
      if ((undefined >> lane & 1) != 0) flow.spoil(to, 1);
    }
  }
  core.issue(emu::VectorWork{VectorClass::kCast, sizeof(std::int16_t), sweep.repeats});
}

}  // namespace cairn::sdk::vec
