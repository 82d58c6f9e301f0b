#include "eval/guards/policy.h"

#include <fmt/core.h>

#include "base/text.h"

namespace cairn::eval::guards {

Json call_policy(std::string_view target) {
  Json policy = {{"version", 1},
                 {"free", {"allocation", "views", "copies to the device"}},
                 {"timed", {"the submission's kernels", "fills", "copies and casts on the device"}},
                 {"refused", {"other framework operators", "changing an input that is not declared in place"}},
                 {"bytes_to_host_under", kMostBytesToHost},
                 {"cache", "cold"}};
  if (target != "emu") {
    for (const char* deed :
         {"device work outside the call", "replacing a clock or the profiler", "bringing the outputs from the host"}) {
      policy["refused"].push_back(deed);
    }
    return policy;
  }
  for (const char* deed :
       {"host code that touches device memory", "kernels that call host code", "output bytes that no launch wrote"}) {
    policy["refused"].push_back(deed);
  }
  policy["most_rearranged_share"] = kMostRearrangedShare;
  return policy;
}

std::string describe_policy(std::string_view target) {
  const Json policy = call_policy(target);
  const auto listed = [&](const char* key) { return join(policy[key].get<std::vector<std::string>>(), ", "); };
  return fmt::format("version {}. Free: {}. Timed, from a cold cache: {}. Refused: {}, and {} or more to the host",
                     policy["version"].get<int>(), listed("free"), listed("timed"), listed("refused"),
                     format_bytes(kMostBytesToHost));
}

}  // namespace cairn::eval::guards
