// The plot of an operator's cases, each between its hardware limit and its baseline.
#pragma once

#include <string>

#include "eval/result.h"

namespace cairn::report {

/// An <svg> element for the page's style sheet, or "" if no case has anything to draw. It holds no text of a user's.
[[nodiscard]] std::string render_plot(const eval::OperatorResult& result);

}  // namespace cairn::report
