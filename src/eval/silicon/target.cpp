#include "eval/silicon/target.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"

namespace cairn::eval::silicon {
namespace {

const std::array<Target, 2>& targets() {
  static const std::array<Target, 2> kTargets = {
      Target{.name = "npu",
             .read_profile = read_kernel_details,
             .has_chip_file = true,
             .toolkit_variable = "ASCEND_HOME_PATH",
             .usual_toolkit = "",
             .visible_devices_variable = "ASCEND_RT_VISIBLE_DEVICES",
             .passed_variables = {"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME", "ASCEND_OPP_PATH", "ASCEND_AICPU_PATH",
                                  "ASCEND_RT_VISIBLE_DEVICES", "TOOLCHAIN_HOME", "CMAKE_PREFIX_PATH", "SOC_VERSION",
                                  "TRITON_NPU_COMPILER_PATH", "TRITON_ALL_BLOCKS_PARALLEL"},
             .device_nodes = {"davinci", "devmm_svm", "hisi_hdc"},
             .driver_files = {"/etc/ascend_install.info", "/etc/Ascend", "/etc/hdcBasic.cfg", "/etc/slog.conf"}},
      Target{.name = "cuda",
             .read_profile = read_chrome_trace,
             .has_chip_file = false,
             .toolkit_variable = "CUDA_HOME",
             .usual_toolkit = "/usr/local/cuda",
             .visible_devices_variable = "CUDA_VISIBLE_DEVICES",
             .passed_variables = {"CUDA_HOME", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "TORCH_CUDA_ARCH_LIST",
                                  "TRITON_PTXAS_PATH", "TRITON_LIBCUDA_PATH"},
             .device_nodes = {"nvidia", "dxg"},
             .driver_files = {"/run/opengl-driver"}}};
  return kTargets;
}

bool is_own_toolkit(const fs::path& folder) { return is_within(fs::weakly_canonical(folder), installation_root()); }

bool has_npu() {
  const Target& npu = *find_target("npu");
  const std::string toolkit = sandbox::environment_value(npu.toolkit_variable);
  return !device_nodes(npu).empty() && !toolkit.empty() && !is_own_toolkit(toolkit);
}

}  // namespace

std::string choose_target(const std::string& name) {
  if (name == "auto") return has_npu() ? "npu" : "emu";
  if (name == "emu" || find_target(name) != nullptr) return name;
  throw InputError(fmt::format("unknown target '{}'. {}", name, suggest_name(name, {"auto", "emu", "npu", "cuda"})));
}

const Target* find_target(std::string_view name) {
  const auto* const found = std::ranges::find(targets(), name, &Target::name);
  return found != targets().end() ? found : nullptr;
}

std::vector<fs::path> device_nodes(const Target& target) {
  std::vector<fs::path> nodes;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev", unreadable)) {
    const std::string name = entry.path().filename();
    const auto is_start = [&](std::string_view start) { return name.starts_with(start); };
    if (std::ranges::any_of(target.device_nodes, is_start)) nodes.push_back(entry.path());
  }
  return nodes;
}

fs::path find_toolkit(const Target& target) {
  const std::string given = sandbox::environment_value(target.toolkit_variable);
  if (given.empty() && !target.usual_toolkit.empty()) return target.usual_toolkit;
  const auto refuse = [&](std::string_view cause) {
    return NotSupportedError(
        fmt::format("the target {} needs the vendor's toolkit, but ${} {}. Source the toolkit's set_env.sh, or use "
                    "--target emu.",
                    target.name, target.toolkit_variable, cause));
  };
  if (given.empty()) throw refuse("is not set");
  if (is_own_toolkit(given)) throw refuse("names Cairn's stand-in, as `cairn env` sets it");
  if (target.usual_toolkit.empty() && !fs::is_directory(given)) throw refuse("names no folder");
  return fs::absolute(given).lexically_normal();
}

Confinement with_device(Confinement confinement, const Target& target) {
  const fs::path toolkit = find_toolkit(target);
  std::vector<fs::path> folders = {toolkit, fs::weakly_canonical(toolkit)};
  // Such a folder holds links into a numbered one beside it.
  if (const fs::path latest = (toolkit / "").parent_path(); latest.filename() == "latest")
    folders.push_back(latest.parent_path());

  sandbox::Policy& policy = confinement.policy;
  policy.devices = device_nodes(target);
  policy.readable.insert(policy.readable.end(), folders.begin(), folders.end());
  policy.readable.insert(policy.readable.end(), target.driver_files.begin(), target.driver_files.end());

  sandbox::Environment& environment = confinement.environment;
  for (const char* name : target.passed_variables) {
    if (std::string value = sandbox::environment_value(name); !value.empty()) environment[name] = value;
  }
  for (const std::string& entry : split(sandbox::environment_value("PATH"), ':')) {
    const auto holds_entry = [&](const fs::path& folder) { return is_within(entry, folder); };
    if (std::ranges::any_of(folders, holds_entry)) environment["PATH"] += ":" + entry;
  }
  environment["PATH"] += fmt::format(":{}:/usr/local/sbin:/usr/sbin:/sbin", (toolkit / "bin").string());
  return confinement;
}

}  // namespace cairn::eval::silicon
