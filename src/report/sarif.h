// Findings as SARIF 2.1.0, for editors and code-scanning services.
#pragma once

#include <string>

#include "eval/lint.h"
#include "eval/program.h"
#include "eval/result.h"

namespace cairn::report {

/// The folders that URIs are relative to. Both are absolute and in normal form.
struct SarifRoots {
  fs::path current;  ///< What relative paths start from.
  fs::path source;   ///< The program's or submission's own, for files outside the first.

  [[nodiscard]] static SarifRoots around(const fs::path& program_or_submission);
};

[[nodiscard]] std::string render_sarif(const eval::ProgramResult& result, const SarifRoots& roots);

/// A case that failed with no finding, as by wrong values, is a result too, at its last launch.
[[nodiscard]] std::string render_sarif(const eval::RunResult& run, const SarifRoots& roots);

[[nodiscard]] std::string render_sarif(const eval::LintResult& result, const SarifRoots& roots);

}  // namespace cairn::report
