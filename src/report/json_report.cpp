#include "report/json_report.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include "base/installation.h"
#include "base/text.h"
#include "eval/guards/policy.h"
#include "eval/score.h"
#include "report/findings.h"

namespace cairn::report {
namespace {

using eval::CaseResult;
using eval::OperatorResult;
using eval::Outcome;
using eval::RunResult;

Json or_null(std::optional<double> value) { return value ? number_to_json(*value) : Json(); }
Json or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

double rate(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

template <class Event>
Json events_json(const std::vector<Event>& events) {
  Json list = Json::array();
  for (const Event& event : events) list.push_back(eval::event_json(event));
  return list;
}

/// A launch that was not timed has no times, which is not to say 0.
Json launches_json(const std::vector<emu::LaunchEvent>& launches) {
  Json list = events_json(launches);
  for (Json& launch : list) {
    if (launch["checked"] == false) launch["time_us"] = launch["pipe_busy_us"] = nullptr;
  }
  return list;
}

Json coverage_json(const Coverage& coverage) {
  return {{"checked", coverage.checked}, {"not_checked", coverage.not_checked}};
}

Json case_json(const RunResult& run, const OperatorResult& owner, const CaseResult& result) {
  std::map<std::string, double> kernel_us;
  for (const emu::LaunchEvent& launch : result.launches) kernel_us[launch.kernel] += launch.time_us;
  if (result.measurement) kernel_us = result.measurement->submission.kernel_us;
  const bool is_judged = eval::is_verdict(result.outcome);
  return {
      {"rel_path", owner.rel_path},
      {"operator", owner.name},
      {"case_id", result.name},
      {"status", result.passed() ? "success" : (is_judged ? "failed" : "skipped")},
      {"elapsed_us", or_null(result.time_us())},
      {"op_times", result.passed() ? Json{{"device_kernels", kernel_us}} : Json()},
      {"error_msg", or_null(result.message)},
      {"performance_error_msg", nullptr},
      {"device", ""},
      {"timestamp", result.timestamp},
      {"accuracy", result.accuracy},
      {"speedup", eval::speedup(result).value_or(0)},
      {"baseline_perf_us", number_to_json(result.anchors.baseline.time_us)},
      {"t_hw_us", number_to_json(result.anchors.t_hw.time_us)},
      {"perf_score", or_null(eval::hap(result))},
      {"_perf_result", nullptr},
      {"failure_type", or_null(eval::official_failure_type(result.outcome))},
      {"perf_recheck", nullptr},
      // Cairn's own.
      {"case_number", result.id},
      {"outcome", eval::outcome_name(result.outcome)},
      {"details", result.details},
      {"inputs", result.inputs},
      {"seed", result.seed},
      {"standards", result.standards},
      {"time_kind", run.time_kind()},
      {"measurement", result.measurement ? to_json(*result.measurement) : Json()},
      {"baseline_source", task::anchor_source_name(result.anchors.baseline.source)},
      {"t_hw_source", task::anchor_source_name(result.anchors.t_hw.source)},
      {"anchor_hardware", result.anchors.t_hw.hardware},
      {"floor_us", result.anchors.floor_us > 0 ? number_to_json(result.anchors.floor_us) : Json()},
      {"under_floor", eval::is_under_floor(result)},
      {"bottleneck", or_null(result.anchors.bottleneck)},
      {"anchor_problem", or_null(result.anchors.problem)},
      {"hidden", result.is_hidden},
      {"guards", eval::guards::to_json(result.guards)},
      {"launches", launches_json(result.launches)},
      {"timelines", to_json(result.timelines)},
      {"findings", events_json(result.findings)},
      {"log", result.log},
  };
}

Json passes_json(std::size_t passed, std::size_t cases) {
  return {{"total_cases", cases}, {"passed_cases", passed}, {"pass_rate", rate(passed, cases)}};
}

Json public_json(const eval::Tally& tally) { return passes_json(tally.public_passed(), tally.public_cases()); }
Json hidden_json(const eval::Tally& tally) { return passes_json(tally.hidden_passed, tally.hidden_cases); }

Json operator_json(const RunResult& run, const OperatorResult& result) {
  const eval::OperatorScore score = eval::score_operator(result);
  Json cases = Json::array();
  std::string score_error;
  eval::PhaseSeconds seconds;
  for (const CaseResult& one : result.cases) {
    cases.push_back(case_json(run, result, one));
    for (const auto& [phase, spent] : one.seconds) seconds[phase] += spent;
    if (one.outcome == Outcome::kHostComputation && score_error.empty()) score_error = one.message;
  }
  return {
      {"rel_path", result.rel_path},
      {"operator", result.name},
      {"level", result.level},
      {"total_cases", score.cases},
      {"passed_cases", score.passed},
      {"failed_cases", score.cases - score.passed},
      {"pass_rate", rate(score.passed, score.cases)},
      {"public", public_json(eval::tally_of(result))},
      {"hidden", hidden_json(eval::tally_of(result))},
      {"avg_speedup", score.mean_speedup.value_or(0)},
      {"score", score.total()},
      {"compilation_score", score.compilation},
      {"compile_runtime_score", score.compilation},
      {"compile_runtime_fail_cases", score.not_run},
      {"function_score", score.function},
      {"performance_score", score.performance},
      {"compilation_error", or_null(run.build.message)},
      {"subprocess_failure_reason", nullptr},
      {"score_error_code", or_null(score.error_code)},
      {"score_error", or_null(score_error)},
      {"measured_seconds", seconds},
      {"cases", cases},
  };
}

Json setup_json(const RunResult& run) {
  utsname system{};
  ::uname(&system);
  return {{"metadata",
           {{"framework", fmt::format("Cairn {}", version())},
            {"tasks_version", run.tasks_version},
            {"date", run.timestamp},
            {"agent_skill", ""},
            {"base_model", ""},
            {"harness", "cairn"},
            {"benchmark", run.suite},
            {"license", ""}}},
          {"environment",
           {{"npu", run.device ? run.device->name : fmt::format("Ascend{} (emulated)", run.chip)},
            {"cpu", system.machine},
            {"cann", nullptr},
            {"driver", nullptr},
            {"pytorch", or_null(run.torch_version)},
            {"pytorch_npu", nullptr},
            {"torchvision", nullptr},
            {"python", run.python_version},
            {"os", fmt::format("{} {}", system.sysname, system.release)},
            {"docker", nullptr}}}};
}

Json tally_json(const eval::Tally& tally) {
  return {{"total_operators", tally.operators},
          {"total_cases", tally.cases},
          {"passed_cases", tally.passed},
          {"failed_cases", tally.cases - tally.passed},
          {"overall_score", tally.score}};
}

}  // namespace

Json render_json(const RunResult& run) {
  const eval::RunScore score = eval::score_run(run);
  const eval::Tally& all = score.overall;
  std::string stamp = replace_all(run.timestamp, "T", "_");
  std::erase_if(stamp, [](char c) { return c == '-' || c == ':' || c == 'Z'; });
  Json report = {{"format_version", kFormatVersion},   {"framework_version", version()},
                 {"tasks_version", run.tasks_version}, {"eval_code", "cairn_eval_" + stamp},
                 {"timestamp", run.timestamp},         {"device", run.target}};
  report.update(tally_json(all));
  report["summary"] = tally_json(all);
  report["summary"].update({{"cascade_cases", 0},
                            {"unjudged_cases", all.unjudged},
                            {"public", public_json(all)},
                            {"hidden", hidden_json(all)},
                            {"pass_rate", rate(all.passed, all.cases)},
                            {"genuine_pass_rate", rate(all.passed, all.cases - all.unjudged)}});
  Json levels = Json::object();
  for (const auto& [level, tally] : score.levels) levels[std::to_string(level)] = tally_json(tally);
  report.update({{"levels", levels},
                 {"time_kind", run.time_kind()},
                 {"comparable", score.not_comparable.empty()},
                 {"not_comparable_because", score.not_comparable},
                 {"exit_code", static_cast<int>(run.exit_code())},
                 {"checks", coverage_json(coverage_of(run))},
                 {"submission", run.submission},
                 {"submission_digest", run.submission_digest},
                 {"chip", or_null(run.chip)},
                 {"hardware", run.device ? to_json(*run.device) : Json()},
                 {"standard", run.standard},
                 {"size", run.is_small ? "small" : "full"},
                 {"seed", run.seed},
                 {"hidden_count", run.hidden_count},
                 {"hidden_seed", run.hidden_count > 0 ? Json(run.hidden_seed) : Json()},
                 {"fresh_seed", run.fresh_seed},
                 {"call_policy", eval::guards::call_policy(run.target)},
                 {"sandbox", run.sandbox},
                 {"isolation", run.isolation},
                 {"measured_seconds", run.seconds},
                 {"resumed_cases", run.resumed_cases},
                 {"not_exported", run.not_exported},
                 {"build",
                  {{"method", eval::method_name(run.build.method)},
                   {"outcome", eval::outcome_name(run.build.outcome)},
                   {"error_msg", or_null(run.build.message)},
                   {"details", run.build.details},
                   {"measured_seconds", run.build.seconds},
                   {"log", run.build.log}}},
                 {"setup_info", setup_json(run)},
                 {"operators", Json::array()}});
  for (const OperatorResult& result : run.operators) report["operators"].push_back(operator_json(run, result));
  return report;
}

Json render_json(const eval::ProgramResult& result) {
  return {{"format_version", kFormatVersion},
          {"passed", result.exit_code() == ExitCode::kPassed},
          {"exit_code", static_cast<int>(result.exit_code())},
          {"chip", result.chip},
          {"time_kind", "modelled"},
          {"program", result.status ? Json{{"exit_code", result.status->code},
                                           {"signal", result.status->signal},
                                           {"timed_out", result.status->timed_out}}
                                    : Json()},
          {"checks", coverage_json(coverage_of(result))},
          {"ub_peak_bytes", result.ub_peak_bytes()},
          {"ub_bytes", result.ub_bytes},
          {"findings", events_json(all_findings(result))},
          {"launches", launches_json(result.launches)},
          {"unsupported", events_json(result.unsupported)}};
}

}  // namespace cairn::report
