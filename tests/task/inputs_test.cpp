#include "task/inputs.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "fixtures.h"
#include "task/mt19937.h"
#include "tensor/float16.h"

namespace cairn::task {
namespace {

using Bytes = std::vector<std::byte>;
using fixtures::parse_case;
using testing::throws_with;

std::vector<Bytes> generate(const Case& of, std::uint32_t seed) {
  std::vector<Bytes> tensors;
  for (const InputTensor& tensor : of.tensors()) tensors.emplace_back(tensor.type.bytes(), std::byte{0xAA});
  generate_inputs(of, seed, std::vector<std::span<std::byte>>(tensors.begin(), tensors.end()));
  return tensors;
}

std::uint64_t rounded(double value, DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
      return half_from_float(static_cast<float>(value));
    case DType::kBFloat16:
      return bfloat16_from_float(static_cast<float>(value));
    case DType::kFloat32:
      return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    default:
      return std::bit_cast<std::uint64_t>(value);
  }
}

/// The table in docs/tasks.md, an element at a time, on the standard library's generator.
Bytes expected_tensor(const InputTensor& tensor, std::mt19937& random) {
  using Kind = ValueRange::Kind;
  const auto& [type, range] = tensor;
  const auto wide = [&] {
    const std::uint64_t high = random();
    return high << 32 | random();
  };
  const auto u32 = [&] { return static_cast<double>(random() % (1 << 24)) / (1 << 24); };
  const double largest = type.dtype == DType::kFloat16 ? 65504 : INFINITY;
  const double low = std::max(range.low, -largest);
  const double high = std::min(range.high, largest);
  const WideInt choices = range.integer_high - range.integer_low + 1;
  std::vector<std::uint64_t> bits(type.elements());
  for (std::uint64_t& element : bits) {
    if (range.kind == Kind::kInteger) {
      element = range.integer_low + (choices == 1 ? 0 : (choices >= 1 << 28 ? wide() : random()) % choices);
    } else if (range.kind == Kind::kUniform) {
      const double u64 = low == high ? 0 : static_cast<double>(wide() % (1ULL << 53)) / 0x1p53;
      element = rounded(u64 * (high - low) + low, type.dtype);
    } else {
      element = rounded(2 * u32() - 1, type.dtype);
    }
  }
  const std::size_t ends = std::max<std::size_t>(1, bits.size() / 20);
  const std::size_t width = element_bytes(type.dtype);
  Bytes bytes(type.bytes());
  for (std::size_t i = 0; i < bits.size(); ++i) {
    if (range.kind == Kind::kNans && u32() < 0.5) bits[i] = rounded(NAN, type.dtype);
    if (range.kind == Kind::kInfinities && i < ends) bits[i] = rounded(-INFINITY, type.dtype);
    if (range.kind == Kind::kInfinities && i >= bits.size() - ends) bits[i] = rounded(INFINITY, type.dtype);
    std::memcpy(&bytes[i * width], &bits[i], width);
  }
  return bytes;
}

void expect_reference_inputs(const std::string& fields, std::uint32_t seed) {
  const Case of = parse_case(fields);
  std::mt19937 random(seed);
  std::vector<Bytes> expected;
  for (const InputTensor& tensor : of.tensors()) expected.push_back(expected_tensor(tensor, random));
  EXPECT_TRUE(generate(of, seed) == expected) << fields << ", seed " << seed;
}

TEST(Inputs, MatchTheOfficialCheckValue) {
  const Case of = parse_case("input_shape: [[1024, 1024]], dtype: [float16], value_range: [-1, 1]");
  const Task task{.rel_path = "level1/sigmoid"};
  ASSERT_EQ(case_seed(task, of), 102963352);
  std::array<std::uint16_t, 3> first{};
  std::memcpy(first.data(), generate(of, 102963352)[0].data(), sizeof(first));
  EXPECT_EQ(float_from_half(first[0]), -0.6171875);
  EXPECT_EQ(float_from_half(first[1]), -0.328857421875);
  EXPECT_EQ(float_from_half(first[2]), 0.927734375);
  EXPECT_EQ(case_seed(task, of, 5), 102963357);
  EXPECT_EQ(case_seed(task, of, -102963353), 2147483647);
}

TEST(Inputs, AHiddenCaseHasTheSameValuesWhenItsSeedIsGivenBack) {
  const Case hidden{.id = 21, .is_hidden = true, .seed_offset = 9};
  const Task task{.rel_path = "level1/sigmoid"};
  EXPECT_EQ(case_seed(task, hidden, 0), case_seed(task, {.id = 21}) + 9);
  EXPECT_EQ(case_seed(task, hidden, 77), case_seed(task, hidden, 0));
}

TEST(Inputs, GeneratorFollowsTheStandardOneThroughAnyMixOfDrawsAndSkips) {
  std::mt19937 lengths(2);
  Mt19937 ours(77);
  std::mt19937 standard(77);
  for (int step = 0; step < 200; ++step) {
    const std::size_t skipped = lengths() % 9000;
    ours.discard(skipped);
    standard.discard(skipped);
    std::vector<std::uint32_t> words(lengths() % (step % 2 == 0 ? 40 : 9000));
    ours.generate(words);
    ASSERT_TRUE(std::ranges::all_of(words, [&](std::uint32_t word) { return word == standard(); })) << step;
  }
}

TEST(Inputs, EveryFormMatchesTheScalarRuleAndLeavesTheStreamWhereItShould) {
  std::vector<std::pair<std::string, std::string>> forms = {{"bool", "[0, 1]"},
                                                            {"int8", "[-128, 127]"},
                                                            {"uint8", "[7, 7]"},
                                                            {"int16", "[-300, 4]"},
                                                            {"uint16", "[0, 65535]"},
                                                            {"int32", "[1, 268435455]"},
                                                            {"int32", "[0, 268435455]"},
                                                            {"uint32", "[5, 7]"},
                                                            {"int64", "[-49, -1]"},
                                                            {"int64", "[9007199254740993, 9007199254741000]"},
                                                            {"uint64", "[0, 18446744073709551615]"}};
  for (const char* dtype : {"float16", "bfloat16", "float32", "float64"}) {
    for (const char* range :
         {"[-3, 0.7]", "[0.1, 0.1]", "[-1.0e-6, 1.0e-6]", "[-1.0e+9, 1.0e+9]", "[.nan, .nan]", "[0, .inf]"}) {
      forms.emplace_back(dtype, range);
    }
  }
  std::mt19937 random(3);
  for (const auto& [dtype, range] : forms) {
    for (const std::size_t count : {std::size_t{1}, 2 + random() % 60, 2000 + random() % 5000}) {
      expect_reference_inputs("input_shape: [[" + std::to_string(count) + "], null, [5]], dtype: [" + dtype +
                                  ", null, float32], value_range: [" + range + ", null, [0, 1]]",
                              random());
    }
  }
}

TEST(Inputs, DoNotDependOnTheNumberOfThreads) {
  for (const char* threads : {"1", "5"}) {
    ::setenv("CAIRN_THREADS", threads, 1);
    expect_reference_inputs(
        "input_shape: [[[200003], [140001]], [270001], [3]], dtype: [float64, int32], "
        "value_range: [[[-1, 2], [.nan, .nan]], [0, 999]]",
        4);
  }
  ::unsetenv("CAIRN_THREADS");
}

// As the official generator behaves.
TEST(Inputs, FractionalBoundsAroundOneIntegerStillUseUpWords) {
  const std::string fields = "input_shape: [[9], [4]], dtype: [int32, float32], value_range: ";
  const std::vector<Bytes> narrow = generate(parse_case(fields + "[[0.2, 0.7], [0, 1]]"), 6);
  EXPECT_EQ(narrow[0], Bytes(36));
  EXPECT_EQ(narrow[1], generate(parse_case(fields + "[[0, 9], [0, 1]]"), 6)[1]);
}

TEST(Inputs, RefuseUnsupportedCasesAndWrongBuffers) {
  EXPECT_THAT([] { generate(parse_case("input_shape: [[4]], dtype: [hifloat8]"), 1); },
              throws_with<NotSupportedError>("hifloat8"));
  Bytes bytes(15);
  const std::vector<std::span<std::byte>> buffers = {bytes};
  EXPECT_THAT([&] { generate_inputs(parse_case("input_shape: [[4]], dtype: [float32]"), 1, buffers); },
              throws_with<InternalError>("do not fit"));
}

}  // namespace
}  // namespace cairn::task
