// The normalisations and their gradients. Halves are computed as floats.
#include "cairn/ascendc/rows_scratch.h"
#include "emu/highlevel/row_operands.h"

namespace cairn::sdk::rows {

using namespace emu::highlevel;
using emu::Core;

namespace {

std::int64_t row_count(const NormCall& call) { return static_cast<std::int64_t>(call.shape.rows); }

Matrix rows_of(const NormCall& call, const Span& tensor, std::int64_t first, std::int64_t count) {
  return matrix_of(tensor, row_count(call), call.shape.width).some_rows(first, count);
}

Matrix floats_like(Sequence& s, const Matrix& matrix) {
  return temporary(s, Element::kFloat, matrix.rows, matrix.columns);
}

/// The sum of each row's first `columns`, times `factor`.
Span scaled_sums(Sequence& s, const Matrix& rows, std::int64_t columns, double factor) {
  const Span sums = s.temporary(Element::kFloat, rows.rows);
  reduce_rows(s, Reducer::kSum, sums, rows.some_columns(0, columns));
  s.muls(sums, sums, factor);
  return sums;
}

Span scaled_sums_of_products(Sequence& s, const Matrix& a, const Matrix& b, std::int64_t columns, double factor) {
  const Span sums = s.temporary(Element::kFloat, a.rows);
  with_own_temporaries(s, [&] {
    const Matrix products = floats_like(s, a);
    apply(s, Op::kMul, products, a, b);
    reduce_rows(s, Reducer::kSum, sums, products.some_columns(0, columns));
  });
  s.muls(sums, sums, factor);
  return sums;
}

/// `1 / sqrt(variance + epsilon)`, to full precision, which Rsqrt lacks.
Span reciprocal_deviation(Sequence& s, const Span& variance, float epsilon) {
  const Span deviation = s.temporary(variance), rstd = s.temporary(variance);
  s.adds(deviation, variance, epsilon);
  s.unary(Op::kSqrt, deviation, deviation);
  s.fill(rstd, 1);
  s.div(rstd, rstd, deviation);
  return rstd;
}

/// `dst = src op value`, with a value for each row.
void apply_values(Sequence& s, Op op, const Matrix& dst, const Matrix& src, const Span& values) {
  with_own_temporaries(s, [&] { apply(s, op, dst, src, each_block_as_row(spread_as_floats(s, values))); });
}

void store_if_present(Sequence& s, const Span& tensor, std::int64_t first, const Span& values) {
  if (is_present(tensor)) store_values(s, tensor.part(first, values.count), values);
}

/// Gamma or beta with an element for each column. Its buffer may end with the block of the last valid one.
Span column_weights(Sequence& s, const NormCall& call, const Span& tensor, const char* role) {
  if (!is_present(tensor)) return {};
  const std::int64_t columns = round_up(call.shape.valid_width, block_lanes(tensor.element));
  return input(s, tensor, role, std::min<std::int64_t>(columns, call.shape.width));
}

Span widened_if_present(Sequence& s, const Span& tensor) { return is_present(tensor) ? s.widened(tensor) : Span(); }

void apply_weights(Sequence& s, Op op, const Matrix& rows, const Span& weights) {
  if (is_present(weights)) apply(s, op, rows.some_columns(0, weights.count), rows, repeated_row(weights));
}

/// Checks the operands of a call with `statistics` means and variances, and claims its scratch.
void use_operands(Sequence& s, const NormCall& call, std::int64_t total, std::int64_t statistics, const Span& gamma,
                  const Span& beta, ScratchSize size) {
  const auto statistic = [&](bool is_input, const Span& tensor, const char* role) {
    if (is_input != call.is_given) return Span();
    return is_input ? input(s, tensor, role, statistics) : output(s, tensor, role, statistics);
  };
  const Span src = input(s, call.src, "src", total);
  use_row_scratch(s, call.scratch, size, call.shape,
                  {output(s, call.dst, "dst", total), statistic(false, call.mean, "mean"),
                   statistic(false, call.variance, "variance"), output(s, call.rstd, "rstd", statistics)},
                  {src, input(s, call.addend, "gx", total), gamma, beta, statistic(true, call.mean, "mean"),
                   statistic(true, call.variance, "variance")});
}

void normalise_pass(Sequence& s, const NormCall& call, const Span& gamma, const Span& beta, std::int64_t first,
                    std::int64_t count) {
  const std::int64_t valid = call.shape.valid_width;
  const double share = 1.0 / static_cast<double>(valid);
  const Matrix dst = rows_of(call, call.dst, first, count);
  Matrix rows = widened(s, rows_of(call, call.src, first, count));
  const Matrix result = dst.element == Element::kFloat ? dst : rows;
  if (is_present(call.addend)) {
    with_own_temporaries(s, [&] {
      const Matrix scaled = dst.element == Element::kFloat ? floats_like(s, rows) : rows;
      apply(s, Op::kMuls, scaled, rows, {}, bits_of(call.alpha, Element::kFloat));
      apply(s, Op::kAdd, result, scaled, widened(s, rows_of(call, call.addend, first, count)));
    });
    rows = result;
  }
  if (is_present(call.mean)) {
    const Span mean = call.is_given ? call.mean.part(first, count) : scaled_sums(s, rows, valid, share);
    apply_values(s, Op::kSub, result, rows, mean);
    rows = result;
    if (!call.is_given) store_if_present(s, call.mean, first, mean);
  }
  const Span variance = call.is_given ? load_values(s, call.variance.part(first, count))
                                      : scaled_sums_of_products(s, rows, rows, valid, share);
  const Span rstd = reciprocal_deviation(s, variance, call.epsilon);
  apply_values(s, Op::kMul, result, rows, rstd);
  apply_weights(s, Op::kMul, result, gamma);
  apply_weights(s, Op::kAdd, result, beta);
  narrow(s, dst, result);
  if (!call.is_given) store_if_present(s, call.variance, first, variance);
  store_if_present(s, call.rstd, first, rstd);
}

/// `first` and `count` are of groups, each of `depth` channels.
void group_pass(Sequence& s, const NormCall& call, std::int64_t channels, std::int64_t depth, std::int64_t first,
                std::int64_t count) {
  const std::int64_t valid = call.shape.valid_width, width = call.shape.width, first_row = first * depth;
  const double share = 1.0 / static_cast<double>(depth * valid);
  const Matrix rows = temporary(s, Element::kFloat, count * depth, width);
  const Matrix groups = matrix_of(rows.elements(), count, depth * width);
  // A channel's padding lies inside its group, so it is made to add nothing to a sum.
  const auto clear_padding = [&] { fill_columns(s, rows, valid, width - valid, 0); };
  assign(s, rows, rows_of(call, call.src, first_row, rows.rows));
  clear_padding();
  const Span mean = scaled_sums(s, groups, groups.columns, share);
  apply_values(s, Op::kSub, groups, groups, mean);
  clear_padding();
  const Span variance = scaled_sums_of_products(s, groups, groups, groups.columns, share);
  apply_values(s, Op::kMul, groups, groups, reciprocal_deviation(s, variance, call.epsilon));
  for (std::int64_t row = 0; row < rows.rows;) {
    const std::int64_t channel = (first_row + row) % channels;
    const Matrix of_image = rows.some_rows(row, std::min(rows.rows - row, channels - channel));
    apply_values(s, Op::kMul, of_image, of_image, call.gamma.part(channel, of_image.rows));
    apply_values(s, Op::kAdd, of_image, of_image, call.beta.part(channel, of_image.rows));
    row += of_image.rows;
  }
  assign(s, rows_of(call, call.dst, first_row, rows.rows), rows);
  store_if_present(s, call.mean, first, mean);
  store_if_present(s, call.variance, first, variance);
}

/// Calls `pass(first, count)` over whole blocks of columns. A column's temporaries are `copies` of it as floats, and
/// half of one for its reduction.
template <class Pass>
void in_column_passes(Sequence& s, const NormCall& call, std::int64_t copies, std::int64_t other_bytes,
                      const Pass& pass) {
  const std::int64_t lanes = block_lanes(call.src.element), rows = row_count(call);
  s.in_passes(call.shape.width, lanes, pass,
              lanes * most_in_pass(lanes * 4 * (copies * rows + rows / 2 + 8), other_bytes));
}

Span column_sums(Sequence& s, const Matrix& columns) {
  const Span sums = s.temporary(Element::kFloat, columns.columns);
  reduce_columns(s, Op::kAdd, sums, columns);
  return sums;
}

std::int64_t check_norm_shape(Sequence& s, const NormCall& call) {
  return check_shape(s, call.shape, call.src.element, "the padded row length", "the row length");
}

/// The API reuses only floats.
void reuse_if_asked(Sequence& s, const NormCall& call, const Span& source, std::initializer_list<Span> outputs) {
  if (call.reuses_source && source.element == Element::kFloat) reuse_source(s, source, outputs);
}

ScratchSize row_product_scratch(const NormCall& call) {
  return product_scratch(call.shape.rows, call.shape.width, element_bytes(call.src.element));
}

}  // namespace

void normalise_rows(const NormCall& call, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Sequence s(call.name, site);
  const std::int64_t total = check_norm_shape(s, call), width = call.shape.width;
  if (total == 0) return;
  const Span gamma = column_weights(s, call, call.gamma, "gamma"), beta = column_weights(s, call, call.beta, "beta");
  use_operands(s, call, total, capped_product({call.shape.rows}), gamma, beta,
               call.is_given ? widening_scratch(call.shape.rows, width, element_bytes(call.src.element))
                             : row_product_scratch(call));
  const Span wide_gamma = widened_if_present(s, gamma), wide_beta = widened_if_present(s, beta);
  const std::int64_t widened_copies = call.src.element == Element::kFloat ? 0 : 1;
  in_row_passes(
      s, call.shape, (widened_copies + 1) * width + width / 6,
      [&](std::int64_t first, std::int64_t count) { normalise_pass(s, call, wide_gamma, wide_beta, first, count); },
      2 * widened_copies * width);
  reuse_if_asked(s, call, call.src.first(total), {call.dst.first(total)});
}

void normalise_columns(const NormCall& call, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Sequence s(call.name, site);
  const std::int64_t total = check_shape(s, call.shape, call.src.element, "S * H", "S * H"), rows = row_count(call);
  if (total == 0) return;
  const Span gamma = input(s, call.gamma, "gamma", rows), beta = input(s, call.beta, "beta", rows);
  use_operands(s, call, total, call.shape.width, gamma, beta,
               column_scratch(rows, call.shape.width, element_bytes(call.src.element)));
  const double share = 1.0 / static_cast<double>(rows);
  in_column_passes(s, call, 2, rows * (emu::kBlockBytes + 4), [&](std::int64_t first, std::int64_t count) {
    const Matrix dst = rows_of(call, call.dst, 0, rows).some_columns(first, count);
    const Matrix src = widened(s, rows_of(call, call.src, 0, rows).some_columns(first, count));
    const Matrix result = dst.element == Element::kFloat ? dst : src, squares = floats_like(s, src);
    const Span mean = column_sums(s, src);
    s.muls(mean, mean, share);
    apply(s, Op::kSub, result, src, repeated_row(mean));
    apply(s, Op::kMul, squares, result, result);
    const Span variance = column_sums(s, squares);
    s.muls(variance, variance, share);
    apply(s, Op::kMul, result, result, repeated_row(reciprocal_deviation(s, variance, call.epsilon)));
    apply_values(s, Op::kMul, result, result, gamma);
    apply_values(s, Op::kAdd, result, result, beta);
    narrow(s, dst, result);
    store_if_present(s, call.mean, first, mean);
    store_if_present(s, call.variance, first, variance);
  });
}

void normalise_groups(const NormCall& call, uint32_t channels, uint32_t groups, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Sequence s(call.name, site);
  const std::int64_t total = check_shape(s, call.shape, call.src.element, "the padded H * W", "H * W");
  if (total == 0) return;
  s.core().require_range("groupNum", groups, 1, channels);
  if (channels % groups != 0) s.core().fault("parameter-range", "groupNum does not divide the number of channels");
  const std::int64_t depth = channels / groups, group_width = capped_product({channels / groups, call.shape.width});
  const Shape by_groups{call.shape.rows / depth, 0, 0, call.shape.rows_per_pass};
  use_operands(s, call, total, capped_product({by_groups.rows}), input(s, call.gamma, "gamma", channels),
               input(s, call.beta, "beta", channels),
               product_scratch(by_groups.rows, group_width, element_bytes(call.src.element)));
  in_row_passes(s, by_groups, 2 * group_width + group_width / 6 + depth,
                [&](std::int64_t first, std::int64_t count) { group_pass(s, call, channels, depth, first, count); });
  reuse_if_asked(s, call, call.src.first(total), {call.dst.first(total)});
}

void norm_gradient(const NormCall& call, const Span& gradient, const Span& normalised, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Sequence s(call.name, site);
  const std::int64_t total = check_norm_shape(s, call), width = call.shape.width, valid = call.shape.valid_width;
  if (total == 0) return;
  (void)input(s, gradient, "dy", total);
  (void)output(s, normalised, "resForGamma", total);
  const Span gamma = input(s, call.gamma, "gamma", width);
  use_operands(s, call, total, capped_product({call.shape.rows}), gamma, {}, row_product_scratch(call));
  const Span wide_gamma = s.widened(gamma);
  const double share = 1.0 / static_cast<double>(valid);

  // With g = dy * gamma and n = (x - mean) * rstd, the API's formula comes to
  // rstd * (g - mean(g) - (n - mean(n)) * mean(g * n)). mean(n) is 0 only if `mean` is that of the row.
  const auto pass = [&](std::int64_t first, std::int64_t count) {
    const Matrix g = temporary(s, Element::kFloat, count, width), n = floats_like(s, g);
    const Span rstd = reciprocal_deviation(s, load_values(s, call.variance.part(first, count)), call.epsilon);
    with_own_temporaries(
        s, [&] { apply(s, Op::kMul, g, widened(s, rows_of(call, gradient, first, count)), repeated_row(wide_gamma)); });
    with_own_temporaries(s, [&] {
      apply_values(s, Op::kSub, n, widened(s, rows_of(call, call.src, first, count)), call.mean.part(first, count));
    });
    apply_values(s, Op::kMul, n, n, rstd);
    const Span slope = scaled_sums_of_products(s, g, n, valid, share);
    apply_values(s, Op::kSub, g, g, scaled_sums(s, g, valid, share));
    assign(s, rows_of(call, normalised, first, count), n);
    apply_values(s, Op::kSub, n, n, scaled_sums(s, n, valid, share));
    apply_values(s, Op::kMul, n, n, slope);
    apply(s, Op::kSub, g, g, n);
    const Matrix dst = rows_of(call, call.dst, first, count), result = dst.element == Element::kFloat ? dst : g;
    apply_values(s, Op::kMul, result, g, rstd);
    narrow(s, dst, result);
  };
  in_row_passes(s, call.shape, 3 * width + width / 6, pass, width);
  reuse_if_asked(s, call, call.src.first(total), {call.dst.first(total), normalised.first(total)});
}

void norm_weight_gradients(const NormCall& call, const Span& gradient, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Sequence s(call.name, site);
  const std::int64_t total = check_norm_shape(s, call), width = call.shape.width;
  if (total == 0) return;
  use_row_scratch(s, call.scratch, row_product_scratch(call), call.shape,
                  {output(s, call.gamma, "pdGamma", width), output(s, call.beta, "pdBeta", width)},
                  {input(s, call.src, "resForGamma", total), input(s, gradient, "dy", total)});
  const Span for_gamma = s.temporary(Element::kFloat, width), for_beta = s.temporary(Element::kFloat, width);
  const auto pass = [&](std::int64_t first, std::int64_t count) {
    const auto add_columns = [&](const Span& sums, const Matrix& rows) {
      first == 0 ? reduce_columns(s, Op::kAdd, sums, rows) : s.add(sums, sums, column_sums(s, rows));
    };
    const Matrix dy = widened(s, rows_of(call, gradient, first, count)),
                 n = widened(s, rows_of(call, call.src, first, count));
    const Matrix products = call.src.element == Element::kFloat ? floats_like(s, n) : n;
    apply(s, Op::kMul, products, n, dy);
    add_columns(for_gamma, products);
    add_columns(for_beta, dy);
  };
  in_row_passes(s, call.shape, 3 * width, pass, 4 * width);
  store_if_present(s, call.gamma, 0, for_gamma);
  store_if_present(s, call.beta, 0, for_beta);
  reuse_if_asked(s, call, gradient.first(total), {call.gamma.first(width), call.beta.first(width)});
}

}  // namespace cairn::sdk::rows
