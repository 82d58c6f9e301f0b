#include <functional>

#include "base/text.h"
#include "tensor/safetensors.h"
#include "verify/compare_files.h"
#include "verify/fixtures.h"

namespace cairn::verify::testing {
namespace {

using cairn::testing::throws_with;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::int64_t kRows = 600;
constexpr std::int64_t kColumns = 123;
constexpr std::size_t kCount = kRows * kColumns;

Values golden_values() { return uniform(kCount, -4, 4); }

std::string patterns_of(const Tensor& actual, std::uint32_t blocks = 0) {
  const Tensor golden(DType::kFloat64, golden_values(), {kRows, kColumns});
  const Verdict verdict = judge_case({.outputs = {output_of(actual, golden)}, .blocks = blocks});
  std::vector<std::string> lines;
  for (const Pattern& pattern : verdict.outputs[0].diagnosis.value().patterns)
    lines.push_back(pattern.kind + ": " + pattern.text);
  return join(lines, "\n");
}

/// The golden, with other plausible values where `is_wrong(index)` holds.
Tensor wrong_at(const std::function<bool(std::size_t)>& is_wrong) {
  Values values = golden_values();
  const Values other = uniform(kCount, -4, 4, 9);
  for (std::size_t i = 0; i < kCount; ++i) values[i] = is_wrong(i) ? other[i] : values[i];
  return {DType::kFloat16, values, {kRows, kColumns}};
}

TEST(Diagnosis, FindsWhereTheErrorsLie) {
  EXPECT_THAT(patterns_of(wrong_at([](auto i) { return i >= kCount - 8; })), StartsWith("tail: only the last 8 of"));
  EXPECT_THAT(patterns_of(wrong_at([](auto i) { return i % kColumns >= 112; })),
              StartsWith("row_tail: only the last 11 of the 123"));
  EXPECT_THAT(patterns_of(wrong_at([](auto i) { return i % 2048 >= 1920; })),
              StartsWith("periodic: the last 128 of every 2048"));
  EXPECT_THAT(patterns_of(wrong_at([](auto i) { return i % 2 == 1; })), StartsWith("periodic: the last 1 of every 2"));
  const Tensor share = wrong_at([](auto i) { return i / 9232 == 3; });
  EXPECT_THAT(patterns_of(share), StartsWith("span: only elements [27696, 36928)"));
  EXPECT_THAT(patterns_of(share, 8), HasSubstr("the share of block 3 of 8"));
}

TEST(Diagnosis, SeesNoPatternInScatteredErrors) {
  for (const unsigned rarity : {1, 3, 50, 5000}) {
    std::mt19937 random(rarity);
    EXPECT_EQ(patterns_of(wrong_at([&](auto) { return random() % rarity == 0; }), 8), "") << rarity;
  }
}

TEST(Diagnosis, FindsWhatTheWrongElementsHold) {
  const auto changed = [](const auto& change) {
    return Tensor(DType::kFloat32, mapped(golden_values(), change), {kRows, kColumns});
  };
  EXPECT_THAT(patterns_of(changed([](double y) { return y; }).poison(0, kCount)),
              StartsWith("never_written: the wrong elements hold"));
  EXPECT_EQ(patterns_of(changed([](double) { return 0; })), "zeros: the wrong elements are zero");
  EXPECT_THAT(patterns_of(changed([](double y) { return y * 1.001; })),
              StartsWith("scale: the wrong elements are 1.001 times"));
  EXPECT_EQ(patterns_of(changed([](double y) { return y - 0.25; })),
            "offset: the wrong elements are off by a constant -0.25");
}

TEST(Diagnosis, ListsTheWorstElements) {
  const Tensor golden(DType::kFloat64, {1, 0.01, 2, 3, 0, 4}, {2, 3});
  const Tensor actual(DType::kFloat16, {1.5, 0.01, 2, 3, 0.125, 4}, {2, 3});
  EXPECT_EQ(explain(judge_case({{output_of(actual, golden)}})),
            "y: 1 of 4 elements in the normal region have a relative error above 0.00977 (0 allowed)\n"
            "  2 of 6 elements stand out; the worst:\n"
            "    index           actual        expected       ULPs  region\n"
            "    [0, 0]             1.5               1        512  normal\n"
            "    [1, 1]           0.125               0  2.097e+06  small\n");
}

class CompareFiles : public ::testing::Test {
 protected:
  fs::path save(const std::string& name, const NamedTensors& tensors) {
    write_file(folder_.path() / name, encode_safetensors(tensors));
    return folder_.path() / name;
  }

  fs::path save_raw(const std::string& name, const TensorView& view) {
    write_file(folder_.path() / name, {reinterpret_cast<const char*>(view.data), view.bytes()});
    return folder_.path() / name;
  }

  TempDir folder_;
  const Tensor golden_{DType::kFloat64, {1, 2, 3, 4}, {2, 2}};
  const Tensor right_{DType::kFloat16, {1, 2, 3, 4}, {2, 2}};
  const Tensor wrong_{DType::kFloat16, {1, 2, 3, 5}, {2, 2}};
};

TEST_F(CompareFiles, OneFileHoldsEveryRole) {
  const fs::path file =
      save("case", {{"actual", wrong_.view()}, {"golden", golden_.view()}, {"native", right_.view()}});
  const Json json = comparison_json(compare_files({.files = {file}}));
  EXPECT_EQ(json["format_version"], 1);
  EXPECT_EQ(json["passed"], false);
  EXPECT_NEAR(json["mare"].get<double>(), 0.25, 1e-7);
  EXPECT_EQ(comparison_text(compare_files({.files = {file}, .threshold = 0.2})),
            "PASS under strict (cann-bench passes): MERE 0.0625, MARE 0.25\n");
}

TEST_F(CompareFiles, AFailureWithoutRelativeErrorsShowsNone) {
  const Tensor flat{DType::kFloat16, {1, 2, 3, 4}, {4}};
  const fs::path file = save("case", {{"actual", flat.view()}, {"golden", golden_.view()}});
  EXPECT_EQ(comparison_text(compare_files({.files = {file}})),
            "FAIL under strict (cann-bench fails)\nactual: the shape is [4], not [2, 2]\n");
}

TEST_F(CompareFiles, RawFilesTakeFlagsOrBorrowAShape) {
  const fs::path actual = save_raw("actual.bin", right_.view());
  EXPECT_TRUE(
      compare_files({.files = {actual, save("golden.safetensors", {{"y", golden_.view()}})}, .dtype = "float16"})
          .passed());
  for (const char* shape : {"2,2", "2x2", "[2, 2]", "(4,)"}) {
    EXPECT_TRUE(compare_files({.files = {actual, save_raw("golden.bin", golden_.view())},
                               .dtype = "float16",
                               .golden_dtype = "float64",
                               .shape = shape})
                    .passed());
  }
}

TEST_F(CompareFiles, SeveralTensorsAreMatchedByName) {
  const Verdict verdict = compare_files({.files = {save("a", {{"p", right_.view()}, {"q", wrong_.view()}}),
                                                   save("g", {{"p", golden_.view()}, {"q", golden_.view()}})}});
  EXPECT_THAT(verdict.ruling().message, StartsWith("q: 1 of 4"));
}

TEST_F(CompareFiles, RefusesANativeFileThatServesNoOutput) {
  const fs::path both = save("both", {{"p", right_.view()}, {"q", right_.view()}});
  EXPECT_TRUE(compare_files({.files = {both, both, save("some", {{"q", right_.view()}})}}).passed());
  const CompareRequest request{.files = {both, both, save("none", {{"r", right_.view()}})}};
  EXPECT_THAT([&] { (void)compare_files(request); }, throws_with("no tensor is named 'p'; it holds 'r'"));
}

TEST_F(CompareFiles, RefusesBadArguments) {
  const fs::path file = save("case", {{"actual", right_.view()}, {"gold", golden_.view()}});
  const std::pair<CompareRequest, std::string> cases[] = {
      {{.files = {file}}, "no tensor is named 'golden'; it holds 'actual', 'gold'"},
      {{.files = {file, file, file, file}}, "ACTUAL GOLDEN [NATIVE]"},
      {{.files = {file}, .standard = "cannbench"}, "cann-bench"},
      {{.files = {file}, .threshold = NAN}, "--threshold"},
      {{.files = {file}, .dtype = "flot16"}, "float16"},
      {{.files = {file}, .shape = "2,-2"}, "--shape"},
  };
  for (const auto& item : cases) EXPECT_THAT([&] { (void)compare_files(item.first); }, throws_with(item.second));
}

}  // namespace
}  // namespace cairn::verify::testing
