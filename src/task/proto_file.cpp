// Reads proto.yaml.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "task/case_attrs.h"
#include "task/lookalikes.h"
#include "task/spelling.h"
#include "task/task_files.h"

namespace cairn::task {
namespace {

using Type = YamlScalar::Type;

constexpr auto kOperatorKeys =
    std::to_array<std::string_view>({"name", "category", "difficulty", "description", "formula", "schema", "inputs",
                                     "outputs", "precision_thresholds"});
constexpr auto kTensorKeys =
    std::to_array<std::string_view>({"name", "description", "dtype", "compare", "index_gather"});
constexpr auto kCheckKeys = std::to_array<std::string_view>({"compare", "index_gather"});
constexpr auto kThresholdKeys = std::to_array<std::string_view>({"precision_thresholds"});
constexpr auto kGatherKeys = std::to_array<std::string_view>(
    {"input", "dim", "dim_attr", "value_output", "value_reduce", "value_reference", "keepdim_attr"});
constexpr auto kChipOnlyDtypes =
    std::to_array<std::string_view>({"hifloat8", "hifloat32", "float8_e8m0", "float4_e1m2", "float4_e2m1", "int4",
                                     "uint4", "qint8", "quint8", "qint32", "complex32", "complex64", "complex128"});

std::vector<std::string> dtype_names() {
  std::vector<std::string> names;
  for (int i = 0; i <= static_cast<int>(DType::kFloat64); ++i) names.emplace_back(dtype_name(static_cast<DType>(i)));
  return names;
}

bool is_chip_only(std::string_view dtype) {
  return std::ranges::count(kChipOnlyDtypes, replace_all(to_lower(trim(dtype)), "torch.", "")) != 0;
}

/// The name among `specs` that `name` means, as it is spelt there.
std::string name_among(const std::vector<TensorSpec>& specs, const YamlNode& name, std::string_view what) {
  if (std::ranges::count(specs, name.as_text(what), &TensorSpec::name) != 0) return name.text;
  const auto folded = [](const TensorSpec& spec) { return fold_name(spec.name); };
  if (std::ranges::count(specs, fold_name(name.text), folded) != 1) name.fail_expecting(what);
  return std::ranges::find(specs, fold_name(name.text), folded)->name;
}

bool read_flag(const YamlNode& node) {
  if (!node.is(Type::kBool)) node.fail_expecting("true or false");
  return node.scalar.integer != 0;
}

IndexGather read_index_gather(const YamlNode& node, const Task& task, const AttrReader& schema) {
  for (const YamlNode& key : node.keys) {
    if (std::ranges::count(kGatherKeys, key.text) != 0) continue;
    key.fail(fmt::format("index_gather has no such key. {}",
                         suggest_name(key.text.substr(0, 64), {kGatherKeys.begin(), kGatherKeys.end()})));
  }
  const auto attr = [&](std::string_view key) -> std::string {
    const YamlNode* name = node.find(key);
    if (name == nullptr) return "";
    const Parameter* parameter = schema.parameter(name->as_text("an attr's name"));
    if (parameter == nullptr || parameter->is_tensor()) name->fail_expecting("the name of an attr in the schema");
    return parameter->name;
  };
  IndexGather gather{.input = name_among(task.inputs, node.require("input"), "the name of an input"),
                     .dim_attr = attr("dim_attr"),
                     .keepdim_attr = attr("keepdim_attr")};
  if (const Parameter* input = schema.parameter(gather.input); input != nullptr && input->is_list()) {
    node.require("input").fail("indices cannot point into a list of tensors");
  }
  if (const YamlNode* name = node.find("value_output"); name != nullptr) {
    gather.value_output = name_among(task.outputs, *name, "the name of an output");
  }
  if (const YamlNode* name = node.find("value_reduce"); name != nullptr) {
    gather.value_reduce = to_lower(name->as_text("amax or amin"));
  }
  const YamlNode* dim = node.find("dim");
  if ((dim == nullptr) == gather.dim_attr.empty()) node.fail("index_gather needs exactly one of 'dim' and 'dim_attr'");
  if (dim != nullptr) gather.dim = read_whole_number(*dim, "a whole number (an attr's name goes under 'dim_attr')");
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

/// Declared dtypes are free text, but one that is nearly a known name is a slip: it would narrow the strict check.
void read_declared_dtypes(const YamlNode& node, std::vector<std::string>& dtypes) {
  for (const std::string& piece : split(replace_lookalikes(node.as_text("a dtype")), ',')) {
    const std::string name(trim(piece));
    if (name.empty()) continue;
    const std::optional<DType> dtype = parse_dtype(name);
    dtypes.emplace_back(dtype ? dtype_name(*dtype) : name);
    if (dtype || is_chip_only(name) || name.size() > 16) continue;
    const std::optional<std::string> meant = closest_name(name, dtype_names());
    const auto bits = [](const std::string& text) { return text.substr(text.find_last_not_of("0123456789") + 1); };
    if (meant && !bits(name).empty() && bits(name) == bits(*meant)) {
      node.fail(fmt::format("unknown dtype '{}'. Did you mean {}?", name, *meant));
    }
  }
}

TensorSpec read_spec(const YamlNode& node) {
  TensorSpec spec{.name = read_name(node.require("name"), "a name"), .description = node.prose("description")};
  if (const YamlNode* dtypes = node.find("dtype"); dtypes != nullptr) {
    if (!dtypes->is_list()) read_declared_dtypes(*dtypes, spec.dtypes);
    for (const YamlNode& dtype : dtypes->items) read_declared_dtypes(dtype, spec.dtypes);
  }
  if (const YamlNode* compare = node.find_unless_misspelt("compare"); compare != nullptr)
    spec.compare = read_flag(*compare);
  refuse_keys(node, kThresholdKeys, "directly under 'operator'");
  return spec;
}

std::vector<YamlNode> tensor_entries(const YamlNode& list) {
  constexpr std::size_t kMostTensors = 256;
  if (list.items.size() > kMostTensors) list.fail(fmt::format("more than {} tensors", kMostTensors));
  std::vector<YamlNode> entries;
  for (const YamlNode& node : list.as_list("a list of tensors")) entries.push_back(respell_keys(node, kTensorKeys));
  return entries;
}

void add_spec(const YamlNode& node, TensorSpec spec, std::vector<TensorSpec>& specs) {
  if (std::ranges::count(specs, spec.name, &TensorSpec::name) != 0) {
    node.fail(fmt::format("two tensors are named '{}'", spec.name));
  }
  specs.push_back(std::move(spec));
}

void read_inputs(const YamlNode& list, const AttrReader& schema, Task& task) {
  // A schema that leaves out types is a sketch, whose names need not be the reference's.
  const bool is_exact = std::ranges::count(task.schema.parameters, "", &Parameter::type) == 0;
  for (const YamlNode& node : tensor_entries(list)) {
    refuse_keys(node, kCheckKeys, "on an output");
    TensorSpec spec = read_spec(node);
    if (const Parameter* parameter = schema.parameter(spec.name); parameter != nullptr) {
      spec.name = parameter->name;
    } else if (is_exact) {
      std::vector<std::string> tensors;
      for (const Parameter& each : task.schema.parameters) {
        if (each.is_tensor()) tensors.push_back(each.name);
      }
      node.require("name").fail_expecting(fmt::format("an input that the schema has ({})", join(tensors, ", ")));
    }
    add_spec(node, std::move(spec), task.inputs);
  }
}

void read_outputs(const YamlNode& list, const AttrReader& schema, Task& task) {
  const std::vector<YamlNode> entries = tensor_entries(list);
  if (entries.empty()) list.fail("an operator needs an output");
  for (const YamlNode& node : entries) add_spec(node, read_spec(node), task.outputs);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    // A bare `true` occurs in published tasks. It names no input, so there is nothing to check.
    const YamlNode* rule = entries[i].find_unless_misspelt("index_gather");
    if (rule == nullptr || rule->is(Type::kBool)) continue;
    const IndexGather gather = read_index_gather(respell_keys(*rule, kGatherKeys), task, schema);
    if (gather.value_output == task.outputs[i].name) rule->fail("'value_output' names the indices themselves");
    task.outputs[i].index_gather = gather;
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
  const std::string text = replace_lookalikes(name.as_text("a dtype"));
  if (const auto dtype = parse_dtype(text)) return dtype;
  if (is_chip_only(text)) return std::nullopt;
  name.fail_expecting(fmt::format("a dtype ({})", join(dtype_names(), ", ")));
}

Task read_proto(const YamlNode& document) {
  const YamlNode top = respell_keys(document, std::to_array<std::string_view>({"operator"}));
  const YamlNode node = respell_keys(top.require("operator"), kOperatorKeys);
  refuse_keys(top, kThresholdKeys, "under 'operator'");
  refuse_keys(node, kCheckKeys, "on an output");
  Task task;
  task.name = read_name(node.require("name"), "an operator's name");
  task.category = node.prose("category");
  task.description = node.prose("description");
  task.formula = node.prose("formula");
  const std::string difficulty = to_lower(node.prose("difficulty"));
  if (difficulty.size() == 2 && difficulty[0] == 'l' && difficulty[1] >= '1' && difficulty[1] <= '9') {
    task.level = difficulty[1] - '0';
  }

  const YamlNode& schema = node.require("schema");
  const std::string signature = replace_lookalikes(schema.as_text("a signature"));
  try {
    task.schema = parse_schema(signature);
  } catch (const InputError& error) {
    schema.fail(fmt::format("schema: {}", error.what()));
  }

  const AttrReader parameters(task.schema);
  read_inputs(node.require("inputs"), parameters, task);
  read_outputs(node.require("outputs"), parameters, task);
  if (const YamlNode* thresholds = node.find_unless_misspelt("precision_thresholds"); thresholds != nullptr) {
    task.thresholds = read_thresholds(*thresholds);
  }
  return task;
}

}  // namespace cairn::task
