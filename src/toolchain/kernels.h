// The kernels of one build of a file, the cores that their source asks for, and those that their calls need.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/device.h"
#include "toolchain/device_code.h"

namespace cairn::toolchain {

/// The generic lambda of cairn/launch.h, through which an overloaded or deduced kernel is launched.
struct Launcher {
  const ir::Function* function;
  ir::Instruction call;  ///< Of the kernel.
};

struct Kernels {
  /// The `__global__` functions that the module defines, each with the type that the source states.
  std::map<std::string_view, std::optional<CairnCoreType>> stated_types;
  std::vector<Launcher> launchers;
};

/// Throws InputError for a `__mix__` of cores that the chip cannot give.
[[nodiscard]] Kernels find_kernels(const ir::Module& module);

/// What one build of a kernel may ask of the emulator.
struct KernelCalls {
  bool needs_vector_unit = false;
  bool needs_cube_unit = false;
  std::set<std::pair<std::string, std::uint32_t>> copies;  ///< The user's places. Either kind of core can copy.
};

[[nodiscard]] KernelCalls find_calls(const ir::Module& module, std::string_view kernel, const SourceNames& names);

/// The type of a kernel that states none: the kinds of core whose builds have work.
[[nodiscard]] CairnCoreType infer_core_type(const KernelCalls& on_vector_core, const KernelCalls& on_cube_core);

}  // namespace cairn::toolchain
