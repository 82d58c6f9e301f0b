// One standard's answer about the values of one output, and how to find the elements behind a failure.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "verify/verdict.h"

namespace cairn::verify {

/// An element is wrong if |actual - golden| passes `small_error` where |golden| < `small_bound`, and elsewhere
/// max(`absolute`, `relative` * |golden|). NaN must meet NaN.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
  double small_bound = 0;
  double small_error = 0;
  bool saturates = true;  ///< An infinity on one side stands for the dtype's largest value.
  bool bitwise = false;   ///< Compare bits instead.
};

struct Finding {
  Ruling ruling;
  std::optional<Tolerance> tolerance;  ///< Present if single elements are to blame.
};

[[nodiscard]] inline Ruling wrong_values(std::string message) {
  return {FailureType::kPrecisionMismatch, std::move(message)};
}

[[nodiscard]] inline Ruling wrong_structure(std::string message) {
  return {FailureType::kCompileRuntimeError, std::move(message)};
}

}  // namespace cairn::verify
