#include "cairn/ascendc/layout.h"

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

TEST(LayoutCalls, NameWhatIsWrongWithACall) {
  Trial trial;
  const auto x = trial.input<float>(Values(512, 1)), y = trial.room<float>(512);
  const auto mask = trial.input<uint8_t>(Values(64, 1)), tmp = trial.room<uint8_t>(1024);
  const uint32_t full[] = {4, 12}, row[] = {1, 12}, column[] = {4, 1}, tall[] = {64, 12};
  // clang-format off
  EXPECT_THAT(trial.outcome_of([&] { Broadcast<float, 2, 0>(y, x, full, row); }), has_error("misaligned", __LINE__, "Broadcast: srcShape[1] is 12"));
  EXPECT_THAT(trial.outcome_of([&] { Broadcast<float, 2, 0>(y, x, full, column); }), has_error("parameter-range", __LINE__, "[4, 1] does not broadcast to [4, 12] along axis 0"));
  EXPECT_THAT(trial.outcome_of([&] { Broadcast<float, 2, 1>(y, x, full, row); }), has_warning("parameter-range", __LINE__, "does not broadcast"));
  EXPECT_THAT(trial.outcome_of([&] { Broadcast<float, 2, 1>(y, x, tall, column); }), has_error("out-of-bounds", __LINE__, "dst writes bytes 0 to 3071"));
  EXPECT_THAT(trial.outcome_of([&] { Pad(y, x, {1, 1, 0}, {8, 7, 7}); }), has_error("parameter-range", __LINE__, "leftPad + rightPad is 2, but must be from 0 to 1"));
  EXPECT_THAT(trial.outcome_of([&] { UnPad(y, x, {1, 1}, {8, 8}); }), has_warning("parameter-range", __LINE__, "leftPad has no effect"));
  EXPECT_THAT(trial.outcome_of([&] { Select(y, x, 0.0F, mask, tmp, {1, 64, 32}); }), has_error("parameter-range", __LINE__, "maskLastAxis is 32"));
  EXPECT_THAT(trial.outcome_of([&] { DropOut(y, x, mask, 0.5F, {1, 512, 32}); }), has_error("parameter-range", __LINE__, "maskLastAxis is 32, but must be from 64"));
  // clang-format on
}

}  // namespace
}  // namespace cairn::testing
