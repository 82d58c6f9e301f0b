#include "cairn/ascendc/layout.h"

#include "cairn/ascendc/layout_transpose.h"
#include "cairn/ascendc/rows.h"
#include "cairn/tiling/layout.h"
#include "highlevel/rows_harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using std::uint32_t;

/// Whole numbers that every type holds.
Table small_numbers(Random& random, uint32_t rows, uint32_t columns, uint32_t pitch) {
  return {rows, columns, pitch, [&](uint32_t, uint32_t) { return random.between(0, 127); }};
}

template <class T>
void check_broadcast(Random& random, int round) {
  const auto [rows, columns] = random.shape(round, 12000);
  const uint32_t aligned = padded(columns, kBlock<T>);
  const Values column = small_numbers(random, 1, rows, rows).values,
               row = small_numbers(random, 1, aligned, aligned).values;
  Trial trial;
  const auto of_column = trial.input<T>(column), of_row = trial.input<T>(row);
  const auto across =
      trial.output<T>(Table(rows, columns, columns, [&](uint32_t i, uint32_t) { return column[i]; }).values);
  const auto down = trial.output<T>(Table(rows, aligned, aligned, [&](uint32_t, uint32_t i) { return row[i]; }).values);
  const auto filled = trial.output<T>(Values(columns, row[0])), copied = trial.output<T>(column);
  const uint32_t column_shape[] = {rows, 1}, across_shape[] = {rows, columns}, row_shape[] = {1, aligned},
                 down_shape[] = {rows, aligned};
  uint32_t most = 0, least = 0;
  GetBroadCastMaxMinTmpSize(*platform_ascendc::PlatformAscendCManager::GetInstance(), TensorShape({rows, 1}),
                            TensorShape({rows, columns}), sizeof(T), false, most, least);
  const auto tmp = trial.scratch(random, least, most);
  trial.run([&] {
    BroadCast<T, 2, 1>(across, of_column, across_shape, column_shape, tmp);
    Broadcast<T, 2, 0>(down, of_row, down_shape, row_shape);
    Broadcast<T, 1, 0>(filled, of_row, &across_shape[1], row_shape);
    Broadcast<T, 1, 0>(copied, of_column, column_shape, column_shape);
  });
}

TEST(Broadcast, RepeatsAColumnARowOrAValue) {
  in_rounds(12, check_broadcast<float>);
  in_rounds(8, check_broadcast<half>);
  in_rounds(12, check_broadcast<int8_t>);
}

template <class T>
void check_padding(Random& random, int round) {
  auto [rows, columns] = random.shape(round, 8000);
  if (columns % kBlock<T> == 0) --columns;
  const uint32_t aligned = padded(columns, kBlock<T>), spare = aligned - columns;
  const uint16_t left = random.between(0, spare), right = random.between(0, spare - left);
  const Table x = small_numbers(random, rows, columns, columns);
  const Table with_room(rows, columns, aligned, x);
  const auto framed = [&](uint32_t before, uint32_t after) {
    return Table(rows, before + x.columns + after, aligned,
                 [&](uint32_t row, uint32_t column) {
                   return column - before < x.columns ? x(row, column - before) : 321;
                 })
        .values;
  };
  Trial trial;
  const auto dense = trial.input<T>(x.values), roomy = trial.input<T>(with_room.values);
  const auto spread = trial.output<T>(framed(left, right)), filled = trial.output<T>(framed(0, spare)),
             packed = trial.output<T>(x.values);
  PadTiling from_dense, from_roomy;
  UnPadTiling to_dense;
  PadTilingFunc(TensorShape({rows, columns}), TensorShape({rows, columns}), 4096, sizeof(T), from_dense);
  PadTilingFunc(TensorShape({rows, aligned}), TensorShape({rows, columns}), 4096, sizeof(T), from_roomy);
  UnPadTilingFunc(TensorShape({rows, aligned}), 0, sizeof(T), to_dense);
  trial.run([&] {
    Pad(spread, dense, {left, right, 321}, from_dense);
    Pad(filled, roomy, PadParams(0, spare, 321), from_roomy);
    UnPad(packed, roomy, UnPadParams(0, spare), to_dense);
  });
}

TEST(Pad, AddsColumnsThatUnPadRemoves) {
  in_rounds(12, check_padding<float>);
  in_rounds(12, check_padding<int16_t>);
}

template <class T, class U>
void check_selection(Random& random, int round) {
  const auto [rows, wanted] = random.shape(round, 8000);
  const uint32_t columns = padded(wanted, kBlock<T>),
                 mask_width = padded(columns, 32) + 32 * random.between(0, round % 4 == 1 ? 0 : 1);
  const Table x = random.table(rows, columns, columns);
  const Table mask(rows, columns, mask_width, [&](uint32_t, uint32_t) {
    return random.flip() ? 0 : random.between(1, 127) << (8 * sizeof(U) - 8);
  });
  Trial trial;
  const auto src = trial.input<T>(x.values);
  const auto choices = trial.input<U>(mask.values);
  const auto kept = trial.output<T>(
      x.with([&](uint32_t row, uint32_t column) { return mask(row, column) == 0 ? x(row, column) : 9; }).values);
  trial.expect(
      src, x.with([&](uint32_t row, uint32_t column) { return mask(row, column) == 0 ? -9 : x(row, column); }).values);
  uint32_t most = 0, least = 0;
  GetSelectMaxMinTmpSize(TensorShape({rows, columns}), TensorShape({1}), sizeof(T), TensorShape({rows, mask_width}),
                         sizeof(U), true, most, least);
  const auto tmp = trial.scratch(random, least, most);
  const SelectWithBytesMaskShapeInfo info{rows, columns, mask_width};
  trial.run([&] {
    SelectWithBytesMask(kept, src, T(9), choices, tmp, info);
    Select(src, T(-9), src, choices, tmp, info);
  });
}

TEST(SelectWithBytesMask, TakesTheScalarOnEitherSide) {
  in_rounds(8, check_selection<float, uint8_t>);
  in_rounds(4, check_selection<half, uint16_t>);
  in_rounds(4, check_selection<half, int32_t>);
}

template <uint32_t kMode>
void check_drop_out(Random& random, int round) {
  const auto [rows, wanted] = random.shape(round, 8000);
  const bool is_bits = kMode == 0 ? random.flip() : kMode >= 3,
             is_padded = kMode == 1 || kMode == 4 || (kMode == 0 && random.flip());
  const uint32_t columns = padded(wanted, 8) + (kMode == 0 ? 40 : 0), used = is_bits ? columns / 8 : columns;
  const Table x = random.table(rows, columns, columns);
  const Table mask(rows, used, is_padded ? padded(used, 32) : used,
                   [&](uint32_t, uint32_t) { return random.between(0, is_bits ? 255 : 1); });
  const Table y = x.with([&](uint32_t row, uint32_t column) {
    const bool keeps =
        is_bits ? (static_cast<int>(mask(row, column / 8)) >> column % 8 & 1) != 0 : mask(row, column) != 0;
    return keeps ? x(row, column) * 4 : 0;
  });
  Trial trial;
  const auto src = trial.input<float>(x.values);
  const auto choices = trial.input<uint8_t>(mask.values);
  trial.expect(src, y.values);
  trial.run([&] { DropOut<float, false, kMode>(src, src, choices, 0.25F, {rows, columns, mask.pitch}); });
}

TEST(DropOut, TakesBytesOrBitsWithOrWithoutPadding) {
  in_rounds(16, check_drop_out<0>);
  in_rounds(4, check_drop_out<1>);
  in_rounds(4, check_drop_out<2>);
  in_rounds(4, check_drop_out<3>);
  in_rounds(8, check_drop_out<4>);
}

/// Where an element of a batch of matrices lies. Columns are padded to 16, and in the NZ format rows too.
struct Stored {
  [[nodiscard]] uint32_t size() const { return matrices * (is_nz ? padded(rows, 16) : rows) * padded(columns, 16); }
  [[nodiscard]] uint32_t at(uint32_t matrix, uint32_t row, uint32_t column) const {
    const uint32_t first = matrix * (size() / matrices);
    return first +
           (is_nz ? (column / 16 * padded(rows, 16) + row) * 16 + column % 16 : row * padded(columns, 16) + column);
  }

  uint32_t matrices, rows, columns;
  bool is_nz;
};

template <class T>
void check_heads(Random& random, int round) {
  const uint32_t type = round % 6 + 1, batches = random.between(1, 2), heads = random.between(1, 3),
                 rows = 16 * random.between(1, 3);
  const uint32_t depth = round % 12 < 6 ? 16 * random.between(1, 2) : random.between(1, 40);
  const bool to_nz = type == 2 || type == 3 || type == 6, swaps = type <= 2, splits = type == 3 || type == 4;
  const Stored from = splits ? Stored{batches, rows, heads * depth, true} : Stored{batches * heads, rows, depth, true};
  const Stored to = swaps    ? Stored{batches * rows, heads, depth, to_nz}
                    : splits ? Stored{batches * heads, rows, depth, to_nz}
                             : Stored{batches, rows, heads * depth, to_nz};
  Values before(from.size(), kUnset), after(to.size(), kUnset);
  for (uint32_t i = 0; i < batches * heads * rows * depth; ++i) {
    const uint32_t d = i % depth, s = i / depth % rows, n = i / depth / rows % heads, b = i / depth / rows / heads;
    before[splits ? from.at(b, s, n * depth + d) : from.at(b * heads + n, s, d)] = i;
    after[swaps ? to.at(b * rows + s, n, d) : splits ? to.at(b * heads + n, s, d) : to.at(b, s, n * depth + d)] = i;
  }
  if (before.size() + after.size() > 180000 / sizeof(T)) return;
  Trial trial;
  const auto src = trial.input<T>(before), dst = trial.output<T>(after);
  ConfusionTransposeTiling tiling;
  GetTransposeTilingInfo(TensorShape({batches, heads, rows, depth}), 4096, sizeof(T), type, tiling);
  trial.run([&] { Transpose(dst, src, static_cast<TransposeType>(type), tiling); });
}

TEST(Transpose, RearrangesHeads) {
  in_rounds(36, check_heads<int16_t>);
  in_rounds(24, check_heads<float>);
}

template <class T>
void check_matrix(Random& random, int round) {
  const uint32_t rows = 16 * random.between(1, 6), columns = 16 * random.between(1, 6);
  const Table x(rows, columns, columns, [&](uint32_t row, uint32_t column) { return row * columns + column; });
  Trial trial;
  const auto src = trial.input<T>(x.values), dst = trial.output<T>(x.transposed().values);
  ConfusionTransposeTiling tiling;
  GetConfusionTransposeOnlyTilingInfo(TensorShape({rows, columns}), 0, sizeof(T), tiling);
  if (round % 2 == 1) tiling = {kBlock<T>, rows, columns, rows / 16, rows, columns / kBlock<T>};
  trial.run([&] { ConfusionTranspose(dst, src, TransposeType::TRANSPOSE_ND2ND_ONLY, tiling); });
}

TEST(Transpose, TurnsAMatrix) {
  in_rounds(6, check_matrix<int16_t>);
  in_rounds(6, check_matrix<float>);
}

template <DataFormat kFormat>
void check_formats(Random& random, int /*round*/) {
  static constexpr TransDataConfig kThere = {DataFormat::NCDHW, kFormat}, kBack = {kFormat, DataFormat::NCDHW};
  constexpr bool kFractal = kFormat == DataFormat::FRACTAL_Z_3D;
  const uint32_t n = random.between(1, 3), c = random.between(1, 32), d = random.between(1, 2),
                 h = random.between(1, 6), w = random.between(1, 8);
  const uint32_t pixels = h * w, c1 = padded(c, 16) / 16, stored_n = kFractal ? padded(n, 16) : n;
  const Table plain(n * c * d, pixels, padded(pixels, 16),
                    [&](uint32_t row, uint32_t column) { return 1 + row * pixels + column; });
  Values split(stored_n * d * c1 * pixels * 16, 0);
  for (uint32_t i = 0; i < plain.rows * pixels; ++i) {
    const uint32_t row = i / pixels, image = row / d / c, channel = row / d % c,
                   place = (row % d * c1 + channel / 16) * pixels + i % pixels;
    split[(kFractal ? place * stored_n + image : image * d * c1 * pixels + place) * 16 + channel % 16] = i + 1;
  }
  Trial trial;
  const auto src = trial.input<int16_t>(plain.values), there = trial.output<int16_t>(split),
             back = trial.output<int16_t>(plain.values);
  auto layout = MakeLayout(MakeShape(n, c, d, h, w), MakeStride());
  const TransDataParams<decltype(layout), decltype(layout)> params{layout, layout};
  trial.run([&] {
    TransData<kThere>(there, src, params);
    TransData<kBack>(back, there, params);
  });
}

TEST(TransData, SplitsChannelsAndJoinsThem) {
  in_rounds(10, check_formats<DataFormat::NDC1HWC0>);
  in_rounds(6, check_formats<DataFormat::FRACTAL_Z_3D>);
}

/// Calls whose operands fill most of UB, as one long row or as many short ones. Their values are undefined.
void call_with_large_shapes(const void* /*arguments*/) {
  using Pattern::Reduce::AR, Pattern::Reduce::RA;
  const TPipe pipe;
  const LocalTensor<uint8_t> tmp(TPosition::VECCALC, 160 * 1024, 24 * 1024), bytes(TPosition::VECCALC, 0, 160 * 1024);
  const auto x = bytes.ReinterpretCast<float>(), y = x[20 * 1024];
  const auto halves = bytes.ReinterpretCast<half>();
  for (const uint32_t width : {16, 80, 5120}) {
    const uint32_t rows = 20 * 1024 / width, shape[] = {2 * rows - rows / 4, width}, byte_shape[] = {2 * rows, width};
    const uint32_t column[] = {rows, 1}, ragged[] = {rows, width - 1};
    SoftMax(halves, halves, tmp, SoftMaxTiling(), {4 * rows, width, 4 * rows, width - 1});
    SoftmaxGrad<float, false, true>(x, x, y, tmp, {}, false, {rows, width, rows, width - 1});
    RmsNorm(x, x, y, tmp, 0.0F, {1, rows, width, width});
    ReduceProd<float, AR>(x[39 * 1024 - 1280], x, tmp, shape, true);
    ReduceAny<uint8_t, AR>(bytes[156 * 1024], bytes, tmp, byte_shape, true);
    ReduceMax<half, RA, true>(halves[40 * 1024], halves, tmp, shape, true);
    Broadcast<uint8_t, 2, 1>(bytes[4096], bytes, ragged, column, tmp);
    Pad(y, x, {1, 0, 0}, tmp, {rows, width - 1, width - 1});
    DropOut(x, x, bytes[80 * 1024], tmp, 0.5F, {rows, width, padded(width + 1, 32)});
  }
}

TEST(RowCalls, TakeLargeShapesAndNeedNoAutomaticSync) {
  take_events();
  const CairnLaunch call{
      .kernel = "large", .file = __FILE__, .blocks = 1, .run_block = call_with_large_shapes, .auto_sync_off = true};
  cairnLaunch(&call);
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_SUCCESS);
  for (const emu::Finding& finding : emu::events_of<emu::Finding>(take_events()))
    ADD_FAILURE() << emu::format_finding(finding);
}

TEST(LayoutCalls, NameWhatIsWrongWithACall) {
  Trial trial;
  const auto x = trial.input<float>(Values(512, 1)), y = trial.room<float>(512);
  const auto mask = trial.input<uint8_t>(Values(64, 1)), tmp = trial.room<uint8_t>(1024);
  const uint32_t full[] = {4, 12}, row[] = {1, 12}, column[] = {4, 1}, tall[] = {64, 12};
  ConfusionTransposeTiling uneven;
  GetTransposeTilingInfo(TensorShape({24, 16}), 0, 4, 7, uneven);
  // clang-format off
  EXPECT_THAT(trial.outcome_of([&] { Broadcast<float, 2, 0>(y, x, full, row); }), has_error("misaligned", __LINE__, "Broadcast: srcShape[1] is 12"));
  EXPECT_THAT(trial.outcome_of([&] { Broadcast<float, 2, 0>(y, x, full, column); }), has_error("parameter-range", __LINE__, "[4, 1] does not broadcast to [4, 12] along axis 0"));
  EXPECT_THAT(trial.outcome_of([&] { Broadcast<float, 2, 1>(y, x, full, row); }), has_warning("parameter-range", __LINE__, "does not broadcast"));
  EXPECT_THAT(trial.outcome_of([&] { Broadcast<float, 2, 1>(y, x, tall, column); }), has_error("out-of-bounds", __LINE__, "dst writes bytes 0 to 3071"));
  EXPECT_THAT(trial.outcome_of([&] { Pad(y, x, {1, 1, 0}, {8, 7, 7}); }), has_error("parameter-range", __LINE__, "leftPad + rightPad is 2, but must be from 0 to 1"));
  EXPECT_THAT(trial.outcome_of([&] { UnPad(y, x, {1, 1}, {8, 8}); }), has_warning("parameter-range", __LINE__, "leftPad has no effect"));
  EXPECT_THAT(trial.outcome_of([&] { Select(y, x, 0.0F, mask, tmp, {1, 64, 32}); }), has_error("parameter-range", __LINE__, "maskLastAxis is 32"));
  EXPECT_THAT(trial.outcome_of([&] { DropOut(y, x, mask, 0.5F, {1, 512, 32}); }), has_error("parameter-range", __LINE__, "maskLastAxis is 32, but must be from 64"));
  EXPECT_THAT(trial.outcome_of([&] { Transpose(y, x, TransposeType::TRANSPOSE_ND2ND_ONLY, uneven); }), has_error("parameter-range", __LINE__, "[24, 16]"));
  EXPECT_THAT(trial.outcome_of([&] { Transpose(y, x, TransposeType::TRANSPOSE_NZ2ND_0213, uneven); }), has_error("parameter-range", __LINE__, "rank"));
  // clang-format on
  const Outcome foreign = trial.outcome_of(
      [&] { Transpose(y, x, TransposeType::TRANSPOSE_ND2ND_ONLY, ConfusionTransposeTiling{8, 16, 16}); });
  ASSERT_EQ(foreign.unsupported.size(), 1);
  EXPECT_EQ(foreign.unsupported[0].name, "Transpose with a tiling that GetTransposeTilingInfo did not make");
}

}  // namespace
}  // namespace cairn::testing
