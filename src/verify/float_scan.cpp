// Blocks are widened into buffers in the first-level cache, and a few short loops then run over each.
// Lanes are float32 whenever that holds every value exactly. Whatever the official rule reports or decides in
// float64 is then computed in float64 lanes, or screened in float32 and settled in float64 when it is close.
#include "verify/float_scan.h"

#include <span>
#include <type_traits>

#include "tensor/convert.h"
#include "verify/chunks.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "verify/float_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "verify/float_block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::verify::HWY_NAMESPACE {
namespace {

template <class T>
void load_buffer(const TensorView& from, std::uint64_t first, std::size_t count, T* to) {
  read_elements(from, first, std::span(to, count));
  std::fill(to + count, to + padded(count), T{0});
}

Stream stream_at(const TensorView& view, std::uint64_t index) {
  return {view.data + index * element_bytes(view.dtype), element_bytes(view.dtype)};
}

template <class T>
void scan_range(const Operands& operands, const Limits& limits, const CannbotLimits* cannbot, std::uint64_t begin,
                std::uint64_t end, FloatTally& tally) {
  Block<T> block;
  for (std::uint64_t first = begin; first < end; first += kBlockElements) {
    const std::size_t count = std::min<std::uint64_t>(kBlockElements, end - first);
    block.length = padded(count);
    load_buffer(operands.actual, first, count, block.actual);
    load_buffer(operands.golden, first, count, block.golden);
    if (operands.golden.dtype != operands.actual.dtype)
      round_elements(std::span(block.golden, count), operands.actual.dtype);
    if (operands.native != nullptr) {
      load_buffer(*operands.native, first, count, block.native);
    } else {
      std::copy_n(block.golden, block.length, block.native);
    }

    if constexpr (std::is_same_v<T, float>) {
      if (cannbot != nullptr) tally.cannbot += tally_cannbot(block, count, limits, *cannbot);
    }
    // Dropped elements and padding are zeros by now, which count as small and add nothing else.
    const std::size_t dropped = all_ordinary(block) ? 0 : settle_non_finite(block, limits, tally);
    if (tally_regions(block, limits, tally)) tally_errors(block, limits, tally);
    tally.small_total -= dropped + block.length - count;
    tally.kept += count - dropped;

    const std::uint64_t next = first + 2 * kBlockElements <= end ? first + kBlockElements : first;
    const TensorView& third = operands.native != nullptr ? *operands.native : operands.golden;
    tally_bias(block, limits, {stream_at(operands.actual, next), stream_at(third, next)}, tally);
    tally_relative(block, limits, stream_at(operands.golden, next), tally);
  }
}

void scan_chunk(const Operands& operands, const Limits& limits, const CannbotLimits* cannbot, bool wide,
                std::uint64_t begin, std::uint64_t end, FloatTally& tally) {
  wide ? scan_range<double>(operands, limits, cannbot, begin, end, tally)
       : scan_range<float>(operands, limits, cannbot, begin, end, tally);
}

void scan_cannbot_chunk(const Operands& operands, DType dtype, const CannbotLimits& cannbot, std::uint64_t begin,
                        std::uint64_t end, CannbotTally& tally) {
  const Limits limits = limits_of(dtype);
  Block<float> block;
  for (std::uint64_t first = begin; first < end; first += kBlockElements) {
    const std::size_t count = std::min<std::uint64_t>(kBlockElements, end - first);
    block.length = padded(count);
    load_buffer(operands.actual, first, count, block.actual);
    load_buffer(operands.golden, first, count, block.golden);
    round_elements(std::span(block.actual, count), dtype);
    round_elements(std::span(block.golden, count), dtype);
    tally += tally_cannbot(block, count, limits, cannbot);
  }
}

}  // namespace
}  // namespace cairn::verify::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::verify {
namespace {

HWY_EXPORT(scan_chunk);
HWY_EXPORT(scan_cannbot_chunk);

bool needs_float64_lanes(const Operands& operands) {
  // A float64 golden may be too small for float32 and still be a true bool.
  return !fits_float32(operands.actual.dtype) ||
         (operands.native != nullptr && !fits_float32(operands.native->dtype)) ||
         (operands.actual.dtype == DType::kBool && operands.golden.dtype == DType::kFloat64);
}

}  // namespace

FloatTally scan_floats(const Operands& operands, const Limits& limits, const std::optional<CannbotLimits>& cannbot) {
  const bool wide = needs_float64_lanes(operands);
  FloatTally total = scan_chunks(operands.actual.elements(), [&](std::uint64_t begin, std::uint64_t end) {
    FloatTally tally;
    HWY_DYNAMIC_DISPATCH(scan_chunk)(operands, limits, cannbot ? &*cannbot : nullptr, wide, begin, end, tally);
    return tally;
  });
  if (cannbot && wide) total.cannbot = scan_cannbot(operands, operands.actual.dtype, *cannbot);
  return total;
}

CannbotTally scan_cannbot(const Operands& operands, DType dtype, const CannbotLimits& cannbot) {
  return scan_chunks(operands.actual.elements(), [&](std::uint64_t begin, std::uint64_t end) {
    CannbotTally tally;
    HWY_DYNAMIC_DISPATCH(scan_cannbot_chunk)(operands, dtype, cannbot, begin, end, tally);
    return tally;
  });
}

}  // namespace cairn::verify
#endif
