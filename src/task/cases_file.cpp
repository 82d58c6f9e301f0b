// Reads cases.yaml.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "task/task_files.h"
#include "task/value_range.h"

namespace cairn::task {
namespace {

constexpr std::size_t kMostRank = 32;
constexpr std::size_t kMostMembers = 1024;
constexpr std::uint64_t kMostElements = std::uint64_t{1} << 40;

Shape read_shape(const YamlNode& node) {
  Shape shape;
  double elements = 1;
  for (const YamlNode& item : node.as_list("a shape such as [2, 3]")) {
    const std::int64_t size = item.as_integer("a whole number as a size");
    if (size < 0) item.fail_expecting("a size of 0 or more");
    elements *= std::max<double>(size, 1);
    shape.push_back(size);
  }
  if (shape.size() > kMostRank) node.fail(fmt::format("a shape has more than {} axes", kMostRank));
  if (elements > kMostElements) node.fail(fmt::format("shape {} has more than 2^40 elements", format_shape(shape)));
  return shape;
}

/// One entry for each input that the case gives.
std::span<const YamlNode> shape_entries(const YamlNode& input_shape) {
  const std::vector<YamlNode>& items = input_shape.as_list("a list with a shape for each input");
  const bool is_flat = !items.empty() && items[0].is_scalar() && !items[0].is_null();
  return is_flat ? std::span(&input_shape, 1) : std::span(items);
}

void read_shapes(const YamlNode& entry, Input& input) {
  if (entry.is_null()) {
    input.kind = Input::Kind::kNull;
  } else if (entry.is_list() && !entry.items.empty() && entry.items[0].is_list()) {
    if (entry.items.size() > kMostMembers) entry.fail(fmt::format("a list of more than {} tensors", kMostMembers));
    input.kind = Input::Kind::kList;
    for (const YamlNode& member : entry.items) input.tensors.push_back({{.shape = read_shape(member)}});
  } else {
    input.kind = Input::Kind::kTensor;
    input.tensors.push_back({{.shape = read_shape(entry)}});
  }
}

void read_dtypes(const YamlNode& dtypes, std::size_t position, Input& input, std::string& unsupported) {
  if (dtypes.is_list() && dtypes.items.empty()) dtypes.fail_expecting("a dtype for each input");
  const YamlNode& entry = dtypes.is_list() ? dtypes.items[std::min(position, dtypes.items.size() - 1)] : dtypes;
  const bool by_member = entry.is_list() && input.kind == Input::Kind::kList;
  if (by_member && entry.items.size() < input.tensors.size()) {
    entry.fail_expecting(fmt::format("{} dtypes, one for each member of '{}'", input.tensors.size(), input.name));
  }
  for (std::size_t i = 0; i < input.tensors.size(); ++i) {
    const YamlNode& name = by_member ? entry.items[i] : entry;
    const std::optional<DType> dtype = read_dtype(name);
    input.tensors[i].type.dtype = dtype.value_or(DType::kUInt8);
    if (!dtype || *dtype > DType::kFloat64) {
      unsupported = name.located(fmt::format("inputs of dtype {} cannot be generated", name.text));
    }
  }
}

void read_inputs(const YamlNode& node, const Task& task, Case& result) {
  const YamlNode& input_shape = node.require("input_shape");
  const std::span<const YamlNode> shapes = shape_entries(input_shape);
  if (shapes.size() > task.inputs.size()) {
    input_shape.fail(fmt::format("{} shapes, but proto.yaml declares {} input{}", shapes.size(), task.inputs.size(),
                                 task.inputs.size() == 1 ? "; a tensor list needs one more pair of brackets" : "s"));
  }
  const YamlNode* ranges = node.find_unless_misspelt("value_range");
  if (ranges != nullptr && ranges->is_map()) {
    result.unsupported = ranges->located("ranges by name cannot be generated; list them in the order of the inputs");
  }
  for (std::size_t i = 0; i < task.inputs.size(); ++i) {
    Input& input = result.inputs.emplace_back(Input{.name = task.inputs[i].name});
    if (i < shapes.size()) read_shapes(shapes[i], input);
    if (input.tensors.empty()) continue;
    read_dtypes(node.require("dtype"), i, input, result.unsupported);
    if (result.unsupported.empty()) apply_range_entry(range_entry(ranges, i), input, result.warnings);
  }
  std::set<std::string> seen;
  std::erase_if(result.warnings, [&](const std::string& warning) { return !seen.insert(warning).second; });
}

Case read_case(const YamlNode& node, const Task& task) {
  Case result;
  result.id = node.require("case_id").as_integer("a whole number as the case id");
  result.note = node.prose("note");
  read_inputs(node, task, result);
  if (const YamlNode* attrs = node.find_unless_misspelt("attrs"); attrs != nullptr) {
    if (!attrs->is_map()) attrs->fail_expecting("a map of attrs");
    for (const YamlNode& key : attrs->keys) {
      // What a decimal comma leaves behind, in {scale: 1,5}.
      if (parse_float(key.text) && !key.is(YamlScalar::Type::kString)) key.fail_expecting("an attr's name");
    }
    result.attrs = attrs->to_json();
  }
  return result;
}

}  // namespace

std::vector<Case> read_cases(const YamlNode& document, const Task& task) {
  const YamlNode& list = document.require("cases");
  std::vector<Case> cases;
  std::map<std::int64_t, int> line_of_id;
  for (const YamlNode& node : list.as_list("a list of cases")) {
    cases.push_back(read_case(node, task));
    const YamlNode& id = node.require("case_id");
    if (const auto [first, is_new] = line_of_id.emplace(cases.back().id, id.line); !is_new) {
      id.fail(fmt::format("case id {} is already used on line {}", first->first, first->second));
    }
  }
  if (cases.empty()) list.fail("a task needs a case");
  return cases;
}

}  // namespace cairn::task
