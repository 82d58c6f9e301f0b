#include "report/findings.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "report/text.h"

namespace cairn::report {
namespace {

struct LaunchCounts {
  std::size_t checked = 0;
  std::size_t unchecked = 0;
  std::size_t cut_short = 0;
  std::size_t coarse = 0;  ///< Among the checked.

  void add(const std::vector<emu::LaunchEvent>& launches) {
    for (const emu::LaunchEvent& launch : launches) {
      if (launch.builtin) continue;
      ++(launch.checked ? checked : unchecked);
      cut_short += launch.checked && !launch.completed ? 1 : 0;
      coarse += launch.checked && launch.coarse ? 1 : 0;
    }
  }
};

Coverage coverage_of(const LaunchCounts& launches, bool has_judged_values) {
  Coverage coverage{.has_coarse_times = launches.coarse > 0};
  if (has_judged_values) coverage.checked.emplace_back("values against the reference");
  if (launches.checked > launches.coarse) {
    coverage.checked.insert(coverage.checked.end(),
                            {"races between pipes and cores", "deadlocks", "flags", "queues", "bounds", "alignment",
                             "capacity", "unwritten data", "scalar cache lines", "narrowing", "leftover modes"});
  } else if (launches.coarse > 0) {
    coverage.checked.insert(coverage.checked.end(), {"races between programs", "bounds", "unwritten data"});
  }
  if (launches.coarse > 0) coverage.checked.emplace_back("Triton-Ascend's limits on UB, the grid and types");
  std::vector<std::string>& open = coverage.not_checked;
  if (launches.checked + launches.unchecked == 0) open.emplace_back("any kernel (none ran)");
  if (launches.unchecked > 0) {
    open.push_back(fmt::format("{} under $CAIRN_BARE (also untimed)", counted(launches.unchecked, "launch", "es")));
  }
  if (launches.cut_short > 0)
    open.push_back(fmt::format("the rest of {} cut short", counted(launches.cut_short, "launch", "es")));
  if (!has_judged_values) open.emplace_back("the values computed");
  open.insert(open.end(),
              {"paths and sizes that did not run", "what the vendor's compiler refuses", "the chip's exact rounding"});
  return coverage;
}

}  // namespace

std::string fold_key(const emu::Finding& finding) {
  std::string key =
      fmt::format("{}\n{}\n{}:{}", finding.kind, static_cast<int>(finding.severity), finding.file, finding.line);
  for (const emu::Note& note : finding.notes) {
    if (!note.file.empty()) key += fmt::format("\n{}:{}", note.file, note.line);
  }
  // The compiler has one kind for all its errors.
  return finding.kind == "compile-error" ? key + "\n" + finding.message : key;
}

std::vector<emu::Finding> fold_findings(const std::vector<emu::Finding>& findings) {
  std::vector<emu::Finding> folded;
  std::map<std::string, std::size_t> places;
  for (const emu::Finding& finding : findings) {
    const auto [place, is_new] = places.emplace(fold_key(finding), folded.size());
    if (is_new) {
      folded.push_back(finding);
    } else {
      folded[place->second].count += finding.count;
    }
  }
  return folded;
}

std::vector<emu::Finding> all_findings(const eval::RunResult& run) {
  std::vector<emu::Finding> all;
  for (const eval::OperatorResult& result : run.operators) {
    for (const eval::CaseResult& one : result.cases) all.insert(all.end(), one.findings.begin(), one.findings.end());
  }
  return fold_findings(all);
}

std::vector<emu::Finding> warnings(const eval::RunResult& run) {
  std::vector<emu::Finding> found = all_findings(run);
  std::erase_if(found, [](const emu::Finding& finding) { return finding.severity != emu::Severity::kWarning; });
  return found;
}

emu::Finding as_finding(const toolchain::CompileError& error) {
  return {.kind = "compile-error",
          .file = error.file,
          .line = static_cast<std::uint32_t>(error.line),
          .message = error.message};
}

std::vector<emu::Finding> all_findings(const eval::ProgramResult& result) {
  std::vector<emu::Finding> findings = result.findings;
  for (const toolchain::CompileError& error : result.compile_errors) findings.push_back(as_finding(error));
  return findings;
}

std::vector<std::string> Coverage::sentences() const {
  std::vector<std::string> all;
  if (has_coarse_times)
    all.emplace_back("The times and UB of Triton kernels are a coarser estimate than those of Ascend C.");
  all.push_back(fmt::format("Checked: {}.", checked.empty() ? "nothing" : join(checked, ", ")));
  all.push_back(fmt::format("Not checked: {}.", join(not_checked, ", ")));
  return all;
}

Coverage coverage_of(const eval::RunResult& run) {
  LaunchCounts launches;
  bool has_judged_values = false;
  for (const eval::OperatorResult& result : run.operators) {
    for (const eval::CaseResult& one : result.cases) {
      launches.add(one.launches);
      has_judged_values = has_judged_values || !one.standards.empty();
    }
  }
  if (!run.device) return coverage_of(launches, has_judged_values);
  Coverage coverage{.not_checked = {"races, bounds and all else that only the emulator sees"}};
  if (has_judged_values) coverage.checked = {"the values of every call, timed ones too, against the reference"};
  return coverage;
}

Coverage coverage_of(const eval::ProgramResult& result) {
  LaunchCounts launches;
  launches.add(result.launches);
  return coverage_of(launches, /*has_judged_values=*/false);
}

}  // namespace cairn::report
