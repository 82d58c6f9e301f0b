#include "server/dispatcher.h"

#include <fmt/core.h>

#include "base/installation.h"
#include "sandbox/channel.h"
#include "sandbox/folders.h"
#include "sandbox/interrupt.h"
#include "server/judge.h"
#include "server/log.h"
#include "server/scorecard.h"

namespace cairn::server {
namespace {

constexpr std::int64_t kTriesForAVerdict = 3;
constexpr std::int64_t kMostSetbacks = 5;
constexpr double kWatchSeconds = 0.2;
constexpr double kMostHoldSeconds = 300;

}  // namespace

Dispatcher::Dispatcher(const Settings& settings, const Contest& contest, store::Store& store)
    : settings_(settings), contest_(contest), store_(store), work_(fs::canonical(store.folder()) / "work") {
  if (!contest.has_disk_room()) sandbox::remove_folder(work_);  // Saved cases may have failed for that reason alone.
  store::requeue_all_running(*store.lease());
  while (threads_.size() < settings.jobs) threads_.emplace_back(&Dispatcher::keep_judging, this);
}

Dispatcher::~Dispatcher() { sandbox::interrupt(); }

Json Dispatcher::progress_of(const std::string& id) {
  const std::lock_guard lock(mutex_);
  const auto found = progress_.find(id);
  return found != progress_.end() ? found->second : Json();
}

std::string Dispatcher::trouble() {
  if (!contest_.has_disk_room()) return "the disk is full";
  const std::lock_guard lock(mutex_);
  for (const auto& [id, hold] : holds_) {
    const auto running = progress_.find(id);
    if (running == progress_.end() || !running->second.contains("done")) return hold.cause;
  }
  return "";
}

Dispatcher::Counts Dispatcher::counts() {
  const std::lock_guard lock(mutex_);
  return counts_;
}

void Dispatcher::keep_judging() try {
  // What the database refuses now is kept, and offered again until it is taken.
  const auto persist = [&](const auto& step) {
    for (double seconds = 0.25;; seconds = std::min(2 * seconds, 10.0)) {
      try {
        return step();
      } catch (const std::exception& error) {
        log(error.what());
      }
      sandbox::sleep_seconds(seconds);
    }
  };
  while (true) {
    sandbox::throw_if_interrupted();
    const std::optional<store::Claim> next = persist([&] { return claim(); });
    if (!next) {
      std::unique_lock lock(mutex_);
      queued_.wait_for(lock, std::chrono::milliseconds(100));
      continue;
    }
    const sandbox::Clock::time_point started = sandbox::Clock::now();
    const Json ending = attempt(*next);
    {
      const std::lock_guard lock(mutex_);
      progress_.erase(next->id);
      counts_.attempts += 1;
      counts_.setbacks += ending.contains("setback") ? 1 : 0;
      counts_.judging_seconds += sandbox::seconds_since(started);
      if (ending.contains("unavailable") || ending.contains("disk_full")) {
        Hold& hold = holds_[next->id];
        hold.cause = ending.contains("disk_full") ? "the disk has too little room for a submission"
                                                  : "the tasks, the device or the cluster cannot be opened";
        hold.seconds = std::min(2 * hold.seconds, kMostHoldSeconds);
        hold.until = sandbox::seconds_from_now(hold.seconds);
      }
    }
    persist([&] { conclude(*next, ending); });
    if (ending.contains("unavailable")) sandbox::sleep_seconds(1);  // The next will most likely fare the same.
  }
} catch (const sandbox::Interrupted&) {  // NOLINT(bugprone-empty-catch): the next server queues its submission again.
}

std::optional<store::Claim> Dispatcher::claim() {
  sweep();
  if (!contest_.has_disk_room()) return std::nullopt;
  std::vector<std::string> held;
  std::unique_lock lock(mutex_);
  for (const auto& [id, hold] : holds_) {
    if (sandbox::Clock::now() < hold.until) held.push_back(id);
  }
  lock.unlock();
  return store::claim_next(*store_.lease(), held);
}

void Dispatcher::sweep() {
  const std::unique_lock sweeping(sweeping_, std::try_to_lock);
  if (!sweeping) return;
  const auto has_ended = [&](const std::string& id) {
    const Json found = store::find_submission(*store_.lease(), id);
    return found.is_null() || !found["ended_at"].is_null();
  };
  std::error_code absent;
  for (const fs::directory_entry& left : fs::directory_iterator(work_, absent)) {
    const std::string id = left.path().filename();
    if (!has_ended(id)) continue;
    sandbox::remove_folder(left);
    const std::lock_guard lock(mutex_);
    furthest_.erase(id);
  }
  std::unique_lock lock(mutex_);
  const std::map<std::string, Hold> holds = holds_;
  lock.unlock();
  for (const auto& [id, hold] : holds) {
    if (!has_ended(id)) continue;
    const std::lock_guard erasing(mutex_);
    holds_.erase(id);
  }
}

Json Dispatcher::attempt(const store::Claim& claim) try {
  log(fmt::format("{}: attempt {}", claim.id, claim.attempt));
  Order order{.micro = contest_.micro_operators(),
              .contents = contest_.contents(),
              .limits = settings_.archive,
              .is_last_try = claim.setbacks + 1 >= kTriesForAVerdict};
  try {
    order.settings = contest_.settings_for(claim);
  } catch (const InputError& error) {
    return {{"failed", error.what()}};
  }
  const Json archive = store::archive_of(*store_.lease(), claim.id);
  if (archive.is_null()) return {{"lapsed", true}};
  write_file(folder_of(claim) / "archive", archive.get_ref<const std::string&>());

  sandbox::Child judge({.arguments = {installation_root() / "bin" / "cairn", "judge"}, .folder = folder_of(claim)});
  judge.channel().send(to_json(order));
  bool got_further = false;
  for (const auto deadline = sandbox::seconds_from_now(settings_.submission_timeout_seconds);;) {
    std::optional<Json> message = judge.channel().receive(sandbox::seconds_from_now(kWatchSeconds));
    if (!contest_.has_disk_room()) return {{"disk_full", true}};
    if (message && message->contains("scorecard")) (void)scorecard_from_json(message->at("scorecard"));
    if (message && !message->contains("progress")) return std::move(*message);
    if (judge.channel().has_ended())
      return {{"setback", "the judge " + judge.finish().describe()}, {"got_further", got_further}};
    if (!store::is_valid(*store_.lease(), claim)) return {{"lapsed", true}};
    if (sandbox::Clock::now() > deadline)
      return {{"failed", fmt::format("still running after the limit of {} s", settings_.submission_timeout_seconds)}};
    if (!message) continue;

    std::unique_lock lock(mutex_);
    const Json& progress = message->at("progress");
    const Json earlier = std::exchange(progress_[claim.id], progress);
    const std::size_t ended = message->at("ended_cases");
    got_further |= ended > furthest_[claim.id];
    furthest_[claim.id] = std::max(furthest_[claim.id], ended);
    lock.unlock();
    if (progress.contains("done") && (earlier.is_null() || earlier["step"] != progress["step"]))
      store::add_event(*store_.lease(), claim, progress["step"]);
  }
} catch (const std::runtime_error& error) {
  return {{contest_.has_disk_room() ? "unavailable" : "disk_full", error.what()}};
} catch (const sandbox::Interrupted&) {
  throw;
} catch (const std::exception& error) {
  return {{"setback", error.what()}};
}

void Dispatcher::conclude(const store::Claim& claim, const Json& ending) {
  const auto& [kind, detail] = *ending.get_ref<const Json::object_t&>().begin();
  std::int64_t setbacks = claim.setbacks;
  if (kind == "setback") setbacks = ending.value("got_further", false) ? 0 : setbacks + 1;
  if (kind == "disk_full") sandbox::remove_folder(folder_of(claim));  // Cases may have failed for that reason alone.

  const store::Store::Lease database = store_.lease();
  if (kind == "scorecard") {
    store::record_score(*database, claim, contest_.board(), scorecard_from_json(detail));
  } else if (kind == "rejected" || kind == "failed") {
    store::record_no_score(*database, claim, kind, report::printable(detail.get<std::string>().substr(0, 4 * kKiB)));
  } else if (setbacks >= kMostSetbacks) {
    store::record_no_score(*database, claim, "failed",
                           "the server failed on it again and again. Its admin can try again.");
  } else {
    store::requeue(*database, claim, setbacks,
                   kind == "disk_full" ? "the disk was full" : "the server could not finish");
  }
  const std::string state = store::find_submission(*database, claim.id).at("state");
  log(fmt::format("{}: {}{}", claim.id, state, detail.is_string() ? ": " + detail.get<std::string>() : ""));
}

}  // namespace cairn::server
