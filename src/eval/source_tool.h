// The judge's side of cairn.model.source, which writes Python from a user's Python. It runs none of the user's code.
#pragma once

#include "base/json.h"

namespace cairn::eval {

/// The tool's reply. Throws InputError if it finds fault with the user's source.
[[nodiscard]] Json run_source_tool(const Json& request);

}  // namespace cairn::eval
