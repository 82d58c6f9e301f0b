#include "toolchain/kernels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "toolchain/ir_editing.h"

namespace cairn::toolchain {
namespace {

/// An `annotate` attribute of cairn/builtins.h, cairn/launch.h or KERNEL_TASK_TYPE_DEFAULT.
struct Annotation {
  std::string_view subject;
  std::string label;
  std::array<std::int64_t, 2> numbers{};
  std::string place;
};

/// What is in the last word of "TYPE { A, B }" or "TYPE [A, B]". Nothing for "TYPE zeroinitializer".
ir::Views members_of(std::string_view constant) {
  const std::string_view value = ir::split_outside_brackets(constant, ' ').back();
  if (!value.starts_with('{') && !value.starts_with('[')) return {};
  return ir::split_outside_brackets(value.substr(1, value.size() - 2), ',');
}

std::vector<Annotation> read_annotations(const ir::Module& module) {
  const auto value_of = [&](std::string_view name) {
    const ir::Variable* variable = module.variable(name);
    return variable == nullptr ? "none" : ir::split_outside_brackets(variable->definition, ',').front();
  };
  const auto text_of = [&](std::string_view name) {
    const std::string_view value = value_of(name);
    const std::string text = ir::unquote(value.substr(std::min(value.find('"'), value.size())));
    return text.substr(0, text.find('\0'));
  };
  std::vector<Annotation> annotations;
  for (const std::string_view entry : members_of(value_of("@llvm.global.annotations"))) {
    const ir::Views fields = members_of(entry);
    if (fields.size() != 5) ir::fail_to_understand("an annotation has other than five fields", entry);
    const auto field = [&](std::size_t index) { return ir::Operand::parse(fields[index]).value; };
    Annotation annotation{field(0), text_of(field(1)), {}, fmt::format("{}:{}", text_of(field(2)), field(3))};
    const ir::Views arguments = members_of(value_of(field(4)));
    for (std::size_t at = 0; at < std::min(arguments.size(), annotation.numbers.size()); ++at) {
      annotation.numbers.at(at) = ir::leading_number(ir::Operand::parse(arguments[at]).value, -1);
    }
    annotations.push_back(std::move(annotation));
  }
  return annotations;
}

CairnCoreType type_of(const Annotation& cores) {
  const auto [cube, vector] = cores.numbers;
  if (cube == 0 && vector == 1) return CairnCoreType::kVector;
  if (cube == 1 && vector == 0) return CairnCoreType::kCube;
  if (cube == 1 && vector == 1) return CairnCoreType::kMixedOneToOne;
  if (cube == 1 && vector == 2) return CairnCoreType::kMixedOneToTwo;
  throw Error(ExitCode::kWrongKernel,
              fmt::format("{}: __mix__({}, {}) must be (1, 0), (0, 1), (1, 1) or (1, 2)", cores.place, cube, vector));
}

/// True if the variable is a static one of the function, by their mangled names.
bool is_within_function(std::string_view variable, std::string_view function) {
  const std::string name = ir::spelling(function);
  const std::string scope = name.starts_with("_Z") ? name.substr(2) : std::to_string(name.size()) + name;
  return ir::spelling(variable).starts_with("_ZZ" + scope + "E");
}

/// KERNEL_TASK_TYPE_DEFAULT is for the kernel that holds it. Anywhere else it is for all that state nothing.
void apply_task_types(const std::vector<Annotation>& annotations, Kernels& kernels) {
  std::optional<CairnCoreType> for_all;
  for (const Annotation& task : annotations) {
    if (task.label != "cairn.task" || task.numbers == std::array<std::int64_t, 2>{}) continue;
    const auto holder = std::ranges::find_if(
        kernels.stated_types, [&](const auto& kernel) { return is_within_function(task.subject, kernel.first); });
    std::optional<CairnCoreType>& type = holder == kernels.stated_types.end() ? for_all : holder->second;
    if (!type) type = type_of(task);
  }
  for (auto& [name, type] : kernels.stated_types) type = type ? type : for_all;
}

/// The lambda may also construct and destroy arguments. Clang 17 annotates no declaration.
std::optional<ir::Instruction> find_kernel_call(const ir::Module& module, const ir::Function& launcher,
                                                const std::set<std::string_view>& kernels) {
  std::optional<ir::Instruction> found;
  for (const ir::Block& block : launcher.blocks()) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (kernels.contains(instruction.callee)) return instruction;
      const ir::Function* callee = module.function(instruction.callee);
      if (callee != nullptr && callee->body.empty() && is_marked_for_device(*callee)) found = instruction;
    }
  }
  return found;
}

}  // namespace

Kernels find_kernels(const ir::Module& module) {
  const std::vector<Annotation> annotations = read_annotations(module);
  const auto definition_of = [&](const Annotation& annotation) {
    const ir::Function* function = module.function(annotation.subject);
    return function != nullptr && !function->body.empty() && is_marked_for_device(*function) ? function : nullptr;
  };
  Kernels kernels;
  std::set<std::string_view> declared;
  for (const Annotation& annotation : annotations) {
    if (annotation.label != "cairn.kernel") continue;
    declared.insert(annotation.subject);
    if (definition_of(annotation) != nullptr) kernels.stated_types[annotation.subject];
  }
  for (const Annotation& annotation : annotations) {
    if (annotation.label == "cairn.cores" && kernels.stated_types.contains(annotation.subject)) {
      kernels.stated_types[annotation.subject] = type_of(annotation);
    }
    const ir::Function* launcher = annotation.label == "cairn.launch" ? definition_of(annotation) : nullptr;
    if (const auto call = launcher != nullptr ? find_kernel_call(module, *launcher, declared) : std::nullopt) {
      kernels.launchers.push_back({launcher, *call});
    }
  }
  apply_task_types(annotations, kernels);
  return kernels;
}

KernelCalls find_calls(const ir::Module& module, std::string_view kernel, const SourceNames& names) {
  const auto is_entry_with = [&](std::string_view name, std::string_view part) {
    const ir::Function* function = module.function(name);
    return function != nullptr && is_emulator_entry(*function) && name.find(part) != std::string_view::npos;
  };
  KernelCalls calls;
  Origins origins(module, names);
  for (const std::string_view name : find_reached(module, {kernel})) {
    calls.needs_vector_unit |= is_entry_with(name, "on_vector_core");
    calls.needs_cube_unit |= is_entry_with(name, "on_cube_core");
    const ir::Function* function = module.function(name);
    if (function == nullptr || function->body.empty()) continue;
    for (const ir::Block& block : function->blocks()) {
      for (const ir::Instruction& instruction : block.instructions) {
        if (!is_entry_with(instruction.callee, "copy")) continue;
        const Origin& origin = origins.at(instruction.location);
        if (origin.line != 0) calls.copies.emplace(origin.file, origin.line);
      }
    }
  }
  return calls;
}

CairnCoreType infer_core_type(const KernelCalls& on_vector_core, const KernelCalls& on_cube_core) {
  // A copy that both builds have belongs to whichever core has other work.
  const bool vector_works =
      on_vector_core.needs_vector_unit || !std::ranges::includes(on_cube_core.copies, on_vector_core.copies);
  const bool cube_works =
      on_cube_core.needs_cube_unit || !std::ranges::includes(on_vector_core.copies, on_cube_core.copies);
  if (!cube_works) return CairnCoreType::kVector;
  return vector_works ? CairnCoreType::kMixedOneToTwo : CairnCoreType::kCube;
}

}  // namespace cairn::toolchain
