// The routines of runtime/routines: algorithms in Ascend C that a host function may call. docs/routines.md lists them.
#pragma once

#include "sketch/lower/lower.h"

namespace cairn::sketch {

/// Adds the routines that a submission's files import or include, and those that these need in turn.
/// The others stay out, since each costs seconds of every build.
void add_needed_routines(Files& files);

}  // namespace cairn::sketch
