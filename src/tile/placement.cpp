#include "tile/placement.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>
#include <utility>

namespace cairn::tile {
namespace {

std::uint8_t long_axes(const Shape& shape) {
  unsigned axes = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) axes |= shape[axis] > 1 ? 1U << axis : 0;
  return axes;
}

/// Follows the axes through a reshape. Unless it only adds and drops sizes of 1, any may become any other.
std::uint8_t reshape_axes(std::uint8_t axes, const Shape& from, const Shape& to) {
  unsigned moved = 0;
  std::size_t source = 0;
  for (std::size_t axis = 0; axis < to.size() && axes != 0; ++axis) {
    if (to[axis] == 1) continue;
    while (source < from.size() && from[source] == 1) ++source;
    if (source == from.size() || from[source] != to[axis]) return long_axes(to);
    moved |= (axes >> source++ & 1U) << axis;
  }
  return moved;
}

std::uint8_t permute_axes(std::uint8_t axes, const std::vector<std::int64_t>& order) {
  unsigned moved = 0;
  for (std::size_t axis = 0; axis < order.size(); ++axis) moved |= (axes >> order[axis] & 1U) << axis;
  return moved;
}

Pattern merged(Pattern a, Pattern b) {
  return {static_cast<std::uint8_t>(a.varying | b.varying), static_cast<std::uint8_t>(a.irregular | b.irregular)};
}

/// How much of a tile its users need.
enum class Need : std::uint8_t { kNothing, kAddresses, kElements };

class Placer {
 public:
  explicit Placer(const Kernel& kernel) : kernel_(kernel), needs_(kernel.values.size()) {
    for_each_statement(kernel.body, [&](const Statement& statement) { statements_.push_back(&statement); });
    placement_.patterns.resize(kernel.values.size());
  }

  Placement place() {
    // Loops hand values back to earlier statements.
    for (has_changed_ = true; std::exchange(has_changed_, false);) {
      for (const Statement* statement : statements_) find_patterns(*statement);
    }
    for (has_changed_ = true; std::exchange(has_changed_, false);) {
      for (const Statement* statement : std::views::reverse(statements_)) pass_needs_back(*statement);
    }
    for (ValueId value = 0; value < kernel_.values.size(); ++value) {
      placement_.homes.push_back(kernel_.type(value).is_scalar()    ? Home::kRegister
                                 : needs_[value] == Need::kElements ? Home::kUb
                                                                    : Home::kFolded);
    }
    move_to_cube();
    return std::move(placement_);
  }

 private:
  [[nodiscard]] Pattern pattern(ValueId value) const { return placement_.patterns[value]; }

  /// Whether the compiler can fold the statement into an address or a mask.
  [[nodiscard]] bool is_foldable(const Statement& statement) const {
    const std::vector<ValueId>& operands = statement.operands;
    if (statement.op <= Op::kIota) return true;
    if (statement.results.empty() || kernel_.type(statement.results[0]).is_float()) return false;
    if (kernel_.type(operands[0]).is_float()) return statement.op == Op::kCast;
    const auto is_uniform = [&](std::size_t index) { return pattern(operands[index]).varying == 0; };
    switch (statement.op) {
      case Op::kAdd:
      case Op::kSub:
      case Op::kNeg:
      case Op::kOffset:
      case Op::kCast:
      case Op::kBitcast:
      case Op::kBroadcast:
      case Op::kReshape:
      case Op::kPermute:
        return true;
      case Op::kMul:
        return is_uniform(0) || is_uniform(1);
      case Op::kDiv:
      case Op::kRem:
      case Op::kShl:
        return is_uniform(1);
      case Op::kAnd:
        return kernel_.type(operands[0]).is_mask();
      default:
        return is_comparison(statement.op) && merged(pattern(operands[0]), pattern(operands[1])).irregular == 0;
    }
  }

  [[nodiscard]] Pattern pattern_of(const Statement& statement, const Shape& shape) const {
    const std::uint8_t all = long_axes(shape);
    Pattern joint;
    for (const ValueId operand : statement.operands) joint = merged(joint, pattern(operand));
    switch (statement.op) {
      case Op::kConst:
      case Op::kBroadcast:
        return joint;
      case Op::kIota:
        return {all, 0};
      case Op::kReshape: {
        const Shape& from = kernel_.type(statement.operands[0]).shape;
        return {reshape_axes(joint.varying, from, shape), reshape_axes(joint.irregular, from, shape)};
      }
      case Op::kPermute:
        return {permute_axes(joint.varying, statement.attributes.list),
                permute_axes(joint.irregular, statement.attributes.list)};
      default:
        if (!is_elementwise(statement.op)) return {all, all};
        return is_foldable(statement) ? joint : Pattern{joint.varying, joint.varying};
    }
  }

  void widen(ValueId value, Pattern more) {
    const Pattern wider = merged(pattern(value), more);
    has_changed_ = has_changed_ || wider != pattern(value);
    placement_.patterns[value] = wider;
  }

  void find_patterns(const Statement& statement) {
    for_each_handover(statement, [&](ValueId from, ValueId to) { widen(to, pattern(from)); });
    if (statement.op >= Op::kFor) return;
    for (const ValueId result : statement.results) widen(result, pattern_of(statement, kernel_.type(result).shape));
  }

  void require(ValueId value, Need need) {
    has_changed_ = has_changed_ || need > needs_[value];
    needs_[value] = std::max(needs_[value], need);
  }

  /// An instruction takes a tile of equal elements as a scalar.
  void require_unless_uniform(ValueId value) {
    require(value, pattern(value).varying == 0 ? Need::kAddresses : Need::kElements);
  }

  void pass_needs_of_access(const Statement& statement) {
    const std::vector<ValueId>& operands = statement.operands;
    const std::size_t mask = statement.op == Op::kLoad ? 1 : statement.op == Op::kCompareExchange ? 0 : 2;
    for (std::size_t index = 0; index < operands.size(); ++index) {
      if (index == 0 || index == mask) {
        require(operands[index], Need::kAddresses);
      } else if (statement.op == Op::kLoad) {
        require_unless_uniform(operands[index]);
      } else {
        require(operands[index], Need::kElements);
      }
    }
    if (statement.op == Op::kLoad) require(statement.results[0], Need::kElements);
  }

  void pass_needs_back(const Statement& statement) {
    for_each_handover(statement, [&](ValueId from, ValueId to) { require(from, needs_[to]); });
    if (is_between(statement.op, Op::kFor, Op::kYield)) return;
    if (is_access(statement.op)) return pass_needs_of_access(statement);
    const bool is_by_element = is_elementwise(statement.op) || is_between(statement.op, Op::kBroadcast, Op::kPermute);
    if (is_by_element || statement.op <= Op::kIota) {
      const ValueId result = statement.results[0];
      if (pattern(result).varying == 0 || is_foldable(statement)) {
        if (needs_[result] != Need::kElements) {
          for (const ValueId operand : statement.operands) require(operand, needs_[result]);
          return;
        }
      }
    }
    for (const ValueId result : statement.results) require(result, Need::kElements);
    for (const ValueId operand : statement.operands) {
      is_by_element ? require_unless_uniform(operand) : require(operand, Need::kElements);
    }
  }

  /// The copies to and from the cube unit transpose and convert on the way. So a family of values that such steps
  /// connect stays on its side if only loads, products and stores touch it.
  void move_to_cube() {
    std::vector<ValueId> parents(kernel_.values.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto family = [&](ValueId value) {
      while (parents[value] != value) value = parents[value] = parents[parents[value]];
      return value;
    };
    const auto is_on_the_way = [](Op op) { return op == Op::kReshape || op == Op::kPermute || op == Op::kCast; };
    for (const Statement* statement : statements_) {
      for_each_handover(*statement, [&](ValueId from, ValueId to) { parents[family(from)] = family(to); });
      if (is_on_the_way(statement->op)) parents[family(statement->operands[0])] = family(statement->results[0]);
    }

    std::vector<bool> meets_cube(parents.size());
    std::vector<bool> meets_vector(parents.size());
    for (const Statement* statement : statements_) {
      const Op op = statement->op;
      const bool is_fill = op == Op::kConst || (op == Op::kBroadcast && pattern(statement->results[0]).varying == 0);
      if (is_on_the_way(op) || is_fill || is_between(op, Op::kLoad, Op::kYield)) continue;
      std::vector<bool>& meets = op == Op::kDot ? meets_cube : meets_vector;
      for (const ValueId value : statement->operands) meets[family(value)] = true;
      for (const ValueId value : statement->results) meets[family(value)] = true;
      placement_.uses_cube = placement_.uses_cube || op == Op::kDot;
    }
    for (ValueId value = 0; value < parents.size(); ++value) {
      Home& home = placement_.homes[value];
      if (home == Home::kUb && meets_cube[family(value)] && !meets_vector[family(value)]) home = Home::kCube;
    }
  }

  const Kernel& kernel_;
  std::vector<const Statement*> statements_;
  std::vector<Need> needs_;
  Placement placement_;
  bool has_changed_ = false;
};

}  // namespace

bool Placement::is_vector_work(const Kernel& kernel, const Statement& statement) const {
  const Op op = statement.op;
  if (op >= Op::kLoad || op == Op::kDot || op == Op::kReshape || op == Op::kBitcast) return false;
  const ValueId result = statement.results[0];
  return homes[result] == Home::kUb || (op == Op::kReduce && kernel.type(result).is_scalar());
}

bool Placement::is_scattered(const Kernel& kernel, ValueId pointers) const {
  const unsigned axes = long_axes(kernel.type(pointers).shape);
  return axes != 0 && (patterns[pointers].irregular & std::bit_floor(axes)) != 0;
}

Placement place_values(const Kernel& kernel) { return Placer(kernel).place(); }

}  // namespace cairn::tile
