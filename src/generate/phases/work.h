// One task on its way through the phases.
#pragma once

#include <deque>
#include <vector>

#include "generate/result.h"

namespace cairn::generate {

struct Work {
  const Settings& settings;
  Desk desk;
  TaskResult& result;
  bool is_delivered = false;    ///< Its solution belongs in the submission.
  bool is_unfinished = false;   ///< The same command could get further with it, so the journal stays.
  std::vector<Lesson> lessons;  ///< Those to keep.

  /// Of its solution, which it must have.
  [[nodiscard]] Entry entry() const { return desk.entry_of(*result.solution); }

  /// Makes it the task's solution, and reviews it.
  void adopt_as_given(Solution solution);
  /// The same, with a sketch as a user would read it from Settings::out, so that what is said has that file's lines.
  void adopt(Solution solution);
};

using Works = std::deque<Work>;

/// What the submission is to hold.
[[nodiscard]] std::vector<Entry> delivered_entries(const Works& works);

}  // namespace cairn::generate
