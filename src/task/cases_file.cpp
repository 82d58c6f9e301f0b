// Reads cases.yaml.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "base/error.h"
#include "base/text.h"
#include "task/case_attrs.h"
#include "task/spelling.h"
#include "task/task_files.h"
#include "task/value_range.h"

namespace cairn::task {
namespace {

constexpr std::size_t kMostCases = 10'000;
constexpr std::size_t kMostRank = 32;
constexpr std::size_t kMostMembers = 1024;
constexpr std::uint64_t kMostElements = std::uint64_t{1} << 40;

Shape read_shape(const YamlNode& node, std::vector<std::string>& warnings) {
  Shape shape;
  double elements = 1;
  for (const YamlNode& item : node.as_list("a shape such as [2, 3]")) {
    // What a thousands separator leaves behind, in [1,024].
    if (item.text.size() > 1 && item.text[0] == '0' && item.text.find_first_not_of("0123456789") == std::string::npos) {
      item.fail_expecting("a size with no leading zero and no comma between its thousands");
    }
    const std::int64_t size = read_whole_number(item, "a whole number as a size");
    if (size < 0) item.fail_expecting("a size of 0 or more");
    elements *= std::max<double>(size, 1);
    shape.push_back(size);
  }
  if (const YamlNode* rest = find_uneven_comma(node); rest != nullptr && rest->text.size() == 3) {
    warnings.push_back(rest->located(fmt::format("{} is an axis of its own, not the rest of a size", rest->text)));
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

void read_shapes(const YamlNode& entry, Input& input, std::vector<std::string>& warnings) {
  if (entry.is_null()) {
    input.kind = Input::Kind::kNull;
  } else if (entry.is_list() && !entry.items.empty() && entry.items[0].is_list()) {
    if (entry.items.size() > kMostMembers) entry.fail(fmt::format("a list of more than {} tensors", kMostMembers));
    input.kind = Input::Kind::kList;
    for (const YamlNode& member : entry.items) input.tensors.push_back({{.shape = read_shape(member, warnings)}});
  } else {
    input.kind = Input::Kind::kTensor;
    input.tensors.push_back({{.shape = read_shape(entry, warnings)}});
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

/// Entries past the last input are harmless only if they repeat its own.
void warn_of_surplus(const YamlNode* list, std::string_view what, std::size_t inputs,
                     std::vector<std::string>& warnings) {
  if (list == nullptr || !list->is_list() || inputs == 0) return;
  for (std::size_t i = inputs; i < list->items.size(); ++i) {
    if (list->items[i].is_null() || list->items[i].to_json() == list->items[inputs - 1].to_json()) continue;
    warnings.push_back(list->items[i].located(
        fmt::format("this {} is ignored, since proto.yaml declares {} input{}", what, inputs, inputs == 1 ? "" : "s")));
    return;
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
    if (i < shapes.size()) read_shapes(shapes[i], input, result.warnings);
    if (input.tensors.empty()) continue;
    read_dtypes(node.require("dtype"), i, input, result.unsupported);
    if (result.unsupported.empty()) apply_range_entry(range_entry(ranges, i), input, result.warnings);
  }
  warn_of_surplus(node.find("dtype"), "dtype", task.inputs.size(), result.warnings);
  if (range_entry(result.unsupported.empty() ? ranges : nullptr, 0) != ranges) {
    warn_of_surplus(ranges, "range", task.inputs.size(), result.warnings);
  }
}

/// These are no errors, since an input hook may still put things right.
void warn_of_inputs_unlike_schema(const YamlNode& input_shape, const AttrReader& schema, Case& result) {
  for (const Input& input : result.inputs) {
    const Parameter* parameter = schema.parameter(input.name);
    if (parameter == nullptr || !parameter->is_tensor()) continue;
    std::string_view given;
    if (!input.tensors.empty()) {
      const bool is_list = input.kind == Input::Kind::kList;
      if (is_list != parameter->is_list()) given = is_list ? "a list of tensors" : "one tensor";
    } else if (!parameter->is_optional() && !parameter->default_value && !result.attrs.contains(input.name)) {
      given = "no shape";
    }
    if (given.empty()) continue;
    result.warnings.push_back(
        input_shape.located(fmt::format("'{}' is given {}, but its type is {}", input.name, given, parameter->type)));
  }
}

/// A case may carry further keys, unless one seems to hold what the case lacks.
void check_other_keys(const YamlNode& node, const AttrReader& schema, std::vector<std::string>& warnings) {
  const bool is_complete = node.find("attrs") != nullptr && node.find("value_range") != nullptr;
  for (std::size_t i = 0; i < node.keys.size(); ++i) {
    const YamlNode& key = node.keys[i];
    const YamlNode& value = node.items[i];
    if (std::ranges::count(kCaseKeys, key.text) != 0) continue;
    if (const Parameter* parameter = schema.parameter(key.text); parameter != nullptr && !parameter->is_tensor()) {
      key.fail(fmt::format("'{}' belongs under 'attrs'", key.text));
    }
    if (!is_complete && (!value.is_scalar() || value.text.starts_with('[') || value.text.starts_with('{'))) {
      warnings.push_back(value.located(fmt::format("'{}' is ignored; a case has 'value_range' and 'attrs'", key.text)));
    }
  }
}

void replace_python_none(YamlNode& node) {
  if (is_python_none(node)) node.scalar = {};
  if (node.is_map()) return;  // What None means in attrs depends on the schema.
  for (YamlNode& item : node.items) replace_python_none(item);
}

YamlNode respell_case(const YamlNode& written) {
  YamlNode node = respell_keys(written, kCaseKeys);
  for (std::size_t i = 0; i < node.keys.size(); ++i) replace_python_none(node.items[i]);
  return node;
}

Case read_case(const YamlNode& node, const Task& task, const AttrReader& schema) {
  Case result;
  result.id = read_whole_number(node.require("case_id"), "a whole number as the case id");
  result.note = node.prose("note");
  if (const std::string name = replace_all(fold_name(node.prose("operator")), ".", "");
      !name.empty() && name != replace_all(fold_name(task.name), ".", "") && name != fold_name(task.schema.function)) {
    const YamlNode& other = node.require("operator");
    result.warnings.push_back(other.located(fmt::format("this case is for '{}', not {}", other.text, task.name)));
  }
  read_inputs(node, task, result);
  if (const YamlNode* attrs = node.find_unless_misspelt("attrs"); attrs != nullptr) {
    result.attrs = schema.read(*attrs, result.warnings);
  }
  check_other_keys(node, schema, result.warnings);
  warn_of_inputs_unlike_schema(node.require("input_shape"), schema, result);
  std::set<std::string> seen;
  std::erase_if(result.warnings, [&](const std::string& warning) { return !seen.insert(warning).second; });
  return result;
}

}  // namespace

std::vector<Case> read_cases(const YamlNode& document, const Task& task) {
  const YamlNode top = respell_keys(document, std::to_array<std::string_view>({"cases"}));
  const YamlNode& list = top.require("cases");
  if (list.items.size() > kMostCases) list.fail(fmt::format("more than {} cases", kMostCases));
  // A key up here may hold an anchor for the cases below it. After them, it has lost its indentation.
  YamlNode after{.keys = top.keys};
  std::erase_if(after.keys, [&](const YamlNode& key) { return key.line <= list.line; });
  refuse_keys(after, std::to_array<std::string_view>({"case_id", "input_shape", "dtype", "value_range", "attrs"}),
              "in a case; indent it");

  const AttrReader schema(task.schema);
  std::vector<Case> cases;
  std::map<std::int64_t, int> line_of_id;
  for (const YamlNode& written : list.as_list("a list of cases")) {
    const YamlNode node = respell_case(written);
    cases.push_back(read_case(node, task, schema));
    const YamlNode& id = node.require("case_id");
    if (const auto [first, is_new] = line_of_id.emplace(cases.back().id, id.line); !is_new) {
      id.fail(fmt::format("case id {} is already used on line {}", first->first, first->second));
    }
  }
  if (cases.empty()) list.fail("a task needs a case");
  return cases;
}

}  // namespace cairn::task
