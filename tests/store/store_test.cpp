#include "store/store.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "store/crypto.h"
#include "store/submissions.h"

namespace cairn::store {
namespace {

class Leaderboard : public ::testing::Test {
 protected:
  std::string add(const std::string& team, const std::string& name, const std::string& model = "") {
    return accept(*database, {team, name, model, "", "910B2", "full"}, "archive", board, {}).id;
  }

  bool score(const Claim& claim, double points) {
    return record_score(*database, claim, board, {.chip = "910B2", .standings = {{.suite = "full", .score = points}}});
  }

  std::vector<std::string> ranked(std::map<std::string, std::string> filters = {}, Page page = {1000, 0}) {
    std::vector<std::string> ids;
    for (const Json& entry : ranking(*database, {board, "full", 0, std::move(filters)}, page))
      ids.push_back(entry["id"]);
    return ids;
  }

  TempDir folder;
  Store store{folder.path() / "data", Store::IfMissing::kCreate};
  Store::Lease database{store};
  std::string board = open_board(*database, {{"time_kind", "modelled"}});
};

TEST_F(Leaderboard, RanksAsAStableSortOfWhatWasNotWithdrawn) {
  struct Entry {
    std::string id, team, model;
    double points;
  };
  database->run_script("PRAGMA synchronous = OFF");
  std::mt19937 random(9);
  std::multimap<double, Entry, std::greater<>> best_first;
  std::set<std::string> models;
  for (int at = 0; at < 200; ++at) {
    Entry entry{"", "t" + std::to_string(random() % 3), "m'" + std::to_string(random() % 90),
                static_cast<double>(random() % 40) / 4};
    entry.id = add(entry.team, std::to_string(at), entry.model);
    ASSERT_TRUE(score(*claim_next(*database), entry.points));
    if (random() % 4 == 0) {
      withdraw(*database, entry.id);
    } else {
      best_first.emplace(entry.points, entry);
      models.insert(entry.model);
    }
  }
  std::vector<std::string> all;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> filtered;
  for (const auto& [points, entry] : best_first) {
    all.push_back(entry.id);
    filtered[{entry.team, entry.model}].push_back(entry.id);
    EXPECT_EQ(standings_of(*database, entry.id)[0]["rank"], all.size());
  }
  EXPECT_EQ(ranked(), all);
  EXPECT_EQ(ranked({}, {7, 50}), std::vector(all.begin() + 50, all.begin() + 57));
  for (const auto& [labels, ids] : filtered) EXPECT_EQ(ranked({{"team", labels.first}, {"model", labels.second}}), ids);
  EXPECT_THAT(usual_labels(*database, board, "model", 100), ::testing::ElementsAreArray(models));
}

TEST_F(Leaderboard, AChipIsFoundInAnyLetterCase) {
  add("red", "one");
  score(*claim_next(*database), 1);
  EXPECT_EQ(chip_as_ranked(*database, board, "910b2"), "910B2");
  EXPECT_EQ(chip_as_ranked(*database, board, "910b4"), "910b4");
}

TEST_F(Leaderboard, OnlyTheLatestClaimCanScoreAndOnlyOnce) {
  const std::string id = add("red", "one");
  const Claim stale = *claim_next(*database);
  EXPECT_FALSE(claim_next(*database));
  requeue_all_running(*database);
  const Claim fresh = *claim_next(*database);
  EXPECT_FALSE(score(stale, 1));
  EXPECT_TRUE(score(fresh, 2));
  EXPECT_FALSE(score(fresh, 3));
  EXPECT_FALSE(requeue(*database, fresh, 0, "late"));
  EXPECT_EQ(standings_of(*database, id)[0]["score"], 2);
}

TEST_F(Leaderboard, ATeamWithNothingRunningGoesFirst) {
  const std::vector ids = {add("red", "1"), add("red", "2"), add("blue", "3")};
  for (const int next : {0, 2, 1}) EXPECT_EQ(claim_next(*database)->id, ids[next]);
}

TEST_F(Leaderboard, AFailedSubmissionThatWasSentAgainIsNotRetriedToo) {
  const std::string first = add("red", "one");
  record_no_score(*database, *claim_next(*database), "failed", "");
  const std::string second = add("red", "one");
  EXPECT_NE(first, second);
  EXPECT_FALSE(retry(*database, first, board));
  withdraw(*database, second);
  EXPECT_TRUE(retry(*database, first, board));
}

TEST_F(Leaderboard, ARepeatIsScoredOnceOnEachBoard) {
  const std::string first = add("red", "one");
  board = open_board(*database, {{"season", 2}});
  EXPECT_EQ(add("red", "one"), first);
  EXPECT_FALSE(claim_next(*database, {first}));
  score(*claim_next(*database), 1);
  EXPECT_EQ(add("red", "one"), first);
  board = open_board(*database, {{"season", 3}});
  EXPECT_NE(add("red", "one"), first);
}

TEST_F(Leaderboard, TheDailyQuotaCountsTheLast24Hours) {
  const auto admit = [&](const char* name) { return accept(*database, {"red", name}, "archive", board, {.daily = 1}); };
  (void)admit("first");
  database->change("UPDATE submissions SET accepted_at = strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-23 hours')");
  EXPECT_EQ(admit("second").kind, Admission::Kind::kOverDaily);
  EXPECT_NEAR(admit("second").wait_seconds, 3600, 60);
  database->change("UPDATE submissions SET accepted_at = strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-25 hours')");
  EXPECT_EQ(admit("second").kind, Admission::Kind::kNew);
}

TEST_F(Leaderboard, AFullDatabaseStoresNoPartOfAStep) {
  const std::string id = add("red", "one");
  const Claim claim = *claim_next(*database);
  const Scorecard large{.cases = {{"Op", random_hex(kMiB)}}, .standings = {{.suite = "full"}}};
  database->run_script("PRAGMA max_page_count = 1");
  EXPECT_THROW((void)accept(*database, {"red", "two"}, random_hex(kMiB), board, {}), DiskError);
  EXPECT_THROW(record_score(*database, claim, board, large), DiskError);
  EXPECT_EQ(list_submissions(*database, "", "", {10, 0}).size(), 1);
  EXPECT_TRUE(result_of(*database, id).is_null());

  database->run_script("PRAGMA max_page_count = 100000");
  EXPECT_TRUE(record_score(*database, claim, board, large));
  EXPECT_EQ(cases_of(*database, id, "Op", /*hidden=*/false), large.cases[0].listed);
}

TEST(Packing, GivesBackWhatShrinksMost) {
  const Json zeros = std::vector<int>(200'000);
  EXPECT_EQ(unpack(pack(zeros)), zeros);
  EXPECT_THROW((void)unpack(pack(zeros).substr(0, 100)), InternalError);
}

TEST(Crypto, MatchesPublishedVectors) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(derive_seed("Jefe", "what do ya want for nothing?"), 0x5bdcc146bf60754eU >> 1);  // RFC 4231, case 2.
}

}  // namespace
}  // namespace cairn::store
