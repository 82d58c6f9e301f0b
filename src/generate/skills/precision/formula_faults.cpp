#include "generate/skills/precision/formula_faults.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <utility>

namespace cairn::generate::precision {
namespace {

using namespace eval::numerics;

/// Each with what formulas commonly make of it.
std::set<double> with_variants(std::span<const double> known) {
  using namespace std::numbers;
  std::vector<double> bases = {pi, e, ln2, ln10, sqrt2, std::sqrt(2 / pi), std::sqrt(2 * pi), 0.044715, 1.702, 3, 6};
  bases.insert(bases.end(), known.begin(), known.end());
  std::set<double> all;
  for (const double base : bases) {
    if (base > 0) all.insert({base, 1 / base, 2 * base, base / 2, std::sqrt(base), 1 / std::sqrt(base)});
  }
  return all;
}

struct Slip {
  std::string_view function;  ///< The one that was meant.
  bool swaps = false;
  std::string text;
};

std::vector<Slip> slips_of(std::string_view function, std::size_t operands) {
  static const std::vector<std::vector<std::string_view>> families = {{"add", "sub", "mul", "div"},
                                                                      {"exp", "exp2", "expm1"},
                                                                      {"log", "log2", "log10", "log1p"},
                                                                      {"sqrt", "rsqrt", "reciprocal"},
                                                                      {"sin", "cos"},
                                                                      {"tanh", "erf"},
                                                                      {"abs", "neg"}};
  std::vector<Slip> slips;
  for (const auto& family : families) {
    if (operands > 2 || std::ranges::count(family, function) == 0) continue;
    if (function == "sub" || function == "div") slips.push_back({function, true, "with its operands swapped"});
    for (const std::string_view other : family) {
      if (other != function) slips.push_back({other, false, fmt::format("with {} in its place", other)});
    }
    slips.insert(slips.end(), {{"cast", false, "without it"}, {"cast", true, "without it"}});
  }
  return slips;
}

class FormulaInquiry : Inquiry {
 public:
  FormulaInquiry(const Inquiry& inquiry, std::span<const double> known) : Inquiry(inquiry), known_(known) {}

  [[nodiscard]] Blame run() const {
    for (const auto find :
         {&FormulaInquiry::wrong_rounding_rule, &FormulaInquiry::wrong_constant, &FormulaInquiry::missing_term,
          &FormulaInquiry::misplaced_term, &FormulaInquiry::outside_domain, &FormulaInquiry::wrong_operation,
          &FormulaInquiry::nearest_constant}) {
      if (std::optional<Blame> found = (this->*find)()) return *std::move(found);
    }
    return {Cause::kFormula,
            {},
            fmt::format("Even without any rounding the kernel gives {:.9Lg}, and not {:.9Lg}. So its "
                        "formula, its indices or its padding differ from the reference's.",
                        last_.exact, wrong_.expected)};
  }

 private:
  struct Constant {
    std::size_t site;
    float value;
    auto operator<=>(const Constant&) const = default;
  };

  /// For a guess among many, which must not fit by chance when the error is large.
  [[nodiscard]] bool is_met(Real value) const {
    return is_right(value, 0.02) && std::abs(value - wrong_.expected) <= 0.01 * std::abs(wrong_.expected);
  }

  [[nodiscard]] std::optional<Blame> wrong_rounding_rule() const {
    for (const Step& step : steps_) {
      const std::string& rule = site_of(step).function;
      // A whole number stays as it is, but floor may have been given a tie plus a half.
      if (!rounds_to_whole(rule) || (step.operands[0].value == step.actual && rule != "floor")) continue;
      for (const Real shift : {Real{1}, Real{-1}}) {
        const Real value =
            derivation_.exact_with([&](const Step& each, std::vector<Real>& operands, std::string_view& function) {
              if (&each != &step) return;
              operands = {step.exact + shift};
              function = "cast";
            });
        if (!is_right(value)) continue;
        return Blame{Cause::kRoundingRule, step.node,
                     fmt::format("It makes {:g} of {:.9g} by {}, where the reference's rule gives {:g}.",
                                 as_double(step.actual), step.operands[0].value, rule, as_double(step.exact + shift))};
      }
    }
    return std::nullopt;
  }

  /// The scalars that come from nowhere on the tape, each with a step that uses it.
  [[nodiscard]] std::map<Constant, const Step*> constants() const {
    constexpr std::size_t kMost = 64;
    std::map<Constant, const Step*> found;
    for (const Step& step : steps_) {
      for (std::size_t place = 0; place < step.operands.size() && found.size() < kMost; ++place) {
        const auto [value, source] = step.operands[place];
        const bool is_picked = site_of(step).function == "pick" && tape_.instruction_of(step.node).header.along == 0;
        if (source == kNoNode && value != 0 && std::isfinite(value) &&
            (is_scalar(step, place) || (is_picked && is_scalar_pick(step))))
          found.emplace(Constant{step.site, value}, &step);
      }
    }
    return found;
  }

  [[nodiscard]] bool is_scalar_pick(const Step& step) const {
    return std::ranges::any_of(tape_.instruction_of(step.node).operands, [&](const std::vector<Operand>& operand) {
      return operand.size() == 1 && operand[0].value == step.actual;
    });
  }

  [[nodiscard]] Real exact_with_constant(Constant constant, Real other) const {
    return derivation_.exact_with([&](const Step& step, std::vector<Real>& operands, std::string_view& /*function*/) {
      for (std::size_t place = 0; step.site == constant.site && place < operands.size(); ++place) {
        if (step.operands[place].source == kNoNode && step.operands[place].value == constant.value)
          operands[place] = other;
      }
    });
  }

  /// One that, put right by a number of the reference's, gives the expected value.
  [[nodiscard]] std::optional<Blame> wrong_constant() const {
    std::optional<Blame> best;
    Real least = HUGE_VALL;
    for (const auto& [constant, step] : constants()) {
      const double size = std::abs(constant.value);
      for (const double right : with_variants(known_)) {
        const bool is_own = std::ranges::count(known_, right) > 0;
        const bool is_near =
            std::abs(right - size) < (is_own ? 0.5 : 0.05) * right || (is_own && size < 0.02 && right < 0.02);
        if (!is_near || static_cast<float>(right) == size) continue;
        const Real value = exact_with_constant(constant, std::copysign(right, constant.value));
        if (!is_right(value, 0.05) || std::abs(value - wrong_.expected) >= least) continue;
        least = std::abs(value - wrong_.expected);
        best = {Cause::kConstant, step->node,
                fmt::format("It takes {:.7g}, where {:.10g} gives the right value.", size, right), size, right};
      }
    }
    return best;
  }

  /// An epsilon that the reference has under a root, a logarithm or a division.
  [[nodiscard]] std::optional<Blame> missing_term() const {
    std::map<std::size_t, const Step*> guarded;
    for (const Step& step : steps_) {
      for (const char* function : {"sqrt", "rsqrt", "log", "div", "reciprocal"}) {
        if (site_of(step).function == function) guarded.emplace(step.site, &step);
      }
    }
    for (const auto& [site, step] : guarded) {
      for (const double term : known_) {
        const auto add = [&, at = site](const Step& each, std::vector<Real>& operands, std::string_view& /*function*/) {
          if (each.site == at) operands.back() += term;
        };
        if (term > 0 && term < 0.02 && is_right(derivation_.exact_with(add), 0.05))
          return Blame{Cause::kMissingTerm, step->node, fmt::format("Its operand lacks the term {:g}.", term), 0, term};
      }
    }
    return std::nullopt;
  }

  /// f(a + c) for f(a) + c, or the reverse.
  [[nodiscard]] std::optional<Blame> misplaced_term() const {
    std::set<std::pair<std::size_t, std::size_t>> tried;
    for (const Step& user : steps_) {
      for (const Operand& operand : user.operands) {
        const Step* source = derivation_.step_of(operand.source);
        if (source == nullptr || !tried.emplace(source->site, user.site).second) continue;
        const bool is_inside = user.operands.size() == 1;
        const Step& sum = is_inside ? *source : user;
        const Step& function = is_inside ? user : *source;
        if (site_of(sum).function != "add" || sum.operands.size() != 2 || function.operands.size() != 1) continue;
        const std::size_t place = is_scalar(sum, 1) ? 1 : 0;
        const Real term = sum.operands[place].value;
        const auto move = [&](const Step& each, std::vector<Real>& operands, std::string_view& name) {
          if (each.site == sum.site) operands[place] = 0;
          if (each.site != function.site) return;
          operands = {is_inside ? compute_exactly(name, operands).value_or(NAN) + term : operands[0] + term};
          if (is_inside) name = "cast";
        };
        if (!is_scalar(sum, place) || !is_met(derivation_.exact_with(move))) continue;
        return Blame{Cause::kMisplacedTerm, sum.node,
                     fmt::format("It adds {:g} {} {}, where the other order gives the right value.", as_double(term),
                                 is_inside ? "before" : "after", site_of(function).name)};
      }
    }
    return std::nullopt;
  }

  /// A clamp that was reached, at most so many steps before.
  [[nodiscard]] const Step* bound_before(const Step& step, int most_steps) const {
    for (const Operand& operand :
         std::span(step.operands).first(step.operands.size() <= 2 ? step.operands.size() : 0)) {
      const Step* source = most_steps > 0 ? derivation_.step_of(operand.source) : nullptr;
      if (source == nullptr) continue;
      if (site_of(*source).function == "pick" && is_scalar_pick(*source)) return source;
      if (const Step* found = bound_before(*source, most_steps - 1)) return found;
    }
    return nullptr;
  }

  /// Where a NaN or an infinity that should not be there begins, as at log(0) or 0 / 0.
  [[nodiscard]] std::optional<Blame> outside_domain() const {
    if (std::isfinite(last_.actual)) return std::nullopt;
    const Step* step = &last_;
    for (const Step* source = step; source != nullptr;) {
      step = std::exchange(source, nullptr);
      for (const Operand& operand : step->operands) {
        const Step* before = std::isfinite(operand.value) ? nullptr : derivation_.step_of(operand.source);
        if (before != nullptr && (source == nullptr || std::isnan(operand.value))) source = before;
      }
    }
    std::vector<float> values(step->operands.size());
    std::ranges::transform(step->operands, values.begin(), &Operand::value);
    if (values.size() > 2 || std::ranges::any_of(values, [](float value) { return std::isnan(value); }))
      return std::nullopt;
    if (const Step* bound = bound_before(*step, 3)) {
      return Blame{Cause::kDomain, bound->node,
                   fmt::format("Its bound is {:.9Lg} in {}, which does not keep {} at line {} from giving {:g}.",
                               bound->actual, dtype_name(site_of(*bound).dtype), site_of(*step).name,
                               site_of(*step).line, as_double(step->actual))};
    }
    return Blame{Cause::kDomain, step->node,
                 fmt::format("It makes {:g} of {:g}, and that reaches the result.", as_double(step->actual),
                             fmt::join(values, " and "))};
  }

  /// One that gives the expected value if it is left out, has its operands swapped, or is a related function.
  [[nodiscard]] std::optional<Blame> wrong_operation() const {
    constexpr std::size_t kMostWork = 2'000'000;
    std::map<std::size_t, const Step*> by_site;
    for (const Step& step : steps_) by_site.emplace(step.site, &step);
    if (by_site.size() * steps_.size() > kMostWork) return std::nullopt;
    for (const auto& [site, step] : by_site) {
      for (const Slip& slip : slips_of(site_of(*step).function, step->operands.size())) {
        const auto undo = [&, at = site](const Step& each, std::vector<Real>& operands, std::string_view& function) {
          if (each.site != at) return;
          if (slip.swaps) std::ranges::reverse(operands);
          if (slip.function == "cast") operands.resize(1);
          function = slip.function;
        };
        if (is_met(derivation_.exact_with(undo)))
          return Blame{Cause::kWrongOperation, step->node, fmt::format("The value is right {}.", slip.text)};
      }
    }
    return std::nullopt;
  }

  /// One that has many digits, and would be right with a small change.
  [[nodiscard]] std::optional<Blame> nearest_constant() const {
    constexpr Real kNudge = 1e-6L;
    std::optional<Blame> best;
    Real least = 0.02;
    for (const auto& [constant, step] : constants()) {
      const Real slope = (exact_with_constant(constant, constant.value * (1 + kNudge)) - last_.exact) / kNudge;
      const Real change = (wrong_.expected - last_.exact) / slope;
      if (!(std::abs(change) < least) || constant.value * 16 == std::round(constant.value * 16)) continue;
      least = std::abs(change);
      best = {Cause::kConstant, step->node,
              fmt::format(
                  "It takes the scalar {:.7g}, where about {:.7Lg} would give the right value. Check how that is made.",
                  constant.value, constant.value * (1 + change)),
              std::abs(constant.value)};
    }
    return best;
  }

  std::span<const double> known_;
};

}  // namespace

Blame find_formula_fault(const Inquiry& inquiry, std::span<const double> known) {
  return FormulaInquiry(inquiry, known).run();
}

}  // namespace cairn::generate::precision
