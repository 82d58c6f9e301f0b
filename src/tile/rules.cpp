#include "tile/rules.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/installation.h"
#include "base/json.h"

namespace cairn::tile {
namespace {

std::vector<DType> read_types(const Json& names) {
  std::vector<DType> types;
  for (const Json& name : names) {
    const std::optional<DType> type = element_named(name.get<std::string>());
    if (!type) throw InputError(fmt::format("{} is no type", name.dump()));
    types.push_back(*type);
  }
  return types;
}

std::vector<Rule> read_list(const Json& entries) {
  std::vector<Rule> rules;
  for (const Json& entry : entries) {
    rules.push_back({entry.at("operations"), read_types(entry.value("types", Json::array())),
                     entry.value("min_rank", std::size_t{0}), entry.value("last_axis", false), entry.at("fix")});
  }
  return rules;
}

Rules read_rules(const fs::path& file) try {
  const Json data = Json::parse(read_file(file));
  if (data.at("version") != 1) throw InputError("its version is not 1");
  return {data.at("max_programs"),        data.at("max_tile_elements"),
          data.at("row_alignment_bytes"), data.at("mixed_row_alignment_bytes"),
          data.at("max_ranks"),           read_types(data.at("refused_types")),
          read_list(data.at("refused")),  read_list(data.at("undocumented")),
          read_list(data.at("slow"))};
} catch (const std::exception& error) {
  throw InternalError(fmt::format("{}: {}", file.string(), error.what()));
}

}  // namespace

const Rules& Rules::installed() {
  static const Rules rules = read_rules(installation_root() / "chips" / "triton" / "rules.json");
  return rules;
}

RuleMatch find_rule(const std::vector<Rule>& rules, const Kernel& kernel, const Statement& statement) {
  if (statement.operands.empty()) return {};
  const Type& first = kernel.type(statement.operands[0]);
  if (first.is_pointer && !is_access(statement.op)) return {};
  std::vector types = {first.element};
  if (statement.op == Op::kCast) {
    if (kernel.type(statement.results[0]).is_pointer) return {};
    types.push_back(kernel.type(statement.results[0]).element);
  }
  const std::string name = op_name(statement.op);
  const bool casts_float = statement.op == Op::kCast && std::ranges::any_of(types, is_floating);
  const std::string with_kind =
      name + "." + (casts_float ? "float" : op_name(statement.attributes.kind.value_or(statement.op)));
  for (const Rule& rule : rules) {
    if (std::ranges::count(rule.operations, name) + std::ranges::count(rule.operations, with_kind) == 0) continue;
    if (first.shape.size() < rule.min_rank) continue;
    if (rule.needs_last_axis && statement.attributes.axis + 1 != std::ssize(first.shape)) continue;
    if (rule.types.empty()) return {&rule, first.element};
    const auto type = std::ranges::find_first_of(types, rule.types);
    if (type != types.end()) return {&rule, *type};
  }
  return {};
}

}  // namespace cairn::tile
