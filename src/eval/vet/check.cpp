#include <algorithm>

#include "eval/vet/case_check.h"
#include "eval/vet/survey.h"
#include "eval/vet/vet.h"
#include "task/rules/generator.h"

namespace cairn::eval::vet {

std::vector<TaskRemarks> check_tasks(Settings settings, const Report& report) {
  settings.selection.skip_unreadable = true;
  const bool has_all_cases = settings.selection.case_ids.empty();
  OpenSuite tasks(std::move(settings));
  const auto make_test = [](const Subject& subject) -> CaseTest {
    if (const auto rules = task::rules::load_rules(subject.task)) {
      std::ignore = task::rules::public_cases(subject.task, *rules, /*with_twins=*/false);
    }
    return [&subject](const task::Case& form, std::uint32_t seed) { return check_case(subject, form, seed); };
  };
  return survey(tasks, make_test, [&](TaskRemarks& task) {
    const std::size_t blind = std::ranges::count(task.remarks, kCannotTell, &Remark::kind);
    if (has_all_cases && blind > 0 && blind == task.cases) {
      task.remarks.push_back(
          {Severity::kError, "degenerate", "no case can tell a right kernel from one that computes nothing"});
    }
    report(task);
  });
}

}  // namespace cairn::eval::vet
