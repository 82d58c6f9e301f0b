// Transposes, against the definition of each.
#include "cairn/ascendc/copy.h"
#include "cairn/ascendc/sync.h"
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;

constexpr std::size_t kRegion = 48 * 1024;

/// 16 rows that lie apart in all repeats: in even steps, or shuffled.
struct RandomRows {
  RandomRows(std::size_t region, std::mt19937_64& random) {
    const bool is_tall = random() % 2 == 0;
    const std::size_t row_blocks = is_tall ? 1 + random() % 3 : 16 + random() % 40;
    stride = is_tall ? 16 * row_blocks + random() % 4 : 1 + random() % 2;
    for (std::size_t row = 0; row < 16; ++row) addresses[row] = region + 32 * row * row_blocks;
    if (random() % 2 == 0) std::ranges::shuffle(addresses, random);
  }

  std::size_t addresses[16] = {};
  std::uint16_t stride = 0;
};

template <class T>
void check_block_transposes() {
  std::mt19937_64 random(sizeof(T));
  for (int round = 0; round < 24; ++round) {
    const RandomRows dst(0, random), src(kRegion, random);
    const TransDataTo5HDParams params(random() % 2, random() % 2, random() % 6, dst.stride, src.stride);
    Image image;
    image.randomise({kRegion, kElement<T>}, kRegion, random);
    const auto block = [&](const RandomRows& rows, std::size_t row, std::size_t repeat) {
      return Place{rows.addresses[row] + 32 * rows.stride * (params.repeatTimes == 1 ? 1 : repeat), kElement<T>};
    };
    constexpr std::size_t kLists = 2 * kRegion;
    for (std::size_t row = 0; row < 16; ++row) {
      image.set({kLists, Element::kUInt64}, dst.addresses[row], row);
      image.set({kLists, Element::kUInt64}, src.addresses[row], 16 + row);
    }

    Image expected = image;
    for (std::size_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
      for (std::size_t row = 0; row < 16; ++row) {
        for (std::size_t column = 0; column < (sizeof(T) == 4 ? 8 : 16); ++column) {
          const std::size_t from = column + (sizeof(T) == 1 && params.srcHighHalf ? 16 : 0);
          const std::uint64_t bits = image.bits(block(src, row, repeat), from);
          if (sizeof(T) == 4) {
            expected.set(block(dst, 2 * column + row / 8, repeat), bits, row % 8);
          } else {
            expected.set(block(dst, column, repeat), bits, row + (sizeof(T) == 1 && params.dstHighHalf ? 16 : 0));
          }
        }
      }
    }
    const auto kernel = [&] {
      LocalTensor<T> dst_tensors[16], src_tensors[16];
      std::uint64_t dst_pointers[16], src_pointers[16];
      for (std::size_t row = 0; row < 16; ++row) {
        dst_tensors[row] = at<T>(0)[dst.addresses[row] / sizeof(T)];
        src_tensors[row] = at<T>(0)[src.addresses[row] / sizeof(T)];
        dst_pointers[row] = dst_tensors[row].GetPhyAddr();
        src_pointers[row] = src_tensors[row].GetPhyAddr();
      }
      if (round % 3 == 0) TransDataTo5HD(dst_tensors, src_tensors, params);
      if (round % 3 == 1) TransDataTo5HD<T>(dst_pointers, src_pointers, params);
      if (round % 3 == 2) TransDataTo5HD<T>(at<std::uint64_t>(kLists), at<std::uint64_t>(kLists + 128), params);
    };
    EXPECT_TRUE(image.after(kernel).equals(expected)) << "round " << round;
  }
}

TEST(Transpose, BlocksOfEachWidth) {
  check_block_transposes<std::uint8_t>();
  check_block_transposes<half>();
  check_block_transposes<float>();
}

TEST(Transpose, SquareApartAndInPlace) {
  std::mt19937_64 random(1);
  for (const std::size_t dst : {0, 1024}) {
    Image image;
    image.randomise({0, Element::kHalf}, 512, random);
    Image expected = image;
    for (std::size_t i = 0; i < 256; ++i)
      expected.set({dst, Element::kHalf}, image.bits({0, Element::kHalf}, i), i % 16 * 16 + i / 16);
    EXPECT_TRUE(image.after([&] { Transpose(at<half>(dst), at<half>(0)); }).equals(expected));
    EXPECT_TRUE(image.after([&] { Transpose(at<std::uint16_t>(dst), at<std::uint16_t>(0), {}, {}); }).equals(expected));
  }
}

template <class T>
void check_channels() {
  std::mt19937_64 random(sizeof(T));
  for (int round = 0; round < 6; ++round) {
    const std::uint16_t n = 1 + random() % 3, c = 1 + random() % 20, h = 1 + random() % 3, w = 32 / sizeof(T);
    const bool to_last = round % 2 == 0;
    const Place dst{0, kElement<T>}, src{kRegion, kElement<T>};
    Image image;
    image.randomise(src, kRegion, random);
    const TransposeType type = to_last ? TransposeType::TRANSPOSE_NCHW2NHWC : TransposeType::TRANSPOSE_NHWC2NCHW;
    const Image result =
        image.after([&] { Transpose(at<T>(0), at<T>(kRegion), at<std::uint8_t>(2 * kRegion), {n, c, h, w, type}); });
    const std::size_t pixels = std::size_t{h} * w;
    for (std::size_t first = 0; first < n * c * pixels; ++first) {
      const std::size_t last = (first / (c * pixels) * pixels + first % pixels) * c + first / pixels % c;
      ASSERT_EQ(result.bits(dst, to_last ? last : first), image.bits(src, to_last ? first : last));
    }
    EXPECT_EQ(result.bits(dst, n * c * pixels), image.bits(dst, n * c * pixels));
  }
}

TEST(Transpose, ChannelsToTheEndAndBack) {
  check_channels<std::int8_t>();
  check_channels<half>();
  check_channels<float>();
}

TEST(Transpose, ChecksItsArguments) {
  const auto x = at<half>(0, 4096), y = at<half>(4096, 4096);
  const TransposeParamsExt four_channels{1, 4, 4, 4, TransposeType::TRANSPOSE_NCHW2NHWC};
  const auto scratch = [](std::size_t bytes) { return at<std::uint8_t>(8192, bytes); };
  EXPECT_CLEAN(Transpose(x, y, scratch(3072), four_channels));
  EXPECT_ERROR("out-of-bounds", "sharedTmpBuffer", Transpose(x, y, scratch(3040), four_channels));
  EXPECT_ERROR("overlap", "apart", Transpose(x, x, scratch(3072), four_channels));
  EXPECT_ERROR("misaligned", "18 bytes", Transpose(x, y, scratch(3072), {1, 4, 3, 3, four_channels.transposeType}));
  EXPECT_ERROR("parameter-range", "4-byte", Transpose(at<float>(0), at<float>(1024), {}, {}));

  std::uint64_t rows[16], next_rows[16];
  for (std::uint64_t row = 0; row < 16; ++row) next_rows[row] = (rows[row] = 32 * row) + 512;
  EXPECT_CLEAN(TransDataTo5HD<half>(rows, rows, {false, false, 2, 16, 16}));
  EXPECT_WARNING("overlap", "earlier repeat", TransDataTo5HD<half>(next_rows, rows, {false, false, 2, 16, 16}));
  EXPECT_ERROR("out-of-bounds", "src", TransDataTo5HD<half>(rows, rows, {false, false, 2, 16, 6144}));
  rows[5] += 16;
  EXPECT_ERROR("misaligned", "src", TransDataTo5HD<std::int8_t>(next_rows, rows, {}));
}

TEST(Transpose, UnwrittenRowsBecomeUndefinedColumns) {
  const auto store_columns = [](std::uint32_t columns) {
    const DeviceArray<half> out(16);
    return launch([&] {
      Duplicate(at<half>(0), half(1), 5 * 16);
      Transpose(at<half>(1024), at<half>(0));
      PipeBarrier<PIPE_ALL>();
      half sum = 0;
      for (std::uint32_t column = 0; column < columns; ++column) sum += at<half>(1024).GetValue(3 * 16 + column);
      out.tensor().SetValue(0, sum);
    });
  };
  EXPECT_THAT(store_columns(5), is_clean());
  EXPECT_EQ(store_columns(6).findings.at(0).kind, "uninitialized-read");
}

}  // namespace
}  // namespace cairn::testing
