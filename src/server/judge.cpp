#include "server/judge.h"

#include <algorithm>
#include <thread>

#include "eval/evaluate.h"
#include "eval/open_suite.h"
#include "sandbox/channel.h"
#include "sandbox/folders.h"
#include "sandbox/interrupt.h"
#include "server/intake.h"
#include "server/scorecard.h"

namespace cairn::server {
namespace {

constexpr std::size_t kHiddenProgressSteps = 10;

/// Why the machine, and not the submission, may be behind a failure; or "".
std::string find_doubt(const eval::RunResult& run) {
  const std::string build = run.build.message + run.build.log;
  const bool was_killed = build.find("SIGKILL") != std::string::npos || build.find("Killed") != std::string::npos;
  if (run.build.outcome != eval::Outcome::kPassed && was_killed) return "the build was killed";
  for (const eval::OperatorResult& result : run.operators) {
    const auto failed = std::ranges::find(result.cases, eval::Outcome::kCairnFailed, &eval::CaseResult::outcome);
    if (failed != result.cases.end()) return failed->name + ": " + failed->message;
  }
  return "";
}

class Attempt {
 public:
  Attempt(sandbox::Channel& server, const Json& order)
      : server_(server),
        order_{eval::settings_from_json(order.at("settings")),
               order.at("micro"),
               order.at("contents"),
               {order.at("entries"), order.at("bytes")},
               order.at("is_last_try")} {}

  void run() {
    const FileLock lock(".lock", FileLock::Wait::kYes);  // The judge of a server that was killed may still be leaving.
    std::optional<eval::Session> session;
    try {
      session.emplace(prepare_folders(), std::bind_front(&Attempt::announce, this));
      const Contents found = contents_of(session->tasks().suite());
      if (order_.settings.selection.part == "full" ? found != order_.contents
                                                   : !std::ranges::includes(order_.contents, found))
        throw InputError("the tasks have changed since the server started. Restart it, which starts a new board.");
    } catch (const Error& error) {
      server_.send({{"unavailable", error.what()}});
      return;
    }
    try {
      const std::vector<task::Task>& tasks = session->tasks().suite().tasks;
      const bool is_for_models = std::ranges::any_of(tasks, &task::Task::is_model);
      write_tree(
          read_upload(read_file("archive", eval::kMostSubmissionBytes), "the archive", order_.limits, is_for_models),
          order_.settings.submission);
      announce("Building");
      (void)session->evaluate(tasks,
                              {std::bind_front(&Attempt::announce, this), std::bind_front(&Attempt::case_ended, this),
                               std::bind_front(&Attempt::publish, this)});
    } catch (const Error& error) {
      const bool is_authors = error.code() == ExitCode::kBadInput && listed_cases_ == 0;
      server_.send({{is_authors ? "rejected" : "setback", error.what()}});
    }
  }

 private:
  /// The names are relative, as they show in messages. Scratch files lie here too, so that a kill leaves none behind.
  const eval::Settings& prepare_folders() {
    order_.settings.submission = "submission";
    order_.settings.out = "saved";
    for (const char* stale : {"submission", "tmp"}) sandbox::remove_folder(stale);
    fs::create_directory("tmp");
    // Ray finds its cluster through the machine's own.
    if (!order_.settings.cluster.is_set()) ::setenv("TMPDIR", fs::absolute("tmp").c_str(), /*replace=*/1);
    return order_.settings;
  }

  void announce(std::string_view step) {
    if (listed_cases_ == 0) server_.send({{"progress", {{"step", step}}}, {"ended_cases", 0}});
  }

  /// Listed cases all end before the first hidden one starts. When each hidden one ends is the submission's to choose.
  void case_ended(const eval::CaseResult& result, std::size_t done, std::size_t total) {
    if (!result.is_hidden) listed_cases_ = done;
    const std::size_t stride = (total - listed_cases_) / kHiddenProgressSteps + 1;
    const std::size_t shown = done - (done - listed_cases_) % stride;
    server_.send({{"progress",
                   {{"step", result.is_hidden ? "Hidden cases" : "Public cases"}, {"done", shown}, {"total", total}}},
                  {"ended_cases", done}});
  }

  /// Throwing keeps the saved cases.
  void publish(const eval::RunResult& run) {
    if (const std::string doubt = find_doubt(run); !doubt.empty() && !order_.is_last_try) throw InternalError(doubt);
    server_.send({{"scorecard", to_json(make_scorecard(run, order_.settings.selection.part, order_.micro))}});
  }

  sandbox::Channel& server_;
  Order order_;
  std::size_t listed_cases_ = 0;
};

}  // namespace

Json to_json(const Order& order) {
  return {{"settings", to_json(order.settings)}, {"micro", order.micro},        {"contents", order.contents},
          {"entries", order.limits.entries},     {"bytes", order.limits.bytes}, {"is_last_try", order.is_last_try}};
}

void serve_as_judge() try {
  sandbox::Channel server = sandbox::Channel::to_parent();
  sandbox::catch_interrupts();
  const std::optional<Json> order = server.receive();
  if (!order) return;
  const std::jthread watcher([&](const std::stop_token& stop) {
    try {
      while (!stop.stop_requested() && !server.has_ended()) (void)server.receive(sandbox::seconds_from_now(0.05));
    } catch (const sandbox::Interrupted&) {
      return;
    }
    if (server.has_ended()) sandbox::interrupt();
  });
  Attempt(server, *order).run();
} catch (const sandbox::Interrupted&) {  // NOLINT(bugprone-empty-catch): the server sees that no answer came.
}

}  // namespace cairn::server
