// A submission's life: queued, running, and then scored, rejected or failed; or withdrawn at any time.
// Each step is one transaction, so a crash leaves it before the step or after it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/rankings.h"

namespace cairn::store {

inline constexpr std::array<std::string_view, 6> kStates = {"queued",   "running", "scored",
                                                            "rejected", "failed",  "withdrawn"};

struct Labels {
  std::string team;
  std::string name;
  std::string model;
  std::string agent;
  std::string chip;
  std::string suite;
};

/// Of one team, but for the last. 0 means no limit.
struct Quotas {
  std::int64_t daily = 0;  ///< In the last 24 hours.
  std::int64_t unfinished = 0;
  std::int64_t queue = 0;
};

struct Admission {
  enum class Kind : std::uint8_t { kNew, kRepeat, kOverDaily, kOverUnfinished, kQueueFull };

  Kind kind = Kind::kNew;
  std::string id;                 ///< For the first two.
  std::int64_t wait_seconds = 0;  ///< For kOverDaily.
};

/// The same archive with the same labels is a repeat while the first is unfinished, or has a score on `board`.
/// So a client that missed the answer may simply ask again.
[[nodiscard]] Admission accept(Database& database, const Labels& labels, std::string_view archive,
                               std::string_view board, const Quotas& quotas);

/// The right to end a submission. It lapses when the submission is withdrawn, queued again or ended.
struct Claim {
  std::int64_t number = 0;
  std::int64_t attempt = 0;
  std::int64_t setbacks = 0;
  std::string id;
  std::string chip;
  std::string suite;
};

/// The oldest of the team that has the fewest running.
[[nodiscard]] std::optional<Claim> claim_next(Database& database, const std::vector<std::string>& passed_over = {});
[[nodiscard]] bool is_valid(Database& database, const Claim& claim);

struct OperatorCases {
  std::string name;
  Json listed;
  Json hidden;  ///< For the admin alone.
};

struct Scorecard {
  std::string chip;  ///< A real device tells it only now.
  Json result;
  std::vector<OperatorCases> cases;
  std::vector<Standing> standings;
};

// Each of these does nothing, and gives false, if the claim has lapsed.
bool record_score(Database& database, const Claim& claim, const std::string& board, const Scorecard& card);
/// `state` is "rejected" or "failed".
bool record_no_score(Database& database, const Claim& claim, std::string_view state, const std::string& message);
bool requeue(Database& database, const Claim& claim, std::int64_t setbacks, const std::string& reason);
bool add_event(Database& database, const Claim& claim, const std::string& text);

/// For a server that starts: no claim can still be in use.
void requeue_all_running(Database& database);

/// False unless it has failed, and has not been sent again since.
bool retry(Database& database, std::string_view id, std::string_view board);

/// Only its team, dates and link stay. It still counts against the daily quota.
void withdraw(Database& database, std::string_view id);

// Reading. Each gives null if there is no such thing.
[[nodiscard]] Json find_submission(Database& database, std::string_view id);
[[nodiscard]] Json events_of(Database& database, std::string_view id);
[[nodiscard]] Json result_of(Database& database, std::string_view id);
[[nodiscard]] Json cases_of(Database& database, std::string_view id, std::string_view op, bool hidden);
[[nodiscard]] Json archive_of(Database& database, std::string_view id);

/// How many were accepted earlier and still wait.
[[nodiscard]] std::int64_t count_ahead(Database& database, std::string_view id);

/// The newest first. An empty `team` or `state` means any.
[[nodiscard]] Json list_submissions(Database& database, std::string_view team, std::string_view state,
                                    const Page& page);

[[nodiscard]] std::int64_t count_in_state(Database& database, std::string_view state);

}  // namespace cairn::store
