#include "tensor/convert.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>
#include <cstring>

namespace cairn {
namespace {

struct Format {
  DType dtype;
  int fraction_bits;
  int bias;
  unsigned largest_code;
};

constexpr Format kFormats[] = {{DType::kFloat16, 10, 15, 0x7BFF},
                               {DType::kBFloat16, 7, 127, 0x7F7F},
                               {DType::kFloat8E4M3, 3, 7, 0x7E},
                               {DType::kFloat8E5M2, 2, 15, 0x7B}};

/// The value of a positive finite code, from the definition of the format.
double value_of(unsigned code, const Format& format) {
  const int exponent = code >> format.fraction_bits;
  const unsigned one = 1U << format.fraction_bits;
  return std::ldexp((code & (one - 1)) + (exponent > 0 ? one : 0),
                    std::max(exponent, 1) - format.bias - format.fraction_bits);
}

template <class Check>
void on_every_target(const Check& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Convert, ReadsEveryFiniteCodeFromAnUnalignedAddress) {
  on_every_target([] {
    for (const Format& format : kFormats) {
      const std::size_t width = element_bytes(format.dtype);
      std::vector<double> expected;
      std::vector<std::byte> bytes(1 + width * (format.largest_code + 1));
      for (unsigned code = 0; code <= format.largest_code; ++code) {
        std::memcpy(&bytes[1 + code * width], &code, width);
        expected.push_back(value_of(code, format));
      }
      std::vector<double> values(expected.size());
      read_elements({{format.dtype, {}}, &bytes[1]}, 0, values);
      EXPECT_TRUE(values == expected) << dtype_name(format.dtype);
    }
  });
}

TEST(Convert, RoundsToNearestWithTiesToEven) {
  on_every_target([] {
    for (const Format& format : kFormats) {
      std::vector<float> values;
      std::vector<float> expected;
      for (unsigned code = 0; code < format.largest_code; code += format.largest_code > 255 ? 7 : 1) {
        const auto low = static_cast<float>(value_of(code, format));
        const auto high = static_cast<float>(value_of(code + 1, format));
        const float middle = low + (high - low) / 2;
        values.insert(values.end(), {std::nextafter(middle, low), -middle, std::nextafter(middle, high)});
        expected.insert(expected.end(), {low, code % 2 == 0 ? -low : -high, high});
      }
      round_elements(values, format.dtype);
      EXPECT_TRUE(values == expected) << dtype_name(format.dtype);
    }
  });
}

TEST(Convert, DoublesNarrowByWayOfFloat32) {
  std::vector<double> values = {1 + 0x1p-11 + 0x1p-40, 65519.9999, 65519.0};
  round_elements(values, DType::kFloat16);
  EXPECT_EQ(values, (std::vector<double>{1, HUGE_VAL, 65504}));
}

TEST(Convert, Float8Overflow) {
  std::vector<float> saturating = {1e9, -INFINITY};
  std::vector<float> overflowing = {61440, -61439};
  round_elements(saturating, DType::kFloat8E4M3);
  round_elements(overflowing, DType::kFloat8E5M2);
  EXPECT_EQ(saturating, (std::vector<float>{448, -448}));
  EXPECT_EQ(overflowing, (std::vector<float>{INFINITY, -57344}));
}

TEST(Convert, FloatsBecomeIntegersByTruncation) {
  const std::vector<double> values = {2.9, -2.9, NAN, 1e30};
  std::vector<std::int64_t> integers(values.size());
  read_elements({{DType::kFloat64, {4}}, reinterpret_cast<const std::byte*>(values.data())}, 0, integers);
  EXPECT_EQ(integers, (std::vector<std::int64_t>{2, -2, INT64_MIN, INT64_MIN}));
}

TEST(Convert, IntegersKeepTheirSign) {
  const std::vector<std::byte> ones(8, std::byte{0xFF});
  const auto read = [&](DType dtype) { return read_element<double>({{dtype, {1}}, ones.data()}, 0); };
  for (const DType dtype : {DType::kInt8, DType::kInt16, DType::kInt32, DType::kInt64}) EXPECT_EQ(read(dtype), -1);
  for (const DType dtype : {DType::kUInt8, DType::kUInt16, DType::kUInt32, DType::kUInt64}) {
    EXPECT_EQ(read(dtype), std::ldexp(1, 8 * element_bytes(dtype)) - 1);
  }
  EXPECT_EQ(read(DType::kBool), 1);
}

}  // namespace
}  // namespace cairn
