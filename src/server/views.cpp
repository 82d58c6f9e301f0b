#include "server/views.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/installation.h"
#include "base/text.h"

namespace cairn::server::views {
namespace {

constexpr std::int64_t kMostPageSize = 1000;
constexpr std::int64_t kMostPage = 1'000'000;

std::string in_quotes(std::string_view text) { return fmt::format("'{:.100}'", text); }

std::int64_t number_or(const http::Request& request, const char* name, std::int64_t usual, std::int64_t most) {
  const std::string text = request.parameter(name);
  return text.empty() ? usual : parse_number(name, text, 1, most);
}

/// `fetch` is asked for one more than a page, which tells whether there is a next.
Json paged(const http::Request& request, std::int64_t per_page, const std::function<Json(const store::Page&)>& fetch) {
  per_page = number_or(request, "per_page", per_page, std::max(per_page, kMostPageSize));
  const std::int64_t page = number_or(request, "page", 1, kMostPage);
  Json entries = fetch({per_page + 1, (page - 1) * per_page});
  const bool has_next = std::cmp_greater(entries.size(), per_page);
  if (has_next) entries.erase(entries.size() - 1);
  Json view = {{"page", page}, {"per_page", per_page}, {"has_next", has_next}};
  view["entries"] = std::move(entries);
  return view;
}

const Json& find_named(const Json& list, const char* key, const Json& wanted, const std::string& refusal) {
  const auto found = std::find_if(list.begin(), list.end(), [&](const Json& one) { return one[key] == wanted; });
  if (found == list.end()) throw Refusal(404, refusal);
  return *found;
}

}  // namespace

std::int64_t parse_number(std::string_view name, std::string_view text, std::int64_t least, std::int64_t most) {
  std::int64_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || end != text.data() + text.size() || number < least || number > most)
    throw Refusal(400, fmt::format("{}: {} is not a whole number from {} to {}", name, in_quotes(text), least, most));
  return number;
}

std::string choose(std::string_view name, const std::string& given, const std::vector<std::string>& offered) {
  for (const std::string& one : offered) {
    if (given.empty() || to_lower(given) == to_lower(one)) return one;
  }
  if (given.empty()) return "";
  throw Refusal(400, fmt::format("{}: {} is not offered. {}", name, in_quotes(given),
                                 offered.empty() ? "Leave it out." : "Choose from: " + join(offered, ", ") + "."));
}

Json server(const Call& call) {
  const auto& [settings, contest, store, dispatcher] = call.site;
  return {{"title", settings.title},
          {"cairn_version", version()},
          {"board", store::find_board(*store.lease(), contest.board())},
          {"suites", contest.suites()},
          {"chips", contest.chips()},
          {"model_tasks", contest.has_model_tasks()},
          {"limits",
           {{"upload_bytes", settings.most_upload_bytes},
            {"unpacked_bytes", settings.archive.bytes},
            {"archive_entries", settings.archive.entries},
            {"daily_submissions", settings.quotas.daily},
            {"unfinished_submissions", settings.quotas.unfinished},
            {"requests_a_minute", settings.requests_a_minute}}}};
}

Json boards(const Call& call) {
  const std::string& current = call.site.contest.board();
  return {{"current", current}, {"boards", store::list_boards(*call.site.store.lease(), current)}};
}

Json ranking(const Call& call, std::int64_t per_page) {
  const http::Request& request = call.request;
  const store::Store::Lease database = call.site.store.lease();
  store::RankingChoice choice{.board = request.parameter("board")};
  if (choice.board.empty()) choice.board = call.site.contest.board();
  const Json board = store::find_board(*database, choice.board);
  if (board.is_null()) throw Refusal(404, "there is no board " + in_quotes(choice.board));

  std::vector<std::string> suites;
  for (const auto& suite : board["operators"].items()) suites.push_back(suite.key());
  choice.suite = choose("suite", request.parameter("suite"), suites);
  if (const std::string level = to_lower(request.parameter("level")); !level.empty())
    choice.level = parse_number("level", level.substr(level.starts_with('l') ? 1 : 0), 0, 1000);
  if (!board["operators"]["full"].contains(std::to_string(choice.level)))
    throw Refusal(400, fmt::format("level: no task is at level {}", choice.level));
  for (const std::string_view filter : store::kFilters) {
    if (std::string value = request.parameter(filter); !value.empty()) choice.filters.emplace(filter, std::move(value));
  }
  if (const auto chip = choice.filters.find("chip"); chip != choice.filters.end())
    chip->second = store::chip_as_ranked(*database, choice.board, chip->second);
  Json view =
      paged(request, per_page, [&](const store::Page& page) { return store::ranking(*database, choice, page); });
  Json whole = {{"board", board},
                {"suite", choice.suite},
                {"level", choice.level},
                {"suite_operators", board["operators"][choice.suite].value(std::to_string(choice.level), 0)},
                {"filters", choice.filters}};
  whole.get_ref<Json::object_t&>().reserve(whole.size() + view.size());
  for (auto& [key, value] : view.get_ref<Json::object_t&>()) whole[key] = std::move(value);
  return whole;
}

Json submissions(const Call& call) {
  std::string state = call.request.parameter("state");
  if (!state.empty()) state = choose("state", state, {store::kStates.begin(), store::kStates.end()});
  return paged(call.request, kUsualPageSize, [&](const store::Page& page) {
    return store::list_submissions(*call.site.store.lease(), call.request.parameter("team"), state, page);
  });
}

Json submission(const Site& site, const std::string& id) {
  const Json progress = site.dispatcher.progress_of(id);
  const store::Store::Lease database = site.store.lease();
  const store::Database::Transaction snapshot(*database, store::Database::Access::kRead);
  Json view = store::find_submission(*database, id);
  if (view.is_null()) throw Refusal(404, "there is no submission " + in_quotes(id));
  if (!view["board"].is_null()) view["board"] = store::find_board(*database, view["board"].get<std::string>());
  view["ahead_in_queue"] = view["state"] == "queued" ? Json(store::count_ahead(*database, id)) : Json();
  view["progress"] = view["state"] == "running" ? progress : Json();
  view["events"] = store::events_of(*database, id);
  view["standings"] = store::standings_of(*database, id);
  view["result"] = store::result_of(*database, id);
  return view;
}

Json operator_cases(const Site& site, const Json& submission, const std::string& name) {
  const std::string refusal = "the submission has no score for " + in_quotes(name);
  Json cases = store::cases_of(*site.store.lease(), submission["id"].get<std::string>(), name, /*hidden=*/false);
  if (cases.is_null() || submission["result"].is_null()) throw Refusal(404, refusal);
  Json view = find_named(submission["result"]["operators"], "name", name, refusal);
  view["cases"] = std::move(cases);
  return view;
}

Json one_case(const Json& operator_cases, const std::string& number) {
  return find_named(operator_cases["cases"], "case_number", parse_number("case", number, INT64_MIN, INT64_MAX),
                    "there is no public case " + number);
}

Json tasks(const Call& call) {
  Json list = Json::array();
  for (const Json& one : call.site.contest.tasks()) {
    Json& brief = list.emplace_back();
    for (const char* key : {"name", "level", "category", "micro", "description"}) brief[key] = one[key];
  }
  return {{"tasks", list}};
}

Json task(const Call& call) {
  return find_named(call.site.contest.tasks(), "name", call.names[0], "there is no task " + in_quotes(call.names[0]));
}

}  // namespace cairn::server::views
