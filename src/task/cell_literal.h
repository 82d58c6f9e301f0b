// The value that a cell of cases.csv holds.
#pragma once

#include <string_view>

#include "task/yaml.h"

namespace cairn::task {

/// Reads JSON or a Python literal, also with bare words for strings, curly quotes and full-width punctuation. Unlike
/// in YAML, 1e-5, inf and nan are numbers. `cell` comes from CsvReader, and `column` is its name, for errors.
[[nodiscard]] YamlNode parse_cell_literal(const YamlNode& cell, std::string_view column);

}  // namespace cairn::task
