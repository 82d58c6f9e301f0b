// The debugger's reasoning, on tapes that are computed here. tests/e2e has it on the emulator's.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "generate/skills/precision/rounding_faults.h"
#include "generate/skills/precision/sites.h"
#include "generate/skills/precision/workarounds.h"
#include "tensor/float16.h"

namespace cairn::generate::precision {
namespace {

using namespace eval::numerics;
using emu::tape::Cell;
using ::testing::HasSubstr;

/// Each operation is one lane wide, and on a line of its own.
class Kernel {
 public:
  Cell run(std::string_view function, const std::vector<Cell>& operands, float result, DType dtype = DType::kFloat32) {
    emu::tape::Header header{.line = ++line_, .dtype = dtype, .results = 1};
    function.copy(header.function.data(), function.size());
    std::fill_n(header.operands.begin(), operands.size(), 1);
    const Cell made{result, line_};
    bytes.append(reinterpret_cast<const char*>(&header), sizeof header);
    bytes.append(reinterpret_cast<const char*>(operands.data()), operands.size() * sizeof(Cell));
    bytes.append(reinterpret_cast<const char*>(&made), sizeof made);
    return made;
  }
  Cell exp(Cell a) { return run("exp", {a}, std::exp(a.value)); }
  Cell add(Cell a, Cell b) { return run("add", {a, b}, a.value + b.value); }
  Cell mul(Cell a, Cell b) { return run("mul", {a, b}, a.value * b.value); }
  Cell div(Cell a, Cell b) { return run("div", {a, b}, a.value / b.value); }

  /// The cause, and the line.
  [[nodiscard]] std::pair<Cause, std::uint32_t> blamed(Cell result, double expected,
                                                       const std::vector<double>& known = {}) const {
    const Tape tape(bytes);
    const Wrong wrong{"", result.value, expected,
                      std::abs(result.value - expected) / ulp_at(expected, DType::kFloat32)};
    const Blame blame = assign_blame(tape, Derivation::find(tape, result.value, expected).value(), wrong, known);
    return {blame.cause, blame.node ? tape.instruction_of(*blame.node).header.line : 0};
  }

  std::string bytes;

 private:
  std::uint32_t line_ = 0;
};

TEST(Blame, NamesTheDifferenceThatCancelsAndNotTheRoundingBeforeIt) {
  Kernel k;
  EXPECT_EQ(k.blamed(k.mul(k.add(k.exp({3e-6F}), {-1}), {3}), 3 * std::expm1(double{3e-6F})),
            std::pair(Cause::kCancellation, 2U));
}

TEST(Blame, NamesTheFirstOverflow) {
  Kernel k;
  const Cell e = k.exp(k.mul({50}, {2}));
  EXPECT_EQ(k.blamed(k.div(e, k.add(e, {1})), 1), std::pair(Cause::kOverflow, 2U));
}

TEST(Blame, NamesANarrowValue) {
  Kernel k;
  const Cell wide = k.mul({1.2345F}, {3});
  const Cell narrow = k.run("cast", {wide}, float_from_half(half_from_float(wide.value)), DType::kFloat16);
  EXPECT_EQ(k.blamed(k.exp(narrow), std::exp(3 * double{1.2345F})), std::pair(Cause::kNarrow, 2U));
}

TEST(Blame, NamesAConstantAMissingTermOrNothing) {
  Kernel k;
  const Cell y = k.div({1}, k.mul(k.exp({-9}), {1.7F}));
  EXPECT_EQ(k.blamed(y, 1 / (std::exp(-9.0) * 1.702)), std::pair(Cause::kConstant, 2U));
  EXPECT_EQ(k.blamed(y, 1 / (std::exp(-9.0) * double{1.7F} + 1e-4), {1e-4}), std::pair(Cause::kMissingTerm, 3U));
  EXPECT_EQ(k.blamed(y, -5), std::pair(Cause::kFormula, 0U));
}

TEST(Blame, NamesATermOnTheWrongSideOfAFunction) {
  Kernel inside;
  EXPECT_EQ(inside.blamed(inside.exp(inside.add(inside.mul({0.3F}, {7}), {0.25F})), std::exp(0.3 * 7) + 0.25),
            std::pair(Cause::kMisplacedTerm, 2U));
  Kernel outside;
  EXPECT_EQ(outside.blamed(outside.add(outside.exp({1.3F}), {0.25F}), std::exp(1.55)),
            std::pair(Cause::kMisplacedTerm, 2U));
}

TEST(Blame, NamesWhereANanBegins) {
  Kernel k;
  const Cell logarithm = k.run("log", {k.mul({0}, {3})}, -INFINITY);
  EXPECT_EQ(k.blamed(k.add(k.mul({0}, logarithm), {2}), 2), std::pair(Cause::kDomain, 2U));
}

TEST(Blame, NamesABoundThatGuardsNothing) {
  Kernel k;
  const Cell bounded = k.run("pick", {k.mul({3}, {0.5F}), {1}}, 1);
  EXPECT_EQ(k.blamed(k.div({2}, k.add(bounded, {-1})), 2e8), std::pair(Cause::kDomain, 2U));
}

TEST(Blame, NamesAnIntegerThatWrapsAndAHalfThatVanishes) {
  Kernel k;
  const Cell wrapped = k.run("add", {{100}, {60}}, -96, DType::kInt8);
  EXPECT_EQ(k.blamed(k.mul(wrapped, {0.5F}), 80), std::pair(Cause::kOverflow, 1U));
  const Cell square = k.run("mul", {{1e-4F}, {1e-4F}}, 0, DType::kFloat16);
  EXPECT_EQ(k.blamed(k.add(square, {1e-9F}), 1.1e-8), std::pair(Cause::kOverflow, 3U));
}

TEST(Blame, NamesAnOperationThatShouldBeAnother) {
  Kernel k;
  const Cell y = k.exp(k.div(k.add({1.25F}, {0.5F}), {3}));
  EXPECT_EQ(k.blamed(y, std::exp(0.75 / 3)), std::pair(Cause::kWrongOperation, 1U));
  EXPECT_EQ(k.blamed(y, std::exp(3 / 1.75)), std::pair(Cause::kWrongOperation, 2U));
  EXPECT_EQ(k.blamed(y, 1.75 / 3), std::pair(Cause::kWrongOperation, 3U));
}

TEST(Sites, AScalarCountsForTheLineThatComputesIt) {
  const Solution code = solution_of(
      {{kHostFile, ""}, {kAscendFile, "float mean = s / n;\nfloat other = 1;\nAdds(x, x, -mean, n);\n"}}, {});
  EXPECT_EQ(origin_of_scalar(code, {kAscendFile, 3, "Adds", "Adds(x, x, -mean, n);"}).line, 1);
  EXPECT_EQ(origin_of_scalar(code, {kAscendFile, 3, "Adds", "Adds(x, x, 0.1f, n);"}).line, 3);
}

TEST(Derivation, TheSharesOfARandomFormulaAddUpToItsError) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Kernel k;
    std::vector<std::pair<Cell, double>> values;
    for (int input = 0; input < 3; ++input) {
      const float value = std::uniform_real_distribution<float>(0.5, 2)(random);
      values.emplace_back(Cell{value}, value);
    }
    for (int step = 0; step < 6; ++step) {
      const auto [a, x] = values.back();
      const auto [b, y] = values[random() % (values.size() - 1)];
      const unsigned choice = random() % 3;
      values.push_back(choice == 0   ? std::pair(k.add(a, b), x + y)
                       : choice == 1 ? std::pair(k.mul(a, b), x * y)
                                     : std::pair(k.div(a, b), x / y));
    }
    const auto [result, exact] = values.back();
    const Tape tape(k.bytes);
    const Derivation found = Derivation::find(tape, result.value, exact).value();
    Real error = 0;
    for (const Share& share : shares_of(found)) error += share.error;
    EXPECT_NEAR(found.steps().back().exact, exact, 1e-13 * exact);
    EXPECT_NEAR(error, result.value - exact, 1e-11 * exact);
  }
}

TEST(Tape, ADamagedOneGivesOnlyLinksThatLeadBack) {
  Kernel k;
  k.div(k.add(k.exp({1.5F}), {2}), k.mul({3}, {0.7F}));
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = k.bytes.substr(0, k.bytes.size() - random() % 20);
    for (int damage = 0; damage < 4; ++damage)
      bytes[random() % bytes.size()] = static_cast<char>(random() % 3 == 0 ? random() : random() % 3);
    const Tape tape(bytes);
    for (Node node = 0; node < tape.results().size(); ++node) {
      for (const Operand& operand : tape.operands_of(node))
        ASSERT_TRUE(operand.source < node || operand.source == kNoNode);
      ASSERT_TRUE(Derivation::find(tape, tape.results()[node], 1));
    }
  }
}

TEST(Workarounds, RewriteTheSuspectsLineFirst) {
  const auto first = [](const Blame& blame, const char* file, const std::string& text) {
    return propose_edits(blame, file, text, 2).at(0).text;
  };
  EXPECT_EQ(first({Cause::kCancellation}, "k.sketch", "a = exp(x) - 1\nb = exp(f(y)) - 1.0\n"),
            "a = exp(x) - 1\nb = expm1(f(y))\n");
  EXPECT_THAT(first({Cause::kAmplification}, "k.py", "import triton.language as tl\ny = tl.log(1.0 + x)\n"),
              HasSubstr("import libdevice\ny = libdevice.log1p(x)"));
  EXPECT_EQ(first({Cause::kCancellation}, "k.sketch", "v = sum(x * x) / c - m * m"), "v = sum((x - m) * (x - m)) / c");
  EXPECT_EQ(first({Cause::kConstant, {}, "", 1.7F, 1.702}, "k.asc", "Muls(a, a, -1.7f, n);"),
            "Muls(a, a, -1.702f, n);");
  EXPECT_EQ(first({Cause::kRoundingRule}, "k.py", "q = 2 * f(x / s).to(tl.int8)"),
            "q = 2 * libdevice.rint(f(x / s)).to(tl.int8)");
}

}  // namespace
}  // namespace cairn::generate::precision
