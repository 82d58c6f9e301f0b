// Whether one case can be trusted to tell a right kernel from a wrong one.
#pragma once

#include "eval/vet/remarks.h"
#include "eval/vet/trial.h"

namespace cairn::eval::vet {

inline constexpr const char* kCannotTell = "cannot_tell";

/// The remarks have no case id. Throws Failure if the reference does not run.
[[nodiscard]] std::vector<Remark> check_case(const Subject& subject, const task::Case& of, std::uint32_t seed);

}  // namespace cairn::eval::vet
