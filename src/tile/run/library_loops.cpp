// The rarer functions of floats: the C library's in double, rounded once.
#include <boost/math/special_functions/erf.hpp>
#include <cmath>
#include <limits>

#include "tile/run/loops.h"

namespace cairn::tile {
namespace {

double inverse_erf(double x) {
  if (std::abs(x) < 1) return boost::math::erf_inv(x);
  return std::abs(x) == 1 ? x * std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
}

double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);  // lgamma writes to a global.
}

double bessel_i0(double x) {
  constexpr double kPastFloat = 100;
  return std::isnan(x) ? x : std::cyl_bessel_i(0.0, std::min(std::abs(x), kPastFloat));
}

template <double (*kFunction)(double)>
void unary(LoopOperands lanes) {
  auto* const to = reinterpret_cast<float*>(lanes.to);
  for (std::size_t i = 0; i < lanes.count; ++i) to[i] = static_cast<float>(kFunction(*lanes.at<float>(0, i)));
}

template <class Real, Real (*kFunction)(Real, Real)>
void binary(LoopOperands lanes) {
  auto* const to = reinterpret_cast<float*>(lanes.to);
  for (std::size_t i = 0; i < lanes.count; ++i) {
    to[i] = static_cast<float>(kFunction(*lanes.at<float>(0, i), *lanes.at<float>(1, i)));
  }
}

constexpr auto kLoops = std::to_array<std::pair<Op, Loop>>({
    {Op::kRem, binary<float, fmodf>},
    {Op::kPow, binary<double, pow>},
    {Op::kAtan2, binary<double, atan2>},
    {Op::kHypot, binary<double, hypot>},
    {Op::kCopysign, binary<float, copysignf>},
    {Op::kNextafter, binary<float, nextafterf>},
    {Op::kExpm1, unary<expm1>},
    {Op::kLog2, unary<log2>},
    {Op::kLog10, unary<log10>},
    {Op::kLog1p, unary<log1p>},
    {Op::kCbrt, unary<cbrt>},
    {Op::kFloor, unary<floor>},
    {Op::kCeil, unary<ceil>},
    {Op::kTrunc, unary<trunc>},
    {Op::kRint, unary<rint>},
    {Op::kRound, unary<round>},
    {Op::kSin, unary<sin>},
    {Op::kCos, unary<cos>},
    {Op::kTan, unary<tan>},
    {Op::kAsin, unary<asin>},
    {Op::kAcos, unary<acos>},
    {Op::kAtan, unary<atan>},
    {Op::kSinh, unary<sinh>},
    {Op::kCosh, unary<cosh>},
    {Op::kTanh, unary<tanh>},
    {Op::kAsinh, unary<asinh>},
    {Op::kAcosh, unary<acosh>},
    {Op::kAtanh, unary<atanh>},
    {Op::kErf, unary<erf>},
    {Op::kErfc, unary<erfc>},
    {Op::kErfinv, unary<inverse_erf>},
    {Op::kGamma, unary<tgamma>},
    {Op::kLgamma, unary<log_gamma>},
    {Op::kBesselI0, unary<bessel_i0>},
});

}  // namespace

Loop find_library_loop(Op op) { return std::ranges::find(kLoops, op, &std::pair<Op, Loop>::first)->second; }

}  // namespace cairn::tile
