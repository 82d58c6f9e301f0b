// The normalisations, and the reductions along an axis.
#include "cairn/ascendc/rows_norms.h"

#include "cairn/ascendc/rows_reduce.h"
#include "cairn/tiling/rows.h"
#include "highlevel/rows_harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;
using std::uint32_t;

constexpr double kEpsilon = 1.0 / 64;

struct Moments {
  explicit Moments(const Table& x)
      : mean(x.means()),
        variance(
            x.with([&](uint32_t row, uint32_t column) { return std::pow(x(row, column) - mean[row], 2); }).means()),
        rstd(variance) {
    for (double& value : rstd) value = 1 / std::sqrt(value + kEpsilon);
  }

  [[nodiscard]] double normalised(double value, uint32_t row) const { return (value - mean[row]) * rstd[row]; }

  Values mean, variance, rstd;
};

template <class T>
Table random_rows(Random& random, int round, uint32_t most = 9000) {
  const auto [rows, columns] = random.shape(round, most);
  return random.table(rows, columns, padded(columns, kBlock<T>));
}

Table layer_norm(const Table& x, const Values& gamma, const Values& beta) {
  const Moments moments(x);
  return x.with([&](uint32_t row, uint32_t column) {
    return moments.normalised(x(row, column), row) * gamma[column] + beta[column];
  });
}

template <class T>
void check_layer_norm(Random& random, int round) {
  const Table x = random_rows<T>(random, round);
  const Values gamma = random.values(x.columns), beta = random.values(x.columns);
  const Moments moments(x);
  Trial trial;
  const auto src = trial.input<T>(x.values), scale = trial.input<T>(gamma), offset = trial.input<T>(beta);
  const auto dst = random.flip() ? src : trial.room<T>(src.GetSize());
  trial.expect(dst, layer_norm(x, gamma, beta).values, kTolerance<T>);
  const auto mean = trial.output<T>(moments.mean, kTolerance<T>),
             variance = trial.output<T>(moments.variance, kTolerance<T>);
  const TensorShape shape({1, x.rows, x.pitch, x.columns});
  uint32_t most = 0, least = 0;
  GetLayerNormMaxMinTmpSize(shape, sizeof(T), false, most, least);
  const auto tmp = trial.scratch(random, least, most);
  LayerNormTiling tiling;
  GetLayerNormNDTilingInfo(shape, tmp.GetSize(), sizeof(T), false, tiling);
  trial.run([&] { LayerNorm(dst, mean, variance, src, scale, offset, tmp, T(kEpsilon), tiling); });
}

TEST(LayerNorm, GivesMeansAndVariances) {
  in_rounds(12, check_layer_norm<float>);
  in_rounds(12, check_layer_norm<half>);
}

template <class T, class U>
void check_norms_with_rstd(Random& random, int round) {
  static constexpr LayerNormConfig kNoBeta = {true};
  const Table x = random_rows<T>(random, round, 6000);
  const Values gamma = random.values(x.columns), beta = random.values(x.columns);
  const Moments moments(x);
  Trial trial;
  const auto src = trial.input<T>(x.values);
  const auto scale = trial.input<U>(gamma), offset = trial.input<U>(beta);
  const auto scaled = trial.output<T>(layer_norm(x, gamma, Values(x.columns, 0)).values, kTolerance<T>);
  const auto shifted = trial.output<T>(layer_norm(x, Values(x.columns, 1), beta).values, kTolerance<T>);
  const auto mean = trial.output<float>(moments.mean, 1e-5), variance = trial.input<float>(moments.variance);
  const auto rstd = trial.output<float>(moments.rstd, 1e-5), same_rstd = trial.output<float>(moments.rstd, 1e-5);
  const TensorShape shape({x.rows, x.columns});
  uint32_t most = 0, least = 0;
  GetLayerNormMaxMinTmpSize(shape, sizeof(T), false, true, false, most, least);
  const auto tmp = trial.scratch(random, least, most);
  LayerNormSeparateTiling tiling;
  GetLayerNormNDTilingInfo(shape, tmp.GetSize(), sizeof(T), false, true, tiling);
  trial.run([&] {
    LayerNorm<U, T, false, kNoBeta>(scaled, mean, rstd, src, scale, {}, kEpsilon, tmp, {x.rows, x.columns, x.pitch},
                                    tiling);
    Normalize<U, T, false, NLCFG_NOGAMMA>(shifted, same_rstd, mean, variance, src, {}, offset, tmp, kEpsilon,
                                          {x.rows, x.columns, x.pitch});
  });
}

TEST(LayerNorm, GivesReciprocalDeviationsAsNormalizeDoes) {
  in_rounds(4, check_norms_with_rstd<float, float>);
  in_rounds(12, check_norms_with_rstd<half, float>);
}

template <class T>
void check_rms_and_deep_norm(Random& random, int round) {
  const Table x = random_rows<T>(random, round, 6000), gx = random.table(x.rows, x.columns, x.pitch);
  const Table mixed = x.with([&](uint32_t row, uint32_t column) { return -1.5 * x(row, column) + gx(row, column); });
  const Values gamma = random.values(x.columns), beta = random.values(x.columns);
  const Values squares = x.with([&](uint32_t row, uint32_t column) { return std::pow(x(row, column), 2); }).means();
  const Table rms = x.with([&](uint32_t row, uint32_t column) {
    return x(row, column) / std::sqrt(squares[row] + kEpsilon) * gamma[column];
  });
  Trial trial;
  const auto src = trial.input<T>(x.values), addend = trial.input<T>(gx.values), scale = trial.input<T>(gamma),
             offset = trial.input<T>(beta);
  const auto rms_dst = trial.output<T>(rms.values, kTolerance<T>),
             deep_dst = trial.output<T>(layer_norm(mixed, gamma, beta).values, kTolerance<T>);
  const auto mean = trial.output<T>(mixed.means(), kTolerance<T>),
             variance = trial.output<T>(Moments(mixed).variance, kTolerance<T>);
  const TensorShape shape({x.rows, 1, x.pitch}), original({x.rows, 1, x.columns});
  uint32_t most = 0, least = 0;
  ASSERT_TRUE(GetRmsNormMaxMinTmpSize(shape, sizeof(T), most, least));
  const auto tmp = trial.scratch(random, least, most);
  RmsNormTiling rms_tiling;
  DeepNormTiling deep_tiling;
  EXPECT_FALSE(GetRmsNormTilingInfo(shape, original, least - 1, sizeof(T), rms_tiling));
  ASSERT_TRUE(GetRmsNormTilingInfo(shape, original, tmp.GetSize(), sizeof(T), rms_tiling));
  ASSERT_TRUE(GetDeepNormTilingInfo(shape, original, tmp.GetSize(), sizeof(T), false, false, deep_tiling));
  trial.run([&] {
    RmsNorm(rms_dst, src, scale, tmp, T(kEpsilon), rms_tiling);
    DeepNorm(deep_dst, mean, variance, src, addend, offset, scale, tmp, T(-1.5), T(kEpsilon), deep_tiling);
  });
}

TEST(RmsNormAndDeepNorm, MatchTheirFormulas) {
  in_rounds(8, check_rms_and_deep_norm<float>);
  in_rounds(4, check_rms_and_deep_norm<half>);
}

template <class T>
void check_batch_norm(Random& random, int round) {
  const auto [rows, columns] = random.shape(round, 6000);
  const Table x = random.table(rows, padded(columns, kBlock<T>), padded(columns, kBlock<T>));
  const Values gamma = random.values(rows), beta = random.values(rows);
  const Moments moments(x.transposed());
  const Table y = x.with([&](uint32_t row, uint32_t column) {
    return moments.normalised(x(row, column), column) * gamma[row] + beta[row];
  });
  Trial trial;
  const auto src = trial.input<T>(x.values), scale = trial.input<T>(gamma), offset = trial.input<T>(beta);
  const auto mean = trial.output<T>(moments.mean, kTolerance<T>),
             variance = trial.output<T>(moments.variance, kTolerance<T>);
  trial.expect(src, y.values, kTolerance<T>);
  const TensorShape shape({rows, 2, x.columns / 2});
  uint32_t most = 0, least = 0;
  ASSERT_TRUE(GetBatchNormMaxMinTmpSize(shape, shape, sizeof(T), false, most, least));
  const auto tmp = trial.scratch(random, least, most);
  BatchNormTiling tiling;
  ASSERT_TRUE(GetBatchNormNDTilingInfo(shape, shape, tmp.GetSize(), sizeof(T), false, tiling));
  trial.run([&] { BatchNorm(src, mean, variance, src, scale, offset, tmp, T(kEpsilon), tiling); });
}

TEST(BatchNorm, NormalisesEachColumn) {
  in_rounds(8, check_batch_norm<float>);
  in_rounds(8, check_batch_norm<half>);
}

template <class T>
void check_group_norm(Random& random, int /*round*/) {
  const uint32_t images = random.between(1, 3), groups = random.between(1, 5), depth = random.between(1, 4),
                 channels = groups * depth;
  const uint32_t height = random.between(1, 9), width = random.between(1, 9), pixels = height * width;
  const Table x = random.table(images * channels, pixels, padded(pixels, kBlock<T>));
  const Values gamma = random.values(channels), beta = random.values(channels);
  const Moments moments(Table(images * groups, depth * pixels, depth * pixels,
                              [&](uint32_t group, uint32_t i) { return x(group * depth + i / pixels, i % pixels); }));
  const Table y = x.with([&](uint32_t row, uint32_t column) {
    return moments.normalised(x(row, column), row / depth) * gamma[row % channels] + beta[row % channels];
  });
  Trial trial;
  const auto src = trial.input<T>(x.values), scale = trial.input<T>(gamma), offset = trial.input<T>(beta),
             dst = trial.output<T>(y.values, kTolerance<T>);
  const auto mean = trial.output<T>(moments.mean, kTolerance<T>),
             variance = trial.output<T>(moments.variance, kTolerance<T>);
  const TensorShape shape({images, channels, height, width});
  uint32_t most = 0, least = 0;
  GetGroupNormMaxMinTmpSize(shape, sizeof(T), false, groups, most, least);
  const auto tmp = trial.scratch(random, least, most);
  GroupNormTiling tiling;
  GetGroupNormNDTilingInfo(shape, tmp.GetSize(), sizeof(T), false, groups, tiling);
  trial.run([&] { GroupNorm(dst, mean, variance, src, scale, offset, tmp, T(kEpsilon), tiling); });
}

TEST(GroupNorm, NormalisesEachGroupOfChannels) {
  in_rounds(16, check_group_norm<float>);
  in_rounds(16, check_group_norm<half>);
}

/// The means and variances are not the rows' own, so that no term of the API's formula vanishes.
template <class T>
void check_gradients(Random& random, int round) {
  const Table x = random_rows<T>(random, round, 5000), dy = random.table(x.rows, x.columns, x.pitch);
  const Values gamma = random.table(1, x.columns, x.pitch).values, mean = random.values(x.rows),
               variance = random.values(x.rows, 8);
  const auto power = [&](uint32_t row, double exponent) { return std::pow(variance[row] + kEpsilon, exponent); };
  const Table g = x.with([&](uint32_t row, uint32_t column) { return dy(row, column) * gamma[column]; });
  const Table centred = x.with([&](uint32_t row, uint32_t column) { return x(row, column) - mean[row]; });
  const Values pd_variance = x.with([&](uint32_t row, uint32_t column) {
                                return -0.5 * g(row, column) * centred(row, column) * power(row, -1.5);
                              }).sums();
  const Values pd_mean =
      x.with([&](uint32_t row, uint32_t column) {
         return -g(row, column) * power(row, -0.5) - 2 * pd_variance[row] / x.columns * centred(row, column);
       }).sums();
  const Table dx = x.with([&](uint32_t row, uint32_t column) {
    return g(row, column) * power(row, -0.5) + (2 * pd_variance[row] * centred(row, column) + pd_mean[row]) / x.columns;
  });
  const Table normalised =
      x.with([&](uint32_t row, uint32_t column) { return centred(row, column) * power(row, -0.5); });
  const Table products = x.with([&](uint32_t row, uint32_t column) { return x(row, column) * dy(row, column); });

  Trial trial;
  const auto src = trial.input<T>(x.values), grad = trial.input<T>(dy.values), scale = trial.input<T>(gamma);
  const auto means = trial.input<T>(mean), variances = trial.input<T>(variance);
  const auto pd_gamma = trial.output<T>(products.transposed().sums(), kTolerance<T>),
             pd_beta = trial.output<T>(dy.transposed().sums(), kTolerance<T>);
  trial.expect(grad, dx.values, kTolerance<T>);
  trial.expect(src, normalised.values, kTolerance<T>);
  const TensorShape shape({x.rows, 1, x.pitch, x.columns});
  uint32_t most = 0, least = 0;
  GetLayerNormGradMaxMinTmpSize(shape, sizeof(T), false, most, least);
  const auto tmp = trial.scratch(random, least, most);
  LayerNormGradTiling tiling;
  LayerNormGradBetaTiling beta_tiling;
  GetLayerNormGradNDTilingInfo(shape, tmp.GetSize(), sizeof(T), false, tiling);
  GetLayerNormGradBetaNDTilingInfo(shape, tmp.GetSize(), sizeof(T), false, beta_tiling);
  trial.run([&] {
    LayerNormGradBeta(pd_gamma, pd_beta, src, grad, tmp, beta_tiling);
    LayerNormGrad(grad, src, grad, src, variances, means, scale, tmp, T(kEpsilon), tiling);
  });
}

TEST(LayerNormGrad, MatchesTheFormulasInPlace) {
  in_rounds(8, check_gradients<float>);
  in_rounds(8, check_gradients<half>);
}

/// The last part of the row is short in most rounds.
TEST(Welford, GivesTheMomentsOfARowThatComesInParts) {
  static constexpr WelfordUpdateConfig kKeepsRest = {true};
  in_rounds(9, [](Random& random, int round) {
    const uint32_t length = 16 * random.between(1, 30), parts = random.between(2, 5);
    const uint32_t last = round % 3 == 0 ? length : random.between(1, length - 1), total = (parts - 1) * length + last;
    const Table x = random.table(1, total, parts * length, 3);
    const Moments moments(x);
    Trial trial;
    const auto src = trial.input<half>(x.values);
    const auto counts = trial.input<int32_t>(
        Table(1, length, length, [&](uint32_t, uint32_t i) { return i < last ? parts : parts - 1; }).values);
    auto mean = trial.input<float>(Values(length, 0)), variance = trial.input<float>(Values(length, 0));
    auto next_mean = trial.room<float>(length), next_variance = trial.room<float>(length);
    const auto final_mean = trial.output<float>(moments.mean, 1e-5),
               final_variance = trial.output<float>(moments.variance, 1e-5);
    const WelfordFinalizePara para{parts, length, parts, last, parts - 1, length - last, 1.0F / length, 1.0F / total};
    trial.run([&] {
      for (uint32_t part = 0; part < parts; ++part) {
        WelfordUpdate<half, float, false, kKeepsRest>(
            next_mean, next_variance, mean, variance, src[part * length],
            {1, length, part + 1 == parts ? last : length, 1.0F / (part + 1)});
        std::swap(mean, next_mean);
        std::swap(variance, next_variance);
      }
      round % 3 == 1 ? WelfordFinalize(final_mean, final_variance, mean, variance, counts, para)
                     : WelfordFinalize(final_mean, final_variance, mean, variance, para);
    });
  });
}

/// A tree of neighbouring pairs, rounded to T at each level.
template <class T>
Values tree_sums(const Table& x) {
  if (x.columns == 1) return x.sums();
  const uint32_t pairs = (x.columns + 1) / 2;
  return tree_sums<T>(Table(x.rows, pairs, pairs, [&](uint32_t row, uint32_t pair) {
    return static_cast<double>(
        static_cast<T>(x(row, 2 * pair) + (2 * pair + 1 < x.columns ? x(row, 2 * pair + 1) : 0)));
  }));
}

template <class T>
void check_sums(Random& random, int round) {
  const Table exact = random_rows<T>(random, round, 40000 / sizeof(T) * 2);
  const Table x = exact.with(
      [&](uint32_t row, uint32_t column) { return static_cast<double>(static_cast<T>(exact(row, column) / 3)); });
  Trial trial;
  const auto src = trial.input<T>(x.values), sum = trial.output<T>(tree_sums<T>(x)),
             mean = trial.output<T>(x.means(), kTolerance<T> / 2);
  uint32_t most = 0, least = 0;
  GetMeanMaxMinTmpSize(x.columns, sizeof(T), 4, false, most, least);
  const auto tmp = trial.scratch(random, least, most);
  trial.run([&] {
    Sum(sum, src, tmp, {x.rows, x.pitch, x.columns});
    Mean<T, float>(mean, src, tmp, {x.rows, x.pitch, x.columns});
  });
}

TEST(Sum, AddsNeighbouringPairsAndMeanDivides) {
  in_rounds(8, check_sums<float>);
  in_rounds(8, check_sums<half>);
}

template <class Axes>
void check_patterns(Random& random, int round) {
  const auto along = [](const Table& table) {
    return std::is_same_v<Axes, Pattern::Reduce::AR> ? table : table.transposed();
  };
  const auto lower = [](double a, double b) { return std::min(a, b); };
  const auto [rows, columns] = random.shape(round, 4500);
  const uint32_t shape[] = {rows, columns}, reduced = std::is_same_v<Axes, Pattern::Reduce::AR> ? columns : rows;
  const Table x = random.table(rows, columns, padded(columns, 8)),
              halves = random.table(rows, columns, padded(columns, 16));
  const Table factors = x.with([&](uint32_t row, uint32_t column) { return 1 + x(row, column) / 256; });
  const Table rare(rows, columns, padded(columns, 32),
                   [&](uint32_t, uint32_t) { return random.between(0, reduced) == 0; });
  const Table usual = rare.with([&](uint32_t row, uint32_t column) { return 1 - rare(row, column); });
  Trial trial;
  const auto src = trial.input<float>(x.values), factor = trial.input<float>(factors.values);
  const auto sum = trial.output<float>(along(x).sums()), mean = trial.output<float>(along(x).means(), 1e-6);
  const auto max = trial.output<float>(along(x).maxima()),
             product = trial.output<float>(along(factors).fold(std::multiplies<>()), 1e-4);
  const auto half_src = trial.input<half>(halves.values), min = trial.output<half>(along(halves).fold(lower));
  const auto any_src = trial.input<uint8_t>(rare.values), all_src = trial.input<uint8_t>(usual.values);
  const auto any = trial.output<uint8_t>(along(rare).maxima()), all = trial.output<uint8_t>(along(usual).fold(lower));
  trial.run([&] {
    ReduceSum<float, Axes>(sum, src, shape, true);
    ReduceMean<float, Axes>(mean, src, shape, true);
    ReduceMax<float, Axes>(max, src, shape, true);
    ReduceProd<float, Axes>(product, factor, shape, true);
    ReduceMin<half, Axes, true>(min, half_src, shape, true);
    ReduceAny<uint8_t, Axes>(any, any_src, shape, true);
    ReduceAll<uint8_t, Axes>(all, all_src, shape, true);
  });
}

TEST(ReduceWithPattern, TakesEitherAxis) {
  in_rounds(16, check_patterns<Pattern::Reduce::AR>);
  in_rounds(16, check_patterns<Pattern::Reduce::RA>);
}

TEST(ReduceXorSum, AddsAndSaturates) {
  in_rounds(6, [](Random& random, int round) {
    const uint32_t count = round < 2 ? random.between(9000, 10000) : random.between(1, 300);
    Values a(count), b(count);
    double sum = 0;
    for (uint32_t i = 0; i < count; ++i) {
      a[i] = random.between(0, 127) - (round == 0 ? 0 : 64.0);
      b[i] = random.between(0, 63);
      sum += static_cast<int>(a[i]) ^ static_cast<int>(b[i]);
    }
    Trial trial;
    const auto src0 = trial.input<int16_t>(a), src1 = trial.input<int16_t>(b),
               dst = trial.output<int16_t>({std::min(sum, 32767.0)});
    trial.run([&] { ReduceXorSum(dst, src0, src1, count); });
  });
}

TEST(ReduceWithPattern, LeavesAReusedSourceUndefined) {
  Trial trial;
  const auto src = trial.input<float>(Values(32, 1)), dst = trial.output<float>(Values(8, 4));
  const uint32_t shape[] = {4, 8};
  const auto call = [&] { ReduceSum<float, Pattern::Reduce::RA, true>(dst, src, shape, true); };
  trial.run(call);
  EXPECT_THAT(trial.outcome_of([&] { call(), (void)src.GetValue(0); }), has_warning("uninitialized-read", __LINE__));
}

TEST(NormsAndReductions, NameWhatIsWrongWithACall) {
  Trial trial;
  const auto x = trial.input<float>(Values(256, 1)), y = trial.room<float>(256),
             small = trial.input<float>(Values(8, 1));
  const uint32_t ragged[] = {2, 5}, empty[] = {2, 0};
  const RmsNormTiling wide{1, 2, 128, 128};
  GroupNormTiling uneven;
  GetGroupNormNDTilingInfo(TensorShape({1, 5, 2, 4}), 1024, 4, false, 2, uneven);
  using Pattern::Reduce::AR;
  // clang-format off
  EXPECT_THAT(trial.outcome_of([&] { RmsNorm(y, x, x, 0.0F, RmsNormTiling()); }), has_error("parameter-range", __LINE__, "RmsNorm: the padded row length is 0"));
  EXPECT_THAT(trial.outcome_of([&] { RmsNorm(y, x, small, 0.0F, wide); }), has_error("out-of-bounds", __LINE__, "gamma reads bytes 0 to 511"));
  EXPECT_THAT(trial.outcome_of([&] { GroupNorm(y, small, small, x, x, x, 0.0F, uneven); }), has_error("parameter-range", __LINE__, "does not divide"));
  EXPECT_THAT(trial.outcome_of([&] { WelfordUpdate(y, y[64], x, x, x, {1, 8, 9, 1}); }), has_error("parameter-range", __LINE__, "abComputeLength is 9"));
  EXPECT_THAT(trial.outcome_of([&] { WelfordFinalize(y, y[8], x, x, {2, 8, 2, 4, 1, 3, 1, 1}); }), has_error("parameter-range", __LINE__, "tailCountLength is 7"));
  EXPECT_THAT(trial.outcome_of([&] { Sum(y, x, {2, 5, 5}); }), has_error("misaligned", __LINE__, "inner is 5"));
  EXPECT_THAT(trial.outcome_of([&] { ReduceSum<float, AR>(y, x, ragged, false); }), has_warning("parameter-range", __LINE__, "srcInnerPad is false"));
  EXPECT_THAT(trial.outcome_of([&] { ReduceSum<float, AR>(y, x, empty, true); }), has_error("parameter-range", __LINE__, "srcShape[1] is 0"));
  EXPECT_THAT(trial.outcome_of([&] { Sum(y, x, y.ReinterpretCast<uint8_t>(), {1, 256, 256}); }), has_warning("scratch-overlap", __LINE__, "a destination"));
  // clang-format on
}

}  // namespace
}  // namespace cairn::testing
