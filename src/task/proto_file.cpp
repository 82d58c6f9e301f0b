// Reads proto.yaml.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "task/task_files.h"

namespace cairn::task {
namespace {

using Type = YamlScalar::Type;

bool declares(const std::vector<TensorSpec>& specs, const std::string& name) {
  return std::ranges::count(specs, name, &TensorSpec::name) != 0;
}

bool read_flag(const YamlNode& node) {
  if (!node.is(Type::kBool)) node.fail_expecting("true or false");
  return node.scalar.integer != 0;
}

IndexGather read_index_gather(const YamlNode& node) {
  const auto name = [&](std::string_view key) {
    const YamlNode* value = node.find(key);
    return value != nullptr ? value->as_text("a name") : "";
  };
  IndexGather gather{.input = node.require("input").as_text("an input's name"),
                     .dim_attr = name("dim_attr"),
                     .value_output = name("value_output"),
                     .value_reduce = name("value_reduce"),
                     .keepdim_attr = name("keepdim_attr")};
  const YamlNode* dim = node.find("dim");
  if ((dim == nullptr) == gather.dim_attr.empty()) node.fail("index_gather needs exactly one of 'dim' and 'dim_attr'");
  if (dim != nullptr) gather.dim = dim->as_integer("a whole number (an attr's name goes under 'dim_attr')");
  if (const YamlNode* flag = node.find("value_reference"); flag != nullptr) gather.value_reference = read_flag(*flag);
  const std::array targets = {!gather.value_output.empty(), !gather.value_reduce.empty(), gather.value_reference};
  if (std::ranges::count(targets, true) != 1) {
    node.fail("index_gather needs exactly one of 'value_output', 'value_reduce' and 'value_reference'");
  }
  if (!gather.value_reduce.empty() && gather.value_reduce != "amax" && gather.value_reduce != "amin") {
    node.require("value_reduce").fail_expecting("amax or amin");
  }
  return gather;
}

TensorSpec read_spec(const YamlNode& node) {
  TensorSpec spec{.name = node.require("name").as_text("a name"), .description = node.prose("description")};
  if (const YamlNode* dtypes = node.find("dtype"); dtypes != nullptr) {
    if (!dtypes->is_list()) spec.dtypes.push_back(dtypes->as_text("a list of dtypes"));
    for (const YamlNode& dtype : dtypes->items) spec.dtypes.push_back(dtype.as_text("a dtype"));
  }
  if (const YamlNode* compare = node.find("compare"); compare != nullptr) spec.compare = read_flag(*compare);
  // A bare `true` occurs in published tasks. It names no input, so there is nothing to check.
  const YamlNode* gather = node.find_unless_misspelt("index_gather");
  if (gather != nullptr && !gather->is(Type::kBool)) spec.index_gather = read_index_gather(*gather);
  return spec;
}

std::vector<TensorSpec> read_specs(const YamlNode& list) {
  constexpr std::size_t kMostTensors = 256;
  if (list.items.size() > kMostTensors) list.fail(fmt::format("more than {} tensors", kMostTensors));
  std::vector<TensorSpec> specs;
  for (const YamlNode& node : list.as_list("a list of tensors")) {
    TensorSpec spec = read_spec(node);
    if (declares(specs, spec.name)) node.fail(fmt::format("two tensors are named '{}'", spec.name));
    specs.push_back(std::move(spec));
  }
  return specs;
}

void check_index_gathers(const Task& task, const YamlNode& outputs) {
  for (std::size_t i = 0; i < task.outputs.size(); ++i) {
    const std::optional<IndexGather>& gather = task.outputs[i].index_gather;
    if (!gather) continue;
    const YamlNode& node = outputs.items[i].require("index_gather");
    if (!declares(task.inputs, gather->input)) node.require("input").fail_expecting("the name of an input");
    if (!gather->value_output.empty() && !declares(task.outputs, gather->value_output)) {
      node.require("value_output").fail_expecting("the name of an output");
    }
  }
}

std::map<DType, double> read_thresholds(const YamlNode& map) {
  if (!map.is_map()) map.fail_expecting("a map from dtype to threshold");
  std::map<DType, double> thresholds;
  for (std::size_t i = 0; i < map.keys.size(); ++i) {
    const YamlNode& value = map.items[i];
    const bool is_number = value.is(Type::kInteger) || value.is(Type::kFloat);
    const double threshold = is_number ? value.scalar.number : parse_float(value.text).value_or(-1);
    if (!std::isfinite(threshold) || threshold < 0) value.fail_expecting("a threshold of 0 or more");
    const std::optional<DType> dtype = read_dtype(map.keys[i]);
    if (dtype && !thresholds.emplace(*dtype, threshold).second) {
      map.keys[i].fail(fmt::format("a second threshold for {}", dtype_name(*dtype)));
    }
  }
  return thresholds;
}

}  // namespace

std::optional<DType> read_dtype(const YamlNode& name) {
  const std::string text = to_lower(name.as_text("a dtype"));
  if (const auto dtype = parse_dtype(text)) return dtype;
  constexpr std::array kChipOnly = {"hifloat8",    "hifloat32", "float8_e8m0", "float4_e1m2",
                                    "float4_e2m1", "int4",      "complex64",   "complex128"};
  if (std::ranges::find(kChipOnly, text) != kChipOnly.end()) return std::nullopt;
  std::vector<std::string> names;
  for (int i = 0; i <= static_cast<int>(DType::kFloat64); ++i) names.emplace_back(dtype_name(static_cast<DType>(i)));
  name.fail_expecting(fmt::format("a dtype ({})", join(names, ", ")));
}

Task read_proto(const YamlNode& document) {
  const YamlNode& node = document.require("operator");
  Task task;
  task.name = node.require("name").as_text("the operator's name");
  task.category = node.prose("category");
  task.description = node.prose("description");
  task.formula = node.prose("formula");
  const std::string difficulty = to_lower(node.prose("difficulty"));
  if (difficulty.size() == 2 && difficulty[0] == 'l' && difficulty[1] >= '1' && difficulty[1] <= '9') {
    task.level = difficulty[1] - '0';
  }

  const YamlNode& schema = node.require("schema");
  const std::string& signature = schema.as_text("a signature");
  try {
    task.schema = parse_schema(signature);
  } catch (const InputError& error) {
    schema.fail(fmt::format("schema: {}", error.what()));
  }

  task.inputs = read_specs(node.require("inputs"));
  const YamlNode& outputs = node.require("outputs");
  task.outputs = read_specs(outputs);
  if (task.outputs.empty()) outputs.fail("an operator needs an output");
  check_index_gathers(task, outputs);
  if (const YamlNode* thresholds = node.find_unless_misspelt("precision_thresholds"); thresholds != nullptr) {
    task.thresholds = read_thresholds(*thresholds);
  }
  return task;
}

}  // namespace cairn::task
