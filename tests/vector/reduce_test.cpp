// Reductions, down to the order in which they add.
#include <optional>
#include <span>

#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using enum ReduceType;

/// A lane outside the mask has no value.
using Values = std::vector<std::optional<Real>>;

struct Found {
  Real value = 0;
  std::size_t index = 0;
  bool any = false;
};

/// A tree of neighbours. Of equal extremes, the first wins.
Found reduce(ReduceType type, Element element, std::span<const std::optional<Real>> values) {
  if (values.size() == 1) return {values[0].value_or(0), 0, values[0].has_value()};
  const std::size_t split = std::bit_ceil(values.size()) / 2;
  const Found left = reduce(type, element, values.first(split));
  Found right = reduce(type, element, values.subspan(split));
  right.index += split;
  if (type == SUM) return {rounded(element, left.value + right.value), 0, left.any || right.any};
  if (!left.any || !right.any) return left.any ? left : right;
  const Real best = type == MAX ? larger(left.value, right.value) : smaller(left.value, right.value);
  return encode(element, best) == encode(element, left.value) ? left : right;
}

Values lanes_of(const Shape& shape, const Operands& in) {
  Values values(shape.repeats * shape.lanes);
  shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {
    values[repeat * shape.lanes + lane] = in.image.value(in.a, lane, repeat);
  });
  return values;
}

/// Mostly with tame values, since one NaN or infinity decides a whole result.
Operands operands_for(const Shape& shape, Element type, std::mt19937_64& random) {
  Operands in(shape, type, type, random);
  if (random() % 4 == 0) return in;
  const Real steps = random() % 2 == 0 ? 1 : 1024;  // Few steps make ties.
  shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {
    in.image.set(in.a, encode(type, (random() % static_cast<int>(20 * steps)) / steps / 1.1L - 9), lane, repeat);
  });
  return in;
}

void set_result(Image& image, std::size_t address, Element type, const Found& found, ReduceOrder order) {
  if (order == ReduceOrder::ORDER_ONLY_INDEX) return image.set({address, Element::kUInt32}, found.index, 0);
  const bool index_first = order == ReduceOrder::ORDER_INDEX_VALUE;
  image.set({address, type}, encode(type, found.value), index_first ? 1 : 0);
  if (order != ReduceOrder::ORDER_ONLY_VALUE) image.set({address, type}, found.index, index_first ? 0 : 1);
}

/// `call(mask, repeats, isSetMask, dst, src, dstRepStride, srcBlkStride, srcRepStride)` reduces each `group` lanes.
template <class T, class Call>
void check_groups(ReduceType type, std::size_t group, ReduceOrder order, const Call& call) {
  for_each_shape(kLanes<T>, 2, [&](const Shape& shape, std::mt19937_64& random) {
    if (shape.form == Shape::kCount) return;
    const Operands in = operands_for(shape, kElement<T>, random);
    const Values values = lanes_of(shape, in);
    const std::size_t size = order == ReduceOrder::ORDER_ONLY_VALUE   ? sizeof(T)
                             : order == ReduceOrder::ORDER_ONLY_INDEX ? 4
                                                                      : 2 * sizeof(T);
    const std::size_t results = shape.lanes / group, stride = random() % 4,
                      start = std::min<std::size_t>(results * size, 32);
    Image expected = in.image;
    for (std::size_t i = 0; i < shape.repeats * results; ++i) {
      const Found found = reduce(type, in.a.type, std::span(values).subspan(i * group, group));
      if (found.any)
        set_result(expected, start + (i / results * stride * results + i % results) * size, in.a.type, found, order);
    }
    expect_result(
        in.image,
        [&] {
          shape.call([&](auto mask, int repeats, auto sets) {
            call(mask, repeats, sets, at<T>(0)[start / sizeof(T)], at<T>(in.a.address), stride, in.a.block_stride,
                 in.a.repeat_stride);
          });
        },
        expected);
  });
}

template <class T, ReduceType kType>
void check_parts() {
  constexpr auto kValue = ReduceOrder::ORDER_ONLY_VALUE;
  check_groups<T>(kType, 32 / sizeof(T), kValue,
                  [](auto mask, int repeats, auto sets, auto dst, auto src, auto... strides) {
                    ReduceDataBlock<kType, T, T, sets.value>(dst, src, mask, repeats, strides...);
                  });
  for (int number = 0; number < (kType == SUM ? 1 : 4); ++number) {
    const auto order = static_cast<ReduceOrder>(number);
    check_groups<T>(kType, kLanes<T>, kType == SUM ? kValue : order,
                    [&](auto mask, int repeats, auto sets, auto dst, auto src, auto... strides) {
                      ReduceRepeat<kType, T, T, sets.value>(dst, src, mask, repeats, strides..., order);
                    });
  }
  if constexpr (kType == SUM) {
    check_groups<T>(SUM, 2, kValue, [](auto mask, int repeats, auto sets, auto dst, auto src, auto... strides) {
      ReducePairElem<SUM, T, T, sets.value>(dst, src, mask, repeats, strides...);
    });
  }
}

TEST(Reduce, PairsBlocksAndRepeats) {
  check_parts<half, SUM>(), check_parts<half, MAX>(), check_parts<half, MIN>();
  check_parts<float, SUM>(), check_parts<float, MAX>(), check_parts<float, MIN>();
}

TEST(Reduce, OldNamesMatchTheNewOnes) {
  std::mt19937_64 random(6);
  Image before;
  for (int i = 0; i < 2048; ++i) before.set({}, encode(Element::kFloat, random() % 1000), i);
  const auto src = at<float>(0);
  const auto out = [](int index) { return at<float>(8192 + 1024 * index); };
  const Image expected = before.after([&] {
    ReducePairElem<SUM>(out(0), src, 50, 3, 2, 1, 9);
    ReduceDataBlock<SUM>(out(1), src, 50, 3, 2, 1, 9);
    ReduceDataBlock<MAX>(out(2), src, 50, 3, 2, 1, 9);
    ReduceDataBlock<MIN, float>(out(3), src, 50, 3, 2, 1, 9);
    for (const int index : {4, 5}) ReduceRepeat<SUM>(out(index), src, 50, 3, 2, 1, 9);
    ReduceRepeat<MAX>(out(6), src, 50, 3, 2, 1, 9);
    ReduceRepeat<MIN>(out(7), src, 50, 3, 2, 1, 9, ReduceOrder::ORDER_ONLY_INDEX);
  });
  EXPECT_FALSE(expected.equals(before));
  expect_result(
      before,
      [&] {
        PairReduceSum(out(0), src, 3, 50, 2, 1, 9);
        BlockReduceSum(out(1), src, 3, 50, 2, 1, 9);
        BlockReduceMax(out(2), src, 3, 50, 2, 1, 9);
        BlockReduceMin<float>(out(3), src, 3, 50, 2, 1, 9);
        WholeReduceSum(out(4), src, 50, 3, 2, 1, 9);
        RepeatReduceSum(out(5), src, 3, 50, 0, 1, 2, 9);
        WholeReduceMax(out(6), src, 50, 3, 2, 1, 9);
        WholeReduceMin(out(7), src, 50, 3, 2, 1, 9, ReduceOrder::ORDER_ONLY_INDEX);
      },
      expected);
}

/// The count form of ReduceSum adds the repeats in order; all else is a tree.
Found reduce_whole(ReduceType type, const Shape& shape, const Operands& in) {
  const Values values = lanes_of(shape, in);
  if (type != SUM || shape.form != Shape::kCount) {
    Found found = reduce(type, in.a.type, values);
    found.index = found.index / shape.lanes * in.a.repeat_stride * shape.lanes / 8 + found.index % shape.lanes;
    return found;
  }
  Real sum = -0.0L;
  for (std::size_t first = 0; first < values.size(); first += shape.lanes) {
    sum = rounded(in.a.type, sum + reduce(SUM, in.a.type, std::span(values).subspan(first, shape.lanes)).value);
  }
  return {sum};
}

template <class T>
void check_whole(const Shape& shape, const Operands& in) {
  const auto dst = at<T>(0), src = at<T>(in.a.address), work = at<T>(1024);
  const auto run = [&](auto... extent) {
    ReduceSum(dst[1], src, work, extent...);
    ReduceMax(dst[2], src, work, extent..., true);
    ReduceMin(dst[4], src, work, extent..., true);
    ReduceMax(dst[7], src, work, extent...);
    Duplicate(work, T(0), 4096 / sizeof(T));
  };
  Image expected = in.image;
  for (std::size_t i = 0; i < 1024; ++i) expected.set({1024}, 0, i);
  const Found maximum = reduce_whole(MAX, shape, in);
  set_result(expected, sizeof(T), in.a.type, reduce_whole(SUM, shape, in), ReduceOrder::ORDER_ONLY_VALUE);
  set_result(expected, 2 * sizeof(T), in.a.type, maximum, ReduceOrder::ORDER_VALUE_INDEX);
  set_result(expected, 4 * sizeof(T), in.a.type, reduce_whole(MIN, shape, in), ReduceOrder::ORDER_VALUE_INDEX);
  set_result(expected, 7 * sizeof(T), in.a.type, maximum, ReduceOrder::ORDER_ONLY_VALUE);
  expect_result(
      in.image,
      [&] {
        if (shape.form == Shape::kCount) return run(static_cast<int>(shape.count));
        shape.call([&](auto mask, int repeats, bool) { run(mask, repeats, static_cast<int>(in.a.repeat_stride)); });
      },
      expected);
}

template <class T>
void check_whole() {
  for_each_shape(kLanes<T>, 8, [](const Shape& shape, std::mt19937_64& random) {
    if (shape.form > Shape::kBits) return;
    Operands in = operands_for(shape, kElement<T>, random);
    in.a.block_stride = 1;
    check_whole<T>(shape, in);
  });
}

TEST(Reduce, WholeTensors) {
  check_whole<half>();
  check_whole<float>();
}

TEST(Reduce, CountsAroundTheLimitOfRepeats) {
  std::mt19937_64 random(7);
  Shape shape(Shape::kCount, 64, random);
  shape.count = 64 * (shape.repeats = 258);
  const Operands in = [&] {
    Operands made(shape, Element::kFloat, Element::kFloat, random);
    for (std::size_t i = 0; i < shape.count; ++i)
      made.image.set(made.a, encode(made.a.type, random() / 0x1p60L - 7), i);
    return made;
  }();
  for (const std::size_t count : {255 * 64, 255 * 64 + 1, 256 * 64, 256 * 64 + 9, 257 * 64, 257 * 64 + 63}) {
    shape.repeats = ((shape.count = count) + 63) / 64;
    check_whole<float>(shape, in);
  }
  shape.form = Shape::kLength;
  shape.length = 64;
  check_whole<float>(shape, in);
}

TEST(Reduce, LeavesResultsForTheScalarUnit) {
  float sums[2] = {}, values[2] = {}, indices[2] = {};
  const Outcome outcome = launch([&] {
    const auto src = at<float>(0), dst = at<float>(4096);
    CreateVecIndex(src, 1.0F, 192);
    src.SetValue(70, -3.0F);
    ReduceSum(dst, src, dst, 10);
    sums[0] = GetAccVal<float>(), sums[1] = GetReduceRepeatSumSpr<float>();
    WholeReduceMin(dst, src, 64, 3, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
    GetReduceMaxMinCount(values[0], indices[0]);
    ReduceMax(dst, src, dst, 64, 3, 8);
    GetReduceRepeatMaxMinSpr(values[1], indices[1]);
  });
  EXPECT_THAT(outcome, is_clean());
  EXPECT_THAT(sums, ::testing::Each(55));
  EXPECT_THAT(values, ::testing::ElementsAre(-3, 192));
  EXPECT_EQ(std::bit_cast<std::uint32_t>(indices[0]), 70);
}

TEST(Reduce, InPlace) {
  float sum = 0;
  EXPECT_THAT(launch([&] {
                const auto x = at<float>(0);
                CreateVecIndex(x, 1.0F, 4096);
                BlockReduceSum(x, x, 64, 64, 1, 1, 8);
                WholeReduceSum(x, x, 64, 8, 1, 1, 8);
                ReduceSum(x, x, x, 8);
                sum = x.GetValue(0);
              }),
              is_clean());
  EXPECT_EQ(sum, 2048 * 4097);
}

}  // namespace
}  // namespace cairn::testing
