// Running one check on every case of a suite.
#pragma once

#include <functional>

#include "eval/open_suite.h"
#include "eval/vet/remarks.h"
#include "eval/vet/trial.h"

namespace cairn::eval::vet {

/// Called from several threads. It may throw Failure or Error; that becomes a remark.
using CaseTest = std::function<std::vector<Remark>(const task::Case& form, std::uint32_t seed)>;

/// Makes the test for a task, and may throw likewise. The subject outlives the test.
using TestMaker = std::function<CaseTest(const Subject& subject)>;

/// Gets each task's remarks as it ends, and may add to them.
using TaskEnded = std::function<void(TaskRemarks& remarks)>;

/// Tasks that could not be read come first, as errors.
[[nodiscard]] std::vector<TaskRemarks> survey(OpenSuite& tasks, const TestMaker& make_test, const TaskEnded& ended);

}  // namespace cairn::eval::vet
