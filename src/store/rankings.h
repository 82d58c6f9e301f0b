// Boards and their rankings. A board holds the scores that were reached on the same terms, and only those rank
// together.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "store/database.h"

namespace cairn::store {

inline constexpr std::array<std::string_view, 4> kFilters = {"model", "agent", "team", "chip"};

/// A submission's sums over the operators of one ranking.
struct Standing {
  std::string suite;
  std::int64_t level = 0;  ///< 0: all.
  double score = 0;
  double compilation = 0;
  double precision = 0;
  double performance = 0;
  std::int64_t operators = 0;
  std::int64_t solved = 0;  ///< Operators that passed all their cases.
  std::int64_t unjudged = 0;
  std::int64_t public_passed = 0;
  std::int64_t public_cases = 0;
  std::int64_t hidden_passed = 0;
  std::int64_t hidden_cases = 0;
};

struct Page {
  std::int64_t limit = 0;
  std::int64_t offset = 0;
};

struct RankingChoice {
  std::string board;
  std::string suite;
  std::int64_t level = 0;
  std::map<std::string, std::string> filters;  ///< By the names of kFilters.
};

/// Gives the id of the board with these terms, which it adds if it is new.
std::string open_board(Database& database, const Json& terms);

/// The terms with "id" and "created_at", or null.
[[nodiscard]] Json find_board(Database& database, std::string_view id);
/// Those that have an entry, and `current`. The newest first.
[[nodiscard]] Json list_boards(Database& database, std::string_view current);

/// The best first, and of equal scores the earlier. Each has its "rank" among those that the filters leave.
[[nodiscard]] Json ranking(Database& database, const RankingChoice& choice, const Page& page);

/// The submission's row of each ranking that it is in, with its "rank" there.
[[nodiscard]] Json standings_of(Database& database, std::string_view id);

/// The values of a filter that most entries have, in alphabetical order.
[[nodiscard]] std::vector<std::string> usual_labels(Database& database, std::string_view board, std::string_view filter,
                                                    std::int64_t most);

/// The board's spelling of a chip that is given in any letter case. `chip` itself if no entry has it.
[[nodiscard]] std::string chip_as_ranked(Database& database, std::string_view board, const std::string& chip);

// Within a transaction, for a submission that has its board.
void add_standings(Database& database, std::int64_t number, const std::vector<Standing>& standings);
void remove_standings(Database& database, std::int64_t number);

}  // namespace cairn::store
