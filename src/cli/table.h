// Plain columns of text for the terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn::cli {

using Row = std::vector<std::string>;

/// A task's text on one line, and unable to steer the terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// The rows are equally long, and there is at least one.
void print_table(const std::vector<Row>& rows);

}  // namespace cairn::cli
