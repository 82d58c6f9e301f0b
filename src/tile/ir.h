// A kernel in the tile IR, which docs/tile-ir.md defines.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tile/op.h"
#include "tile/type.h"

namespace cairn::tile {

/// A place in Kernel::values.
using ValueId = std::uint32_t;

struct Value {
  std::string name;  ///< Without its %.
  Type type;
};

/// A line of the source that a statement came from.
struct Place {
  std::uint32_t file = 0;  ///< In Kernel::files.
  std::uint32_t line = 0;
  bool operator==(const Place&) const = default;
};

struct Attributes {
  std::int64_t integer = 0;  ///< Of an integer `const`, or where `iota` starts.
  double real = 0;           ///< Of a floating `const`.
  std::int64_t axis = 0;
  std::optional<Op> kind;
  std::vector<std::int64_t> list;  ///< `order` or `strides`.
  std::string text;
  bool propagates_nan = false;
  bool rounds_to_zero = false;
  bool saturates = false;
  bool pads_undefined = false;
  bool is_descending = false;
  bool is_reversed = false;
  bool takes_last_tie = false;
  bool is_hf32 = false;
  bool is_hex = false;
  bool is_lowered = false;
};

struct Statement;

/// Its last statement is a `yield` or a `return`.
struct Region {
  std::vector<ValueId> parameters;
  std::vector<Statement> statements;
};

struct Statement {
  Op op = Op::kYield;
  std::vector<ValueId> results;
  std::vector<ValueId> operands;
  Attributes attributes;
  std::vector<Region> regions;
  Place place;
};

struct Kernel {
  std::string name;
  std::vector<std::string> files;
  Place place;
  bool is_multibuffered = true;  ///< Whether a loop's copies get a second buffer, to overlap with its arithmetic.
  std::vector<Value> values;
  Region body;

  [[nodiscard]] const Type& type(ValueId value) const { return values[value].type; }
};

/// Calls `visit` for each statement, and then for those inside it.
template <class AnyRegion, class Visit>
void for_each_statement(AnyRegion& region, const Visit& visit) {
  for (auto& statement : region.statements) {
    visit(statement);
    for (auto& inner : statement.regions) for_each_statement(inner, visit);
  }
}

/// The operands that a loop starts its carried values with.
[[nodiscard]] inline std::span<const ValueId> initial_values(const Statement& loop) {
  return std::span(loop.operands).last(loop.results.size());
}

/// Calls `visit(from, to)` for each way in which a `for`, `while` or `if` hands one value on as another.
template <class Visit>
void for_each_handover(const Statement& statement, const Visit& visit) {
  if (!is_between(statement.op, Op::kFor, Op::kIf)) return;
  const std::size_t count = statement.results.size();
  const auto hand_on = [&](std::span<const ValueId> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      visit(values[i], statement.results[i]);
      if (statement.op == Op::kIf) continue;
      for (const Region& region : statement.regions) visit(values[i], std::span(region.parameters).last(count)[i]);
    }
  };
  if (is_loop(statement.op)) hand_on(initial_values(statement));
  for (const Region& region : std::span(statement.regions).subspan(statement.op == Op::kWhile ? 1 : 0)) {
    hand_on(region.statements.back().operands);
  }
}

}  // namespace cairn::tile
