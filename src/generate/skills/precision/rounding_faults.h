// Faults of a right formula: a dtype's range, and its roundings.
#pragma once

#include "generate/skills/precision/inquiry.h"

namespace cairn::generate::precision {

/// Empty if the element would be wrong in exact arithmetic too.
[[nodiscard]] std::optional<Blame> find_rounding_fault(const Inquiry& inquiry);

/// What one site's rounding did to the element.
struct Share {
  const eval::numerics::Step* worst = nullptr;  ///< The step that added most.
  Real error = 0;
  std::size_t steps = 0;
};

/// The largest first.
[[nodiscard]] std::vector<Share> shares_of(const eval::numerics::Derivation& derivation);

}  // namespace cairn::generate::precision
