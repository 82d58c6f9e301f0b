#include "cairn/ascendc/rows_softmax.h"

#include "cairn/tiling/rows.h"
#include "highlevel/rows_harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using std::uint32_t;

constexpr SoftmaxConfig kCompact = {false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

/// Each value `copies` times.
Values repeated(const Values& values, uint32_t copies) {
  return Table(values.size(), copies, copies, [&](uint32_t row, uint32_t) { return values[row]; }).values;
}

Values stored(const Table& table, bool is_nz) {
  if (!is_nz) return table.values;
  Values strips;
  for (uint32_t first = 0; first < table.pitch; first += 16) {
    for (uint32_t i = 0; i < table.rows * 16; ++i) strips.push_back(table(i / 16, first + i % 16));
  }
  return strips;
}

/// Rows to take a softmax of, with the scratch and tiling that the host would give them.
template <class T>
struct Problem {
  Problem(Random& random, int round, bool is_nz = false)
      : Problem(random, random.shape(round), is_nz ? 16 : kBlock<T>) {}
  Problem(Random& random, std::pair<uint32_t, uint32_t> sizes, uint32_t unit)
      : x(random.table(sizes.first, sizes.second, padded(sizes.second, unit))),
        shape{x.rows, x.pitch, x.rows, x.columns} {}

  void plan(Trial& trial, Random& random, bool is_gradient = false) {
    const TensorShape sizes({x.rows, x.pitch});
    tmp = is_gradient ? trial.scratch(random, GetSoftMaxGradMinTmpSize(sizes, sizeof(T), false, false),
                                      GetSoftMaxGradMaxTmpSize(sizes, sizeof(T), false, false))
                      : trial.scratch(random, GetSoftMaxMinTmpSize(sizes, sizeof(T), false),
                                      GetSoftMaxMaxTmpSize(sizes, sizeof(T), false));
    if (random.flip()) SoftMaxTilingFunc(sizes, sizeof(T), tmp.GetSize(), tiling);
  }

  [[nodiscard]] Table exponentials(const Values& max) const {
    return x.with([&](uint32_t row, uint32_t column) { return std::exp(x(row, column) - max[row]); });
  }

  Table x;
  SoftMaxShapeInfo shape;
  SoftMaxTiling tiling;
  LocalTensor<uint8_t> tmp;
};

Table divided(const Table& table, const Values& sums) {
  return table.with([&](uint32_t row, uint32_t column) { return table(row, column) / sums[row]; });
}

template <class T, class Sum, bool kNz>
void check_softmax(Random& random, int round) {
  Problem<T> p(random, round, kNz);
  const Values max = p.x.maxima(), sum = p.exponentials(max).sums();
  const Table y = divided(p.exponentials(max), sum);
  Trial trial;
  const auto src = trial.input<T>(stored(p.x, kNz)), copy = trial.input<T>(stored(p.x, kNz));
  const auto dst = random.flip() ? src : trial.room<T>(src.GetSize());
  // Small quotients would pass any tolerance that large ones need.
  const double tolerance = kTolerance<T> * std::ranges::max(y.maxima());
  trial.expect(dst, stored(y, kNz), tolerance);
  trial.expect(copy, stored(y, kNz), 2 * tolerance);
  const auto sums = trial.output<Sum>(repeated(sum, kBlock<Sum>), kTolerance<Sum>),
             maxima = trial.output<Sum>(repeated(max, kBlock<Sum>));
  p.plan(trial, random);
  trial.run([&] {
    SoftMax<T, false, false, kNz>(dst, sums, maxima, src, p.tmp, p.tiling, p.shape);
    SimpleSoftMax<T, false, false, kNz>(copy, sums, maxima, copy, p.tmp, p.tiling, p.shape);
  });
}

TEST(SoftMax, MatchesTheFormulaAndFeedsSimpleSoftMax) {
  in_rounds(12, check_softmax<float, float, false>);
  in_rounds(8, check_softmax<half, half, false>);
  in_rounds(4, check_softmax<half, float, false>);
}

TEST(SoftMax, TakesTheNzFormat) {
  in_rounds(8, check_softmax<float, float, true>);
  in_rounds(8, check_softmax<half, half, true>);
}

TEST(SoftMax, FindsItsShapeInTheTensorOrTheTiling) {
  in_rounds(2, [](Random& random, int round) {
    Problem<float> p(random, {5, round == 0 ? 21 : 24}, 8);
    const Table e = p.exponentials(p.x.maxima());
    Trial trial;
    auto src = trial.input<float>(p.x.values);
    const auto dst = trial.output<float>(divided(e, e.sums()).values, 1e-6);
    const uint32_t sizes[] = {5, 1, 24}, original[] = {5, 1, 21};
    if (round == 0) src.SetShapeInfo({3, sizes, 3, original, DataFormat::ND});
    if (round == 1) p.tiling = SoftMaxFlashV2TilingFunc(p.shape, 4, 4, 1024);
    trial.run([&] { SoftMax(dst, src, p.tiling); });
  });
}

TEST(LogSoftMax, IsToBaseTen) {
  in_rounds(4, [](Random& random, int round) {
    Problem<float> p(random, round);
    const Table e = p.exponentials(p.x.maxima()), y = divided(e, e.sums());
    Trial trial;
    const auto src = trial.input<float>(p.x.values), sum = trial.room<float>(8 * y.rows),
               max = trial.room<float>(8 * y.rows);
    const auto dst = trial.output<float>(
        y.with([&](uint32_t row, uint32_t column) { return std::log10(y(row, column)); }).values, 1e-6);
    p.plan(trial, random);
    trial.run([&] { LogSoftMax(dst, sum, max, src, p.tmp, {}, p.shape); });
  });
}

enum class Flash { kFirst, kSecond, kSecondNz, kSecondCompact };

/// The running sum and maximum are updated in place, as attention kernels do.
template <class T, class Sum, Flash kKind>
void check_flash(Random& random, int round) {
  constexpr bool kNz = kKind == Flash::kSecondNz, kIsCompact = kKind == Flash::kSecondCompact;
  Problem<T> p(random, round, kNz);
  const Values old_max = random.values(p.x.rows, 2), old_sum = random.values(p.x.rows, 5), own_max = p.x.maxima();
  Values max = own_max, decay = own_max;
  for (uint32_t row = 0; row < p.x.rows; ++row) max[row] = std::max(max[row], old_max[row]);
  const Table e = p.exponentials(max);
  Values sum = e.sums();
  for (uint32_t row = 0; row < p.x.rows; ++row) {
    decay[row] = std::exp(old_max[row] - max[row]);
    sum[row] += decay[row] * old_sum[row];
    if (kKind == Flash::kFirst) decay[row] *= old_sum[row] / sum[row];
  }

  Trial trial;
  const uint32_t copies = kIsCompact ? 1 : kBlock<Sum>;
  const auto src = trial.input<T>(stored(p.x, kNz));
  const auto sums = trial.input<Sum>(repeated(old_sum, copies)), maxima = trial.input<Sum>(repeated(old_max, copies));
  trial.expect(src, stored(kKind == Flash::kFirst ? divided(e, sum) : e, kNz), kTolerance<T> / 2);
  trial.expect(sums, repeated(sum, copies), kTolerance<Sum>);
  trial.expect(maxima, repeated(max, copies));
  const auto decays = trial.output<T>(repeated(decay, kIsCompact ? 1 : kBlock<T>), kTolerance<T>);
  const auto own = trial.output<Sum>(kIsCompact ? own_max : Values());
  p.plan(trial, random);
  trial.run([&] {
    if constexpr (kKind == Flash::kFirst) {
      SoftmaxFlash<T>(src, sums, maxima, src, decays, sums, maxima, p.tmp, p.tiling, true, p.shape);
    } else if constexpr (kIsCompact) {
      SoftmaxFlashV2<T, true, false, false, false, kCompact>(src, own, sums, maxima, src, decays, sums, maxima, p.tmp,
                                                             p.tiling, p.shape);
    } else {
      SoftmaxFlashV2<T, true, false, false, kNz>(src, sums, maxima, src, decays, sums, maxima, p.tmp, p.tiling,
                                                 p.shape);
    }
  });
}

TEST(SoftmaxFlash, GoesOnFromEarlierColumns) {
  in_rounds(4, check_flash<half, float, Flash::kFirst>);
  in_rounds(8, check_flash<float, float, Flash::kSecond>);
  in_rounds(4, check_flash<half, float, Flash::kSecond>);
  in_rounds(4, check_flash<float, float, Flash::kSecondNz>);
  in_rounds(12, check_flash<float, float, Flash::kSecondCompact>);
  in_rounds(12, check_flash<half, half, Flash::kSecondCompact>);
}

TEST(SoftmaxFlash, IgnoresItsInputsWithoutAnUpdate) {
  Random random(1);
  const Problem<float> p(random, 0);
  const Table e = p.exponentials(p.x.maxima());
  Trial trial;
  const auto src = trial.input<float>(p.x.values), dst = trial.output<float>(e.values, 1e-6);
  const auto sum = trial.output<float>(repeated(e.sums(), 8), 1e-6),
             max = trial.output<float>(repeated(p.x.maxima(), 8));
  const LocalTensor<float> none;
  trial.run([&] { SoftmaxFlashV2<float>(dst, sum, max, src, none, none, none, {}, p.shape); });
}

template <bool kUpdates>
void check_shifted(Random& random, int /*round*/) {
  constexpr double kScale = 0.9375 / (1 - 0.9375);
  Problem<half> p(random, {8 * random.between(1, 2), 64 * random.between(8, 14)}, 16);
  const uint32_t rows = p.x.rows, part = p.x.columns / 8, loop = 3;
  Table part_means(rows, 8, 8, [](uint32_t, uint32_t) { return 0; });
  for (uint32_t i = 0; i < rows * p.x.columns; ++i) {
    const uint32_t column = i % p.x.columns;
    part_means.values[i / p.x.columns * 8 + (column < 512 ? column / 64 : column % 64 / 8)] += p.x.values[i] / part;
  }
  const Values own_mean = p.x.means(), old_mean = random.values(rows), old_max = random.values(rows),
               old_sum = random.values(rows, 5);
  const Table moved = p.x.with([&](uint32_t row, uint32_t column) {
    return p.x(row, column) - (own_mean[row] - part_means(row, column / part)) * kScale;
  });
  Values mean = own_mean, max = moved.maxima(), subtracted = max, decay(rows, kUnset);
  for (uint32_t row = 0; kUpdates && row < rows; ++row) {
    mean[row] = (own_mean[row] + old_mean[row] * (loop - 1)) / loop;
    const double own_shift = (own_mean[row] - mean[row]) * kScale, old_shift = (old_mean[row] - mean[row]) * kScale;
    max[row] = std::max(max[row] + own_shift, old_max[row] + old_shift);
    subtracted[row] = max[row] - own_shift;
    decay[row] = std::exp(old_max[row] - max[row] + old_shift);
  }
  const Table e =
      moved.with([&](uint32_t row, uint32_t column) { return std::exp(moved(row, column) - subtracted[row]); });
  Values sum = e.sums();
  for (uint32_t row = 0; kUpdates && row < rows; ++row) sum[row] += decay[row] * old_sum[row];

  Trial trial;
  const auto src = trial.input<half>(p.x.values), dst = trial.output<half>(e.values, 5e-4),
             decays = trial.output<half>(repeated(decay, 16), 5e-4);
  const auto means = trial.input<float>(repeated(old_mean, 8)), sums = trial.input<float>(repeated(old_sum, 8)),
             maxima = trial.input<float>(repeated(old_max, 8));
  trial.expect(means, repeated(mean, 8), 1e-5);
  trial.expect(sums, repeated(sum, 8), 1e-4);
  trial.expect(maxima, repeated(max, 8), 1e-5);
  p.plan(trial, random);
  trial.run([&] {
    SoftmaxFlashV3<half, float, kUpdates>(dst, means, sums, maxima, src, decays, means, sums, maxima, p.tmp, p.tiling,
                                          {rows, p.x.columns, rows, p.x.columns, loop});
  });
}

TEST(SoftmaxFlashV3, ShiftsByTheMeans) {
  in_rounds(2, check_shifted<false>);
  in_rounds(3, check_shifted<true>);
}

template <class T, bool kNz>
void check_gradient(Random& random, int round) {
  Problem<T> p(random, round, kNz);
  const Table dy = p.x.with([&](uint32_t, uint32_t) { return random.value() / 16; });
  const Values sums = dy.with([&](uint32_t row, uint32_t column) { return dy(row, column) * p.x(row, column); }).sums();
  const Table dx =
      dy.with([&](uint32_t row, uint32_t column) { return (dy(row, column) - sums[row]) * p.x(row, column); });
  Trial trial;
  const auto src = trial.input<T>(stored(p.x, kNz)), grad = trial.input<T>(stored(dy, kNz));
  const auto front = trial.output<T>(repeated(sums, kBlock<T>), kTolerance<T>);
  trial.expect(src, stored(dx, kNz), kTolerance<T>);
  p.plan(trial, random, true);
  trial.run([&] {
    SoftmaxGradFront<T, false, kNz>(front, grad, src, p.tmp, p.tiling, p.shape);
    SoftmaxGrad<T, false, kNz>(src, grad, src, p.tmp, p.tiling, false, p.shape);
  });
}

TEST(SoftmaxGrad, MatchesTheFormula) {
  in_rounds(8, check_gradient<float, false>);
  in_rounds(4, check_gradient<half, false>);
  in_rounds(4, check_gradient<half, true>);
}

template <bool kNz, uint8_t kStepMode>
void check_adjustment(Random& random, int round) {
  const Table x = random.table(16, 48, 48);
  Values max(16, 1);
  if (round != 0) max[3] = max[15] = -2;
  Trial trial;
  const auto result = trial.input<half>(stored(x, kNz));
  const auto maxima = trial.input<float>(repeated(max, kStepMode == 0 ? 8 : 1));
  trial.expect(result,
               stored(x.with([&](uint32_t row, uint32_t column) { return max[row] == -2 ? 9 : x(row, column); }), kNz));
  bool found = round == 0;
  trial.run(
      [&] { found = AdjustSoftMaxRes<half, float, kNz, kStepMode>(result, maxima, 0xC0000000, 9, {16, 48, 16, 48}); });
  EXPECT_EQ(found, round != 0);
}

TEST(AdjustSoftMaxRes, FillsTheRowsWithThatMaximum) {
  in_rounds(2, check_adjustment<false, 0>);
  in_rounds(2, check_adjustment<false, 1>);
  in_rounds(2, check_adjustment<true, 0>);
}

TEST(SoftMax, NamesWhatIsWrongWithACall) {
  Trial trial;
  const auto x = trial.input<float>(Values(64, 1)), blocks = trial.room<float>(32), small = trial.room<float>(8);
  const auto halves = trial.input<half>(Values(64, 1));
  const SoftMaxTiling none;
  // clang-format off
  EXPECT_THAT(trial.outcome_of([&] { SoftMax(x, x, none, {4, 15, 4, 15}); }), has_error("misaligned", __LINE__, "SoftMax: srcK is 15, so a row has 60 bytes"));
  EXPECT_THAT(trial.outcome_of([&] { SoftMax(x, x, none, {4, 16, 4, 17}); }), has_error("parameter-range", __LINE__, "oriSrcK is 17, but must be from 1 to 16"));
  EXPECT_THAT(trial.outcome_of([&] { SoftMax(x, x, none); }), has_error("parameter-range", __LINE__, "srcK is 0"));
  EXPECT_THAT(trial.outcome_of([&] { SoftMax(x, blocks, small, x, none, {4, 16, 4, 16}); }), has_error("out-of-bounds", __LINE__, "max writes bytes 0 to 127 of a buffer of 32"));
  EXPECT_THAT(trial.outcome_of([&] { SoftMax(x, x, none, {~0U, 1U << 31, 1, 1}); }), has_error("out-of-bounds", __LINE__, "src reads"));
  EXPECT_THAT(trial.outcome_of([&] { SoftMax<float, false, false, true>(x, blocks, blocks, x, none, {4, 8, 4, 8}); }), has_error("parameter-range", __LINE__, "strips of 16"));
  EXPECT_THAT(trial.outcome_of([&] { SoftmaxFlashV2<float, true>(x, small, blocks, blocks, x, blocks, blocks, blocks, none, {4, 16, 4, 16}); }), has_warning("parameter-range", __LINE__, "does nothing"));
  EXPECT_THAT(trial.outcome_of([&] { SoftmaxFlashV3<half, float>(halves, small, small, small, halves, halves, small, small, small, none, {1, 64, 1, 64}); }), has_error("parameter-range", __LINE__, "at least 512"));
  // clang-format on
}

TEST(SoftMax, SpreadsAnUndefinedElementOverItsRowOnly) {
  Values values(16, 1);
  values[12] = kUnset;
  Trial trial;
  const auto x = trial.input<float>(values);
  trial.expect(x, Values(8, 0.125));
  const auto call = [&] { SoftMax(x, x, SoftMaxTiling(), {2, 8, 2, 8}); };
  trial.run(call);
  const int line = __LINE__ + 3;
  const Outcome outcome = trial.outcome_of([&] {
    call();
    (void)x.GetValue(8);
  });
  EXPECT_THAT(outcome, has_warning("uninitialized-read", line));
}

TEST(SoftMax, TakesFewerInstructionsWithMoreScratch) {
  const TensorShape shape({64, 128});
  const auto instructions_with = [&](uint32_t bytes) {
    Trial trial;
    const auto x = trial.room<float>(64 * 128);
    const auto tmp = trial.room<uint8_t>(bytes);
    return trial.outcome_of([&] { SoftMax(x, x, tmp, SoftMaxTiling(), {64, 128, 64, 128}); }).launch.instructions;
  };
  EXPECT_LT(instructions_with(GetSoftMaxMaxTmpSize(shape, 4, false)), 20);
  EXPECT_GT(instructions_with(GetSoftMaxMinTmpSize(shape, 4, false)), 64 * 7);
}

TEST(SoftMaxTiling, HasTheSameBytesInBothForms) {
  const TensorShape shape({2, 50, 128});
  SoftMaxTiling plain, saved;
  optiling::SoftMaxTiling host;
  const uint32_t bytes = 20 * GetSoftMaxMinTmpSize(shape, 2, false);
  SoftMaxTilingFunc(shape, 2, bytes, plain);
  SoftMaxTilingFunc(shape, 2, bytes, host);
  host.SaveToBuffer(&saved, sizeof saved);
  EXPECT_EQ(std::memcmp(&plain, &saved, sizeof plain), 0);
  EXPECT_THAT((std::array{plain.srcM, plain.srcK, plain.splitM, plain.rangeM, plain.tailM, plain.reduceK}),
              ::testing::ElementsAre(100, 128, 16, 6, 4, 16));
  EXPECT_FALSE(IsBasicBlockInSoftMax(host));
  SoftMaxTilingFunc(TensorShape({96, 128}), 2, bytes, host);
  EXPECT_TRUE(IsBasicBlockInSoftMax(host));
}

}  // namespace
}  // namespace cairn::testing
