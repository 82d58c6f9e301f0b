// The second pass over an output that failed.
#pragma once

#include "verify/diagnosis.h"
#include "verify/finding.h"
#include "verify/operands.h"

namespace cairn::verify {

/// `blocks` is the number of blocks of the launch, or 0 if unknown.
[[nodiscard]] Diagnosis diagnose(const Operands& operands, const Tolerance& tolerance, std::uint32_t blocks);

}  // namespace cairn::verify
