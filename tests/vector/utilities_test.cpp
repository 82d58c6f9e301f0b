// Tuples and layouts, tensors that are placed by hand, and the rarer ways to divide UB.
#include <numeric>

#include "cairn/plain_code.h"
#include "kernel_operator.h"
#include "support/device.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

constexpr auto kNested =
    MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)), MakeStride(MakeStride(3, 6), MakeStride(1, 24)));
static_assert(kNested(MakeCoord(11, 12)) == 129);
static_assert(kNested(MakeCoord(MakeCoord(1, 2), 4)) == 3 + 12 + 1 + 24);
static_assert(Crd2Idx(MakeCoord(1, 2, 3), MakeShape(3, 4, 5), MakeStride(20, 5, Std::Int<1>())) == 33);
static_assert(Std::get<1>(Std::get<0>(kNested.GetShape())) == 4);
static_assert(is_layout_v<decltype(kNested)> && !is_layout_v<int>);
static_assert(is_tensorTrait_v<TensorTrait<half>> && !is_tensorTrait_v<half>);
static_assert(Std::is_same_v<Std::tuple_element<1, Std::tuple<int, float>>::type, float>);

TEST(Utilities, TuplesHoldValuesAndReferences) {
  int whole = 0;
  float part = 0;
  auto pair = Std::make_tuple(3, 0.5F);
  Std::get<0>(pair) += 4;
  Std::tie(whole, part) = pair;
  EXPECT_EQ(whole, 7);
  EXPECT_EQ(part, 0.5F);
}

TEST(Utilities, TensorsPlacedByHand) {
  std::array<std::uint32_t, 6> seen{};
  const Outcome outcome = launch([&] {
    LocalTensor<std::uint32_t> first, second, third;
    first.InitBuffer(256, 16);
    first.address_.logicPos = static_cast<std::uint8_t>(TPosition::VECIN);
    Duplicate(first, 5U, 16);

    TBuffAddr address{};
    address.logicPos = static_cast<std::uint8_t>(TPosition::VECOUT);
    address.bufferAddr = first.GetPhyAddr();
    address.bufferAddr += 32;
    second.SetAddr(address);
    second.SetValue(1, 9);

    third.address_.bufferAddr = 256;
    third.address_.logicPos = second.address_.logicPos;
    using Trait =
        TensorTrait<std::uint32_t, TPosition::VECIN, Layout<Shape<Std::Int<4>, Std::Int<3>>, Stride<int, int>>>;
    const LocalTensor<Trait> shaped(256);
    seen = {third.GetValue(8), third.GetValue(9), third.address_.logicPos,
            first.GetSize(),   shaped.GetSize(),  shaped.GetValue(9)};
  });
  EXPECT_THAT(outcome, is_clean());
  EXPECT_THAT(seen, ElementsAre(5, 9, static_cast<std::uint32_t>(TPosition::VECOUT), 16, 12, 9));
}

/// Leaves a gap after each buffer.
class SpacedPool {
 public:
  template <class Queue>
  void InitBuffer(Queue& queue, std::uint8_t count, std::uint32_t bytes) {
    queue.InitStartBufHandle(GetBufHandle(GetCurBufSize()), count, bytes);
    for (std::uint32_t i = 0; i < count; ++i, SetCurAddr(GetCurAddr() + 2 * bytes))
      queue.InitBufHandle(this, i, GetBufHandle(0), GetCurAddr(), bytes);
    SetCurBufSize(GetCurBufSize() + count);
  }
  EXTERN_IMPL_BUFPOOL(SpacedPool, TPosition::VECCALC, 3);
};
static_assert(SpacedPool::poolPos == TPosition::VECCALC && SpacedPool::bufIDSize == 3);

TEST(Utilities, BuffersAtChosenAddresses) {
  std::vector<std::uint32_t> addresses;
  const Outcome outcome = launch([&] {
    TPipe pipe;
    TBuf<> first, last;
    TQue<TPosition::VECIN, 2> pooled, listed;
    SpacedPool pool;
    pipe.InitBuffer(first, 1024);
    pipe.InitBufPool(pool, 4096);
    pool.InitBuffer(pooled, 2, 256);
    pool.InitBuffer(last, 1, 64);
    pipe.InitBuffer(listed, Std::make_tuple(8192, 64), Std::make_tuple(16384, 32));
    addresses.push_back(last.Get<float>().address_.bufferAddr);
    for (auto* queue : {&pooled, &listed}) {
      for (int i = 0; i < 2; ++i) queue->EnQue(queue->AllocTensor<float>().GetBufferHandle());
      for (int i = 0; i < 2; ++i) {
        const TBufHandle handle = queue->DeQue();
        addresses.push_back(queue->GetBufferAddr(handle).bufferAddr);
        queue->FreeBuffer(handle);
      }
    }
    pool.Reset();
    addresses.push_back(pool.GetCurAddr());
  });
  EXPECT_THAT(outcome, is_clean());
  EXPECT_THAT(addresses, ElementsAre(2048, 1024, 1536, 8192, 16384, 1024));
}

TEST(Utilities, SpillsComeBackInOrder) {
  const DeviceArray<std::int32_t> workspace(64);
  std::int32_t restored = 0;
  const Outcome outcome = launch([&] {
    TPipe pipe;
    pipe.InitSpmBuffer(workspace.tensor(), 256);
    const auto tensor = pipe.GetAbsAddr<TPosition::VECCALC, std::int32_t>(64, 16);
    CreateVecIndex(tensor, 10, 16);
    pipe.WriteSpmBuffer(tensor, 16, 32);
    Duplicate(tensor, 0, 16);
    pipe.ReadSpmBuffer(tensor, DataCopyParams(1, 1, 0, 0), 64);
    Adds(tensor, tensor, 100, 8);
    restored = tensor.GetValue(1);
  });
  EXPECT_THAT(outcome, is_clean());
  EXPECT_EQ(restored, 119);
  EXPECT_EQ(workspace.to_host()[8], 10);
}

TEST(Hccl, OneRankCopiesAndOrdersEveryCore) {
  constexpr std::size_t kCount = 70001;
  std::vector<float> values(2 * kCount);
  std::iota(values.begin(), values.end(), 1.0F);
  const DeviceArray<float> in(values), out(2 * kCount);
  const auto run = [&](int waits, std::array<float, 3>& seen) {
    const auto kernel = [&] {
      Hccl hccl;
      hccl.InitV2(GetHcclContext<HCCL_GROUP_ID_0>(), nullptr);
      const HcclHandle handle =
          hccl.AllReduce<true>(reinterpret_cast<std::uint8_t*>(in.data()), reinterpret_cast<std::uint8_t*>(out.data()),
                               kCount, HCCL_DATA_TYPE_FP32, HCCL_REDUCE_SUM, 2);
      for (int round = 0; round < waits; ++round) EXPECT_EQ(hccl.Wait(handle), 0);
      seen.at(GetBlockIdx()) = out.tensor().GetValue(2 * kCount - 1);
      EXPECT_EQ(hccl.Query(handle), 2);
      hccl.Finalize();
    };
    return launch(kernel, 3);
  };
  std::array<float, 3> seen{};
  EXPECT_THAT(run(2, seen), is_clean());
  EXPECT_THAT(seen, ::testing::Each(2 * kCount));
  EXPECT_EQ(out.to_host(), values);
  EXPECT_THAT(run(1, seen), ::testing::Not(is_clean()));
}

TEST(Hccl, TheContextIsTheKernelsOwnOrNotSupported) {
  std::uint8_t own = 0;
  const Outcome outcome = launch([&] {
    SetHcclContext<1>(&own);
    EXPECT_EQ(GetHcclContext<1>(), &own);
    static constexpr CairnPointerAccess kLoad{__FILE__, __LINE__};
    cairnPointerAccess(&kLoad, GetHcclContext<0>() + 16, 4);
  });
  EXPECT_EQ(outcome.unsupported.size(), 1) << outcome;
}

}  // namespace
}  // namespace cairn::testing
