// Each check of the cube instructions: a faulty call, and an honest twin.
#include "cairn/ascendc/pipe.h"
#include "cairn/ascendc/sync.h"
#include "cube/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

// The faulty call must be written on the macro's first line.
#define EXPECT_ERROR(kind, text, ...) EXPECT_THAT(run([&] { __VA_ARGS__; }), has_error(kind, __LINE__, text))
#define EXPECT_WARNING(kind, text, ...) EXPECT_THAT(run([&] { __VA_ARGS__; }), has_warning(kind, __LINE__, text))
#define EXPECT_CLEAN(...) EXPECT_THAT(run([&] { __VA_ARGS__; }), is_clean())

class CubeChecks : public ::testing::Test {
 protected:
  /// The first 8 KiB of L1, L0A and L0B, and 16 KiB of L0C, are defined.
  Outcome run(const std::function<void()>& kernel) {
    return on_cube([&] {
      Fill(l1, {1, 256, 0, 1});
      Fill(a, {1, 16, 0, 1});
      Fill(b, {1, 16, 0, 1});
      drain_pipes();
      Mmad(c, a, b, square(64));
      drain_pipes();
      kernel();
    });
  }

  static MmadParams square(std::uint16_t side, std::uint8_t unit_flag = 0, bool is_first = true) {
    return {side, side, side, unit_flag, false, is_first};
  }
  static FixpipeParamsV220 rows(std::uint16_t side, std::uint8_t unit_flag = 0) {
    return {side, side, side, side, false, NoQuant, 0, 1, 0, 0, unit_flag};
  }
  static LoadData2DParams fractals(std::uint8_t count, bool transposes = false) {
    return {0, count, 1, 0, 0, transposes, 0};
  }

  const LocalTensor<half> l1{TPosition::A1, 0, 4096}, a{TPosition::A2, 0, 4096}, b{TPosition::B2, 0, 4096};
  const LocalTensor<float> c{TPosition::CO1, 0, 4096}, bias{TPosition::C2, 0, 256};
  const DeviceArray<half> input{std::vector<half>(4096)};
  const DeviceArray<float> output{std::vector<float>(4096)};
  const GlobalTensor<half> gm = input.tensor();
  const GlobalTensor<float> out = output.tensor();
};

TEST_F(CubeChecks, EachOperandHasItsMemory) {
  EXPECT_ERROR("wrong-memory", "fm is in L0B, but must be in L0A", Mmad(c, b, a, square(16)));
  EXPECT_ERROR("wrong-memory", "bias is in L1", Mmad(c, a, b, l1.ReinterpretCast<float>(), square(16)));
  EXPECT_ERROR("wrong-memory", "src is in L0B, but must be in L1", LoadData(a, b, fractals(1)));
  EXPECT_ERROR("wrong-memory", "dst is in L0A, but must be in UB or L1", DataCopy(a, gm, 256));
  EXPECT_ERROR("wrong-memory", "does not copy from L1 to L0A", DataCopy(a, l1, 256));
  EXPECT_ERROR("wrong-memory", "src is in the bias table", Fixpipe(out, bias, rows(16)));
  EXPECT_ERROR("wrong-memory", "dst is in L0C", Fill(c, {1, 1, 0, 0}));
  EXPECT_ERROR("uninitialized-tensor", "filter", Mmad(c, a, LocalTensor<half>(), square(16)));
}

TEST_F(CubeChecks, PathsOfOtherChips) {
  const LocalTensor<float> ub(TPosition::VECIN, 0, 256);
  const auto lacks = [&](const std::function<void()>& kernel) { return run(kernel).unsupported.at(0).name; };
  EXPECT_EQ(lacks([&] { Fixpipe(ub, c, rows(16)); }), "Fixpipe from L0C to UB");
  EXPECT_EQ(lacks([&] { DataCopy(ub, c, {1, 1, 0, 0}, DataCopyEnhancedParams()); }), "DataCopy from L0C to UB");
  EXPECT_EQ(lacks([&] { LoadData(a, l1, LoadData2DParamsV2()); }), "LoadData with LoadData2DParamsV2");
  EXPECT_EQ(lacks([&] { DataCopyPad(l1, gm, {1, 2, 0, 0, 0}, {}); }), "DataCopyPad between GM and L1");
  EXPECT_EQ(lacks([&] { Fixpipe(out, c, {16, 16, 16, 16, false, REQ4, 0, 1, 0, 0, 0}); }),
            "Fixpipe with QuantMode_t 22");
}

TEST_F(CubeChecks, TheOtherKindOfCoreDoesNothing) {
  const LocalTensor<half> ub(TPosition::VECIN, 0, 256);
  const Outcome mixed = launch_on(CairnCoreType::kMixedOneToTwo, [&] {
    DataCopy(ub, gm, 256);
    DataCopy(l1, gm, 256);
  });
  EXPECT_THAT(mixed, is_clean());
  EXPECT_EQ(mixed.launch.gm_read_bytes, 3 * 512);
  EXPECT_WARNING("wrong-core", "no vector core", DataCopy(ub, gm, 256));
  EXPECT_THAT(launch([&] { Mmad(c, a, b, square(16)); }), has_warning("wrong-core", __LINE__, "no cube core"));
  EXPECT_THAT(launch([&] { DataCopy(l1, ub, 256); }), has_error("wrong-memory", __LINE__, "Matmul object"));
}

TEST_F(CubeChecks, Alignment) {
  EXPECT_CLEAN(LoadData(a[256], l1[16], fractals(1)));
  EXPECT_ERROR("misaligned", "no multiple of 512", LoadData(a[16], l1, fractals(1)));
  EXPECT_ERROR("misaligned", "no multiple of 32", LoadData(a, l1[8], fractals(1)));
  EXPECT_ERROR("misaligned", "no multiple of 1024", Mmad(c[128], a, b, square(16)));
  EXPECT_CLEAN(Fixpipe(out, c[16], rows(16)));
  EXPECT_ERROR("misaligned", "no multiple of 64", Fixpipe(out, c[8], rows(16)));
  EXPECT_ERROR("misaligned", "no multiple of 64", DataCopy(bias[8], l1.ReinterpretCast<float>(), 16));
}

TEST_F(CubeChecks, Bounds) {
  EXPECT_CLEAN(LoadData(a, l1, fractals(128)));
  EXPECT_ERROR("out-of-bounds", "leaves the 65536 bytes of L0A", LoadData(a, l1, fractals(129)));
  EXPECT_ERROR("out-of-bounds", "of L0C", Mmad(c, a, b, {192, 192, 16, 0, false, true}));
  EXPECT_ERROR("out-of-bounds", "of the bias table", DataCopy(bias, l1.ReinterpretCast<float>(), {1, 17, 0, 0}));
  EXPECT_ERROR("out-of-bounds", "in GM", Fixpipe(out[1], c, rows(64)));
  EXPECT_WARNING("out-of-bounds", "in GM", DataCopy(l1, gm, Nd2NzParams(1, 95, 64, 0, 64, 96, 1, 0)));
  EXPECT_ERROR("out-of-bounds", "in GM", DataCopy(l1, gm, Nd2NzParams(1, 96, 64, 0, 64, 96, 1, 0)));

  const auto in_buffer = [&](int index, const std::function<void(const LocalTensor<half>&)>& use) {
    TPipe pipe;
    TBuf<TPosition::A2> buffers[2];
    for (auto& buffer : buffers) pipe.InitBuffer(buffer, 1024);
    use(buffers[index].Get<half>());
  };
  EXPECT_CLEAN(in_buffer(0, [&](auto& to) { LoadData(to, l1, fractals(2)); }));
  EXPECT_ERROR("out-of-bounds", "of 1024", in_buffer(0, [&](auto& to) { LoadData(to, l1, fractals(3)); }));
  EXPECT_WARNING("out-of-bounds", "of 1024", in_buffer(1, [&](auto& to) { LoadData(to, l1, fractals(3)); }));
}

TEST_F(CubeChecks, Ranges) {
  const auto bytes = [](const LocalTensor<half>& tensor) { return tensor.ReinterpretCast<std::int8_t>(); };
  EXPECT_CLEAN(Mmad(c, a, b, {0, 4095, 4095, 0, false, true}));
  EXPECT_ERROR("counter-overflow", "k is 4096", Mmad(c, a, b, {1, 1, 4096, 0, false, true}));
  EXPECT_ERROR("parameter-range", "unitFlag is 1", Mmad(c, a, b, square(16, 1)));
  EXPECT_ERROR("parameter-range", "only 16-bit", LoadData(bytes(a), bytes(l1), fractals(1, true)));
  EXPECT_WARNING("parameter-range", "no effect", LoadData(a, gm, fractals(1, true)));
  EXPECT_CLEAN(LoadDataWithTranspose(bytes(a), bytes(l1), {0, 2, 1, 1, 0}));
  EXPECT_ERROR("parameter-range", "one place", LoadDataWithTranspose(bytes(a), bytes(l1), {0, 2, 1, 0, 0}));
  EXPECT_ERROR("counter-overflow", "blockNum", Fill(l1, {1, 32768, 0, 0}));
  EXPECT_CLEAN(DataCopy(l1, gm, Nd2NzParams(1, 1, 16, 0, 0, 0, 0, 0)));
  EXPECT_ERROR("parameter-range", "dstNzC0Stride", DataCopy(l1, gm, Nd2NzParams(1, 1, 17, 0, 17, 0, 1, 0)));
  EXPECT_ERROR("parameter-range", "overlap", DataCopy(l1, gm, Nd2NzParams(1, 17, 32, 0, 32, 16, 1, 0)));
  EXPECT_CLEAN(DataCopy(l1, gm, Nd2NzParams(1, 17, 32, 0, 32, 1, 2, 0)));
  EXPECT_WARNING("parameter-range", "srcDValue", DataCopy(l1, gm, Nd2NzParams(1, 2, 16, 0, 0, 2, 1, 0)));
  EXPECT_ERROR("parameter-range", "makes float from float", Fixpipe(gm, c, rows(16)));
  EXPECT_WARNING("parameter-range", "dst is half", Fixpipe(gm, c, {16, 1, 1, 16, false, F322BF16, 0, 1, 0, 0, 0}));
  EXPECT_ERROR("parameter-range", "overlap", Fixpipe(out, c, {16, 2, 16, 15, false}));
  EXPECT_WARNING("parameter-range", "ndNum is 0", DataCopy(out, c, {16, 16, 16, 16, NoQuant, 0, false, true}));
  EXPECT_ERROR("uninitialized-read", "indices",
               MmadWithSparse(c.ReinterpretCast<int>(), bytes(a), bytes(b), square(64)));
}

TEST_F(CubeChecks, RangesOfImages) {
  LoadData3DParamsV2<half> image;
  image.l1H = image.l1W = 4;
  image.channelSize = image.kExtension = image.mExtension = 16;
  const auto with = [&](auto field, int value) {
    LoadData3DParamsV2<half> changed = image;
    changed.*field = value;
    return changed;
  };
  using Image = LoadData3DParamsV2<half>;
  EXPECT_CLEAN(LoadData(a, l1, with(&Image::filterW, 4)));
  EXPECT_ERROR("parameter-range", "larger than", LoadData(a, l1, with(&Image::filterW, 5)));
  EXPECT_ERROR("parameter-range", "kStartPt", LoadData(a, l1, with(&Image::kStartPt, 8)));
  EXPECT_ERROR("parameter-range", "strideH", LoadData(a, l1, with(&Image::strideH, 64)));
  EXPECT_WARNING("parameter-range", "channelSize", LoadData(a, l1, with(&Image::channelSize, 12)));
  EXPECT_ERROR("parameter-range", "boundary", SetLoadDataBoundary(512), LoadData(a, l1, image));
  EXPECT_ERROR("misaligned", "src", LoadData(a, l1[4], image));
  EXPECT_ERROR("parameter-range", "transposes",
               img2colv2_cbuf_to_cb((std::int8_t*)nullptr, nullptr, 32, 16, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 32));
}

/// The findings' kinds and severities, in a word each.
std::vector<std::string> kinds_of(const Outcome& outcome) {
  std::vector<std::string> kinds;
  kinds.reserve(outcome.findings.size());
  for (const emu::Finding& finding : outcome.findings)
    kinds.push_back(finding.kind + (finding.severity == emu::Severity::kWarning ? "?" : ""));
  return kinds;
}

#define EXPECT_FINDS(kind, ...) EXPECT_THAT(kinds_of(run([&] { __VA_ARGS__; })), ElementsAre(kind))

TEST_F(CubeChecks, Order) {
  EXPECT_FINDS("pipe-race", LoadData(a, l1, fractals(1)), Mmad(c, a, b, square(16)));
  EXPECT_FINDS("pipe-race", Mmad(c, a, b, square(16)), Fixpipe(out, c, rows(16)));
  EXPECT_WARNING("pipe-race", "only 9", Mmad(c, a, b, square(48)), Mmad(c, a, b, square(48, 0, false)));
  EXPECT_CLEAN(Mmad(c, a, b, square(48)), PipeBarrier<PIPE_M>(), Mmad(c, a, b, square(48, 0, false)));
  EXPECT_CLEAN(Mmad(c, a, b, square(64)), Mmad(c, a, b, square(64, 0, false)));
  EXPECT_CLEAN(Mmad(c, a, b, square(16)), Mmad(c[256], a, b, square(16, 0, false)));
}

TEST_F(CubeChecks, UnitFlags) {
  const auto tile = [&] {
    Mmad(c, a, b, square(64, 2));
    Mmad(c, a, b, square(64, 3, false));
    Fixpipe(out, c, rows(64, 3));
  };
  EXPECT_CLEAN(tile(), tile());
  EXPECT_ERROR("deadlock", "no Mmad with unitFlag 3", Mmad(c, a, b, square(64, 2)), Fixpipe(out, c, rows(64, 3)));
  EXPECT_ERROR("deadlock", "wait for a Fixpipe", Mmad(c, a, b, square(64, 3)), Mmad(c, a, b, square(64, 3, false)));
  EXPECT_WARNING("leftover-mode", "handed over", Mmad(c, a, b, square(64, 3)), Fixpipe(out, c, rows(16, 3)));
  EXPECT_CLEAN(Mmad(c, a, b, square(64, 3)), Fixpipe(out, c, rows(16, 3)), SetFixPipeConfig(c, true));
}

TEST_F(CubeChecks, AReadAmongManyRepeatsStillRaces) {
  const auto kernel = [&](std::int64_t last_reader) {
    return kinds_of(launch_on(
        CairnCoreType::kCube,
        [&] {
          const std::int64_t core = get_block_idx();
          for (int i = 0; i < (core == 0 ? 5000 : core <= last_reader); ++i) {
            DataCopy(l1, gm, Nd2NzParams(1, 2, 16, 0, 64, 2, 1, 0));
            drain_pipes();
          }
          if (core == 0) Fill(l1, {1, 1, 0, 2}), drain_pipes(), DataCopy(gm[64], l1, 16);
        },
        2));
  };
  EXPECT_THAT(kernel(0), ::testing::IsEmpty());
  EXPECT_THAT(kernel(1), ElementsAre("core-race"));
}

/// An m x k by k x n product through L1 and `Fixpipe`, of which only the given sizes are loaded.
struct Pipeline {
  std::uint16_t loaded_m = 20, loaded_k = 20, loaded_n = 20;
  std::uint16_t m = 20, k = 20, n = 20;
  bool accumulates = false;
  std::size_t first_row = 0;  ///< Of A, among the 32 in GM.

  template <class T, class Sum>
  std::vector<std::string> findings() const {
    const DeviceArray<T> source(std::vector<T>(1024, T(1)));
    const DeviceArray<Sum> result(std::size_t{m} * n);
    Outcome outcome = on_cube([&] {
      constexpr std::uint8_t kBlocks = sizeof(T);
      const LocalTensor<T> a1(TPosition::A1, 0, 1024), b1(TPosition::B1, 4096, 1024);
      const LocalTensor<T> a2(TPosition::A2, 0, 1024), b2(TPosition::B2, 0, 1024);
      const LocalTensor<Sum> c(TPosition::CO1, 0, 1024);
      DataCopy(a1, source.tensor()[32 * first_row], Nd2NzParams(1, loaded_m, 20, 0, 32, 32, 1, 0));
      DataCopy(b1, source.tensor(), Nd2NzParams(1, loaded_k, loaded_n, 0, 32, 32, 1, 0));
      drain_pipes();
      LoadData3DParamsV2<T> image;
      image.l1H = 1;
      image.l1W = image.channelSize = image.kExtension = image.mExtension = 32;
      LoadData(a2, a1, image);
      for (std::uint16_t i = 0; i < kBlocks; ++i) LoadDataWithTranspose(b2[512 * i], b1, {i, kBlocks, 2, 0, 0});
      drain_pipes();
      Mmad(c, a2, b2, {m, n, k, 0, false, !accumulates});
      drain_pipes();
      Fixpipe(result.tensor(), c, {n, m, 32, n, false});
    });
    (void)result.to_host();
    for (const emu::Finding& finding : emu::events_of<emu::Finding>(take_events())) outcome.findings.push_back(finding);
    return kinds_of(outcome);
  }
};

TEST(CubeUndefinedData, CountsOnlyWhereItReachesTheResult) {
  const auto undefined = ElementsAre("uninitialized-output");
  const auto clean = ::testing::IsEmpty();
  const auto halves = [](const Pipeline& pipeline) { return pipeline.findings<half, float>(); };
  const auto integers = [](const Pipeline& pipeline) { return pipeline.findings<std::int8_t, std::int32_t>(); };
  EXPECT_THAT(halves({}), clean);
  EXPECT_THAT(integers({}), clean);
  EXPECT_THAT(halves({.loaded_m = 19}), undefined);
  EXPECT_THAT(halves({.loaded_k = 19}), undefined);
  EXPECT_THAT(integers({.loaded_k = 19}), undefined);
  EXPECT_THAT(halves({.loaded_n = 16}), undefined);
  EXPECT_THAT(halves({.accumulates = true}), undefined);
  EXPECT_THAT(halves({.loaded_m = 32, .first_row = 12}), ElementsAre("out-of-bounds?"));
  EXPECT_THAT(halves({.loaded_m = 32, .first_row = 13}), ElementsAre("out-of-bounds?", "out-of-bounds"));
  EXPECT_THAT(halves({.m = 32}), ElementsAre("uninitialized-output?"));
  EXPECT_THAT(halves({.loaded_m = 16, .m = 32}), undefined);
  // The copy pads A's rows with zeros. That hides B's unwritten rows, unless they are NaN.
  EXPECT_THAT(integers({.k = 32}), clean);
  EXPECT_THAT(halves({.k = 32}), undefined);
}

}  // namespace
}  // namespace cairn::testing
