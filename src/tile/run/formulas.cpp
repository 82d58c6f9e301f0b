// Arithmetic on scalars, affine indices and box masks, without touching an element.
#include <algorithm>
#include <optional>

#include "tile/run/integers.h"
#include "tile/run/operations.h"

namespace cairn::tile {
namespace {

// Within these, no sum over a tile's axes leaves 64 bits.
constexpr std::int64_t kMaxBase = std::int64_t{1} << 60;
constexpr std::int64_t kMaxStep = std::int64_t{1} << 38;

struct Affine {
  std::int64_t base = 0;
  Steps steps{};
};

struct Bounds {
  std::int64_t low;
  std::int64_t high;
};

bool is_within(std::int64_t value, std::int64_t limit) { return -limit <= value && value <= limit; }

Bounds bounds_of(const Affine& affine, const Shape& shape) {
  Bounds bounds{affine.base, affine.base};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::int64_t reach = affine.steps[axis] * (shape[axis] - 1);
    (reach < 0 ? bounds.low : bounds.high) += reach;
  }
  return bounds;
}

/// a + b * factor, unless a number gets too large.
std::optional<Affine> combine(const Tile* a, const Tile& b, std::int64_t factor, std::size_t rank) {
  const auto term = [&](std::int64_t x, std::int64_t y, std::int64_t limit, std::int64_t& sum) {
    return !__builtin_mul_overflow(y, factor, &sum) && !__builtin_add_overflow(sum, x, &sum) && is_within(sum, limit);
  };
  Affine sum;
  if (!term(a != nullptr ? a->base : 0, b.base, kMaxBase, sum.base)) return std::nullopt;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (!term(a != nullptr ? a->step(axis) : 0, b.step(axis), kMaxStep, sum.steps[axis])) return std::nullopt;
  }
  return sum;
}

/// False if an element would wrap.
bool set_affine(Tile& result, const std::optional<Affine>& affine) {
  if (!affine) return false;
  const IntegerFormat format(*result.type);
  const auto [low, high] = bounds_of(*affine, result.shape());
  if (low < format.lowest() || (high > 0 && static_cast<std::uint64_t>(high) > format.highest())) return false;
  result.form = low == high ? Form::kUniform : Form::kAffine;
  result.base = affine->base;
  result.steps = affine->steps;
  return true;
}

/// Indices that all lie between two multiples of the divisor, as in `offsets % size` on all but the last tile.
bool divide(Op op, const Tile& a, std::int64_t divisor, Tile& result) {
  Affine affine{a.base, a.steps};
  const auto [low, high] = bounds_of(affine, a.shape());
  if (divisor <= 0 || low < 0 || low / divisor != high / divisor) return false;
  affine.base -= low / divisor * divisor;
  return set_affine(result, op == Op::kRem ? affine : Affine{low / divisor});
}

void set_full_box(Tile& result) {
  result.form = Form::kBox;
  result.box = {};
  for (std::size_t axis = 0; axis < result.shape().size(); ++axis) {
    result.box[axis].end = static_cast<std::int32_t>(result.shape()[axis]);
  }
}

bool compare(Op op, const Tile& a, const Tile& b, Tile& result) {
  if (op == Op::kEq || op == Op::kNe || (!IntegerFormat(*a.type).is_signed && (a.base < 0 || b.base < 0))) return false;
  const Shape& shape = result.shape();
  // The comparison holds where the gap is below zero.
  std::optional<Affine> gap =
      op == Op::kLt || op == Op::kLe ? combine(&a, b, -1, shape.size()) : combine(&b, a, -1, shape.size());
  if (!gap) return false;
  if (op == Op::kLe || op == Op::kGe) --gap->base;
  const auto [low, high] = bounds_of(*gap, shape);
  if (high < 0 || low >= 0) {
    result.set_uniform(high < 0 ? 1 : 0);
    return true;
  }
  const auto varies = [](std::int64_t step) { return step != 0; };
  if (std::ranges::count_if(gap->steps, varies) != 1) return false;
  const std::size_t axis = std::ranges::find_if(gap->steps, varies) - gap->steps.begin();
  const std::int64_t step = gap->steps[axis];
  set_full_box(result);
  if (step > 0) {
    result.box[axis].end = static_cast<std::int32_t>((step - 1 - gap->base) / step);
  } else {
    result.box[axis].begin = static_cast<std::int32_t>(gap->base / -step + 1);
  }
  return true;
}

/// The result is the operand, or a scalar operand's value in every element.
bool pass_on(const Tile& operand, Tile& result) {
  result.form = operand.form;
  result.base = operand.base;
  result.steps = operand.steps;
  result.anchor = operand.anchor;
  if (operand.form == Form::kDense) result.lanes = operand.lanes;
  return true;
}

bool join_masks(Op op, const Tile& a, const Tile& b, Tile& result) {
  const std::int64_t neutral = op == Op::kAnd ? 1 : 0;
  if (a.form == Form::kUniform) return pass_on(a.base == neutral ? b : a, result);
  if (b.form == Form::kUniform) return pass_on(b.base == neutral ? a : b, result);
  if (op != Op::kAnd || a.form != Form::kBox || b.form != Form::kBox) return false;
  result.form = Form::kBox;
  for (std::size_t axis = 0; axis < result.shape().size(); ++axis) {
    result.box[axis] = {std::max(a.box[axis].begin, b.box[axis].begin), std::min(a.box[axis].end, b.box[axis].end)};
    if (result.box[axis].begin >= result.box[axis].end) result.set_uniform(0);
  }
  return true;
}

bool derive_arithmetic(const Call& call, Tile& result) {
  const Tile& a = call[0];
  const Tile& b = *call.operands.back();
  if (a.type->is_mask() && (call.op == Op::kAnd || call.op == Op::kOr)) return join_masks(call.op, a, b, result);
  if (!a.is_formula() || !b.is_formula()) return false;
  const std::int64_t scale = call.op == Op::kOffset ? static_cast<std::int64_t>(element_bytes(a.type->element)) : 1;
  if (a.form == Form::kUniform && b.form == Form::kUniform) {
    const IntegerFormat format(*a.type);
    result.set_uniform(call.op == Op::kOffset
                           ? compute_scalar(Op::kAdd, format, a.base, compute_scalar(Op::kMul, format, b.base, scale))
                           : compute_scalar(call.op, format, a.base, b.base));
    return true;
  }
  const std::size_t rank = result.shape().size();
  const bool is_by_scalar = b.form == Form::kUniform;
  switch (call.op) {
    case Op::kAdd:
    case Op::kOffset:
      return set_affine(result, combine(&a, b, scale, rank));
    case Op::kSub:
      return set_affine(result, combine(&a, b, -1, rank));
    case Op::kNeg:
      return set_affine(result, combine(nullptr, a, -1, rank));
    case Op::kMul:
      if (is_by_scalar) return set_affine(result, combine(nullptr, a, b.base, rank));
      return a.form == Form::kUniform && set_affine(result, combine(nullptr, b, a.base, rank));
    case Op::kShl:
      return is_by_scalar && b.base >= 0 && b.base < 31 && set_affine(result, combine(nullptr, a, 1 << b.base, rank));
    case Op::kDiv:
    case Op::kRem:
      return is_by_scalar && divide(call.op, a, b.base, result);
    default:
      return is_comparison(call.op) && compare(call.op, a, b, result);
  }
}

constexpr int kNoSource = -1;
using Sources = std::array<int, kMaxRank>;

/// For each axis of the result, the operand's axis that it continues. Nothing if a reshape splits or joins axes.
std::optional<Sources> find_sources(const Call& call, const Shape& to) {
  const Shape& from = call[0].shape();
  Sources sources{};
  std::size_t next = 0;
  for (std::size_t axis = 0; axis < to.size(); ++axis) {
    if (call.op == Op::kPermute) {
      sources[axis] = static_cast<int>(call.attributes.list[axis]);
    } else if (call.op == Op::kBroadcast) {
      sources[axis] = from[axis] == 1 ? kNoSource : static_cast<int>(axis);
    } else if (to[axis] == 1) {
      sources[axis] = kNoSource;
    } else {
      while (from[next] == 1) ++next;
      if (from[next] != to[axis]) return std::nullopt;
      sources[axis] = static_cast<int>(next++);
    }
  }
  return sources;
}

bool move_axes(const Call& call, Tile& result) {
  const Tile& from = call[0];
  if (from.form == Form::kUniform) return pass_on(from, result);
  if (from.form == Form::kDense) return false;
  const std::optional<Sources> sources = find_sources(call, result.shape());
  if (!sources) return false;
  if (from.form == Form::kBox) {
    set_full_box(result);
  } else {
    pass_on(from, result);
    result.steps = {};
  }
  for (std::size_t axis = 0; axis < result.shape().size(); ++axis) {
    const int source = (*sources)[axis];
    if (source == kNoSource) continue;
    if (from.form == Form::kBox) {
      result.box[axis] = from.box[source];
    } else {
      result.steps[axis] = from.steps[source];
    }
  }
  return true;
}

}  // namespace

bool derive_formula(const Call& call, Tile& result) {
  const Tile& first = call[0];
  if (is_between(call.op, Op::kBroadcast, Op::kPermute)) return move_axes(call, result);
  if (call.op == Op::kSelect) return first.form == Form::kUniform && pass_on(call[first.base != 0 ? 1 : 2], result);
  if (!is_elementwise(call.op) || first.type->is_float() || result.type->is_float()) return false;
  if (call.op != Op::kCast && call.op != Op::kBitcast) return derive_arithmetic(call, result);
  if (result.type->is_mask() || call.attributes.saturates || !first.is_formula()) return false;
  if (first.form == Form::kAffine) return set_affine(result, Affine{first.base, first.steps});
  result.set_uniform(IntegerFormat(*result.type).wrap(first.base));
  return true;
}

}  // namespace cairn::tile
