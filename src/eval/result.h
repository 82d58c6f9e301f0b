// What an evaluation found.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/json.h"
#include "emu/events.h"
#include "eval/guards/remark.h"
#include "eval/silicon/measurement.h"
#include "eval/timeline.h"
#include "task/task.h"

namespace cairn::eval {

/// Every planned case ends with exactly one of these.
enum class Outcome : std::uint8_t {
  kPassed,
  // The submission's fault.
  kWrongValues,
  kWrongOutputs,  ///< Their count, shape, layout or device.
  kDeviceFault,
  kException,
  kCrash,
  kTimeout,
  kOutOfMemory,
  kOverLimit,  ///< It passed a cap of the sandbox other than time and memory.
  kHostComputation,
  kRuleBroken,  ///< It changed an input, or tampered with the harness.
  kBuildFailed,
  // No verdict.
  kTooLarge,
  kNotSupported,
  kTaskError,
  kCairnFailed,
};

/// The stable key in reports, such as "wrong_values".
[[nodiscard]] std::string_view outcome_name(Outcome outcome);

/// The official report's `failure_type`; "" for a pass.
[[nodiscard]] std::string_view official_failure_type(Outcome outcome);

/// Whose fault the outcome is. kTooLarge counts as not supported on this machine.
[[nodiscard]] ExitCode exit_code_of(Outcome outcome);

/// False if the case says nothing about the submission.
[[nodiscard]] bool is_verdict(Outcome outcome);

/// The measured wall time of each part of judging on `emu`: "inputs", "submission", "reference", "comparison",
/// "anchors".
using PhaseSeconds = std::map<std::string, double>;

struct CaseResult {
  std::int64_t id = 0;
  std::string name;    ///< "level1/exp_3".
  std::string inputs;  ///< "x: float16[1024, 1024]; scale=2".
  Outcome outcome = Outcome::kCairnFailed;
  std::string message;                    ///< One line; empty on a pass.
  std::string details;                    ///< The diagnosis, traceback or findings behind the message.
  std::string log;                        ///< What the submission printed.
  std::map<std::string, bool> standards;  ///< Whether the values pass, by the name of each standard tried.
  Json accuracy;                          ///< The official object, or null if no values were judged.
  std::vector<emu::LaunchEvent> launches;
  std::vector<emu::Finding> findings;
  task::Anchors anchors;
  std::uint32_t seed = 0;
  std::string timestamp;
  bool is_hidden = false;
  std::vector<guards::Remark> guards;
  std::optional<silicon::Measurement> measurement;  ///< Of a case that passed on a real device.
  // As far as Settings::profiling asks for them.
  std::vector<Timeline> timelines;
  std::shared_ptr<const emu::profile::Profile> profile;  ///< It is not saved.
  PhaseSeconds seconds;

  [[nodiscard]] bool passed() const { return outcome == Outcome::kPassed; }
  /// The measured median, or else the modelled time of all launches. Only a passed case has one.
  [[nodiscard]] std::optional<double> time_us() const;
};

/// The lossless form in which a case is saved as it ends. Reading throws Json::exception if it is damaged.
[[nodiscard]] Json to_json(const CaseResult& result);
[[nodiscard]] CaseResult case_from_json(const Json& saved);

/// An event as an object, without its "event" key.
[[nodiscard]] Json event_json(const emu::Event& event);

struct OperatorResult {
  std::string name;
  std::string rel_path;
  int level = 0;
  std::vector<CaseResult> cases;
};

struct BuildResult {
  enum class Method : std::uint8_t { kNone, kWheel, kScript, kReplay, kUnchanged };

  Method method = Method::kNone;
  Outcome outcome = Outcome::kPassed;
  std::string message;
  std::string details;  ///< The errors, at the user's lines.
  std::string log;
  double seconds = 0;  ///< Measured.
};

[[nodiscard]] std::string_view method_name(BuildResult::Method method);

struct RunResult {
  std::string submission;
  std::string submission_digest;
  std::string suite;
  std::string tasks_version;
  std::string target;
  std::string chip;                            ///< The chip file that gave the limits, if one did.
  std::optional<silicon::DeviceFacts> device;  ///< Empty on `emu`.
  std::string standard;
  std::string sandbox;
  Json isolation;  ///< As describe_isolation gives it.
  std::string python_version;
  std::string torch_version;
  bool is_small = false;
  bool has_chosen_cases = false;  ///< --case was given.
  std::int64_t seed = 0;
  int hidden_count = 0;  ///< For each operator.
  std::uint64_t hidden_seed = 0;
  std::uint64_t fresh_seed = 0;
  std::string timestamp;
  double seconds = 0;  ///< Measured, for the whole run.
  std::size_t resumed_cases = 0;
  BuildResult build;
  std::vector<OperatorResult> operators;
  std::vector<std::string> not_exported;  ///< Selected operators that the submission lacks; they are not scored.

  /// "measured" or "modelled". Times of the two kinds never share a ranking.
  [[nodiscard]] std::string_view time_kind() const { return device ? "measured" : "modelled"; }

  /// 0 only if there was a case, and every case passed. A wrong kernel outranks the other causes.
  [[nodiscard]] ExitCode exit_code() const;
};

/// The time now, as "2026-01-31T12:00:00Z".
[[nodiscard]] std::string timestamp_now();

}  // namespace cairn::eval
