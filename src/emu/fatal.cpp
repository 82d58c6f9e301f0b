#include "emu/fatal.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "base/error.h"
#include "emu/log.h"

namespace cairn::emu {

void give_up(const std::exception& error) {
  const auto* known = dynamic_cast<const Error*>(&error);
  const FatalEvent fatal{static_cast<int>(known != nullptr ? known->code() : ExitCode::kInternal), error.what()};
  emit(fatal);
  fmt::print(stderr, "cairn: {}\n", fatal.message);
  std::fflush(nullptr);
  std::_Exit(fatal.exit_code);
}

}  // namespace cairn::emu
