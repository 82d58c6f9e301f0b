// Finding and decoding a task's file, whatever program saved it. Errors are InputError.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"
#include "task/yaml.h"

namespace cairn::task {

/// The file named `names[0]`, else the one that has any of `names` in any letter case. Fails if there are two such.
[[nodiscard]] std::optional<fs::path> find_saved_file(const fs::path& folder,
                                                      std::initializer_list<std::string_view> names);

struct SavedText {
  std::string text;     ///< UTF-8, with \n line ends.
  std::string warning;  ///< Set if the encoding had to be guessed.

  /// A guess may garble prose, but must not change a value: fails if there was one and `value` is not all ASCII.
  void refuse_guessed(const YamlNode& value) const;
};

/// Reads UTF-8, UTF-16, UTF-32, GBK or Windows-1252, of at most kMostYamlBytes.
[[nodiscard]] SavedText read_saved_text(const fs::path& path);

}  // namespace cairn::task
