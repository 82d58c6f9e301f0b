// A case on its way to another process of the same Cairn. It is no stored format.
#pragma once

#include "task/task.h"

namespace cairn::task {

[[nodiscard]] Json to_json(const Case& of);
[[nodiscard]] Case case_from_json(const Json& sent);

}  // namespace cairn::task
