#include "store/tokens.h"

#include "store/crypto.h"

namespace cairn::store {
namespace {

constexpr std::size_t kTokenBytes = 24;  // Too many to search, so the hash needs no salt and no stretching.
constexpr const char* kColumns =
    "id, team, iif(is_admin, 'admin', 'submitter') AS role, daily_quota, created_at, revoked_at";

}  // namespace

Json add_token(Database& database, const Holder& holder) {
  const std::string token = "cairn_" + random_hex(kTokenBytes);
  Json added = database.row(
      std::string("INSERT INTO tokens (team, is_admin, daily_quota, hash) VALUES (?, ?, ?, ?) RETURNING ") + kColumns,
      {holder.team, std::int64_t{holder.is_admin}, holder.daily_quota ? Value(*holder.daily_quota) : Value(),
       sha256(token)});
  added["token"] = token;
  return added;
}

std::optional<Holder> find_holder(Database& database, std::string_view token) {
  const Json found = database.row(
      "SELECT team, is_admin, daily_quota FROM tokens WHERE hash = ? AND revoked_at IS NULL", {sha256(token)});
  if (found.is_null()) return std::nullopt;
  Holder holder{found["team"], found["is_admin"] != 0};
  if (!found["daily_quota"].is_null()) holder.daily_quota = found["daily_quota"].get<std::int64_t>();
  return holder;
}

Json list_tokens(Database& database) {
  return database.rows(std::string("SELECT ") + kColumns + " FROM tokens ORDER BY id");
}

bool revoke_token(Database& database, std::int64_t id) {
  return database.change(
             "UPDATE tokens SET revoked_at = coalesce(revoked_at, strftime('%Y-%m-%dT%H:%M:%SZ')) WHERE id = ?", {id}) >
         0;
}

}  // namespace cairn::store
