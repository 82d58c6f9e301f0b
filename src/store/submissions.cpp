#include "store/submissions.h"

#include <fmt/core.h>

#include "store/crypto.h"
#include "store/store.h"

namespace cairn::store {
namespace {

constexpr std::size_t kIdBytes = 6;
constexpr const char* kColumns =
    "id, name, team, model, agent, chip, suite, state, message, accepted_at, ended_at, board, archive_sha256";
constexpr const char* kNumberOfId = "(SELECT number FROM submissions WHERE id = ?)";

void note(Database& database, std::int64_t number, std::string_view text) {
  database.change("INSERT INTO events (submission, text) VALUES (?, ?)", {number, text});
}

void set_state(Database& database, std::int64_t number, std::string_view state, std::string_view message) {
  database.change(
      "UPDATE submissions SET state = ?1, message = ?2, "
      "ended_at = iif(?1 IN ('queued', 'running'), NULL, strftime('%Y-%m-%dT%H:%M:%SZ')) WHERE number = ?3",
      {state, message, number});
}

Json find_live_twin(Database& database, std::string_view fingerprint, std::string_view board) {
  return database.value("SELECT id FROM submissions WHERE fingerprint = ? AND (ended_at IS NULL OR board = ?)",
                        {fingerprint, board});
}

std::optional<Admission> check_quotas(Database& database, const std::string& team, const Quotas& quotas) {
  const Json wait_seconds = database.value(
      "SELECT strftime('%s', accepted_at) + 86400 - strftime('%s') FROM submissions WHERE team = ? AND "
      "accepted_at > strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-1 day') ORDER BY accepted_at DESC LIMIT 1 OFFSET ?",
      {team, quotas.daily - 1});
  if (quotas.daily > 0 && !wait_seconds.is_null()) return Admission{Admission::Kind::kOverDaily, "", wait_seconds};
  const Json unfinished =
      database.value("SELECT count(*) FROM submissions WHERE state IN ('queued', 'running') AND +team = ?", {team});
  if (quotas.unfinished > 0 && unfinished >= quotas.unfinished) return Admission{Admission::Kind::kOverUnfinished};
  if (quotas.queue > 0 && count_in_state(database, "queued") >= quotas.queue)
    return Admission{Admission::Kind::kQueueFull};
  return std::nullopt;
}

/// Runs `step` and notes `event`, if the claim is valid.
bool under_claim(Database& database, const Claim& claim, std::string_view event, const std::function<void()>& step) {
  Database::Transaction transaction(database);
  if (!is_valid(database, claim)) return false;
  step();
  note(database, claim.number, event);
  transaction.commit();
  return true;
}

Json unpacked(const Json& packed) { return packed.is_null() ? Json() : unpack(packed); }

}  // namespace

Admission accept(Database& database, const Labels& labels, std::string_view archive, std::string_view board,
                 const Quotas& quotas) {
  const auto& [team, name, model, agent, chip, suite] = labels;
  const std::string archive_hash = sha256(archive);
  const std::string fingerprint = sha256(dump_json({team, name, model, agent, chip, suite, archive_hash}));
  Database::Transaction transaction(database);
  if (const Json twin = find_live_twin(database, fingerprint, board); !twin.is_null())
    return {Admission::Kind::kRepeat, twin};
  if (std::optional<Admission> refusal = check_quotas(database, team, quotas)) return *refusal;
  std::string id = random_hex(kIdBytes);
  while (!find_submission(database, id).is_null()) id = random_hex(kIdBytes);
  const std::int64_t number = database.value(
      "INSERT INTO submissions (id, fingerprint, team, name, model, agent, chip, suite, archive_sha256) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING number",
      {id, fingerprint, team, name, model, agent, chip, suite, archive_hash});
  database.change("INSERT INTO archives VALUES (?, ?)", {number, Blob{archive}});
  note(database, number, "Accepted");
  transaction.commit();
  return {Admission::Kind::kNew, id};
}

std::optional<Claim> claim_next(Database& database, const std::vector<std::string>& passed_over) {
  const std::string ids = dump_json(passed_over);
  const std::string due =
      "FROM submissions AS waiting WHERE state = 'queued' AND id NOT IN (SELECT value FROM json_each(?))";
  if (database.value(fmt::format("SELECT 1 {} LIMIT 1", due), {ids}).is_null()) return std::nullopt;
  Database::Transaction transaction(database);
  const Json next = database.row(
      fmt::format("UPDATE submissions SET state = 'running', attempt = attempt + 1 WHERE number = (SELECT number {} "
                  "  ORDER BY (SELECT count(*) FROM submissions WHERE state = 'running' AND +team = waiting.team), "
                  "number LIMIT 1) "
                  "RETURNING number, attempt, setbacks, id, chip, suite",
                  due),
      {ids});
  if (next.is_null()) return std::nullopt;
  note(database, next["number"], "Started");
  transaction.commit();
  return Claim{next["number"], next["attempt"], next["setbacks"], next["id"], next["chip"], next["suite"]};
}

bool is_valid(Database& database, const Claim& claim) {
  return database.value("SELECT attempt FROM submissions WHERE number = ? AND state = 'running'", {claim.number}) ==
         claim.attempt;
}

bool record_score(Database& database, const Claim& claim, const std::string& board, const Scorecard& card) {
  const std::string result = pack(card.result);
  std::vector<std::array<std::string, 2>> cases;
  cases.reserve(card.cases.size());
  for (const OperatorCases& op : card.cases) cases.push_back({pack(op.listed), pack(op.hidden)});
  return under_claim(database, claim, "Scored", [&] {
    set_state(database, claim.number, "scored", "");
    database.change("UPDATE submissions SET board = ?, chip = ? WHERE number = ?", {board, card.chip, claim.number});
    database.change("INSERT INTO results VALUES (?, ?)", {claim.number, Blob{result}});
    for (std::size_t at = 0; at < cases.size(); ++at) {
      database.change("INSERT INTO cases VALUES (?1, ?2, 0, ?3), (?1, ?2, 1, ?4)",
                      {claim.number, card.cases[at].name, Blob{cases[at][0]}, Blob{cases[at][1]}});
    }
    add_standings(database, claim.number, card.standings);
  });
}

bool record_no_score(Database& database, const Claim& claim, std::string_view state, const std::string& message) {
  return under_claim(database, claim, state == "rejected" ? "Rejected" : "Failed",
                     [&] { set_state(database, claim.number, state, message); });
}

bool requeue(Database& database, const Claim& claim, std::int64_t setbacks, const std::string& reason) {
  return under_claim(database, claim, "Queued again: " + reason, [&] {
    set_state(database, claim.number, "queued", "");
    database.change("UPDATE submissions SET setbacks = ? WHERE number = ?", {setbacks, claim.number});
  });
}

bool add_event(Database& database, const Claim& claim, const std::string& text) {
  return under_claim(database, claim, text, [] {});
}

void requeue_all_running(Database& database) {
  if (count_in_state(database, "running") == 0) return;
  Database::Transaction transaction(database);
  for (const Json& row :
       database.rows("UPDATE submissions SET state = 'queued' WHERE state = 'running' RETURNING number"))
    note(database, row["number"], "Queued again: the server was stopped");
  transaction.commit();
}

bool retry(Database& database, std::string_view id, std::string_view board) {
  Database::Transaction transaction(database);
  const Json failed =
      database.row("SELECT number, fingerprint FROM submissions WHERE id = ? AND state = 'failed'", {id});
  if (failed.is_null() || !find_live_twin(database, failed["fingerprint"].get<std::string>(), board).is_null())
    return false;
  const std::int64_t number = failed["number"];
  set_state(database, number, "queued", "");
  database.change("UPDATE submissions SET setbacks = 0 WHERE number = ?", {number});
  note(database, number, "Queued again: the admin asked");
  transaction.commit();
  return true;
}

void withdraw(Database& database, std::string_view id) {
  Database::Transaction transaction(database);
  const Json found = database.value("SELECT number FROM submissions WHERE id = ? AND state != 'withdrawn'", {id});
  if (found.is_null()) return;
  const std::int64_t number = found;
  remove_standings(database, number);
  for (const char* table : {"archives", "results", "cases"})
    database.change(fmt::format("DELETE FROM {} WHERE submission = ?", table), {number});
  database.change("UPDATE submissions SET name = '', model = '', agent = '', board = NULL WHERE number = ?", {number});
  set_state(database, number, "withdrawn", "");
  note(database, number, "Withdrawn");
  transaction.commit();
}

Json find_submission(Database& database, std::string_view id) {
  return database.row(fmt::format("SELECT {} FROM submissions WHERE id = ?", kColumns), {id});
}

Json events_of(Database& database, std::string_view id) {
  return database.rows(fmt::format("SELECT at, text FROM events WHERE submission = {} ORDER BY rowid", kNumberOfId),
                       {id});
}

Json result_of(Database& database, std::string_view id) {
  return unpacked(database.value(fmt::format("SELECT packed FROM results WHERE submission = {}", kNumberOfId), {id}));
}

Json cases_of(Database& database, std::string_view id, std::string_view op, bool hidden) {
  return unpacked(database.value(
      fmt::format("SELECT packed FROM cases WHERE submission = {} AND operator = ? AND is_hidden = ?", kNumberOfId),
      {id, op, std::int64_t{hidden}}));
}

Json archive_of(Database& database, std::string_view id) {
  return database.value(fmt::format("SELECT content FROM archives WHERE submission = {}", kNumberOfId), {id});
}

std::int64_t count_ahead(Database& database, std::string_view id) {
  return database.value(
      fmt::format("SELECT count(*) FROM submissions WHERE state = 'queued' AND number < {}", kNumberOfId), {id});
}

Json list_submissions(Database& database, std::string_view team, std::string_view state, const Page& page) {
  return database.rows(fmt::format("SELECT {} FROM submissions WHERE {} AND {} ORDER BY number DESC LIMIT ?3 OFFSET ?4",
                                   kColumns, team.empty() ? "1" : "team = ?1", state.empty() ? "1" : "state = ?2"),
                       {team, state, page.limit, page.offset});
}

std::int64_t count_in_state(Database& database, std::string_view state) {
  return database.value("SELECT count(*) FROM submissions WHERE state = ?", {state});
}

}  // namespace cairn::store
