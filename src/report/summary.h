// An evaluation's headline, set-up and failures, which the terminal, Markdown and HTML reports share.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "eval/result.h"
#include "report/findings.h"
#include "report/text.h"

namespace cairn::report {

/// "160 of 160 cases passed. Score 612.3 of 800 (modelled)."
[[nodiscard]] std::string headline(const eval::RunResult& run);

/// What ran, and how: a label and its value.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> setup_facts(const eval::RunResult& run);

/// Something to fix, and the cases that it came up in.
struct Problem {
  std::string title;
  std::string details;
};

/// The failed build, or else the failed cases. Those of an operator that fail in the same words are one problem.
[[nodiscard]] std::vector<Problem> failures(const eval::RunResult& run);

}  // namespace cairn::report
