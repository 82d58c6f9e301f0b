// BilinearInterpolation, which the chip too makes of Gatherb, Brcb, Mul and Add, in the kernel's scratch.
#include <algorithm>

#include "emu/highlevel/scratch.h"
#include "emu/vector/operands.h"

namespace cairn::sdk::vec {

using emu::Core;
using emu::highlevel::operand;
using emu::highlevel::Sequence;
using emu::vec::kMaxRepeats;

void interpolate(const Interpolation& call, Site site) {
  constexpr const char* kName = "BilinearInterpolation";
  constexpr std::int64_t kLanes = 128, kBlockLanes = 16, kBlocks = 8;
  if (Core::skips(CoreKind::kVector, kName, site)) return;
  Sequence s(kName, site);
  const std::int64_t terms = call.extent.repeats, total = terms * call.rows;
  s.core().require_range("hRepeat", terms, 1, kMaxRepeats);
  s.core().require_range("vRepeat", call.rows, 1, kMaxRepeats);
  if (call.rows > 1) s.core().require_range("vROffset", call.row_stride, kLanes, UINT16_MAX - 1);

  const Span products{call.scratch, Element::kHalf}, weights = products.part(total * kLanes, 0);
  const std::int64_t weight_blocks = call.has_weight_for_each_block ? kBlocks : 1;  // For each repeat.
  const auto in_calls = [&](std::int64_t repeats, const auto& step) {
    constexpr std::int64_t kMost = kMaxRepeats - 1;  // Even, so that Brcb's source stays aligned.
    for (std::int64_t first = 0; first < repeats; first += kMost) step(first, std::min(kMost, repeats - first));
    s.end_step();
  };
  const auto masked = [&](std::int64_t repeats) {
    Extent extent = call.extent;
    extent.repeats = repeats;
    return extent;
  };
  in_calls(total, [&](std::int64_t first, std::int64_t repeats) {
    const Span offsets = Span{call.offsets, Element::kUInt32}.part(first * kBlocks, 0);
    gather_blocks(operand(products.part(first * kLanes, 0)), call.src, offsets.ref, repeats, site);
  });
  in_calls((total * weight_blocks + kBlocks - 1) / kBlocks, [&](std::int64_t first, std::int64_t repeats) {
    const Span from = Span{call.weights, Element::kHalf}.part(first * kBlocks, 0);
    broadcast_blocks(operand(weights.part(first * kLanes, 0)), from.ref, repeats, site);
  });
  in_calls(total, [&](std::int64_t first, std::int64_t repeats) {
    const Operand part = operand(products.part(first * kLanes, 0));
    const Span factors = weights.part(first * weight_blocks * kBlockLanes, 0);
    compute({kName, Op::kMul, masked(repeats), part, part, operand(factors, weight_blocks / kBlocks, weight_blocks)},
            site);
  });
  for (std::int64_t row = 0; row < call.rows; ++row) {
    const Operand sum =
        operand(Span{call.dst.ref, Element::kHalf}.part(row * call.row_stride, 0), call.dst.block_stride, 0);
    const Span first = products.part(row * terms * kLanes, 0);
    s.run({kName, Op::kCopy, masked(1), sum, operand(first)});
    if (terms > 1) s.run({kName, Op::kAdd, masked(terms - 1), sum, operand(first.part(kLanes, 0)), sum});
  }
}

}  // namespace cairn::sdk::vec
