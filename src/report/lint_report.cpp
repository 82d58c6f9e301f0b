#include "report/lint_report.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"
#include "report/findings.h"
#include "report/text.h"

namespace cairn::report {
namespace {

constexpr int kFormatVersion = 1;

std::string describe(const eval::Compilation& done) {
  std::string text = fmt::format("{}:{}: {} passed {}", done.file, done.line, done.kernel, done.stage);
  if (done.ub_bytes) text += fmt::format(", with {} of UB", format_bytes(*done.ub_bytes));
  if (!done.skipped.empty()) return fmt::format("{}, and went no further: {}\n", text, done.skipped);
  return text + (done.guessed.empty() ? "\n" : " (some types guessed)\n");
}

}  // namespace

std::string render_terminal(const eval::LintResult& result) {
  std::string text;
  for (const emu::Finding& finding : result.findings) text += emu::format_finding(finding);
  std::set<std::string> shown;
  for (const eval::Compilation& done : result.compilations) {
    if (shown.insert(describe(done)).second) text += describe(done);
  }
  text += fmt::format("Checked: {}.\nNot checked: {}.\n", join(result.checked, "; "), join(result.not_checked, "; "));
  text += fmt::format("cairn: errors {}, warnings {}, for a {}.\n", result.error_count(),
                      result.findings.size() - result.error_count(), result.chip);
  return printable(text);
}

Json render_json(const eval::LintResult& result) {
  Json findings = Json::array();
  for (const emu::Finding& finding : result.findings) findings.push_back(eval::event_json(finding));
  Json compilations = Json::array();
  for (const eval::Compilation& done : result.compilations) {
    compilations.push_back({{"kernel", done.kernel},
                            {"file", done.file},
                            {"line", done.line},
                            {"stage", done.stage},
                            {"skipped", done.skipped},
                            {"guessed", done.guessed},
                            {"ub_bytes", done.ub_bytes ? Json(*done.ub_bytes) : Json()}});
  }
  return {{"format_version", kFormatVersion},
          {"passed", result.exit_code() == ExitCode::kPassed},
          {"exit_code", static_cast<int>(result.exit_code())},
          {"chip", result.chip},
          {"checks", {{"checked", result.checked}, {"not_checked", result.not_checked}}},
          {"findings", findings},
          {"compilations", compilations}};
}

}  // namespace cairn::report
