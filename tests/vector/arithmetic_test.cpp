// Each element-wise instruction, in each form, against its formula.
#include "cairn/ascendc/tuple.h"
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;

/// One lane's inputs. `b` is the second source, or the scalar.
struct Lane {
  Element dst_type, src_type;
  Real a, b, old;

  /// A step in the source's type: floats round, integers wrap.
  [[nodiscard]] Real step(Real x) const {
    return is_float(src_type) ? rounded(src_type, x)
                              : decode(src_type, static_cast<std::int64_t>(x) & all_ones(src_type));
  }
  [[nodiscard]] std::int64_t whole_a() const { return static_cast<std::int64_t>(a); }
  [[nodiscard]] std::int64_t whole_b() const { return static_cast<std::int64_t>(b); }
};

using Formula = Real (*)(const Lane&);
using Invoke = void (*)(const Shape&, const Operands&);
enum class Second { kNone, kTensor, kScalar, kShift };

void check(const char* name, Element dst, Element src, Second second, Formula formula, Invoke invoke) {
  SCOPED_TRACE(std::string(name) + " of " + sdk::element_name(src) + " to " + sdk::element_name(dst));
  for_each_shape(
      2048 / std::max(element_bits(dst), element_bits(src)), 2, [&](const Shape& shape, std::mt19937_64& random) {
        Operands in(shape, dst, src, random);
        if (second == Second::kShift)
          in.scalar = std::clamp<int>(random() % (element_bits(src) + 9) - 4, 0, element_bits(src));
        Image expected = in.image;
        shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {
          const Real b = second == Second::kTensor ? in.image.value(in.b, lane, repeat) : decode(src, in.scalar);
          const Real result =
              formula({dst, src, in.image.value(in.a, lane, repeat), b, in.image.value(in.dst, lane, repeat)});
          expected.set(in.dst, encode(dst, result), lane, repeat);
        });
        expect_result(in.image, [&] { invoke(shape, in); }, expected);
      });
}

// CHECK(Name, Dst, Src, kind of second input, formula of `x`, params, template arguments, arguments after src0).
#define CHECK(name, T, U, second, formula, params, types, ...)                                        \
  check(                                                                                              \
      #name, kElement<T>, kElement<U>, Second::second, [](const Lane& x) -> Real { return formula; }, \
      [](const Shape& shape, const Operands& in) {                                                    \
        const auto dst = at<T>(in.dst.address);                                                       \
        const auto a = at<U>(in.a.address);                                                           \
        [[maybe_unused]] const auto b = at<U>(in.b.address);                                          \
        [[maybe_unused]] const auto scalar = from_bits<U>(in.scalar);                                 \
        if (shape.form == Shape::kCount) return name(dst, a, __VA_ARGS__ shape.count);                \
        shape.call([&](auto mask, int repeats, auto sets) {                                           \
          name<types(T, U), sets.value>(dst, a, __VA_ARGS__ mask, repeats, in.params());              \
        });                                                                                           \
      })
#define ONE_TYPE(T, U) T
#define TWO_TYPES(T, U) T, U
#define UNARY(name, T, formula) CHECK(name, T, T, kNone, formula, unary, ONE_TYPE, )
#define BINARY(name, T, formula) CHECK(name, T, T, kTensor, formula, binary, ONE_TYPE, b, )
#define SCALAR(name, T, formula) CHECK(name, T, T, kScalar, formula, unary, ONE_TYPE, scalar, )
#define SHIFT(name, T, formula) CHECK(name, T, T, kShift, formula, unary, ONE_TYPE, scalar, )
#define MIXED(name, T, U, formula) CHECK(name, T, U, kTensor, formula, binary, TWO_TYPES, b, )

template <class T>
void check_basic() {
  BINARY(Add, T, x.step(x.a + x.b));
  BINARY(Sub, T, x.step(x.a - x.b));
  BINARY(Mul, T, x.step(x.a * x.b));
  BINARY(Max, T, larger(x.a, x.b));
  BINARY(Min, T, smaller(x.a, x.b));
  SCALAR(Adds, T, x.step(x.a + x.b));
  SCALAR(Muls, T, x.step(x.a * x.b));
  SCALAR(Maxs, T, larger(x.a, x.b));
  SCALAR(Mins, T, smaller(x.a, x.b));
  if constexpr (!std::is_same_v<T, std::int16_t>) UNARY(Relu, T, larger(x.a, 0));
  if constexpr (!std::is_same_v<T, std::int32_t>) {
    BINARY(AddRelu, T, larger(x.step(x.a + x.b), 0));
    BINARY(SubRelu, T, larger(x.step(x.a - x.b), 0));
  }
}

TEST(Arithmetic, Int16) { check_basic<std::int16_t>(); }
TEST(Arithmetic, Int32) { check_basic<std::int32_t>(); }

template <class T, class U>
void check_accumulating() {
  MIXED(MulAddDst, T, U, rounded(x.dst_type, x.a * x.b) + x.old);
  CHECK(Axpy, T, U, kScalar, rounded(x.dst_type, x.a * x.b) + x.old, unary, TWO_TYPES, scalar, );
}

template <class T>
void check_floating() {
  check_basic<T>();
  check_accumulating<T, T>();
  BINARY(Div, T, x.a / x.b);
  UNARY(Abs, T, std::abs(x.a));
  UNARY(Sqrt, T, std::sqrt(x.a));
  SCALAR(LeakyRelu, T, std::signbit(x.a) ? x.a * x.b : x.a);
  BINARY(FusedMulAdd, T, x.step(x.a * x.old) + x.b);
  BINARY(MulAddRelu, T, larger(x.step(x.a * x.old) + x.b, 0));
  BINARY(FusedMulAddRelu, T, larger(x.step(x.a * x.old) + x.b, 0));
}

TEST(Arithmetic, Half) { check_floating<half>(); }
TEST(Arithmetic, Float) { check_floating<float>(); }

TEST(Arithmetic, MixedTypes) {
  check_accumulating<float, half>();
  MIXED(MulCast, std::int8_t, half, x.step(x.a * x.b));
  MIXED(MulCast, std::uint8_t, half, x.step(x.a * x.b));
  MIXED(AddReluCast, std::int8_t, half, larger(x.step(x.a + x.b), 0));
  MIXED(AddReluCast, std::int8_t, std::int16_t, larger(x.a + x.b, 0));
  MIXED(AddReluCast, half, float, larger(x.step(x.a + x.b), 0));
  MIXED(SubReluCast, std::int8_t, half, larger(x.step(x.a - x.b), 0));
  MIXED(SubReluCast, std::int8_t, std::int16_t, larger(x.a - x.b, 0));
  MIXED(SubReluCast, half, float, larger(x.step(x.a - x.b), 0));
}

Real shifted_left(const Lane& x) {
  const std::uint64_t shifted = static_cast<std::uint64_t>(x.whole_a()) << x.whole_b() & all_ones(x.src_type);
  if (is_unsigned(x.src_type)) return shifted;
  const std::uint64_t magnitude = all_ones(x.src_type) / 2;
  return decode(x.src_type, (shifted & magnitude) | (x.a < 0 ? magnitude + 1 : 0));
}

Real shifted_right_to_nearest(const Lane& x) {
  return std::floor(std::ldexp(x.a, -x.whole_b()) + (is_unsigned(x.src_type) ? 0 : 0.5L));
}

template <class T>
void check_logic() {
  SHIFT(ShiftLeft, T, shifted_left(x));
  SHIFT(ShiftRight, T, x.whole_a() >> x.whole_b());
  check("ShiftRight with rounding", kElement<T>, kElement<T>, Second::kShift, shifted_right_to_nearest,
        [](const Shape& shape, const Operands& in) {
          Shape masked = shape;
          if (shape.form == Shape::kCount) masked.form = Shape::kOwnCounter;
          masked.call([&](auto mask, int repeats, auto sets) {
            ShiftRight<T, sets.value>(at<T>(in.dst.address), at<T>(in.a.address), from_bits<T>(in.scalar), mask,
                                      repeats, in.unary(), true);
          });
        });
  if constexpr (sizeof(T) == 2) {
    BINARY(And, T, x.whole_a() & x.whole_b());
    BINARY(Or, T, x.whole_a() | x.whole_b());
    UNARY(Not, T, x.step(~x.whole_a()));
  }
}

TEST(Logic, AllTypes) {
  check_logic<std::int16_t>();
  check_logic<std::uint16_t>();
  check_logic<std::int32_t>();
  check_logic<std::uint32_t>();
}

TEST(Logic, CountFormOfAndCountsHalvesOfAWord) {
  const Place dst{0, Element::kUInt32}, a{256, Element::kUInt32};
  Image before;
  for (int i = 0; i < 8; ++i) before.set(a, 0x0F0F0F0F, i);
  Image expected = before;
  for (int i = 0; i < 4; ++i) expected.set(dst, 0x05050505, i);
  expect_result(before, [] { And(at<std::int32_t>(0), at<std::int32_t>(0), at<std::int32_t>(256), 8); }, expected);
}

TEST(Arithmetic, CountsAroundTheLimitOfRepeats) {
  std::mt19937_64 random(1);
  const Place a{0}, b{kImageBytes / 2};
  Image before;
  before.randomise(a, kImageBytes, random);
  Image expected = before;
  std::size_t done = 0;
  for (const std::size_t count : {0, 1, 255 * 64, 255 * 64 + 1, 256 * 64, 256 * 64 + 33, 257 * 64, 257 * 64 + 63}) {
    for (; done < count; ++done) expected.set(a, encode(a.type, before.value(a, done) + before.value(b, done)), done);
    expect_result(before, [&] { Add(at<float>(0), at<float>(0), at<float>(b.address), count); }, expected);
  }
}

TEST(Mask, StaysSetUntilACountFormResetsIt) {
  Image expected;
  for (const int i : {0, 1, 2, 64, 65, 66}) expected.set({}, encode(Element::kFloat, 1), i);
  for (int i = 128; i < 256; ++i) expected.set({}, encode(Element::kFloat, 1), i);
  expect_result(
      Image(),
      [] {
        Duplicate(at<float>(0), 1.0F, 3, 1, 1, 8);
        Duplicate<float, false>(at<float>(256), 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
        SetMaskCount();
        Duplicate(at<float>(512), 1.0F, 64);
        Duplicate<float, false>(at<float>(768), 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
      },
      expected, "mask-not-set");
}

TEST(Mask, CountFormWithoutSettingItUsesTheCounter) {
  Image expected;
  for (int i = 0; i < 130; ++i) expected.set({0, Element::kInt32}, 0, i);
  expect_result(
      Image(),
      [] {
        SetMaskCount();
        SetVectorMask<std::int32_t, MaskMode::COUNTER>(0, 130);
        Muls<std::int32_t, false>(at<std::int32_t>(0), at<std::int32_t>(0), 0, 1);
        SetMaskNorm();
        ResetMask();
      },
      expected);
}

TEST(Operators, MatchTheNamedInstructions) {
  std::mt19937_64 random(2);
  Image before;
  before.randomise({}, 1024, random);
  const auto a = at<float>(0, 512), b = at<float>(512, 512);
  const auto x = at<std::uint32_t>(0, 512), y = at<std::uint32_t>(512, 512);
  const auto out = [](int index) { return at<float>(1024 + 512 * index, 512); };
  const auto bits = [&](int index) { return out(index).ReinterpretCast<std::uint8_t>(); };
  const auto words = [&](int index) { return out(index).ReinterpretCast<std::uint32_t>(); };
  const Image expected = before.after([&] {
    Add(out(0), a, b, 128), Sub(out(1), a, b, 128), Mul(out(2), a, b, 128), Div(out(3), a, b, 128);
    And(words(4), x, y, 256), Or(words(5), x, y, 256);
    for (int mode = 0; mode < 6; ++mode) Compare(bits(6 + mode), a, b, static_cast<CMPMODE>(mode), 128);
  });
  EXPECT_FALSE(expected.equals(before));
  expect_result(
      before,
      [&] {
        out(0) = a + b, out(1) = a - b, out(2) = a * b, out(3) = a / b;
        words(4) = x & y, words(5) = x | y;
        bits(6) = a<b, bits(7) = a> b, bits(8) = a == b, bits(9) = a <= b, bits(10) = a >= b, bits(11) = a != b;
      },
      expected);
}

TEST(Signatures, ScalarsConvertWhenTheTypeIsNamed) {
  Image expected;
  for (int i = 0; i < 16; ++i) expected.set({0, Element::kHalf}, encode(Element::kHalf, 8.5), i);
  expect_result(
      Image(),
      [] {
        const auto x = at<half>(0);
        std::uint64_t mask[2] = {0xFFFF, 0};
        Duplicate<half>(x, 1, 16U);
        Muls<half>(x, x, 3.0F, std::int64_t{16});
        Adds<half>(x, x, 0.5, mask, 1, {1, 1, 8, 8});
        Adds<half, half>(x, x, 5, 16);
        Maxs(at<TensorTrait<half>>(0), at<TensorTrait<half>>(0), half(0), 16);
      },
      expected);
}

}  // namespace
}  // namespace cairn::testing
