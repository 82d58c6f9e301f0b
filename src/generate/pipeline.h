// `cairn generate`: the orchestrator. It holds all state, and takes tasks through the phases of docs/agent.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "eval/evaluate.h"
#include "generate/agent/improvement.h"
#include "generate/skills/extractor.h"

namespace cairn::generate {

struct Settings {
  eval::Settings evaluation;  ///< Its `submission` and `out` are ignored.
  sketch::Language language = sketch::Language::kAscendC;
  fs::path out = "cairn-generated";
  fs::path start;             ///< The user's own sketch or code, for one task. Empty: the designer's sketch.
  fs::path rules;             ///< Empty: Cairn's own.
  fs::path gpu_kernel;        ///< A hint for a model.
  bool uses_examples = true;  ///< Start from the worked example of an operator that has one.
  bool uses_designer = true;
  std::size_t iterations = 5;
  ImprovementSettings improvement;
  double target_speedup = 0.8;

  models::ModelSettings model;
  std::uint64_t reply_tokens = 8192;
  std::uint64_t knowledge_tokens = 8000;
  Limits limits;
  fs::path lessons;  ///< Empty: none are read or written.
  fs::path journal;  ///< Empty: one in `out`, which lasts until the run has ended.

  // What the user left to Cairn.
  bool chooses_hidden_count = false;
  bool chooses_hidden_seed = false;
  bool chooses_standard = false;
};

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

/// Writes submission/, the reports and the log in Settings::out. What goes wrong with one task is in the result.
/// Bad settings, and a folder with the user's files in the way, throw an Error.
[[nodiscard]] Result generate(Settings settings, const eval::Observer& observer);

/// The designer's sketch for the one task that is selected. Throws NotSupportedError, naming the primitive.
[[nodiscard]] sketch::Sketch design_for(eval::Settings settings, sketch::Language language);

}  // namespace cairn::generate
