#include "sketch/design/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/json.h"
#include "sketch/functions.h"
#include "sketch/host_functions.h"
#include "sketch/text.h"

namespace cairn::sketch::designing {
namespace {

constexpr int kTraceVersion = 1;
constexpr std::size_t kMostNodes = 2000;  // The designer recurses over them.

struct OpForm {
  std::string_view name;
  std::size_t arguments;  ///< Of a map, its function decides.
  const char* expr_key;
};

/// In the order of Node::Op.
constexpr auto kOpForms = std::to_array<OpForm>({
    {"input", 0, "parameter"},
    {"scalar", 0, "value"},
    {"cast", 1, nullptr},
    {"map", 0, nullptr},
    {"reduce", 1, "axes"},
    {"scan", 1, "axes"},
    {"position", 1, "axes"},
    {"arange", 0, "size"},
    {"view", 1, nullptr},
    {"gather", 2, nullptr},
    {"matmul", 2, nullptr},
    {"assemble", 0, "shape"},
    {"routine", 0, "shape"},
});

void expect(bool holds, std::string_view cause) {
  if (!holds) throw InputError(fmt::format("the trace is damaged: {}", cause));
}

Expr read_expr(const Json& text) { return parse_expression(text.get<std::string>()); }

NodeId read_id(const Json& number, std::size_t known) {
  expect(number.is_number_unsigned() && number.get<NodeId>() < known, "it names a node before that exists");
  return number.get<NodeId>();
}

View read_call(const Json& entry) {
  View view{.function = entry.at("function")};
  for (const Json& argument : entry.value("with", Json::array())) view.with.push_back(read_expr(argument));
  return view;
}

View read_view(const Json& entry) {
  View view = read_call(entry);
  const HostFunction* function = find_host_function(view.function, view.with.size() + 1);
  if (function == nullptr || function->gives != HostType::kTensor || !function->routine.empty())
    throw NotSupportedError("the view " + view.function);
  return view;
}

Part read_part(const Json& entry, std::size_t known) {
  Part part{.value = read_id(entry.at("value"), known), .combine = entry.value("combine", "")};
  for (const Json& view : entry.value("views", Json::array())) part.views.push_back(read_view(view));
  if (!entry.value("index", Json()).is_null()) {
    part.index = read_id(entry["index"], known);
    part.axes = read_expr(entry.at("axes"));
  }
  expect(part.combine.empty() || find_function(part.combine) != nullptr, "a scatter combines in no known way");
  return part;
}

Node read_node(const Json& entry, std::size_t known) {
  const std::string op = entry.at("op");
  const auto* const form = std::ranges::find(kOpForms, op, &OpForm::name);
  if (form == kOpForms.end()) throw NotSupportedError("the primitive " + op);
  const std::optional<Element> element = element_named(entry.at("type").get<std::string>());
  expect(element.has_value(), "a node has no known type");

  Node node{.op = static_cast<Node::Op>(form - kOpForms.begin()),
            .element = *element,
            .dtype = read_expr(entry.at("dtype")),
            .name = entry.value("name", ""),
            .examples = entry.at("shapes")};
  for (const Json& argument : entry.value("args", Json::array())) node.arguments.push_back(read_id(argument, known));
  for (const Json& part : entry.value("parts", Json::array())) node.parts.push_back(read_part(part, known));
  if (form->expr_key != nullptr) node.expr = read_expr(entry.at(form->expr_key));

  std::size_t due = form->arguments;
  if (node.op == Node::Op::kView) {
    node.view = read_view(entry);
  } else if (node.op == Node::Op::kRoutine) {
    node.view = read_call(entry);
    const HostFunction* function = find_host_function(node.view.function, node.view.with.size());
    if (function == nullptr || function->routine.empty()) throw NotSupportedError("the routine " + node.view.function);
    if (entry.contains("result")) node.result = entry["result"].get<std::int64_t>();
    due = node.arguments.size();
  } else if (node.op == Node::Op::kMap || node.op == Node::Op::kReduce || node.op == Node::Op::kScan) {
    node.function = entry.at("function");
    const Function* function = find_function(node.function);
    if (node.op == Node::Op::kMap ? function == nullptr : find_fold(node.function) == nullptr) {
      throw NotSupportedError("the primitive " + node.function);
    }
    if (node.op == Node::Op::kMap) due = function->arity;
  }
  expect(node.arguments.size() == due, "a " + op + " has the wrong number of operands");
  return node;
}

Path read_path(const Json& entry) {
  Path path;
  if (entry.at("nodes").size() > kMostNodes)
    throw NotSupportedError(fmt::format("a graph of more than {} primitives", kMostNodes));
  for (const Json& node : entry["nodes"]) path.nodes.push_back(read_node(node, path.nodes.size()));
  for (const Json& guard : entry.value("guards", Json::array()))
    path.guards.push_back({read_expr(guard.at("test")), guard.at("holds")});
  if (entry.contains("raises")) {
    path.raises = entry["raises"];
    return path;
  }
  for (const Json& output : entry.at("outputs")) path.outputs.push_back(read_id(output, path.nodes.size()));
  expect(!path.outputs.empty(), "a path has no output");
  return path;
}

}  // namespace

Expr View::of(Expr tensor) const {
  Expr result = call(function, with);
  result.arguments.insert(result.arguments.begin(), std::move(tensor));
  return result;
}

bool View::is_reshape() const {
  return merges_axes() || function == "unflatten" || function == "squeeze" || function == "unsqueeze";
}

Trace parse_trace(std::string_view text) try {
  const Json root = Json::parse(text);
  expect(root.at("version") == kTraceVersion, "it has another version");
  if (root.contains("refusal")) throw NotSupportedError(root["refusal"].get<std::string>());
  Trace trace{.name = root.at("name")};
  for (const Json& entry : root.at("parameters")) {
    HostParameter parameter{
        .name = entry.at("name"), .type = entry.at("type"), .is_optional = entry.value("optional", false)};
    if (!entry.value("default", Json()).is_null()) parameter.default_value = read_expr(entry["default"]);
    trace.parameters.push_back(std::move(parameter));
  }
  for (const Json& path : root.at("paths")) trace.paths.push_back(read_path(path));
  expect(!trace.paths.empty(), "it has no path");
  return trace;
} catch (const Json::exception& error) {
  throw InputError(fmt::format("the trace is damaged: {}", error.what()));
}

}  // namespace cairn::sketch::designing
