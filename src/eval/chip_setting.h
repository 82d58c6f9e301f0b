// Passing the user's choice of chip on to other processes.
#pragma once

#include <string>

#include "base/files.h"
#include "chip/chip.h"
#include "sandbox/process.h"

namespace cairn::eval {

/// `flag`, else $CAIRN_CHIP, else the default, in a form that means the same in any folder. Throws InputError.
[[nodiscard]] inline std::string resolve_chip_setting(std::string flag) {
  if (flag.empty()) flag = sandbox::environment_value("CAIRN_CHIP");
  if (flag.empty()) flag = kDefaultChip;
  const Chip chip = load_chip(flag);
  return fs::is_regular_file(flag) ? fs::canonical(flag).string() : chip.name;
}

}  // namespace cairn::eval
