// `cairn eval`: build a submission, then run and judge its cases.
#pragma once

#include <functional>

#include "eval/announce.h"
#include "eval/result.h"
#include "eval/settings.h"

namespace cairn::eval {

/// Calls never overlap, though they come from several threads.
struct Observer {
  Announce announce;
  /// `done` of the run's `total` cases have ended.
  std::function<void(const CaseResult& result, std::size_t done, std::size_t total)> case_ended;
  /// Stores the reports in Settings::out. Until it returns, the run can be resumed.
  std::function<void(const RunResult&)> publish;
  /// If set, workers profile their launches and may write there.
  fs::path profile_folder;
};

/// What the submission does wrong comes back in the result. Bad settings and tasks throw an Error.
[[nodiscard]] RunResult evaluate(Settings settings, const Observer& observer);

}  // namespace cairn::eval
