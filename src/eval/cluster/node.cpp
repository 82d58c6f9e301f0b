#include "eval/cluster/node.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <future>
#include <list>

#include "base/host_memory.h"
#include "base/text.h"
#include "eval/cluster/parcels.h"
#include "eval/scheduler.h"
#include "sandbox/channel.h"
#include "sandbox/interrupt.h"

namespace cairn::eval::cluster {
namespace {

constexpr std::uint64_t kLeastFreeBytes = 256 * kMiB;

/// A reply's "agreement" is what must be the same on all workers for their results to be as one machine's.
class Node {
 public:
  Node(sandbox::Channel& parent, double memory_share) : parent_(parent), memory_share_(memory_share) {}

  /// Cases may overlap one another, but no other request. An interrupted one gets no reply, and so runs elsewhere.
  void answer(const Json& message) {
    Json reply;
    try {
      reply = reply_to(message.at("request"));
    } catch (const sandbox::Interrupted&) {
      return;
    } catch (const Error& error) {
      reply = {{"error", error.what()}, {"code", error.code()}};
    } catch (const std::exception& error) {
      reply = {{"error", error.what()}, {"code", ExitCode::kInternal}};
    }
    reply["id"] = message.at("id");
    parent_.send(reply);
  }

 private:
  Json reply_to(const Json& request) {
    if (request.contains("open")) return open(request);
    if (request.contains("load")) return load(request);
    if (request.contains("task")) {
      const CaseResult result = run(request);
      if (!result.passed() && !has_disk_room()) sandbox::interrupt();  // The failure may be this machine's.
      sandbox::throw_if_interrupted();
      return {{"value", to_json(result)}};
    }
    executor_->dismiss_submission();
    return {{"value", nullptr}};
  }

  Json open(const Json& request) {
    if (const std::string theirs = request.at("edition"); theirs != edition())
      throw InternalError(fmt::format("the worker has Cairn {}, but the run has {}", edition(), theirs));
    if (!has_disk_room()) throw InternalError("the worker's disk is full");
    tasks_.emplace(unpack_session(request["open"], scratch_.path() / "session"));
    if (tasks_->mechanism() == sandbox::Mechanism::kNone && tasks_->settings().sandbox != "none")
      throw NotSupportedError("the worker has no sandbox. See `cairn doctor` there.");
    executor_ = open_executor(tasks_, announce_);
    const auto machine_bytes = static_cast<double>(available_memory_bytes());
    gate_.emplace(std::min(tasks_->settings().memory_bytes, static_cast<std::uint64_t>(machine_bytes * memory_share_)));
    return {{"value", {{"identity", executor_->identity()}, {"chip", tasks_->chip().name}}},
            {"agreement", tasks_->chip().name}};
  }

  Json load(const Json& request) {
    executor_->unload();
    suite_ = unpack_cases(request.at("cases"), tasks_->suite());
    const Submission submission = unpack_submission(request["load"], scratch_.path() / "submission");
    const Loaded loaded = executor_->load({submission, suite_, announce_});
    std::vector<std::string> ready;
    for (std::size_t at = 0; at < loaded.tasks.size(); ++at) {
      if (loaded.tasks[at].is_exported && !loaded.tasks[at].failure) ready.push_back(suite_.tasks[at].name);
    }
    const auto has_failed = [](const Loaded::Task& task) { return task.failure.has_value(); };
    return {{"value", pack_loaded(loaded)},
            {"agreement",
             fmt::format("{}, PyTorch {} and the operators [{}]", loaded.device ? loaded.device->name : "the emulator",
                         loaded.torch_version.empty() ? "not imported" : loaded.torch_version, join(ready, ", "))},
            // Another worker may do better, so its answer goes first.
            {"is_in_doubt", std::ranges::any_of(loaded.tasks, has_failed)}};
  }

  [[nodiscard]] bool has_disk_room() const { return fs::space(scratch_.path()).available >= kLeastFreeBytes; }

  CaseResult run(const Json& request) {
    const task::Task& task =
        *std::ranges::find(suite_.tasks, request["task"].get<std::string>(), &task::Task::rel_path);
    const task::Case& full = *std::ranges::find(task.cases, request.at("case").get<std::int64_t>(), &task::Case::id);
    const MemoryGate::Pass pass(*gate_, executor_->memory_bytes(task, full));
    if (!request.contains("add_baseline")) return executor_->run(task, full);
    CaseResult result = eval::case_from_json(request["add_baseline"]);
    executor_->add_baseline(task, full, result);
    return result;
  }

  sandbox::Channel& parent_;
  double memory_share_;
  Announce announce_ = [this](std::string_view step) { parent_.send({{"step", step}}); };
  TempDir scratch_;
  std::optional<OpenSuite> tasks_;
  task::Suite suite_;
  std::unique_ptr<Executor> executor_;
  std::optional<MemoryGate> gate_;
};

}  // namespace

void serve_as_node(double memory_share) {
  sandbox::Channel parent = sandbox::Channel::to_parent();
  sandbox::catch_interrupts();
  Node node(parent, memory_share);
  std::list<std::future<void>> answers;
  try {
    while (std::optional<Json> message = parent.receive()) {
      answers.remove_if([](auto& one) { return one.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
      answers.push_back(std::async(std::launch::async, &Node::answer, &node, std::move(*message)));
    }
  } catch (const sandbox::Interrupted&) {
    return;
  }
  sandbox::interrupt();
}

}  // namespace cairn::eval::cluster
