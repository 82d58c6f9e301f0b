// Plain columns of text for the terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn::cli {

using Row = std::vector<std::string>;

/// Anyone's text on one line, and unable to steer the terminal.
[[nodiscard]] std::string one_line(std::string_view text);

/// The rows are equally long, and there is at least one.
void print_table(std::vector<Row> rows);

}  // namespace cairn::cli
