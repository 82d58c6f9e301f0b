#include "base/text.h"
#include "fixtures.h"

namespace cairn::task {
namespace {

using fixtures::parse_case;
using fixtures::parse_proto;
using fixtures::proto_text;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::throws_with;

std::vector<std::string> tensors_of(const std::string& fields) {
  std::vector<std::string> texts;
  for (const auto& [type, range] : parse_case(fields).tensors()) {
    texts.push_back(std::string(dtype_name(type.dtype)) + format_shape(type.shape) + range.text());
  }
  return texts;
}

TEST(Proto, ReadsOutputChecksAndThresholds) {
  const Task task = parse_proto(replace_all(
      proto_text("TopK", "  difficulty: L3\n  precision_thresholds: {Float16: 1e-2, int8: 1, hifloat8: 0.5}\n"),
      "[{name: y}]",
      "[{name: y, dtype: [float16, int4]}, {name: i, compare: false, index_gather: {input: a, dim: 0, "
      "value_output: y}}]"));
  EXPECT_EQ(task.level, 3);
  EXPECT_EQ(task.thresholds, (std::map<DType, double>{{DType::kFloat16, 0.01}, {DType::kInt8, 1}}));
  EXPECT_THAT(task.outputs[0].dtypes, ElementsAre("float16", "int4"));
  EXPECT_TRUE(task.outputs[0].compare);
  EXPECT_FALSE(task.outputs[1].compare);
  EXPECT_EQ(task.outputs[1].index_gather->value_output, "y");
}

TEST(Proto, AnIndexRuleMayFollowTheReferenceAlongALiteralDim) {
  const auto rule = [](const std::string& keys) {
    return *parse_proto(replace_all(proto_text(), "name: y", "name: y, index_gather: {input: a, " + keys + "}"))
                .outputs[0]
                .index_gather;
  };
  const IndexGather gather = rule("dim: -1, value_reference: true");
  EXPECT_TRUE(gather.value_reference);
  EXPECT_EQ(gather.dim, -1);
  EXPECT_EQ(rule("dim: 2, value_reduce: amin").dim, 2);
  EXPECT_THAT([&] { rule("value_reference: true"); }, throws_with("exactly one of 'dim' and 'dim_attr'"));
  EXPECT_THAT([&] { rule("dim: 0, value_reference: true, value_reduce: amax"); }, throws_with("exactly one of"));
}

TEST(Proto, RefusesWhatWouldSilentlyChangeAVerdict) {
  const auto with = [](const std::string& more) { return [more] { return parse_proto(proto_text("Demo", more)); }; };
  EXPECT_THAT(with("  precision_thresholds: {fp17: 0.1}\n"), throws_with("proto.yaml:6:26: expected a dtype"));
  EXPECT_THAT(with("  precision_thresholds: {float16: -1}\n"), throws_with("expected a threshold of 0 or more"));
  EXPECT_THAT(with("  precision_threshold: {float16: 1}\n"), throws_with("Did you mean precision_thresholds?"));
  const auto output = [](const std::string& spec) {
    return [spec] { return parse_proto(replace_all(proto_text(), "name: y", "name: y, " + spec)); };
  };
  EXPECT_THAT(output("compare: 'false'"), throws_with("expected true or false"));
  EXPECT_THAT(output("index_gather: {input: q, dim: 0, value_reduce: amax}"), throws_with("name of an input"));
  EXPECT_THAT(output("index_gather: {input: a, dim: 0}"), throws_with("exactly one of"));
  EXPECT_THAT([] { return parse_proto(""); }, throws_with("proto.yaml:1:1: expected a map with the key 'operator'"));
}

TEST(Cases, TellsTheKindsOfInputApart) {
  using Kind = Input::Kind;
  const Case read = parse_case("input_shape: [[[2], [3, 4]], null], dtype: [float16, unused]");
  EXPECT_EQ(read.inputs[0].kind, Kind::kList);
  EXPECT_EQ(read.inputs[1].kind, Kind::kNull);
  EXPECT_EQ(read.inputs[2].kind, Kind::kLeftOut);
  EXPECT_EQ(read.input_bytes(), 28);
  EXPECT_THAT(tensors_of("input_shape: [2, 3], dtype: FLOAT32"), ElementsAre("float32[2, 3][0, 1]"));
}

TEST(Cases, ShortListsRepeatTheirLastEntry) {
  EXPECT_THAT(tensors_of("input_shape: [[1], [2], [3]], dtype: [float32, int8], value_range: [[0.5, 2], [-2.7, 9]]"),
              ElementsAre("float32[1][0.5, 2]", "int8[2][-2, 9]", "int8[3][-2, 9]"));
  EXPECT_THAT(tensors_of("input_shape: [[1], [2]], dtype: [float32, bool], value_range: [-4, 4]"),
              ElementsAre("float32[1][-4, 4]", "bool[2][0, 1]"));
  EXPECT_THAT(tensors_of("input_shape: [[1], [2]], dtype: [float32, int64], value_range: null"),
              ElementsAre("float32[1][0, 1]", "int64[2][0, 100]"));
}

TEST(Cases, ATensorListTakesARangeForEachMemberAndDropsAPlainPair) {
  EXPECT_THAT(tensors_of("input_shape: [[[1], [2]]], dtype: [[float16, int8]], value_range: [[[2, 3], [4, 5]]]"),
              ElementsAre("float16[1][2, 3]", "int8[2][4, 5]"));
  const std::string dropped = "input_shape: [[[1], [2]]], dtype: [float16], value_range: [-.inf, .inf]";
  EXPECT_THAT(tensors_of(dropped), ElementsAre("float16[1][0, 1]", "float16[2][0, 1]"));
  EXPECT_THAT(parse_case(dropped).warnings,
              ::testing::Contains(HasSubstr("cases.yaml:2:74: one range for a tensor list")));
  EXPECT_THAT(tensors_of("input_shape: [[[1], [2]]], dtype: [float16], value_range: [[nan]]"),
              ElementsAre("float16[1][nan, nan]", "float16[2][nan, nan]"));
}

TEST(Cases, SpecialBoundsChooseTheDistribution) {
  const std::string three = "input_shape: [[1], [1], [1]], dtype: [float32], value_range: ";
  const std::string fields = three + "[[0, .inf], [nan, nan], [1e-5, 7]]";
  EXPECT_THAT(tensors_of(fields), ElementsAre("float32[1][-inf, inf]", "float32[1][nan, nan]", "float32[1][-1, 1]"));
  EXPECT_THAT(parse_case(fields).warnings, ElementsAre(HasSubstr("write 1e-5 as 1.0e-5")));
}

TEST(Cases, AttrsKeepTheirTypes) {
  EXPECT_EQ(
      dump_json(
          parse_case("input_shape: [[1]], dtype: [int8], attrs: {i: 1, f: 1.0, s: 1e-5, l: [-.inf], n: ~}").attrs),
      R"({"i":1,"f":1.0,"s":"1e-5","l":[{"$float":"-inf"}],"n":null})");
}

TEST(Cases, WhatCannotBeGeneratedIsUnsupportedAndNotMalformed) {
  EXPECT_THAT(parse_case("input_shape: [[1]], dtype: [hifloat8]").unsupported, HasSubstr("dtype hifloat8"));
  EXPECT_THAT(parse_case("input_shape: [[1]], dtype: [float8_e5m2]").unsupported, HasSubstr("dtype float8_e5m2"));
  EXPECT_THAT(parse_case("input_shape: [[1]], dtype: [int8], value_range: {a: [0, 1]}").unsupported,
              HasSubstr("ranges by name"));
}

TEST(Cases, RefusesBadShapesDtypesAndRanges) {
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"input_shape: [[2, -1]], dtype: [int8]", "cases.yaml:2:34: expected a size of 0 or more, found '-1'"},
      {"input_shape: [[2.5]], dtype: [int8]", "expected a whole number as a size, found '2.5'"},
      {"input_shape: [[4294967296, 4294967296]], dtype: [int8]", "more than 2^40 elements"},
      {"input_shape: [[1], [1], [1], [1]], dtype: [int8]", "4 shapes, but proto.yaml declares 3 inputs"},
      {"input_shape: [['2.5']], dtype: [int8]", "found the text '2.5'"},
      {"input_shape: [[1]], dtype: [int8], attrs: {scale: 1,5}", "expected an attr's name, found '5'"},
      {"input_shape: [[1]]", "'dtype' is missing"},
      {"input_shape: [[1]], dtype: [fp17]", "found 'fp17'"},
      {"input_shape: [[[1], [2]]], dtype: [[int8]]", "2 dtypes, one for each member of 'a'"},
      {"input_shape: [[[1], [2]]], dtype: [int8], value_range: [[[0, 1]]]", "2 ranges, one for each member of 'a'"},
      {"input_shape: [[1]], dtype: [int8], value_range: [0, 128]", "int8 holds -128 to 127, not 128"},
      {"input_shape: [[1]], dtype: [int8], value_range: [0, .inf]", "expected a finite bound for int8"},
      {"input_shape: [[1]], dtype: [float16], value_range: [3, 2]", "the range [3, 2] runs backwards"},
      {"input_shape: [[1]], dtype: [float16], value_range: [70000, 70000]", "float16 cannot hold the constant 70000"},
      {"input_shape: [[1]], dtype: [float16], value_range: [1, 2, 3]", "expected a range such as [-1, 1]"},
      {"input_shape: [[1]], dtype: [float16], value_range: [low, 2]", "expected a number, found 'low'"},
      {"input_shape: [[1]], dtype: [float16], value_ranges: [1, 2]", "Did you mean value_range?"},
      {"input_shape: [[1]], dtype: [int8]}\n- {case_id: 1, input_shape: [[1]], dtype: [int8]",
       "cases.yaml:3:13: case id 1 is already used on line 2"}};
  for (const auto& refusal : refusals) {
    EXPECT_THAT([&] { return parse_case(refusal.first); }, throws_with(refusal.second)) << refusal.first;
  }
}

}  // namespace
}  // namespace cairn::task
