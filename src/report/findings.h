// The checker's findings as reports show them, and what a run without any does and does not prove.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "eval/program.h"
#include "eval/result.h"

namespace cairn::report {

/// Equal for repeats of one fault: its kind, its severity, its line and the lines of its notes.
[[nodiscard]] std::string fold_key(const emu::Finding& finding);

/// The first for each key, with the counts added up.
[[nodiscard]] std::vector<emu::Finding> fold_findings(const std::vector<emu::Finding>& findings);

/// Those of all cases, folded.
[[nodiscard]] std::vector<emu::Finding> all_findings(const eval::RunResult& run);
[[nodiscard]] std::vector<emu::Finding> warnings(const eval::RunResult& run);

[[nodiscard]] emu::Finding as_finding(const toolchain::CompileError& error);

/// The emulator's, unfolded, and then the compiler's.
[[nodiscard]] std::vector<emu::Finding> all_findings(const eval::ProgramResult& result);

struct Coverage {
  std::vector<std::string> checked;
  std::vector<std::string> not_checked;
  bool has_coarse_times = false;

  /// "Checked: ..." and "Not checked: ...", after one on coarse times if there are any.
  [[nodiscard]] std::vector<std::string> sentences() const;
};

[[nodiscard]] Coverage coverage_of(const eval::RunResult& run);
[[nodiscard]] Coverage coverage_of(const eval::ProgramResult& result);

}  // namespace cairn::report
