// The tasks that a command works on, with the means to run their code.
#pragma once

#include <memory>

#include "chip/chip.h"
#include "eval/model_files.h"
#include "eval/reference.h"
#include "eval/settings.h"

namespace cairn::eval {

class OpenSuite {
 public:
  /// Reads the selected tasks, with their anchors for the chosen chip. A Model file runs in the reference's sandbox.
  /// Throws InputError, or NotSupportedError for a Model file whose shapes cannot be found on this machine.
  explicit OpenSuite(Settings settings);

  /// As given, with `memory_bytes` filled in.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] bool has_chosen_memory() const { return has_chosen_memory_; }
  [[nodiscard]] const Chip& chip() const { return chip_; }
  [[nodiscard]] const task::Suite& suite() const { return suite_; }

  // These start on first use, so that reading a folder of tasks needs no Python. Make that use from one thread.
  [[nodiscard]] const Python& python();
  [[nodiscard]] sandbox::Mechanism mechanism();
  [[nodiscard]] Reference& reference();

  /// For a process that runs the tasks' own code.
  [[nodiscard]] Confinement reference_confinement(const fs::path& home);

 private:
  void load_models(ModelFiles files, const task::Selection& selection);

  Settings settings_;
  bool has_chosen_memory_ = settings_.memory_bytes != 0;
  Chip chip_;
  task::Suite suite_;
  std::optional<Python> python_;
  std::optional<sandbox::Mechanism> mechanism_;
  std::unique_ptr<TempDir> home_;
  std::unique_ptr<TempDir> stage_;  ///< Copies of the Model files, which are all that the reference sees of them.
  std::unique_ptr<Reference> reference_;
};

}  // namespace cairn::eval
