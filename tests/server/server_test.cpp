#include <gmock/gmock.h>

#include <random>

#include "base/text.h"
#include "server/pages/markup.h"
#include "server/rate_limiter.h"
#include "server/scorecard.h"
#include "support/results.h"

namespace cairn::server {
namespace {

using eval::Outcome;
using ::testing::HasSubstr;
using ::testing::Not;

eval::CaseResult hidden_case(Outcome outcome, const std::string& text) {
  eval::CaseResult result = testing::case_with(outcome, 20);
  result.is_hidden = true;
  result.name = result.inputs = result.message = result.details = result.log = result.launches[0].kernel = text;
  result.accuracy = text;
  result.findings = {{.kind = text, .severity = emu::Severity::kWarning, .message = text}};
  result.guards = {{"W2", false, text}};
  result.timelines = {{text}};
  return result;
}

TEST(Scorecard, OnlyTheAdminsListDependsOnWhatAHiddenCaseSays) {
  for (const Outcome outcome : {Outcome::kPassed, Outcome::kWrongValues, Outcome::kException, Outcome::kHostComputation,
                                Outcome::kNotSupported, Outcome::kCairnFailed}) {
    const auto seen_by_author = [&](const std::string& text, std::uint64_t seed) {
      eval::RunResult run = testing::run_with({testing::case_with(Outcome::kPassed, 30), hidden_case(outcome, text)});
      run.hidden_count = 1;
      run.hidden_seed = run.fresh_seed = seed;
      store::Scorecard card = make_scorecard(run, "full", {"Op"});
      EXPECT_EQ(std::exchange(card.cases[0].hidden, {})[0]["error_msg"], text);
      return to_json(card);
    };
    EXPECT_EQ(seen_by_author("one secret", 1), seen_by_author("another", 2));
  }
}

TEST(Scorecard, SumsPublicAndHiddenCasesByTheOfficialRule) {
  // HAP is 1/2 at 30 us and 2/3 at 20 us. The third case has values, though wrong ones.
  eval::RunResult run = testing::run_with({testing::case_with(Outcome::kPassed, 30), hidden_case(Outcome::kPassed, ""),
                                           hidden_case(Outcome::kWrongValues, "")});
  run.operators.push_back({"Other", "level3/other", 3, {testing::case_with(Outcome::kPassed, 10)}});
  std::map<std::string, double> scores;
  const store::Scorecard card = scorecard_from_json(to_json(make_scorecard(run, "full", {"Other"})));
  for (const store::Standing& one : card.standings) scores[one.suite + std::to_string(one.level)] = one.score;
  EXPECT_EQ(scores,
            (decltype(scores){{"full0", 159.44}, {"full1", 59.44}, {"full3", 100}, {"micro0", 100}, {"micro3", 100}}));
  const store::Standing& all = card.standings[0];
  EXPECT_THAT((std::vector{all.compilation, all.precision, all.performance}), ::testing::ElementsAre(40, 50, 69.44));
  EXPECT_THAT((std::vector{all.solved, all.public_passed, all.public_cases, all.hidden_passed, all.hidden_cases}),
              ::testing::ElementsAre(1, 2, 2, 1, 2));
}

TEST(Scorecard, AFloodOfLaunchesIsCountedButNotKept) {
  eval::CaseResult flood = testing::case_with(Outcome::kPassed, 30);
  for (int at = 0; at < 150; ++at) flood.launches.push_back({.kernel = std::to_string(at) + std::string(4000, 'k')});
  const Json kept = make_scorecard(testing::run_with({flood}), "full", {}).cases[0].listed[0];
  EXPECT_EQ(kept["launch_count"], 151);
  EXPECT_LE(dump_json(kept).size(), 128 * kKiB);
}

TEST(RateLimiter, RefillsEvenlyAndTakesAnIpv6NetworkForOneClient) {
  RateLimiter limiter(60);
  const auto at = [start = sandbox::Clock::now()](int seconds) { return start + std::chrono::seconds(seconds); };
  EXPECT_EQ(limiter.charge("2001:db8::1", 60, at(0)), 0);
  EXPECT_DOUBLE_EQ(limiter.charge("2001:db8::2", 10, at(4)), 6);
  EXPECT_EQ(limiter.charge("2001:db8:0:1::1", 60, at(4)), 0);
  EXPECT_EQ(limiter.charge("2001:db8::2", 10, at(10)), 0);
  EXPECT_EQ(limiter.charge("::ffff:10.0.0.1", 60, at(10)), 0);
  EXPECT_EQ(limiter.charge("::ffff:10.0.0.2", 60, at(10)), 0);
}

TEST(Markup, NoTextAddsATagOrEndsAnAttribute) {
  std::mt19937 random(9);
  const std::vector<std::string> pieces = {
      "<", ">", "\"", "&", "{}", "a", "\xFF", "\xE6", "模", "\x1B", std::string(1, 0)};
  for (int round = 0; round < 500; ++round) {
    std::string text;
    while (random() % 8 != 0) text += pieces[random() % pieces.size()];
    const std::string page = pages::markup(R"(<a title="{}">{}</a>)", {text, Json(text)}).str();
    for (const char special : {'<', '>', '"'}) EXPECT_EQ(std::ranges::count(page, special), 2) << page;
    EXPECT_NO_THROW((void)Json(page).dump()) << "not UTF-8";
  }
  EXPECT_THAT(pages::from_markdown("*a* <script>").str(),
              ::testing::AllOf(HasSubstr("<em>a</em>"), Not(HasSubstr("<script"))));
}

}  // namespace
}  // namespace cairn::server
