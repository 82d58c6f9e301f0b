// The anchors that a suite's metadata lacks, modelled from the traced reference.
#pragma once

#include "chip/chip.h"
#include "eval/reference.h"

namespace cairn::eval {

/// The case's anchors, with whatever is missing filled in. Several threads may call it.
[[nodiscard]] task::Anchors complete_anchors(Reference& reference, const task::Task& task,
                                             const TaskInterface& interface, const task::Case& of, const Chip& chip);

}  // namespace cairn::eval
