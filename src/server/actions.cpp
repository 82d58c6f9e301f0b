#include "server/actions.h"

#include <fmt/core.h>

#include "base/text.h"
#include "server/intake.h"
#include "server/log.h"
#include "server/views.h"

namespace cairn::server::actions {
namespace {

constexpr std::int64_t kBusyRetrySeconds = 60;

void require_ownership(const Call& call) {
  if (!call.holder->is_admin && views::submission(call.site, call.names[0])["team"] != call.holder->team)
    throw Refusal(403, "that submission is another team's");
}

/// A browser may send the whole path.
std::string name_of_upload(const http::Request& request) {
  const std::string& given = request.file_name;
  const std::string name = report::printable(given.substr(given.find_last_of("/\\") + 1).substr(0, 80));
  return name.empty() ? "the archive" : name;
}

std::string label_of(const Call& call, const char* field) try {
  return checked_label(field, call.request.parameter(field));
} catch (const InputError& error) {
  throw Refusal(400, error.what());
}

void check_upload(const Call& call) try {
  static std::mutex one_at_a_time;  // Each may unpack to the limit, in memory.
  const std::lock_guard lock(one_at_a_time);
  (void)read_upload(call.request.body, name_of_upload(call.request), call.site.settings.archive,
                    call.site.contest.has_model_tasks());
} catch (const InputError& error) {
  throw Refusal(400, error.what());
}

store::Labels labels_of(const Call& call) {
  const auto label = std::bind_front(label_of, std::cref(call));
  const Contest& contest = call.site.contest;
  store::Labels labels{call.holder->team,
                       label("name"),
                       label("model"),
                       label("agent"),
                       views::choose("chip", label("chip"), contest.chips()),
                       views::choose("suite", label("suite"), contest.suites())};
  if (labels.name.empty()) throw Refusal(400, "name: give the submission one");
  return labels;
}

void refuse_if_over_quota(const store::Admission& admission, const store::Quotas& quotas) {
  using enum store::Admission::Kind;
  if (admission.kind == kOverDaily) {
    throw Refusal(429,
                  fmt::format("your team has used its quota of {} in 24 hours. The next is free in {} minutes.",
                              quotas.daily, admission.wait_seconds / 60 + 1),
                  admission.wait_seconds + 1);
  }
  if (admission.kind == kOverUnfinished) {
    throw Refusal(429, fmt::format("your team has {} queued or running, which is its limit", quotas.unfinished),
                  kBusyRetrySeconds);
  }
  if (admission.kind == kQueueFull) throw Refusal(503, "the queue is full. Try again later.", kBusyRetrySeconds);
}

}  // namespace

Accepted submit(const Call& call) {
  const auto& [settings, contest, store, dispatcher] = call.site;
  const store::Labels labels = labels_of(call);
  check_upload(call);
  if (!contest.has_disk_room()) throw store::DiskError("the data folder has less room than --min-free");
  store::Quotas quotas = settings.quotas;
  if (call.holder->is_admin) quotas = {.queue = quotas.queue};
  quotas.daily = call.holder->daily_quota.value_or(quotas.daily);
  const store::Admission admission = store::accept(*store.lease(), labels, call.request.body, contest.board(), quotas);
  refuse_if_over_quota(admission, quotas);
  const bool is_new = admission.kind == store::Admission::Kind::kNew;
  if (is_new) log(fmt::format("{}: accepted from {}", admission.id, labels.team));
  dispatcher.wake();
  return {admission.id, is_new};
}

Json withdraw(const Call& call) {
  require_ownership(call);
  store::withdraw(*call.site.store.lease(), call.names[0]);
  return views::submission(call.site, call.names[0]);
}

std::string archive(const Call& call) {
  require_ownership(call);
  Json bytes = store::archive_of(*call.site.store.lease(), call.names[0]);
  if (bytes.is_null()) throw Refusal(404, "there is no such submission, or it was withdrawn");
  return std::move(bytes.get_ref<std::string&>());
}

Json retry(const Call& call) {
  const bool is_queued = store::retry(*call.site.store.lease(), call.names[0], call.site.contest.board());
  Json view = views::submission(call.site, call.names[0]);
  if (!is_queued) throw Refusal(409, "only a submission that has failed, and has not been sent again, can be retried");
  call.site.dispatcher.wake();
  return view;
}

Json hidden_cases(const Call& call) {
  const Json cases = store::cases_of(*call.site.store.lease(), call.names[0], call.names[1], /*hidden=*/true);
  if (cases.is_null()) throw Refusal(404, "there is no such submission, or it has no score for that operator");
  return {{"cases", cases}};
}

Json list_tokens(const Call& call) { return {{"tokens", store::list_tokens(*call.site.store.lease())}}; }

Json add_token(const Call& call) {
  const http::Request& request = call.request;
  store::Holder holder{label_of(call, "team"),
                       views::choose("role", request.parameter("role"), {"submitter", "admin"}) == "admin"};
  if (holder.team.empty()) throw Refusal(400, "team: give its name");
  if (const std::string quota = request.parameter("daily_quota"); !quota.empty())
    holder.daily_quota = views::parse_number("daily_quota", quota, 0, INT32_MAX);
  return store::add_token(*call.site.store.lease(), holder);
}

Json revoke_token(const Call& call) {
  if (!store::revoke_token(*call.site.store.lease(), views::parse_number("token", call.names[0], 0, INT64_MAX)))
    throw Refusal(404, "there is no token " + call.names[0]);
  return list_tokens(call);
}

}  // namespace cairn::server::actions
