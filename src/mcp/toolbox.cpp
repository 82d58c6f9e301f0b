#include "mcp/toolbox.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/installation.h"
#include "base/json_schema.h"
#include "base/text.h"
#include "eval/chip_setting.h"
#include "eval/silicon/target.h"
#include "generate/agent/answer.h"
#include "generate/performance.h"
#include "generate/records.h"
#include "generate/skills/coder.h"
#include "generate/skills/designer.h"
#include "generate/skills/diagnoser.h"
#include "generate/skills/extractor.h"
#include "generate/skills/latency.h"
#include "generate/skills/precision/debugger.h"
#include "generate/skills/verifier.h"
#include "generate/source_text.h"
#include "mcp/code_arguments.h"
#include "sandbox/sandbox.h"

namespace cairn::mcp {
namespace {

using namespace generate;

/// In the file, a tool names the properties that it shares with others.
Json load_tools() {
  const Json file = read_json(installation_root() / "skills" / "tools.json");
  Json tools = Json::array();
  for (const Json& entry : file.at("tools")) {
    Json properties = Json::object();
    for (const Json& group : entry.at("takes"))
      properties.update(group.is_string() ? file.at("shared").at(group.get<std::string>()) : group);
    Json input = {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
    if (entry.contains("required")) input["required"] = entry["required"];
    tools.push_back({{"name", entry.at("name")},
                     {"description", entry.at("description")},
                     {"inputSchema", input},
                     {"outputSchema", {{"type", "object"}, {"properties", entry.at("gives")}}},
                     {"annotations", {{"readOnlyHint", !entry.value("writes", false)}, {"openWorldHint", false}}}});
  }
  return tools;
}

std::string describe_cases(const Trial& trial) {
  std::string text;
  std::map<std::string, std::string> warnings;  // One for each kind and place.
  for (const CaseTrial& one : trial.without_hidden().cases) {
    text += fmt::format("- Case {} ({}): {:.2f} us; baseline {:.2f}, limit {:.2f}\n", one.id, clipped(one.inputs, 120),
                        one.time_us, one.baseline_us, one.limit_us);
    for (const emu::Finding& finding : one.findings)
      warnings.emplace(fmt::format("{}:{}", finding.kind, finding.line), format_finding(finding));
  }
  for (const auto& [place, warning] : warnings) text += warning;
  return clipped(text, 8 * kKiB);
}

Trial passing_trial(const Desk& desk, const Solution& solution, const CaseIds& ids) {
  Trial trial = generate::verify(desk, solution, ids);
  if (!trial.passed()) throw KernelError("the code must pass first, and " + describe(trial));
  return trial;
}

}  // namespace

Toolbox::Toolbox(eval::Settings settings, eval::Announce announce)
    : settings_(std::move(settings)), announce_(std::move(announce)), tools_(load_tools()) {
  settings_.target = eval::silicon::choose_target(settings_.target);
  if (settings_.sandbox != "none" && sandbox::choose_mechanism(settings_.sandbox) == sandbox::Mechanism::kNone)
    throw InputError(
        "there is no sandbox here, so code would run with all your rights. See `cairn doctor`, or pass --sandbox "
        "none.");
}

const Json* Toolbox::find(const std::string& name) const {
  const auto found = std::ranges::find_if(tools_, [&](const Json& tool) { return tool["name"] == name; });
  return found == tools_.end() ? nullptr : &*found;
}

Outcome Toolbox::call(const std::string& name, const Json& arguments) {
  using Tool = Outcome (Toolbox::*)(const Json&);
  static const std::map<std::string, Tool> all = {{"list_tasks", &Toolbox::list_tasks},
                                                  {"describe_task", &Toolbox::describe_task},
                                                  {"search_knowledge", &Toolbox::search_knowledge},
                                                  {"extract_task", &Toolbox::extract_task},
                                                  {"design", &Toolbox::design},
                                                  {"write_code", &Toolbox::write_code},
                                                  {"verify", &Toolbox::verify},
                                                  {"debug_precision", &Toolbox::debug_precision},
                                                  {"optimize_latency", &Toolbox::optimize_latency},
                                                  {"diagnose_profile", &Toolbox::diagnose_profile}};
  check_against_schema(arguments, find(name)->at("inputSchema"), name);
  return (this->*all.at(name))(arguments);
}

Knowledge Toolbox::knowledge() const {
  return {load_chip(eval::resolve_chip_setting(settings_.chip)), read_lessons(usual_lessons_file())};
}

Outcome Toolbox::list_tasks(const Json& arguments) {
  eval::Settings settings = settings_;
  settings.tasks = arguments.value("folder", settings.tasks.string());
  settings.selection.skip_unreadable = true;
  const eval::OpenSuite open(settings);
  Outcome outcome{.data = {{"tasks", Json::array()}}};
  for (const task::Task& each : open.suite().tasks) {
    const std::string task = !arguments.contains("folder") ? each.name
                             : each.is_model()             ? (open.suite().root / (each.rel_path + ".py")).string()
                                                           : each.folder.string();
    outcome.data["tasks"].push_back(
        {{"task", task}, {"level", each.level}, {"cases", each.cases.size()}, {"description", each.description}});
    outcome.text += fmt::format("- {} (level {}): {}\n", task, each.level, each.description);
  }
  for (const std::string& error : open.suite().unreadable)
    outcome.text += fmt::format("Unreadable: {}\n", first_line(error));
  return outcome;
}

Outcome Toolbox::describe_task(const Json& arguments) {
  const Desk& desk = desks_.open(arguments).desk();
  return {fmt::format("{}\n## What to deliver\n\n{}", generate::describe_task(desk),
                      describe_interface(desk, language_name(language_in(arguments)))),
          {{"name", desk.task.name},
           {"signature", desk.task.schema.text},
           {"is_model", desk.task.is_model()},
           {"cases", desk.case_ids(false)}}};
}

Outcome Toolbox::search_knowledge(const Json& arguments) {
  const std::string found = knowledge().search(arguments["query"].get<std::string>(), arguments.value("form", ""),
                                               arguments.value("tokens", 4000));
  return {found.empty() ? "Nothing was found. Try other words, or the exact name of an Ascend C function." : found,
          {{"found", !found.empty()}}};
}

Outcome Toolbox::extract_task(const Json& arguments) {
  using Texts = std::vector<std::string>;
  const Extraction made = extract({.source = arguments["source"].get<std::string>(),
                                   .name = arguments.value("name", ""),
                                   .inputs = arguments.value("inputs", Texts()),
                                   .init = arguments.value("init", Texts()),
                                   .out = arguments.value("out", ""),
                                   .settings = settings_});
  const std::string task = fs::absolute(made.files.front());
  Outcome outcome{fmt::format("The task is {}, with {} case{}.\n{}\n", task, made.cases, made.cases == 1 ? "" : "s",
                              join(made.notes, "\n")),
                  {{"task", task}, {"cases", made.cases}, {"mode", made.gpu ? "B" : "A"}, {"notes", made.notes}}};
  if (!made.gpu) return outcome;
  outcome.text += "A first port:\n" + as_blocks(made.gpu->port);
  outcome.data["code"] = code_json(made.gpu->port);
  return outcome;
}

Outcome Toolbox::design(const Json& arguments) {
  Desk& desk = desks_.open(arguments).desk();
  const sketch::Language language = language_in(arguments);
  const Design made = generate::design(desk, language);
  const Knowledge base = knowledge();
  const std::vector<std::string> patterns =
      arguments.contains("pattern") ? std::vector<std::string>{arguments["pattern"]} : made.patterns;
  const Query query = Coder{desk, base, language, patterns, "", arguments.value("tokens", 8000U)}.query(
      Purpose::kGeneration, arguments.value("form", made.sketch ? "sketch" : std::string(language_name(language))));

  Outcome outcome{
      fmt::format("Patterns: {}.\n\n", join(patterns, ", ")),
      {{"patterns", patterns}, {"refusal", made.refusal}, {"kernels", to_json(made.review)}, {"code", Json::object()}}};
  if (made.sketch) {
    desk.arithmetic = made.arithmetic;
    outcome.data["code"] = code_json({language, made.sketch});
    outcome.text += "The designer's sketch:\n" + as_blocks({language, made.sketch});
  } else {
    outcome.text += fmt::format("There is no sketch: {}\nWrite the code yourself.\n", made.refusal);
  }
  for (const sketch::KernelReview& kernel : made.review.kernels) {
    for (const sketch::Breach& breach : kernel.breaches) outcome.text += made.review.format(breach) + "\n";
  }
  outcome.data["examples"] = Json::array();
  for (const Note* example : base.nearest_examples(query, 2)) outcome.data["examples"].push_back(example->title);
  outcome.text += "\n# Knowledge\n\n" + base.assemble(query);
  return outcome;
}

Outcome Toolbox::write_code(const Json& arguments) {
  Desk& desk = desks_.open(arguments).desk();
  Solution solution{language_in(arguments)};
  if (has_code(arguments)) {
    solution = solution_in(arguments, desk);
  } else {
    const Design made = generate::design(desk, solution.language);
    if (!made.sketch) throw NotSupportedError(made.refusal + "\nGive code of your own.");
    solution.sketch = made.sketch;
  }
  const Entry entry = desk.entry_of(solution);
  const fs::path out = fs::absolute(arguments["out"].get<std::string>());
  const sketch::Files files = desk.bench.files_of({&entry, 1});
  OutFolder(out, {arguments.value("path", "")}).fill(files);
  std::vector<std::string> own;
  for (const auto& [name, text] : files) {
    if (!name.string().starts_with("csrc/common") && !name.string().starts_with("cann_bench/runtime"))
      own.push_back(name);
  }
  return {fmt::format("Wrote a submission to {}. This does not verify it. Besides the runtime it has:\n- {}\n",
                      out.string(), join(own, "\n- ")),
          {{"submission", out}, {"files", own}}};
}

Outcome Toolbox::verify(const Json& arguments) {
  OpenDesk& open = desks_.open(arguments);
  Desk& desk = open.desk();
  const CaseIds ids = cases_in(arguments, desk);
  Trial trial;
  std::string form(language_name(language_in(arguments)));
  try {
    const Solution solution = solution_in(arguments, desk);
    form = solution.form();
    trial = generate::verify(desk, solution, ids);
    if (trial.passed() && desk.settings().selection.hidden_count > 0) {
      CaseIds hidden = desk.case_ids(/*with_hidden=*/true);
      std::erase_if(hidden,
                    [listed = desk.case_ids(false)](std::int64_t id) { return std::ranges::count(listed, id) > 0; });
      const Trial more = desk.bench.run(desk.entry_of(solution), hidden);
      trial.score = (trial.score * ids.size() + more.score * hidden.size()) / (ids.size() + hidden.size());
      std::ranges::copy(more.cases, std::back_inserter(trial.cases));
    }
  } catch (const KernelError& mistake) {
    trial = unread_answer(ids, mistake.what());
  }

  Outcome outcome{"", verification_json(desk.task.name, trial), trial.passed()};
  outcome.data.update({{"score", trial.score}, {"suggestion", nullptr}});
  if (trial.passed()) {
    outcome.text = fmt::format("PASSED. It {}, as a geometric mean. The score is {:.1f} of 100.\n{}", describe(trial),
                               trial.score, describe_cases(trial));
    return outcome;
  }
  const bool shows_hidden = trial.failure()->is_hidden;
  if (shows_hidden && arguments.contains("seed")) {
    // That seed draws the same cases again, so they must stay unknown.
    const std::string& how = trial.failure()->outcome;
    const Suggestion kept_back{
        .kind = trial.failure()->code == ExitCode::kWrongKernel ? Suggestion::Class::kA : Suggestion::Class::kB,
        .subtype = how,
        .evidence =
            fmt::format("All listed cases pass, and {} hidden ones fail.\n", trial.cases.size() - trial.passed_cases()),
        .fixes = {"Handle every shape, value and attribute that the task allows."}};
    outcome.data["suggestion"] = kept_back.json();
    outcome.text = "FAILED. " + kept_back.text();
    return outcome;
  }
  for (CaseTrial& one : trial.cases) one.is_hidden = false;
  Conductor fresh;
  const Suggestion suggestion = (arguments.value("remember", true) ? open.conductor() : fresh).judge(trial);
  outcome.data["suggestion"] = suggestion.json();
  outcome.text = "FAILED. " + suggestion.text();
  const std::string notes =
      knowledge().assemble({Purpose::kRepair, form, {}, "", suggestion.subtype + "\n" + suggestion.evidence, 2000});
  if (!notes.empty()) outcome.text += "\n" + notes;
  if (shows_hidden) desks_.close_last();
  return outcome;
}

Outcome Toolbox::debug_precision(const Json& arguments) {
  Desk& desk = desks_.open(arguments).desk();
  const Solution solution = solution_in(arguments, desk);
  // The rules would stop a sketch before its values could show the fault.
  const Trial trial = desk.bench.run(desk.entry_of(solution), cases_in(arguments, desk));
  if (trial.passed())
    return {"Every case passes, so there is nothing to debug.\n", {{"cause", "none"}, {"confirmed", false}}};
  const PrecisionReport found = generate::debug_precision(desk, {solution, trial});
  Outcome outcome{found.text(/*with_stages=*/true), found.json(), false};
  if (found.mended) outcome.data["code"] = code_json(found.mended->solution);
  return outcome;
}

Outcome Toolbox::optimize_latency(const Json& arguments) {
  Desk& desk = desks_.open(arguments).desk();
  const Solution solution = solution_in(arguments, desk);
  const Tried start{solution, passing_trial(desk, solution, cases_in(arguments, desk))};
  const std::string_view time_kind = time_kind_of(start.trial);
  const Tuned tuned = optimise_latency(desk, start,
                                       {.points = points_,
                                        .budget = arguments.value("budget", kUsualBudget),
                                        .step_ended = [&](const Step& step) { announce_(describe(step, time_kind)); }});
  const Progress& progress = tuned.progress;
  Outcome outcome{"",
                  {{"optimized", progress.is_improved},
                   {"time_kind", time_kind},
                   {"before_us", start.trial.mean_us().value_or(0)},
                   {"after_us", tuned.best.trial.mean_us().value_or(0)},
                   {"code", code_json(tuned.best.solution)},
                   {"steps", Json::array()},
                   {"advice", Json::array()}}};
  for (const Step& step : progress.steps) {
    outcome.data["steps"].push_back(to_json(step));
    outcome.text += fmt::format("- {}\n", describe(step, time_kind));
  }
  for (const Advice& advice : progress.advice) {
    outcome.data["advice"].push_back(to_json(advice));
    outcome.text +=
        fmt::format("- Advice, point {}, {}: {}. {}\n", advice.number, advice.point, advice.evidence, advice.note);
  }
  if (progress.steps.empty() && !solution.sketch)
    outcome.text += "Only powers of two in names with BLOCK or Tile are tuned, and the code has none.\n";
  outcome.text += !progress.is_improved ? "Nothing was faster. Ask diagnose_profile what limits the kernel.\n"
                                        : fmt::format("Now it {}. The code, which is not written to any file:\n{}",
                                                      describe(tuned.best.trial),
                                                      solution.sketch ? as_blocks(tuned.best.solution)
                                                                      : changed_lines(solution, tuned.best.solution));
  return outcome;
}

Outcome Toolbox::diagnose_profile(const Json& arguments) {
  Json sized = {{"size", "full"}};  // A small case shows little but its launch.
  sized.update(arguments);
  Desk& desk = desks_.open(sized).desk();
  std::optional<std::int64_t> id;
  if (arguments.contains("case")) id = cases_in({{"cases", {arguments["case"]}}}, desk).front();
  const Diagnosis found = diagnose(desk, solution_in(arguments, desk), points_, id);
  return {found.text(), found.json()};
}

}  // namespace cairn::mcp
