// report.html: one page that needs no other file and no script.
#pragma once

#include <string>

#include "eval/result.h"

namespace cairn::report {

[[nodiscard]] std::string render_html(const eval::RunResult& run);

}  // namespace cairn::report
