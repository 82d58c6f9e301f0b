// Puts the device code of a further build of a file into the module that holds its host code.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "toolchain/ir_reader.h"

namespace cairn::toolchain {

struct FurtherBuild {
  std::string_view text;
  std::string_view suffix;  ///< Ends its symbols.
  ir::Views kernels;        ///< The ones to take, with all that they lead to.
  /// For -dc: also take the device functions that other files can call, and let those have the suffix in every file.
  bool links_across_files = false;
};

/// Variables that can change stay one, as they are in GM. All else that is taken becomes local to the object.
[[nodiscard]] std::string merge_build(std::string_view text, const FurtherBuild& build);

/// Keeps the linker from merging the module's inline device code with that of another file's other build.
[[nodiscard]] std::string keep_device_code_local(std::string_view text);

/// The device functions, other than kernels, that the module defines for other files.
[[nodiscard]] ir::Views find_exported_helpers(const ir::Module& module);

}  // namespace cairn::toolchain
