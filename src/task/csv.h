// Splitting CSV text into cells that know their place.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "task/yaml.h"

namespace cairn::task {

/// Reads the rows of RFC 4180 with any separator, and allows spaces around a cell. Lines end with \n.
class CsvReader {
 public:
  /// `start` gives the file's name and the place at which `text` begins. `text` must outlive the reader.
  CsvReader(std::string_view text, char separator, YamlNode start)
      : rest_(text), separator_(separator), place_(std::move(start)) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  /// At least one cell. Each is a text, or null if it is empty, and has the place of its first character.
  /// Throws InputError for a quote that is never closed or is out of place.
  [[nodiscard]] std::vector<YamlNode> read_row();

 private:
  YamlNode read_cell();
  void read_quoted(YamlNode& cell);
  char take();
  void skip_blanks();
  [[nodiscard]] bool at_cell_end() const { return at_end() || rest_[0] == separator_ || rest_[0] == '\n'; }

  std::string_view rest_;
  char separator_;
  YamlNode place_;
};

}  // namespace cairn::task
