#include "generate/skills/precision/blame.h"

#include <array>

#include "generate/skills/precision/formula_faults.h"
#include "generate/skills/precision/rounding_faults.h"

namespace cairn::generate::precision {

std::string_view cause_name(Cause cause) {
  constexpr std::array kNames = {"overflow",       "narrow_type",   "truncation",      "approximation", "cancellation",
                                 "accumulation",   "amplification", "rounding_rule",   "constant",      "missing_term",
                                 "misplaced_term", "domain",        "wrong_operation", "fill_value",    "formula"};
  return kNames.at(static_cast<std::size_t>(cause));
}

Blame assign_blame(const eval::numerics::Tape& tape, const eval::numerics::Derivation& derivation, const Wrong& wrong,
                   std::span<const double> known) {
  const Inquiry inquiry(tape, derivation, wrong);
  const std::optional<Blame> of_rounding = find_rounding_fault(inquiry);
  return of_rounding ? *of_rounding : find_formula_fault(inquiry, known);
}

}  // namespace cairn::generate::precision
