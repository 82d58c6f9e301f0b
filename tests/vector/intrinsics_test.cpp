// The raw intrinsics. Each must do what its instruction does, which the other tests hold to plain references.
#include "cairn/ascendc/copy.h"
#include "cairn/ascendc/sort.h"
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using enum Element;

constexpr std::size_t kA = kOperandBytes, kB = 2 * kOperandBytes;

template <class T>
T* bare(std::uintptr_t address) {
  return reinterpret_cast<T*>(address);
}

/// Both start with a mask that has gaps.
void expect_same(Element type, const std::function<void()>& intrinsic, const std::function<void()>& instruction) {
  std::mt19937_64 random(3);
  Image image;
  image.randomise({0, type}, 3 * kOperandBytes, random);
  const auto after = [&](const std::function<void()>& call) {
    return image.after([&] {
      set_vector_mask(0, 0xF3FF0FFF3FFFF0FF);
      set_deqscale(half(0.5));
      call();
      ResetMask();
    });
  };
  const Image expected = after(instruction);
  EXPECT_FALSE(expected.equals(image));
  EXPECT_TRUE(after(intrinsic).equals(expected));
}

#define EXPECT_SAME(type, intrinsic, ...)                        \
  {                                                              \
    SCOPED_TRACE(#intrinsic);                                    \
    expect_same(type, [&] { intrinsic; }, [&] { __VA_ARGS__; }); \
  }

void compute(sdk::vec::Op op, Element to, Element from, std::uint32_t scalar = 0, RoundMode mode = {}) {
  const auto ref = [](std::size_t address) { return at<float>(address).ref(); };
  sdk::vec::compute({"",
                     op,
                     {.repeats = 3},
                     {ref(0), to, 2, 17},
                     {ref(kA), from, 3, 5},
                     {ref(kB), from, 1, 9},
                     scalar,
                     static_cast<std::uint8_t>(mode)},
                    sdk::Site());
}

TEST(Intrinsics, ElementWise) {
  using enum sdk::vec::Op;
  using namespace sdk::arguments;
  float *const d = nullptr, *const a = bare<float>(kA), *const b = bare<float>(kB);
  for (const auto& [call, op] : {std::pair<Unary*, sdk::vec::Op>(vexp, kExp),
                                 {vln, kLn},
                                 {vabs, kAbs},
                                 {vsqrt, kSqrt},
                                 {vrsqrt, kRsqrt},
                                 {vrec, kReciprocal},
                                 {vrelu, kRelu},
                                 {vcopy, kCopy}}) {
    EXPECT_SAME(kFloat, call(d, a, 3, 2, 3, 17, 5), compute(op, kFloat, kFloat));
  }
  for (const auto& [call, op] : {std::pair<Binary*, sdk::vec::Op>(vadd, kAdd),
                                 {vsub, kSub},
                                 {vmul, kMul},
                                 {vdiv, kDiv},
                                 {vmax, kMax},
                                 {vmin, kMin},
                                 {vaddrelu, kAddRelu},
                                 {vsubrelu, kSubRelu},
                                 {vmla, kMulAddDst},
                                 {vmadd, kFusedMulAdd},
                                 {vmaddrelu, kMulAddRelu}}) {
    EXPECT_SAME(kFloat, call(d, a, b, 3, 2, 3, 1, 17, 5, 9), compute(op, kFloat, kFloat));
  }
  for (const auto& [call, op] : {std::pair<WithScalar*, sdk::vec::Op>(vadds, kAdds),
                                 {vmuls, kMuls},
                                 {vmaxs, kMaxs},
                                 {vmins, kMins},
                                 {vlrelu, kLeakyRelu},
                                 {vaxpy, kAxpy}}) {
    EXPECT_SAME(kFloat, call(d, a, 2, 3, 2, 3, 17, 5), compute(op, kFloat, kFloat, encode(kFloat, 2)));
  }
  auto *const words = bare<std::int16_t>(0), *const more = bare<std::int16_t>(kA);
  EXPECT_SAME(kInt16, vnot(words, more, 3, 2, 3, 17, 5), compute(kNot, kInt16, kInt16));
  EXPECT_SAME(kInt16, vand(d, a, b, 3, 2, 3, 1, 17, 5, 9), compute(kAnd, kInt16, kInt16));
  EXPECT_SAME(kInt16, vor(d, a, b, 3, 2, 3, 1, 17, 5, 9), compute(kOr, kInt16, kInt16));
  EXPECT_SAME(kInt16, vshl(words, more, 4, 3, 2, 3, 17, 5), compute(kShiftLeft, kInt16, kInt16, 4));
  EXPECT_SAME(kInt16, vshr(words, more, 4, 3, 2, 3, 17, 5, true), compute(kShiftRightRounded, kInt16, kInt16, 4));
  EXPECT_SAME(kInt16, vector_dup(words, -7, 3, 2, 1, 17, 0), compute(kDuplicate, kInt16, kInt16, 0xFFF9));
  EXPECT_SAME(kHalf, vector_dup(bare<half>(0), 1.5F, 3, 2, 1, 17, 0), compute(kDuplicate, kHalf, kHalf, 0x3E00));
  EXPECT_SAME(kInt32, vadddeqrelu(d, a, b, 3, 2, 3, 1, 17, 5, 9), compute(kAddDeqRelu, kHalf, kInt32));
  EXPECT_SAME(kHalf, vmulconv_f162u8(d, a, b, 3, 2, 3, 1, 17, 5, 9), compute(kMul, kUInt8, kHalf));
}

TEST(Intrinsics, Conversions) {
  struct Case {
    sdk::arguments::Unary* call;
    Element from, to;
    RoundMode mode;
  };
  using enum RoundMode;
  const Case cases[] = {{vconv_f322f16, kFloat, kHalf, CAST_NONE},    {vconv_f322f16o, kFloat, kHalf, CAST_ODD},
                        {vconv_f322s32r, kFloat, kInt32, CAST_RINT},  {vconv_f322s32f, kFloat, kInt32, CAST_FLOOR},
                        {vconv_f162s8c, kHalf, kInt8, CAST_CEIL},     {vconv_f322bf16a, kFloat, kBFloat16, CAST_ROUND},
                        {vconv_s642f32z, kInt64, kFloat, CAST_TRUNC}, {vconv_bf162f32, kBFloat16, kFloat, CAST_NONE},
                        {vconv_u82f16, kUInt8, kHalf, CAST_NONE},     {vconv_deq, kInt32, kHalf, CAST_NONE}};
  for (const Case& pair : cases) {
    EXPECT_SAME(pair.from, pair.call(bare<void>(0), bare<void>(kA), 3, 2, 3, 17, 5),
                compute(sdk::vec::Op::kCast, pair.to, pair.from, 0, pair.mode));
  }
}

TEST(Intrinsics, ComparisonsAndReductions) {
  float *const d = nullptr, *const a = bare<float>(kA), *const b = bare<float>(kB);
  const auto dst = at<float>(0), x = at<float>(kA), y = at<float>(kB);
  const auto bits = at<std::uint8_t>(0);
  const BinaryRepeatParams strides{2, 3, 1, 17, 5, 9};
  EXPECT_SAME(kFloat, vcmpv_le(d, a, b, 3, 1, 3, 1, 8, 5, 9), Compare(bits, x, y, CMPMODE::LE, 64, 3, strides));
  EXPECT_SAME(kFloat, vcmpvs_gt(d, a, 0, 3, 1, 3, 8, 5), Compares(bits, x, 0.0F, CMPMODE::GT, 64, 3, {1, 3, 8, 5}));
  EXPECT_SAME(kFloat, (vcmp_lt(a, b, 1, 1, 3, 1, 8, 5, 9), get_cmpmask(d)),
              Compare<float, false>(x, y, CMPMODE::LT, 0, strides), GetCmpMask(dst));
  EXPECT_SAME(kFloat, (set_cmpmask(b), vsel(d, a, b, 3, 2, 3, 1, 17, 5, 9, SELMODE::VSEL_CMPMASK_SPR)), SetCmpMask(y),
              Select<float, SELMODE::VSEL_CMPMASK_SPR>(dst, x, y, 3, strides));
  EXPECT_SAME(kFloat, (set_cmpmask(a), vsel(d, a, b, 3, 2, 3, 1, 17, 5, 9, 1)), SetCmpMask(x),
              Select(dst, at<std::uint8_t>(kB), x, 3, strides));

  EXPECT_SAME(kFloat, vcadd(d, a, 3, 2, 3, 5, false), WholeReduceSum<float, false>(dst, x, 0, 3, 2, 3, 5));
  EXPECT_SAME(kFloat, vcmax(d, a, 3, 2, 3, 5, Order_t::ONLY_INDEX),
              WholeReduceMax<float, false>(dst, x, 0, 3, 2, 3, 5, ReduceOrder::ORDER_ONLY_INDEX));
  EXPECT_SAME(kFloat, vcmin(d, a, 3, 2, 3, 5, VALUE_INDEX), WholeReduceMin<float, false>(dst, x, 0, 3, 2, 3, 5));
  EXPECT_SAME(kFloat, vcgadd(d, a, 3, 2, 3, 5), BlockReduceSum<float, false>(dst, x, 3, 0, 2, 3, 5));
  EXPECT_SAME(kFloat, vcgmax(d, a, 3, 2, 3, 5), BlockReduceMax<float, false>(dst, x, 3, 0, 2, 3, 5));
  EXPECT_SAME(kFloat, vcgmin(d, a, 3, 2, 3, 5), BlockReduceMin<float, false>(dst, x, 3, 0, 2, 3, 5));
  EXPECT_SAME(kFloat, vcpadd(d, a, 3, 2, 3, 5), PairReduceSum<float, false>(dst, x, 3, 0, 2, 3, 5));
}

TEST(Intrinsics, MovesAndSorts) {
  float *const d = nullptr, *const a = bare<float>(kA), *const b = bare<float>(kB);
  const auto dst = at<float>(0), x = at<float>(kA), y = at<float>(kB);
  const auto offsets = at<std::uint32_t>(kB);
  const auto fill_offsets = [&] {
    CreateVecIndex(at<std::int32_t>(kB), 0, 192);
    Muls(at<std::int32_t>(kB), at<std::int32_t>(kB), 64, 192);
    ResetMask();
  };
  std::uint64_t kept = 0;
  EXPECT_SAME(kFloat, vbrcb(d, a, 2, 17, 3), Brcb(dst, x, 3, {2, 17}));
  EXPECT_SAME(kFloat, (fill_offsets(), vgather(d, b, x.GetPhyAddr() + 4, 9, 3)), fill_offsets(),
              Gather(dst, x, offsets, 4, 64, 3, 9));
  EXPECT_SAME(kFloat, (fill_offsets(), vgatherb(d, b, kA, 17, 2, 3)), fill_offsets(),
              Gatherb(at<std::uint32_t>(0), at<std::uint32_t>(kA), offsets, 3, {2, 17}));
  EXPECT_SAME(kFloat, vreducev2(d, a, nullptr, 3, 1, 2, 9, 0), GatherMask(dst, x, 2, false, 0, {1, 3, 9, 0}, kept));
  EXPECT_SAME(kFloat, vreducev2(d, a, b, 3, 1, 0, 9, 1), GatherMask(dst, x, offsets, false, 0, {1, 3, 9, 1}, kept));
  EXPECT_SAME(kFloat, copy_ubuf_to_ubuf(d, a, 0, 3, 2, 5, 7), DataCopy(dst, x, {3, 2, 5, 7}));
  EXPECT_SAME(kFloat, vbitsort(d, a, b, 3), Sort32(dst, x, offsets, 3));
  float* lists[] = {a, b};
  const std::uint16_t lengths[] = {5, 40, 0, 0};
  EXPECT_SAME(kFloat, vmrgsort4(d, lists, 40 << 16 | 5, 1 << 12 | 3 << 8 | 1),
              MrgSort(dst, {x, y, {}, {}}, {lengths, true, 3, 1}));
  EXPECT_SAME(kHalf, vtranspose(bare<half>(0), bare<half>(kA)), Transpose(at<half>(0), at<half>(kA)));

  std::uint64_t rows[32];
  for (std::uint64_t row = 0; row < 32; ++row) rows[row] = row < 16 ? 96 * row : kA + 160 * row;
  const auto set_rows = [&] {
    for (const ub_addr8_t target : {VA0, VA1, VA2, VA3}) set_va_reg_sb(target, rows + std::size_t{8} * target);
  };
  EXPECT_SAME(kFloat, (set_rows(), scatter_vnchwconv_b32(VA0, VA2, 3, 1, 2)),
              TransDataTo5HD<float>(rows, rows + 16, {false, false, 3, 1, 2}));
  EXPECT_SAME(kFloat, (set_rows(), scatter_vnchwconv_b8(VA0, VA2, 3, 1, 2, true, false)),
              TransDataTo5HD<std::int8_t>(rows, rows + 16, {true, false, 3, 1, 2}));
}

TEST(Intrinsics, AKernelOfNothingElse) {
  std::vector<float> values(300);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i);
  const DeviceArray<float> in(values), out(std::vector<float>(16, 1000));
  std::int64_t sum = 0, extreme = 0, kept = 0, mode = 0;
  const Outcome outcome = launch([&] {
    auto *const rows = reinterpret_cast<float*>(get_imm(0)), *const odd = bare<float>(4096);
    set_mov_pad_val(0);
    copy_gm_to_ubuf_align_b32(rows, in.data(), 0, 3, 5 * 4, 1, 2, 95 * 4, 0);  // 0, five values, 0, 0.
    copy_gm_to_ubuf(rows + 24, in.data() + 50, 0, 2, 1, 1, 0);
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    set_mask_count();
    set_vector_mask(0, 40);
    vcadd(odd, rows, 1, 1, 1, 8, true);
    sum = get_acc_val();
    vcmax(odd, rows, 1, 1, 1, 8, ONLY_VALUE);
    extreme = get_max_min_cnt();
    vreducev2(odd, rows, nullptr, 1, 1, 2, 8, 0);
    kept = get_rsvd_cnt();
    mode = get_ctrl() >> 56 & 1;
    set_ctrl(sbitset0(get_ctrl(), 56));
    set_vector_mask(-1, -1);
    pipe_barrier(PIPE_ALL);
    set_atomic_f32();
    set_atomic_add();
    copy_ubuf_to_gm(out.data(), odd, 0, 1, 1, 0, 0);
    copy_ubuf_to_gm_align_b32(out.data() + 9, odd + 8, 0, 2, 4, 0, 0, 0, 4);
    set_atomic_none();
    dcci(out.data(), ENTIRE_DATA_CACHE, CACHELINE_OUT);
  });
  EXPECT_THAT(outcome, is_clean());
  EXPECT_EQ(from_bits<float>(sum), 10 + 510 + 1010 + 428 + 556);
  EXPECT_EQ(from_bits<float>(extreme), 204);
  EXPECT_EQ(extreme >> 32, 21);
  EXPECT_EQ(kept, 20);
  EXPECT_EQ(mode, 1);
  EXPECT_THAT(out.to_host(), ::testing::ElementsAre(1000, 1002, 1004, 1000, 1100, 1102, 1104, 1000, 1000, 1200, 1000,
                                                    1067, 1000, 1000, 1000, 1000));
}

TEST(Intrinsics, WordsPassTheScalarCache) {
  const DeviceArray<std::uint32_t> words(std::vector<std::uint32_t>{1, 2, 3});
  EXPECT_THAT(launch([&] { st_dev(ld_dev(words.data(), 4) + 5, words.data(), 8); }), is_clean());
  EXPECT_THAT(words.to_host(), ::testing::ElementsAre(1, 2, 7));
}

TEST(Intrinsics, FindingsNameTheCallAndItsLine) {
  auto* const words = bare<std::int32_t>(0);
  EXPECT_ERROR("element-type", "vexp: an operand points to int32_t", vexp(words, words, 1, 1, 1, 8, 8));
  EXPECT_CLEAN(ResetMask(), vadds(bare<float>(192 * 1024 - 256), bare<float>(0), 1, 1, 1, 1, 8, 8));
  EXPECT_ERROR("out-of-bounds", "vadds", ResetMask(), vadds(bare<float>(192 * 1024), bare<float>(0), 1, 1, 1, 1, 8, 8));
  EXPECT_EQ(launch([] { set_ctrl(sbitset1(get_ctrl(), 3)); }).unsupported.size(), 1);
}

}  // namespace
}  // namespace cairn::testing
