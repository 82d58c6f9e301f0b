// The flags that choose tasks and cases, which several commands share.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "eval/settings.h"

namespace cairn::cli {

/// Each add_ function binds flags to this object, which must outlive the command.
class TaskOptions {
 public:
  /// Plain names, --operator, and the flags of the suite and of its cases: what a `tasks` command selects by.
  void add_selection_flags(CLI::App& command);
  /// --tasks, --suite and --level.
  void add_suite_flags(CLI::App& command);
  /// --operator; with `as_positional`, also plain names.
  void add_operator_flag(CLI::App& command, bool as_positional);
  /// --size and --hidden.
  void add_size_flags(CLI::App& command);
  /// --case, --size, --hidden, --seed and --hidden-seed.
  void add_case_flags(CLI::App& command);
  /// --target, --chip, --timeout and --build-timeout.
  void add_device_flags(CLI::App& command);
  /// After add_device_flags: without --timeout, small cases get less time.
  void let_timeout_follow_size(CLI::App& command);
  void add_standard_flag(CLI::App& command);
  /// --memory, --cap and --sandbox.
  void add_worker_flags(CLI::App& command);
  /// --executor and the flags of a Ray cluster.
  void add_executor_flags(CLI::App& command);

  /// What the flags ask for. Without --seed, each call draws another seed for hidden cases.
  [[nodiscard]] eval::Settings settings() const;

  eval::Settings given;  ///< A command's own flags may bind to this too.

 private:
  std::string size_ = "full";
  std::string standard_ = "strict";
  std::string executor_ = "local";
  const CLI::Option* sized_timeout_ = nullptr;
  std::optional<std::int64_t> seed_;
  std::optional<std::int64_t> hidden_seed_;
  bool names_may_be_paths_ = false;
};

/// Prints the --hidden-seed that draws the same hidden cases again, if there are any.
void announce_hidden_seed(const eval::Settings& settings);

}  // namespace cairn::cli
