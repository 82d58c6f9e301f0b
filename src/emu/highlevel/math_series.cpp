// High-level calls in which an element depends on those before it: Arange and CumSum.
#include <cstring>
#include <limits>
#include <vector>

#include "cairn/ascendc/math_calls.h"
#include "emu/highlevel/scratch.h"
#include "emu/vector/undefined.h"
#include "tensor/float16.h"

namespace cairn::sdk::math {
namespace {

using emu::Core;
using namespace emu::highlevel;

std::uint64_t size_in_bytes(const Span& span) { return static_cast<std::uint64_t>(span.bytes()); }

void store(std::byte* to, std::int64_t index, double value, Element element) {
  const std::uint32_t bits = bits_of(value, element);
  if (element_bits(element) == 16) {
    reinterpret_cast<std::uint16_t*>(to)[index] = static_cast<std::uint16_t>(bits);
  } else {
    reinterpret_cast<std::uint32_t*>(to)[index] = bits;
  }
}

/// The chip's scalar unit writes these one at a time, and computes floating values as float.
void start_progression(Sequence& s, const Span& block, double first, double step) {
  Core& core = Core::begin(s.name(), Pipe::kVector, s.site());
  std::byte* const to = core.write(block.ref, "dst", {size_in_bytes(block)});
  const bool is_floating = block.element == Element::kHalf || block.element == Element::kFloat;
  for (std::int64_t i = 0; i < block.count; ++i) {
    const double offset = step * static_cast<double>(i);
    store(to, i, first + (is_floating ? static_cast<float>(offset) : offset), block.element);
  }
  core.issue(emu::VectorWork{.repeats = 1});
  s.end_step();
}

/// Calls `add(index, line)` in order of address. A line is the row or column whose sum the element joins.
template <class Add>
void for_each_term(const RunningSum& call, const Add& add) {
  for (std::int64_t row = 0, index = 0; row < call.rows; ++row) {
    for (std::int64_t column = 0; column < call.columns; ++column) add(index++, call.along_rows ? row : column);
  }
}

/// One instruction that costs an Add for each line of terms, and for sums along rows two transposes.
void add_up(Sequence& s, const RunningSum& call, const Span& dst, const Span& src) {
  Core& core = Core::begin(s.name(), Pipe::kVector, s.site());
  const std::byte* const from = core.read(src.ref, "src", {size_in_bytes(src)});
  std::byte* const to = core.write(dst.ref, "dst", {size_in_bytes(dst)});
  const std::int64_t lines = call.along_rows ? call.rows : call.columns, terms = src.count / lines;
  const std::int64_t element_bytes = element_bits(src.element) / 8;
  if (const emu::vec::UndefinedFlow flow(core); flow) {
    std::vector<bool> is_spoilt(lines);
    for_each_term(call, [&](std::int64_t index, std::int64_t line) {
      if (flow.is_undefined(src.ref.address + index * element_bytes, element_bytes)) is_spoilt[line] = true;
      if (is_spoilt[line]) flow.spoil(dst.ref.address + index * element_bytes, element_bytes);
    });
  }
  std::vector<float> sums(lines, -0.0F);
  const bool is_half = src.element == Element::kHalf;
  for_each_term(call, [&](std::int64_t index, std::int64_t line) {
    if (is_half) {
      sums[line] += float_from_half(reinterpret_cast<const std::uint16_t*>(from)[index]);
      reinterpret_cast<std::uint16_t*>(to)[index] = half_from_float(sums[line]);
    } else {
      reinterpret_cast<float*>(to)[index] = sums[line] += reinterpret_cast<const float*>(from)[index];
    }
  });
  constexpr std::int64_t kLanes = emu::kRepeatBytes / sizeof(float);
  const std::int64_t copies = (call.along_rows ? 2 : 0) + (is_half ? 2 : 0);
  const std::int64_t repeats = terms * ((lines + kLanes - 1) / kLanes) + copies * ((src.count + kLanes - 1) / kLanes);
  core.issue(emu::VectorWork{VectorClass::kTwoSource, sizeof(float), static_cast<std::uint64_t>(repeats),
                             static_cast<std::uint32_t>(terms + copies), 32});
  s.end_step();
}

}  // namespace

/// Each block of the first repeat is the one before plus a constant, and then so is each repeat.
void progression(const char* name, const Span& dst, double first, double step, Site site) {
  if (Core::skips(CoreKind::kVector, name, site)) return;
  Sequence s(name, site);
  s.core().require_count("count", dst.count, std::numeric_limits<std::int32_t>::max());
  const std::int64_t block = 8 * emu::kBlockBytes / element_bits(dst.element), repeat = 8 * block;
  start_progression(s, dst.first(std::min(dst.count, block)), first, step);
  for (std::int64_t done = block; done < dst.count;) {
    const std::int64_t stride = done < repeat ? block : repeat, count = std::min(stride, dst.count - done);
    s.adds(dst.part(done, count), dst.part(done - stride, count), step * static_cast<double>(stride));
    done += count;
  }
}

void running_sum(const RunningSum& call, Site site) {
  if (Core::skips(CoreKind::kVector, "CumSum", site)) return;
  Sequence s("CumSum", site);
  Core& core = s.core();
  const auto most = static_cast<std::int64_t>(core.chip().ub_bytes);
  core.require_range("outter", call.rows, 1, most);
  core.require_range("inner", call.columns, 1, most);
  const std::uint32_t element_bytes = element_bits(call.src.element) / 8;
  if (call.columns * element_bytes % emu::kBlockBytes != 0) {
    core.fault("misaligned", "inner elements are no multiple of 32 bytes, so the rows do not start on blocks",
               "Pad each row to a multiple of 32 bytes.");
  }
  const Span dst = call.dst.first(call.rows * call.columns), src = call.src.first(dst.count);
  const Span last_row = call.last_row.first(call.columns);
  s.use_scratch(call.scratch, running_sum_scratch(src.bytes(), element_bytes, call.along_rows), {dst, last_row}, {src});
  add_up(s, call, dst, src);
  if (last_row.element != Element::kOther) s.copy(last_row, dst.part(dst.count - call.columns, call.columns));
}

}  // namespace cairn::sdk::math
