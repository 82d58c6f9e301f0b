// The tables of a leaderboard, and their versions.
#pragma once

#include "store/database.h"

namespace cairn::store {

/// The version of a database that Cairn made, or 0 for an empty one.
/// Throws InputError, naming `file`, if it is another program's or a later Cairn's.
[[nodiscard]] std::int64_t read_version(Database& database, const fs::path& file);

/// Brings it to the latest version, all at once or not at all. Throws as read_version does.
void migrate(Database& database, const fs::path& file);

}  // namespace cairn::store
