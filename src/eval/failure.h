// Why a case ended before its values could pass.
#pragma once

#include <stdexcept>
#include <string>

#include "eval/result.h"

namespace cairn::eval {

struct Failure : std::runtime_error {
  Failure(Outcome cause, const std::string& message, std::string more = "")
      : std::runtime_error(message), outcome(cause), details(std::move(more)) {}

  Outcome outcome;
  std::string details;
};

}  // namespace cairn::eval
