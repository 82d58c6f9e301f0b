// Copies against plain loops over elements.
#include "emu/kernels.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;

constexpr int kCount = 4096;

/// What UB holds after `body`, which gets a poisoned tensor and one in GM that counts.
template <class T>
std::vector<T> loaded(const std::function<void(LocalTensor<T>, GlobalTensor<T>)>& body) {
  const DeviceArray<T> source(counting<T>(kCount));
  const DeviceArray<T> result(kCount);
  const auto kernel = [&] {
    body(ub_tensor<T>(kCount), source.tensor());
    PipeBarrier<PIPE_ALL>();
    DataCopy(result.tensor(), ub_tensor<T>(kCount), kCount);
  };
  EXPECT_THAT(launch(kernel), is_clean());
  return result.to_host();
}

/// What GM holds after `body`, which gets a poisoned tensor and one in UB that counts.
template <class T>
std::vector<T> stored(const std::function<void(GlobalTensor<T>, LocalTensor<T>)>& body) {
  const DeviceArray<T> result(kCount);
  loaded<T>([&](LocalTensor<T> local, GlobalTensor<T> source) {
    DataCopy(local, source, kCount);
    PipeBarrier<PIPE_ALL>();
    body(result.tensor(), local);
  });
  return result.to_host();
}

template <class T>
class Copies : public ::testing::Test {
 protected:
  static constexpr int kBlock = 32 / sizeof(T);
  int draw(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }
  static std::vector<T> poisoned() { return std::vector<T>(kCount, static_cast<T>(-1)); }

 private:
  std::mt19937 random_{7};
};

using Widths = ::testing::Types<std::uint8_t, std::int16_t, std::int32_t, std::int64_t>;
TYPED_TEST_SUITE(Copies, Widths);

TYPED_TEST(Copies, BlocksWithGaps) {
  using T = TypeParam;
  for (int round = 0; round < 25; ++round) {
    const DataCopyParams p(this->draw(0, 9), this->draw(0, 5), this->draw(0, 4), this->draw(0, 4));
    std::vector<T> expected = this->poisoned();
    for (int row = 0; row < p.blockCount; ++row) {
      for (int i = 0; i < p.blockLen * this->kBlock; ++i) {
        expected[row * (p.blockLen + p.dstGap) * this->kBlock + i] = row * (p.blockLen + p.srcGap) * this->kBlock + i;
      }
    }
    EXPECT_EQ(loaded<T>([&](auto to, auto from) { DataCopy(to, from, p); }), expected);
    EXPECT_EQ(stored<T>([&](auto to, auto from) { DataCopy(to, from, p); }), expected);
    const auto within_ub = [&](auto to, auto from) {
      const auto staging = ub_tensor<T>(kCount, 65536);
      DataCopy(staging, from, kCount);
      PipeBarrier<PIPE_ALL>();
      DataCopy(to, staging, p);
    };
    EXPECT_EQ(loaded<T>(within_ub), expected);
  }
}

TYPED_TEST(Copies, PaddedLoads) {
  using T = TypeParam;
  for (int round = 0; round < 60; ++round) {
    const int rows = this->draw(1, 8), width = this->draw(1, 130), gm_gap = this->draw(0, 9), ub_gap = this->draw(0, 2);
    const int left = this->draw(0, 1) * this->draw(0, this->kBlock);
    const int right = this->draw(0, 1) * this->draw(0, this->kBlock);
    const bool has_value = this->draw(0, 1) == 1;
    const T value = sizeof(T) == 8 ? 0 : 77;
    const int padded = (left + width + right + this->kBlock - 1) / this->kBlock * this->kBlock;

    std::vector<T> expected = this->poisoned();
    for (int row = 0; row < rows; ++row) {
      const int first = row * (width + gm_gap);
      const T filler = left + right == 0 ? first : (has_value ? value : -1);
      for (int i = 0; i < padded; ++i) {
        expected[row * (padded + ub_gap * this->kBlock) + i] =
            i >= left && i < left + width ? first + i - left : filler;
      }
    }
    const DataCopyExtParams shape(rows, width * sizeof(T), gm_gap * sizeof(T), ub_gap, 0);
    const DataCopyPadExtParams<T> padding(has_value, left, right, value);
    EXPECT_EQ(loaded<T>([&](auto to, auto from) { DataCopyPad(to, from, shape, padding); }), expected);
    const DataCopyParams old_shape(rows, shape.blockLen, shape.srcStride, ub_gap);
    const DataCopyPadParams old_padding(has_value, left, right, value);
    EXPECT_EQ(loaded<T>([&](auto to, auto from) { DataCopyPad(to, from, old_shape, old_padding); }), expected);
  }
}

TYPED_TEST(Copies, PaddedStoresWriteOnlyTheirRows) {
  using T = TypeParam;
  for (int round = 0; round < 40; ++round) {
    const int rows = this->draw(1, 8), width = this->draw(1, 130), gm_gap = this->draw(0, 9), ub_gap = this->draw(0, 2);
    const int pitch = ((width + this->kBlock - 1) / this->kBlock + ub_gap) * this->kBlock;
    std::vector<T> expected = this->poisoned();
    for (int row = 0; row < rows; ++row) {
      for (int i = 0; i < width; ++i) expected[3 + row * (width + gm_gap) + i] = row * pitch + i;
    }
    const DataCopyExtParams shape(rows, width * sizeof(T), ub_gap, gm_gap * sizeof(T), 0);
    EXPECT_EQ(stored<T>([&](auto to, auto from) { DataCopyPad(to[3], from, shape); }), expected);
  }
}

TYPED_TEST(Copies, ToAndFromNz) {
  using T = TypeParam;
  for (int round = 0; round < 15; ++round) {
    const int rows = this->draw(1, 6), columns = this->draw(1, 40), pitch = columns + this->draw(0, 5);
    const int block = this->kBlock, height = rows + this->draw(0, 2);
    std::vector<T> nz = this->poisoned();
    std::vector<T> nd = this->poisoned();
    for (int matrix = 0; matrix < 2; ++matrix) {
      for (int row = 0; row < rows; ++row) {
        for (int i = 0; i < (columns + block - 1) / block * block; ++i) {
          const T element = i < columns ? matrix * 500 + row * pitch + i : 0;
          nz[matrix * 1024 + (i / block * height + row) * block + i % block] = element;
        }
        for (int i = 0; i < 32; ++i)
          nd[matrix * 500 + row * 35 + i] = matrix * 512 + (i / 16 * height + row) * 16 + i % 16;
      }
    }
    const Nd2NzParams to_nz(2, rows, columns, 500, pitch, height, 1, 1024);
    EXPECT_EQ(loaded<T>([&](auto to, auto from) { DataCopy(to, from, to_nz); }), nz);
    if (sizeof(T) == 1) continue;  // The chip has no NZ to ND for bytes.
    const Nz2NdParamsFull to_nd(2, rows, 32, 2, height, 35, 500);
    EXPECT_EQ(stored<T>([&](auto to, auto from) { DataCopy(to, from, to_nd); }), nd);
  }
}

TEST(Copy, ASliceTakesBurstsFromEveryOtherRow) {
  const SliceInfo sparse[] = {{5, 23, 3, 1, 30}, {1, 3, 1, 1, 4}};
  const SliceInfo dense[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}};
  std::vector<int> gathered(kCount, -1);
  std::vector<int> scattered(kCount, -1);
  int next = 0;
  for (const int start : {35, 46, 95, 106}) {
    for (int i = 0; i < 8; ++i, ++next) {
      gathered[next] = start + i;
      scattered[start + i] = next;
    }
  }
  EXPECT_EQ(loaded<int>([&](auto to, auto from) { DataCopy(to, from, dense, sparse, 2); }), gathered);
  EXPECT_EQ(stored<int>([&](auto to, auto from) { DataCopy(to, from, sparse, dense, 2); }), scattered);
}

TEST(Copy, SetPadValueServesCopiesWithNoValueOfTheirOwn) {
  const auto values = loaded<int>([](auto to, auto from) {
    SetPadValue(9);
    DataCopyPad(to, from[4], DataCopyExtParams(1, 8, 0, 0, 0), {false, 1, 0, 5});
  });
  EXPECT_THAT(std::vector(values.begin(), values.begin() + 9), ElementsAre(9, 4, 5, 9, 9, 9, 9, 9, -1));
}

TEST(Copy, FillWritesExactlyItsCount) {
  const DeviceArray<std::int16_t> out(7);
  EXPECT_THAT(launch([&] { InitOutput(out.tensor()[1], 5, 300); }), is_clean());
  EXPECT_THAT(out.to_host(), ElementsAre(-1, 300, 300, 300, 300, 300, -1));
}

/// Blocks 0 to 5 each store their index into sixteen elements that start as 2.
template <class T>
std::vector<float> after_atomics(void (*set_mode)(sdk::Site)) {
  const DeviceArray<T> total(std::vector<T>(16, static_cast<T>(2)));
  const auto kernel = [&] {
    const auto values = ub_tensor<T>(32);
    for (int i = 0; i < 16; ++i) values.SetValue(i, static_cast<float>(GetBlockIdx()));
    set_mode(sdk::Site());
    DataCopyPad(total.tensor(), values, DataCopyExtParams(1, 16 * sizeof(T), 0, 0, 0));
    SetAtomicNone();
  };
  EXPECT_THAT(launch(kernel, 6), is_clean());
  const std::vector<T> result = total.to_host();
  return {result.begin(), result.end()};
}

template <class... T>
void expect_atomics() {
  for (const auto& sums : {after_atomics<T>(SetAtomicAdd<T>)...}) EXPECT_THAT(sums, Each(17));
  for (const auto& maxima : {after_atomics<T>(SetAtomicMax<T>)...}) EXPECT_THAT(maxima, Each(5));
  for (const auto& minima : {after_atomics<T>(SetAtomicMin<T>)...}) EXPECT_THAT(minima, Each(0));
}

TEST(Atomics, EveryTypeAndOperation) { expect_atomics<std::int8_t, std::int16_t, int, half, bfloat16_t, float>(); }

TEST(Atomics, FillIsAStoreLikeAnyOther) {
  const DeviceArray<float> total(std::vector<float>(8, 2));
  const auto kernel = [&] {
    SetAtomicAdd<float>();
    Fill(total.tensor(), 8, 5.0F);
    SetAtomicNone();
  };
  EXPECT_THAT(launch(kernel, 3), is_clean());
  EXPECT_THAT(total.to_host(), Each(17));
}

TEST(Atomics, ACoreSeesItsOwnStores) {
  const DeviceArray<float> total(counting(8));
  float seen = 0;
  const auto kernel = [&] {
    DataCopy(ub_tensor(8), total.tensor(), 8);
    PipeBarrier<PIPE_ALL>();
    SetAtomicAdd<float>();
    DataCopy(total.tensor(), ub_tensor(8), 8);
    SetAtomicNone();
    PipeBarrier<PIPE_ALL>();
    seen = total.tensor().GetValue(3);
  };
  EXPECT_THAT(launch(kernel), is_clean());
  EXPECT_EQ(seen, 6);
}

}  // namespace
}  // namespace cairn::testing
