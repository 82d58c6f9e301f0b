#include "generate/skills/precision/rounding_faults.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/sorting.h"

namespace cairn::generate::precision {
namespace {

using namespace eval::numerics;

constexpr Real kMuchCancelled = 8;
constexpr std::size_t kLongChain = 8;

bool is_narrow(DType dtype) { return is_floating(dtype) && element_bytes(dtype) < 4; }
bool is_sum(const Site& site) { return site.function == "add" || site.function == "sum" || site.function == "fma"; }

class RoundingInquiry : Inquiry {
 public:
  explicit RoundingInquiry(const Inquiry& inquiry) : Inquiry(inquiry) {}

  [[nodiscard]] std::optional<Blame> run() const {
    // A wrapped integer may have sent a select the other way, which the exact value does not follow.
    if (const Step* step = out_of_range(); step != nullptr && (is_right(last_.exact) || !std::isfinite(last_.actual) ||
                                                               !is_floating(site_of(*step).dtype))) {
      return Blame{Cause::kOverflow, step->node,
                   fmt::format("It gives {:g} in {}, where the true result is {:.4Lg}.", as_double(step->actual),
                               dtype_name(site_of(*step).dtype), step->own_exact)};
    }
    if (is_right(last_.exact) && last_.exact != last_.actual) return of_rounding();
    return std::nullopt;
  }

 private:
  /// The first step whose result its dtype cannot hold. One that vanishes counts only if all is lost by it.
  [[nodiscard]] const Step* out_of_range() const {
    const auto find = [&](auto test) {
      const auto found = std::ranges::find_if(steps_, test);
      return found == steps_.end() ? nullptr : &*found;
    };
    if (const Step* step =
            find([](const Step& each) { return std::isinf(each.actual) && std::isfinite(each.own_exact); }))
      return step;
    const auto wraps = [&](const Step& each) {
      return element_bytes(site_of(each).dtype) <= 2 && !is_floating(site_of(each).dtype) &&
             std::abs(each.own_error()) > 200;
    };
    if (const Step* step = find(wraps)) return step;
    if (std::isfinite(last_.actual) && last_.actual != 0) return nullptr;
    return find([&](const Step& each) {
      return each.actual == 0 && each.own_exact != 0 && !rounds_to_whole(site_of(each).function);
    });
  }

  /// The formula is right, so rounding is at fault.
  [[nodiscard]] Blame of_rounding() const {
    const Share most = shares_of(derivation_).front();
    const Step& step = *most.worst;
    const Site& site = site_of(step);
    const Real own_ulps = std::abs(step.own_error()) / ulp_at(step.own_exact, site.dtype);
    if (site.function.starts_with("cast_"))
      return {Cause::kTruncation, step.node, "It does not round to the nearest value."};
    if (own_ulps > 8 && step.operands.size() <= 2 && !is_sum(site)) {
      return {Cause::kApproximation, step.node,
              fmt::format("It is an approximation, here off by {:.0Lf} ULP.", own_ulps)};
    }
    if (is_narrow(site.dtype) && &step != &last_) return of_narrow(most);
    if (is_sum(site) && most.steps >= 16 * kLongChain && chain_length(step) >= kLongChain && !cancels_after(step)) {
      return {Cause::kAccumulation, step.node,
              fmt::format("It adds {} terms in turn, and their errors add up.", most.steps)};
    }
    if (const Step* difference = cancellation()) {
      return {
          Cause::kCancellation, difference->node,
          fmt::format("Its terms are {:.3Lg} times its result, so the rounding of {} at line {} is all that is left.",
                      difference->cancellation, site.name, site.line)};
    }
    return {is_sum(site) && most.steps >= kLongChain ? Cause::kAccumulation : Cause::kAmplification, step.node,
            fmt::format("It rounds {:.12Lg} to {:.9Lg}, and what follows depends on the digits that are lost.",
                        step.own_exact, step.actual)};
  }

  /// Where values were narrowed on purpose, that is the root. Sums in a narrow accumulator are a fault of their own.
  [[nodiscard]] Blame of_narrow(const Share& most) const {
    const Site& site = site_of(*most.worst);
    const std::string_view dtype = dtype_name(site.dtype);
    if (std::abs(most.worst->own_error()) > 0.02 * std::abs(most.worst->own_exact)) {
      return {Cause::kOverflow, most.worst->node,
              fmt::format("Its result, {:.4Lg}, is too small for {}.", most.worst->own_exact, dtype)};
    }
    if (is_sum(site) && chain_length(*most.worst) >= 2)
      return {Cause::kNarrow, most.worst->node, fmt::format("It accumulates in {}.", dtype)};
    for (const Step& step : steps_) {
      const Site& cast = site_of(step);
      if (&step != &last_ && cast.function.starts_with("cast") && is_narrow(cast.dtype) &&
          !is_narrow(cast.operand_dtype) && step.operands.size() == 1 && step.weight != 0 &&
          (step.operands[0].source != kNoNode || !is_scalar(step, 0))) {
        return {Cause::kNarrow, step.node,
                fmt::format("It narrows a value to {} before the work is done.", dtype_name(cast.dtype))};
      }
    }
    return {Cause::kNarrow, most.worst->node, fmt::format("It computes in {}.", dtype)};
  }

  /// How many steps of its site feed each other, through it.
  [[nodiscard]] std::size_t chain_length(const Step& of) const {
    return std::ranges::count_if(steps_, [&](const Step& step) {
      return step.site == of.site && std::ranges::any_of(step.operands, [&](const Operand& operand) {
               const Step* source = derivation_.step_of(operand.source);
               return source != nullptr && source->site == of.site;
             });
    });
  }

  [[nodiscard]] bool cancels_after(const Step& step) const {
    const Step* difference = cancellation();
    return difference != nullptr && difference->site != step.site;
  }

  /// The difference that loses most, among those that much of the error passes through.
  [[nodiscard]] const Step* cancellation() const {
    const Real total = std::abs(last_.actual - last_.exact);
    const Step* found = nullptr;
    for (const Step& step : steps_) {
      const bool carries_error = !(std::abs(step.weight * (step.actual - step.exact)) < 0.3 * total);
      const bool has_error = step.actual != step.exact && std::isfinite(step.actual);
      if (step.cancellation >= kMuchCancelled && has_error && (carries_error || !std::isfinite(total)) &&
          (found == nullptr || step.cancellation > found->cancellation)) {
        found = &step;
      }
    }
    return found;
  }
};

}  // namespace

std::optional<Blame> find_rounding_fault(const Inquiry& inquiry) { return RoundingInquiry(inquiry).run(); }

std::vector<Share> shares_of(const Derivation& derivation) {
  const auto added = [](const Step& step) {
    const Real error = step.weight * step.own_error();
    return std::isfinite(error) ? error : 0;
  };
  std::map<std::size_t, Share> by_site;
  for (const Step& step : derivation.steps()) {
    Share& share = by_site[step.site];
    if (share.worst == nullptr || std::abs(added(step)) > std::abs(added(*share.worst))) share.worst = &step;
    share.error += added(step);
    ++share.steps;
  }
  std::vector<Share> shares;
  shares.reserve(by_site.size());
  for (const auto& [site, share] : by_site) shares.push_back(share);
  sort_stably(shares, [](const Share& share) { return std::abs(share.error); }, std::greater());
  return shares;
}

}  // namespace cairn::generate::precision
