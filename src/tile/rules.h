// What the chip refuses in a tile kernel, and what it runs slowly. The lists are in chips/triton/rules.json.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tile/ir.h"

namespace cairn::tile {

/// It applies to a statement if all that it states holds.
struct Rule {
  std::vector<std::string>
      operations;            ///< Such as "reduce", "reduce.argmax", or "cast.float" for one to or from a float.
  std::vector<DType> types;  ///< Any, if empty.
  std::size_t min_rank = 0;
  bool needs_last_axis = false;
  std::string fix;
};

struct Rules {
  std::int64_t max_programs = 0;
  std::int64_t max_tile_elements = 0;
  std::int64_t row_alignment_bytes = 0;
  std::int64_t mixed_row_alignment_bytes = 0;  ///< In a kernel that uses both the cube and the vector unit.
  std::map<std::string, std::size_t> max_ranks;
  std::vector<DType> refused_types;
  std::vector<Rule> refused;
  std::vector<Rule> undocumented;  ///< The documentation rules these out, but they compile.
  std::vector<Rule> slow;

  /// Read at first use. Throws InternalError if the file is missing or damaged.
  [[nodiscard]] static const Rules& installed();
};

struct RuleMatch {
  const Rule* rule = nullptr;
  DType type = DType::kFloat32;  ///< The statement's, that the rule names.

  explicit operator bool() const { return rule != nullptr; }
};

/// The first of the rules that applies.
[[nodiscard]] RuleMatch find_rule(const std::vector<Rule>& rules, const Kernel& kernel, const Statement& statement);

}  // namespace cairn::tile
