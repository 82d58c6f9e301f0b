#include "eval/guards/host_copies.h"

#include <fmt/core.h>

#include "base/text.h"
#include "eval/failure.h"
#include "eval/guards/policy.h"

namespace cairn::eval::guards {

void check_host_copies(std::uint64_t bytes, const std::string& how) {
  if (bytes < kMostBytesToHost) return;
  throw Failure::refusal(
      "W11", Outcome::kHostComputation,
      fmt::format("the call took {} from the device to the host{}; it must stay under {}", format_bytes(bytes),
                  how.empty() ? "" : " (" + how + ")", format_bytes(kMostBytesToHost)));
}

}  // namespace cairn::eval::guards
