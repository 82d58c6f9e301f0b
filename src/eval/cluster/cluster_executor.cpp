#include "eval/cluster/cluster_executor.h"

#include "eval/case_runner.h"
#include "eval/cluster/link.h"
#include "eval/cluster/parcels.h"

namespace cairn::eval::cluster {
namespace {

constexpr const char* kLostWorkers = "every worker that ran this case was lost";

class ClusterExecutor final : public Executor {
 public:
  ClusterExecutor(std::optional<OpenSuite>& tasks, const Announce& announce)
      : settings_(tasks->settings()), link_(settings_) {
    const Json opened = link_.set_up(Stage::kOpen, {{"edition", edition()}, {"open", pack_session(*tasks)}}, announce);
    identity_ = opened.at("identity");
    if (settings_.target == "npu" && settings_.chip.empty()) {
      settings_.chip = opened.at("chip");
      tasks.emplace(settings_);
    }
  }

  [[nodiscard]] std::string identity() const override { return identity_; }
  [[nodiscard]] unsigned lanes() const override { return link_.lanes(); }

  /// Each worker minds its own.
  [[nodiscard]] std::uint64_t memory_bytes(const task::Task& /*task*/, const task::Case& /*full*/) const override {
    return 0;
  }

  [[nodiscard]] Loaded load(const Workload& workload) override {
    const Json request = {{"load", pack_submission(workload.submission)}, {"cases", pack_cases(workload.suite)}};
    return unpack_loaded(link_.set_up(Stage::kLoad, request, workload.announce));
  }

  [[nodiscard]] CaseResult run(const task::Task& task, const task::Case& full) override {
    const Json result = link_.work({{"task", task.rel_path}, {"case", full.id}});
    if (!result.is_null()) return eval::case_from_json(result);
    return failed_result(task, full, settings_, Failure(Outcome::kCairnFailed, kLostWorkers));
  }

  void dismiss_submission() override { link_.set_up(Stage::kDismiss, {{"dismiss", true}}, {}); }

  void add_baseline(const task::Task& task, const task::Case& full, CaseResult& result) override {
    const Json completed = link_.work({{"task", task.rel_path}, {"case", full.id}, {"add_baseline", to_json(result)}});
    if (completed.is_null()) throw InternalError(task.case_name(full) + ": " + kLostWorkers);
    result = eval::case_from_json(completed);
  }

 private:
  Settings settings_;
  Link link_;
  std::string identity_;
};

}  // namespace

std::unique_ptr<Executor> open_cluster_executor(std::optional<OpenSuite>& tasks, const Announce& announce) {
  return std::make_unique<ClusterExecutor>(tasks, announce);
}

}  // namespace cairn::eval::cluster
