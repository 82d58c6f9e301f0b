// `cairn tasks check` and `compare`.
#include <fmt/core.h>

#include <memory>

#include "base/text.h"
#include "cli/table.h"
#include "cli/task_options.h"
#include "cli/tasks_commands.h"
#include "eval/vet/vet.h"
#include "report/text.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

namespace vet = eval::vet;
using vet::Severity;

struct TasksCheckFlags {
  TaskOptions tasks;
  fs::path other_tasks;
  bool json = false;
};

void print_task(const vet::TaskRemarks& task) {
  const char* verdict =
      task.count(Severity::kError) > 0 ? "FAILED" : (task.count(Severity::kSkipped) > 0 ? "skipped" : "ok");
  fmt::print("{:7} {} ({}, {:.1f} s measured)\n", verdict, one_line(task.name), report::counted(task.cases, "case"),
             task.seconds);
  for (const vet::Remark& remark : task.remarks) {
    const std::vector<std::string> lines = split(trim(remark.message), '\n');
    fmt::print("  {}{} [{}]: {}\n", remark.case_id ? fmt::format("case {}: ", *remark.case_id) : "",
               severity_name(remark.severity), remark.kind, one_line(lines.front()));
    for (std::size_t at = 1; at < lines.size(); ++at) fmt::print("      {}\n", one_line(lines[at]));
  }
  std::fflush(stdout);
}

void print_totals(const std::vector<vet::TaskRemarks>& tasks) {
  std::size_t passed = 0;
  std::size_t cases = 0;
  std::map<std::string, int> kinds;
  for (const vet::TaskRemarks& task : tasks) {
    passed += exit_code(std::vector{task}) == ExitCode::kPassed ? 1 : 0;
    cases += task.cases;
    for (const vet::Remark& remark : task.remarks) ++kinds[remark.kind];
  }
  std::vector<std::string> counts;
  counts.reserve(kinds.size());
  for (const auto& [kind, count] : kinds) counts.push_back(fmt::format("{} {}", count, kind));
  fmt::print("\n{} of {} tasks passed, on {} cases. Findings: {}.\n", passed, tasks.size(), cases,
             counts.empty() ? "none" : join(counts, ", "));
}

ExitCode run(const TasksCheckFlags& options, bool compares) {
  sandbox::catch_interrupts();
  const eval::Settings settings = options.tasks.settings();
  if (!options.json) announce_hidden_seed(settings);
  const vet::Report show = [&](const vet::TaskRemarks& task) {
    if (!options.json) print_task(task);
  };
  const std::vector<vet::TaskRemarks> tasks =
      compares ? vet::compare_tasks(settings, options.other_tasks, show) : vet::check_tasks(settings, show);
  if (options.json) {
    Json json = to_json(tasks);
    if (settings.selection.hidden_count > 0) json["hidden_seed"] = settings.selection.hidden_seed;
    fmt::print("{}\n", dump_json(json, 2));
  } else {
    print_totals(tasks);
  }
  return exit_code(tasks);
}

std::shared_ptr<TasksCheckFlags> add_flags(CLI::App& command) {
  auto options = std::make_shared<TasksCheckFlags>();
  options->tasks.add_selection_flags(command);
  options->tasks.add_worker_flags(command);
  command.add_flag("--json", options->json, "Print each task's findings as JSON");
  return options;
}

}  // namespace

Action add_tasks_check_command(CLI::App& tasks) {
  const auto options =
      add_flags(*tasks.add_subcommand("check", "Check that tasks run, repeat and reject wrong answers"));
  return [options] { return run(*options, /*compares=*/false); };
}

Action add_tasks_compare_command(CLI::App& tasks) {
  CLI::App& command =
      *tasks.add_subcommand("compare", "Check that another suite's references agree, on these tasks' cases");
  const auto options = add_flags(command);
  command.add_option("--with", options->other_tasks, "The other suite's folder (default: Cairn's own suite)");
  return [options] { return run(*options, /*compares=*/true); };
}

}  // namespace cairn::cli
