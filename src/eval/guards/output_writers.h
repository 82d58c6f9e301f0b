// W1, W4, W10 and W11: every byte of an output comes from a launch, and the submission's own kernels do the job.
// Each check throws Failure.
#pragma once

#include <cstddef>
#include <vector>

#include "emu/host/call_record.h"

namespace cairn::eval::guards {

/// `running_threads` are those that the call started and left running.
void check_all_written(const emu::OutputRecord& output, std::size_t place, std::size_t running_threads);

void check_none_uploaded(const emu::OutputRecord& output, std::size_t place);

/// For outputs whose values are right. A kernel may find nothing to change in a fill or a clone, as a scatter may,
/// but it must have looked at an input to know.
void check_own_kernels(const emu::CallRecord& record, const std::vector<emu::LaunchEvent>& launches);

}  // namespace cairn::eval::guards
