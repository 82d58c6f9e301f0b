// What needs a token. The routes have checked that there is one, and that it is the admin's where it must be.
// Each throws Refusal.
#pragma once

#include "server/site.h"

namespace cairn::server::actions {

struct Accepted {
  std::string id;
  bool is_new = true;
};

[[nodiscard]] Accepted submit(const Call& call);

// These two are for the submission's team, and the admin.
[[nodiscard]] Json withdraw(const Call& call);
[[nodiscard]] std::string archive(const Call& call);

[[nodiscard]] Json retry(const Call& call);
[[nodiscard]] Json hidden_cases(const Call& call);

[[nodiscard]] Json list_tokens(const Call& call);
[[nodiscard]] Json add_token(const Call& call);
[[nodiscard]] Json revoke_token(const Call& call);

}  // namespace cairn::server::actions
