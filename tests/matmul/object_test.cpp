// The Matmul object as kernels use it: on a cube core, from vector cores, and wrongly.
#include <array>

#include "cairn/matmul/matmul.h"
#include "matmul/matrices.h"
#include "support/device.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;
using Direct = MatmulImpl<Floats, Floats, Floats>;
using Client = Matmul<Floats, Floats, Floats>;

constexpr auto kCube = CairnCoreType::kCube;
constexpr auto kMixed = CairnCoreType::kMixedOneToTwo;

TCubeTiling tiling_of(int m, int n, int k) {
  TCubeTiling tiling;
  tiling.M = tiling.singleCoreM = m;
  tiling.N = tiling.singleCoreN = n;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = k;
  tiling.baseM = tiling.baseN = tiling.baseK = 32;
  tiling.depthA1 = tiling.depthB1 = tiling.dbL0A = tiling.dbL0B = 2;
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.dbL0C = 1;
  return tiling;
}

/// In mixed kernels each vector core has half of M.
class MatmulObject : public ::testing::Test {
 protected:
  static constexpr int kM = 128, kN = 64, kK = 80, kHalf = kM / 2, kBlock = 32 * 32;

  MatmulObject() { halves.singleCoreM = kHalf; }

  void set_half(Client& mm) const {
    mm.SetTensorA(a_gm.tensor()[GetSubBlockIdx() * kHalf * kK]);
    mm.SetTensorB(b_gm.tensor());
  }
  [[nodiscard]] GlobalTensor<float> c_half() const { return c_gm.tensor()[GetSubBlockIdx() * kHalf * kN]; }

  /// Doubles the `index`th block of this core's half, and stores it.
  void store_doubled(const LocalTensor<float>& block, int index) const {
    Muls(block, block, 2.0F, kBlock);
    PipeBarrier<PIPE_ALL>();
    DataCopy(c_half()[index % 2 * 32 * kN + index / 2 * 32], block, {32, 4, 0, 4});
    PipeBarrier<PIPE_ALL>();
  }

  void expect_product(const Outcome& outcome, float factor = 1) const {
    ASSERT_THAT(outcome, is_clean());
    std::vector<float> expected = (a * b).as<float>();
    for (float& value : expected) value *= factor;
    EXPECT_EQ(c_gm.to_host(), expected);
  }

  std::mt19937 random{1};
  const Matrix a{kM, kK, random};
  const Matrix b{kK, kN, random};
  const DeviceArray<float> a_gm{a.as<float>()};
  const DeviceArray<float> b_gm{b.as<float>()};
  const DeviceArray<float> c_gm{kM * kN};
  const DeviceArray<float> workspace{1 << 18};
  TCubeTiling whole = tiling_of(kM, kN, kK);
  TCubeTiling halves = whole;
};

TEST_F(MatmulObject, ServesBothVectorCoresBlockByBlockIntoUb) {
  const auto kernel = [&] {
    TPipe pipe;
    Client mm;
    REGIST_MATMUL_OBJ(&pipe, workspace.data(), mm, &halves);
    const LocalTensor<float> block(TPosition::VECIN, 0, kBlock);
    set_half(mm);
    for (int index = 0; mm.Iterate(); ++index) {
      mm.GetTensorC(block, 0, true);
      store_doubled(block, index);
    }
    mm.End();
  };
  expect_product(launch_on(kMixed, kernel), 2);
}

TEST_F(MatmulObject, IteratesAheadIntoAWorkspace) {
  const auto kernel = [&] {
    Client mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &halves);
    const LocalTensor<float> block(TPosition::VECIN, 0, kBlock);
    set_half(mm);
    mm.SetWorkspace(workspace.tensor()[GetSubBlockIdx() * kHalf * kN]);
    mm.Iterate<false>();
    for (int index = 0; index < 4; ++index) {
      mm.GetTensorC<false>(block);
      store_doubled(block, index);
    }
  };
  expect_product(launch_on(kMixed, kernel), 2);
}

TEST_F(MatmulObject, TakesOperandsFromUbAndTscmAndAddsInL0C) {
  halves.singleCoreM = halves.baseM = kHalf;
  halves.baseN = kN;
  const auto kernel = [&] {
    TPipe pipe;
    Client mm;
    REGIST_MATMUL_OBJ(&pipe, workspace.data(), mm, &halves);
    TSCM<TPosition::GM, 1> queue;
    pipe.InitBuffer(queue, 1, kK * kN * sizeof(float));
    const LocalTensor<float> in_l1 = queue.AllocTensor<float>();
    DataCopy(in_l1, b_gm.tensor(), Nd2NzParams(1, kK, kN, 0, kN, kK, 1, 0));
    queue.EnQue(in_l1);
    mm.SetTensorB(queue.DeQue<float>());
    const LocalTensor<float> in_ub(TPosition::VECOUT, 0, kHalf * kK);
    DataCopy(in_ub, a_gm.tensor()[GetSubBlockIdx() * kHalf * kK], kHalf * kK);
    PipeBarrier<PIPE_ALL>();
    // Enough rounds to go round the staging area.
    for (int round = 0; round < 20; ++round) {
      mm.SetTensorA(in_ub);
      mm.Iterate(round > 0);
    }
    mm.GetTensorC(c_half());
    queue.FreeTensor(in_l1);
  };
  expect_product(launch_on(kMixed, kernel), 20);
}

TEST_F(MatmulObject, ReadingAnAsynchronousResultNeedsTheWait) {
  int line = 0;
  const auto kernel = [&](bool waits) {
    Client mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &halves);
    set_half(mm);
    mm.IterateAll<false>(c_half(), 0, false, true);
    if (waits) mm.WaitIterateAll();
    DataCopy(LocalTensor<float>(TPosition::VECIN, 0, 8), c_half(), 8), line = __LINE__;
  };
  expect_product(launch_on(kMixed, [&] { kernel(true); }));
  const Outcome racing = launch_on(kMixed, [&] { kernel(false); });
  ASSERT_EQ(racing.findings.size(), 1U) << racing;
  EXPECT_EQ(racing.findings[0].kind, "core-race");
  EXPECT_THAT(racing.findings[0].message, ::testing::HasSubstr("IterateAll"));
  EXPECT_THAT(racing.findings[0].message, ::testing::HasSubstr("line " + std::to_string(line)));
}

TEST_F(MatmulObject, TwoObjectsOverlapWithEachOtherAndTheVectorUnit) {
  const Matrix last(kN, kN, random);
  const DeviceArray<float> last_gm(last.as<float>());
  const DeviceArray<float> out(kM * kN);
  constexpr int kRows = kHalf / 2;
  const TCubeTiling first_tiling = tiling_of(kRows, kN, kK);
  const TCubeTiling second_tiling = tiling_of(kRows, kN, kN);
  const auto kernel = [&] {
    Client first;
    Client second;
    REGIST_MATMUL_OBJ(nullptr, nullptr, first, &first_tiling, second, &second_tiling);
    const auto row = [](int part) { return GetSubBlockIdx() * kHalf + part * kRows; };
    for (int part = 0; part < 2; ++part) {
      first.SetTensorA(a_gm.tensor()[row(part) * kK]);
      first.SetTensorB(b_gm.tensor());
      first.IterateAll<false>(c_gm.tensor()[row(part) * kN], 0, false, true);
    }
    for (int part = 0; part < 2; ++part) {
      first.WaitIterateAll();
      const LocalTensor<float> rows(TPosition::VECIN, 0, kRows * kN);
      DataCopy(rows, c_gm.tensor()[row(part) * kN], kRows * kN);
      PipeBarrier<PIPE_ALL>();
      Muls(rows, rows, -1.0F, kRows * kN);
      PipeBarrier<PIPE_ALL>();
      DataCopy(c_gm.tensor()[row(part) * kN], rows, kRows * kN);
      PipeBarrier<PIPE_ALL>();
      second.SetTensorA(c_gm.tensor()[row(part) * kN]);
      second.SetTensorB(last_gm.tensor());
      second.IterateAll<false>(out.tensor()[row(part) * kN]);
    }
  };
  expect_product(launch_on(kMixed, kernel), -1);
  std::vector<float> expected = (a * b * last).as<float>();
  for (float& value : expected) value = -value;
  EXPECT_EQ(out.to_host(), expected);
}

TEST_F(MatmulObject, SharedOperandsAreLoadedOnce) {
  using Shared = MatmulType<TPosition::GM, CubeFormat::ND, float, false, LayoutMode::NONE, true>;
  whole.depthB1 = halves.depthB1 = 6;
  halves.depthA1 = whole.depthA1 = 12;
  const Outcome one = launch_on(kMixed, [&] {
    Matmul<Floats, Shared, Floats, Floats, CFG_IBSHARE_NORM> mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &halves);
    mm.SetTensorA(a_gm.tensor()[GetSubBlockIdx() * kHalf * kK]);
    mm.SetTensorB(b_gm.tensor());
    mm.IterateAll(c_half());
  });
  expect_product(one);
  EXPECT_EQ(one.launch.gm_read_bytes, a_gm.bytes() + b_gm.bytes());

  static constexpr MatmulConfig kDual =
      GetMDLConfig(false, false, 0, false, false, false, false, true, true, false, true);
  const auto add_once = [&] < const MatmulConfig & kConfig > {
    Matmul<Shared, Shared, Floats, Floats, kConfig> mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &whole);
    mm.SetTensorA(a_gm.tensor());
    mm.SetTensorB(b_gm.tensor());
    mm.IterateAll(c_gm.tensor(), 1);
    if (!is_cube_core()) DataCopy(LocalTensor<float>(TPosition::VECIN, 0, 8), c_gm.tensor(), 8);
  };
  expect_product(launch_on(kMixed, [&] { add_once.operator()<CFG_NORM>(); }), 2);
  expect_product(launch_on(kMixed, [&] { add_once.operator()<kDual>(); }), 3);
}

TEST_F(MatmulObject, ConstantTilingNeedsNoOtherAndTakesLessScalarTime) {
  static constexpr auto kConfig = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{kM, kN, kK, 32, 32, 32});
  static constexpr auto kTiling = GetMatmulApiTiling<Floats, Floats, Floats, Floats>(kConfig);
  const auto run = [&]<class Object>(const TCubeTiling* tiling) {
    const Outcome outcome = launch_on(kCube, [&] {
      Object mm;
      mm.Init(tiling);
      mm.SetTensorA(a_gm.tensor());
      mm.SetTensorB(b_gm.tensor());
      mm.IterateAll(c_gm.tensor());
    });
    expect_product(outcome);
    return outcome.launch.time_us;
  };
  EXPECT_LT((run.operator()<MatmulImpl<Floats, Floats, Floats, Floats, kTiling>>(nullptr)),
            run.operator()<Direct>(&whole));
}

void load_a_from_user_data(const LocalTensor<int8_t>& to, const void* /*a*/, int row, int column, int rows, int columns,
                           uint64_t pitch, uint64_t data) {
  GlobalTensor<float> from;
  from.SetGlobalBuffer(reinterpret_cast<float*>(data));
  DataCopy(to.ReinterpretCast<float>(), from[row * 32 * pitch + column * 32],
           Nd2NzParams(1, rows, columns, 0, pitch, rows, 1, 0));
}

void store_as_told(const void* c, const LocalTensor<int8_t>& sums, const void* told, uint64_t /*info*/,
                   uint64_t /*data*/) {
  const auto& layout = *static_cast<const DataCopyOutParams*>(told);
  GlobalTensor<float> to;
  to.SetGlobalBuffer(static_cast<float*>(const_cast<void*>(c)));
  const uint16_t rows = layout.burstLen / 2;
  Fixpipe(to, sums.ReinterpretCast<float>(), FixpipeParamsV220(layout.oriNSize, rows, rows, layout.dstStride, false));
}

TEST_F(MatmulObject, CallbacksReplaceItsCopies) {
  expect_product(launch_on(kCube, [&] {
    MatmulImpl<Floats, Floats, Floats, Floats, CFG_NORM, MatmulCallBackFunc<store_as_told, load_a_from_user_data>> mm;
    mm.Init(&whole);
    mm.SetUserDefInfo(kK);
    mm.SetSelfDefineData(reinterpret_cast<uint64_t>(a_gm.data()));
    mm.SetTensorA(GlobalTensor<float>());
    mm.SetTensorB(b_gm.tensor());
    mm.IterateAll(c_gm.tensor());
  }));
}

TEST_F(MatmulObject, ATriangleLeavesTheOtherBlocks) {
  const DeviceArray<float> c(std::vector<float>(kM * kN, 9));
  const auto kernel = [&] {
    MatmulImpl<Floats, Floats, Floats, Floats, CFG_NORM, MatmulCallBackFunc<>, Impl::Detail::TrianLowerMatmulPolicy> mm;
    mm.Init(&whole);
    mm.SetTensorA(a_gm.tensor());
    mm.SetTensorB(b_gm.tensor());
    mm.IterateAll(c.tensor());
  };
  ASSERT_THAT(launch_on(kCube, kernel), is_clean());
  Matrix expected = a * b;
  for (int i = 0; i < 32; ++i) std::fill_n(&expected(i, 32), 32, 9);
  EXPECT_EQ(c.to_host(), expected.as<float>());
}

TEST_F(MatmulObject, ABatchBroadcastsAndInterleaves) {
  // A is four interleaved matrices of 32 x 80, and B is two of 80 x 32. Each of B's serves two of A's.
  using Heads = MatmulType<TPosition::GM, CubeFormat::ND, float, false, LayoutMode::BSNGD>;
  using Stacked = MatmulType<TPosition::GM, CubeFormat::ND, float, false, LayoutMode::BNGS1S2>;
  TCubeTiling t = tiling_of(32, 32, kK);
  t.ALayoutInfoB = t.BLayoutInfoB = t.BLayoutInfoG = t.CLayoutInfoB = 1;
  t.ALayoutInfoN = t.ALayoutInfoG = t.BLayoutInfoN = t.CLayoutInfoN = 2;
  t.ALayoutInfoS = t.BLayoutInfoD = 32;
  t.ALayoutInfoD = t.BLayoutInfoS = kK;
  for (const int per_result : {1, 2}) {
    t.CLayoutInfoG = 2 / per_result;
    const DeviceArray<float> c(4 / per_result * kBlock);
    const auto kernel = [&] {
      Matmul<Heads, Heads, Stacked, Floats> mm;
      REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &t);
      mm.SetTensorA(a_gm.tensor());
      mm.SetTensorB(b_gm.tensor());
      mm.IterateBatch(c.tensor(), 4, 2, false);
    };
    ASSERT_THAT(launch_on(CairnCoreType::kMixedOneToOne, kernel), is_clean());
    const Matrix all = a * b;
    std::vector<float> expected(c.size());
    for (int i = 0; i < 4 * kBlock; ++i) {
      const int head = i / kBlock;
      expected[head / per_result * kBlock + i % kBlock] +=
          float(all(i % kBlock / 32 * 4 + head, head / 2 * 32 + i % 32));
    }
    EXPECT_EQ(c.to_host(), expected);
  }
}

TEST_F(MatmulObject, ASparseBPicksFromA) {
  constexpr int kDepth = 256;
  const Matrix left(kM, kDepth, random);
  const Matrix values(kN, kDepth / 2, random);
  Matrix right(kDepth, kN);
  std::vector<uint8_t> index(kN * kDepth / 8);
  for (int n = 0; n < kN; ++n) {
    for (int pair = 0; pair < kDepth / 4; ++pair) {
      const auto first = random() % 3;
      const auto second = first + random() % (3 - first);  // Counted from the second of the four.
      right(pair * 4 + first, n) = values(n, pair * 2);
      right(pair * 4 + 1 + second, n) = values(n, pair * 2 + 1);
      index[Storage{kN, kDepth / 8, 8}.index(n, pair / 2)] |= (first | second << 2) << pair % 2 * 4;
    }
  }
  const DeviceArray<int8_t> left_gm(left.as<int8_t>()), values_gm(values.as<int8_t>());
  const DeviceArray<uint8_t> index_gm(index);
  const DeviceArray<int32_t> c(kM * kN);
  TCubeTiling tiling = tiling_of(kM, kN, kDepth);
  tiling.baseK = 64;
  tiling.stepKb = 2;
  const auto kernel = [&] {
    using Sums = MatmulType<TPosition::GM, CubeFormat::ND, int32_t>;
    MatmulImpl<MatmulType<TPosition::GM, CubeFormat::ND, int8_t>,
               SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::ND, int8_t, true>, Sums, Sums, CFG_MDL>
        mm;
    mm.Init(&tiling);
    mm.SetTensorA(left_gm.tensor());
    mm.SetTensorB(values_gm.tensor(), true);
    mm.SetSparseIndex(index_gm.tensor());
    mm.IterateAll(c.tensor());
  };
  ASSERT_THAT(launch_on(kCube, kernel), is_clean());
  EXPECT_EQ(c.to_host(), (left * right).values);
}

TEST_F(MatmulObject, MistakesAreNamedAtTheCall) {
  struct Mistake {
    void (*make)(TCubeTiling&);
    const char* kind;
    const char* text;
  };
  const Mistake mistakes[] = {
      {[](TCubeTiling& t) { t.singleCoreM += 32; }, "out-of-bounds", "IterateAll: a block of A takes"},
      {[](TCubeTiling& t) { t.singleCoreN = -16; }, "bad-tiling", "this core's N is -16"},
      {[](TCubeTiling& t) { t = {}; }, "bad-tiling", "baseM is 0"},
      {[](TCubeTiling& t) { t.baseM = 24; }, "bad-tiling", "baseM is 24, which is no multiple of 16"},
      {[](TCubeTiling& t) { t.baseM = t.baseN = 256; }, "bad-tiling", "baseM x baseN takes 262144 bytes, but L0C has"},
      {[](TCubeTiling& t) { t.depthB1 = 128; }, "bad-tiling", "depthB1 of B takes 532480 bytes, but L1 has"},
      {[](TCubeTiling& t) { t.Ka = 70000; }, "counter-overflow", "the rows of A are 70000 elements apart"},
  };
  for (const Mistake& mistake : mistakes) {
    TCubeTiling tiling = whole;
    mistake.make(tiling);
    const auto kernel = [&] {
      Direct mm;
      mm.Init(&tiling);
      mm.SetTensorA(a_gm.tensor());
      mm.SetTensorB(b_gm.tensor());
      mm.IterateAll(c_gm.tensor());
    };
    EXPECT_THAT(launch_on(kCube, kernel), has_error(mistake.kind, __LINE__ - 2, mistake.text));
  }
}

TEST_F(MatmulObject, AnyTilingGivesTheProductOrSaysWhyNot) {
  using T = TCubeTiling;
  constexpr std::array kCuts{&T::baseM, &T::baseN,  &T::baseK,  &T::depthA1, &T::depthB1, &T::stepM,       &T::stepN,
                             &T::dbL0A, &T::stepKa, &T::stepKb, &T::dbL0B,   &T::dbL0C,   &T::iterateOrder};
  constexpr std::array kShapes{&T::M, &T::N, &T::Ka, &T::Kb, &T::singleCoreM, &T::singleCoreN, &T::singleCoreK};
  constexpr std::array kValues{INT32_MIN, -1, 0, 1, 3, 8, 16, 48, 100, 256, 4095, 65536, INT32_MAX};
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  for (int trial = 0; trial < 200 && !HasFailure(); ++trial) {
    SCOPED_TRACE(trial);
    TCubeTiling tiling = whole;
    const bool keeps_shape = trial % 4 < 2;
    for (int i = 0; i < 2; ++i) tiling.*(keeps_shape || i == 0 ? pick(kCuts) : pick(kShapes)) = pick(kValues);
    const DeviceArray<float> c(kM * kN);
    const auto multiply = [&](auto mm) {
      mm.Init(&tiling);
      mm.SetTensorA(a_gm.tensor());
      mm.SetTensorB(b_gm.tensor());
      mm.IterateAll(c.tensor());
    };
    const Outcome outcome = launch_on(kCube, [&] {
      trial % 2 == 0 ? multiply(Direct()) : multiply(MatmulImpl<Floats, Floats, Floats, Floats, CFG_MDL>());
    });
    if (outcome.status == 0) {
      if (keeps_shape) EXPECT_EQ(c.to_host(), (a * b).as<float>());
    } else {
      EXPECT_THAT(outcome.findings.back().message,
                  ::testing::ContainsRegex("^IterateAll: (base|depth|this core's|a block of|the rows of)"));
    }
  }
}

TEST_F(MatmulObject, WarnsOfWhatOnlyTheChipMinds) {
  const auto multiply_twice = [&](bool ends, bool transposes) {
    return launch_on(kCube, [&] {
      Direct objects[2];
      const TCubeTiling square = tiling_of(32, 32, 32);
      for (Direct& mm : objects) {
        mm.Init(&square);
        mm.SetTensorA(a_gm.tensor());
        mm.SetTensorB(b_gm.tensor(), transposes);
        mm.IterateAll(c_gm.tensor()[&mm == objects ? 0 : kBlock]);
        if (ends) mm.End();
      }
    });
  };
  const auto warnings_of = [](const Outcome& outcome) {
    std::string messages;
    for (const auto& finding : outcome.findings) messages += finding.kind == "matmul-misuse" ? finding.message : "";
    return outcome.status == 0 ? messages : "failed";
  };
  EXPECT_EQ(warnings_of(multiply_twice(true, false)), "");
  EXPECT_THAT(warnings_of(multiply_twice(false, false)), ::testing::HasSubstr("has not called End"));
  EXPECT_THAT(warnings_of(multiply_twice(true, true)), ::testing::HasSubstr("B is transposed, but ISTRANS"));
}

TEST_F(MatmulObject, CallsOutOfOrderAreNamed) {
  const auto overwritten = [&] {
    Direct objects[2];
    for (Direct& mm : objects) {
      mm.Init(&whole);
      mm.SetTensorA(a_gm.tensor());
      mm.SetTensorB(b_gm.tensor());
      mm.Iterate();
    }
    objects[0].GetTensorC(c_gm.tensor());
  };
  EXPECT_THAT(launch_on(kCube, overwritten), has_error("matmul-misuse", __LINE__ - 2, "another Matmul object"));

  const auto unanswered = [&] {
    Client mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &halves);
    set_half(mm);
    mm.IterateAll<false>(c_half());
    mm.WaitIterateAll();
  };
  EXPECT_THAT(launch_on(kMixed, unanswered), has_error("deadlock", __LINE__ - 2, "no asynchronous call has asked"));
}

}  // namespace
}  // namespace cairn::testing
