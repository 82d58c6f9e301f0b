// Tasks that a user names by their files or folders, where an operator's name may stand.
#pragma once

#include "eval/settings.h"

namespace cairn::eval {

/// If `tasks` is not set and the selected operators are all paths, selects the tasks that lie there.
/// Throws InputError if they lie too far apart to be one suite.
void resolve_task_paths(Settings& settings);

}  // namespace cairn::eval
