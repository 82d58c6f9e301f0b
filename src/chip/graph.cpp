#include "chip/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "base/error.h"
#include "base/text.h"

namespace cairn::limits {
namespace {

constexpr int kFormatVersion = 1;
constexpr int kMostNesting = 12;
constexpr double kMostElements = 0x1p56;

void require(bool holds, std::string_view what) {
  if (!holds) throw InputError(fmt::format("the trace is malformed: {}", what));
}

/// Only a dtype's width and whether it is floating matter here, so those that Cairn lacks have a stand-in.
DType dtype_named(const std::string& name) {
  return parse_dtype(name).value_or(name.starts_with("complex") ? DType::kFloat64 : DType::kUInt8);
}

Value read_value(const Json& entry, std::size_t buffers) {
  Value value{entry.at("buffer"), dtype_named(entry.at("dtype")), entry.at("shape"), entry.at("strides"),
              entry.at("offset")};
  require(value.buffer < buffers && value.offset >= 0 && value.shape.size() == value.strides.size(), "a value");
  auto end = static_cast<double>(value.offset);
  for (std::size_t axis = 0; axis < value.shape.size(); ++axis) {
    require(value.shape[axis] >= 0 && value.strides[axis] >= 0, "a negative size or stride");
    end += static_cast<double>(value.shape[axis]) * static_cast<double>(value.strides[axis]);
  }
  require(end <= kMostElements && value.elements() <= kMostElements, "a tensor of more than 2^56 elements");
  return value;
}

std::string plain_name(const std::string& qualified) {
  const std::vector<std::string> parts = split(qualified, '.');
  std::string name = parts.at(0) == "aten" ? parts.at(1) : qualified;
  if (name.ends_with('_') && !name.ends_with("__")) name.pop_back();
  return name;
}

Node read_node(Json& entry, const std::vector<Value>& values) {
  Node node{.name = plain_name(entry.at("op")),
            .is_pointwise = entry.value("kind", "") == "pointwise",
            .arguments = std::move(entry.at("args"))};
  require(node.arguments.is_object(), "an operator's arguments");
  for (const auto& item : node.arguments.items()) {
    const auto add = [&](const Json& argument) {
      if (!argument.contains("$value")) return;
      Operand& operand = node.operands.emplace_back(Operand{item.key(), values.at(argument["$value"])});
      if (!entry.contains("constants") || !entry["constants"].contains(item.key())) return;
      const auto share = [&](const char* of) {
        return std::clamp(entry["constants"][item.key()].at(of).get<double>(), 0.0, 1.0);
      };
      operand.constant = {share("zero"), share("minus_infinity")};
    };
    if (item.value().is_array()) std::ranges::for_each(item.value(), add);
    add(item.value());
  }
  for (const Json& result : entry.at("results")) node.results.push_back(values.at(result));
  return node;
}

}  // namespace

double Value::elements(std::size_t begin, std::size_t end) const {
  double count = 1;
  for (std::size_t axis = begin; axis < std::min(end, shape.size()); ++axis) count *= static_cast<double>(shape[axis]);
  return count;
}

const Operand* Node::find(std::string_view argument) const {
  const auto found = std::ranges::find(operands, argument, &Operand::name);
  return found == operands.end() ? nullptr : &*found;
}

const Value& Node::at(std::string_view argument) const {
  const Operand* operand = find(argument);
  if (operand == nullptr) throw std::out_of_range(fmt::format("{} has no tensor {}", name, argument));
  return operand->value;
}

std::int64_t Node::per_axis(const char* argument, std::size_t axis, std::int64_t otherwise) const {
  const auto found = arguments.find(argument);
  if (found == arguments.end() || found->empty()) return otherwise;
  return found->is_array() ? found->at(std::min(axis, found->size() - 1)) : *found;
}

Graph parse_graph(std::string_view text) try {
  // A parser callback would make long arrays quadratic, so the depth is checked first.
  int depth = 0;
  for (const char c : text) {
    depth += (c == '[' || c == '{' ? 1 : 0) - (c == ']' || c == '}' ? 1 : 0);
    require(depth <= kMostNesting, "its nesting");
  }
  Json root = Json::parse(text);
  require(root.at("version") == kFormatVersion, "its version");
  Graph graph{.buffer_bytes = root.at("buffer_bytes"), .is_real_run = root.value("real_run", false)};
  require(std::ranges::all_of(graph.buffer_bytes, [](double bytes) { return bytes >= 0; }), "a buffer's size");
  std::vector<Value> values;
  for (const Json& entry : root.at("values")) values.push_back(read_value(entry, graph.buffer_bytes.size()));
  for (const Json& entry : root.at("inputs")) graph.inputs.push_back(values.at(entry.at("value")));
  for (const Json& output : root.at("outputs")) graph.outputs.push_back(values.at(output));
  for (Json& entry : root.at("nodes")) {
    if (entry.value("kind", "") != "view" && !entry.at("results").empty()) {
      graph.nodes.push_back(read_node(entry, values));
    }
  }
  return graph;
} catch (const Json::exception& error) {
  throw InputError(fmt::format("the trace is malformed: {:.200}", error.what()));
} catch (const std::out_of_range&) {
  throw InputError("the trace is malformed: it names a value or an operator that is not there");
}

}  // namespace cairn::limits
