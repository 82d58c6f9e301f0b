#include "emu/highlevel/row_operands.h"

#include <fmt/core.h>

#include <algorithm>

namespace cairn::emu::highlevel {

// The instructions begun here are never issued: the steps that follow make the real accesses.

Span input(Sequence& s, const Span& tensor, const char* role, std::int64_t count) {
  if (!is_present(tensor)) return {};
  const Span span = tensor.first(count);
  Core::begin(s.name(), Pipe::kVector, s.site()).read(span.ref, role, {static_cast<std::uint64_t>(span.bytes())});
  return span;
}

Span output(Sequence& s, const Span& tensor, const char* role, std::int64_t count, std::uint32_t alignment) {
  if (!is_present(tensor)) return {};
  const Span span = tensor.first(count);
  Core::begin(s.name(), Pipe::kVector, s.site())
      .write(span.ref, role, {static_cast<std::uint64_t>(span.bytes())}, alignment);
  return span;
}

void require_whole_blocks(Sequence& s, const char* parameter, std::int64_t count, Element element) {
  const std::int64_t lanes = block_lanes(element);
  if (count % lanes == 0) return;
  s.core().fault(
      "misaligned",
      fmt::format("{} is {}, so a row has {} bytes, which is no multiple of 32", parameter, count,
                  count * element_bytes(element)),
      fmt::format("Pad each row to {} elements; DataCopyPad does so as it loads them.", round_up(count, lanes)));
}

std::int64_t check_shape(Sequence& s, const sdk::rows::Shape& shape, Element element, const char* width,
                         const char* valid_width) {
  if (shape.width == 0) {
    s.core().fault("parameter-range", fmt::format("{} is 0", width),
                   "Pass the shape, or a tiling that the call's tiling function has filled.");
  }
  if (shape.rows == 0) return 0;
  if (shape.rows > 1) require_whole_blocks(s, width, shape.width, element);
  if (shape.is_nz && shape.width % kStripColumns != 0) {
    s.core().fault("parameter-range",
                   fmt::format("{} is {}, but the NZ format has strips of 16 columns", width, shape.width));
  }
  s.core().require_range(valid_width, shape.valid_width, 1, shape.width);
  return capped_product({shape.rows, shape.width});
}

void use_row_scratch(Sequence& s, const Scratch& scratch, ScratchSize size, const sdk::rows::Shape& shape,
                     std::initializer_list<Span> outputs, std::initializer_list<Span> inputs) {
  if (shape.rows_per_pass != 0)
    size.most = std::min(size.most, sdk::saturated(std::uint64_t{size.least} * shape.rows_per_pass));
  s.use_scratch(scratch, size, outputs, inputs);
}

void reuse_source(Sequence& s, const Span& source, std::initializer_list<Span> outputs) {
  if (std::ranges::none_of(outputs, [&](const Span& output) { return overlap(source, output); })) s.reuse(source);
}

std::int64_t most_in_pass(std::int64_t bytes, std::int64_t other_bytes) {
  // Each temporary is rounded up to a repeat, so some of the spare UB stays out of the sum.
  constexpr std::int64_t kBudgetBytes = 224 * 1024;
  const std::int64_t units = std::max<std::int64_t>(1, (kBudgetBytes - other_bytes) / bytes);
  return units > 16 ? units / 16 * 16 : units;
}

}  // namespace cairn::emu::highlevel
