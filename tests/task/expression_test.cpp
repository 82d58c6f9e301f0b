#include <gmock/gmock.h>

#include <random>

#include "task/rules/evaluator.h"

namespace cairn::task::rules {
namespace {

using testing::HasSubstr;

Value evaluate(const std::string& text, std::uint64_t seed = 0, double growth = 0.5, bool aligned = false) {
  int sites = 0;
  const Expression expression = parse_expression(text, sites);
  std::vector<std::string> variables;
  check_names(expression, variables);
  Try attempt{.chance = Chance("test").branch({seed}), .aligned = aligned, .growth = growth};
  std::int64_t steps = 200'000;
  return Evaluator(attempt, steps).evaluate(expression);
}

std::string fault_of(const std::string& text) {
  try {
    return "no fault, but " + evaluate(text).text();
  } catch (const Fault& fault) {
    return fault.what();
  }
}

TEST(Expression, GivesWhatPythonGives) {
  const std::pair<const char*, const char*> examples[] = {
      {"1 + 2 * 3 - 4", "3"},
      {"[fp16, torch.float16, Float16] == [float16] * 3", "true"},
      {"[-7 // 2, 7 // -2, -7 % 3, 7 % -3, 7 / 2, 7.5 // 2, -7.5 % 2]", "[-4, -4, 2, -2, 3.5, 3.0, 0.5]"},
      {"[-2 ** 2, 2 ** -1, 2 ** 3 ** 2, (-1) ** 1000001]", "[-4, 0.5, 512, -1]"},
      {"[1 << 4 | 3 & 2, -9 >> 1, 1 + 1 << 2]", "[18, -5, 8]"},
      {"[1 < 2 < 2, 1 < 2 <= 2, 2 == 2.0 != 3, not 1 in [1], 3 not in (1, 2), nan == nan]",
       "[false, true, true, false, true, false]"},
      {"[0 or 5, 0 and 1 // 0, [] or None, 1 if '' else 2 if 0 else 3]", "[5, 0, null, 3]"},
      {"[1e-5, 1e22, 2.50, .5, -inf, -.inf]", "[1.0e-05, 1.0e+22, 2.5, 0.5, -.inf, -.inf]"},
      {"[[1, 2, 3, 4][1:-1], [1, 2, 3][::-1], [1, 2, 3][-9:9:2], [1, 2, 3][2:0:-1], [1, 2][-1]]",
       "[[2, 3], [3, 2, 1], [1, 3], [3, 2], 2]"},
      {"[a * b for a in range(1, 4) if a != 2 for b in range(a)]", "[0, 0, 3, 6]"},
      {"[sum(x for x in range(10, 0, -3)), prod([2, 3.0]), max(1, 5, 2), min([4, 3]), gcd(12, -18)]",
       "[22, 6.0, 5, 3, 6]"},
      {"[round(2.5), round(3.5), int(-2.7), ceil(2.1), floor(-2.1), digits(1234.5, 2), abs(-3)]",
       "[2, 4, -2, 3, -3, 1200.0, 3]"},
      {"[cumsum([1, 2, 3]), replace([1, 2], -1, 9), remove([1, 2], 0), insert([1, 2], -1, 9), 2 * [0] + [1]]",
       "[[1, 3, 6], [1, 9], [2], [1, 9, 2], [0, 0, 1]]"},
      {"[sorted([3, 1.5, 2]), all([]), any([0, 1]), True + True]", "[[1.5, 2, 3], true, true, 2]"},
      {"[largest(float16), smallest(int8), largest(uint8), smallest(uint8), smallest(int64), bytes(bfloat16)]",
       "[65504.0, -128, 255, 0, -9223372036854775808, 2]"},
      {"[float16 == 'float16', is_float(int8), kind, \"it's\"]", "[true, false, \"ordinary\", \"it's\"]"},
  };
  for (const auto& [text, expected] : examples) EXPECT_EQ(evaluate(text).text(), expected) << text;
}

TEST(Expression, NamesItsFault) {
  EXPECT_EQ(fault_of("1 +"), "expected a value, found the end (does the expression need double quotes?)");
  EXPECT_EQ(fault_of("2 3"), "expected an operator, found '3'");
  EXPECT_EQ(fault_of("1 if 1 else flaot16"),
            "'flaot16' is not defined above, but float16 is. For text, write \"'flaot16'\"");
  EXPECT_EQ(fault_of("oneof(1)"), "unknown function 'oneof'. Did you mean one_of?");
  EXPECT_EQ(fault_of("row(float16, 1)"), "row takes at least 3 arguments, not 2");
  EXPECT_EQ(fault_of("[1] + 2"), "expected a list, found 2");
  EXPECT_EQ(fault_of("[1][1]"), "no item 1 in a list of 1");
  EXPECT_EQ(fault_of("[1,024]"), "expected a number without a leading zero, found '024]'");
  EXPECT_EQ(fault_of("1 % 0"), "a division by zero");
  EXPECT_EQ(fault_of("size(5, 7, 4)"), "no multiple of 4 lies between 5 and 7");
  EXPECT_EQ(fault_of("uniform(-inf, inf)"), "the bounds of a draw must be finite");
  EXPECT_THAT(fault_of("[x for x in [1]] + [x]"), HasSubstr("'x' is not defined"));
  EXPECT_THAT(fault_of("__import__('os')"), HasSubstr("unknown function"));
}

TEST(Expression, RefusesWhatIsPastItsLimits) {
  EXPECT_THAT(fault_of(std::string(100'000, '(')), HasSubstr("nests more than 64"));
  EXPECT_THAT(fault_of(std::string(100'000, '-') + "1"), HasSubstr("nests more than 64"));
  std::string chain = "1";
  for (int i = 0; i < 10'000; ++i) chain += "+1";
  EXPECT_THAT(fault_of(chain), HasSubstr("nests more than 64"));
  for (const char* text : {"9 ** 9 ** 9", "1 << 200", "-smallest(int64)", "smallest(int64) // -1"}) {
    EXPECT_EQ(fault_of(text), "an integer needs more than 64 bits") << text;
  }
  for (const char* text : {"range(10 ** 18)", "[0] * 10 ** 18", "[[0] * 300] * 300", "permutation(10 ** 9)"}) {
    EXPECT_THAT(fault_of(text), HasSubstr("more than 65536 values")) << text;
  }
  EXPECT_THAT(fault_of("[0 for a in range(9999) for b in range(9999) if a < 0]"), HasSubstr("steps"));
}

TEST(Expression, RandomTextGivesAValueOrAFault) {
  const std::vector<std::string> words = {"(",
                                          ")",
                                          "[",
                                          "]",
                                          ",",
                                          ":",
                                          "-",
                                          "**",
                                          "//",
                                          "<<",
                                          "*",
                                          "+",
                                          "<",
                                          " in ",
                                          " if ",
                                          " else ",
                                          " for x in ",
                                          "x",
                                          "1",
                                          "0",
                                          "-3",
                                          "1e308",
                                          "nan",
                                          "inf",
                                          "largest(int64)",
                                          "smallest(int64)",
                                          "[1, 2]",
                                          "'a'",
                                          "'",
                                          "None",
                                          "int8",
                                          "integer(",
                                          "size(",
                                          "row(float16, ",
                                          "partition(",
                                          "range(",
                                          "shape(",
                                          "log_integer(",
                                          "uniform(",
                                          "gcd(",
                                          "insert(",
                                          "digits("};
  std::mt19937 random(1);
  int values = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string text;
    for (std::size_t count = 1 + random() % 7; count > 0; --count) text += words[random() % words.size()];
    values += fault_of(text).starts_with("no fault") ? 1 : 0;
  }
  EXPECT_GT(values, 500);
}

TEST(Draws, KeepTheirBoundsAndSteps) {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const double growth = static_cast<double>(seed % 30) / 10;
    EXPECT_TRUE(
        evaluate(
            "[all([3 <= a <= 5, 7 <= b <= 900, 0.1234 <= c <= 0.1236, 1e-6 <= d <= 1e-2, 10 <= e <= 999, e % 8 == 0,"
            "  6 <= f <= 5000, f % 6 == 0, sorted(p) == range(6), sum(q) == 20, min(q) >= 2, len(q) == 4])"
            " for a in [integer(3, 5)] for b in [log_integer(7, 900)] for c in [uniform(0.1234, 0.1236)]"
            " for d in [log_uniform(1e-6, 1e-2)] for e in [size(10, 999, 8)] for f in [row(float16, 6, 5000, 6)]"
            " for p in [permutation(6)] for q in [partition(20, 4, 2)]][0]",
            seed, growth, seed % 2 == 0)
            .truth())
        << seed;
  }
}

TEST(Draws, RowsAreAlignedOnlyIfAskedAndElseMostlyPrime) {
  int primes = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    EXPECT_EQ(evaluate("row(float32, 16, 1e6)", seed, 0.7, /*aligned=*/true).integer() % 128, 0);
    const std::int64_t row = evaluate("row(float32, 16, 1e6)", seed, 0.7).integer();
    EXPECT_NE(row % 128, 0);
    std::int64_t divisor = 2;
    while (row % divisor != 0) ++divisor;
    primes += divisor == row ? 1 : 0;
  }
  EXPECT_GT(primes, 120);
}

TEST(Draws, SizesGrowFromTheLowerBoundToTheUpper) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    EXPECT_EQ(evaluate("size(3, 4000)", seed, 0).integer(), 3);
    EXPECT_LT(evaluate("size(3, 4000)", seed, 0.4).integer(), evaluate("size(3, 4000)", seed, 0.9).integer());
    EXPECT_EQ(evaluate("size(3, 4000)", seed, kFullGrowth).integer(), 4000);
  }
}

}  // namespace
}  // namespace cairn::task::rules
