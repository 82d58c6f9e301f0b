#include "toolchain/toolkit.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"

namespace cairn::toolchain {

fs::path toolkit_folder() { return installation_root() / "toolkit"; }

fs::path bisheng_path() { return toolkit_folder() / "bin" / "bisheng"; }

fs::path find_clang() {
  if (const fs::path chosen = sandbox::environment_value("CAIRN_CLANG"); !chosen.empty()) {
    if (const auto found = chosen.is_absolute() ? chosen : sandbox::find_program(chosen); found && fs::exists(*found)) {
      return *found;
    }
    throw InputError(fmt::format("CAIRN_CLANG names {}, which does not exist", chosen.string()));
  }
  if (fs::exists(CAIRN_BUILD_COMPILER)) return CAIRN_BUILD_COMPILER;
  for (const char* name : {"clang++-19", "clang++-20", "clang++-21", "clang++-18", "clang++-17", "clang++"}) {
    if (const auto found = sandbox::find_program(name)) return *found;
  }
  throw InternalError("clang 17 or later is needed to compile kernels. Install it (apt-get install clang-19).");
}

sandbox::Environment toolkit_variables(const sandbox::Environment& base) {
  const auto first_in = [&](const std::string& name, const fs::path& folder) {
    std::vector<std::string> folders = base.contains(name) ? split(base.at(name), ':') : std::vector<std::string>();
    std::erase_if(folders, [&](const std::string& entry) { return entry.empty() || entry == folder; });
    folders.insert(folders.begin(), folder);
    return std::pair(name, join(folders, ":"));
  };
  const fs::path toolkit = toolkit_folder();
  return {
      {"ASCEND_HOME_PATH", toolkit},
      {"ASCEND_TOOLKIT_HOME", toolkit},
      first_in("PATH", toolkit / "bin"),
      first_in("LD_LIBRARY_PATH", toolkit / "lib64"),
      first_in("CMAKE_PREFIX_PATH", toolkit / "lib64" / "cmake"),
      first_in("PYTHONPATH", toolkit / "python"),
  };
}

}  // namespace cairn::toolchain
