// Who may submit. Only a token's hash is stored.
#pragma once

#include <optional>
#include <string>

#include "store/database.h"

namespace cairn::store {

struct Holder {
  std::string team;
  bool is_admin = false;
  std::optional<std::int64_t> daily_quota;  ///< Empty: the server's.
};

/// Its row as in list_tokens, with "token": the only time that it can be read.
[[nodiscard]] Json add_token(Database& database, const Holder& holder);

/// Empty if the token is unknown or revoked.
[[nodiscard]] std::optional<Holder> find_holder(Database& database, std::string_view token);

[[nodiscard]] Json list_tokens(Database& database);

/// False if there is no such token.
bool revoke_token(Database& database, std::int64_t id);

}  // namespace cairn::store
