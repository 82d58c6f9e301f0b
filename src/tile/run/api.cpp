// The calls of cairn/tile.h.
#include <deque>
#include <memory>
#include <set>

#include "base/error.h"
#include "cairn/tile.h"
#include "emu/check/wording.h"
#include "emu/core_parts.h"
#include "emu/host/device.h"
#include "tile/run/interpreter.h"
#include "tile/text.h"

namespace cairn::tile {
namespace {

using emu::Device;
using emu::Finding;
using emu::Severity;

struct LoadedKernel {
  LoadedKernel(Plan plan, const Chip& chip) : executable(std::move(plan), chip) {}

  Executable executable;
  std::string refusal;
  std::set<std::string> warned;  ///< Each warning is given once, however often the kernel is launched.
};

/// It is used under the device's lock. Findings and profiles point into it until the process ends.
std::deque<LoadedKernel>& loaded_kernels() {
  static auto& kernels = *new std::deque<LoadedKernel>();
  return kernels;
}

std::string describe(Finding finding) {
  finding.rule = emu::rule_of(finding.kind);
  return format_finding(finding);
}

class Launcher {
 public:
  Launcher(LoadedKernel& kernel, const CairnTileLaunch& request)
      : kernel_(kernel),
        plan_(kernel.executable.plan),
        request_(request),
        invocation_{kernel.executable,
                    {request.grid[0], request.grid[1], request.grid[2]},
                    {request.arguments, plan_.kernel.body.parameters.size()},
                    request.is_trial != 0 ? &snapshot_ : nullptr},
        programs_(count_elements({request.grid, request.grid + 3})),
        interpreters_(plan_.cores(Device::chip())) {}

  aclError launch(Device& device, double& time_us) {
    time_us = 0;
    if (const std::optional<std::string> refusal = check()) return emu::fail_call(ACL_ERROR_INVALID_PARAM, *refusal);
    if (programs_ == 0) return ACL_SUCCESS;
    // Allowed any grid, the compiler puts a loop over the programs around the kernel.
    blocks_ = request_.allows_any_grid != 0 ? std::min(programs_, std::ssize(interpreters_)) : programs_;
    const CairnLaunch call{.kernel = plan_.kernel.name.c_str(),
                           .file = request_.file,
                           .line = request_.line,
                           .blocks = blocks_,
                           .run_block = run_block,
                           .arguments = this};
    const emu::LaunchOptions options{.is_tiled = true,
                                     .is_trial = invocation_.trial != nullptr,
                                     .cores = interpreters_.size(),
                                     .ub_bytes = static_cast<std::uint64_t>(plan_.ub_bytes)};
    const emu::LaunchResult result = device.launch(call, options);
    time_us = result.launch.time_us;
    if (!options.is_trial) return ACL_SUCCESS;
    snapshot_.restore(device.memory());
    const auto error = std::ranges::find(result.findings, Severity::kError, &Finding::severity);
    return error == result.findings.end() ? ACL_SUCCESS
                                          : emu::fail_call(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, describe(*error));
  }

 private:
  static void run_block(const void* arguments) {
    const Launcher& launcher = *static_cast<const Launcher*>(arguments);
    emu::Core& core = emu::Core::current();
    std::unique_ptr<Interpreter>& interpreter = launcher.interpreters_[core.parts().index];
    if (!interpreter) interpreter = std::make_unique<Interpreter>(launcher.invocation_, core);
    for (std::int64_t program = core.parts().block.index; program < launcher.programs_; program += launcher.blocks_) {
      interpreter->run_program(program);
    }
  }

  /// Reports what the kernel or the grid breaks, and returns the first error.
  std::optional<std::string> check() {
    std::vector<Finding> findings = plan_.findings;
    if (auto finding = check_grid(plan_, Device::chip(), invocation_.grid, request_.allows_any_grid != 0)) {
      finding->file = request_.file;
      finding->line = request_.line;
      finding->kernel = plan_.kernel.name;
      findings.push_back(std::move(*finding));
    }
    std::optional<std::string> refusal;
    for (const Finding& finding : findings) {
      const bool is_error = finding.severity == Severity::kError;
      if (is_error && !refusal) refusal = describe(finding);
      if (invocation_.trial != nullptr) continue;
      if (is_error || kernel_.warned.insert(finding.kind + finding.file + std::to_string(finding.line)).second) {
        emu::emit(finding);
      }
    }
    return refusal;
  }

  LoadedKernel& kernel_;
  const Plan& plan_;
  const CairnTileLaunch& request_;
  Snapshot snapshot_;
  Invocation invocation_;
  std::int64_t programs_;
  std::int64_t blocks_ = 0;
  mutable std::vector<std::unique_ptr<Interpreter>> interpreters_;  ///< Each core makes and uses its own.
};

aclError load(const char* text, CairnTileKernel* answer) try {
  std::deque<LoadedKernel>& kernels = loaded_kernels();
  LoadedKernel& kernel = kernels.emplace_back(make_plan(parse(text), Device::chip()), Device::chip());
  const Plan& plan = kernel.executable.plan;
  if (plan.is_refused()) kernel.refusal = describe(plan.findings[0]);
  return emu::answer(answer, {kernels.size(), static_cast<std::uint64_t>(plan.ub_bytes), kernel.refusal.c_str()});
} catch (const InputError& error) {
  // Only Cairn's own front ends write the IR.
  emu::emit(emu::FatalEvent{static_cast<int>(ExitCode::kInternal), error.what()});
  return emu::fail_call(ACL_ERROR_INVALID_PARAM, error.what());
}

}  // namespace
}  // namespace cairn::tile

using cairn::emu::Device;
using cairn::emu::fail_call;

int cairnTileLoad(const char* text, CairnTileKernel* kernel) {
  return Device::with([&](Device&) { return cairn::tile::load(text, kernel); });
}

int cairnTileLaunch(const CairnTileLaunch* launch, double* time_us) {
  return Device::with([&](Device& device) {
    auto& kernels = cairn::tile::loaded_kernels();
    if (launch->handle - 1 >= kernels.size()) return fail_call(ACL_ERROR_INVALID_PARAM, "no kernel has this handle");
    double unwanted = 0;
    return cairn::tile::Launcher(kernels[launch->handle - 1], *launch)
        .launch(device, time_us != nullptr ? *time_us : unwanted);
  });
}

int cairnTileReport(const char* event) {
  namespace emu = cairn::emu;
  const std::optional<emu::Event> report = emu::event_from_json(event);
  if (!report ||
      !(std::holds_alternative<emu::Finding>(*report) || std::holds_alternative<emu::UnsupportedEvent>(*report))) {
    return fail_call(ACL_ERROR_INVALID_PARAM, "the report is no whole `finding` or `unsupported` event");
  }
  emu::emit(*report);
  return ACL_SUCCESS;
}
