#include "emu/matmul/rules.h"

#include <fmt/core.h>

#include "emu/matmul/arithmetic.h"
#include "emu/matmul/operand.h"

namespace cairn::emu::matmul {
namespace {

using sdk::Element;
using sdk::element_name;

constexpr std::int64_t kLongestMmad = 4095;

template <class... Choices>
bool is_one_of(Element element, Choices... choices) {
  return ((element == choices) || ...);
}

void check_types(Core& core, const Problem& problem) {
  const sdk::MatmulKind& kind = problem.kind;
  if (kind.a.element != kind.b.element ||
      !is_one_of(kind.a.element, Element::kHalf, Element::kBFloat16, Element::kFloat, Element::kInt8, Element::kInt4)) {
    core.fault(
        "matmul-misuse",
        fmt::format("this chip cannot multiply {} by {}", element_name(kind.a.element), element_name(kind.b.element)),
        "Give A and B the same type: half, bfloat16_t, float, int8_t or int4b_t.");
  }
  const bool is_float = sum_element(problem) == Element::kFloat;
  if (uses_bias(problem) && kind.bias != sum_element(problem) && !(is_float && kind.bias == Element::kHalf)) {
    core.fault("matmul-misuse",
               fmt::format("this chip cannot add a bias of {} to a product of {}", element_name(kind.bias),
                           element_name(kind.a.element)),
               is_float ? "Make the bias float or half." : "Make the bias int32_t.");
  }
  if (kind.constants.cfg.intraBlockPartSum) core.unsupported("MatmulConfig::intraBlockPartSum");
}

/// The reference forbids a transpose that the type does not declare for all types, but the vendor's own examples
/// do it with half.
void check_transpose(Core& core, const Operand& operand, const sdk::MatrixKind& kind) {
  const bool is_transposed = operand.tensor().is_transposed;
  if (is_transposed == kind.is_transposable || sdk::element_bits(kind.element) == 16) return;
  if (operand.tensor().source != Tensor::Source::kGlobal) return;
  core.warn(
      "matmul-misuse",
      fmt::format("{} is {}transposed, but ISTRANS of its MatmulType is {}; with {} the chip's result can be wrong",
                  operand.name(), is_transposed ? "" : "not ", kind.is_transposable, element_name(kind.element)),
      fmt::format("Give the MatmulType, SetTensor{0} and the tiling's Set{0}Type the same value.", operand.name()));
}

void check_axis(Core& core, char name, std::int64_t size, std::int64_t base, std::int64_t unit) {
  if (size < 0) {
    core.fault("bad-tiling", fmt::format("this core's {} is {}", name, size),
               "Let cores beyond usedCoreNum return, and check the arguments of SetTail and SetSingleShape.");
  }
  if (base <= 0 || base > kLongestMmad) {
    core.fault("bad-tiling", fmt::format("base{} is {}, but must be from 1 to {}", name, base, kLongestMmad),
               "Check that GetTiling succeeded, and that the tiling reached the kernel whole.");
  }
  if (size > base && base % unit != 0) {
    core.fault("bad-tiling", fmt::format("base{} is {}, which is no multiple of {}", name, base, unit),
               "A base block must be made of whole fractals.");
  }
}

void require_room(Core& core, const char* formula, std::int64_t bytes, Memory memory) {
  const std::int64_t room = core.whole(memory).end;
  if (bytes <= room) return;
  core.fault(
      "bad-tiling", fmt::format("{} takes {} bytes, but {} has {}", formula, bytes, sdk::memory_name(memory), room),
      memory == Memory::kL1 ? "Lower depthA1 or depthB1, and the steps with them." : "Make the base block smaller.");
}

void check_room(Core& core, const Problem& problem, const Operand& a, const Operand& b) {
  const TCubeTiling& tiling = problem.tiling;
  const std::int64_t columns = round_up(tiling.baseN, kFractalRows);
  require_room(core, "baseM x baseK", a.l0_bytes(), Memory::kL0A);
  require_room(core, "baseK x baseN", b.l0_bytes(), Memory::kL0B);
  require_room(core, "baseM x baseN", round_up(tiling.baseM, kFractalRows) * columns * kSumBytes, Memory::kL0C);
  if (uses_bias(problem)) require_room(core, "a bias of baseN", columns * kSumBytes, Memory::kBias);
  // A batch is held in L1 whatever the depths say.
  if (problem.kind.a.layout != LayoutMode::NONE) return;
  const auto bytes_of = [&](const Operand& operand, std::int64_t depth) {
    const std::int64_t bits = sdk::element_bits(problem.kind.a.element);
    const std::int64_t rows = operand.is_vector() ? 1 : operand.x.base;
    return operand.is_in_l1() ? 0 : depth * (rows * operand.k.base * bits / 8);
  };
  require_room(core, "depthA1 blocks of A with depthB1 of B", bytes_of(a, tiling.depthA1) + bytes_of(b, tiling.depthB1),
               Memory::kL1);
}

}  // namespace

bool uses_bias(const Problem& problem) {
  return problem.bias.source != Tensor::Source::kNone && problem.tiling.isBias != 0 &&
         problem.kind.constants.cfg.enableSetBias;
}

void check_problem(Core& core, const Problem& problem) {
  check_types(core, problem);
  const TCubeTiling& tiling = problem.tiling;
  const std::int64_t width = row_elements(sdk::element_bits(problem.kind.a.element));
  check_axis(core, 'M', problem.single.m, tiling.baseM, kFractalRows);
  check_axis(core, 'N', problem.single.n, tiling.baseN, kFractalRows);
  check_axis(core, 'K', problem.single.k, tiling.baseK,
             problem.kind.is_sparse ? 2 * width : std::min(width, kFractalRows));
  if (problem.kind.is_sparse && tiling.baseK < 2) check_axis(core, 'K', 0, 0, 1);
  const Operand a(problem, Operand::Side::kA);
  const Operand b(problem, Operand::Side::kB);
  a.check(core);
  b.check(core);
  check_room(core, problem, a, b);
  check_transpose(core, a, problem.kind.a);
  check_transpose(core, b, problem.kind.b);
  if (problem.bias.source != Tensor::Source::kNone && !uses_bias(problem)) {
    core.warn("matmul-misuse",
              fmt::format("the bias is not added, since {} is off", tiling.isBias == 0 ? "isBias" : "enableSetBias"),
              tiling.isBias == 0 ? "Call EnableBias(true) before GetTiling." : "Set it in the MatmulConfig.");
  }
}

void check_output(Core& core, const Problem& problem, const sdk::MatmulOutput& output) {
  const sdk::MatrixKind& c = problem.kind.c;
  const Element wide = sum_element(problem) == Element::kFloat ? Element::kBFloat16 : Element::kInt32;
  if (!is_one_of(c.element, sum_element(problem), wide, Element::kHalf, Element::kInt8, Element::kUInt8)) {
    core.fault("matmul-misuse",
               fmt::format("this chip cannot make a C of {} from a product of {}", element_name(c.element),
                           element_name(problem.kind.a.element)),
               "Take C as int32_t or float, and cast it on a vector core.");
  }
  if (c.format != CubeFormat::ND && c.format != CubeFormat::NZ && c.format != CubeFormat::ND_ALIGN) {
    core.unsupported(fmt::format("CubeFormat {} for Matmul's C", static_cast<int>(c.format)));
  }
  if (needs_scales(problem) && problem.scales.source == Tensor::Source::kNone) {
    core.fault("matmul-misuse",
               fmt::format("a C of {} from a product of {} needs a scale", element_name(c.element),
                           element_name(problem.kind.a.element)),
               "Call SetQuantScalar or SetQuantVector first.");
  }
  if (problem.single.n > problem.tiling.baseN && !output.is_sequential) {
    check_axis(core, 'N', problem.single.n, problem.tiling.baseN, column_unit(problem));
  }
  core.require_range("enAtomic", output.atomic, 0, 3);
}

void check_placing(const Problem& problem, const Destination& to, const Placing& placing, Site site) {
  const bool is_nz = problem.kind.c.format == CubeFormat::NZ;
  const std::int64_t lines = is_nz ? placing.columns / column_unit(problem) : placing.rows;
  const std::int64_t length = is_nz ? placing.rows : placing.columns;
  if (to.is_sequential || lines <= 1 || to.pitch >= length) return;
  Core::begin("Matmul", Pipe::kScalar, site)
      .fault("bad-tiling",
             fmt::format("a block of C has {} {}, but the whole matrix is taken to have {}", length,
                         is_nz ? "rows" : "columns", to.pitch),
             "Set M and N in the tiling, or call SetOrgShape.");
}

}  // namespace cairn::emu::matmul
