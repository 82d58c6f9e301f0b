#include "task/reduce.h"

#include <algorithm>
#include <random>

#include "fixtures.h"

namespace cairn::task {
namespace {

using fixtures::parse_case;

Shape shape_of(const Case& of, std::size_t tensor = 0) { return of.tensors()[tensor].type.shape; }

Case smallest(const std::string& shapes, const std::string& more = "dtype: [float16]") {
  return reduced_forms(parse_case("input_shape: " + shapes + ", " + more)).front();
}

TEST(Reduce, ASmallCaseHasOnlyItself) {
  const Case full = parse_case("input_shape: [[31, 1000], [0]], dtype: [float32]");
  ASSERT_EQ(reduced_forms(full).size(), 1);
  EXPECT_EQ(shape_of(reduced_forms(full)[0]), (Shape{31, 1000}));
}

TEST(Reduce, RowsKeepTheirTailAndTheirAlignment) {
  EXPECT_EQ(shape_of(smallest("[[3000, 4097]]"))[1] % 128, 1);
  EXPECT_EQ(shape_of(smallest("[[3000, 8191]]"))[1] % 128, 127);
  EXPECT_EQ(shape_of(smallest("[[3000, 6144]]"))[1] % 256, 0);
  EXPECT_EQ(shape_of(smallest("[[50000017]]"))[0] % 512, 50000017 % 512);
}

TEST(Reduce, AttrsStillFitAndDivideTheirAxes) {
  const Shape shape = shape_of(smallest("[[7000, 9000]]", "dtype: [float16], attrs: {k: 300, groups: [7]}"));
  EXPECT_GE(std::min(shape[0], shape[1]), 300);
  EXPECT_LT(element_count(shape), 1'000'000);
  EXPECT_EQ(shape[0] % 7, 0);
}

TEST(Reduce, IndicesFollowTheAxisTheyPointInto) {
  const Case small = smallest("[[5003, 4001], [5003]]", "dtype: [float16, int64], value_range: [[0, 1], [0, 4000]]");
  EXPECT_LT(shape_of(small)[1], 4001);
  EXPECT_TRUE(small.tensors()[1].range.integer_high == shape_of(small)[1] - 1);
}

TEST(Reduce, ALaterFormKeepsRatiosAndOrder) {
  const auto forms = reduced_forms(parse_case("input_shape: [[3001, 8194], [4097], [2999]], dtype: [float16]"));
  EXPECT_TRUE(std::any_of(forms.begin(), forms.end() - 1, [](const Case& form) {
    return shape_of(form)[1] == 2 * shape_of(form, 1)[0] && shape_of(form, 2)[0] <= shape_of(form)[0] &&
           element_count(shape_of(form)) <= 100'000;
  }));
}

TEST(Reduce, OnlyTheFullFormKeepsItsAnchors) {
  Case full = parse_case("input_shape: [[8192, 8192]], dtype: [float32]");
  full.anchors = {{360, AnchorSource::kPublished}, {140, AnchorSource::kPublished}};
  const std::vector<Case> forms = reduced_forms(full);
  EXPECT_EQ(forms.front().anchors.baseline.source, AnchorSource::kNone);
  EXPECT_EQ(forms.front().anchors.t_hw.source, AnchorSource::kNone);
  EXPECT_EQ(forms.back().anchors.baseline.source, AnchorSource::kPublished);
}

TEST(Reduce, RandomShapesKeepRankParityEqualitiesAndSmallAxes) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 1000; ++trial) {
    Shape shape(1 + random() % 4);
    for (std::int64_t& size : shape) size = (1 + random() % (random() % 3 == 0 ? 4 : 900)) << random() % 3;
    const Shape other = {shape.back(), shape.front()};
    const Case full{.inputs = {{"a", Input::Kind::kList, {{{DType::kInt8, shape}}, {{DType::kInt8, other}}}}}};
    const std::vector<Case> forms = reduced_forms(full);
    SCOPED_TRACE(format_shape(shape));
    ASSERT_EQ(shape_of(forms.back()), shape);
    ASSERT_LE(element_count(shape_of(forms.front())), 100'000);
    for (const Case& form : forms) {
      const Shape small = shape_of(form);
      ASSERT_EQ(small.size(), shape.size());
      ASSERT_EQ(shape_of(form, 1), (Shape{small.back(), small.front()}));
      for (std::size_t i = 0; i < shape.size(); ++i) {
        ASSERT_TRUE(shape[i] <= 16 ? small[i] == shape[i] : small[i] >= 3 && small[i] <= shape[i]);
        ASSERT_EQ(small[i] % 2, shape[i] % 2);
      }
    }
  }
}

}  // namespace
}  // namespace cairn::task
