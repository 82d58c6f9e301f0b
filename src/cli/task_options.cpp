#include "cli/task_options.h"

#include <random>

namespace cairn::cli {
namespace {

constexpr int kMostHiddenCases = 1000;

template <class T>
void add_list(CLI::App& command, const char* name, std::vector<T>& values, const char* help) {
  command.add_option(name, values, help)->delimiter(',')->allow_extra_args(false);
}

}  // namespace

void TaskOptions::add_suite_flags(CLI::App& command) {
  command.add_option("--tasks", given.tasks, "A folder of tasks, or a file with a Model (default: Cairn's own suite)");
  command.add_option("--suite", given.selection.part, "micro is the quick suite of 16 operators")
      ->check(CLI::IsMember({"full", "micro"}))
      ->capture_default_str();
  add_list(command, "--level", given.selection.levels, "Only these levels");
}

void TaskOptions::add_operator_flag(CLI::App& command, bool as_positional) {
  names_may_be_paths_ = as_positional;
  if (as_positional) {
    command
        .add_option("NAME,--operator", given.selection.operators,
                    "Only these operators; or one file or folder of tasks")
        ->delimiter(',');
  } else {
    add_list(command, "--operator", given.selection.operators, "Only these operators; repeat it, or use commas");
  }
}

void TaskOptions::add_case_flags(CLI::App& command) {
  add_list(command, "--case", given.selection.case_ids, "Only these case ids");
  command.add_option("--size", size_, "Small cases are quick, and their score is not comparable")
      ->check(CLI::IsMember({"small", "full"}))
      ->capture_default_str();
  command
      .add_option("--hidden", given.selection.hidden_count, "Also draw this many fresh cases from each task's rules")
      ->check(CLI::Range(0, kMostHiddenCases));
  command.add_option("--seed", seed_, "Added to each case's seed. It also draws the hidden cases (default: at random)")
      ->check(CLI::NonNegativeNumber);
}

void TaskOptions::add_worker_flags(CLI::App& command) {
  command.add_option("--memory", given.memory_bytes, "The most that a case may use, such as 8GB (default: all)")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false));
  command.add_option("--sandbox", given.sandbox, "auto, bubblewrap, landlock or none")->capture_default_str();
}

eval::Settings TaskOptions::settings() const {
  eval::Settings settings = given;
  // `tasks check my_task.py` means the same as with --tasks.
  std::vector<std::string>& names = settings.selection.operators;
  std::error_code absent;
  if (names_may_be_paths_ && settings.tasks.empty() && names.size() == 1 &&
      (names[0].ends_with(".py") || fs::is_directory(names[0], absent))) {
    settings.tasks = names[0];
    names.clear();
  }
  settings.size = size_ == "small" ? eval::Size::kSmall : eval::Size::kFull;
  settings.seed = seed_.value_or(0);
  if (settings.selection.hidden_count > 0) settings.selection.hidden_seed = seed_ ? *seed_ : std::random_device()();
  return settings;
}

}  // namespace cairn::cli
