#include "eval/emulating_executor.h"

#include <algorithm>

#include "base/digest.h"
#include "base/parallel.h"
#include "emu/tape/format.h"
#include "eval/chip_setting.h"
#include "eval/isolation.h"
#include "eval/local_executor.h"
#include "toolchain/object_cache.h"
#include "toolchain/toolkit.h"

namespace cairn::eval {
namespace {

constexpr std::uint64_t kObjectCacheBytes = 4 * kGiB;

/// Changes whenever a build's products might: with Cairn's headers and compiler, clang, Python or PyTorch.
std::string toolchain_identity(const fs::path& npu_device, const Chip& chip) {
  std::vector<std::string> pieces;
  for (const auto& entry : fs::recursive_directory_iterator(toolchain::toolkit_folder())) {
    const bool is_compiled_in = entry.path().extension() == ".h" || entry.path().filename() == "bisheng";
    if (is_compiled_in) pieces.push_back(digest_file(entry));
  }
  std::ranges::sort(pieces);
  pieces.insert(pieces.end(), {npu_device, fs::canonical(toolchain::find_clang()), chip.soc_name});
  return digest_pieces(pieces);
}

class EmulatingExecutor final : public LocalExecutor {
 public:
  using LocalExecutor::LocalExecutor;

  [[nodiscard]] std::string identity() const override { return python_.program; }
  [[nodiscard]] unsigned lanes() const override { return thread_count(); }

  [[nodiscard]] CaseResult run(const task::Task& task, const task::Case& full) override {
    return CaseRunner{settings_, tasks_.chip(), *candidate_, tasks_.reference()}.run(operator_of(task), full);
  }

 private:
  void build(const Workload& workload, Loaded& loaded) override {
    const std::string identity = toolchain_identity(prepare_npu_device(python_, workload.announce), tasks_.chip());

    // Both servers import PyTorch while the submission builds.
    (void)tasks_.reference();
    const Confinement for_workers = candidate_confinement(workload);
    if (!candidate_) {
      candidate_.emplace(python_, for_workers, package_, workload.submission.shown,
                         WorkerLimits{settings_.case_timeout_seconds, settings_.memory_bytes});
    }
    candidate_->start_over();
    loaded.isolation = describe_isolation(for_workers.policy, settings_, Workers::kOneForEachCase);
    loaded.identity = identity + digest_file(toolchain::toolkit_folder() / "lib64" / "libascendcl.so");
    loaded.build = build_submission(build_request(workload, toolkit_confinement("builder", workload), identity));
    if (loaded.build.method == BuildResult::Method::kScript)
      toolchain::trim_cache(toolchain::object_cache_folder(), kObjectCacheBytes);
  }

  [[nodiscard]] Exports describe(const std::string& entry) override { return candidate_->describe(entry); }

  [[nodiscard]] std::uint64_t working_bytes(const Operator& op, const task::Case& form) const override {
    return estimate_memory_bytes(form, op.interface.can_split);
  }

  [[nodiscard]] Confinement toolkit_confinement(const char* home, const Workload& workload) const {
    return with_toolkit(confinement(home), resolve_chip_setting(settings_.chip), objects_folder(workload));
  }

  [[nodiscard]] Confinement candidate_confinement(const Workload& workload) const {
    Confinement for_workers = with_package(toolkit_confinement("candidate", workload), package_);
    if (!workload.tape_folder.empty()) {
      for_workers.policy.writable.push_back(workload.tape_folder);
      for_workers.environment[emu::tape::kVariable] = workload.tape_folder;
      for_workers.environment["CAIRN_THREADS"] = "1";  // So that the tape is the same each time.
    }
    return for_workers;
  }

  std::optional<Candidate> candidate_;
};

}  // namespace

std::unique_ptr<Executor> open_emulating_executor(OpenSuite& tasks) {
  return std::make_unique<EmulatingExecutor>(tasks);
}

}  // namespace cairn::eval
