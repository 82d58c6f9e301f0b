#include "sketch/design/host_builder.h"

#include <algorithm>

#include "sketch/text.h"

namespace cairn::sketch::designing {
namespace {

using Kind = SymbolicShape::Kind;

constexpr std::size_t kLongestInlined = 48;  // In letters.

template <class Statement, class Visit>
void for_each_expr(Statement& statement, const Visit& visit) {
  for (auto& value : statement.values) for_each_part(value, visit);
  if (statement.along) for_each_part(*statement.along, visit);
}

/// len(shape(x)) as rank(x), and shape(x)[a] as size(x, a).
void shorten(Expr& expr) {
  if (!(expr.is_call("len") || expr.is_call("at")) || expr.arguments.empty() || !expr.arguments[0].is_call("shape"))
    return;
  expr.text = expr.text == "len" ? "rank" : "size";
  expr.arguments[0] = Expr(expr.arguments[0].arguments[0]);
}

}  // namespace

Expr HostBuilder::bind(Expr value, const std::string& hint) {
  if (!value.is_call("empty")) {
    for (const auto& [key, variable] : variables_) {
      if (variable.value == value) return name(key);
    }
  }
  const std::string key = "%" + std::to_string(variables_.size());
  variables_[key] = {value, hint};
  statements_.push_back({.kind = HostStatement::Kind::kLet, .text = key, .values = {std::move(value)}});
  return name(key);
}

Expr HostBuilder::resolve(Expr expr) {
  for_each_part(expr, [&](Expr& part) {
    if (const std::optional<ShapeId> id = Shapes::referred_to(part)) part = shape(*id);
  });
  return expr;
}

Expr HostBuilder::tensor_of_shape(ShapeId id) {
  if (const auto found = witnesses_.find(id); found != witnesses_.end()) return found->second;
  const SymbolicShape& symbolic = shapes_[id];
  if (symbolic.kind == Kind::kOfTensor) return symbolic.expr;
  if (symbolic.kind == Kind::kViewed) return view(tensor_of_shape(symbolic.parts[0]), symbolic.view, id);
  return bind(call("blank", {shape(id)}), "outline");
}

std::vector<ShapeId> HostBuilder::fewest_parts(const SymbolicShape& whole) const {
  std::vector<ShapeId> fewest = whole.parts;
  for (const auto& [id, tensor] : witnesses_) {
    const SymbolicShape& known = shapes_[id];
    if (whole.kind != Kind::kBroadcast || known.kind != Kind::kBroadcast ||
        !std::ranges::includes(whole.parts, known.parts))
      continue;
    std::vector<ShapeId> parts = {id};
    std::ranges::set_difference(whole.parts, known.parts, std::back_inserter(parts));
    if (parts.size() < fewest.size()) fewest = std::move(parts);
  }
  return fewest;
}

Expr HostBuilder::shape(ShapeId id) {
  const SymbolicShape& symbolic = shapes_[id];
  if (witnesses_.contains(id) || symbolic.kind == Kind::kOfTensor || symbolic.kind == Kind::kViewed) {
    return call("shape", {tensor_of_shape(id)});
  }
  if (const auto found = spelt_.find(id); found != spelt_.end()) return found->second;
  Expr result = call(symbolic.parts.empty() ? "list" : "broadcast", {});
  for (const ShapeId part : fewest_parts(symbolic)) result.arguments.push_back(shape(part));
  if (symbolic.kind == Kind::kGiven) result = resolve(symbolic.expr);
  if (symbolic.kind == Kind::kProduct) result.text = "product_shape";
  if (symbolic.kind == Kind::kReduced) result = call("reduced", {result.arguments[0], resolve(symbolic.expr)});
  return spelt_[id] = bind(std::move(result), "sizes");
}

Expr HostBuilder::view(const Expr& tensor, const View& view, ShapeId result, const std::string& hint) {
  const std::string stem = hint_for(tensor);
  const Expr variable =
      bind(resolve(view.of(tensor)), !hint.empty() ? hint : (stem.ends_with("_view") ? stem : stem + "_view"));
  if (!hint.empty()) variables_[variable.text].hint = hint;
  if (shapes_[result].kind == Kind::kViewed) witnesses_.emplace(result, variable);
  return variable;
}

Expr HostBuilder::allocate(ShapeId shape_id, const Expr& dtype, const std::string& hint) {
  const Expr tensor = bind(call("empty", {shape(shape_id), resolve(dtype)}), hint);
  if (shapes_[shape_id].kind != Kind::kOfTensor) witnesses_.emplace(shape_id, tensor);
  return tensor;
}

Expr HostBuilder::call_routine(const Expr& routine, std::optional<std::int64_t> result, ShapeId shape_id,
                               const std::string& hint) {
  Expr tensor = bind(resolve(routine), result ? "results" : hint);
  if (result) tensor = bind(call("at", {tensor, integer(*result)}), hint);
  if (shapes_[shape_id].kind != Kind::kOfTensor) witnesses_.emplace(shape_id, tensor);
  return tensor;
}

void HostBuilder::require_equal(ShapeId found, ShapeId due) {
  if (found == due) return;
  HostStatement check{.kind = HostStatement::Kind::kRequire,
                      .text = "an operand is larger than the tensor that is reduced",
                      .values = {call("eq", {shape(found), shape(due)})}};
  if (std::ranges::find(statements_, check) == statements_.end()) add(std::move(check));
}

std::string HostBuilder::hint_for(const Expr& value) const {
  if (value.kind != Expr::Kind::kName) return "";
  const auto found = variables_.find(value.text);
  return found == variables_.end() ? value.text : found->second.hint;
}

Expr HostBuilder::written_out(Expr expr, Namer& namer, HostBlock& lead) {
  for_each_part(expr, [&](Expr& part) {
    shorten(part);
    if (part.kind != Expr::Kind::kName || !variables_.contains(part.text)) return;
    if (!written_.contains(part.text)) {
      const Variable& variable = variables_.at(part.text);
      Expr value = written_out(variable.value, namer, lead);
      if (print(value).size() > kLongestInlined) {
        lead.push_back(
            {.kind = HostStatement::Kind::kLet, .text = namer.take(variable.hint, "sizes"), .values = {value}});
        value = name(lead.back().text);
      }
      written_[part.text] = std::move(value);
    }
    part = written_.at(part.text);
  });
  return expr;
}

HostBlock HostBuilder::finish(Namer namer) {
  std::map<std::string, int> uses;
  HostBlock live;
  for (auto statement = statements_.rbegin(); statement != statements_.rend(); ++statement) {
    if (statement->kind == HostStatement::Kind::kLet && uses[statement->text] == 0) continue;
    for_each_expr(*statement, [&](const Expr& expr) { uses[expr.text] += expr.kind == Expr::Kind::kName ? 1 : 0; });
    live.push_back(std::move(*statement));
  }
  std::ranges::reverse(live);

  std::map<std::string, Expr> replacements;
  HostBlock block;
  for (HostStatement& statement : live) {
    for_each_expr(statement, [&](Expr& expr) {
      const auto found = expr.kind == Expr::Kind::kName ? replacements.find(expr.text) : replacements.end();
      if (found != replacements.end()) expr = found->second;
      shorten(expr);
    });
    if (statement.kind == HostStatement::Kind::kLet) {
      const Expr& value = statement.values[0];
      const std::string& hint = variables_.at(statement.text).hint;
      const bool is_anonymous =
          !value.is_call("empty") && (hint == "sizes" || hint == "outline" || hint.ends_with("_view"));
      if (is_anonymous && uses[statement.text] == 1 && print(value).size() <= kLongestInlined) {
        replacements[statement.text] = value;
        continue;
      }
      const std::string chosen = namer.take(hint, "workspace");
      replacements[statement.text] = name(chosen);
      statement.text = chosen;
    }
    block.push_back(std::move(statement));
  }
  return block;
}

}  // namespace cairn::sketch::designing
