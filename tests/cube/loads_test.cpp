// Each copy and load on seeded random shapes, against loops over single elements.
#include "cube/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;

constexpr int kRounds = 40;
constexpr std::size_t kSeen = 48;  ///< Fractals of the destination.

Memory either_l0(Random& random) { return random.coin() ? Memory::kL0A : Memory::kL0B; }

TEST(CubeLoads, NdToNz) {
  Random random(1);
  const Bytes source = random.bytes(32768);
  const DeviceArray<std::uint8_t> in_gm(source);
  for (int round = 0; round < 2 * kRounds; ++round) {
    SCOPED_TRACE(round);
    const std::uint32_t size = 1U << random.from(0, 2);
    Nd2NzParams nd;
    nd.ndNum = random.from(1, 3);
    nd.nValue = random.coin() ? random.from(1, 2) : random.from(3, 19);
    nd.dValue = random.from(1, 130 / size);
    nd.srcDValue = nd.dValue + random.from(0, 9);
    nd.srcNdMatrixStride = nd.nValue * nd.srcDValue + (random.coin() ? 0 : random.from(1, 9));
    nd.dstNzNStride = random.from(1, 2);
    nd.dstNzC0Stride = nd.nValue * nd.dstNzNStride + random.from(0, 3);
    const std::size_t padded = ceil_div(nd.dValue * size, 32) * 32;
    nd.dstNzMatrixStride = (padded * nd.dstNzC0Stride + 32 * random.from(0, 2)) / size;

    Bytes expected(kSeen * kFractal, kUntouched);
    for (std::size_t matrix = 0; matrix < nd.ndNum; ++matrix) {
      for (std::size_t row = 0; row < nd.nValue; ++row) {
        for (std::size_t at = 0; at < padded; ++at) {
          expected.at(matrix * nd.dstNzMatrixStride * size + 32 * (at / 32 * nd.dstNzC0Stride + row * nd.dstNzNStride) +
                      at % 32) =
              at < nd.dValue * size ? source.at((matrix * nd.srcNdMatrixStride + row * nd.srcDValue) * size + at) : 0;
        }
      }
    }
    const auto copy = [&] { sdk::copy_to_nz({in(Memory::kL1), in_gm.tensor().ref(), false, size}, nd, kHere); };
    ASSERT_TRUE(same_bytes(contents_after(Memory::kL1, kSeen, source, copy), expected));
  }
}

TEST(CubeLoads, BlocksAndFractalsFromGm) {
  Random random(2);
  const Bytes source = random.bytes(32768);
  const DeviceArray<std::uint8_t> in_gm(source);
  for (int round = 0; round < kRounds; ++round) {
    SCOPED_TRACE(round);
    const DataCopyParams blocks(random.from(0, 5), random.from(1, 9), random.from(0, 3), random.from(0, 3));
    Bytes expected(kSeen * kFractal, kUntouched);
    for (std::size_t i = 0; i < blocks.blockCount; ++i) {
      std::memcpy(&expected[32 * i * (blocks.blockLen + blocks.dstGap)],
                  &source[32 * i * (blocks.blockLen + blocks.srcGap)], 32 * blocks.blockLen);
    }
    const auto copy = [&] {
      copy_gm_to_cbuf(nullptr, in_gm.data(), 0, blocks.blockCount, blocks.blockLen, blocks.srcGap, blocks.dstGap,
                      PAD_NONE);
    };
    ASSERT_TRUE(same_bytes(contents_after(Memory::kL1, kSeen, source, copy), expected));

    const Memory memory = random.coin() ? Memory::kL1 : either_l0(random);
    const bool descends = memory == Memory::kL1 && random.coin();
    const LoadData2DParams walk(random.from(20, 30), random.from(0, 6), random.from(0, 3), 0, random.from(0, 3), false,
                                descends);
    expected.assign(kSeen * kFractal, kUntouched);
    for (std::size_t i = 0; i < walk.repeatTimes; ++i) {
      const std::size_t from = descends ? walk.startIndex - i * walk.srcStride : walk.startIndex + i * walk.srcStride;
      std::memcpy(&expected[i * (walk.dstGap + 1) * kFractal], &source[from * kFractal], kFractal);
    }
    const auto take = [&] { sdk::load_global_fractals(in(memory), in_gm.tensor().ref(), walk, kHere); };
    ASSERT_TRUE(same_bytes(contents_after(memory, kSeen, source, take), expected));
  }
}

TEST(CubeLoads, FractalsFromL1) {
  Random random(3);
  const Bytes source = random.bytes(32768);
  for (int round = 0; round < kRounds; ++round) {
    SCOPED_TRACE(round);
    const Memory memory = either_l0(random);
    const LoadData2DParams walk(random.from(0, 9), random.from(0, 6), random.from(0, 3), 0, random.from(0, 3),
                                random.coin(), 0);
    const std::size_t skipped = 16 * random.from(0, 5);
    Bytes expected(kSeen * kFractal, kUntouched);
    for (std::size_t i = 0; i < walk.repeatTimes; ++i) {
      for (std::size_t at = 0; at < 256; ++at) {
        const std::size_t from =
            skipped + (walk.startIndex + i * walk.srcStride) * 256 + (walk.ifTranspose ? at % 16 * 16 + at / 16 : at);
        put(expected, i * (walk.dstGap + 1) * 256 + at, 16, get(source, from, 16));
      }
    }
    const auto take = [&] { sdk::load_fractals(in(memory), in(Memory::kL1, 2 * skipped), walk, 16, kHere); };
    ASSERT_TRUE(same_bytes(contents_after(memory, kSeen, source, take), expected));
  }
}

TEST(CubeLoads, Squares) {
  Random random(4);
  const Bytes source = random.bytes(32768);
  for (int round = 0; round < kRounds; ++round) {
    SCOPED_TRACE(round);
    const std::uint32_t bits = 4U << round % 4;
    const Memory memory = bits == 4 ? Memory::kL0B : either_l0(random);
    const std::size_t c0 = 256 / bits;
    const std::size_t side = std::max<std::size_t>(c0, 16);
    const std::size_t parts = side * side * bits / 8 / kFractal;
    LoadData2dTransposeParams walk(random.from(6, 8), random.from(1, 4), random.from(0, 2), 0, 0, random.coin());
    if (random.coin()) {
      walk.dstGap = parts - 1 + random.from(0, 2);
    } else {
      walk.dstFracGap = walk.repeatTimes - 1 + random.from(0, 2);
    }

    // The place of a square's element, if its fractals are `step` apart.
    const auto place = [&](std::size_t row, std::size_t column, std::size_t step) {
      return (row / 16 + column / c0) * step * 16 * c0 + row % 16 * c0 + column % c0;
    };
    Bytes expected(kSeen * kFractal, kUntouched);
    for (std::size_t i = 0; i < walk.repeatTimes; ++i) {
      const std::size_t square =
          walk.addrMode != 0 ? walk.startIndex - i * walk.srcStride : walk.startIndex + i * walk.srcStride;
      for (std::size_t at = 0; at < side * side; ++at) {
        put(expected, i * (walk.dstGap + 1) * 16 * c0 + place(at / side, at % side, walk.dstFracGap + 1), bits,
            get(source, square * side * side + place(at % side, at / side, 1), bits));
      }
    }
    const auto take = [&] { sdk::load_transposed(in(memory), in(Memory::kL1), walk, bits, kHere); };
    ASSERT_TRUE(same_bytes(contents_after(memory, kSeen, source, take), expected));
  }
}

TEST(CubeLoads, Fills) {
  Random random(5);
  for (int round = 0; round < kRounds / 2; ++round) {
    const TPosition position = std::array{TPosition::A1, TPosition::A2, TPosition::B2}[round % 3];
    const InitConstValueParams<std::int16_t> fill(random.from(0, 4), random.from(0, 4), random.from(0, 4),
                                                  random.from(0, 9999));
    const std::size_t unit = position == TPosition::A1 ? 16 : 256;
    Bytes expected(kSeen * kFractal, kUntouched);
    for (std::size_t i = 0; i < fill.repeatTimes; ++i) {
      for (std::size_t at = 0; at < fill.blockNum * unit; ++at)
        put(expected, i * (fill.blockNum + fill.dstGap) * unit + at, 16, fill.initValue);
    }
    const auto run = [&] { InitConstValue(LocalTensor<std::int16_t>(position, 0, kSeen * 256), fill); };
    ASSERT_TRUE(same_bytes(contents_after(sdk::memory_of(position), kSeen, Bytes(kFractal), run), expected)) << round;
  }
}

/// A feature map, unfolded one element at a time.
struct Unfolded {
  const Bytes& l1;
  LoadData3DParamsV2<std::uint32_t> image;
  std::size_t bits;
  std::size_t boundary = 0;

  [[nodiscard]] std::size_t c0() const { return 256 / bits; }
  [[nodiscard]] int across() const {
    return (image.l1W + image.padList[0] + image.padList[1] - (image.filterW - 1) * image.dilationFilterW - 1) /
               image.strideW +
           1;
  }
  [[nodiscard]] int down() const {
    return (image.l1H + image.padList[2] + image.padList[3] - (image.filterH - 1) * image.dilationFilterH - 1) /
               image.strideH +
           1;
  }
  [[nodiscard]] std::size_t taps() const { return std::size_t{image.filterW} * image.filterH; }

  [[nodiscard]] std::uint64_t at(int row, std::size_t column) const {
    const std::size_t plane = std::min(column / (taps() * c0()), image.channelSize / c0());
    const std::size_t channels = std::min(c0(), image.channelSize - plane * c0());
    if (row >= across() * down() || column >= taps() * image.channelSize) return image.padValue;
    const std::size_t inside = column - plane * taps() * c0();
    const auto tap = static_cast<int>(inside / channels);
    const int y = row / across() * image.strideH + tap / image.filterW * image.dilationFilterH - image.padList[2];
    const int x = row % across() * image.strideW + tap % image.filterW * image.dilationFilterW - image.padList[0];
    if (y < 0 || y >= image.l1H || x < 0 || x >= image.l1W) return image.padValue;
    const std::size_t index = plane * image.l1H * image.l1W * c0() + (y * image.l1W + x) * channels + inside % channels;
    return get(l1, boundary != 0 ? index % (boundary * 8 / bits) : index, bits);
  }
};

Unfolded random_image(Random& random, const Bytes& l1, std::size_t bits) {
  Unfolded map{l1, {}, bits};
  auto& image = map.image;
  image.channelSize = map.c0() * random.from(1, 3);
  image.padValue = random() & ((std::uint64_t{1} << bits) - 1);
  if (random.coin()) {
    image.l1H = random.from(1, 2);
    image.l1W = random.from(1, 60);
    image.padList[3] = random.coin() ? 255 : 0;
    return map;
  }
  image.l1H = random.from(5, 9);
  image.l1W = random.from(5, 9);
  for (std::uint8_t& side : image.padList) side = random.from(0, 2);
  for (std::uint8_t* step : {&image.strideW, &image.strideH, &image.dilationFilterW, &image.dilationFilterH})
    *step = random.from(1, 2);
  image.filterW = random.from(1, 3);
  image.filterH = random.from(1, 3);
  if (random.coin()) image.channelSize -= map.c0() - (bits == 4 ? 8 : 4);
  if (random.from(0, 3) == 0) map.boundary = 1024 + 32 * random.from(0, 9);
  return map;
}

TEST(CubeLoads, Images) {
  Random random(6);
  const Bytes l1 = random.bytes(32768);
  for (int round = 0; round < 4 * kRounds; ++round) {
    SCOPED_TRACE(round);
    const std::uint32_t bits = 4U << round % 4;
    Unfolded map = random_image(random, l1, bits);
    auto& image = map.image;
    const std::size_t c0 = map.c0();
    const Memory memory = bits < 16 ? Memory::kL0A : either_l0(random);
    image.enTranspose = bits >= 16 && random.coin();
    const bool transposes = image.enTranspose || memory == Memory::kL0B;
    image.mStartPt = random.from(0, 20);
    image.kStartPt = c0 * random.from(0, ceil_div(map.taps() * image.channelSize, c0) - 1);
    image.mExtension = 16 * random.from(1, 2);
    image.kExtension = (transposes ? 16 : c0) * random.from(1, 2);
    const LoadDataRepeatParam repeat(random.from(0, 3), random.from(1, 2), random.coin());

    const std::size_t rows = image.mExtension * (repeat.repeatMode == 0 ? repeat.repeatTime : 1);
    const std::size_t columns = image.kExtension * (repeat.repeatMode == 1 ? repeat.repeatTime : 1);
    Bytes expected(kSeen * kFractal, kUntouched);
    for (std::size_t i = 0; i < rows; ++i) {
      for (std::size_t j = 0; j < columns; ++j) {
        const std::size_t line = transposes ? j : i;
        const std::size_t k = transposes ? i : j;
        const std::size_t fractal = memory == Memory::kL0B ? k / c0 * (columns / 16) + line / 16
                                                           : line / 16 * ((transposes ? rows : columns) / c0) + k / c0;
        const std::size_t row = image.mStartPt + i / image.mExtension * repeat.repeatStride * 16 + i % image.mExtension;
        const std::size_t column =
            image.kStartPt + j / image.kExtension * repeat.repeatStride * c0 + j % image.kExtension;
        put(expected, (fractal * 16 + line % 16) * c0 + k % c0, bits, map.at(static_cast<int>(row), column));
      }
    }
    const auto take = [&] {
      SetFmatrix(image.l1H, image.l1W, image.padList, FmatrixMode::FMATRIX_LEFT);
      SetLoadDataPaddingValue(image.padValue);
      SetLoadDataRepeat(repeat);
      SetLoadDataBoundary(map.boundary);
      LoadData3DParamsV2Pro window;
      window.channelSize = image.channelSize;
      window.enTranspose = image.enTranspose;
      window.extConfig = image.kExtension | image.mExtension << 16 | std::uint64_t{image.kStartPt} << 32 |
                         std::uint64_t{image.mStartPt} << 48;
      window.filterConfig = image.strideW | image.strideH << 8 | image.filterW << 16 | image.filterH << 24 |
                            std::uint64_t{image.dilationFilterW} << 32 | std::uint64_t{image.dilationFilterH} << 40;
      sdk::load_image(in(memory), in(Memory::kL1), window, bits, kHere);
    };
    ASSERT_TRUE(same_bytes(contents_after(memory, kSeen, l1, take), expected));
  }
}

TEST(CubeLoads, AnImageSetsItsOwnRegistersUnlessToldNotTo) {
  Random random(7);
  const Bytes l1 = random.bytes(4096);
  static constexpr IsResetLoad3dConfig kKeeps = {false, false};
  const std::uint8_t pads[] = {1, 0, 2, 0};
  const Unfolded map{l1, {pads, 5, 4, 8, 48, 16, 0, 0, 1, 2, 2, 3, 1, 1, false, false, 77}, 32};
  LoadData3DParamsV2<std::uint32_t> other = map.image;
  other.l1W = other.padValue = 9;
  Bytes expected(12 * kFractal);
  for (std::size_t at = 0; at < expected.size() / 4; ++at)
    put(expected, at, 32, map.at(at / 8 % 16, at / 128 % 6 * 8 + at % 8));
  const auto take = [&] {
    const LocalTensor<std::uint32_t> to(TPosition::A2, 0, 12 * 128);
    const LocalTensor<std::uint32_t> from(TPosition::A1, 0, 1024);
    LoadData(to, from, map.image);
    LoadData<std::uint32_t, kKeeps>(to[6 * 128], from, other);
  };
  EXPECT_TRUE(same_bytes(contents_after(Memory::kL0A, 12, l1, take), expected));
}

}  // namespace
}  // namespace cairn::testing
