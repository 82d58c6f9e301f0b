// A sequence of JSON values as people save it: a line each, pretty-printed, or in one array.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/json.h"

namespace cairn::task {

struct JsonLines {
  struct Entry {
    std::size_t line;
    Json value;  ///< An object. Python's NaN and Infinity are encoded as in Case::attrs.
  };

  std::vector<Entry> entries;
  bool is_array = false;
};

/// Blank lines, lines that start with # or //, and commas between entries are passed over.
/// Throws InputError with `file`, the line and the cause.
[[nodiscard]] JsonLines parse_json_lines(const fs::path& file, std::string_view text);

/// One line that Python's json module reads.
[[nodiscard]] std::string python_json(const Json& value);

}  // namespace cairn::task
