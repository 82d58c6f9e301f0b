// `cairn generate`: from a PyTorch reference to a tuned submission.
#include <fmt/core.h>

#include <memory>

#include "cli/command.h"
#include "cli/language_flag.h"
#include "cli/task_options.h"
#include "generate/pipeline.h"
#include "generate/summary.h"
#include "report/terminal.h"
#include "sandbox/interrupt.h"
#include "sketch/text.h"

namespace cairn::cli {
namespace {

using generate::SearchKind;

constexpr std::size_t kMostCount = 100'000;

struct GenerateFlags {
  TaskOptions tasks;
  generate::Settings settings;
};

generate::Settings settings_of(const CLI::App& command, const GenerateFlags& flags) {
  generate::Settings settings = flags.settings;
  eval::Settings& evaluation = settings.evaluation = flags.tasks.settings();
  task::Selection& selection = evaluation.selection;
  if (selection.operators.empty() && selection.levels.empty() && selection.part == "full" && evaluation.tasks.empty()) {
    if (settings.start.extension() != ".sketch")
      throw InputError("name an operator, a folder of tasks, or a Python file");
    selection.operators = {sketch::read_sketch(settings.start).name};
  }
  const auto is_given = [&](const char* flag) { return command.count(flag) > 0; };
  if (is_given("--no-tune")) settings.improvement = {.budget = 0, .rounds = 0};
  if (is_given("--evolve")) settings.improvement.search.kind = SearchKind::kEvolution;
  if (!is_given("--lessons") && !is_given("--no-lessons")) settings.lessons = generate::usual_lessons_file();
  if (!settings.model.is_set() && (is_given("--model-url") || is_given("--key-env")))
    throw InputError("--model-url and --key-env need --model");
  evaluation.resume = !is_given("--no-resume");
  settings.uses_designer = !is_given("--no-designer");
  settings.uses_examples = !is_given("--no-examples");
  settings.chooses_standard = !is_given("--standard");
  settings.chooses_hidden_count = !is_given("--hidden");
  settings.chooses_hidden_seed = !is_given("--seed") && !is_given("--hidden-seed");
  return settings;
}

template <class T>
CLI::Option* add_count(CLI::App& command, const char* flag, T& count, const char* help, T least, T most = kMostCount) {
  return command.add_option(flag, count, help)
      ->check(CLI::Range(least, most).description(""))
      ->type_name("N")
      ->capture_default_str();
}

void add_model_flags(CLI::App& command, generate::Settings& settings) {
  command.option_defaults()->group("With a language model");
  command.add_option("--model", settings.model.model, "openai:NAME, for any compatible server, or anthropic:NAME");
  command.add_option("--model-url", settings.model.url, "The server, such as http://127.0.0.1:8080/v1")
      ->type_name("URL");
  command.add_option("--key-env", settings.model.key_variable, "The variable that holds the key")->type_name("NAME");
  command
      .add_option("--model-command", settings.model.command, "A shell command that reads a prompt and prints an answer")
      ->type_name("CMD");
  command.add_flag("--no-designer")->description("Let the model write the first kernel, even where the designer could");
  command.add_option("--gpu-kernel", settings.gpu_kernel, "A GPU's kernel for the task, as a hint")
      ->check(CLI::ExistingFile.description(""))
      ->type_name("FILE");
  add_count<std::size_t>(command, "--rounds", settings.improvement.rounds, "Its turns at making the kernel faster", 0);
  add_count<std::uint64_t>(command, "--reply-tokens", settings.reply_tokens, "The most in one reply", 1, 1'000'000);
  add_count<std::uint64_t>(command, "--knowledge-tokens", settings.knowledge_tokens, "The most knowledge in one prompt",
                           0);
}

void add_search_flags(CLI::App& command, generate::Settings& settings) {
  generate::SearchSettings& search = settings.improvement.search;
  command.option_defaults()->group("Search and budgets");
  CLI::Option* evolve =
      command.add_flag("--evolve")->description("After tuning, evolve a population of kernels")->excludes("--no-tune");
  const auto choose = [&search](const std::string& name) {
    search.kind = name == "sweep"    ? SearchKind::kSweep
                  : name == "random" ? SearchKind::kRandom
                                     : SearchKind::kEvolution;
  };
  command.add_option_function<std::string>("--search", choose, "The same, or a search to compare it with")
      ->check(CLI::IsMember({"evolution", "random", "sweep"}))
      ->excludes(evolve)
      ->excludes("--no-tune");
  add_count<std::size_t>(command, "--population", search.population, "How many may be parents", 1);
  add_count<std::size_t>(command, "--samples", search.samples, "The most offspring for each task", 1);
  command.add_option("--search-seed", search.seed, "For the search's own choices")
      ->check(CLI::NonNegativeNumber.description(""))
      ->type_name("N");
  command.add_option("--max-seconds", settings.limits.seconds, "When the whole run stops looking")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("S");
  command.add_option("--max-evaluations", settings.limits.evaluations, "The same, in kernels tried")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("N");
  command.add_option("--max-tokens", settings.limits.tokens, "The same, in tokens in and out")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("N");
  CLI::Option* journal =
      command.add_option("--journal", settings.journal, "Keep replies and results in this file, for any later run")
          ->type_name("FILE");
  command.add_flag("--no-resume")->description("Ignore what an unfinished run saved")->excludes(journal);
  CLI::Option* lessons =
      command.add_option("--lessons", settings.lessons, "Where lessons are read and written")->type_name("FILE");
  command.add_flag("--no-lessons")->description("Use and write none")->excludes(lessons);
}

ExitCode run(const generate::Settings& settings) {
  sandbox::catch_interrupts();

  report::Progress progress;
  const generate::Result result =
      generate::generate(settings, {std::bind_front(&report::Progress::announce, &progress),
                                    std::bind_front(&report::Progress::case_ended, &progress)});
  progress.clear();
  const bool has_code = std::ranges::any_of(result.tasks, [](const auto& task) { return !task.first.cases.empty(); });
  fmt::print("{}In {}: {}summary.json, report.md and log.md\n", generate::render_terminal(result),
             settings.out.string(), has_code ? "submission/, " : "");
  return result.exit_code();
}

}  // namespace

Action add_generate_command(CLI::App& app) {
  const auto flags = std::make_shared<GenerateFlags>();
  generate::Settings& settings = flags->settings;
  eval::Settings& evaluation = flags->tasks.given;
  evaluation.target = "auto";
  evaluation.build_timeout_seconds = 3600;  // One build has all the tasks, at some seconds each.
  CLI::App& command =
      *app.add_subcommand("generate", "Write, verify and tune kernels for tasks, from their references");
  flags->tasks.add_selection_flags(command);
  add_language_flag(command, settings.language);
  command.add_option("--out", settings.out, "The folder for the submission and the reports")
      ->type_name("DIR")
      ->capture_default_str();
  command.add_option("--from,--sketch", settings.start, "Start from this sketch or code, and not the designer's")
      ->type_name("PATH");
  command.add_flag("--no-examples")->description("Do not start from the worked example of an operator that has one");
  command.add_option("--rules", settings.rules, "Layer-1 rules in place of Cairn's")->type_name("FILE");
  flags->tasks.add_standard_flag(command);
  add_count<std::size_t>(command, "--iterations", settings.iterations, "The most attempts at a kernel that passes", 1);
  CLI::Option* budget = add_count<std::size_t>(command, "--budget", settings.improvement.budget,
                                               "The most changes that the optimiser evaluates for each task", 0);
  command.add_flag("--no-tune")->description("Deliver the first kernel that passes")->excludes(budget);
  command.add_option("--target-speedup", settings.target_speedup, "Over PyTorch. The summary says if it was reached")
      ->check(CLI::PositiveNumber.description(""))
      ->capture_default_str();
  flags->tasks.add_device_flags(command);
  flags->tasks.add_worker_flags(command);
  flags->tasks.add_executor_flags(command);
  add_model_flags(command, settings);
  add_search_flags(command, settings);
  return [&command, flags] { return run(settings_of(command, *flags)); };
}

}  // namespace cairn::cli
