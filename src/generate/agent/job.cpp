#include "generate/agent/job.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "generate/performance.h"
#include "generate/skills/precision/debugger.h"
#include "generate/skills/verifier.h"
#include "generate/source_text.h"

namespace cairn::generate {
namespace {

void check_structure(const Solution& child, const Solution& parent) {
  if (child.form() == parent.form() && std::ranges::includes(child.kernel_names(), parent.kernel_names())) return;
  throw InputError(fmt::format("the structure must stay: {} code with the kernels {}", parent.form(),
                               join(parent.kernel_names(), ", ")));
}

}  // namespace

Trial Job::evaluate(const Solution& solution, std::string_view stem) {
  const auto [known, is_new] = trials_.try_emplace(solution.identity());
  Trial& trial = known->second;
  if (!is_new) {
    audit.announce("duplicate", "That code has been tried: " + describe(trial));
    return trial;
  }
  ++budget.evaluations;
  trial = verify(desk, solution, desk.case_ids(/*with_hidden=*/false));
  sketch::Files files = solution.texts();
  files["verify_result.json"] = dump_json(verification_json(desk.task.name, trial), 2) + "\n";
  audit.announce("verification", "The code " + std::string(trial.passed() ? "" : "fails: ") + describe(trial),
                 {{"passed", trial.passed()},
                  {"passed_cases", trial.passed_cases()},
                  {"total_cases", trial.cases.size()},
                  {"files", audit.attach(stem, files)}});
  return trial;
}

Attempt Job::attempt(const models::Reply& reply, const Solution* parent, std::string_view stem, bool keeps_structure) {
  Answer answer;
  try {
    if (reply.ending == models::Reply::Ending::kCutOff)
      throw InputError("the reply was cut off at its limit. Write less.");
    if (reply.ending == models::Reply::Ending::kRefused) throw InputError("the model declined to answer");
    answer = parse_answer(reply.message.text, coder.language, parent);
    if (keeps_structure) check_structure(answer.solution, *parent);
  } catch (const InputError& mistake) {
    audit.announce("bad_answer", fmt::format("The answer is of no use: {}", first_line(mistake.what())));
    return {{}, unread_answer(desk.case_ids(false), mistake.what())};
  }
  return {answer.solution, evaluate(answer.solution, stem), answer.rationale};
}

Suggestion Job::review(Conductor& conductor, Attempt& failed) {
  Suggestion suggestion = conductor.judge(failed.trial);
  if (failed.solution && suggestion.subtype == "wrong_values" && budget.allows_evaluation()) {
    ++budget.evaluations;
    const PrecisionReport found = debug_precision(desk, {*failed.solution, failed.trial});
    Json fields = found.json();
    fields["files"] = audit.attach("precision", {{"report.txt", found.text(/*with_stages=*/true)}});
    audit.announce("precision", std::string(first_line(found.text(/*with_stages=*/false))), fields);
    if (found.suspect) {
      suggestion.location = fmt::format("{}:{}", found.suspect->file, found.suspect->line);
      suggestion.fixes.insert(suggestion.fixes.begin(), found.workaround);
    }
    suggestion.evidence += "The precision debugger followed the worst elements. " + found.text(/*with_stages=*/false);
    if (found.mended) {
      audit.announce("workaround", found.workaround,
                     {{"files", audit.attach("workaround", found.mended->solution.texts())}});
      note_repair(*failed.solution, suggestion, *found.mended);
      failed.solution = found.mended->solution;
      failed.trial = found.mended->trial;
    }
  }
  audit.record("conductor", std::string(first_line(suggestion.text())), suggestion.json());
  return suggestion;
}

std::optional<models::Reply> Job::ask(const std::function<models::Request()>& make, std::string_view purpose) {
  constexpr std::uint64_t kLeastKnowledge = 400;
  while (true) {
    try {
      models::Request request = make();
      request.system = coder.role();
      return asker->ask(std::move(request), purpose);
    } catch (const models::Unavailable& error) {
      if (error.cause() != models::Unavailable::Cause::kPromptTooLong || coder.tokens == 0) throw;
      coder.tokens = coder.tokens < 2 * kLeastKnowledge ? 0 : coder.tokens / 2;
      audit.announce("shortened", fmt::format("The prompt is too long, so knowledge gets {} tokens", coder.tokens));
    }
  }
}

std::optional<models::Reply> Job::ask_once(const std::function<std::string()>& prompt, std::string_view purpose) {
  return ask([&] { return models::Request{.messages = {{.text = prompt()}}}; }, purpose);
}

Json Job::evidence_of(const Trial& trial) const {
  return {{"task", desk.task.name},
          {"chip", desk.bench.tasks().chip().name},
          {"target", desk.settings().target},
          {"size", desk.settings().size == eval::Size::kSmall ? "small" : "full"},
          {"passed_cases", trial.passed_cases()}};
}

void Job::note_repair(const Solution& failed, const Suggestion& suggestion, const Tried& passing) {
  const std::string changes = changed_lines(failed, passing.solution);
  if (changes.empty() || changes.find(" ...\n") != std::string::npos) return;  // A rewrite teaches nothing.
  lessons.push_back({"repair",
                     std::string(failed.form()),
                     coder.patterns.front(),
                     suggestion.subtype,
                     fmt::format("{}\nThis change mended it:\n{}", suggestion.error, changes),
                     {},
                     evidence_of(passing.trial)});
}

void Job::note_gain(const Tried& before, const Tried& after, const std::string& change) {
  Lesson lesson{"tuning",
                std::string(after.solution.form()),
                coder.patterns.front(),
                "",
                fmt::format("{}\n{}", change, changed_lines(before.solution, after.solution)),
                {},
                evidence_of(after.trial)};
  lesson.evidence.update({{"time_kind", time_kind_of(after.trial)},
                          {"before_us", *before.trial.mean_us()},
                          {"after_us", *after.trial.mean_us()}});
  for (const sketch::Kernel& kernel :
       after.solution.sketch ? after.solution.sketch->kernels : std::vector<sketch::Kernel>()) {
    const sketch::Kernel* old = before.solution.sketch ? before.solution.sketch->find_kernel(kernel.name) : nullptr;
    for (const sketch::ScheduleKey& key : sketch::kScheduleKeys) {
      if (old != nullptr && old->schedule.get(key.name) != kernel.schedule.get(key.name))
        lesson.schedule[std::string(key.name)] = kernel.schedule.get(key.name);
    }
  }
  if (!lesson.schedule.empty()) lesson.kind = "schedule";
  lessons.push_back(std::move(lesson));
}

}  // namespace cairn::generate
