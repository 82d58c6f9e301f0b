// The softmax family. Halves are computed as floats, and a row's maximum and sum are held as a block of copies.
#include <cstring>
#include <numbers>

#include "cairn/ascendc/core_calls.h"
#include "cairn/ascendc/rows_scratch.h"
#include "emu/highlevel/row_operands.h"

namespace cairn::sdk::rows {

using namespace emu::highlevel;
using emu::Core;

namespace {

/// The rows of one pass. In the NZ format their matrix has a row for each strip of 16 columns, which holds that part
/// of all the rows. Element-wise steps need not know.
class Pass {
 public:
  Pass(Sequence& s, const SoftmaxCall& call, std::int64_t first, std::int64_t count)
      : s_(s), shape_(call.shape), is_compact_(call.is_compact), first_(first), count_(count) {}

  [[nodiscard]] Matrix rows_of(const Span& tensor) const {
    const auto rows = static_cast<std::int64_t>(shape_.rows);
    if (!shape_.is_nz) return matrix_of(tensor, rows, shape_.width).some_rows(first_, count_);
    return matrix_of(tensor, shape_.width / kStripColumns, rows * kStripColumns)
        .some_columns(first_ * kStripColumns, count_ * kStripColumns);
  }

  /// A block for each row, from its valid columns.
  [[nodiscard]] Span reduce(Reducer reducer, const Matrix& rows) const {
    const Span values = s_.temporary(Element::kFloat, count_);
    with_own_temporaries(s_, [&] {
      reduce_rows(s_, reducer, values,
                  shape_.is_nz ? fold_strips(reducer, rows) : rows.some_columns(0, shape_.valid_width));
    });
    return spread(s_, values);
  }

  /// `dst = src op value`, with each row's value from its block.
  void apply_to_rows(Op op, const Matrix& dst, const Matrix& src, const Span& blocks) const {
    if (!shape_.is_nz) return apply(s_, op, dst, src, each_block_as_row(blocks));
    const Matrix strip = temporary(s_, Element::kFloat, count_, kStripColumns);
    assign(s_, strip, each_block_as_row(blocks));
    apply(s_, op, dst, src, repeated_row(strip.elements()));
  }

  [[nodiscard]] Span new_blocks() const { return s_.temporary(Element::kFloat, count_ * kBlockFloats); }

  /// From a tensor with a value for each row. The result may be the tensor's own memory.
  [[nodiscard]] Span load(const Span& tensor) const {
    if (is_compact_) return spread_as_floats(s_, tensor.part(first_, count_));
    return widened(s_, blocks_of(tensor).some_columns(0, kBlockFloats)).elements();
  }

  void store(const Span& tensor, const Span& blocks) const {
    if (!is_present(tensor)) return;
    if (is_compact_) return store_blocks_as_values(s_, tensor.part(first_, count_), blocks);
    assign(s_, blocks_of(tensor), each_block_as_row(blocks));
  }

 private:
  [[nodiscard]] Matrix blocks_of(const Span& tensor) const {
    return matrix_of(tensor, 0, block_lanes(tensor.element)).some_rows(first_, count_);
  }

  /// At most 16 partial results for each row.
  [[nodiscard]] Matrix fold_strips(Reducer reducer, const Matrix& strips) const {
    const Op op = reducer == Reducer::kSum ? Op::kAdd : Op::kMax;
    const std::int64_t whole = shape_.valid_width / kStripColumns, rest = shape_.valid_width % kStripColumns;
    const Matrix last = matrix_of(strips.row(whole), count_, kStripColumns).some_columns(0, rest);
    if (whole == 0) return last;
    const Matrix folded = temporary(s_, Element::kFloat, count_, kStripColumns);
    reduce_columns(s_, op, folded.elements(), strips.some_rows(0, whole));
    apply(s_, op, folded.some_columns(0, rest), folded, last);
    return folded;
  }

  Sequence& s_;
  const Shape& shape_;
  bool is_compact_;
  std::int64_t first_, count_;
};

std::int64_t check_softmax_shape(Sequence& s, const SoftmaxCall& call) {
  return check_shape(s, call.shape, call.dst.element, "srcK", "oriSrcK");
}

/// Of a tensor with a value for each row.
std::int64_t count_by_rows(const SoftmaxCall& call, const Span& tensor) {
  if (!is_present(tensor)) return 0;
  return capped_product(
      {call.shape.rows, call.is_compact ? 1U : static_cast<std::uint64_t>(block_lanes(tensor.element))});
}

/// Checks the operands and claims the scratch. False if there is nothing to compute.
bool prepare(Sequence& s, const SoftmaxCall& call) {
  const std::int64_t count = check_softmax_shape(s, call);
  if (count == 0) return false;
  const bool is_given = call.kind == Softmax::kGiven;
  const auto in = [&](bool is_used, const Span& tensor, const char* role) {
    return is_used ? input(s, tensor, role, count_by_rows(call, tensor)) : Span();
  };
  const auto out = [&](bool is_used, const Span& tensor, const char* role) {
    return is_used ? output(s, tensor, role, count_by_rows(call, tensor)) : Span();
  };
  const auto size_for = is_given ? widening_scratch : softmax_scratch;
  const Span src = input(s, call.src, "src", count), dst = output(s, call.dst, "dst", count);
  use_row_scratch(s, call.scratch, size_for(call.shape.rows, call.shape.width, element_bytes(src.element)), call.shape,
                  {dst, out(!is_given, call.sum, "sum"), out(!is_given, call.max, "max"),
                   out(call.updates, call.exp_max, "expMax"), out(call.updates, call.own_max, "outReduceMax")},
                  {src, in(is_given, call.sum, "sum"), in(is_given, call.max, "max"),
                   in(call.updates, call.in_sum, "inSum"), in(call.updates, call.in_max, "inMax")});
  return true;
}

/// A row's temporaries: `copies` of it, and what a reduction takes.
std::int64_t floats_for_row(const SoftmaxCall& call, std::int64_t copies) {
  return copies * call.shape.width + call.shape.width / (call.shape.is_nz ? 2 : 6);
}

/// `dst = exp(src - max)`
void exponentiate(Sequence& s, const Pass& pass, const Matrix& dst, const Matrix& src, const Span& max) {
  pass.apply_to_rows(Op::kSub, dst, src, max);
  apply(s, Op::kExp, dst, dst);
}

/// Outputs are stored last, as they may be the inputs' memory.
void softmax_pass(Sequence& s, const SoftmaxCall& call, const Pass& pass) {
  const Matrix dst = pass.rows_of(call.dst), src = widened(s, pass.rows_of(call.src));
  const Matrix result = dst.element == Element::kFloat ? dst : src;
  if (call.kind == Softmax::kGiven) {
    exponentiate(s, pass, result, src, pass.load(call.max));
    pass.apply_to_rows(Op::kDiv, result, result, pass.load(call.sum));
    return narrow(s, dst, result);
  }

  const Span own_max = pass.reduce(Reducer::kMax, src);
  Span max = own_max, old_max;
  if (call.updates) {
    old_max = pass.load(call.in_max);
    max = pass.new_blocks();
    s.binary(Op::kMax, max, own_max, old_max);
  }
  exponentiate(s, pass, result, src, max);
  const Span sum = pass.reduce(Reducer::kSum, result);
  if (call.updates) {
    const Span decay = pass.new_blocks(), old_sum = pass.new_blocks();
    s.sub(decay, old_max, max);
    s.exp(decay, decay);
    s.mul(old_sum, decay, pass.load(call.in_sum));
    s.add(sum, old_sum, sum);
    if (call.kind == Softmax::kFlash) s.div(decay, old_sum, sum);
    pass.store(call.exp_max, decay);
    pass.store(call.own_max, own_max);
  }
  if (call.kind != Softmax::kUndivided) pass.apply_to_rows(Op::kDiv, result, result, sum);
  if (call.kind == Softmax::kLogarithm) {
    apply(s, Op::kLn, result, result);
    apply(s, Op::kMuls, result, result, {}, bits_of(std::numbers::log10e, Element::kFloat));
  }
  narrow(s, dst, result);
  pass.store(call.max, max);
  pass.store(call.sum, sum);
}

constexpr std::int64_t kMeanParts = 8;
constexpr std::int64_t kMeanLanes = 64;

/// Moves each eighth of each row by `scale` times its mean's distance from the row's, and returns the rows' means.
/// The API takes an eighth's sum from one block of 64 running sums, which are not that eighth's own elements.
Span level_parts(Sequence& s, const Matrix& rows, float scale) {
  const std::int64_t part_width = rows.columns / kMeanParts, head = kMeanLanes * kBlockFloats;
  const Matrix sums = temporary(s, Element::kFloat, rows.rows, kMeanLanes);
  reduce_blocks(s, Reducer::kSum, sums, rows.some_columns(0, head));
  for (std::int64_t column = head; column < rows.columns; column += kMeanLanes) {
    apply(s, Op::kAdd, sums, sums, rows.some_columns(column, kMeanLanes));
  }
  const Matrix part_means = temporary(s, Element::kFloat, rows.rows, kMeanParts);
  const Span shifts = part_means.elements(), means = s.temporary(Element::kFloat, rows.rows);
  reduce_blocks(s, Reducer::kSum, part_means, sums);
  s.muls(shifts, shifts, 1.0 / static_cast<double>(part_width));
  reduce_rows(s, Reducer::kSum, means, part_means);
  s.muls(means, means, 1.0 / kMeanParts);
  const Span mean_blocks = spread(s, means);
  s.sub(shifts, mean_blocks, shifts);
  s.muls(shifts, shifts, scale);
  const Matrix parts = matrix_of(rows.elements(), rows.rows * kMeanParts, part_width);
  apply(s, Op::kSub, parts, parts, each_block_as_row(spread(s, shifts)));
  return mean_blocks;
}

void shifted_pass(Sequence& s, const SoftmaxCall& call, const MeanShift& shift, const Pass& pass) {
  const float scale = shift.alpha / (1 - shift.alpha);
  const Matrix rows = widened(s, pass.rows_of(call.src));
  const Span own_mean = level_parts(s, rows, scale), max = pass.reduce(Reducer::kMax, rows);
  Span mean = own_mean, subtracted = max, decay;
  if (call.updates) {
    const Span old_mean = pass.load(shift.in_mean);
    mean = pass.new_blocks();
    s.muls(mean, old_mean, shift.loop_count - 1);
    s.add(mean, mean, own_mean);
    s.muls(mean, mean, 1.0 / shift.loop_count);
    const auto shift_from = [&](const Span& other_mean) {
      const Span distance = pass.new_blocks();
      s.sub(distance, other_mean, mean);
      s.muls(distance, distance, scale);
      return distance;
    };
    subtracted = shift_from(own_mean);
    decay = shift_from(old_mean);
    s.add(max, max, subtracted);
    s.add(decay, decay, pass.load(call.in_max));
    s.binary(Op::kMax, max, max, decay);
    s.sub(subtracted, max, subtracted);
    s.sub(decay, decay, max);
    s.exp(decay, decay);
  }
  exponentiate(s, pass, rows, rows, subtracted);
  const Span sum = pass.reduce(Reducer::kSum, rows);
  if (call.updates) {
    const Span old_sum = pass.new_blocks();
    s.mul(old_sum, decay, pass.load(call.in_sum));
    s.add(sum, old_sum, sum);
    pass.store(call.exp_max, decay);
  }
  narrow(s, pass.rows_of(call.dst), rows);
  pass.store(shift.mean, mean);
  pass.store(call.max, max);
  pass.store(call.sum, sum);
}

}  // namespace

void softmax(const SoftmaxCall& call, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Sequence s(call.name, site);
  if (is_present(call.own_max) && !call.is_compact) {
    return s.core().warn("parameter-range", "the form with outReduceMax does nothing in this mode",
                         "Set the config's mode to SOFTMAX_OUTPUT_WITHOUT_BRC.");
  }
  if (!prepare(s, call)) return;
  in_row_passes(s, call.shape, floats_for_row(call, call.src.element == Element::kFloat ? 0 : 1),
                [&](std::int64_t first, std::int64_t count) { softmax_pass(s, call, Pass(s, call, first, count)); });
}

void shifted_softmax(const SoftmaxCall& call, const MeanShift& shift, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Sequence s(call.name, site);
  if (!prepare(s, call)) return;
  s.core().require_range("splitMeanCnt", shift.parts, kMeanParts, kMeanParts);
  s.core().require_range("oriSrcK", call.shape.valid_width, call.shape.width, call.shape.width);
  if (call.shape.width < kMeanLanes * kBlockFloats || call.shape.width % kMeanLanes != 0) {
    s.core().fault("parameter-range", "srcK must be a multiple of 64, and at least 512");
  }
  (void)output(s, shift.mean, "mean", count_by_rows(call, shift.mean));
  if (call.updates) {
    s.core().require_range("loopCnt", shift.loop_count, 1, UINT32_MAX);
    (void)input(s, shift.in_mean, "inMean", count_by_rows(call, shift.in_mean));
  }
  in_row_passes(s, call.shape, floats_for_row(call, 1) + 2 * kMeanLanes, [&](std::int64_t first, std::int64_t count) {
    shifted_pass(s, call, shift, Pass(s, call, first, count));
  });
}

void softmax_gradient(const SoftmaxCall& call, const Span& gradient, bool only_sums, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Sequence s(call.name, site);
  const std::int64_t total = check_softmax_shape(s, call);
  if (total == 0) return;
  use_row_scratch(s, call.scratch, product_scratch(call.shape.rows, call.shape.width, element_bytes(call.src.element)),
                  call.shape, {output(s, call.dst, "dst", only_sums ? count_by_rows(call, call.dst) : total)},
                  {input(s, gradient, "grad", total), input(s, call.src, "src", total)});
  const std::int64_t floats = floats_for_row(call, call.src.element == Element::kFloat ? 1 : 3);
  in_row_passes(s, call.shape, floats, [&](std::int64_t first, std::int64_t count) {
    const Pass pass(s, call, first, count);
    const Matrix dy = widened(s, pass.rows_of(gradient)), y = widened(s, pass.rows_of(call.src));
    const Matrix work = temporary(s, Element::kFloat, y.rows, y.columns);
    apply(s, Op::kMul, work, dy, y);
    const Span sums = pass.reduce(Reducer::kSum, work);
    if (only_sums) return pass.store(call.dst, sums);
    const Matrix dst = pass.rows_of(call.dst), result = dst.element == Element::kFloat ? dst : work;
    pass.apply_to_rows(Op::kSub, work, dy, sums);
    apply(s, Op::kMul, result, work, y);
    narrow(s, dst, result);
  });
}

bool adjust_softmax(const SoftmaxCall& call, uint32_t valid_rows, uint32_t from, float to, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return false;
  Sequence s(call.name, site);
  const std::int64_t total = check_softmax_shape(s, call);
  if (total == 0) return false;
  const Span dst = output(s, call.dst, "softMaxRes", total),
             max = input(s, call.max, "max", count_by_rows(call, call.max));
  const auto rows = static_cast<std::int64_t>(call.shape.rows);
  const std::int64_t searched = valid_rows == 0 ? rows : std::min<std::int64_t>(valid_rows, rows);
  const std::uint32_t size = element_bytes(max.element);

  // The caller wants an answer, so the scalar unit waits for the maxima and looks at them.
  Core& core = Core::begin(call.name, Pipe::kScalar, site);
  core.await(Pipe::kVector);
  core.issue();
  bool found = false;
  for (std::int64_t row = 0; row < searched; ++row) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, local_element(max.part(row * (max.count / rows), 1).ref, size, false, ScalarAccess::kRead, site),
                size);
    if (bits != from) continue;
    found = true;
    apply(s, Op::kDuplicate, Pass(s, call, row, 1).rows_of(dst), {}, {}, bits_of(to, dst.element));
  }
  return found;
}

}  // namespace cairn::sdk::rows
