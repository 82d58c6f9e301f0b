// Instructions that depend on a register of scales or on saturation, and BilinearInterpolation.
#include "cairn/ascendc/utilities.h"
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using enum Element;

TEST(Dequantise, SumsOfInt32) {
  for_each_shape(64, 3, [](const Shape& shape, std::mt19937_64& random) {
    const Operands in(shape, kHalf, kInt32, random);
    const half scale = static_cast<half>(std::ldexp(static_cast<double>(random() % 2048) - 1024, -18));
    Image summed = in.image, scaled = in.image;
    shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {
      const std::uint64_t sum = (in.image.bits(in.a, lane, repeat) + in.image.bits(in.b, lane, repeat)) & UINT32_MAX;
      summed.set(in.dst, encode(kHalf, larger(decode(kInt32, sum) * Real(scale), 0)), lane, repeat);
      scaled.set(in.dst, encode(kHalf, in.image.value(in.a, lane, repeat) * Real(scale)), lane, repeat);
    });
    const auto dst = at<half>(in.dst.address);
    const auto a = at<std::int32_t>(in.a.address), b = at<std::int32_t>(in.b.address);
    const auto add = [&] {
      SetDeqScale(scale);
      if (shape.form == Shape::kCount) return AddDeqRelu(dst, a, b, shape.count);
      shape.call(
          [&](auto mask, int repeats, auto sets) { AddDeqRelu<sets.value>(dst, a, b, mask, repeats, in.binary()); });
    };
    const auto cast = [&] {
      SetDeqScale(scale);
      if (shape.form == Shape::kCount) return CastDeq(dst, a, shape.count);
      shape.call([&](auto mask, int repeats, auto sets) {
        CastDequant<half, std::int32_t, sets.value>(dst, a, mask, repeats, in.unary());
      });
    };
    expect_result(in.image, add, summed);
    expect_result(in.image, cast, scaled);
  });
}

template <bool kHasTable, bool kIsHigh>
void check_words_to_bytes() {
  for_each_shape(128, 2, [](const Shape& shape, std::mt19937_64& random) {
    const Operands in(shape, kInt16, kInt16, random);
    VdeqInfo info;
    for (int lane = 0; lane < 16; ++lane) {
      info.vdeqScale[lane] = std::ldexp(static_cast<float>(random() % 2048) - 1024, -int(random() % 18));
      info.vdeqOffset[lane] = static_cast<std::int16_t>(random() % 512 - 256);
      info.vdeqSignMode[lane] = random() % 2 == 0;
    }
    const auto kernel = [&] {
      const auto dst = at<std::int8_t>(in.dst.address);
      const auto src = at<std::int16_t>(in.a.address);
      kHasTable ? SetDeqScale(at<std::uint64_t>(in.b.address), info)
                : SetDeqScale(info.vdeqScale[0], info.vdeqOffset[0], info.vdeqSignMode[0]);
      if (shape.form == Shape::kCount)
        return CastDequant<std::int8_t, std::int16_t, kHasTable, kIsHigh>(dst, src, shape.count);
      shape.call([&](auto mask, int repeats, auto sets) {
        CastDequant<std::int8_t, std::int16_t, sets.value, kHasTable, kIsHigh>(dst, src, mask, repeats, in.unary());
      });
    };
    const Image result = in.image.after(kernel);
    Image expected = in.image;
    const Place table{in.b.address, kUInt64}, bytes{in.dst.address, kUInt8, in.dst.block_stride, in.dst.repeat_stride};
    for (std::size_t lane = 0; lane < 16 && kHasTable; ++lane) expected.set(table, result.bits(table, lane), lane);
    shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {
      const std::size_t own = kHasTable ? lane % 16 : 0;
      const Real value = in.image.value(in.a, lane, repeat) * info.vdeqScale[own] + info.vdeqOffset[own];
      expected.set(bytes, encode(info.vdeqSignMode[own] ? kInt8 : kUInt8, value),
                   lane / 16 * 32 + (kIsHigh ? 16 : 0) + lane % 16, repeat);
    });
    EXPECT_TRUE(result.equals(expected));
  });
}

TEST(Dequantise, WordsToHalvesOfBlocks) {
  check_words_to_bytes<false, false>();
  check_words_to_bytes<true, true>();
}

Real saturated(Real value) { return std::isnan(value) ? 0 : std::clamp<Real>(value, -65504, 65504); }

TEST(Saturation, OfHalves) {
  for_each_shape(128, 2, [](const Shape& shape, std::mt19937_64& random) {
    const Operands in(shape, kHalf, kHalf, random);
    Image expected = in.image;
    shape.for_each_lane([&](std::size_t repeat, std::size_t lane) {
      const Real product = rounded(kHalf, in.image.value(in.a, lane, repeat) * in.image.value(in.b, lane, repeat));
      expected.set(in.dst, encode(kHalf, saturated(product)), lane, repeat);
    });
    const auto kernel = [&] {
      const auto dst = at<half>(in.dst.address), a = at<half>(in.a.address), b = at<half>(in.b.address);
      SetSaturationFlag<SaturationMode::FLOAT>(true);
      if (shape.form == Shape::kCount) return Mul(dst, a, b, shape.count);
      shape.call(
          [&](auto mask, int repeats, auto sets) { Mul<half, sets.value>(dst, a, b, mask, repeats, in.binary()); });
    };
    EXPECT_TRUE(in.image.after(kernel).equals(expected));
  });
}

TEST(Saturation, OfEachLevelOfASumAndOfNoFloat) {
  Image image;
  for (const auto& [lane, value] : {std::pair(0, 60000), {1, 60000}, {2, -30000}, {3, 100}})
    image.set({0, kHalf}, encode(kHalf, value), lane);
  image.set({32, kFloat}, encode(kFloat, kInf), 0);
  std::array<bool, 4> flags{};
  const Image result = image.after([&] {
    flags = {GetSaturationFlag<SaturationMode::FLOAT>(), GetSaturationFlag<SaturationMode::CAST>()};
    AscendCUtils::SetOverflow(0);
    flags[2] = GetSaturationFlag<SaturationMode::FLOAT>();
    flags[3] = GetCtrlSpr<48, 48>() != 0;
    WholeReduceSum(at<half>(64), at<half>(0), 4, 1, 1, 1, 8);
    Cast(at<bfloat16_t>(96), at<float>(32), RoundMode::CAST_RINT, 1);
    Abs(at<float>(128), at<float>(32), 1);
  });
  EXPECT_THAT(flags, ::testing::ElementsAre(false, true, true, false));
  EXPECT_EQ(result.value({64, kHalf}, 0), rounded(kHalf, 65504 + rounded(kHalf, -29900)));
  EXPECT_EQ(result.bits({96, kBFloat16}, 0), 0x7F7F);
  EXPECT_EQ(result.value({128, kFloat}, 0), kInf);
}

TEST(Saturation, OffKeepsTheLowBitsOfACast) {
  struct Case {
    Element to, from;
    RoundMode mode;
  };
  using enum RoundMode;
  for (const Case& pair : {Case{kInt8, kHalf, CAST_FLOOR},
                           {kInt4, kHalf, CAST_NONE},
                           {kInt16, kFloat, CAST_ROUND},
                           {kInt16, kInt32, CAST_NONE},
                           {kInt32, kInt64, CAST_NONE},
                           {kInt32, kBFloat16, CAST_CEIL}}) {
    std::mt19937_64 random(element_bits(pair.to));
    const Place dst{0, pair.to}, src{kOperandBytes, pair.from};
    Image image;
    image.randomise(src, kOperandBytes, random);
    Image expected = image;
    for (std::size_t i = 0; i < 500; ++i) {
      const Real low = std::fmod(to_whole(image.value(src, i), pair.mode), 0x1p32L);
      expected.set(dst, std::isnan(low) ? 0 : static_cast<std::int64_t>(low) & all_ones(pair.to), i);
    }
    const auto kernel = [&] {
      SetSaturationFlag<SaturationMode::CAST>(false);
      cairn_vec::compute({"Cast",
                          cairn_vec::Op::kCast,
                          cairn_vec::first(500),
                          {at<float>(0).ref(), pair.to},
                          {at<float>(src.address).ref(), pair.from},
                          {},
                          0,
                          static_cast<std::uint8_t>(pair.mode)},
                         sdk::Site());
    };
    EXPECT_TRUE(image.after(kernel).equals(expected)) << element_name(pair.from);
  }
}

TEST(Bilinear, SumsWeightedBlocks) {
  for_each_shape(128, 2, [](const Shape& shape, std::mt19937_64& random) {
    if (shape.form != Shape::kLength && shape.form != Shape::kBits) return;
    for (const bool weighs_blocks : {false, true}) {
      const std::size_t terms = shape.repeats, rows = 1 + random() % 60;
      const Place dst{0, kHalf, 2, 17}, src{33 * 1024, kHalf}, weights{35 * 1024, kHalf}, offsets{40 * 1024, kUInt32};
      Image image;
      for (std::size_t i = 0; i < 1024; ++i) image.set(src, encode(kHalf, Real(random() % 2000) / 64), i);
      for (std::size_t i = 0; i < 8 * terms * rows; ++i) {
        image.set(weights, encode(kHalf, Real(random() % 2000) / 1000 - 1), i);
        image.set(offsets, random() % 64 * 32, i);
      }
      const Image result = image.after([&] {
        const sdk::vec::Mask mask = shape.form == Shape::kBits ? sdk::vec::Mask(shape.bits) : shape.length;
        BilinearInterpolation(at<half>(0), at<half>(src.address), at<std::uint32_t>(offsets.address),
                              at<half>(weights.address), mask, terms, weighs_blocks, 2, 17 * 16,
                              weighs_blocks ? (rows + 1) / 2 : rows, at<std::uint8_t>(50 * 1024));
      });
      for (std::size_t row = 0; row < (weighs_blocks ? (rows + 1) / 2 : rows); ++row) {
        for (std::size_t lane = 0; lane < 128; ++lane) {
          Real sum = 0;
          for (std::size_t term = row * terms; term < (row + 1) * terms; ++term) {
            const std::size_t block = 8 * term + lane / 16;
            const Real value = image.value(src, image.bits(offsets, block) / 2 + lane % 16);
            sum = rounded(kHalf, sum + rounded(kHalf, value * image.value(weights, weighs_blocks ? block : term)));
          }
          ASSERT_EQ(result.value(dst, lane, row), shape.has(0, lane) ? sum : image.value(dst, lane, row));
        }
      }
    }
  });
}

}  // namespace
}  // namespace cairn::testing
