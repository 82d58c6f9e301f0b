#include "generate/skills/precision/inquiry.h"

#include <algorithm>
#include <cmath>

namespace cairn::generate::precision {

// The expected value was rounded to the output's dtype, so half of its last place is unknown.
bool Inquiry::is_right(Real value, Real share) const {
  if (!std::isfinite(wrong_.expected))
    return value == wrong_.expected || (std::isnan(value) && std::isnan(wrong_.expected));
  const Real error = std::abs(wrong_.actual - wrong_.expected);
  if (!std::isfinite(error)) return std::abs(value - wrong_.expected) <= 0.01 * std::abs(wrong_.expected) + 1e-30L;
  return std::abs(value - wrong_.expected) <= error * std::max(share, std::min<Real>(0.6 / wrong_.ulps, 0.6));
}

bool Inquiry::is_scalar(const Step& step, std::size_t place) const {
  const eval::numerics::Instruction& instruction = tape_.instruction_of(step.node);
  return instruction.header.along == 0 && step.operands.size() == instruction.operands.size() &&
         instruction.operands[place].size() == 1;
}

}  // namespace cairn::generate::precision
