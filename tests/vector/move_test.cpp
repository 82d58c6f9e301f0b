// Fills, copies and gathers.
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;

template <class T>
void check_duplicate_and_copy() {
  for_each_shape(kLanes<T>, 3, [](const Shape& shape, std::mt19937_64& random) {
    const Operands in(shape, kElement<T>, kElement<T>, random);
    const auto dst = at<T>(in.dst.address);
    Image filled = in.image, copied = in.image;
    shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {
      filled.set(in.dst, in.scalar, lane, repeat);
      copied.set(in.dst, in.image.bits(in.a, lane, repeat), lane, repeat);
    });
    expect_result(
        in.image,
        [&] {
          if (shape.form == Shape::kCount) return Duplicate(dst, from_bits<T>(in.scalar), shape.count);
          shape.call([&](auto mask, int repeats, auto sets) {
            Duplicate<T, sets.value>(dst, from_bits<T>(in.scalar), mask, repeats, in.dst.block_stride,
                                     in.dst.repeat_stride);
          });
        },
        filled);
    if (shape.form == Shape::kCount || shape.form == Shape::kOwnCounter) return;
    const CopyRepeatParams strides{in.dst.block_stride, in.a.block_stride, in.dst.repeat_stride, in.a.repeat_stride};
    expect_result(
        in.image,
        [&] {
          shape.call([&](auto mask, int repeats, auto sets) {
            Copy<T, sets.value>(dst, at<T>(in.a.address), mask, repeats, strides);
          });
        },
        copied);
  });
}

TEST(Move, DuplicateAndCopy) {
  check_duplicate_and_copy<std::int16_t>();
  check_duplicate_and_copy<half>();
  check_duplicate_and_copy<float>();
  check_duplicate_and_copy<std::uint32_t>();
}

TEST(Move, CopyInCounterModeCountsEachRepeat) {
  std::mt19937_64 random(5);
  const Place dst{0, Element::kInt32, 1, 20}, src{kOperandBytes, Element::kInt32, 3, 70};
  Image before;
  before.randomise(src, kOperandBytes, random);
  Image expected = before;
  for (std::size_t i = 0; i < 3 * 150; ++i) expected.set(dst, before.bits(src, i % 150, i / 150), i % 150, i / 150);
  expect_result(
      before,
      [&] {
        SetMaskCount();
        SetVectorMask<std::int32_t, MaskMode::COUNTER>(150);
        Copy<std::int32_t, false>(at<std::int32_t>(0), at<std::int32_t>(src.address), MASK_PLACEHOLDER, 3,
                                  {1, 3, 20, 70});
        SetMaskNorm();
        ResetMask();
      },
      expected);
}

template <class T>
void check_indices() {
  for_each_shape(kLanes<T>, 2, [](const Shape& shape, std::mt19937_64& random) {
    if (shape.form > Shape::kBits) return;
    const Operands in(shape, kElement<T>, kElement<T>, random);
    const int first = static_cast<int>(random() % 2000) - 100;
    Image expected = in.image;
    shape.for_each_lane([&](int repeat, int lane) {
      expected.set(in.dst, encode(in.dst.type, first + repeat * static_cast<int>(shape.lanes) + lane), lane, repeat);
    });
    expect_result(
        in.image,
        [&] {
          auto dst = at<T>(in.dst.address);
          if (shape.form == Shape::kCount) return CreateVecIndex(dst, static_cast<T>(first), shape.count);
          shape.call([&](auto mask, int repeats, bool) {
            CreateVecIndex(dst, static_cast<T>(first), mask, repeats, in.dst.block_stride, in.dst.repeat_stride);
          });
        },
        expected);
  });
}

TEST(Move, CreateVecIndex) {
  check_indices<std::int16_t>();
  check_indices<half>();
  check_indices<std::int32_t>();
  check_indices<float>();
}

template <class T>
void check_brcb() {
  for_each_shape(kLanes<T>, 1, [](const Shape& shape, std::mt19937_64& random) {
    const Operands in(shape, kElement<T>, kElement<T>, random);
    Image expected = in.image;
    for (std::size_t i = 0; i < shape.repeats * shape.lanes; ++i) {
      expected.set(in.dst, in.image.bits({in.a.address, in.a.type}, i * sizeof(T) / 32), i % shape.lanes,
                   i / shape.lanes);
    }
    expect_result(
        in.image,
        [&] { Brcb(at<T>(0), at<T>(in.a.address), shape.repeats, {in.dst.block_stride, in.dst.repeat_stride}); },
        expected);
  });
}

TEST(Move, Brcb) {
  check_brcb<bfloat16_t>();
  check_brcb<float>();
}

template <class T>
void check_gather() {
  for_each_shape(kLanes<T>, 3, [](const Shape& shape, std::mt19937_64& random) {
    if (shape.form > Shape::kBits) return;
    Operands in(shape, kElement<T>, kElement<T>, random);
    in.dst.block_stride = 1;
    const std::uint32_t base = random() % 9;
    Image expected = in.image;
    shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {  // Other lanes keep wild offsets.
      const std::size_t index = random() % 3000;
      for (Image* image : {&in.image, &expected})
        image->set({in.b.address, Element::kUInt32}, index * sizeof(T), repeat * shape.lanes + lane);
      expected.set(in.dst, in.image.bits({in.a.address, in.a.type}, base + index), lane, repeat);
    });
    expect_result(
        in.image,
        [&] {
          const auto offsets = at<std::uint32_t>(in.b.address);
          if (shape.form == Shape::kCount)
            return Gather(at<T>(0), at<T>(in.a.address), offsets, base * sizeof(T), shape.count);
          shape.call([&](auto mask, int repeats, bool) {
            Gather(at<T>(0), at<T>(in.a.address), offsets, base * sizeof(T), mask, repeats, in.dst.repeat_stride);
          });
        },
        expected);
  });
}

TEST(Move, Gather) {
  check_gather<half>();
  check_gather<std::int32_t>();
}

TEST(Move, Gatherb) {
  for_each_shape(kLanes<std::uint16_t>, 1, [](const Shape& shape, std::mt19937_64& random) {
    Operands in(shape, Element::kUInt16, Element::kUInt16, random);
    const Place offsets{in.b.address, Element::kUInt32};
    for (std::size_t block = 0; block < 8 * shape.repeats; ++block) in.image.set(offsets, random() % 200 * 32, block);
    Image expected = in.image;
    for (std::size_t i = 0; i < 128 * shape.repeats; ++i) {
      const Place block{in.a.address + in.image.bits(offsets, i / 16), in.a.type};
      expected.set(in.dst, in.image.bits(block, i % 16), i % 128, i / 128);
    }
    const GatherRepeatParams strides{in.dst.block_stride, in.dst.repeat_stride};
    expect_result(
        in.image,
        [&] {
          Gatherb(at<std::uint16_t>(0), at<std::uint16_t>(in.a.address), at<std::uint32_t>(offsets.address),
                  shape.repeats, strides);
        },
        expected);
  });
}

/// Pattern 0 stands for a tensor of bits.
template <class T, class Pattern>
void check_gather_mask(std::uint8_t pattern) {
  for_each_shape(kLanes<T>, 1, [&](const Shape& shape, std::mt19937_64& random) {
    const Operands in(shape, kElement<T>, kElement<T>, random);
    const bool counted = random() % 2 == 0;
    const GatherMaskParams params{in.a.block_stride, static_cast<std::uint16_t>(1 + random() % 4), in.a.repeat_stride,
                                  in.b.repeat_stride};
    const std::size_t row = counted ? shape.count : shape.lanes;
    Image expected = in.image;
    std::uint64_t count = 0, kept = 0;
    for (std::size_t i = 0; i < params.repeatTimes * row; ++i) {
      const std::size_t repeat = i / row, lane = i % row;
      const bool by_rule = pattern <= 2 ? lane % 2 + 1 == pattern : pattern == 7 || lane % 4 + 3 == pattern;
      if (pattern == 0 ? in.image.flag(in.b.address + 32 * repeat * params.src1RepeatStride, lane) : by_rule) {
        expected.set({0, in.a.type}, in.image.bits(in.a, lane, repeat), count++);
      }
    }
    expect_result(
        in.image,
        [&] {
          if (pattern == 0)
            return GatherMask(at<T>(0), at<T>(in.a.address), at<Pattern>(in.b.address), counted, shape.count, params,
                              kept);
          GatherMask(at<T>(0), at<T>(in.a.address), pattern, counted, shape.count, params, kept);
        },
        expected);
    EXPECT_EQ(kept, count);
  });
}

TEST(Move, GatherMask) {
  for (std::uint8_t pattern = 0; pattern <= 7; ++pattern) {
    check_gather_mask<half, std::uint16_t>(pattern);
    check_gather_mask<float, std::uint32_t>(pattern);
  }
}

}  // namespace
}  // namespace cairn::testing
