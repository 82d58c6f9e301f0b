// Faults of the formula itself. Each guess changes the derivation, and counts if that gives the expected value.
#pragma once

#include "generate/skills/precision/inquiry.h"

namespace cairn::generate::precision {

/// `known` is as for `assign_blame`. If no guess fits, the cause is kFormula.
[[nodiscard]] Blame find_formula_fault(const Inquiry& inquiry, std::span<const double> known);

}  // namespace cairn::generate::precision
