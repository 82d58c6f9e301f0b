// The anchors that a suite's metadata lacks, modelled from the traced reference.
#pragma once

#include "chip/chip.h"
#include "chip/limits.h"
#include "eval/reference.h"

namespace cairn::eval {

/// The case's anchors, with whatever is missing filled in. If the reference cannot be traced, they stay missing and
/// `problem` says why. Several threads may call it.
[[nodiscard]] task::Anchors complete_anchors(Reference& reference, const task::Task& task,
                                             const TaskInterface& interface, const task::Case& of, const Chip& chip);

/// `given`, with what it lacks taken from `modelled`. Times are rounded as metadata files hold them.
[[nodiscard]] task::Anchors fill_anchors(task::Anchors given, const limits::Limits& modelled, const Chip& chip);

}  // namespace cairn::eval
