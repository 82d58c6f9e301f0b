// `cairn doctor`: trying each thing that Cairn needs from this machine.
#pragma once

#include <string>
#include <vector>

namespace cairn::eval {

struct Checkup {
  std::string subject;
  bool is_required = true;  ///< False: Cairn works without it, but worse.
  bool works = false;
  std::string detail;  ///< What was found, or what went wrong.
  std::string remedy;
};

[[nodiscard]] std::vector<Checkup> examine_machine();

}  // namespace cairn::eval
