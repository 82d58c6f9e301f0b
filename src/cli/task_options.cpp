#include "cli/task_options.h"

#include <fmt/core.h>

#include <random>

#include "base/error.h"
#include "cli/flag_of.h"
#include "cli/flag_values.h"
#include "eval/task_paths.h"
#include "sandbox/process.h"

namespace cairn::cli {
namespace {

constexpr int kMostHiddenCases = 1000;

void choose_cap(const std::string& text, eval::Settings& settings) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) throw InputError(fmt::format("'{}' is not NAME=VALUE, as in processes=64", text));
  const sandbox::Cap cap = sandbox::cap_named(text.substr(0, equals));
  const std::string value = text.substr(equals + 1);
  settings.caps[cap] = sandbox::counts_bytes(cap) ? parse_bytes(value) : parse_count(value);
  if (settings.caps[cap] == 0) throw InputError(fmt::format("'{}': a cap must be more than 0", text));
  if (cap == sandbox::Cap::kMemory && settings.memory_bytes == 0) settings.memory_bytes = settings.caps[cap];
}

}  // namespace

void TaskOptions::add_selection_flags(CLI::App& command) {
  add_operator_flag(command, /*as_positional=*/true);
  add_suite_flags(command);
  add_case_flags(command);
}

void TaskOptions::add_suite_flags(CLI::App& command) {
  add_flag_of(command, "--tasks", "DIR|FILE.py",
              "A folder of tasks, or a file with a Model (default: Cairn's own suite)",
              [this](const std::string& path) {
                if (path.empty()) throw InputError("the path is empty");
                given.tasks = path;
              });
  command.add_option("--suite", given.selection.part, "micro is the quick suite of 16 operators")
      ->transform(CLI::IsMember({"full", "micro"}, CLI::ignore_case))
      ->capture_default_str();
  as_list(add_flag_of(command, "--level", "LIST", "Only these levels, such as 1,3-4", [this](const std::string& text) {
    for (const std::int64_t level : parse_levels(text)) given.selection.levels.push_back(static_cast<int>(level));
  }));
}

void TaskOptions::add_operator_flag(CLI::App& command, bool as_positional) {
  names_may_be_paths_ = as_positional;
  if (as_positional) {
    command
        .add_option("NAME,--operator", given.selection.operators, "Only these operators; or files or folders of tasks")
        ->delimiter(',');
  } else {
    as_list(
        command.add_option("--operator", given.selection.operators, "Only these operators; repeat it, or use commas"));
  }
}

void TaskOptions::add_size_flags(CLI::App& command) {
  command.add_option("--size", size_, "Small cases are quick, and their score is not comparable")
      ->transform(CLI::IsMember({"small", "full"}, CLI::ignore_case))
      ->capture_default_str();
  add_flag_of(command, "--hidden", "N", "Also draw this many fresh cases from each task's rules",
              [this](const std::string& text) {
                given.selection.hidden_count = static_cast<int>(parse_count(text, kMostHiddenCases));
              });
}

void TaskOptions::add_case_flags(CLI::App& command) {
  as_list(add_flag_of(command, "--case", "LIST", "Only these case ids, such as 1,5-8", [this](const std::string& text) {
    for (const std::int64_t id : parse_ids(text)) given.selection.case_ids.push_back(id);
  }));
  add_size_flags(command);
  add_flag_of(command, "--seed", "N",
              "Added to each listed case's seed. It also draws the hidden cases (default: at random)",
              [this](const std::string& text) { seed_ = parse_count(text); });
  add_flag_of(command, "--hidden-seed", "N", "Draws the hidden cases, and leaves the listed ones as they are",
              [this](const std::string& text) { hidden_seed_ = parse_count(text); });
}

void TaskOptions::add_device_flags(CLI::App& command) {
  command.add_option("--target", given.target, "emu, npu or cuda; auto is npu where there is one, else emu")
      ->capture_default_str();
  command.add_option("--chip", given.chip, "A chip's name or file (default: the NPU's own, or 910B2)");
  command.add_option("--timeout", given.case_timeout_seconds, "Seconds for each case")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_option("--build-timeout", given.build_timeout_seconds, "Seconds for each build")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
}

void TaskOptions::let_timeout_follow_size(CLI::App& command) {
  sized_timeout_ = command.get_option("--timeout")
                       ->default_str("")
                       ->description("Seconds for each case (default: 300, or 60 for small ones)");
}

void TaskOptions::add_standard_flag(CLI::App& command) {
  command.add_option("--standard", standard_, "strict, cann-bench, cannbot or cannbot-v2")->capture_default_str();
}

void TaskOptions::add_worker_flags(CLI::App& command) {
  add_flag_of(command, "--memory", "SIZE", "The most that a case may use, such as 8GB (default: all)",
              [this](const std::string& text) { given.memory_bytes = parse_bytes(text); });
  as_list(add_flag_of(command, "--cap", "NAME=VALUE",
                      "Another cap for the submission, such as disk=20GB or processes=64",
                      [this](const std::string& text) { choose_cap(text, given); }));
  command.add_option("--sandbox", given.sandbox, "auto, bubblewrap, landlock or none")->capture_default_str();
}

void TaskOptions::add_executor_flags(CLI::App& command) {
  command.add_option("--executor", executor_, "Where cases run: on this machine, or on a Ray cluster")
      ->check(CLI::IsMember({"local", "ray"}))
      ->capture_default_str();
  command.add_option("--ray-address", given.cluster.address, "The cluster's head (default: $RAY_ADDRESS, else auto)")
      ->type_name("HOST:PORT");
  const auto add_count = [&](const char* flag, unsigned& count, const char* help) {
    command.add_option(flag, count, help)->check(CLI::Range(1, 1024).description(""))->type_name("N");
  };
  add_count("--ray-workers", given.cluster.most_workers, "Workers for one run (default: all that the cluster holds)");
  add_count("--ray-cpus", given.cluster.worker_cpus, "CPUs for each worker (default: a node's, up to 8)");
}

eval::Settings TaskOptions::settings() const {
  eval::Settings settings = given;
  if (names_may_be_paths_) eval::resolve_task_paths(settings);
  settings.standard = verify::parse_standard(standard_);
  settings.size = size_ == "small" ? eval::Size::kSmall : eval::Size::kFull;
  if (sized_timeout_ != nullptr && sized_timeout_->count() == 0)
    settings.case_timeout_seconds = eval::usual_timeout_seconds(settings.size);
  settings.seed = seed_.value_or(0);
  settings.fresh_seed = seed_ ? *seed_ : std::random_device()();
  settings.selection.hidden_seed = hidden_seed_.value_or(settings.fresh_seed);
  eval::ClusterSettings& cluster = settings.cluster;
  if (executor_ != "ray" && (cluster.is_set() || cluster.most_workers > 0 || cluster.worker_cpus > 0))
    throw InputError("--ray-address, --ray-workers and --ray-cpus need --executor ray");
  if (executor_ == "ray" && !cluster.is_set()) cluster.address = sandbox::environment_value("RAY_ADDRESS");
  if (executor_ == "ray" && !cluster.is_set()) cluster.address = "auto";
  return settings;
}

void announce_hidden_seed(const eval::Settings& settings) {
  if (settings.selection.hidden_count > 0)
    fmt::print("Hidden cases are drawn with --hidden-seed {}\n", settings.selection.hidden_seed);
}

}  // namespace cairn::cli
