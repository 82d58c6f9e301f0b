#include <fmt/core.h>

#include <algorithm>

#include "eval/vet/survey.h"
#include "eval/vet/vet.h"

namespace cairn::eval::vet {
namespace {

/// The other suite's task, given the cases of its namesake.
struct Namesake {
  task::Task task;
  TaskInterface interface;
};

std::string signature(const task::Schema& schema) {
  Json parameters = Json::array();
  for (const task::Parameter& parameter : schema.parameters) {
    parameters.push_back(
        {parameter.name, parameter.type, parameter.default_value.value_or("no default"), parameter.keyword_only});
  }
  return dump_json(parameters);
}

std::shared_ptr<const Namesake> find_namesake(OpenSuite& others, const task::Task& task) {
  const std::vector<task::Task>& all = others.suite().tasks;
  const auto found = std::ranges::find(all, task.name, &task::Task::name);
  if (found == all.end())
    throw InputError(fmt::format("{} has no task named {}", others.suite().root.string(), task.name));
  if (found->schema.function != task.schema.function || signature(found->schema) != signature(task.schema)) {
    throw InputError(fmt::format("the schemas differ:\n{}\n{}", task.schema.text, found->schema.text));
  }
  auto namesake = std::make_shared<Namesake>(Namesake{.task = *found});
  namesake->task.cases = task.cases;
  namesake->interface = others.reference().describe(namesake->task);
  return namesake;
}

std::vector<Remark> compare_case(const Subject& own, const Subject& other, const task::Case& of, std::uint32_t seed) {
  const Inputs inputs = own.reference.make_inputs(own.task, own.interface, of, seed);
  Variants known = own.compute(of, inputs, {"golden"});
  const Variants theirs = other.compute(of, inputs, {"golden"});
  const Tensors& answer = theirs.results.at("golden");

  // Natives can be very slow on a CPU, and goldens that agree as float32 agree in any narrower dtype.
  if (input_elements(of) > kCheapCaseElements) {
    known.results["native"] = known.results.at("golden");
    if (own.judge(of, inputs, known, answer).passed()) return {};
    known.results.erase("native");
  }
  const Variants native = own.compute(of, inputs, {"native"});
  known.results.insert(native.results.begin(), native.results.end());
  const Variants their_native = other.compute(of, inputs, {"native"});
  Answer rounded(their_native.results.empty() ? known.first_of({"native", "golden"})
                                              : their_native.results.at("native"));
  rounded.outputs.resize(answer.size());
  for (std::size_t at = 0; at < answer.size(); ++at) {
    if (!answer[at].view || !rounded.set_to_copy(at, *answer[at].view)) rounded.outputs[at] = answer[at];
  }
  const verify::Verdict verdict = own.judge(of, inputs, known, rounded.outputs);
  if (verdict.passed()) return {};
  return {{Severity::kError, "disagrees", fmt::format("{}\n{}", verdict.ruling().message, explain(verdict))}};
}

}  // namespace

std::vector<TaskRemarks> compare_tasks(const Settings& settings, const fs::path& other_tasks, const Report& report) {
  OpenSuite tasks(settings);
  Settings other_settings = settings;
  other_settings.tasks = other_tasks;
  other_settings.selection = {.skip_unreadable = true};
  other_settings.size = Size::kFull;
  OpenSuite others(other_settings);
  std::ignore = others.reference();  // Both servers then import PyTorch at once.
  const auto make_test = [&](const Subject& subject) -> CaseTest {
    return [&, namesake = find_namesake(others, subject.task)](const task::Case& form, std::uint32_t seed) {
      return compare_case(subject, {others.reference(), namesake->task, namesake->interface}, form, seed);
    };
  };
  return survey(tasks, make_test, report);
}

}  // namespace cairn::eval::vet
