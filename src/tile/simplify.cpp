#include "tile/simplify.h"

#include <algorithm>
#include <ranges>

namespace cairn::tile {
namespace {

class Simplifier {
 public:
  explicit Simplifier(const Kernel& kernel) : uses_(count_uses(kernel)), makers_(kernel.values.size()) {}

  void fuse_sums(Region& region) {
    for (Statement& statement : region.statements) {
      for (Region& inner : statement.regions) fuse_sums(inner);
      if (statement.op == Op::kAdd && !fuse_sum(statement, region, 1)) fuse_sum(statement, region, 0);
      for (const ValueId result : statement.results) makers_[result] = &statement;
    }
  }

  void remove_unused(Region& region) {
    std::vector<Statement> kept;
    for (Statement& statement : std::views::reverse(region.statements)) {
      for (Region& inner : statement.regions) remove_unused(inner);
      const bool is_used = std::ranges::any_of(statement.results, [&](ValueId result) { return uses_[result] > 0; });
      if (is_used || !is_pure(statement.op) || !statement.regions.empty()) {
        kept.push_back(std::move(statement));
      } else {
        for (const ValueId operand : statement.operands) --uses_[operand];
      }
    }
    std::ranges::reverse(kept);
    region.statements = std::move(kept);
  }

 private:
  [[nodiscard]] bool is_zero(ValueId value) const {
    const Statement* maker = makers_[value];
    if (maker != nullptr && maker->op == Op::kBroadcast) return is_zero(maker->operands[0]);
    return maker != nullptr && maker->op == Op::kConst && maker->attributes.integer == 0 && maker->attributes.real == 0;
  }

  /// Turns the sum into the product that is its operand `side`, with the other side as the accumulator.
  bool fuse_sum(Statement& sum, const Region& region, std::size_t side) {
    const Statement* dot = makers_[sum.operands[side]];
    const bool is_beside = dot >= region.statements.data() && dot < &sum;
    if (!is_beside || dot->op != Op::kDot || uses_[dot->results[0]] != 1) return false;
    if (dot->operands.size() == 3 && !is_zero(dot->operands[2])) return false;
    --uses_[dot->results[0]];
    ++uses_[dot->operands[0]];
    ++uses_[dot->operands[1]];
    sum.operands = {dot->operands[0], dot->operands[1], sum.operands[1 - side]};
    sum.op = Op::kDot;
    sum.attributes = dot->attributes;
    sum.place = dot->place;
    return true;
  }

  std::vector<std::uint32_t> uses_;
  std::vector<const Statement*> makers_;
};

}  // namespace

void simplify(Kernel& kernel) {
  Simplifier simplifier(kernel);
  simplifier.fuse_sums(kernel.body);
  simplifier.remove_unused(kernel.body);
}

std::vector<std::uint32_t> count_uses(const Kernel& kernel) {
  std::vector<std::uint32_t> uses(kernel.values.size());
  for_each_statement(kernel.body, [&](const Statement& statement) {
    for (const ValueId operand : statement.operands) ++uses[operand];
  });
  return uses;
}

}  // namespace cairn::tile
