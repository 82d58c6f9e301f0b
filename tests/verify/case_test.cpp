// The rules on a whole case: outputs, indices, cannbot's categories and the report.
#include "verify/fixtures.h"

namespace cairn::verify::testing {
namespace {

using cairn::testing::throws_with;
using ::testing::HasSubstr;

class WholeCase : public ::testing::Test {
 protected:
  const Tensor golden_{DType::kFloat64, {1, 2, 3, 4}};
  const Tensor right_{DType::kFloat32, {1, 2, 3, 4}};
  const Tensor wrong_{DType::kFloat32, {1, 2, 3, NAN}};
  Output output_ = output_of(right_, golden_, &right_);
};

TEST_F(WholeCase, CountsMustAgree) {
  EXPECT_TRUE(judge_case({.outputs = {output_}, .native_count = 1}).passed());
  for (const Case& shown :
       {Case{.outputs = {output_}, .actual_count = 2}, Case{.outputs = {output_}, .native_count = 2}}) {
    EXPECT_EQ(judge_case(shown, Standard::kCannBench).ruling().failure, FailureType::kCompileRuntimeError);
  }
}

TEST_F(WholeCase, NoneOnlyPassesOfficially) {
  output_.actual.reset();
  EXPECT_EQ(strict_objection(judge_case({{output_}})), "y: the output is None");
  EXPECT_FALSE(judge_case({{output_}}, Standard::kCannbot).passed());
  const Json json = to_json(judge_case({{output_}}, Standard::kCannBench));
  EXPECT_EQ(json["passed"], true);
  EXPECT_EQ(json["output_results"][0]["passed"], false);
  output_.golden.reset();
  EXPECT_TRUE(judge_case({{output_}}).passed());
}

TEST_F(WholeCase, StrictChecksTheDtype) {
  const Tensor narrow(DType::kBFloat16, {1, 2, 3, 4});
  output_.actual = narrow.view();
  EXPECT_EQ(strict_objection(judge_case({{output_}})), "y: the dtype is bfloat16, not float32");
  output_.native.reset();
  EXPECT_EQ(strict_objection(judge_case({{output_}})), "none");
  output_.declared_dtypes = {DType::kFloat16, DType::kFloat32};
  EXPECT_EQ(strict_objection(judge_case({{output_}})), "y: the dtype is bfloat16, not float16 or float32");
  EXPECT_THAT(strict_objection(judge_case({{output_of(Tensor(DType::kInt32, {0}), Tensor(DType::kFloat64, {0.5}))}})),
              HasSubstr("not a floating one"));
}

TEST_F(WholeCase, W12AViewIsNoOutput) {
  output_.aliases_input = true;
  EXPECT_EQ(strict_objection(judge_case({{output_}})), "y: the tensor shares storage with an input");
  output_.contiguous = false;
  output_.actual->data = nullptr;
  const Ruling ruling = judge_case({{output_of(wrong_, golden_), output_}}, Standard::kCannBench).ruling();
  EXPECT_EQ(ruling.message, "y: the tensor is not contiguous");
  EXPECT_EQ(ruling.failure, FailureType::kCompileRuntimeError);
}

TEST_F(WholeCase, MereIsWeightedByElements) {
  const Verdict verdict =
      judge_case({{output_, output_of(Tensor(DType::kFloat32, {1.5}), Tensor(DType::kFloat64, {1}))}});
  EXPECT_NEAR(verdict.statistics.mere, 0.1, 1e-7);
  EXPECT_NEAR(verdict.statistics.mare, 0.5, 1e-7);
  EXPECT_EQ(verdict.ruling().failure, FailureType::kPrecisionMismatch);
}

TEST_F(WholeCase, H14TheReportIsStrictJson) {
  const Json json = Json::parse(dump_json(to_json(judge_case({{output_of(wrong_, golden_)}}, Standard::kCannbot))));
  EXPECT_EQ(json["metadata"]["failure_type"], "precision_mismatch");
  EXPECT_EQ(json["standards"].size(), 3);
  EXPECT_EQ(json["output_results"][0]["diagnosis"]["worst"][0].dump(),
            R"({"index":[3],"actual":"nan","expected":"4","ulps":"inf","region":"non-finite"})");
}

TEST(Unchecked, W16OutputsStillNeedTheirFormAndPlausibleValues) {
  Values rows(64);
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = i < 4 ? 9 : i * 3 % 7;  // The first row is switched off.
  const Tensor golden(DType::kInt32, rows, {16, 4});
  const auto objection = [&](const Tensor& actual) {
    Output output = output_of(actual, golden);
    output.compare = false;
    return strict_objection(judge_case({{output}}));
  };
  std::swap(rows[8], rows[9]);
  EXPECT_EQ(objection({DType::kInt32, rows, {16, 4}}), "none");
  EXPECT_THAT(objection({DType::kInt32, rows}), HasSubstr("shape"));
  EXPECT_THAT(objection({DType::kInt64, rows, {16, 4}}), HasSubstr("dtype"));
  EXPECT_THAT(objection(Tensor(golden).poison(63, 64)), HasSubstr("negative"));
  EXPECT_THAT(objection({DType::kInt32, Values(64, 0), {16, 4}}), HasSubstr("every element is 0"));
  rows[8] = rows[9];
  EXPECT_THAT(objection({DType::kInt32, rows, {16, 4}}), HasSubstr("repeat"));
}

Verdict judge_indices(const Tensor& input, const Values& values, const Values& indices, const Values& golden) {
  const Tensor returned(DType::kFloat16, values);
  const Tensor actual_indices(DType::kInt64, indices);
  const Tensor golden_indices(DType::kInt64, golden);
  Output output = output_of(actual_indices, golden_indices);
  output.compare = false;
  output.index_rule = IndexRule{.input = input.view(), .dim = -1};
  return judge_case({{output_of(returned, returned), output}});
}

TEST(Indices, H7TopKMayBreakTiesAnyWayButNotRepeat) {
  const Tensor input(DType::kFloat16, {5, 1, 5, 5, NAN});
  const auto top = [&](const Values& indices) { return judge_indices(input, {NAN, 5, 5}, indices, {4, 0, 2}); };
  EXPECT_TRUE(top({4, 3, 0}).passed());
  EXPECT_THAT(strict_objection(top({4, 0, 0})), HasSubstr("repeat"));
  EXPECT_EQ(top({4, 1, 0}).rulings.at(Standard::kCannBench).message,
            "y: 1 of 3 indices do not point at the returned value; the first, at [1], is 1");
  EXPECT_THAT(top({4, 5, -1}).ruling().message, HasSubstr("2 of 3 indices lie outside [0, 5)"));
}

TEST(Indices, AScanMayRepeatButNotLookAhead) {
  const Tensor input(DType::kFloat16, {2, 3, 2, 1});
  EXPECT_TRUE(judge_indices(input, {2, 2, 2, 1}, {0, 0, 0, 3}, {0, 0, 2, 3}).passed());
  EXPECT_THAT(strict_objection(judge_indices(input, {2, 2, 2, 1}, {0, 2, 2, 3}, {0, 0, 2, 3})), HasSubstr("ahead"));

  const Tensor flat(DType::kFloat16, {1, 1, 1});  // Its golden fits a scan and a selection alike.
  EXPECT_TRUE(judge_indices(flat, {1, 1, 1}, {0, 0, 0}, {0, 1, 2}).passed());
  EXPECT_TRUE(judge_indices(flat, {1, 1, 1}, {2, 1, 0}, {0, 1, 2}).passed());
  EXPECT_FALSE(judge_indices(flat, {1, 1, 1}, {2, 2, 2}, {0, 1, 2}).passed());
}

std::string objection_to_indices(const Tensor& input, std::int64_t dim, const Tensor& indices, const Tensor& golden) {
  Output output = output_of(indices, golden);
  output.compare = false;
  output.index_rule = IndexRule{IndexRule::Target::kGolden, input.view(), dim};
  return judge_case({{output}}).ruling().message;
}

TEST(Indices, LikeTheGoldensUpToTies) {
  const Tensor input(DType::kFloat16, {5, 1, 5, 5, NAN, 2, NAN, 3, 7, 7, 7, 7}, {3, 4});
  const auto objection = [&](const Values& indices) {
    return objection_to_indices(input, -1, {DType::kInt32, indices, {3, 2}},
                                {DType::kInt32, {0, 2, 0, 3, 4, 4}, {3, 2}});
  };
  EXPECT_EQ(objection({3, 0, 2, 3, 4, 4}), "");
  EXPECT_EQ(objection({0, 2, 0, 1, 4, 4}),
            "y: 1 of 6 indices point at another value than the golden's do; the first, at [1, 1], is 1");
  EXPECT_THAT(objection({0, 2, 3, 0, 4, 4}), HasSubstr("2 of 6 indices point at another value"));
  EXPECT_THAT(objection({2, 2, 0, 3, 4, 4}), HasSubstr("repeat"));
  EXPECT_THAT(objection({0, 4, 0, 3, 4, 4}), HasSubstr("outside [0, 4)"));
  EXPECT_THAT(objection({0, 2, 0, 3, 4, 0}), HasSubstr("not the golden's marker 4"));
  EXPECT_THAT(objection({0, 2, 0, 3, -1, 4}), HasSubstr("not the golden's marker 4"));
}

TEST(Indices, LikeTheGoldensInOtherForms) {
  const Tensor flat(DType::kInt8, {1, 1, 1, 1});
  const auto ints = [](const Values& values) { return Tensor(DType::kInt32, values); };
  EXPECT_EQ(objection_to_indices(flat, 0, ints({3, 3}), ints({0, 0})), "");
  EXPECT_THAT(objection_to_indices(flat, 0, ints({1, 1, -1, -1}), ints({0, 1, -1, -1})), HasSubstr("repeat"));
  EXPECT_THAT(objection_to_indices(flat, 0, ints({0}), ints({0, 1})), HasSubstr("shape"));

  const Tensor square(DType::kFloat32, {1, 2, 1, 3}, {2, 2});
  EXPECT_EQ(objection_to_indices(square, 0, ints({1, 1}), ints({0, 1})), "");
  EXPECT_THAT(objection_to_indices(square, 0, ints({0, 0}), ints({0, 1})), HasSubstr("the first, at [1], is 0"));
  EXPECT_THAT([&] { objection_to_indices(square, 0, ints({0, 0, 0}), ints({0, 0, 0})); }, throws_with("do not fit"));
}

TEST(Indices, ExtremesAlongEveryAxis) {
  for (const auto& [size, inner] : {std::pair{1500, 1}, {700, 3}, {3, 1100}}) {
    const Values values = uniform(2 * size * inner, 0, 1, size);
    const Tensor input(DType::kFloat64, values, {2, size, inner});
    for (const auto target : {IndexRule::Target::kMaximum, IndexRule::Target::kMinimum}) {
      const double sign = target == IndexRule::Target::kMaximum ? 1 : -1;
      Values best(2 * inner, 0);
      for (int line = 0; line < 2 * inner; ++line) {
        const auto at = [&, size = size, inner = inner](int row) {
          return sign * values[(line / inner * size + row) * inner + line % inner];
        };
        for (int row = 1; row < size; ++row) best[line] = at(row) > at(best[line]) ? row : best[line];
      }
      const auto passes = [&, inner = inner](std::int64_t dim, bool keepdim) {
        const Tensor indices(DType::kInt64, best, {2, inner});
        Output output = output_of(indices, indices);
        output.index_rule = IndexRule{target, input.view(), dim, keepdim};
        return officially_passed(judge_case({{output}}));
      };
      EXPECT_TRUE(passes(1, false));
      EXPECT_FALSE(passes(1, true));
      EXPECT_THAT([&] { passes(3, false); }, throws_with("dim 3"));
      best.back() = best.back() == 0 ? 1 : 0;
      EXPECT_FALSE(passes(-2, false));
    }
  }
}

TEST(Cannbot, CategoriesFollowTheDtypes) {
  const auto passes = [](const Tensor& actual, const Tensor& golden, DType input, bool non_compute = false) {
    return judge_case({.outputs = {output_of(actual, golden)},
                       .input_dtypes = {DType::kInt8, input},
                       .non_compute = non_compute},
                      Standard::kCannbot)
        .passed();
  };
  const Tensor integers(DType::kInt8, {1, 2});
  EXPECT_TRUE(passes(integers, integers, DType::kInt32));
  EXPECT_FALSE(passes({DType::kInt8, {1, 3}}, integers, DType::kBool));
  EXPECT_TRUE(passes({DType::kInt8, {1, 3}}, integers, DType::kFloat16));
  EXPECT_FALSE(passes({DType::kInt8, {1, 4}}, integers, DType::kFloat16));
  EXPECT_FALSE(passes({DType::kBool, {1, 1}}, {DType::kBool, {1, 0}}, DType::kFloat16));
  const Tensor zero(DType::kFloat16, {0.0});
  EXPECT_TRUE(passes({DType::kFloat16, {-0.0}}, zero, DType::kFloat16));
  EXPECT_FALSE(passes({DType::kFloat16, {-0.0}}, zero, DType::kFloat16, true));
  EXPECT_TRUE(passes(zero, zero, DType::kFloat16, true));
}

TEST(Cannbot, EachFloatingTestCanFailAlone) {
  // Moves `count` of 1000 elements away from `value`.
  const auto message = [](Standard standard, double value, int count, double moved) {
    Values actual(1000, value);
    std::fill_n(actual.begin(), count, moved);
    return judge(DType::kFloat32, actual, Values(1000, value), {}, standard).ruling().message;
  };
  EXPECT_EQ(message(Standard::kCannbot, 1, 100, 1.001), "");
  EXPECT_THAT(message(Standard::kCannbot, 1, 101, 1.001), HasSubstr("899 of 1000 finite elements match"));
  EXPECT_THAT(message(Standard::kCannbot, 1, 1, 1.0012), HasSubstr("single error"));
  EXPECT_THAT(message(Standard::kCannbot, 0.001, 1, 0.0015), HasSubstr("MERE"));
  EXPECT_THAT(message(Standard::kCannbot, HUGE_VAL, 1, 3.4028e38), HasSubstr("NaN or infinite"));
  EXPECT_EQ(message(Standard::kCannbot, NAN, 0, 0), "");

  EXPECT_EQ(message(Standard::kCannbotV2, 1, 1000, 1.0009), "");
  EXPECT_EQ(message(Standard::kCannbotV2, 1, 10, 1.009), "");
  EXPECT_THAT(message(Standard::kCannbotV2, 1, 11, 1.009), HasSubstr("fewer than 99%"));
  EXPECT_THAT(message(Standard::kCannbotV2, 1, 1, 1.011), HasSubstr("single error"));
}

TEST(Cannbot, CastsTheOutputToTheReferenceDtype) {
  const Tensor golden(DType::kFloat64, {1.0 / 3});
  const Tensor single(DType::kFloat32, {1.0 / 3});
  const Tensor half(DType::kFloat16, {1.0 / 3});
  EXPECT_TRUE(judge_case({{output_of(single, golden, &half)}}, Standard::kCannbot).passed());
  EXPECT_FALSE(judge_case({{output_of(half, golden, &single)}}, Standard::kCannbot).passed());
}

}  // namespace
}  // namespace cairn::verify::testing
