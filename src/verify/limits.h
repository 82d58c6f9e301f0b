// The numbers that the standards attach to each dtype.
#pragma once

#include <optional>

#include "tensor/dtype.h"

namespace cairn::verify {

/// Added to |golden| in every relative error.
inline constexpr double kDenominatorOffset = 1e-7;

/// An element is an error when its relative error passes this many thresholds.
inline constexpr double kThresholdsPerError = 10;

struct Limits {
  double threshold;           ///< t: the default, or the task's override.
  double small_bound;         ///< S: goldens below it are judged by absolute error.
  double small_error;         ///< E: that error.
  double cancellation_bound;  ///< C.
  double epsilon;             ///< The step between values in [1, 2).
  double least_normal;
  double largest;

  /// The step between values of the dtype at `magnitude`.
  [[nodiscard]] double ulp(double magnitude) const;
};

[[nodiscard]] Limits limits_of(DType dtype, std::optional<double> threshold = {});

/// Both cannbot profiles, as two bounds on d = |actual - golden|, with g = |golden|.
struct CannbotLimits {
  /// Every element needs d <= max(cap, cap_ulps ULP, atol + rtol * g).
  double atol;
  double rtol;
  double cap;
  double cap_ulps;
  /// Selects the first profile, which matches elements as the official regions do and also bounds MERE.
  /// In the second an element matches if d <= atol + rtol * g.
  bool three_tests;
  int least_matched_percent;
};

[[nodiscard]] CannbotLimits cannbot_limits_of(DType dtype, bool newer_rule);

}  // namespace cairn::verify
