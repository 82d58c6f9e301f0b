// The element-wise high-level functions and activations, each as its steps.
//
// In a function's steps, `y` is the result and may be a source too, so it is written only once the sources are read.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "cairn/ascendc/math_calls.h"
#include "emu/highlevel/math_loops.h"
#include "emu/highlevel/scratch.h"
#include "emu/vector/operands.h"

namespace cairn::sdk::math {
namespace {

using emu::Core;
using namespace emu::highlevel;
using enum Function;

/// Four temporaries of this many floats fill the spare UB.
constexpr std::int64_t kMostInPass = 16384;

/// A function that is computed accurately, at the price of an estimate of the vendor's steps.
struct Approximated {
  std::uint32_t steps;
  float largest = std::numeric_limits<float>::infinity();  ///< The magnitudes for which the vendor promises a result,
  float smallest = 0;                                      ///< beside zero.
};

/// By Function.
constexpr std::array<Approximated, 16> kApproximated = {{
    {.steps = 40},                                        // Acos
    {.steps = 10, .largest = 65504},                      // Acosh
    {.steps = 40},                                        // Asin
    {.steps = 20, .largest = 65504},                      // Asinh
    {.steps = 40},                                        // Atan
    {.steps = 10, .largest = 0.99F, .smallest = 0.001F},  // Atanh
    {.steps = 30, .largest = 65504},                      // Cos
    {.steps = 10},                                        // Cosh
    {.steps = 100},                                       // Digamma
    {.steps = 30},                                        // Erf
    {.steps = 40},                                        // Erfc
    {.steps = 100},                                       // Lgamma
    {.steps = 30, .largest = 65504},                      // Sin
    {.steps = 10},                                        // Sinh
    {.steps = 40, .largest = 65504},                      // Tan
    {.steps = 30},                                        // Power
}};
static_assert(kApproximated.size() == static_cast<std::size_t>(kPower) + 1);

constexpr std::uint32_t kIntegerPowerSteps = 100;

void check_domain(Sequence& s, const Approximated& function, const Span& x) {
  if (std::isinf(function.largest) || !s.core().is_checked()) return;
  Core& core = Core::begin(s.name(), Pipe::kVector, s.site());
  const std::byte* const bytes = core.read(x.ref, "src", {static_cast<std::uint64_t>(x.bytes())});
  const std::span values(reinterpret_cast<const float*>(bytes), x.count);
  const auto is_outside = [&](float value) {
    const float size = std::abs(value);
    return size > function.largest || (size < function.smallest && size > 0);
  };
  if (std::ranges::count_if(values, is_outside) == 0 || core.repeats_warning("input-range")) return;
  core.warn("input-range",
            fmt::format("src holds {}, but the chip's result is valid only for magnitudes from {} to {}",
                        *std::ranges::find_if(values, is_outside), function.smallest, function.largest),
            "Bring the values into that range first, or make sure that no result uses the others.");
}

/// Turns `t` into 1 + e^t.
void one_plus_exp(Sequence& s, const Span& t) {
  s.exp(t, t);
  s.adds(t, t, 1);
}

/// x / (1 + e^(-beta x)), by way of `t`.
void swish(Sequence& s, const Span& y, const Span& x, double beta, const Span& t) {
  s.muls(t, x, -beta);
  one_plus_exp(s, t);
  s.div(y, x, t);
}

void sigmoid(Sequence& s, const Span& y, const Span& x) {
  const Span t = s.temporary(x);
  s.muls(t, x, -1);
  one_plus_exp(s, t);
  s.fill(y, 1);
  s.div(y, y, t);
}

/// x / (1 + e^(-sqrt(8 / pi) (x + 0.044715 x^3))), by way of `t`.
void gelu(Sequence& s, const Span& y, const Span& x, const Span& t) {
  s.mul(t, x, x);
  s.mul(t, t, x);
  s.muls(t, t, 0.044715);
  s.add(t, t, x);
  s.muls(t, t, -2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
  one_plus_exp(s, t);
  s.div(y, x, t);
}

/// |x| (0.5 - 0.1444 (min(0.7071 |x|, 1.769) - 1.769)^2) + x / 2.
void gelu_by_parabola(Sequence& s, const Span& y, const Span& x) {
  const Span size = s.temporary(x), t = s.temporary(x);
  s.unary(Op::kAbs, size, x);
  s.muls(t, size, 0.7071);
  s.with_scalar(Op::kMins, t, t, 1.769);
  s.adds(t, t, -1.769);
  s.mul(t, t, t);
  s.muls(t, t, -0.1444);
  s.adds(t, t, 0.5);
  s.mul(t, t, size);
  s.muls(y, x, 0.5);
  s.add(y, y, t);
}

void clamp(Sequence& s, const Span& y, const Span& x, double bound) {
  s.with_scalar(Op::kMins, y, x, bound);
  s.with_scalar(Op::kMaxs, y, y, -bound);
}

/// (e^2x - 1) / (e^2x + 1), which is 1 as a float long before e^2x overflows.
void hyperbolic_tangent(Sequence& s, const Span& y, const Span& x) {
  const Span t = s.temporary(x);
  clamp(s, t, x, 10);
  s.muls(t, t, 2);
  s.exp(t, t);
  s.adds(y, t, -1);
  s.adds(t, t, 1);
  s.div(y, y, t);
}

/// e to the whole part, times the Taylor series of the rest.
void exp_by_series(Sequence& s, const Span& y, const Span& x, int terms) {
  const Span whole = s.temporary(x), term = s.temporary(x), sum = s.temporary(x);
  clamp(s, y, x, 200);  // An infinity has no fraction.
  s.cast(whole, y, Rounding::kFloor);
  s.sub(y, y, whole);
  s.adds(sum, y, 1);
  for (int n = 2; n <= terms; ++n) {
    s.mul(term, n == 2 ? y : term, y);
    s.muls(term, term, 1.0 / n);
    s.add(sum, sum, term);
  }
  s.exp(whole, whole);
  s.mul(y, whole, sum);
}

/// a - trunc(a / b) b, and a itself where the quotient is 0, as it is for an infinite b.
void remainder_of(Sequence& s, const Span& y, const Span& a, const Span& b) {
  const Span t = s.temporary(a);
  s.div(t, a, b);
  s.cast(t, t, Rounding::kTrunc);
  const Span is_small = s.compare(t, Comparison::kEqual, 0);
  s.mul(t, t, b);
  s.sub(t, a, t);
  s.select(y, is_small, a, t);
}

void sign(Sequence& s, const Span& y, const Span& x) {
  const Span t = s.temporary(x);
  s.copy(t, x);
  const Span is_positive = s.compare(t, Comparison::kGreater, 0), is_negative = s.compare(t, Comparison::kLess, 0);
  s.fill(t, -1);
  s.select(t, is_negative, t, 0);
  s.fill(y, 1);
  s.select(y, is_positive, y, t);
}

void exclusive_or(Sequence& s, const Span& y, const Span& a, const Span& b) {
  const Span t = s.temporary(a);
  s.binary(Op::kAnd, t, a, b);
  s.unary(Op::kNot, t, t);
  s.binary(Op::kOr, y, a, b);
  s.binary(Op::kAnd, y, y, t);
}

void logarithm(Sequence& s, const Span& y, const Span& x, double factor) {
  s.unary(Op::kLn, y, x);
  if (factor != 1) s.muls(y, y, factor);
}

void fraction(Sequence& s, const Span& y, const Span& x) {
  const Span t = s.temporary(x);
  s.cast(t, x, Rounding::kTrunc);
  s.sub(y, x, t);
}

void scale_and_add(Sequence& s, const Span& y, const Span& x, double factor, const Span& addend) {
  const Span t = s.temporary(x);
  s.muls(t, x, factor);
  s.add(y, addend, t);
}

/// `a` times an activation of `b`.
void gate(Sequence& s, const Call& call, const Span& y, const Span& a, const Span& b) {
  const Span t = s.temporary(b);
  if (call.function == kGeGLU) gelu(s, t, b, t);
  if (call.function == kReGlu) s.unary(Op::kRelu, t, b);
  if (call.function == kSwiGLU) swish(s, t, b, call.scalar, t);
  s.mul(y, a, t);
}

/// All spans have one type. `b` is empty for a function of one source, and for Axpy it is the old `dst`.
void run_steps(Sequence& s, const Call& call, const Span& y, const Span& a, const Span& b) {
  switch (call.function) {
    case kAxpy:
      return scale_and_add(s, y, a, call.scalar, b);
    case kCeil:
      return s.cast(y, a, Rounding::kCeil);
    case kFloor:
      return s.cast(y, a, Rounding::kFloor);
    case kRound:
      return s.cast(y, a, Rounding::kRint);
    case kTrunc:
      return s.cast(y, a, Rounding::kTrunc);
    case kFrac:
      return fraction(s, y, a);
    case kClampMax:
      return s.with_scalar(Op::kMins, y, a, call.scalar);
    case kClampMin:
      return s.with_scalar(Op::kMaxs, y, a, call.scalar);
    case kExp:
      return call.scalar == 0 ? s.exp(y, a) : exp_by_series(s, y, a, static_cast<int>(call.scalar));
    case kFmod:
      return remainder_of(s, y, a, b);
    case kLog:
      return logarithm(s, y, a, 1);
    case kLog2:
      return logarithm(s, y, a, std::numbers::log2e);
    case kLog10:
      return logarithm(s, y, a, std::numbers::log10e);
    case kSign:
      return sign(s, y, a);
    case kTanh:
      return hyperbolic_tangent(s, y, a);
    case kXor:
      return exclusive_or(s, y, a, b);
    case kFasterGelu:
      return swish(s, y, a, 1.702, s.temporary(a));
    case kFasterGeluV2:
      return gelu_by_parabola(s, y, a);
    case kGelu:
      return gelu(s, y, a, s.temporary(a));
    case kSigmoid:
      return sigmoid(s, y, a);
    case kSilu:
    case kSwish:
      return swish(s, y, a, call.scalar, y);
    case kGeGLU:
    case kReGlu:
    case kSwiGLU:
      return gate(s, call, y, a, b);
    default:
      if (y.element == Element::kInt32) return s.evaluate(integer_power, kIntegerPowerSteps, y, a, b);
      const Approximated& function = kApproximated.at(static_cast<std::size_t>(call.function));
      check_domain(s, function, a);
      return s.evaluate(find_function_loop(call.function), function.steps, y, a, b);
  }
}

/// Whether 16-bit floating values are computed with as float.
bool widens(const Call& call) {
  switch (call.function) {
    case kClampMax:
    case kClampMin:
    case kLog:
    case kLog10:
    case kSign:
    case kXor:
    case kSigmoid:
    case kSilu:
    case kSwish:
      return false;
    case kExp:
      return call.scalar != 0;
    case kFasterGelu:
    case kFasterGeluV2:
    case kGelu:
      return call.high_precision;
    default:
      return call.dst.element != Element::kInt32;
  }
}

void run_pass(Sequence& s, const Call& call, std::int64_t first, std::int64_t count) {
  const bool is_wide = widens(call);
  const Span dst = call.dst.part(first, count);
  const auto load = [&](const Span& source) {
    if (source.element != Element::kOther)
      return is_wide ? s.widened(source.part(first, count)) : source.part(first, count);
    if (call.function != kPower) return Span();
    const Span scalars = s.temporary(is_wide ? Element::kFloat : dst.element, count);
    s.fill(scalars, call.scalar);
    return scalars;
  };
  const Span a = load(call.src0), b = load(call.function == kAxpy ? call.dst : call.src1);
  const Span y = a.element == dst.element ? dst : a;
  run_steps(s, call, y, a, b);
  s.narrow(dst, y);
}

/// True if `dst` overlaps the source.
bool check_overlap(Core& core, const Call& call, const Span& source) {
  if (source.element == Element::kOther || !overlap(call.dst, source)) return false;
  constexpr std::array kInPlace = {kFasterGelu, kFasterGeluV2, kGelu, kRound, kTrunc};
  constexpr std::string_view kFix = "Give dst a buffer of its own.";
  if (call.function == kSilu || call.function == kSwish) {
    core.error("overlap", "dst overlaps src, but the call keeps its intermediate values in dst", kFix);
  } else if (source.ref.address != call.dst.ref.address || std::ranges::count(kInPlace, call.function) == 0) {
    core.warn("overlap", "dst overlaps a source, which the API does not allow: the chip's steps may overwrite it early",
              kFix);
  }
  return true;
}

bool may_reuse_source(const Call& call) {
  constexpr std::array kReusing = {kCos, kDigamma, kLgamma, kSin};
  return call.reuses_source && call.dst.element == Element::kFloat &&
         (std::ranges::count(kReusing, call.function) > 0 || (call.function == kExp && call.scalar != 0));
}

}  // namespace

void compute(const Call& call, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  constexpr std::array kUsingReservedSpace = {kDigamma, kLgamma, kPower, kSign};
  if (std::ranges::count(kUsingReservedSpace, call.function) > 0) {
    emu::vec::check_reserved_space(Core::begin(call.name, Pipe::kVector, site));
  }
  Sequence s(call.name, site);
  const std::int64_t count = call.dst.count;
  s.core().require_count("the count", count, std::numeric_limits<std::int32_t>::max());
  if (count == 0) return;

  const Span src0 = call.src0.first(count), src1 = call.src1.first(count);
  const bool is_in_place = check_overlap(s.core(), call, src0) || check_overlap(s.core(), call, src1);
  if (call.high_performance) {
    s.core().warn(
        "coarse-result",
        "with highPerformance the chip's result is less precise than Cairn's, by an amount that is not documented",
        "Leave it false, or check the precision on a chip.");
  }
  const std::uint32_t element_bytes = element_bits(call.function == kAxpy ? src0.element : call.dst.element) / 8;
  if (call.function != kExp || call.scalar != 0) {
    s.use_scratch(call.scratch, scratch_for(scratch_copies(call.function, element_bytes), count * element_bytes),
                  {call.dst}, {src0, src1});
  }
  s.in_passes(
      count, emu::kRepeatBytes / element_bytes,
      [&](std::int64_t first, std::int64_t length) { run_pass(s, call, first, length); }, kMostInPass);
  if (may_reuse_source(call) && !is_in_place) s.reuse(src0);
}

}  // namespace cairn::sdk::math
