#include <algorithm>
#include <random>
#include <set>

#include "chip/footprint.h"
#include "chip/limits.h"
#include "support/environment.h"

namespace cairn::limits {
namespace {

using testing::throws_with;

constexpr std::string_view kConvolution = R"({"version": 1, "buffer_bytes": [512, 72, 512, 512], "values": [
  {"buffer": 0, "dtype": "float16", "shape": [1, 4, 8, 8], "strides": [256, 64, 8, 1], "offset": 0},
  {"buffer": 1, "dtype": "float16", "shape": [4, 1, 3, 3], "strides": [9, 9, 3, 1], "offset": 0},
  {"buffer": 2, "dtype": "float16", "shape": [1, 4, 8, 8], "strides": [256, 64, 8, 1], "offset": 0},
  {"buffer": 3, "dtype": "float16", "shape": [1, 4, 8, 8], "strides": [256, 64, 8, 1], "offset": 0}],
  "inputs": [{"name": "x", "value": 0}, {"name": "w", "value": 1}], "outputs": [3], "nodes": [
  {"op": "aten.convolution.default", "results": [2], "args": {"input": {"$value": 0}, "weight": {"$value": 1},
   "stride": [1, 1], "padding": [1, 1], "dilation": [1, 1], "transposed": false, "groups": 4}},
  {"op": "aten.tril.default", "results": [3], "args": {"self": {"$value": 2}, "diagonal": 7}}]})";

std::set<std::int64_t> places_of(const Value& value) {
  std::set<std::int64_t> places = {value.offset};
  for (std::size_t axis = 0; axis < value.shape.size(); ++axis) {
    std::set<std::int64_t> next;
    for (const std::int64_t place : places) {
      for (std::int64_t at = 0; at < value.shape[axis]; ++at) next.insert(place + (at * value.strides[axis]));
    }
    places = next;
  }
  return places;
}

TEST(Footprint, NeverCountsTooMuchNorCallsOverlappingWindowsApart) {
  std::mt19937 random(1);
  const auto below = [&](unsigned bound) { return static_cast<std::int64_t>(random() % bound); };
  int exact = 0;
  int interleaved_apart = 0;
  for (int round = 0; round < 5000; ++round) {
    const Shape strides = {below(40), below(12), below(3)};
    const auto draw = [&] {
      return Value{.shape = {1 + below(3), 1 + below(3), 1 + below(3)}, .strides = strides, .offset = below(12)};
    };
    const Value a = draw();
    const Value b = draw();
    const std::set<std::int64_t> in_a = places_of(a);
    const std::set<std::int64_t> in_b = places_of(b);
    ASSERT_LE(Footprint(a).elements(), in_a.size());
    if (Footprint(a).elements() != in_a.size() || Footprint(b).elements() != in_b.size()) continue;
    ++exact;
    if (!Footprint(a).is_apart_from(Footprint(b))) continue;
    ASSERT_TRUE(std::ranges::none_of(in_a, [&](std::int64_t place) { return in_b.contains(place); }));
    interleaved_apart += *in_a.rbegin() > *in_b.begin() && *in_b.rbegin() > *in_a.begin() ? 1 : 0;
  }
  EXPECT_GT(exact, 3000);
  EXPECT_GT(interleaved_apart, 100);
}

TEST(Limits, ADepthwiseConvolutionIsVectorWork) {
  const Limits limits = find_limits(parse_graph(kConvolution), load_chip("910B2"));
  EXPECT_EQ(limits.unit_us[static_cast<int>(Unit::kCube)], 0);
  // Two steps for each of 9 taps and one for the mask, at the rate for 16 bits.
  EXPECT_DOUBLE_EQ(limits.unit_us[static_cast<int>(Unit::kVector)], 256 * 19 / 12e6);
}

TEST(Graph, ADamagedOneGivesLimitsOrIsRefused) {
  const Chip chip = load_chip("910B2");
  EXPECT_THAT([] { return parse_graph(std::string(100000, '[')); }, throws_with("malformed: its nesting"));
  std::mt19937 random(2);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text(kConvolution);
    std::size_t at = random() % text.size();
    if (round % 2 == 0) at = std::min(text.find_first_of("0123456789", at), text.size() - 1);
    text.replace(at, 1, std::array{"0", "7", "-1", "9999999999", "[]", "null", "x", ""}[random() % 8]);
    try {
      const Limits limits = find_limits(parse_graph(text), chip);
      EXPECT_TRUE(limits.limit_us >= 1 && limits.floor_us > 0 && limits.unfused_us > limits.limit_us) << text;
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
  EXPECT_LT(refused, 1800);
}

}  // namespace
}  // namespace cairn::limits
