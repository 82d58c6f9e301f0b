#include "emu/matmul/batch.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/matmul/arithmetic.h"

namespace cairn::emu::matmul {
namespace {

constexpr std::uint8_t kAtomicAdd = 1;

struct Axes {
  std::int64_t b, s, n, g, d;
};

/// `rows` and `columns` are one matrix's as it is stored, padded as its format asks.
Stack stack_of(Core& core, const char* name, const sdk::MatrixKind& kind, const Axes& axes, std::int64_t rows,
               std::int64_t columns) {
  if (kind.layout != LayoutMode::BSNGD && kind.layout != LayoutMode::SBNGD) {
    return {kind.format == CubeFormat::NZ ? rows : columns, rows * columns};
  }
  if (std::min({axes.b, axes.s, axes.n, axes.g, axes.d}) <= 0) {
    core.fault("bad-tiling", fmt::format("the tiling does not give the layout of {}", name),
               fmt::format("Call Set{}Layout before GetTiling.", name));
  }
  if (kind.format == CubeFormat::NZ) {
    core.fault("matmul-misuse", fmt::format("{} is NZ, but BSNGD and SBNGD take only ND", name));
  }
  const std::int64_t heads = axes.n * axes.g;
  if (kind.layout == LayoutMode::SBNGD) return {axes.b * heads * axes.d, axes.d};
  return {heads * axes.d, axes.d, heads, axes.s * heads * axes.d};
}

Stack stack_of(Core& core, const Problem& problem, Operand::Side side, const Axes& axes, std::int64_t given_stride) {
  const Operand operand(problem, side);
  const sdk::MatrixKind& kind = operand.is_a() ? problem.kind.a : problem.kind.b;
  const bool is_fractal = kind.format == CubeFormat::NZ || operand.is_in_l1();
  const std::int64_t bits = sdk::element_bits(kind.element);
  const std::int64_t row_unit = operand.is_in_l1() && !operand.is_k_inner ? square_side(bits) : kFractalRows;
  const std::int64_t rows = round_up((operand.is_k_inner ? operand.x : operand.k).size, is_fractal ? row_unit : 1);
  const std::int64_t columns =
      round_up((operand.is_k_inner ? operand.k : operand.x).size, is_fractal ? row_elements(bits) : 1);
  if (operand.is_in_l1()) return {rows, rows * columns};
  const Stack stack = stack_of(core, operand.name(), kind, axes, rows, columns);
  return given_stride != 0 ? Stack{stack.pitch, given_stride} : stack;
}

Tensor moved(Tensor tensor, std::int64_t bytes) {
  tensor.global = offset_by(tensor.global, bytes);
  tensor.local = offset_by(tensor.local, bytes);
  tensor.local_bytes = 0;
  return tensor;
}

}  // namespace

Batch::Batch(Core& core, const Problem& problem, const sdk::MatmulBatch& counts)
    : counts_(counts), c_element_bytes_(c_bytes(problem, 1)) {
  const TCubeTiling& t = problem.tiling;
  const bool is_normal = problem.kind.a.layout == LayoutMode::NORMAL;
  if (counts_.a == 0) counts_.a = std::max(is_normal ? t.ALayoutInfoB : t.BatchNum, 0);
  if (counts_.b == 0) counts_.b = std::max(is_normal ? t.BLayoutInfoB : t.BatchNum, 0);
  products_ = std::max(counts_.a, counts_.b);
  if (counts_.a == 0 || counts_.b == 0 || products_ % counts_.a != 0 || products_ % counts_.b != 0) {
    core.fault("matmul-misuse", fmt::format("A has {} matrices and B has {}", counts_.a, counts_.b),
               "Make one count a multiple of the other.");
  }
  if (problem.kind.a.element == sdk::Element::kInt4) core.fault("matmul-misuse", "a batch cannot be of int4b_t");
  if (!is_normal && t.CLayoutInfoG == 1) per_result_ = std::max({t.ALayoutInfoG, t.BLayoutInfoG, 1});

  a_ = stack_of(core, problem, Operand::Side::kA,
                {t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG, t.ALayoutInfoD}, counts.a_stride);
  b_ = stack_of(core, problem, Operand::Side::kB,
                {t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG, t.BLayoutInfoD}, counts.b_stride);
  const std::int64_t unit = column_unit(problem);
  const std::int64_t rows = round_up(problem.single.m, problem.kind.c.format == CubeFormat::NZ ? kFractalRows : 1);
  c_ = stack_of(core, "C", problem.kind.c,
                {t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG, round_up(t.CLayoutInfoS2, unit)},
                rows, round_up(problem.single.n, unit));
  c_extent_bytes_ = extent_of(problem, c_.pitch);
}

std::int64_t Batch::offset_bytes(std::int64_t loop) const {
  return c_.offset(loop * products_ / per_result_) * c_element_bytes_;
}

std::int64_t Batch::extent_bytes() const {
  return c_.offset(ceil_div(products_, per_result_) - 1) * c_element_bytes_ + c_extent_bytes_;
}

void Batch::compute(Engine& engine, Problem problem, Run run, std::int64_t loop, const sdk::MatmulOutput& output,
                    std::uint64_t (*next_id)(), Site site) const {
  const Tensor a = problem.a;
  const Tensor b = problem.b;
  const Tensor bias = problem.bias;
  const auto a_pitch = static_cast<std::int32_t>(a_.pitch);
  const auto b_pitch = static_cast<std::int32_t>(b_.pitch);
  problem.whole = {a_pitch, b_pitch, a_pitch, b_pitch};
  const std::int64_t element_bytes = sdk::element_bits(problem.kind.a.element) / 8;
  const std::int64_t bias_bytes =
      problem.kind.constants.cfg.isBiasBatch ? problem.single.n * (sdk::element_bits(problem.kind.bias) / 8) : 0;
  const Blocks blocks(problem);
  // A single block adds up in L0C, and more add up in GM.
  const bool is_one_block = blocks.count() == 1;

  for (std::int64_t i = 0; i < products_; ++i) {
    const std::int64_t product = loop * products_ + i;
    const std::int64_t result = product / per_result_;
    const bool is_first = product % per_result_ == 0;
    const bool is_last = (product + 1) % per_result_ == 0 || i + 1 == products_;
    problem.a = moved(a, a_.offset(product / (products_ / counts_.a)) * element_bytes);
    problem.b = moved(b, b_.offset(product / (products_ / counts_.b)) * element_bytes);
    problem.bias = is_first ? moved(bias, result * bias_bytes) : Tensor();
    Destination to{moved(output.to, c_.offset(result) * c_element_bytes_), c_.pitch, output.atomic};
    run.id = next_id();
    if (is_one_block) {
      const Step step = blocks.at(0);
      engine.compute(problem, run, step, !is_first || (counts_.accumulates && i == 0), nullptr, site);
      if (is_last) engine.store(problem, run, step, to, site);
    } else {
      if (!is_first) to.atomic = kAtomicAdd;
      engine.compute_all(problem, run, to, site);
    }
  }
}

}  // namespace cairn::emu::matmul
