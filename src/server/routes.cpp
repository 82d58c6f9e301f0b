#include "server/routes.h"

#include "server/actions.h"
#include "server/exports.h"
#include "server/pages/assets.h"
#include "server/pages/pages.h"
#include "server/views.h"

namespace cairn::server {
namespace {

using http::Reply;
using enum Access;

template <Json (*kView)(const Call&)>
Reply as_json(const Call& call) {
  return json_reply(kView(call));
}

template <std::string (*kPage)(const Call&)>
Reply as_page(const Call& call) {
  return page_reply(kPage(call));
}

Reply download(std::string type, std::string content, const std::string& name) {
  return {200, std::move(type), std::move(content), {{"Content-Disposition", "attachment; filename=\"" + name + "\""}}};
}

Reply csv(std::string content, const char* name) {
  return download("text/csv; charset=utf-8", std::move(content), name);
}

Reply asset(const char* type, std::string_view content) {
  return {200, type, std::string(content), {{"Cache-Control", "max-age=600"}}};
}

Reply health(const Call& call) {
  (void)store::count_in_state(*call.site.store.lease(), "running");
  const std::string trouble = call.site.dispatcher.trouble();
  return trouble.empty() ? json_reply({{"status", "ok"}})
                         : json_reply({{"status", "degraded"}, {"cause", trouble}}, 503);
}

Reply submit_by_api(const Call& call) {
  const actions::Accepted accepted = actions::submit(call);
  Reply reply = json_reply(views::submission(call.site, accepted.id), accepted.is_new ? 201 : 200);
  reply.headers["Location"] = "/api/v1/submissions/" + accepted.id;
  return reply;
}

Reply submit_by_form(const Call& call) {
  return {.status = 303, .headers = {{"Location", "/submissions/" + actions::submit(call).id}}};
}

Json ranking(const Call& call) { return views::ranking(call); }
Json submission(const Call& call) { return views::submission(call.site, call.names[0]); }
Json operator_cases(const Call& call) { return views::operator_cases(call.site, submission(call), call.names[1]); }
Json one_case(const Call& call) { return views::one_case(operator_cases(call), call.names[2]); }

constexpr auto kRoutes = std::to_array<Route>({
    {"GET", "", kAnyone, as_page<pages::ranking>},
    {"GET", "compare", kAnyone, as_page<pages::comparison>},
    {"GET", "submissions", kAnyone, as_page<pages::submissions>},
    {"GET", "submissions/*", kAnyone, as_page<pages::submission>},
    {"GET", "submissions/*/*", kAnyone, as_page<pages::operator_cases>},
    {"GET", "submissions/*/*/*", kAnyone, as_page<pages::one_case>},
    {"GET", "tasks", kAnyone, as_page<pages::tasks>},
    {"GET", "tasks/*", kAnyone, as_page<pages::task>},
    {"GET", "submit", kAnyone, [](const Call& call) { return page_reply(pages::form(call.site, call.request, "")); }},
    {"POST", "submit", kSubmitter, submit_by_form},
    {"GET", "site.css", kAnyone, [](const Call&) { return asset("text/css; charset=utf-8", pages::kStyle); }},
    {"GET", "live.js", kAnyone,
     [](const Call&) { return asset("text/javascript; charset=utf-8", pages::kLiveScript); }},
    {"GET", "icon.svg", kAnyone, [](const Call&) { return asset("image/svg+xml", pages::kIcon); }},
    {"GET", "healthz", kAnyone, health},

    {"GET", "api/v1/server", kAnyone, as_json<views::server>},
    {"GET", "api/v1/boards", kAnyone, as_json<views::boards>},
    {"GET", "api/v1/ranking", kAnyone, as_json<ranking>},
    {"GET", "api/v1/ranking.csv", kAnyone,
     [](const Call& call) { return csv(exports::ranking_csv(call), "ranking.csv"); }},
    {"GET", "api/v1/tasks", kAnyone, as_json<views::tasks>},
    {"GET", "api/v1/tasks/*", kAnyone, as_json<views::task>},
    {"GET", "api/v1/submissions", kAnyone, as_json<views::submissions>},
    {"POST", "api/v1/submissions", kSubmitter, submit_by_api},
    {"GET", "api/v1/submissions/*", kAnyone, as_json<submission>},
    {"DELETE", "api/v1/submissions/*", kSubmitter, as_json<actions::withdraw>},
    {"GET", "api/v1/submissions/*/cases.csv", kAnyone,
     [](const Call& call) { return csv(exports::cases_csv(call), "cases.csv"); }},
    {"GET", "api/v1/submissions/*/operators/*", kAnyone, as_json<operator_cases>},
    {"GET", "api/v1/submissions/*/operators/*/cases/*", kAnyone, as_json<one_case>},
    {"GET", "api/v1/submissions/*/operators/*/hidden", kAdmin, as_json<actions::hidden_cases>},
    {"GET", "api/v1/submissions/*/archive", kSubmitter,
     [](const Call& call) { return download("application/octet-stream", actions::archive(call), "submission"); }},
    {"POST", "api/v1/submissions/*/retry", kAdmin, as_json<actions::retry>},
    {"GET", "api/v1/tokens", kAdmin, as_json<actions::list_tokens>},
    {"POST", "api/v1/tokens", kAdmin, [](const Call& call) { return json_reply(actions::add_token(call), 201); }},
    {"DELETE", "api/v1/tokens/*", kAdmin, as_json<actions::revoke_token>},
});

}  // namespace

std::span<const Route> routes() { return kRoutes; }

Reply json_reply(const Json& document, int status) { return {status, "application/json", dump_json(document) + "\n"}; }

Reply page_reply(std::string page, int status) { return {status, "text/html; charset=utf-8", std::move(page)}; }

}  // namespace cairn::server
