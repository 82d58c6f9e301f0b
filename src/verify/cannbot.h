// The cannbot standards on the values of one output.
#pragma once

#include <optional>

#include "verify/case.h"
#include "verify/exact_scan.h"
#include "verify/finding.h"
#include "verify/float_tally.h"
#include "verify/limits.h"

namespace cairn::verify {

class CannbotRule {
 public:
  /// `operands` must outlive the rule.
  CannbotRule(const Case& shown, const Operands& operands, bool newer_rule);

  /// What a floating scan of the candidate's dtype should tally for this rule, if that scan can serve it.
  [[nodiscard]] std::optional<CannbotLimits> shared_limits() const;

  /// `floats` is from a scan with shared_limits(), and `integers` from one with any tolerance.
  /// Scans again only if they do not hold the answer.
  [[nodiscard]] Finding judge(const CannbotTally* floats, const IntegerTally* integers) const;

 private:
  enum class Category : std::uint8_t { kNonCompute, kBool, kInteger, kQuantised, kFloat };

  [[nodiscard]] Finding judge_bits() const;
  [[nodiscard]] Finding judge_floats(const CannbotTally& tally) const;

  const Operands& operands_;
  DType reference_dtype_;
  Category category_;
  CannbotLimits limits_;
};

}  // namespace cairn::verify
