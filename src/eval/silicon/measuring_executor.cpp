#include "eval/silicon/measuring_executor.h"

#include <fmt/ranges.h>

#include "base/digest.h"
#include "eval/isolation.h"
#include "eval/local_executor.h"
#include "eval/silicon/bench.h"
#include "eval/silicon/installer.h"

namespace cairn::eval::silicon {
namespace {

class MeasuringExecutor final : public LocalExecutor {
 public:
  MeasuringExecutor(OpenSuite& tasks, const Target& target, std::vector<FileLock> reservation, Survey survey)
      : LocalExecutor(tasks), target_(target), reservation_(std::move(reservation)), survey_(std::move(survey)) {}

  [[nodiscard]] std::string identity() const override { return survey_.facts.name + " " + python_.program.string(); }
  [[nodiscard]] unsigned lanes() const override { return bench_->lanes(); }

  [[nodiscard]] CaseResult run(const task::Task& task, const task::Case& full) override {
    return bench_->run(operator_of(task), full);
  }

  void dismiss_submission() override { bench_->dismiss_submission(); }

  void add_baseline(const task::Task& task, const task::Case& full, CaseResult& result) override {
    bench_->add_baseline(operator_of(task), full, result);
  }

  void unload() override { bench_.reset(); }

 private:
  void build(const Workload& workload, Loaded& loaded) override {
    const std::string identity = digest_pieces({std::string(target_.name), survey_.facts.name, survey_.facts.software,
                                                fs::weakly_canonical(find_toolkit(target_)), python_.program});
    Reference& reference = tasks_.reference();
    Confinement for_workers = with_package(with_device(confinement("candidate"), target_), package_);
    BuildRequest request = build_request(workload, with_device(confinement("builder"), target_), identity);
    request.has_vendors_toolkit = true;
    // It stays empty, but making it trims the kept builds.
    request.confinement.objects = objects_folder(workload);

    loaded.device = survey_.facts;
    loaded.isolation = describe_isolation(for_workers.policy, settings_, Workers::kLongLived);
    loaded.identity = fmt::format("{} {} {}", identity, settings_.samples, fmt::join(settings_.devices, ","));
    loaded.build = build_submission(request);
    if (loaded.build.outcome == Outcome::kPassed)
      run_installers(package_, settings_.build_timeout_seconds, for_workers, loaded.build);
    bench_.emplace(Bench::Setup{settings_, tasks_.chip(), target_, survey_, python_, reference, for_workers,
                                with_device(tasks_.reference_confinement(scratch_.path() / "baseline"), target_),
                                package_, workload.submission.shown});
  }

  [[nodiscard]] Exports describe(const std::string& entry) override { return bench_->describe(entry); }

  [[nodiscard]] std::uint64_t working_bytes(const Operator& op, const task::Case& form) const override {
    return bench_->memory_bytes(op, form);
  }

  const Target& target_;
  std::vector<FileLock> reservation_;
  Survey survey_;
  std::optional<Bench> bench_;
};

}  // namespace

std::unique_ptr<Executor> open_measuring_executor(std::optional<OpenSuite>& tasks, const Announce& announce) {
  Settings settings = tasks->settings();
  const Target& target = *find_target(settings.target);
  std::vector<FileLock> reservation = reserve_devices(target, settings.devices, announce);
  announce(fmt::format("Trying the {} device", target.name));
  Survey survey = survey_devices(target, settings.devices, tasks->python(), tasks->mechanism());
  if (target.has_chip_file && settings.chip.empty()) {
    settings.chip = chip_for(survey.facts.name);
    tasks.emplace(std::move(settings));
  }
  return std::make_unique<MeasuringExecutor>(*tasks, target, std::move(reservation), std::move(survey));
}

}  // namespace cairn::eval::silicon
