#include "eval/starter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "eval/source_tool.h"

namespace cairn::eval {
namespace {

using Texts = std::map<std::string, std::string>;

constexpr const char* kPackageFile = "cann_bench/__init__.py";

fs::path example_folder() { return installation_root() / "examples" / "submission"; }

fs::path operator_folder(const std::string& function) { return fs::path("csrc") / "ops" / function; }

bool is_word_character(unsigned char c) { return (c < 0x80 && std::isalnum(c) != 0) || c == '_'; }

/// These names go into C++, Python and paths as they are.
bool is_plain_name(const std::string& name) {
  static const std::vector<std::string> keywords = split(
      "False None True and as assert async await break class continue def del elif else except finally for from "
      "global if import in is lambda nonlocal not or pass raise return try while with yield",
      ' ');
  constexpr std::size_t kMostLength = 128;
  const bool is_word = !name.empty() && name.size() <= kMostLength && std::ranges::all_of(name, is_word_character) &&
                       std::isdigit(static_cast<unsigned char>(name[0])) == 0;
  return is_word && std::ranges::count(keywords, name) == 0;
}

void check_name(const task::Task& task, const std::string& name, bool is_function) {
  if (is_function ? !is_function_name(name) : !is_plain_name(name)) {
    throw InputError(fmt::format("{}: schema: {} cannot name a {} of a submission",
                                 (task.folder / "proto.yaml").string(), dump_json(name),
                                 is_function ? "function" : "parameter"));
  }
}

std::string cpp_type(const task::Task& task, const task::Parameter& parameter) {
  static const Texts types = {
      {"Tensor", "const at::Tensor&"},
      {"Tensor?", "const std::optional<at::Tensor>&"},
      {"Tensor[]", "at::TensorList"},
      {"Tensor[]?", "std::optional<at::TensorList>"},
      {"int", "int64_t"},
      {"int?", "std::optional<int64_t>"},
      {"int[]", "at::IntArrayRef"},
      {"int[]?", "at::OptionalIntArrayRef"},
      {"float", "double"},
      {"float?", "std::optional<double>"},
      {"float[]", "at::ArrayRef<double>"},
      {"float[]?", "std::optional<at::ArrayRef<double>>"},
      {"bool", "bool"},
      {"bool?", "std::optional<bool>"},
      {"str", "std::string_view"},
      {"str?", "std::optional<std::string_view>"},
  };
  const auto found = types.find(parameter.type);
  if (found == types.end()) {
    throw NotSupportedError(fmt::format("{}: schema: cannot write a starter for parameter {}, of type {}",
                                        (task.folder / "proto.yaml").string(), parameter.name,
                                        dump_json(parameter.type)));
  }
  return found->second;
}

/// `value` as PyTorch's schemas spell it. Empty if it does not suit `type`, or would need escapes.
std::optional<std::string> schema_literal(const Json& value, std::string_view type) {
  if (type.ends_with('?')) return value.is_null() ? "None" : schema_literal(value, type.substr(0, type.size() - 1));
  if (type.ends_with("[]") && value.is_array()) {
    std::vector<std::string> items;
    for (const Json& item : value) {
      const std::optional<std::string> literal = schema_literal(item, type.substr(0, type.size() - 2));
      if (!literal) return std::nullopt;
      items.push_back(*literal);
    }
    return "[" + join(items, ", ") + "]";
  }
  if (type == "bool" && value.is_boolean()) return value.get<bool>() ? "True" : "False";
  if (type == "int" && value.is_number_integer()) return dump_json(value);
  if (type == "float" && value.is_number()) return dump_json(value.get<double>());
  if (type == "str" && value.is_string() && std::ranges::all_of(value.get<std::string>(), is_word_character)) {
    return "'" + value.get<std::string>() + "'";
  }
  return std::nullopt;
}

/// "exp(Tensor x, float base=-1.0)". A default that PyTorch would refuse is left out; the harness passes it anyway.
std::string signature(const task::Schema& schema) {
  std::vector<std::string> pieces;
  bool required_one_follows = false;
  for (std::size_t i = schema.parameters.size(); i-- > 0;) {
    const task::Parameter& parameter = schema.parameters[i];
    std::optional<std::string> literal;
    if (parameter.default_value && !required_one_follows) {
      literal = schema_literal(*parameter.default_value, parameter.type);
    }
    required_one_follows = !literal && !parameter.keyword_only;
    pieces.push_back(parameter.type + " " + parameter.name + (literal ? "=" + *literal : ""));
    if (parameter.keyword_only && (i == 0 || !schema.parameters[i - 1].keyword_only)) pieces.emplace_back("*");
  }
  std::ranges::reverse(pieces);
  return fmt::format("{}({})", schema.function, join(pieces, ", "));
}

/// What replaces each @NAME@ in the templates. Of the task's text it holds only checked names and plain literals.
Texts template_values(const task::Task& task) {
  const task::Schema& schema = task.schema;
  check_name(task, schema.function, true);
  const task::Parameter* first = nullptr;
  std::vector<std::string> parameters;
  for (const task::Parameter& parameter : schema.parameters) {
    check_name(task, parameter.name, false);
    const bool is_first = first == nullptr && parameter.is_tensor() && !parameter.is_optional();
    if (is_first) first = &parameter;
    // In a comment, a name cannot clash with a C++ keyword or a macro.
    parameters.push_back(
        fmt::format("\n    {} {}/*{}*/", cpp_type(task, parameter), is_first ? "first " : "", parameter.name));
  }
  if (first == nullptr) {
    throw NotSupportedError(fmt::format("{}: schema: cannot write a starter for an operator with no required tensor",
                                        (task.folder / "proto.yaml").string()));
  }

  const std::string output = first->is_list() ? "compute(first.at(0))" : "compute(first)";
  const bool returns_list = task.outputs.size() > 1 || schema.returns.find('[') != std::string::npos;
  const std::vector<std::string> outputs(std::max<std::size_t>(1, task.outputs.size()), output);
  return {{"FUNCTION", schema.function},
          {"FIRST_NAME", first->name},
          {"PARAMETERS", join(parameters, ",")},
          {"SCHEMA", signature(schema) + (returns_list ? " -> Tensor[]" : " -> Tensor")},
          {"RESULT_TYPE", returns_list ? "std::vector<at::Tensor>" : "at::Tensor"},
          {"RESULT", returns_list ? "{" + join(outputs, ", ") + "}" : output}};
}

std::string fill_template(const char* name, const Texts& values) {
  std::string text = read_text_file(installation_root() / "examples" / "starter" / name);
  for (const auto& [key, value] : values) text = replace_all(text, "@" + key + "@", value);
  return text;
}

void add_example_folder(const fs::path& folder, Files& files) {
  for (const auto& entry : fs::recursive_directory_iterator(example_folder() / folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(example_folder())] = read_file(entry);
  }
}

/// All of the example but its operators. The files are named, so that what a build there left is not copied.
Files shared_files(const std::string& function) {
  Files files;
  for (const char* name : {"README.md", "build.sh", "setup.py", "CMakeLists.txt"}) {
    files[name] = read_file(example_folder() / name);
  }
  add_example_folder("csrc/common", files);

  constexpr std::string_view kExport = " = torch.ops.cann_bench.";
  std::vector<std::string> lines = split(trim(read_text_file(example_folder() / kPackageFile)), '\n');
  std::erase_if(lines, [&](const std::string& line) { return line.find(kExport) != std::string::npos; });
  files[kPackageFile] = fmt::format("{}\n{}{}{}\n", join(lines, "\n"), function, kExport, function);
  return files;
}

void check_is_free(const fs::path& folder) {
  if (!fs::exists(fs::symlink_status(folder))) return;
  if (!fs::is_directory(folder)) throw InputError(fmt::format("{}: exists, and is not a folder", folder.string()));
  if (!fs::is_empty(folder)) {
    throw InputError(fmt::format("{}: the folder is not empty. Name another with --out.", folder.string()));
  }
}

Starter write_model_starter(const task::Task& task, const fs::path& folder) {
  const std::vector<task::Input>& inputs = task.cases.front().inputs;
  const auto first = std::ranges::find_if(inputs, [](const task::Input& input) { return !input.tensors.empty(); });
  if (first == inputs.end()) {
    throw NotSupportedError(task.model_file.string() + ": cannot write a starter for a model that takes no tensor");
  }
  const Json reply = run_source_tool({{"job", "starter"},
                                      {"source", task.model_file},
                                      {"first", first->name + (first->kind == task::Input::Kind::kList ? "[0]" : "")},
                                      {"launcher", fill_template("model_launcher.py.in", {})}});
  write_into(folder, {{"model_new.py", reply.at("text")}, {"kernel.asc", fill_template("model_kernel.asc", {})}});
  return {.kernel_file = folder / "kernel.asc", .plugin_file = folder / "model_new.py"};
}

}  // namespace

bool is_function_name(const std::string& name) {
  // The harness ignores private functions, and torch.ops.cann_bench.name is a string.
  return is_plain_name(name) && !name.starts_with('_') && name != "torch" && name != "name";
}

void write_into(const fs::path& folder, const Files& files) try {
  check_is_free(folder);
  fs::create_directories(folder);
  for (const auto& [name, content] : files) write_file(folder / name, content);
  if (files.contains("build.sh")) fs::permissions(folder / "build.sh", fs::perms::owner_exec, fs::perm_options::add);
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("{}: cannot write there: {}", folder.string(), error.code().message()));
}

Starter write_starter(const task::Task& task, const fs::path& folder) {
  if (task.is_model()) return write_model_starter(task, folder);
  const Texts values = template_values(task);
  const std::string& function = task.schema.function;
  const fs::path kernel = operator_folder(function) / "op_kernel" / (function + "_kernel.cpp");
  const fs::path plugin = operator_folder(function) / "op_plugin" / (function + "_plugin.cpp");
  const bool has_example = fs::exists(example_folder() / plugin) &&
                           read_file(example_folder() / plugin).find(values.at("SCHEMA") + '"') != std::string::npos;

  Files files = shared_files(function);
  if (has_example) {
    add_example_folder(operator_folder(function), files);
  } else {
    files[kernel] = fill_template("kernel.cpp.in", values);
    files[kernel.parent_path() / (function + "_launch.h")] = fill_template("launch.h.in", values);
    files[plugin] = fill_template("plugin.cpp.in", values);
  }
  write_into(folder, files);
  return {.kernel_file = folder / kernel, .plugin_file = folder / plugin, .has_maths = has_example};
}

}  // namespace cairn::eval
