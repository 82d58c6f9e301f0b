// Elementwise operations, against the compiler's own types and the C library.
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <numeric>

#include "tile/harness.h"

namespace cairn::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;

constexpr std::int64_t kCount = 203;
constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

template <class T>
void check_integers(const std::string& element) {
  using Wide = __int128;
  constexpr int kBits = 8 * sizeof(T);
  const auto shift = [](Wide by) { return by < 0 || by > kBits ? kBits : static_cast<int>(by); };
  const auto multiply = [](Wide a, Wide b) { return static_cast<Wide>(static_cast<unsigned __int128>(a) * b); };
  const std::map<std::string, std::function<Wide(Wide, Wide)>> references = {
      {"add", std::plus()},
      {"sub", std::minus()},
      {"mul", multiply},
      {"div", [](Wide a, Wide b) { return b == 0 ? -1 : a / b; }},
      {"rem", [](Wide a, Wide b) { return b == 0 ? a : a % b; }},
      {"min", [](Wide a, Wide b) { return std::min(a, b); }},
      {"max", [](Wide a, Wide b) { return std::max(a, b); }},
      {"and", std::bit_and()},
      {"xor", std::bit_xor()},
      {"shl", [&](Wide a, Wide b) { return a << shift(b); }},
      {"shr", [&](Wide a, Wide b) { return a >> shift(b); }},
      {"mulhi", [&](Wide a, Wide b) { return multiply(a, b) >> kBits; }},
  };
  Dice dice(sizeof(T));
  Operand<T> a{element, {kCount}, {std::numeric_limits<T>::min(), 5, std::numeric_limits<T>::max()}};
  Operand<T> b{element, {kCount}, {static_cast<T>(-1), 0, 1}};
  while (std::ssize(a.values) < kCount) {
    a.values.push_back(static_cast<T>(dice.bits()));
    b.values.push_back(static_cast<T>(dice.bits() >> dice.between(0, 63)));
  }
  for (const auto& [name, reference] : references) {
    std::vector<T> expected(kCount);
    std::ranges::transform(a.values, b.values, expected.begin(),
                           [&](T x, T y) { return static_cast<T>(reference(x, y)); });
    EXPECT_EQ(apply<T>(name + " %a, %b", a, b, element, {kCount}), expected) << name << " " << element;
    for (std::size_t at = 0; at < 4; ++at) {
      const Operand<T> x{element, {}, {a.values[at]}};
      const Operand<T> y{element, {}, {b.values[at]}};
      EXPECT_THAT(apply<T>(name + " %a, %b", x, y, element, {}), ElementsAre(expected[at])) << name << " " << element;
    }
  }
  std::vector<std::uint8_t> is_less(kCount);
  std::ranges::transform(a.values, b.values, is_less.begin(), std::less());
  EXPECT_EQ(apply<std::uint8_t>("lt %a, %b", a, b, "i1", {kCount}), is_less) << element;
}

TEST(TileArithmetic, IntegersWrapAndNeverTrap) {
  check_integers<std::int8_t>("i8");
  check_integers<std::uint8_t>("u8");
  check_integers<std::int16_t>("i16");
  check_integers<std::int32_t>("i32");
  check_integers<std::uint32_t>("u32");
  check_integers<std::int64_t>("i64");
  check_integers<std::uint64_t>("u64");
}

Operand<float> draw_floats(Dice& dice, float low, float high) {
  Operand<float> operand{"f32", {kCount}, {0, -0.0F, kInfinity, -kInfinity, kNan, 1, 8}};
  while (std::ssize(operand.values) < kCount) {
    operand.values.push_back(low + (high - low) * static_cast<float>(dice.between(0, 1 << 24)) / (1 << 24));
  }
  return operand;
}

TEST(TileArithmetic, FunctionsAreWithinTwoUnitsOfTheLastPlace) {
  using Real = long double;
  const std::map<std::string, std::function<Real(Real)>> references = {
      {"exp", expl},     {"exp2", exp2l},    {"expm1", expm1l},
      {"log", logl},     {"log2", log2l},    {"sqrt", sqrtl},
      {"floor", floorl}, {"rint", rintl},    {"round", roundl},
      {"sin", sinl},     {"tanh", tanhl},    {"erf", erfl},
      {"abs", fabsl},    {"gamma", tgammal}, {"rsqrt", [](Real x) { return 1 / sqrtl(x); }}};
  Dice dice(2);
  const Operand<float> a = draw_floats(dice, -20, 30);
  for (const auto& [name, reference] : references) {
    const std::vector<float> actual = apply<float>(name + " %a", a, a, "f32", {kCount});
    for (std::size_t at = 0; at < actual.size(); ++at) {
      const auto expected = static_cast<float>(reference(a.values[at]));
      if (std::isnan(expected) ? std::isnan(actual[at]) : actual[at] == expected) continue;
      EXPECT_NEAR(actual[at], expected, std::abs(expected) * 0x1p-22) << name << " of " << a.values[at];
    }
  }
  const Operand<float> unit = draw_floats(dice, -0.99F, 0.99F);
  const std::vector<float> inverse = apply<float>("erfinv %a", unit, unit, "f32", {kCount});
  for (std::size_t at = 7; at < inverse.size(); ++at) EXPECT_NEAR(std::erf(inverse[at]), unit.values[at], 2e-7);
}

TEST(TileArithmetic, MaximumIgnoresNanUnlessAsked) {
  const Operand<float> a{"f32", {3}, {kNan, 1, 5}};
  const Operand<float> b{"f32", {3}, {2, kNan, 3}};
  using ::testing::IsNan;
  EXPECT_THAT(apply<float>("max %a, %b", a, b, "f32", {3}), ElementsAre(2, 1, 5));
  EXPECT_THAT(apply<float>("min %a, %b nan=propagate", a, b, "f32", {3}), ElementsAre(IsNan(), IsNan(), 3));
  EXPECT_THAT(apply<std::uint8_t>("ne %a, %a", a, b, "i1", {3}), ElementsAre(1, 0, 0));
  EXPECT_THAT(apply<std::uint8_t>("ge %a, %b", a, b, "i1", {3}), ElementsAre(0, 0, 1));
}

/// The nearest number with 8 significant bits, found with doubles.
float nearest_bfloat16(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return static_cast<float>(std::ldexp(std::nearbyint(fraction * 256), exponent - 8));
}

TEST(TileArithmetic, NarrowFloatsRoundAfterEachOperation) {
  Dice dice(3);
  Operand<float> a = draw_floats(dice, -9, 9);
  Operand<float> b = draw_floats(dice, 1, 9);
  std::fill_n(a.values.begin(), 5, 1.00390625F);  // A tie in bfloat16.
  std::fill_n(b.values.begin(), 5, 3);
  const auto run = [&](const std::string& type) {
    return compute<float>(a, b,
                          fmt::format("%x: {0}[203] = cast %a\n%y: {0}[203] = cast %b\n%p: {0}[203] = mul %x, %y\n"
                                      "%q: {0}[203] = add %p, %x\n%r: f32[203] = cast %q",
                                      type),
                          "f32", {kCount});
  };
  const auto expect = [&](const auto& round) {
    std::vector<float> values(kCount);
    std::ranges::transform(a.values, b.values, values.begin(), [&](double x, double y) {
      return round(round(double{round(x)} * round(y)) + double{round(x)});
    });
    return values;
  };
  EXPECT_EQ(run("bf16"), expect(nearest_bfloat16));
  EXPECT_EQ(run("f16"), expect([](double value) { return static_cast<float>(static_cast<_Float16>(value)); }));
}

TEST(TileArithmetic, EverySixteenBitPatternSurvivesAsAFloat) {
  for (const std::string type : {"f16", "bf16"}) {
    for (int first = 0; first < 65536; first += 32768) {
      Operand<std::uint16_t> a{type, {32768}, std::vector<std::uint16_t>(32768)};
      std::iota(a.values.begin(), a.values.end(), first);
      const Operand<std::uint16_t> unused{"i16", {}, {0}};
      EXPECT_EQ(
          compute<std::uint16_t>(
              a, unused, fmt::format("%i: i16[32768] = bitcast %a\n%r: {}[32768] = bitcast %i", type), type, {32768}),
          a.values);
    }
  }
}

TEST(TileArithmetic, CastsTruncateWrapOrSaturate) {
  const Operand<float> a{"f32", {6}, {-1.9F, 300.7F, 3e9, -kInfinity, kNan, 0.25}};
  EXPECT_THAT(apply<std::int32_t>("cast %a", a, a, "i32", {6}), ElementsAre(-1, 300, INT32_MAX, INT32_MIN, 0, 0));
  EXPECT_THAT(apply<std::int8_t>("cast %a", a, a, "i8", {6}), ElementsAre(-1, 44, -1, 0, 0, 0));
  EXPECT_THAT(apply<std::int8_t>("cast %a overflow=saturate", a, a, "i8", {6}), ElementsAre(-1, 127, 127, -128, 0, 0));
  EXPECT_THAT(apply<std::uint8_t>("cast %a", a, a, "i1", {6}), ::testing::Each(1));
  const Operand<std::int8_t> small{"i8", {2}, {-3, 4}};
  EXPECT_THAT(apply<std::uint64_t>("cast %a", small, small, "u64", {2}), ElementsAre(UINT64_MAX - 2, 4));
  const Operand<float> near{"f32", {3}, {1.0009F, -70000, 2}};
  EXPECT_THAT(apply<std::uint16_t>("cast %a", near, near, "f16", {3}), ElementsAre(0x3C01, 0xFC00, 0x4000));
  EXPECT_THAT(apply<std::uint16_t>("cast %a rounding=zero", near, near, "f16", {3}),
              ElementsAre(0x3C00, 0xFBFF, 0x4000));
}

TEST(TileArithmetic, NextafterStepsInItsOwnType) {
  const Operand<std::uint16_t> from{"f16", {4}, {0x3C00, 0x3C00, 0x0000, 0xBC00}};
  const Operand<std::uint16_t> toward{"f16", {4}, {0x4000, 0x0000, 0xBC00, 0xBC00}};
  EXPECT_THAT(apply<std::uint16_t>("nextafter %a, %b", from, toward, "f16", {4}),
              ElementsAre(0x3C01, 0x3BFF, 0x8001, 0xBC00));
}

/// A random chain of operations on indices, as text and as the values that it must give.
class IndexChain {
 public:
  explicit IndexChain(Dice& dice) : dice_(dice), sizes_(dice.sizes(2, 9)) {
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const std::int64_t start = dice.between(0, 3) == 0 ? INT32_MAX - 20 : dice.between(-5, 20);
      text += fmt::format("%i{0}: i32[{1}] = iota start={2}\n%j{0}: i32[{3}, {4}] = reshape %i{0}\n", axis,
                          sizes_[axis], start, axis == 0 ? sizes_[0] : 1, axis == 1 ? sizes_[1] : 1);
      add("i32", fmt::format("broadcast %j{}", axis),
          [&](std::int64_t at) { return start + unravel(at, sizes_)[axis]; });
    }
    const std::int64_t constant = dice.between(-3, 24);
    add("i32", fmt::format("const value={}", constant), [&](std::int64_t) { return constant; });
    for (int step = 0; step < 3; ++step) add_arithmetic();
    const std::size_t integers = values_.size();
    add_comparison(integers);
    add_comparison(integers);
    add("i1", fmt::format("and %v{}, %v{}", integers, integers + 1),
        [&](std::int64_t at) { return values_[integers][at] & values_[integers + 1][at]; });
    add("i32", fmt::format("select %v{}, %v{}, %v2", integers + 2, integers - 1),
        [&](std::int64_t at) { return values_[values_[integers + 2][at] != 0 ? integers - 1 : 2][at]; });
    text += fmt::format("%r: {} = reshape %v{}", type_text("i32", sizes_), integers + 3);
  }

  [[nodiscard]] const Sizes& sizes() const { return sizes_; }
  [[nodiscard]] const std::vector<std::int32_t>& expected() const { return values_.back(); }

  std::string text;

 private:
  void add(const char* element, const std::string& operation, const std::function<std::int64_t(std::int64_t)>& value) {
    text += fmt::format("%v{}: {} = {}\n", values_.size(), type_text(element, sizes_), operation);
    std::vector<std::int32_t> made(product(sizes_));
    for (std::int64_t at = 0; at < std::ssize(made); ++at) made[at] = static_cast<std::int32_t>(value(at));
    values_.push_back(made);
  }

  using Binary = std::pair<const char*, std::function<std::int64_t(std::int64_t, std::int64_t)>>;

  void add_binary(const char* element, const std::vector<Binary>& choices, std::size_t among) {
    const Binary& chosen = choices[dice_.between(0, std::ssize(choices) - 1)];
    const std::int64_t a = dice_.between(0, static_cast<std::int64_t>(among) - 1);
    const std::int64_t b = dice_.between(0, 1) == 0 ? 2 : dice_.between(0, static_cast<std::int64_t>(among) - 1);
    add(element, fmt::format("{} %v{}, %v{}", chosen.first, a, b),
        [&](std::int64_t at) { return chosen.second(values_[a][at], values_[b][at]); });
  }

  void add_arithmetic() {
    add_binary("i32",
               {{"add", std::plus()},
                {"sub", std::minus()},
                {"mul", std::multiplies()},
                {"div", [](std::int64_t a, std::int64_t b) { return b == 0 ? -1 : a / b; }},
                {"rem", [](std::int64_t a, std::int64_t b) { return b == 0 ? a : a % b; }}},
               values_.size());
  }

  void add_comparison(std::size_t among) {
    add_binary("i1",
               {{"lt", std::less()}, {"le", std::less_equal()}, {"gt", std::greater()}, {"ge", std::greater_equal()}},
               among);
  }

  Dice& dice_;
  Sizes sizes_;
  std::vector<std::vector<std::int32_t>> values_;
};

TEST(TileArithmetic, FormulasGiveWhatTheirElementsWould) {
  Dice dice(4);
  const Operand<float> unused{"f32", {}, {0}};
  for (int round = 0; round < 1500; ++round) {
    const IndexChain chain(dice);
    ASSERT_THAT(compute<std::int32_t>(unused, unused, chain.text, "i32", chain.sizes()),
                ElementsAreArray(chain.expected()))
        << chain.text;
  }
}

}  // namespace
}  // namespace cairn::testing
