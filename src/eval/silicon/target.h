// The real devices that Cairn measures on, and all that differs between them on the judge's side.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "eval/confinement.h"
#include "eval/silicon/profile.h"

namespace cairn::eval::silicon {

struct Target {
  std::string_view name;  ///< Also PyTorch's name for the device.
  Profile (*read_profile)(std::string_view text);
  bool has_chip_file;  ///< Otherwise the hardware limit comes from measured rates.

  const char* toolkit_variable;    ///< Names the vendor's toolkit.
  std::string_view usual_toolkit;  ///< Where that is if the variable is not set, or "" if it must be.
  const char* visible_devices_variable;
  std::vector<const char*> passed_variables;   ///< The user's that builds and workers get.
  std::vector<std::string_view> device_nodes;  ///< In /dev, by the start of their names.
  std::vector<std::string_view> driver_files;
};

/// "emu", "npu" or "cuda". For "auto" it is "npu" if this machine has one and its toolkit is set up, else "emu".
/// Throws InputError for any other name.
[[nodiscard]] std::string choose_target(const std::string& name);

/// Null for "emu".
[[nodiscard]] const Target* find_target(std::string_view name);

/// Those that this machine has.
[[nodiscard]] std::vector<fs::path> device_nodes(const Target& target);

/// Throws NotSupportedError if the target needs a toolkit and the user's shell names none, or names Cairn's own.
[[nodiscard]] fs::path find_toolkit(const Target& target);

/// Adds the devices, their driver and the user's toolkit. Throws as find_toolkit does.
[[nodiscard]] Confinement with_device(Confinement confinement, const Target& target);

}  // namespace cairn::eval::silicon
