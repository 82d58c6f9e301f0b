// Copies from UB to L1, which a vector core has its cube core make.
#include "cairn/matmul/matmul.h"
#include "cube/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;
using InL1 = MatmulType<TPosition::TSCM, CubeFormat::NZ, float>;
using Copy = std::function<void(const LocalTensor<float>& l1, const LocalTensor<float>& ub)>;

constexpr int kSide = 16;
constexpr int kInUb = 1024;

/// The 16 x 16 matrix that `copy` puts into L1, as a product with the identity shows it. Element i of UB is i.
std::vector<float> copied(const Copy& copy, int defined = kInUb) {
  std::vector<float> counting(kInUb);
  std::vector<float> identity(kSide * kSide);
  for (int i = 0; i < kInUb; ++i) counting[i] = static_cast<float>(i);
  for (int i = 0; i < kSide; ++i) identity[i * kSide + i] = 1;
  const DeviceArray<float> source(counting), ones(identity), out(identity.size());
  TCubeTiling tiling;
  tiling.M = tiling.N = tiling.Ka = tiling.Kb = tiling.singleCoreM = tiling.singleCoreN = tiling.singleCoreK = kSide;
  tiling.baseM = tiling.baseN = tiling.baseK = kSide;
  tiling.depthA1 = tiling.depthB1 = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = 1;
  const auto kernel = [&] {
    TPipe pipe;
    Matmul<InL1, Floats, Floats> product;
    REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
    const LocalTensor<float> ub(TPosition::VECOUT, 0, kInUb);
    DataCopy(ub, source.tensor(), defined);
    drain_pipes();
    TSCM<TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, kSide * kSide * sizeof(float));
    const LocalTensor<float> l1 = queue.AllocTensor<float>();
    copy(l1, ub);
    product.SetTensorA(l1);
    product.SetTensorB(ones.tensor());
    product.IterateAll(out.tensor());
    queue.FreeTensor(l1);
  };
  EXPECT_THAT(launch_on(CairnCoreType::kMixedOneToOne, kernel), is_clean());
  return out.to_host();
}

std::vector<float> matrix(int row_stride, int block_stride) {
  std::vector<float> values(kSide * kSide);
  for (int at = 0; at < kSide * kSide; ++at) {
    const int index = at / kSide * row_stride + at % kSide / 8 * block_stride + at % 8;
    values[at] = static_cast<float>(index);
  }
  return values;
}

TEST(UbToL1, EachForm) {
  EXPECT_EQ(copied([](auto& l1, auto& ub) { DataCopy(l1, ub, kSide * kSide); }), matrix(8, 128));
  EXPECT_EQ(copied([](auto& l1, auto& ub) { DataCopy(l1, ub, {2, 16, 3, 0}); }), matrix(8, 152));
  EXPECT_EQ(copied([](auto& l1, auto& ub) { DataCopy(l1, ub, Nd2NzParams(1, 16, 16, 0, 40, 16, 1, 0)); }),
            matrix(40, 8));
  EXPECT_EQ(copied([](auto& l1, auto& ub) {
              DataCopyPad(l1, ub, DataCopyExtParams(16, 68, 1, 12, 0), Nd2NzParams(1, 16, 16, 0, 20, 16, 1, 0));
            }),
            matrix(32, 8));
}

TEST(UbToL1, CarriesUndefinedData) {
  copied([](auto& l1, auto& ub) { DataCopy(l1, ub, kSide * kSide); }, 128);
  EXPECT_THAT(emu::events_of<emu::Finding>(take_events()),
              ::testing::ElementsAre(::testing::Field(&emu::Finding::kind, "uninitialized-output")));
}

}  // namespace
}  // namespace cairn::testing
