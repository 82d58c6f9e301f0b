// What `cairn lint` prints. Its SARIF is in sarif.h.
#pragma once

#include <string>

#include "base/json.h"
#include "eval/lint.h"

namespace cairn::report {

[[nodiscard]] std::string render_terminal(const eval::LintResult& result);
[[nodiscard]] Json render_json(const eval::LintResult& result);

}  // namespace cairn::report
