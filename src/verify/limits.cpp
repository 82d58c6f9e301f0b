#include "verify/limits.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace cairn::verify {
namespace {

Limits default_limits(DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
      return {0x1p-10, 0x1p-11, 0x1p-16, 0x1p-5, 0x1p-10, 0x1p-14, 65504};
    case DType::kBFloat16:
      return {0x1p-7, 0x1p-8, 0x1p-16, 0x1p-3, 0x1p-7, FLT_MIN, 0x1.FEp127};
    case DType::kFloat8E4M3:
      return {0x1p-3, 0x1p-4, 0x1p-6, 0x1p-1, 0x1p-3, 0x1p-6, 448};
    case DType::kFloat8E5M2:
      return {0x1p-2, 0x1p-3, 0x1p-5, 1, 0x1p-2, 0x1p-14, 57344};
    case DType::kFloat64:
      return {0x1p-13, 0x1p-14, 0x1p-30, 0x1p-8, DBL_EPSILON, DBL_MIN, DBL_MAX};
    default:
      return {is_integer(dtype) ? 0 : 0x1p-13, 0x1p-14, 0x1p-30, 0x1p-8, FLT_EPSILON, FLT_MIN, FLT_MAX};
  }
}

CannbotLimits three_tests(double atol, double rtol) { return {atol, rtol, 0, 0, true, 90}; }
CannbotLimits two_tests(double atol, double rtol, double cap) { return {atol, rtol, cap, 32, false, 99}; }

}  // namespace

double Limits::ulp(double magnitude) const {
  return std::ldexp(epsilon, std::ilogb(std::clamp(magnitude, least_normal, largest)));
}

Limits limits_of(DType dtype, std::optional<double> threshold) {
  Limits limits = default_limits(dtype);
  limits.threshold = threshold.value_or(limits.threshold);
  return limits;
}

CannbotLimits cannbot_limits_of(DType dtype, bool newer_rule) {
  const CannbotLimits other = three_tests(1e-3, 0x1p-13);
  switch (dtype) {
    case DType::kFloat16:
      return newer_rule ? two_tests(0x1p-9, 0x1p-9, 0.1) : three_tests(9e-2, 0x1p-10);
    case DType::kBFloat16:
      return newer_rule ? two_tests(0x1p-6, 0x1p-6, 1) : three_tests(1e-1, 0x1p-7);
    case DType::kFloat32:
      return newer_rule ? two_tests(0x1p-16, 0x1p-10, 0.01) : other;
    case DType::kFloat8E4M3:
      return newer_rule ? two_tests(0x1p-4, 0x1p-2, 1) : other;
    case DType::kFloat8E5M2:
      return newer_rule ? two_tests(0x1p-3, 0x1p-1, 0.1) : other;
    default:
      return other;
  }
}

}  // namespace cairn::verify
