// Welford's running mean and variance, for a row that is too long for UB.
#include "cairn/ascendc/rows_scratch.h"
#include "emu/highlevel/row_operands.h"

namespace cairn::sdk::rows {

using namespace emu::highlevel;
using emu::Core;

namespace {

Span sum_of(Sequence& s, const Span& values) {
  const Span sum = s.temporary(Element::kFloat, 1);
  reduce_rows(s, Reducer::kSum, sum, matrix_of(values, 1, values.count));
  return sum;
}

/// The samples behind each element, as floats; absent if each has a sample from every round.
Span sample_counts(Sequence& s, const WelfordCounts& counts, std::int64_t length) {
  if (is_present(counts.counts)) return s.widened(input(s, counts.counts, "counts", length));
  if (counts.tail_length == 0) return {};
  s.core().require_range("headCountLength + tailCountLength", std::int64_t{counts.head_length} + counts.tail_length,
                         length, length);
  const Span weights = s.temporary(Element::kFloat, length);
  s.fill(weights, counts.tail);
  s.fill(weights.first(counts.head_length), counts.head);
  return weights;
}

}  // namespace

void welford_update(const WelfordCall& call, const Span& src, uint32_t computed_length, float weight, bool copies_rest,
                    Site site) {
  if (Core::skips(CoreKind::kVector, "WelfordUpdate", site)) return;
  Sequence s("WelfordUpdate", site);
  s.core().require_range("rnLength", call.rounds, 1, 1);
  s.core().require_range("abComputeLength", computed_length, 1, call.length);
  const std::int64_t length = copies_rest ? call.length : computed_length;
  const Span in_mean = input(s, call.in_mean, "inMean", length),
             in_variance = input(s, call.in_variance, "inVariance", length);
  const Span mean = output(s, call.mean, "mean", length), variance = output(s, call.variance, "variance", length);
  s.use_scratch(call.scratch, welford_scratch(computed_length), {mean, variance},
                {input(s, src, "src", computed_length), in_mean, in_variance});
  if (length > computed_length) {
    const std::int64_t first = computed_length / kBlockFloats * kBlockFloats;
    s.copy(mean.part(first, length - first), in_mean.part(first, length - first));
    s.copy(variance.part(first, length - first), in_variance.part(first, length - first));
  }
  s.in_passes(computed_length, repeat_lanes(Element::kFloat), [&](std::int64_t first, std::int64_t count) {
    const Span x = s.widened(src.part(first, count)), before = s.temporary(x), after = s.temporary(x);
    s.sub(before, x, in_mean.part(first, count));
    s.muls(after, before, weight);
    s.add(mean.part(first, count), in_mean.part(first, count), after);
    s.sub(after, x, mean.part(first, count));
    s.mul(after, after, before);
    s.add(variance.part(first, count), in_variance.part(first, count), after);
  });
  if (call.reuses_source && src.element == Element::kFloat)
    reuse_source(s, src.first(computed_length), {mean, variance});
}

void welford_finalize(const WelfordCall& call, const WelfordCounts& counts, Site site) {
  if (Core::skips(CoreKind::kVector, "WelfordFinalize", site)) return;
  Sequence s("WelfordFinalize", site);
  s.core().require_range("abLength", call.length, 1, INT32_MAX);
  const Span means = input(s, call.in_mean, "inMean", call.length),
             variances = input(s, call.in_variance, "inVariance", call.length);
  const Span mean = output(s, call.mean, "mean", 1), variance = output(s, call.variance, "variance", 1);
  s.use_scratch(call.scratch, welford_scratch(call.length), {mean, variance}, {means, variances});
  const Span weights = sample_counts(s, counts, call.length), work = s.temporary(means);
  const bool is_weighted = is_present(weights);

  if (is_weighted) s.mul(work, means, weights);
  const Span centre = sum_of(s, is_weighted ? work : means);
  s.muls(centre, centre, is_weighted ? counts.per_sample : counts.per_element);
  apply(s, Op::kSub, matrix_of(work, 1, work.count), matrix_of(means, 1, work.count),
        each_block_as_row(spread(s, centre)));
  s.mul(work, work, work);
  is_weighted ? s.mul(work, work, weights) : s.muls(work, work, call.rounds);
  s.add(work, work, variances);
  s.muls(variance, sum_of(s, work), counts.per_sample);
  s.copy(mean, centre);
}

}  // namespace cairn::sdk::rows
