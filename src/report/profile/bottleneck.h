// What holds a kernel back, and what to try. docs/profile.md lists the rules.
#pragma once

#include <string>

#include "chip/chip.h"
#include "report/profile/analysis.h"

namespace cairn::report::profile {

struct Bottleneck {
  std::string kind;  ///< A stable key: a pipe's name, "builtin", "launch", "hbm", "imbalance", "sync_all" or "waits".
  std::string sentence;
  std::string advice;
};

[[nodiscard]] Bottleneck find_bottleneck(const Analysis& kernel, const Chip& chip);

/// The bytes that passed HBM while the cores ran, over those that its rate allows.
[[nodiscard]] double hbm_share(const Analysis& kernel, const Chip& chip);

}  // namespace cairn::report::profile
