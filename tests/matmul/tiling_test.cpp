// GetTiling against the documented constraints, and against the splits that the vendor's documents show.
#include <gtest/gtest.h>

#include <random>

#include "cairn/tiling/matmul.h"

namespace {

using namespace matmul_tiling;

constexpr std::int64_t kKiB = 1024;

std::int64_t parts(std::int64_t size, std::int64_t unit) { return (size + unit - 1) / unit; }

MultiCoreMatmulTiling request(int m, int n, int k, int cores, DataType type = DataType::DT_FLOAT16) {
  MultiCoreMatmulTiling tiler;
  tiler.SetDim(cores);
  tiler.SetAType(TPosition::GM, CubeFormat::ND, type);
  tiler.SetBType(TPosition::GM, CubeFormat::ND, type);
  tiler.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  tiler.SetShape(m, n, k);
  tiler.SetOrgShape(m, n, k);
  return tiler;
}

TCubeTiling planned(MultiCoreMatmulTiling tiler) {
  TCubeTiling tiling;
  EXPECT_EQ(tiler.GetTiling(tiling), 0);
  return tiling;
}

std::array<int, 7> sizes_of(const TCubeTiling& t) {
  return {t.usedCoreNum, t.singleCoreM, t.singleCoreN, t.singleCoreK, t.baseM, t.baseN, t.baseK};
}

void expect_buffers_fit(const TCubeTiling& t, std::int64_t bits, std::int64_t l1_bytes, std::int64_t l0c_bytes) {
  const std::int64_t a_bytes = std::int64_t{t.baseM} * t.baseK * bits / 8;
  const std::int64_t b_bytes = std::int64_t{t.baseN} * t.baseK * bits / 8;
  EXPECT_LE(a_bytes * t.dbL0A, 64 * kKiB);
  EXPECT_LE(b_bytes * t.dbL0B, 64 * kKiB);
  EXPECT_LE(t.baseM * t.baseN * 4 * t.dbL0C, l0c_bytes);
  EXPECT_LE(t.isBias * t.baseN * 4, kKiB);
  EXPECT_LE(a_bytes * t.depthA1 + b_bytes * t.depthB1 + t.isBias * t.baseN * 4, l1_bytes);
  EXPECT_TRUE(t.depthA1 == t.stepM * t.stepKa || t.depthA1 == 2 * t.stepM * t.stepKa);
  EXPECT_TRUE(t.depthB1 == t.stepN * t.stepKb || t.depthB1 == 2 * t.stepN * t.stepKb);
  const std::int64_t a_loads = parts(t.singleCoreK, std::int64_t{t.baseK} * t.stepKa);
  const std::int64_t b_loads = parts(t.singleCoreK, std::int64_t{t.baseK} * t.stepKb);
  EXPECT_TRUE((a_loads == 1 || t.stepM == 1) && (b_loads == 1 || t.stepN == 1));
  EXPECT_TRUE(a_loads % b_loads == 0 || b_loads % a_loads == 0);
}

TEST(MatmulTiling, MeetsTheDocumentedConstraints) {
  constexpr std::pair<DataType, int> kTypes[] = {
      {DataType::DT_FLOAT16, 16}, {DataType::DT_FLOAT, 32}, {DataType::DT_INT8, 8}, {DataType::DT_INT4, 4}};
  for (unsigned seed = 0; seed < 500 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const auto size = [&] { return 1 + below(2 << below(14)); };
    const int m = size(), n = size(), k = size(), cores = 1 + below(48);
    const auto [type, bits] = kTypes[below(4)];
    MultiCoreMatmulTiling tiler = request(m, n, k, cores, type);
    tiler.SetAType(TPosition::GM, CubeFormat::ND, type, below(2) == 0);
    tiler.SetBType(TPosition::GM, CubeFormat::ND, type, below(2) == 0);
    tiler.EnableBias(below(2) == 0);
    const bool splits_k = below(4) == 0;
    tiler.EnableMultiCoreSplitK(splits_k);
    const bool is_n_first = below(2) == 0;
    tiler.SetTraverse(is_n_first ? MatrixTraverse::FIRSTN : MatrixTraverse::FIRSTM);
    const int l1_bytes = (64 + below(448)) * kKiB, l0c_bytes = (32 + below(97)) * kKiB;
    tiler.SetBufferSpace(l1_bytes, l0c_bytes);
    const int fixed_m = m >= 64 && below(3) == 0 ? 64 : -1;
    tiler.SetFixSplit(fixed_m, -1, -1);
    const int multiple = below(3) == 0 ? 128 : -1;
    tiler.SetAlignSplit(-1, multiple, -1);

    const TCubeTiling t = planned(tiler);
    ASSERT_GT(t.baseM, 0);
    EXPECT_EQ(t.usedCoreNum, parts(m, t.singleCoreM) * parts(n, t.singleCoreN) * parts(k, t.singleCoreK));
    EXPECT_LE(t.usedCoreNum, cores);
    EXPECT_TRUE(t.singleCoreM <= m && t.singleCoreN <= n && (splits_k ? t.singleCoreK <= k : t.singleCoreK == k));
    EXPECT_TRUE(t.baseM % 16 == 0 && t.baseN % 16 == 0 && t.baseK % std::max(256 / bits, 16) == 0);
    EXPECT_TRUE(fixed_m == -1 || t.baseM == fixed_m);
    EXPECT_TRUE(multiple == -1 || t.singleCoreN == n || t.singleCoreN % multiple == 0);
    EXPECT_EQ(t.iterateOrder, is_n_first);
    EXPECT_EQ(is_n_first ? t.stepM : t.stepN, 1);
    expect_buffers_fit(t, bits, l1_bytes, l0c_bytes);
  }
}

TEST(MatmulTiling, SplitsAsTheVendorsGuidesShow) {
  using Sizes = std::array<int, 7>;
  EXPECT_EQ(sizes_of(planned(request(512, 512, 128, 2))), (Sizes{2, 256, 512, 128, 128, 256, 64}));
  EXPECT_EQ(sizes_of(planned(request(128, 30720, 1024, 24))), (Sizes{24, 128, 1280, 1024, 128, 256, 64}));
  EXPECT_EQ(sizes_of(planned(request(64, 256, 384, 2))), (Sizes{2, 32, 256, 384, 32, 256, 64}));
  MultiCoreMatmulTiling fixed = request(1024, 640, 256, 2);
  fixed.SetFixSplit(256, 128, -1);
  EXPECT_EQ(sizes_of(planned(fixed)), (Sizes{2, 512, 640, 256, 256, 128, 64}));
  MultiCoreMatmulTiling narrow = request(512, 128, 128, 2);
  narrow.SetFixSplit(128, 64, 128);
  EXPECT_EQ(sizes_of(planned(narrow)), (Sizes{2, 512, 64, 128, 128, 64, 128}));
  MultiCoreMatmulTiling deep = request(16, 16, 1024, 24);
  deep.EnableMultiCoreSplitK(true);
  EXPECT_EQ(planned(deep).singleCoreK, 512);
}

TEST(MatmulTiling, KeepsTheGivenSingleShape) {
  MultiCoreMatmulTiling tiler = request(8192, 8192, 8192, 24);
  tiler.SetSingleShape(4096, 683, 8192);
  optiling::TCubeTiling host;
  ASSERT_EQ(tiler.GetTiling(host), 0);
  TCubeTiling device;
  ASSERT_EQ(host.GetDataSize(), 200U);
  host.SaveToBuffer(&device, sizeof(device));
  EXPECT_EQ(sizes_of(device), (std::array{24, 4096, 683, 8192, host.get_baseM(), host.get_baseN(), host.get_baseK()}));
  int all = 0, along_m = 0, along_n = 0;
  tiler.GetCoreNum(all, along_m, along_n);
  EXPECT_EQ((std::array{all, along_m, along_n}), (std::array{24, 2, 12}));
}

TEST(MatmulTiling, RefusesWhatCannotFit) {
  TCubeTiling tiling;
  MultiCoreMatmulTiling tiler = request(1024, 1024, 1024, 1);
  tiler.SetFixSplit(256, 256, -1);
  EXPECT_EQ(tiler.GetTiling(tiling), -1);
  tiler = request(12, 1024, 1024, 1);
  tiler.SetFixSplit(32, 128, -1);
  EXPECT_EQ(tiler.GetTiling(tiling), -1);
  EXPECT_EQ(MatmulApiTiling().GetTiling(tiling), -1);
}

}  // namespace
