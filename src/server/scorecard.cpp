#include "server/scorecard.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/installation.h"
#include "eval/score.h"
#include "report/json_report.h"

namespace cairn::server {
namespace {

using store::Standing;

constexpr std::size_t kMostBuildLogBytes = 256 * kKiB;
constexpr std::size_t kMostTextBytes = 16 * kKiB;
constexpr std::size_t kMostCaseBytes = 128 * kKiB;
constexpr std::size_t kMostItems = 100;

/// Every further digit would be room for a kernel to spell out hidden cases by its times.
double rounded(double score) { return std::round(score * 100) / 100; }

std::string abridged(const std::string& text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  return fmt::format("{}\n[{} bytes left out]\n{}", text.substr(0, most_bytes / 2), text.size() - most_bytes,
                     text.substr(text.size() - most_bytes / 2));
}

void abridge(Json& value, std::size_t most_items) {
  if (value.is_string()) value = abridged(value, kMostTextBytes);
  if (value.is_array() && value.size() > most_items) value.erase(value.begin() + most_items, value.end());
  if (!value.is_structured()) return;
  for (Json& part : value) abridge(part, most_items);
}

/// A submission chooses how many launches and findings it has, and how long their names are.
Json within_bounds(Json one) {
  one["launch_count"] = one["launches"].size();
  one["finding_count"] = one["findings"].size();
  abridge(one, kMostItems);
  if (dump_json(one).size() > kMostCaseBytes) one["op_times"] = nullptr;
  for (std::size_t most = kMostItems; most > 0 && dump_json(one).size() > kMostCaseBytes;) {
    most /= 4;
    for (const char* list : {"launches", "findings", "guards"}) abridge(one[list], most);
  }
  if (dump_json(one).size() > kMostCaseBytes) one["measurement"] = nullptr;
  return one;
}

void add_to(Standing& sums, const eval::OperatorResult& result) {
  const eval::OperatorScore score = eval::score_operator(result);
  const eval::Tally tally = eval::tally_of(result);
  sums.score += score.total();
  sums.compilation += score.compilation;
  sums.precision += score.function;
  sums.performance += score.performance;
  sums.operators += 1;
  sums.solved += tally.passed == tally.cases ? 1 : 0;
  sums.unjudged += tally.unjudged;
  sums.public_passed += tally.public_passed();
  sums.public_cases += tally.public_cases();
  sums.hidden_passed += tally.hidden_passed;
  sums.hidden_cases += tally.hidden_cases;
}

Json sums_to_json(const Standing& sums) {
  return {{"level", sums.level},
          {"score", rounded(sums.score)},
          {"compilation", rounded(sums.compilation)},
          {"precision", rounded(sums.precision)},
          {"performance", rounded(sums.performance)},
          {"operators", sums.operators},
          {"solved", sums.solved},
          {"unjudged", sums.unjudged},
          {"public_passed", sums.public_passed},
          {"public_cases", sums.public_cases},
          {"hidden_passed", sums.hidden_passed},
          {"hidden_cases", sums.hidden_cases}};
}

Standing standing_from_json(const std::string& suite, const Json& sums) {
  return {suite,
          sums["level"],
          sums["score"],
          sums["compilation"],
          sums["precision"],
          sums["performance"],
          sums["operators"],
          sums["solved"],
          sums["unjudged"],
          sums["public_passed"],
          sums["public_cases"],
          sums["hidden_passed"],
          sums["hidden_cases"]};
}

std::vector<Standing> standings_of(const eval::RunResult& run, const std::string& suite,
                                   const std::vector<std::string>& micro) {
  std::map<std::pair<std::string, int>, Standing> sums;
  for (const eval::OperatorResult& result : run.operators) {
    for (const int level : std::set{0, result.level}) {
      if (suite == "full") add_to(sums[{"full", level}], result);
      if (std::ranges::count(micro, result.name) > 0) add_to(sums[{"micro", level}], result);
    }
  }
  std::vector<Standing> standings;
  for (auto& [ranking, one] : sums) {
    one.level = ranking.second;
    standings.push_back(standing_from_json(ranking.first, sums_to_json(one)));
  }
  return standings;
}

Json hidden_cases_of(const eval::OperatorResult& result) {
  Json cases = Json::array();
  for (const eval::CaseResult& one : result.cases) {
    if (!one.is_hidden) continue;
    cases.push_back({{"case_number", one.id},
                     {"inputs", one.inputs},
                     {"outcome", eval::outcome_name(one.outcome)},
                     {"error_msg", abridged(one.message, kKiB)},
                     {"elapsed_us", one.time_us() ? number_to_json(*one.time_us()) : Json()}});
  }
  return cases;
}

}  // namespace

store::Scorecard make_scorecard(const eval::RunResult& run, const std::string& suite,
                                const std::vector<std::string>& micro) {
  eval::RunResult listed = run;
  for (eval::OperatorResult& result : listed.operators)
    std::erase_if(result.cases, std::mem_fn(&eval::CaseResult::is_hidden));
  const Json report = report::render_json(listed);

  store::Scorecard card{.chip = run.chip.empty() ? run.device->name : run.chip,
                        .standings = standings_of(run, suite, micro)};
  Json operators = Json::array();
  for (std::size_t at = 0; at < run.operators.size(); ++at) {
    const eval::OperatorResult& result = run.operators[at];
    Standing sums{.level = result.level};
    add_to(sums, result);
    Json& row = operators.emplace_back(Json{{"name", result.name}});
    row.update(sums_to_json(sums));
    row.erase("operators");
    row["score_error_code"] = eval::score_operator(result).error_code;

    store::OperatorCases& cases = card.cases.emplace_back(result.name, Json::array(), hidden_cases_of(result));
    for (const Json& one : report["operators"][at]["cases"]) cases.listed.push_back(within_bounds(one));
  }
  Json build = report["build"];
  abridge(build, kMostItems);
  build["log"] = abridged(run.build.log, kMostBuildLogBytes);
  card.result = {{"time_kind", run.time_kind()},
                 {"exit_code", static_cast<int>(run.exit_code())},
                 {"cairn_version", version()},
                 {"torch_version", abridged(run.torch_version, 100)},
                 {"hardware", report["hardware"]},
                 {"sandbox", run.sandbox},
                 {"build", build},
                 {"not_exported", run.not_exported},
                 {"operators", operators}};
  return card;
}

Json to_json(const store::Scorecard& card) {
  Json sent = {{"chip", card.chip}, {"result", card.result}, {"cases", Json::array()}, {"standings", Json::array()}};
  for (const auto& [name, listed, hidden] : card.cases) sent["cases"].push_back(Json::array({name, listed, hidden}));
  for (const Standing& one : card.standings) sent["standings"].push_back(Json::array({one.suite, sums_to_json(one)}));
  return sent;
}

store::Scorecard scorecard_from_json(const Json& sent) {
  store::Scorecard card{.chip = sent.at("chip"), .result = sent.at("result")};
  for (const Json& op : sent.at("cases")) card.cases.push_back({op[0], op[1], op[2]});
  for (const Json& one : sent.at("standings")) card.standings.push_back(standing_from_json(one[0], one[1]));
  return card;
}

}  // namespace cairn::server
