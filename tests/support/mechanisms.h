// The mechanisms that tests of the sandbox run under, and a listener for them to aim at.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <optional>

#include "sandbox/sandbox.h"
#include "support/environment.h"

namespace cairn::testing {

/// "landlock_2" is Landlock as Linux 5.19 has it. Empty if the mechanism does not work here.
inline std::optional<sandbox::Policy> policy_named(std::string_view name) try {
  const bool is_old = name == "landlock_2";
  return sandbox::Policy{.mechanism = sandbox::choose_mechanism(is_old ? "landlock" : name),
                         .landlock_version_limit = is_old ? 2 : 0};
} catch (const NotSupportedError&) {
  return std::nullopt;
}

inline std::string mechanism_label(const ::testing::TestParamInfo<const char*>& info) { return info.param; }

class LoopbackListener {
 public:
  LoopbackListener() {
    socklen_t length = sizeof(address_);
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    EXPECT_EQ(::bind(socket_.get(), address, length), 0);
    EXPECT_EQ(::listen(socket_.get(), 4), 0);
    EXPECT_EQ(::getsockname(socket_.get(), address, &length), 0);
  }

  [[nodiscard]] int port() const { return ntohs(address_.sin_port); }

 private:
  Descriptor socket_{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

}  // namespace cairn::testing
