// Follows undefined elements through the operations, by running one like each on masks of them.
#include <algorithm>
#include <deque>

#include "tile/run/operations.h"

namespace cairn::tile {
namespace {

class Masks {
 public:
  explicit Masks(const Call& call) : call_(call) {}

  const Tile& follow(const Shape& shape) {
    switch (call_.op) {
      case Op::kSelect:
        return either(of(0), apply(Op::kSelect, {&call_[0], &of(1), &of(2)}, shape), shape);
      case Op::kAnd:
      case Op::kOr:
        if (call_[0].type->is_mask()) return apply(Op::kAnd, {&of_any_operand(shape), &undecided(shape)}, shape);
        return of_any_operand(shape);
      case Op::kReduce:
      case Op::kScan:
        return apply(call_.op, {&of(0)}, shape,
                     {.axis = call_.attributes.axis, .kind = Op::kOr, .is_reversed = call_.attributes.is_reversed});
      case Op::kSort:
        return spread(of(0), call_.attributes.axis, shape);
      case Op::kDot: {
        const auto last = static_cast<std::int64_t>(shape.size()) - 1;
        const Tile& factors = either(spread(of(0), last, shape), spread(of(1), last - 1, shape), shape);
        return call_.operands.size() == 3 ? either(factors, of(2), shape) : factors;
      }
      case Op::kHistogram:
        return make(shape);
      default:
        return is_elementwise(call_.op) ? of_any_operand(shape) : moved(shape);
    }
  }

 private:
  /// A mask that holds nowhere.
  Tile& make(const Shape& shape) {
    return tiles_.emplace_back(Tile{&types_.emplace_back(Type{DType::kBool, false, shape})});
  }

  const Tile& of(std::size_t operand) {
    Tile& mask = make(call_[operand].shape());
    if (call_[operand].undefined) mask.set_lanes(call_[operand].undefined);
    return mask;
  }

  const Tile& apply(Op op, const std::vector<const Tile*>& operands, const Shape& shape,
                    const Attributes& attributes = {}) {
    Tile& result = make(shape);
    evaluate({op, attributes, operands, call_.pool, call_.core}, result);
    return result;
  }

  const Tile& either(const Tile& a, const Tile& b, const Shape& shape) { return apply(Op::kOr, {&a, &b}, shape); }

  const Tile& of_any_operand(const Shape& shape) {
    const Tile* any = &make(shape);
    for (std::size_t operand = 0; operand < call_.operands.size(); ++operand) any = &either(*any, of(operand), shape);
    return *any;
  }

  /// Where no defined operand of `and` or `or` settles the result by itself.
  const Tile& undecided(const Shape& shape) {
    const auto leaves_open = [&](std::size_t operand) {
      const Tile& neutral = call_.op == Op::kAnd ? call_[operand] : apply(Op::kNot, {&call_[operand]}, shape);
      return &either(neutral, of(operand), shape);
    };
    return apply(Op::kAnd, {leaves_open(0), leaves_open(1)}, shape);
  }

  /// Holds along each whole line in which `mask` holds somewhere.
  const Tile& spread(const Tile& mask, std::int64_t axis, const Shape& shape) {
    Shape lines = mask.shape();
    lines[axis] = 1;
    return apply(Op::kBroadcast, {&apply(Op::kReduce, {&mask}, lines, {.axis = axis, .kind = Op::kOr})}, shape);
  }

  const Tile& moved(const Shape& shape) {
    std::vector<const Tile*> operands(call_.operands.begin(), call_.operands.end());
    operands[0] = &of(0);
    if (call_.op == Op::kConcat || call_.op == Op::kInsert) operands[1] = &of(1);
    const Tile& mask = apply(call_.op, operands, shape, call_.attributes);
    return call_.op == Op::kGather ? either(mask, of(1), shape) : mask;
  }

  const Call& call_;
  std::deque<Type> types_;
  std::deque<Tile> tiles_;
};

}  // namespace

void follow_undefined(const Call& call, Tile& result) {
  Masks masks(call);
  const Lanes& mask = lanes_of(masks.follow(result.shape()), call.pool);
  const std::span flags(mask.as<std::int32_t>(), result.count());
  if (std::ranges::find(flags, 1) == flags.end()) return;
  result.undefined = mask;
  result.origin = {};
  for (const Tile* operand : call.operands) {
    if (operand->undefined && operand->origin.cause > result.origin.cause) result.origin = operand->origin;
  }
}

}  // namespace cairn::tile
