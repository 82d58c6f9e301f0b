#include "chip/flow.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "chip/footprint.h"

namespace cairn::limits {
namespace {

/// The share of a matrix that `tril` or `triu` keeps.
double triangle_share(const Node& node) {
  const Value& matrix = node.results[0];
  const std::size_t rank = matrix.shape.size();
  const double rows = matrix.elements(rank - 2, rank - 1);
  const double columns = matrix.elements(rank - 1);
  if (rows * columns == 0) return 1;
  const auto below = [&](double diagonal) {  // Row r has r + diagonal + 1 elements, if that is in [0, columns].
    const auto triangle = [](double side) { return side > 0 ? side * (side + 1) / 2 : 0; };
    const auto ramp = [&](double start) { return triangle(start + rows) - triangle(start); };
    return (ramp(diagonal) - ramp(diagonal - columns)) / (rows * columns);
  };
  const double diagonal = std::clamp(static_cast<double>(node.per_axis("diagonal", 0, 0)), -rows, columns);
  return std::clamp(node.name == "tril" ? below(diagonal) : 1 - below(diagonal - 1), 0.0, 1.0);
}

/// True for an operand that only chooses among the others.
bool is_selector(const Node& node, Family family, const Operand& operand) {
  if (family == Family::kGather) return &operand != node.operands.data();
  if (node.name == "copy" || family == Family::kFill) return operand.name == "self";
  return operand.name == "condition" || operand.name == "mask" || operand.name.starts_with("ind");
}

class Follower {
 public:
  Follower(const Graph& graph, Estimate estimate) : graph_(graph), is_least_(estimate == Estimate::kLeast) {
    flow_.buffers.resize(graph.buffer_bytes.size());
    for (const Value& input : graph.inputs) flow_.buffers[input.buffer].dtype = input.dtype;
  }

  Flow follow() && {
    for (const Node& node : graph_.nodes) {
      NodeFlow& step = flow_.nodes.emplace_back();
      for (const Operand& operand : node.operands) {
        Content content = flow_.buffers[operand.value.buffer];
        const double part = part_of_buffer(operand.value);
        // The blanks may all lie in this part.
        if (is_least_ && part > 0 && part < 1) content.density = std::max(1 - ((1 - content.density) / part), 0.0);
        if (operand.constant) content.zero_share = operand.constant->zero;
        step.operands.push_back({content});
      }
      const Family family = rule_of(node).family;
      if (family == Family::kPointwise) apply_masks(node, step);
      step.result = {.dtype = result_dtype(node, family, step),
                     .is_uniform = is_uniform(family, step),
                     .is_computed = is_computed(node, family, step),
                     .density = density(node, family, step),
                     .zero_share = is_least_ ? std::nullopt : zero_share(node, step)};
      for (const Value& result : node.results) store(result, step.result, &result == node.results.data());
    }
    return std::move(flow_);
  }

 private:
  [[nodiscard]] double part_of_buffer(const Value& value) const {
    return Footprint(value).bytes() / std::max(graph_.buffer_bytes[value.buffer], 1.0);
  }

  /// What a mask of unknown content keeps. One that compares floating data is taken to keep everything.
  [[nodiscard]] double unknown_share(const Content& mask) const {
    return !is_least_ || (mask.dtype && is_floating(*mask.dtype)) ? 1 : 0;
  }

  void apply_masks(const Node& node, NodeFlow& step) const {
    for (std::size_t at = 0; at < node.operands.size(); ++at) {
      const Operand& mask = node.operands[at];
      const Content& content = step.operands[at].content;
      const auto keep = [&](std::string_view name, double share) {
        if (const Operand* kept = node.find(name)) step.operands[kept - node.operands.data()].kept_share *= share;
      };
      const double where_false = content.zero_share.value_or(unknown_share(content));
      const double where_true = content.zero_share ? 1 - *content.zero_share : unknown_share(content);
      const bool is_pattern = mask.constant || (!content.dtype && !content.is_uniform);
      const char* other = mask.name == "self" ? "other" : "self";
      if (node.name == "tril" || node.name == "triu") keep("self", triangle_share(node));
      if (node.name == "masked_fill" && mask.name == "mask") keep("self", where_false);
      if (node.name == "where" && mask.name == "condition") {
        keep("self", where_true);
        keep("other", where_false);
      }
      // A factor of 0 throughout is a case's choice of attribute, and no mask.
      if (node.name == "mul" && is_pattern && (where_true > 0 || is_least_)) keep(other, where_true);
      if (node.name == "add" && is_pattern) {
        keep(other, mask.constant ? 1 - mask.constant->minus_infinity : unknown_share(content));
      }
    }
  }

  static bool is_uniform(Family family, const NodeFlow& step) {
    if (family != Family::kPointwise && family != Family::kCopy) return family == Family::kFill;
    return std::ranges::all_of(step.operands, [](const OperandFlow& one) { return one.content.is_uniform; });
  }

  static bool is_computed(const Node& node, Family family, const NodeFlow& step) {
    if (family != Family::kCopy && rule_of(node).steps > 0) return true;
    return family == Family::kProduct || std::ranges::any_of(node.operands, [&](const Operand& operand) {
             return !is_selector(node, family, operand) && step.of(node, operand).content.is_computed;
           });
  }

  /// That of the largest floating operand, so that a small float32 scale does not widen 16-bit data.
  static std::optional<DType> result_dtype(const Node& node, Family family, const NodeFlow& step) {
    std::optional<DType> chosen;
    std::tuple<bool, double, std::size_t> best;
    bool depends_on_inputs = false;
    for (const Operand& operand : node.operands) {
      const std::optional<DType> dtype = step.of(node, operand).content.dtype;
      const bool is_data = !is_selector(node, family, operand);
      depends_on_inputs = depends_on_inputs || (dtype && (is_data || operand.name != "self"));
      if (!dtype || !is_data) continue;
      const std::tuple rank(is_floating(*dtype), Footprint(operand.value).elements(), element_bytes(*dtype));
      if (chosen && rank <= best) continue;
      chosen = dtype;
      best = rank;
    }
    const DType stored = node.results[0].dtype;
    if (!chosen) return depends_on_inputs ? std::optional(is_floating(stored) ? DType::kInt32 : stored) : std::nullopt;
    if (stored == DType::kBool) return chosen;
    const bool only_moves = family != Family::kProduct && rule_of(node).steps == 0;
    const bool holds_it = element_bytes(*chosen) < element_bytes(stored) || *chosen == stored;
    const bool stays_whole = only_moves || (family == Family::kPointwise && is_integer(stored));
    if (holds_it && (is_floating(*chosen) ? is_floating(stored) : stays_whole)) return chosen;
    return stored == DType::kFloat64 ? DType::kFloat32 : stored;
  }

  /// Blanks stay blank through whatever treats elements singly or along a row, as softmax does.
  [[nodiscard]] double density(const Node& node, Family family, const NodeFlow& step) const {
    const double results = node.results[0].elements();
    const bool is_rowwise = node.name.ends_with("softmax");
    if (results == 0 || (family != Family::kPointwise && family != Family::kCopy && !is_rowwise)) return 1;
    const bool is_padding = node.name == "diag_embed" || (is_least_ && node.name == "constant_pad_nd");
    const bool is_joined = node.name == "cat" || node.name == "stack";
    std::vector<double> shares;
    for (const Operand& operand : node.operands) {
      const OperandFlow& flow = step.of(node, operand);
      if (is_selector(node, family, operand) || (!flow.content.dtype && !is_joined)) continue;
      const double share = std::min(flow.content.density, flow.kept_share);
      const double part = operand.value.elements() / results;
      if (is_padding || is_joined) {
        shares.push_back(part * (flow.content.dtype || !is_least_ ? share : 0));
      } else if (node.name == "mul" || family == Family::kCopy || Footprint(operand.value).elements() == results) {
        shares.push_back(share);
      }
    }
    if (shares.empty()) return 1;
    if (is_joined || (node.name == "where" && !is_least_)) {
      return std::min(std::accumulate(shares.begin(), shares.end(), 0.0), 1.0);
    }
    return std::min(node.name == "mul" ? std::ranges::min(shares) : std::ranges::max(shares), 1.0);
  }

  /// Follows a mask that is built from indices, taking them for distinct and unrelated to other masks.
  static std::optional<double> zero_share(const Node& node, const NodeFlow& step) {
    const auto of = [&](const char* name) {
      const Operand* operand = node.find(name);
      return operand == nullptr ? std::nullopt : step.of(node, *operand).content.zero_share;
    };
    if (node.name.find("zero") != std::string::npos && rule_of(node).family == Family::kFill) return 1;
    const std::optional<double> self = of("self");
    const std::optional<double> other = of("other");
    if (!self || node.results[0].dtype != DType::kBool || node.results[0].elements() == 0) return std::nullopt;
    if (node.name == "scatter" && node.arguments.value("value", Json()).is_primitive()) {
      const double set = std::min(node.at("index").elements() / node.results[0].elements(), 1.0);
      const Json value = node.arguments.value("value", Json());
      if (value.is_null()) return std::nullopt;
      return value == false || value == 0 ? *self + ((1 - *self) * set) : *self * (1 - set);
    }
    if (node.name.ends_with("_not")) return 1 - *self;
    if (other && node.name.ends_with("_and")) return 1 - ((1 - *self) * (1 - *other));
    if (other && node.name.ends_with("_or")) return *self * *other;
    return node.name == "_to_copy" || node.name == "clone" ? self : std::nullopt;
  }

  void store(const Value& result, Content content, bool is_first) {
    if (!is_first && content.dtype && !is_floating(result.dtype)) content.dtype = result.dtype;  // Indices.
    Content& held = flow_.buffers[result.buffer];
    if (const double part = part_of_buffer(result); part < 1) {
      const double before = held.dtype ? held.density : 0;
      content.density = is_least_ ? std::max(before - part, 0.0) + (part * content.density) : 1;
      content.dtype = content.dtype ? content.dtype : held.dtype;
      content.is_computed = content.is_computed || held.is_computed;
      content.is_uniform = false;
      content.zero_share.reset();
    }
    held = content;
  }

  const Graph& graph_;
  bool is_least_;
  Flow flow_;
};

}  // namespace

Flow follow_data(const Graph& graph, Estimate estimate) { return Follower(graph, estimate).follow(); }

double stored_bytes(const Value& value, const Content& content) {
  const std::size_t width = std::min(element_bytes(value.dtype), element_bytes(content.dtype.value_or(value.dtype)));
  return Footprint(value).elements() * static_cast<double>(width);
}

}  // namespace cairn::limits
