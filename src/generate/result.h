// What a generation came to, for each task and as a whole.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generate/settings.h"
#include "generate/skills/extractor.h"

namespace cairn::generate {

/// Where a task can fail.
enum class Phase : std::uint8_t {
  kTask,
  kTrace,
  kDesign,
  kRules,
  kLowering,
  kVerification,
  kGeneration,
  kConfirmation
};

/// "task", "trace", "design", "rules", "lowering", "verification", "generation" or "confirmation".
[[nodiscard]] std::string_view phase_name(Phase phase);

struct Failure {
  Phase phase = Phase::kTask;
  ExitCode code = ExitCode::kInternal;
  std::string reason;  ///< One line.
  std::string details;
  std::optional<Suggestion::Class> kind;  ///< The conductor's.
};

[[nodiscard]] Failure failure_of(Phase phase, const Error& error);
/// `trial` has a failure.
[[nodiscard]] Failure failure_of(Phase phase, const Trial& trial);
/// In a handler: for what was caught. All but an Error is Cairn's fault. An interruption is thrown on.
[[nodiscard]] Failure caught_failure(Phase phase);

struct TaskResult {
  std::string name;  ///< Empty if the task could not be read.
  std::string rel_path;
  std::optional<Failure> failure;
  std::vector<std::string> patterns;
  std::optional<Solution> solution;  ///< The last one, if the task came so far.
  std::string origin;                ///< Of that: "designer", "given", "port" or "model".
  sketch::Review review;             ///< Of its sketch.
  std::size_t iterations = 0;
  Trial first;                             ///< Before tuning.
  Trial last;                              ///< Of the delivered code.
  std::optional<Improvement> improvement;  ///< If the listed cases passed. With no budget it has only advice.

  [[nodiscard]] bool is_optimised() const;
  /// The delivered sketch or sources, by their names in Settings::out.
  [[nodiscard]] sketch::Files files() const;
};

struct Result {
  Settings settings;  ///< With what Cairn chose.
  std::string chip;   ///< Empty on a GPU.
  std::string model;  ///< Empty without one.
  std::optional<GpuOrigin> gpu;
  std::vector<TaskResult> tasks;
  Budget budget;
  std::string spent;  ///< As Budget::spent, at the end.
  std::size_t resumed_cases = 0;
  std::size_t new_lessons = 0;
  std::vector<std::string> notes;
  double seconds = 0;  ///< Measured, for the whole run.

  /// "measured" or "modelled".
  [[nodiscard]] std::string_view time_kind() const;
  /// 0 only if every case of every task passed. Otherwise the first of 1, 4, 2 and 3 that occurred.
  [[nodiscard]] ExitCode exit_code() const;
};

}  // namespace cairn::generate
