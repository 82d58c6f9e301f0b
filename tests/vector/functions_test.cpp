// The accuracy of the functions of one value: for every half, and for floats from the whole range.
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;

constexpr std::size_t kBatch = 32768;

/// Expects `apply`, which works in place, to give the same bits on each target, within `max_ulps` of `exact`.
template <class T>
void check(void (*apply)(const LocalTensor<T>&, const LocalTensor<T>&, std::int32_t, sdk::Site),
           double (*exact)(double), double max_ulps) {
  const Place place{0, kElement<T>};
  std::mt19937_64 random(3);
  for (const std::size_t batch : {0, 1}) {
    Image before;
    for (std::size_t i = 0; i < kBatch; ++i) {
      const double near_one = 1 + (static_cast<double>(i) - 16000) / 32768, in_range_of_exp = i / 160.0 - 110;
      const std::uint64_t spread = i % 2 == 0 ? random() >> (32 + i % 32) : random_bits(place.type, random);
      before.set(place,
                 sizeof(T) == 2 ? batch * kBatch + i
                 : batch == 0   ? spread
                                : encode(place.type, i % 2 == 0 ? near_one : in_range_of_exp),
                 i);
    }
    const auto kernel = [&] { apply(at<T>(0), at<T>(0), kBatch, sdk::Site()); };
    const Image result = before.after(kernel);
    expect_result(before, kernel, result);
    for (std::size_t i = 0; i < kBatch; ++i) {
      const Real x = before.value(place, i), wanted = exact(x), got = result.value(place, i);
      if (result.bits(place, i) == encode(place.type, wanted)) continue;
      const int exponent = std::max(std::ilogb(wanted), 1 - exponent_bias(place.type));
      ASSERT_LT(std::ldexp(std::abs(got - wanted), fraction_bits(place.type) - exponent), max_ulps)
          << x << " gave " << got;
    }
  }
}

/// The rule of Arm's FRECPE, in integers.
double reciprocal_by_table(double x) {
  if (!std::isfinite(x) || x == 0) return 1 / x;
  int exponent = 0;
  const int entry = static_cast<int>(std::frexp(std::abs(x), &exponent) * 512) * 2 + 1;
  const int estimate = ((1 << 19) / entry + 1) / 2;
  return std::copysign(std::ldexp(estimate, -8 - exponent), x);
}

/// The rule of Arm's FRSQRTE, in integers.
double rsqrt_by_table(double x) {
  if (!std::isfinite(x) || x <= 0) return 1 / std::sqrt(x);
  int exponent = 0;
  std::int64_t entry = static_cast<int>(std::frexp(x, &exponent) * 256) * 2 + 1, root = 0;
  exponent % 2 != 0 ? ++exponent : entry *= 2;
  for (int bit = 1024; bit != 0; bit /= 2) root += entry * (root + bit) * (root + bit) < 1 << 28 ? bit : 0;
  const std::int64_t estimate = (root + 1) / 2;
  return std::ldexp(estimate, -8 - exponent / 2);
}

template <class T>
void check_all(double max_ulps) {
  check<T>(Exp<T>, [](double x) { return std::exp(x); }, max_ulps);
  check<T>(Ln<T>, [](double x) { return std::log(x); }, max_ulps);
  check<T>(Sqrt<T>, [](double x) { return std::sqrt(x); }, 0);
  check<T>(Abs<T>, [](double x) { return std::abs(x); }, 0);
  check<T>(Relu<T>, [](double x) { return x <= 0 ? 0 : x; }, 0);
  check<T>(Reciprocal<T>, reciprocal_by_table, 0);
  check<T>(Rsqrt<T>, rsqrt_by_table, 0);
}

TEST(Functions, EveryHalf) { check_all<half>(0.501); }
TEST(Functions, Floats) { check_all<float>(1); }

/// Inputs and outputs of the chip, as its documentation prints them.
TEST(Functions, EstimatesMatchTheChip) {
  const Place place{0, Element::kHalf};
  constexpr Real kPairs[][2] = {{-7.152, -0.1396}, {-7.24, -0.1382}, {1.771, 0.5645}, {-1.339, -0.748}, {4.473, 0.2231},
                                {0.8335, 1.094},   {2.2, 0.676},     {2.672, 0.6113}, {2.312, 0.6562},  {5.36, 0.4316}};
  Image before, expected;
  for (std::size_t i = 0; i < std::size(kPairs); ++i) {
    before.set(place, encode(place.type, kPairs[i][0]), i / 5 * 16 + i % 5);
    expected.set(place, encode(place.type, kPairs[i][1]), i / 5 * 16 + i % 5);
  }
  expect_result(
      before, [] { Reciprocal(at<half>(0), at<half>(0), 5), Rsqrt(at<half>(32), at<half>(32), 5); }, expected);
}

}  // namespace
}  // namespace cairn::testing
