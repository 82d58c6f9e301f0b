#include "eval/vet/remarks.h"

#include <algorithm>
#include <array>

namespace cairn::eval::vet {

std::size_t TaskRemarks::count(Severity severity) const {
  return std::ranges::count(remarks, severity, &Remark::severity);
}

std::string_view severity_name(Severity severity) {
  constexpr std::array kNames = {"warning", "skipped", "error"};
  return kNames.at(static_cast<std::size_t>(severity));
}

ExitCode exit_code(const std::vector<TaskRemarks>& tasks) {
  const auto has = [&](Severity severity) {
    return std::ranges::any_of(tasks, [&](const TaskRemarks& task) { return task.count(severity) > 0; });
  };
  if (has(Severity::kError)) return ExitCode::kBadInput;
  return has(Severity::kSkipped) ? ExitCode::kNotSupported : ExitCode::kPassed;
}

Json to_json(const std::vector<TaskRemarks>& tasks) {
  Json list = Json::array();
  for (const TaskRemarks& task : tasks) {
    Json findings = Json::array();
    for (const Remark& remark : task.remarks) {
      findings.push_back({{"severity", severity_name(remark.severity)},
                          {"kind", remark.kind},
                          {"case", remark.case_id ? Json(*remark.case_id) : Json()},
                          {"message", remark.message}});
    }
    list.push_back({{"name", task.name},
                    {"cases", task.cases},
                    {"passed", exit_code({task}) == ExitCode::kPassed},
                    {"measured_seconds", task.seconds},
                    {"findings", findings}});
  }
  return {{"format_version", 1}, {"passed", exit_code(tasks) == ExitCode::kPassed}, {"tasks", list}};
}

}  // namespace cairn::eval::vet
