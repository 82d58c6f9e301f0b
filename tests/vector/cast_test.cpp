// Every pair of types that Cast has, in every rounding mode.
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using enum RoundMode;
using Modes = std::vector<RoundMode>;
using Invoke = void (*)(const Shape&, const Operands&, RoundMode);

constexpr Real kScale = 0.375;

std::uint64_t converted(Element to, Element from, Real x, RoundMode mode) {
  if (to == Element::kHalf && from == Element::kInt32)
    return encode(to, rounded(Element::kFloat, rounded(Element::kFloat, x) * kScale));
  return to == from ? encode(to, to_whole(x, mode) + 0) : encode(to, x, mode);
}

void check_shape(const Shape& shape, const Operands& in, RoundMode mode, Invoke invoke) {
  SCOPED_TRACE(::testing::Message() << sdk::element_name(in.a.type) << " to " << sdk::element_name(in.dst.type)
                                    << ", mode " << static_cast<int>(mode));
  Image expected = in.image;
  shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {
    expected.set(in.dst, converted(in.dst.type, in.a.type, in.image.value(in.a, lane, repeat), mode), lane, repeat);
  });
  expect_result(in.image, [&] { SetDeqScale(half(kScale)), invoke(shape, in, mode); }, expected);
}

/// Every value of a type of up to 16 bits; of a wider one, random values and those around each kind of tie.
void check_values(Element to, Element from, std::size_t lanes, const Modes& modes, Invoke invoke) {
  std::mt19937_64 random(4);
  const std::size_t total = element_bits(from) <= 16 ? std::max<std::size_t>(all_ones(from) + 1, lanes) : 8192;
  Shape shape(Shape::kCount, lanes, random);
  shape.count = std::min<std::size_t>(total, element_bits(from) <= 16 ? 16384 : 8192);
  shape.repeats = shape.count / lanes;
  Operands in(shape, to, from, random);
  in.a.address = kImageBytes / 2;
  for (std::size_t first = 0; first < total; first += shape.count) {
    for (std::size_t i = 0; i < shape.count; ++i) {
      std::uint64_t bits = element_bits(from) <= 16 ? first + i : random_bits(from, random);
      if (element_bits(from) > 16 && i % 2 == 0) {
        const std::uint64_t tie = std::uint64_t{1} << random() % (element_bits(from) - 8);
        bits = ((bits & -tie) | tie) + random() % 3 - 1;
      }
      in.image.set(in.a, bits & all_ones(from), i);
    }
    for (const RoundMode mode : modes) check_shape(shape, in, mode, invoke);
  }
}

template <class From, class To>
void check(const Modes& modes) {
  const Invoke invoke = [](const Shape& shape, const Operands& in, RoundMode mode) {
    if (shape.form == Shape::kCount) return Cast(at<To>(in.dst.address), at<From>(in.a.address), mode, shape.count);
    shape.call([&](auto mask, int repeats, auto sets) {
      Cast<To, From, sets.value>(at<To>(in.dst.address), at<From>(in.a.address), mode, mask, repeats, in.unary());
    });
  };
  check_values(kElement<To>, kElement<From>, kLanes<To, From>, modes, invoke);
  const bool pairs = kElement<To> == Element::kInt4 || kElement<From> == Element::kInt4;
  for_each_shape(
      kLanes<To, From>, 2,
      [&](const Shape& shape, std::mt19937_64& random) {
        check_shape(shape, Operands(shape, kElement<To>, kElement<From>, random), modes[random() % modes.size()],
                    invoke);
      },
      pairs);
}

Modes directed(Modes others = {}) {
  others.insert(others.end(), {CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC});
  return others;
}

TEST(Cast, FromSmallIntegers) {
  check<int4b_t, half>({CAST_NONE});
  check<std::int8_t, half>({CAST_NONE});
  check<std::uint8_t, half>({CAST_NONE});
  check<std::int16_t, half>(directed({CAST_NONE}));
  check<std::int16_t, float>({CAST_NONE});
}

TEST(Cast, FromHalf) {
  check<half, int4b_t>(directed({CAST_NONE}));
  check<half, std::int8_t>(directed({CAST_NONE}));
  check<half, std::uint8_t>(directed({CAST_NONE}));
  check<half, std::int16_t>(directed());
  check<half, std::int32_t>(directed());
  check<half, float>({CAST_NONE});
}

TEST(Cast, FromBFloat16) {
  check<bfloat16_t, std::int32_t>(directed());
  check<bfloat16_t, float>({CAST_NONE});
}

TEST(Cast, FromWideIntegers) {
  check<std::int32_t, std::int16_t>({CAST_NONE});
  check<std::int32_t, half>({CAST_NONE, CAST_FLOOR});
  check<std::int32_t, float>(directed({CAST_NONE}));
  check<std::int32_t, std::int64_t>({CAST_NONE});
  check<std::int64_t, std::int32_t>({CAST_NONE});
  check<std::int64_t, float>(directed());
}

TEST(Cast, FromFloat) {
  check<float, std::int16_t>(directed());
  check<float, half>(directed({CAST_NONE, CAST_ODD}));
  check<float, bfloat16_t>(directed());
  check<float, std::int32_t>(directed());
  check<float, float>(directed());
  check<float, std::int64_t>(directed());
}

/// Kernels save UB in these two ways, and the chip gives the right values.
TEST(Cast, InPlaceWhenWritesTrailReads) {
  constexpr std::size_t kCount = 1008;
  const Place halves{0, Element::kHalf}, upper_halves{2 * kCount, Element::kHalf};
  Image before;
  for (std::size_t i = 0; i < kCount; ++i) before.set(upper_halves, encode(Element::kHalf, i), i);
  on_each_target([&] {
    const Image result = before.after([&] {
      Cast(at<float>(0), at<half>(upper_halves.address), CAST_NONE, kCount);
      Cast(at<half>(0), at<float>(0), CAST_NONE, kCount);
    });
    for (std::size_t i = 0; i < kCount; ++i) ASSERT_EQ(result.value(halves, i), i);
  });
}

TEST(Cast, AFewRepeatsWidenInPlace) {
  std::mt19937_64 random(2);
  Image image;
  image.randomise({0, Element::kUInt8}, 2048, random);
  Image expected = image;
  for (std::size_t i = 0; i < 530; ++i)
    expected.set({0, Element::kHalf}, encode(Element::kHalf, image.value({0, Element::kUInt8}, i)), i);
  expect_result(image, [] { Cast(at<half>(0), at<std::uint8_t>(0), RoundMode::CAST_NONE, 530); }, expected, "overlap");
}

}  // namespace
}  // namespace cairn::testing
