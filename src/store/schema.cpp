#include "store/schema.h"

#include <fmt/core.h>

#include <array>

namespace cairn::store {
namespace {

constexpr std::int64_t kApplicationId = 0x43616972;  // "Cair"

/// Entry N takes version N to N + 1. One that has been released never changes.
/// Times are UTC, as "2026-01-31T12:00:00Z". A packed column is JSON, compressed by zlib.
constexpr std::array kMigrations = {R"sql(
CREATE TABLE secrets (name TEXT PRIMARY KEY, value BLOB NOT NULL) STRICT;

CREATE TABLE tokens (
  id INTEGER PRIMARY KEY AUTOINCREMENT, team TEXT NOT NULL, is_admin INTEGER NOT NULL, daily_quota INTEGER,
  hash TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), revoked_at TEXT) STRICT;

CREATE TABLE boards (
  id TEXT PRIMARY KEY, terms TEXT NOT NULL,
  created_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))) STRICT;

CREATE TABLE submissions (
  number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, fingerprint TEXT NOT NULL,
  team TEXT NOT NULL, name TEXT NOT NULL, model TEXT NOT NULL, agent TEXT NOT NULL, chip TEXT NOT NULL,
  suite TEXT NOT NULL, archive_sha256 TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'queued'
    CHECK (state IN ('queued', 'running', 'scored', 'rejected', 'failed', 'withdrawn')),
  message TEXT NOT NULL DEFAULT '', attempt INTEGER NOT NULL DEFAULT 0, setbacks INTEGER NOT NULL DEFAULT 0,
  board TEXT REFERENCES boards,
  accepted_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), ended_at TEXT) STRICT;
CREATE INDEX submissions_by_state ON submissions (state);
CREATE INDEX submissions_by_team ON submissions (team, accepted_at);
CREATE INDEX submissions_by_fingerprint ON submissions (fingerprint);

CREATE TABLE archives (submission INTEGER PRIMARY KEY REFERENCES submissions, content BLOB NOT NULL) STRICT;

CREATE TABLE events (
  submission INTEGER NOT NULL REFERENCES submissions, text TEXT NOT NULL,
  at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))) STRICT;
CREATE INDEX events_by_submission ON events (submission);

CREATE TABLE results (submission INTEGER PRIMARY KEY REFERENCES submissions, packed BLOB NOT NULL) STRICT;

CREATE TABLE cases (
  submission INTEGER NOT NULL REFERENCES submissions, operator TEXT NOT NULL, is_hidden INTEGER NOT NULL,
  packed BLOB NOT NULL, PRIMARY KEY (submission, operator, is_hidden)) STRICT;

-- A row for each ranking that a submission is in. Level 0 is all levels. The labels are repeated for the indexes,
-- so that a page of a ranking costs the same however long the ranking is.
CREATE TABLE standings (
  board TEXT NOT NULL REFERENCES boards, suite TEXT NOT NULL, level INTEGER NOT NULL, score REAL NOT NULL,
  submission INTEGER NOT NULL REFERENCES submissions,
  team TEXT NOT NULL, model TEXT NOT NULL, agent TEXT NOT NULL, chip TEXT NOT NULL,
  compilation REAL NOT NULL, precision REAL NOT NULL, performance REAL NOT NULL,
  operators INTEGER NOT NULL, solved INTEGER NOT NULL, unjudged INTEGER NOT NULL,
  public_passed INTEGER NOT NULL, public_cases INTEGER NOT NULL,
  hidden_passed INTEGER NOT NULL, hidden_cases INTEGER NOT NULL,
  PRIMARY KEY (board, suite, level, score DESC, submission)) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX standings_by_submission ON standings (submission, suite, level);
CREATE INDEX standings_by_team ON standings (board, suite, level, team, score DESC, submission);
CREATE INDEX standings_by_model ON standings (board, suite, level, model, score DESC, submission);
CREATE INDEX standings_by_agent ON standings (board, suite, level, agent, score DESC, submission);
CREATE INDEX standings_by_chip ON standings (board, suite, level, chip, score DESC, submission);

-- How many scored submissions of a board have each label.
CREATE TABLE labels (
  board TEXT NOT NULL REFERENCES boards, kind TEXT NOT NULL, value TEXT NOT NULL, uses INTEGER NOT NULL,
  PRIMARY KEY (board, kind, value)) STRICT, WITHOUT ROWID;
CREATE INDEX labels_by_use ON labels (board, kind, uses DESC, value);
)sql"};

}  // namespace

std::int64_t read_version(Database& database, const fs::path& file) {
  if (database.value("SELECT count(*) FROM sqlite_schema") == 0) return 0;
  if (database.value("PRAGMA application_id") != kApplicationId)
    throw InputError(file.string() + ": not the database of a Cairn leaderboard");
  const std::int64_t version = database.value("PRAGMA user_version");
  if (version > std::ssize(kMigrations)) {
    throw InputError(fmt::format("{}: its schema has version {}, and this Cairn knows up to {}. Use a later Cairn.",
                                 file.string(), version, kMigrations.size()));
  }
  return version;
}

void migrate(Database& database, const fs::path& file) {
  if (read_version(database, file) == std::ssize(kMigrations)) return;
  Database::Transaction transaction(database);
  for (std::size_t at = read_version(database, file); at < kMigrations.size(); ++at)
    database.run_script(kMigrations[at]);
  database.run_script(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, kMigrations.size()));
  transaction.commit();
}

}  // namespace cairn::store
