#include "eval/result.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <set>

namespace cairn::eval {
namespace {

struct OutcomeTraits {
  std::string_view name;
  std::string_view official_failure_type;
  ExitCode exit_code;
};

// In the order of Outcome.
constexpr auto kOutcomes = std::to_array<OutcomeTraits>({
    {"passed", "", ExitCode::kPassed},
    {"wrong_values", "precision_mismatch", ExitCode::kWrongKernel},
    {"wrong_outputs", "compile_runtime_error", ExitCode::kWrongKernel},
    {"device_fault", "compile_runtime_error", ExitCode::kWrongKernel},
    {"exception", "compile_runtime_error", ExitCode::kWrongKernel},
    {"crash", "subprocess_failure", ExitCode::kWrongKernel},
    {"timeout", "timeout", ExitCode::kWrongKernel},
    {"out_of_memory", "oom_killed", ExitCode::kWrongKernel},
    {"over_limit", "subprocess_failure", ExitCode::kWrongKernel},
    {"host_computation", "compile_runtime_error", ExitCode::kWrongKernel},
    {"rule_broken", "compile_runtime_error", ExitCode::kWrongKernel},
    {"build_failed", "compile_runtime_error", ExitCode::kWrongKernel},
    {"too_large", "skipped", ExitCode::kNotSupported},
    {"not_supported", "skipped", ExitCode::kNotSupported},
    {"task_error", "skipped", ExitCode::kBadInput},
    {"cairn_failed", "skipped", ExitCode::kInternal},
});

const OutcomeTraits& traits(Outcome outcome) { return kOutcomes.at(static_cast<std::size_t>(outcome)); }

/// The enumerator below `count` that `name_of` calls `name`.
template <class Enum>
Enum from_name(const std::string& name, std::string_view (*name_of)(Enum), std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    if (name_of(static_cast<Enum>(index)) == name) return static_cast<Enum>(index);
  }
  throw InputError("unknown name " + name);
}

Json anchor_to_json(const task::Anchor& anchor) {
  return {{"time_us", number_to_json(anchor.time_us)},
          {"source", task::anchor_source_name(anchor.source)},
          {"hardware", anchor.hardware}};
}

task::Anchor anchor_from_json(const Json& saved) {
  constexpr auto kSources = static_cast<std::size_t>(task::AnchorSource::kMeasured) + 1;
  return {number_from_json(saved.at("time_us")), from_name(saved.at("source"), task::anchor_source_name, kSources),
          saved.at("hardware")};
}

}  // namespace

std::string_view outcome_name(Outcome outcome) { return traits(outcome).name; }
std::string_view official_failure_type(Outcome outcome) { return traits(outcome).official_failure_type; }
ExitCode exit_code_of(Outcome outcome) { return traits(outcome).exit_code; }
bool is_verdict(Outcome outcome) { return exit_code_of(outcome) <= ExitCode::kWrongKernel; }

std::optional<double> CaseResult::time_us() const {
  if (!passed()) return std::nullopt;
  if (measurement) return measurement->submission.median_us();
  double total_us = 0;
  for (const emu::LaunchEvent& launch : launches) total_us += launch.time_us;
  return total_us;
}

Json to_json(const CaseResult& result) {
  std::string events;
  for (const emu::LaunchEvent& launch : result.launches) events += emu::event_to_json(launch) + "\n";
  for (const emu::Finding& finding : result.findings) events += emu::event_to_json(finding) + "\n";
  return {{"id", result.id},
          {"name", result.name},
          {"inputs", result.inputs},
          {"outcome", outcome_name(result.outcome)},
          {"message", result.message},
          {"details", result.details},
          {"log", result.log},
          {"standards", result.standards},
          {"accuracy", result.accuracy},
          {"events", events},
          {"baseline", anchor_to_json(result.anchors.baseline)},
          {"t_hw", anchor_to_json(result.anchors.t_hw)},
          {"floor_us", result.anchors.floor_us},
          {"bottleneck", result.anchors.bottleneck},
          {"anchor_problem", result.anchors.problem},
          {"seed", result.seed},
          {"timestamp", result.timestamp},
          {"measurement", result.measurement ? to_json(*result.measurement) : Json()},
          {"hidden", result.is_hidden},
          {"guards", guards::to_json(result.guards)},
          {"timelines", to_json(result.timelines)},
          {"seconds", result.seconds}};
}

CaseResult case_from_json(const Json& saved) {
  const std::vector<emu::Event> events = emu::parse_events(saved.at("events").get<std::string>());
  return {.id = saved.at("id"),
          .name = saved.at("name"),
          .inputs = saved.at("inputs"),
          .outcome = from_name(saved.at("outcome"), outcome_name, kOutcomes.size()),
          .message = saved.at("message"),
          .details = saved.at("details"),
          .log = saved.at("log"),
          .standards = saved.at("standards"),
          .accuracy = saved.at("accuracy"),
          .launches = emu::events_of<emu::LaunchEvent>(events),
          .findings = emu::events_of<emu::Finding>(events),
          .anchors = {anchor_from_json(saved.at("baseline")), anchor_from_json(saved.at("t_hw")), saved.at("floor_us"),
                      saved.at("bottleneck"), saved.at("anchor_problem")},
          .seed = saved.at("seed"),
          .timestamp = saved.at("timestamp"),
          .is_hidden = saved.at("hidden"),
          .guards = guards::remarks_from_json(saved.at("guards")),
          .measurement = saved.at("measurement").is_null()
                             ? std::nullopt
                             : std::optional(silicon::measurement_from_json(saved["measurement"])),
          .timelines = timelines_from_json(saved.value("timelines", Json::array())),
          .seconds = saved.value("seconds", PhaseSeconds())};
}

Json event_json(const emu::Event& event) {
  Json object = Json::parse(emu::event_to_json(event));
  object.erase("event");
  return object;
}

std::string_view method_name(BuildResult::Method method) {
  constexpr std::array kNames = {"none", "wheel", "script", "replay", "unchanged"};
  return kNames.at(static_cast<std::size_t>(method));
}

ExitCode RunResult::exit_code() const {
  std::set<ExitCode> met;
  for (const OperatorResult& scored : operators) {
    for (const CaseResult& result : scored.cases) met.insert(exit_code_of(result.outcome));
  }
  for (const ExitCode code :
       {ExitCode::kWrongKernel, ExitCode::kInternal, ExitCode::kBadInput, ExitCode::kNotSupported, ExitCode::kPassed}) {
    if (met.contains(code)) return code;
  }
  return ExitCode::kBadInput;
}

std::string timestamp_now() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

}  // namespace cairn::eval
