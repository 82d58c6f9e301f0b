#include "verify/standard.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace cairn::verify {

std::string_view standard_name(Standard standard) {
  constexpr auto kNames = std::to_array<std::string_view>({"strict", "cann-bench", "cannbot", "cannbot-v2"});
  return kNames.at(static_cast<std::size_t>(standard));
}

std::vector<std::string> standard_names() {
  std::vector<std::string> names;
  names.reserve(kStandards.size());
  for (const Standard standard : kStandards) names.emplace_back(standard_name(standard));
  return names;
}

Standard parse_standard(std::string_view name) {
  for (const Standard standard : kStandards) {
    if (standard_name(standard) == name) return standard;
  }
  throw InputError(fmt::format("unknown standard '{}'. {}", name, suggest_name(name, standard_names())));
}

}  // namespace cairn::verify
