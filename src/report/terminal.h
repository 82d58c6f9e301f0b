// Reports for a terminal. What a submission wrote is shown without its control characters.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "eval/program.h"
#include "eval/result.h"
#include "report/summary.h"
#include "report/table.h"

namespace cairn::report {

/// Cases are listed one by one if `every_case`, or if there is one operator.
[[nodiscard]] std::string render_terminal(const eval::RunResult& run, bool every_case);

[[nodiscard]] std::string render_terminal(const eval::ProgramResult& result);

/// Writes to standard error: one line that is redrawn on a terminal, and a line every few seconds elsewhere.
class Progress {
 public:
  Progress();
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void announce(std::string_view step);
  void case_ended(const eval::CaseResult& result, std::size_t done, std::size_t total);
  void clear();

 private:
  bool is_terminal_;
  bool has_drawn_ = false;
  std::size_t failed_ = 0;
  std::chrono::steady_clock::time_point last_line_ = std::chrono::steady_clock::now();
};

}  // namespace cairn::report
