#include "store/rankings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "store/crypto.h"

namespace cairn::store {
namespace {

constexpr std::size_t kBoardIdDigits = 12;
constexpr const char* kSums =
    "score, compilation, precision, performance, operators, solved, unjudged, public_passed, public_cases, "
    "hidden_passed, hidden_cases";

Json board_of(const Json& row) {
  Json board = {{"id", row["id"]}, {"created_at", row["created_at"]}};
  board.update(Json::parse(row["terms"].get<std::string>()));
  return board;
}

void count_labels(Database& database, std::int64_t number, std::int64_t change) {
  for (const std::string_view filter : kFilters) {
    database.change(fmt::format("INSERT INTO labels SELECT board, '{0}', {0}, ?2 FROM submissions "
                                "WHERE number = ?1 AND board IS NOT NULL AND {0} != '' "
                                "ON CONFLICT DO UPDATE SET uses = uses + ?2",
                                filter),
                    {number, change});
  }
}

}  // namespace

std::string open_board(Database& database, const Json& terms) {
  const std::string text = dump_json(terms);
  std::string id = sha256(text).substr(0, kBoardIdDigits);
  if (find_board(database, id).is_null()) database.change("INSERT INTO boards (id, terms) VALUES (?, ?)", {id, text});
  return id;
}

Json find_board(Database& database, std::string_view id) {
  const Json row = database.row("SELECT * FROM boards WHERE id = ?", {id});
  return row.is_null() ? row : board_of(row);
}

Json list_boards(Database& database, std::string_view current) {
  Json boards = database.rows(
      "SELECT * FROM boards WHERE id = ? OR EXISTS (SELECT 1 FROM standings WHERE board = id) ORDER BY rowid DESC",
      {current});
  for (Json& board : boards) board = board_of(board);
  return boards;
}

Json ranking(Database& database, const RankingChoice& choice, const Page& page) {
  std::vector<Value> values = {choice.board, choice.suite, choice.level};
  std::string conditions;
  std::string index;
  // Without statistics SQLite would walk the whole ranking. A team has the fewest entries, as a rule, and a chip the
  // most.
  for (const char* filter : {"team", "model", "agent", "chip"}) {
    const auto chosen = choice.filters.find(filter);
    if (chosen == choice.filters.end()) continue;
    if (index.empty()) index = fmt::format("INDEXED BY standings_by_{}", filter);
    conditions += fmt::format(" AND {} = ?", filter);
    values.emplace_back(chosen->second);
  }
  values.insert(values.end(), {page.limit, page.offset});
  Json entries = database.rows(
      fmt::format("SELECT 0 AS rank, id, name, page.team, page.model, page.agent, page.chip, accepted_at, {} FROM ("
                  "  SELECT * FROM standings {} WHERE board = ? AND suite = ? AND level = ?{}"
                  "  ORDER BY score DESC, submission LIMIT ? OFFSET ?) AS page "
                  "CROSS JOIN submissions ON number = submission ORDER BY score DESC, submission",
                  kSums, index, conditions),
      values);
  std::int64_t rank = page.offset;
  for (Json& entry : entries) entry["rank"] = ++rank;
  return entries;
}

Json standings_of(Database& database, std::string_view id) {
  return database.rows(
      fmt::format(
          "SELECT suite, level, (SELECT count(*) FROM standings WHERE board = own.board AND suite = own.suite "
          "  AND level = own.level AND score >= own.score AND (score > own.score OR submission <= own.submission)"
          ") AS rank, {} FROM standings AS own WHERE submission = (SELECT number FROM submissions WHERE id = ?) "
          "ORDER BY suite, level",
          kSums),
      {id});
}

std::vector<std::string> usual_labels(Database& database, std::string_view board, std::string_view filter,
                                      std::int64_t most) {
  std::vector<std::string> values;
  for (const Json& row : database.rows("SELECT value FROM (SELECT value FROM labels WHERE board = ? AND kind = ? ORDER "
                                       "BY uses DESC, value LIMIT ?) "
                                       "ORDER BY value COLLATE NOCASE",
                                       {board, filter, most})) {
    values.push_back(row.front());
  }
  return values;
}

std::string chip_as_ranked(Database& database, std::string_view board, const std::string& chip) {
  const Json found = database.value(
      "SELECT value FROM labels WHERE board = ?1 AND kind = 'chip' AND value = ?2 COLLATE NOCASE "
      "ORDER BY value = ?2 DESC LIMIT 1",
      {board, chip});
  return found.is_null() ? chip : found.get<std::string>();
}

void add_standings(Database& database, std::int64_t number, const std::vector<Standing>& standings) {
  for (const Standing& one : standings) {
    database.change(
        fmt::format("INSERT INTO standings (board, submission, team, model, agent, chip, suite, level, {}) "
                    "SELECT board, number, team, model, agent, chip, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ? "
                    "FROM submissions WHERE number = ?",
                    kSums),
        {one.suite, one.level, one.score, one.compilation, one.precision, one.performance, one.operators, one.solved,
         one.unjudged, one.public_passed, one.public_cases, one.hidden_passed, one.hidden_cases, number});
  }
  count_labels(database, number, 1);
}

void remove_standings(Database& database, std::int64_t number) {
  database.change("DELETE FROM standings WHERE submission = ?", {number});
  count_labels(database, number, -1);
  database.change("DELETE FROM labels WHERE uses = 0");
}

}  // namespace cairn::store
