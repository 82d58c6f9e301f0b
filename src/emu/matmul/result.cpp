#include "emu/matmul/result.h"

#include <algorithm>

#include "emu/matmul/arithmetic.h"

namespace cairn::emu::matmul {
namespace {

using sdk::Element;

std::int64_t c_bits(const Problem& problem) { return sdk::element_bits(problem.kind.c.element); }
bool is_nz(const Problem& problem) { return problem.kind.c.format == CubeFormat::NZ; }

/// The pitch of a C that is `rows` by `columns`.
std::int64_t pitch_of(const Problem& problem, std::int64_t rows, std::int64_t columns) {
  return is_nz(problem) ? rows : round_up(columns, column_unit(problem));
}

/// Of `rows` by `columns` elements, the latter already padded.
std::int64_t extent(const Problem& problem, std::int64_t pitch, std::int64_t rows, std::int64_t columns) {
  if (rows <= 0 || columns <= 0) return 0;
  const std::int64_t width = column_unit(problem);
  return c_bytes(problem, is_nz(problem) ? (columns - width) * pitch + rows * width : (rows - 1) * pitch + columns);
}

}  // namespace

std::int64_t c_bytes(const Problem& problem, std::int64_t elements) { return elements * c_bits(problem) / 8; }

std::int64_t column_unit(const Problem& problem) {
  const std::int64_t block = row_elements(c_bits(problem));
  if (!is_nz(problem)) return problem.kind.c.format == CubeFormat::ND_ALIGN ? block : 1;
  const bool is_split = problem.kind.constants.cfg.isEnableChannelSplit && problem.kind.c.element == Element::kFloat;
  return is_split ? block : std::max(block, kFractalRows);
}

std::int64_t extent_of(const Problem& problem, std::int64_t pitch) {
  return extent(problem, pitch, problem.single.m, round_up(problem.single.n, column_unit(problem)));
}

Destination destination_of(const Problem& problem, const sdk::MatmulOutput& output) {
  const sdk::MatmulPitches& whole = problem.whole;
  Destination to{output.to, pitch_of(problem, whole.m, whole.c != 0 ? whole.c : whole.n), output.atomic,
                 output.is_sequential};
  if (output.to.source != Tensor::Source::kLocal) return to;
  if (output.to.local.memory == sdk::Memory::kL1) {
    to.pitch = pitch_of(problem, round_up(problem.single.m, kFractalRows), problem.single.n);
  } else if (extent_of(problem, to.pitch) > output.to.local_bytes) {
    to.pitch = pitch_of(problem, problem.single.m, problem.single.n);
  }
  return to;
}

Placing place(const Problem& problem, const Destination& to, const Step& step) {
  const Blocks blocks(problem);
  const std::int64_t width = column_unit(problem);
  const std::int64_t rows = blocks.m.length(step.m);
  const std::int64_t columns = round_up(blocks.n.length(step.n), width);
  const std::int64_t pitch = to.is_sequential ? pitch_of(problem, rows, columns) : to.pitch;
  const std::int64_t row = to.is_sequential ? 0 : step.m * blocks.m.base;
  const std::int64_t column = to.is_sequential ? 0 : step.n * blocks.n.base;
  return {c_bytes(problem, is_nz(problem) ? column * pitch + row * width : row * pitch + column),
          extent(problem, pitch, rows, columns), rows, columns,
          is_nz(problem) ? c_bytes(problem, pitch * width) / kRowBytes : pitch};
}

Element sum_element(const Problem& problem) {
  return sdk::element_bits(problem.kind.a.element) <= 8 ? Element::kInt32 : Element::kFloat;
}

bool needs_scales(const Problem& problem) {
  return c_bits(problem) == 8 || (sum_element(problem) == Element::kInt32 && problem.kind.c.element != Element::kInt32);
}

AscendC::QuantMode_t conversion_of(const Problem& problem) {
  using AscendC::QuantMode_t;
  const bool is_vector = problem.scales.source != Tensor::Source::kValue;
  const bool is_byte = c_bits(problem) == 8;
  if (problem.kind.c.element == sum_element(problem)) return QuantMode_t::NoQuant;
  if (sum_element(problem) == Element::kInt32) {
    if (is_byte) return is_vector ? QuantMode_t::VREQ8 : QuantMode_t::REQ8;
    return is_vector ? QuantMode_t::VDEQF16 : QuantMode_t::DEQF16;
  }
  if (is_byte) return is_vector ? QuantMode_t::VQF322B8_PRE : QuantMode_t::QF322B8_PRE;
  return problem.kind.c.element == Element::kHalf ? QuantMode_t::F322F16 : QuantMode_t::F322BF16;
}

}  // namespace cairn::emu::matmul
