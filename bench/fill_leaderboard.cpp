// Stores made-up scored submissions in a leaderboard's data folder, for ranking_page.py.
//
//   fill_leaderboard_bench DATA BOARD COUNT
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "store/store.h"
#include "store/submissions.h"

namespace {

using namespace cairn;

/// A row in each of the board's rankings.
store::Scorecard made_up_scores(const Json& board, std::mt19937& random) {
  store::Scorecard card{.chip = "910B2"};
  for (const auto& suite : board["operators"].items()) {
    for (const auto& level : suite.value().items()) {
      const std::int64_t operators = level.value();
      const double score = static_cast<double>(operators * (random() % 9000)) / 100;
      card.standings.push_back({suite.key(), std::stoi(level.key()), score, score / 4, score / 4, score / 2, operators,
                                operators / 2, 0, 15 * operators, 20 * operators, 60 * operators, 80 * operators});
    }
  }
  return card;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw InputError("usage: fill_leaderboard_bench DATA BOARD COUNT");
  store::Store folder(argv[1], store::Store::IfMissing::kRefuse);
  const store::Store::Lease database = folder.lease();
  database->run_script("PRAGMA synchronous = OFF");
  const Json board = store::find_board(*database, argv[2]);
  const int count = std::stoi(argv[3]);
  std::mt19937 random(count);
  // More entries bring more teams, models and agents.
  const auto label = [&](const char* kind, int entries_each) {
    return fmt::format("{} {}", kind, random() % (count / entries_each + 2));
  };
  for (int at = 0; at < count; ++at) {
    const store::Labels labels{
        label("team", 10), fmt::format("entry {}", at), label("model", 50), label("agent", 50), "910B2", "full"};
    (void)store::accept(*database, labels, "archive", argv[2], {});
    store::record_score(*database, *store::claim_next(*database), argv[2], made_up_scores(board, random));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
