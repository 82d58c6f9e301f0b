// W11: too little reaches the host for it to do the work.
#pragma once

#include <cstdint>
#include <string>

namespace cairn::eval::guards {

/// `bytes` are all that the call took to the host, without its outputs; `how` may say by which ways. Throws Failure.
void check_host_copies(std::uint64_t bytes, const std::string& how = "");

}  // namespace cairn::eval::guards
