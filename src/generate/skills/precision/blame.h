// From the derivation of a wrong element to the operation that is at fault.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "eval/numerics/derivation.h"

namespace cairn::generate::precision {

using eval::numerics::Real;

/// One of the elements that the judge found worst.
struct Wrong {
  std::string index;
  float actual = 0;
  Real expected = 0;
  Real ulps = 0;
};

enum class Cause : std::uint8_t {
  kOverflow,
  kNarrow,
  kTruncation,
  kApproximation,
  kCancellation,
  kAccumulation,
  kAmplification,
  kRoundingRule,
  kConstant,
  kMissingTerm,
  kMisplacedTerm,
  kDomain,
  kWrongOperation,
  kFillValue,
  kFormula,
};

[[nodiscard]] std::string_view cause_name(Cause cause);

struct Blame {
  Cause cause = Cause::kFormula;
  std::optional<eval::numerics::Node> node;  ///< The suspect's result.
  std::string explanation;
  double wrong_constant = 0;
  double right_constant = 0;  ///< Also the missing term. 0 if it is not known.
};

/// `known` are the numbers in the task's reference and its case.
[[nodiscard]] Blame assign_blame(const eval::numerics::Tape& tape, const eval::numerics::Derivation& derivation,
                                 const Wrong& wrong, std::span<const double> known);

}  // namespace cairn::generate::precision
