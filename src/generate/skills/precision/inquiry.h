// One wrong element with its derivation, and what both searches for its cause ask of it.
#pragma once

#include <optional>
#include <span>

#include "generate/skills/precision/blame.h"

namespace cairn::generate::precision {

class Inquiry {
 public:
  using Step = eval::numerics::Step;

  Inquiry(const eval::numerics::Tape& tape, const eval::numerics::Derivation& derivation, const Wrong& wrong)
      : tape_(tape), derivation_(derivation), wrong_(wrong) {}

 protected:
  [[nodiscard]] const eval::numerics::Site& site_of(const Step& step) const { return tape_.sites()[step.site]; }
  /// Whether the value leaves at most that share of the element's error.
  [[nodiscard]] bool is_right(Real value, Real share = 0.25) const;
  /// Whether that operand of the step is one number for all lanes.
  [[nodiscard]] bool is_scalar(const Step& step, std::size_t place) const;

  const eval::numerics::Tape& tape_;
  const eval::numerics::Derivation& derivation_;
  const Wrong& wrong_;
  const std::vector<Step>& steps_ = derivation_.steps();
  const Step& last_ = steps_.back();
};

[[nodiscard]] inline double as_double(Real value) { return static_cast<double>(value); }

}  // namespace cairn::generate::precision
