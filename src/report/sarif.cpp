#include "report/sarif.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/installation.h"
#include "base/json.h"
#include "base/text.h"
#include "report/findings.h"

namespace cairn::report {
namespace {

using emu::Finding;

constexpr const char* kSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// A colon is escaped too, since in a first segment it would end a scheme.
std::string escape_path(const fs::path& path) {
  std::string uri;
  for (const unsigned char c : path.native()) {
    const bool is_plain = (c < 0x80 && std::isalnum(c) != 0) || std::string_view("-._~/").find(c) != std::string::npos;
    uri += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return uri;
}

/// SARIF reads braces as placeholders, and "[a](b)" as a link.
Json message(std::string_view text) {
  return {{"text", replace_all(replace_all(replace_all(text, "{", "{{"), "}", "}}"), "](", "] (")}};
}

const char* level_of(const Finding& finding) { return finding.severity == emu::Severity::kError ? "error" : "warning"; }

class Log {
 public:
  explicit Log(const SarifRoots& roots) : roots_(roots) {}

  void add(const Finding& finding) {
    std::string text = finding.message;
    Json related = Json::array();
    for (const emu::Note& note : finding.notes) {
      if (note.file.empty()) {
        text += "\nNote: " + note.message;
        continue;
      }
      Json place = location(note.file, note.line);
      place["id"] = related.size() + 1;
      place["message"] = message(note.message);
      related.push_back(std::move(place));
    }
    if (!finding.rule.empty()) text += "\nRule: " + finding.rule;
    if (!finding.fix.empty()) text += "\nFix: " + finding.fix;

    Json result = {{"ruleId", finding.kind},
                   {"ruleIndex", rule_index(finding)},
                   {"level", level_of(finding)},
                   {"message", message(text)},
                   {"locations", locations(finding.file, finding.line)},
                   {"occurrenceCount", std::max<std::uint64_t>(finding.count, 1)}};
    if (!related.empty()) result["relatedLocations"] = std::move(related);
    if (!finding.kernel.empty()) result["properties"] = {{"kernel", finding.kernel}, {"core", finding.core}};
    results_.push_back(std::move(result));
  }

  /// Something that kept Cairn from a verdict, and is no fault of the code.
  void add_obstacle(std::string_view text, const std::string& file = "", std::uint32_t line = 0) {
    obstacles_.push_back({{"level", "error"}, {"message", message(text)}, {"locations", locations(file, line)}});
  }

  [[nodiscard]] std::string finish(ExitCode code, const Coverage& coverage) const {
    const auto base = [](const fs::path& folder) { return Json{{"uri", "file://" + escape_path(folder / "")}}; };
    const Json invocation = {{"executionSuccessful", obstacles_.empty()},
                             {"exitCode", static_cast<int>(code)},
                             {"toolExecutionNotifications", obstacles_}};
    const Json run = {{"tool", {{"driver", {{"name", "Cairn"}, {"version", version()}, {"rules", rules_}}}}},
                      {"originalUriBaseIds", {{"WORKDIR", base(roots_.current)}, {"SRCROOT", base(roots_.source)}}},
                      {"invocations", Json::array({invocation})},
                      {"results", results_},
                      {"properties", {{"checked", coverage.checked}, {"notChecked", coverage.not_checked}}}};
    return dump_json({{"$schema", kSchema}, {"version", "2.1.0"}, {"runs", Json::array({run})}}, 2) + "\n";
  }

 private:
  [[nodiscard]] Json artifact(const std::string& file) const {
    const fs::path path = (roots_.current / file).lexically_normal();
    for (const auto& [name, folder] : {std::pair("WORKDIR", &roots_.current), std::pair("SRCROOT", &roots_.source)}) {
      if (is_within(path, *folder))
        return {{"uri", escape_path(path.lexically_relative(*folder))}, {"uriBaseId", name}};
    }
    return {{"uri", "file://" + escape_path(path)}};
  }

  [[nodiscard]] Json location(const std::string& file, std::uint32_t line) const {
    Json place = {{"artifactLocation", artifact(file)}};
    if (line > 0) place["region"] = {{"startLine", line}};
    return {{"physicalLocation", place}};
  }

  [[nodiscard]] Json locations(const std::string& file, std::uint32_t line) const {
    return file.empty() ? Json::array() : Json::array({location(file, line)});
  }

  std::size_t rule_index(const Finding& finding) {
    const auto [known, is_new] = rule_places_.emplace(finding.kind, rules_.size());
    if (is_new) {
      rules_.push_back({{"id", finding.kind},
                        {"shortDescription", message(replace_all(finding.kind, "-", " "))},
                        {"defaultConfiguration", {{"level", level_of(finding)}}}});
    }
    Json& rule = rules_[known->second];
    if (!finding.rule.empty() && !rule.contains("fullDescription")) rule["fullDescription"] = message(finding.rule);
    if (!finding.fix.empty() && !rule.contains("help")) rule["help"] = message(finding.fix);
    return known->second;
  }

  const SarifRoots& roots_;
  std::map<std::string, std::size_t> rule_places_;
  Json rules_ = Json::array();
  Json results_ = Json::array();
  Json obstacles_ = Json::array();
};

bool has_error(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, emu::Severity::kError, &Finding::severity) > 0;
}

/// The compiler's errors in `text`, or else the failure itself.
void add_failure(std::vector<Finding>& findings, eval::Outcome outcome, const std::string& text, Finding failure) {
  if (outcome == eval::Outcome::kBuildFailed) {
    const std::vector<toolchain::CompileError> errors = toolchain::find_errors(text);
    for (const toolchain::CompileError& error : errors) findings.push_back(as_finding(error));
    if (!errors.empty()) return;
  }
  failure.kind = replace_all(eval::outcome_name(outcome), "_", "-");
  findings.push_back(std::move(failure));
}

}  // namespace

SarifRoots SarifRoots::around(const fs::path& program_or_submission) {
  const fs::path current = fs::current_path();
  const fs::path path = (current / program_or_submission).lexically_normal();
  return {current, fs::is_directory(path) && path.has_filename() ? path : path.parent_path()};
}

std::string render_sarif(const eval::ProgramResult& result, const SarifRoots& roots) {
  Log log(roots);
  const std::vector<Finding> findings = fold_findings(all_findings(result));
  for (const Finding& finding : findings) log.add(finding);
  for (const emu::UnsupportedEvent& lacking : result.unsupported) {
    log.add_obstacle("not supported by Cairn: " + lacking.name, lacking.file, lacking.line);
  }
  if (result.exit_code() == ExitCode::kWrongKernel && !has_error(findings)) {
    log.add({.kind = "program-failed",
             .message = "the program " + (result.status ? result.status->describe() : "did not compile")});
  }
  return log.finish(result.exit_code(), coverage_of(result));
}

std::string render_sarif(const eval::RunResult& run, const SarifRoots& roots) {
  Log log(roots);
  std::vector<Finding> findings = all_findings(run);
  const eval::BuildResult& build = run.build;
  if (!eval::is_verdict(build.outcome)) {
    log.add_obstacle(build.message);
  } else if (build.outcome != eval::Outcome::kPassed) {
    add_failure(findings, build.outcome, build.details, {.message = build.message});
  }
  std::vector<Finding> unplaced;  // Folding by line would make one of them all.
  for (const eval::OperatorResult& result : run.operators) {
    for (const eval::CaseResult& one : result.cases) {
      if (build.outcome != eval::Outcome::kPassed || one.passed() || has_error(one.findings)) continue;
      Finding failure{.message = fmt::format("{} case {}: {}", result.name, one.id, one.message)};
      for (const emu::LaunchEvent& launch : one.launches) {
        if (!launch.builtin) std::tie(failure.file, failure.line) = std::tie(launch.file, launch.line);
      }
      if (eval::is_verdict(one.outcome)) {
        const bool folds = !failure.file.empty() || one.outcome == eval::Outcome::kBuildFailed;
        add_failure(folds ? findings : unplaced, one.outcome, one.message, std::move(failure));
      } else {
        log.add_obstacle(failure.message);
      }
    }
  }
  for (const Finding& finding : fold_findings(findings)) log.add(finding);
  for (const Finding& finding : unplaced) log.add(finding);
  return log.finish(run.exit_code(), coverage_of(run));
}

std::string render_sarif(const eval::LintResult& result, const SarifRoots& roots) {
  Log log(roots);
  for (const Finding& finding : result.findings) log.add(finding);
  return log.finish(result.exit_code(), {result.checked, result.not_checked});
}

}  // namespace cairn::report
