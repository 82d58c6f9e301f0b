#include "generate/skills/coder.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.h"
#include "base/text.h"
#include "eval/case_runner.h"
#include "generate/agent/answer.h"
#include "generate/performance.h"
#include "generate/source_text.h"
#include "report/summary.h"

namespace cairn::generate {
namespace {

constexpr std::size_t kMostCasesShown = 20;
constexpr std::size_t kMostTaskBytes = 16 * kKiB;

constexpr std::string_view kEditFormat =
    "Say in one sentence what you change. Then give each changed file whole in a fenced block, or give edits:\n\n"
    "```edit\n<<<<<<< SEARCH\nlines that stand exactly once in the code\n=======\nwhat replaces them\n>>>>>>> "
    "REPLACE\n```\n";

std::string text_of(const fs::path& file) {
  if (std::error_code absent; !fs::exists(file, absent)) return "";
  std::string text = read_text_file(file);
  decode_by_guess(text);
  return clipped(text, kMostTaskBytes);
}

std::string section(std::string_view title, std::string_view text) {
  return trim(text).empty() ? "" : fmt::format("# {}\n\n{}\n\n", title, trim(text));
}

std::string bullets(const std::vector<std::string>& items) { return items.empty() ? "" : "- " + join(items, "\n- "); }

std::string describe_case(const task::Case& shown) {
  std::vector<std::string> ranges;
  for (const task::InputTensor& tensor : shown.tensors()) {
    if (shown.recipe.is_null() && std::ranges::count(ranges, tensor.range.text()) == 0)
      ranges.push_back(tensor.range.text());
  }
  return fmt::format("{}. {}{}{}\n", shown.id, clipped(eval::describe_inputs(shown), 400),
                     ranges.empty() ? "" : "; values in ", join(ranges, ", "));
}

std::string describe_times(const Trial& trial) {
  std::string text = fmt::format("The geometric mean is {} us ({}). By case, with the hardware's limit in brackets:",
                                 report::format_number(trial.mean_us(), 2), time_kind_of(trial));
  for (const CaseTrial& one : std::span(trial.cases).first(std::min(trial.cases.size(), kMostCasesShown)))
    text += fmt::format(" {}: {:.1f} ({:.1f});", one.id, one.time_us, one.limit_us);
  text.back() = '.';
  std::map<std::string, std::string> warnings;  // One of each kind.
  for (const CaseTrial& one : trial.cases) {
    for (const emu::Finding& finding : one.findings)
      warnings.emplace(finding.kind, first_line(format_finding(finding)));
  }
  for (const auto& [kind, warning] : warnings) text += "\n" + clipped(warning, 300);
  return text + "\n";
}

std::string describe_code(const Tried& tried) {
  return as_blocks(tried.solution) + "\n" + describe_times(tried.trial.without_hidden());
}

/// A near relative is told by its differences.
std::string describe_beside(const Tried& tried, const Tried& other) {
  const std::string changes = changed_lines(other.solution, tried.solution);
  if (changes.empty() || changes.find(" ...\n") != std::string::npos) return describe_code(tried);
  return fmt::format("It is the first, without the lines after - and with those after +.\n\n{}\n{}",
                     fenced(changes, "text"), describe_times(tried.trial.without_hidden()));
}

}  // namespace

std::string describe_task(const Desk& desk) {
  const task::Task& task = desk.task;
  std::string text = task.is_model() ? "" : replace_all("\n" + text_of(task.folder / "desc.md"), "\n#", "\n##");
  text += fmt::format("\nThe reference is run with its floating inputs as float64:\n\n{}\n",
                      fenced(text_of(task.golden_file()), "text"));
  text +=
      task.is_model()
          ? "The cases:\n\n"
          : "The listed cases. Hidden ones have other shapes, values and attributes, as the specification allows:\n\n";
  std::size_t shown = 0;
  for (const task::Case& each : task.cases) {
    if (!each.is_hidden && ++shown <= kMostCasesShown)
      text += describe_case(eval::case_forms(each, desk.settings().size).front());
  }
  return std::string(trim(text)) + "\n";
}

std::string describe_interface(const Desk& desk, std::string_view form) {
  if (form == "sketch") {
    return fmt::format("A `sketch` block, whose function {}.\n",
                       desk.function.empty()
                           ? "is called as cann_bench.NAME by a `ModelNew`, which you give in a `python` block"
                           : fmt::format("is named `{}` and keeps the task's parameters", desk.function));
  }
  const std::string entry =
      desk.task.is_model() ? "`class ModelNew(torch.nn.Module)`. Its constructor and `forward` take the Model's "
                             "arguments, and its parameters have the Model's names; they are given the Model's values"
                           : fmt::format(
                                 "the function `{}`. It is called with keyword arguments, and the examples' "
                                 "`ModelNew.forward` stands for it",
                                 desk.task.schema.text);
  std::string text = fmt::format(
      "A `python` block, kernel.py, that defines {}. Inputs are contiguous tensors on the device. It returns "
      "new contiguous tensors with the reference's shapes and dtypes. It may allocate, take views and launch, but no "
      "PyTorch operator may compute.\n",
      entry);
  if (form == "triton") return text + "Its kernels are `@triton.jit` functions in the same file.\n";
  return text +
         "\nA `cpp` block, kernel.asc, with the kernels and a launcher `extern \"C\" void NAME(..., void* stream)`. "
         "Python calls that as "
         "`launch(\"NAME\", ...)`, after `from cann_bench.runtime.native import launch`. A tensor arrives as "
         "`uint8_t*`, None as null, "
         "an int or a bool as `int64_t`, and a float as `double`. Start the names of launchers and kernels with the "
         "operator's.\n";
}

Query Coder::query(Purpose purpose, std::string_view form, std::string failure) const {
  return {purpose, std::string(form), patterns, text_of(desk.task.golden_file()), std::move(failure), tokens};
}

std::string Coder::role() const {
  return fmt::format(
      "You write {} kernels for {}. Each answer is built, checked for races and faults, compared with PyTorch and "
      "timed. "
      "It must be right for every input that the task allows, and then fast.",
      language == sketch::Language::kTriton ? "Triton" : "Ascend C",
      desk.settings().target == "cuda" ? "an NVIDIA GPU" : "Huawei's Ascend " + desk.bench.tasks().chip().name);
}

std::string Coder::first_draft(const Solution* failed, const Suggestion* suggestion) const {
  const std::string_view form = failed != nullptr ? failed->form() : language_name(language);
  return section("Task: " + desk.task.name, describe_task(desk)) +
         section("A GPU kernel for it", gpu_kernel.empty()
                                            ? ""
                                            : "Its launch options and block sizes do not carry over.\n\n" +
                                                  fenced(clipped(gpu_kernel, kMostTaskBytes), "text")) +
         section("Knowledge", knowledge.assemble(query(Purpose::kGeneration, form))) +
         section("The last attempt", failed != nullptr ? as_blocks(*failed) : "") +
         section("What went wrong", suggestion != nullptr ? suggestion->text() : "") +
         section("Your answer", describe_interface(desk, form) +
                                    "\nGive complete files in fenced blocks, with no tests and few words.");
}

std::string Coder::feedback(std::string_view form, const Suggestion& suggestion) const {
  return section("It failed", suggestion.text()) +
         section("Knowledge",
                 knowledge.assemble(query(Purpose::kRepair, form, suggestion.subtype + "\n" + suggestion.evidence))) +
         section("Your answer",
                 suggestion.subtype == kBadAnswer ? describe_interface(desk, form) : std::string(kEditFormat));
}

std::string Coder::repair(const Solution& failed, const Suggestion& suggestion) const {
  return section("Task: " + desk.task.name, describe_task(desk)) +
         section("The code to mend",
                 as_blocks(failed) + "\nChange as little as will do, and keep its kernels and their names.") +
         feedback(failed.form(), suggestion);
}

std::string Coder::tuning(const Tried& present, const std::string& diagnosis,
                          const std::vector<std::string>& earlier) const {
  const std::string other_form = present.solution.sketch ? "\nSource code may replace the sketch. " +
                                                               describe_interface(desk, language_name(language))
                                                         : "";
  return section("Task: " + desk.task.name, describe_task(desk)) +
         section("Knowledge", knowledge.assemble(query(Purpose::kTuning, present.solution.form()))) +
         section("Knowledge for source code",
                 present.solution.sketch ? knowledge.assemble(query(Purpose::kRewrite, language_name(language))) : "") +
         section("The code, which passes", describe_code(present)) + section("Its profile", diagnosis) +
         section("Changes already tried", bullets(earlier)) +
         section("Your answer", fmt::format("Make the one change that should lower the geometric mean most. {}{}",
                                            kEditFormat, other_form));
}

std::string Coder::offspring(std::span<const Tried* const> parents, double best_us, const std::string& diagnosis,
                             const std::vector<std::string>& earlier) const {
  const bool is_crossover = parents.size() > 1;
  const std::string aim = is_crossover
                              ? "Bring into the first parent what makes the second fast, or if there is nothing, make "
                                "another change. Edits apply to the first."
                              : "Vary the parent in a way that has not been tried: its tiles, queues, division among "
                                "cores or instructions.";
  return section("Task: " + desk.task.name, describe_task(desk)) +
         section("Knowledge", knowledge.assemble(query(Purpose::kMutation, parents[0]->solution.form()))) +
         section(is_crossover ? "The first parent" : "The parent", describe_code(*parents[0])) +
         section("Its profile", diagnosis) +
         section("The second parent", is_crossover ? describe_beside(*parents[1], *parents[0]) : "") +
         section("Changes already tried", bullets(earlier)) +
         section(
             "Your answer",
             fmt::format("{} Keep its kernels and their names; you may add others. The best so far takes {:.2f} us. {}",
                         aim, best_us, kEditFormat));
}

}  // namespace cairn::generate
