// The rest of phase 3, and phase 4: from a task's draft, or the lack of one, to the code that is delivered.
#pragma once

#include <span>
#include <string>

#include "eval/announce.h"
#include "generate/phases/work.h"

namespace cairn::generate {

/// What the tasks of a run share.
struct Refiner {
  Result& run;  ///< It gets the spending, and notes.
  Audit& audit;
  const eval::Announce& announce;
  const Knowledge& knowledge;
  std::span<const Point> points;
  std::span<const Lesson> lessons;
  Asker* asker = nullptr;  ///< Null without a model.
  std::string gpu_kernel;

  /// Whatever goes wrong becomes the task's failure, so only an interruption is thrown.
  void refine(Work& work) const;

 private:
  void find_passing_code(Work& work, Job& job) const;
  void optimise(Work& work, Job& job) const;
};

/// Sources that pass alone may still clash, as by the names of their kernels. Those that do are left out.
void leave_out_clashes(Works& works, Workbench& bench);

}  // namespace cairn::generate
