// Why a case ended before its values could pass.
#pragma once

#include <stdexcept>
#include <string>

#include "eval/result.h"

namespace cairn::eval {

struct Failure : std::runtime_error {
  Failure(Outcome cause, const std::string& message, std::string more = "")
      : std::runtime_error(message), outcome(cause), details(std::move(more)) {}

  /// A guard's refusal. `evidence` says what was seen.
  static Failure refusal(const char* row, Outcome cause, const std::string& evidence, std::string more = "") {
    Failure failure(cause, evidence, std::move(more));
    failure.guard = row;
    return failure;
  }

  Outcome outcome;
  std::string details;
  std::string guard;  ///< Its row in docs/guards.md, if a guard refused the case.
};

}  // namespace cairn::eval
