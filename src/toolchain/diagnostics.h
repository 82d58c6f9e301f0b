// Reading a compiler's messages: where in the user's code each error is, and whose fault it is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::toolchain {

struct CompileError {
  std::string file;  ///< Empty if the message has no place, as a linker's.
  int line = 0;
  int column = 0;
  std::string message;
  bool was_in_header = false;  ///< The compiler placed it in the toolkit or the system; this is the user's call.

  /// "file:line:column: error: message".
  [[nodiscard]] std::string format() const;
};

[[nodiscard]] std::string strip_colours(std::string_view text);

/// The errors in a build log, in order and without repeats.
[[nodiscard]] std::vector<CompileError> find_errors(std::string_view log);

/// The line that shows a build to have failed through no fault of its sources: the compiler died, or the disk is full.
[[nodiscard]] std::optional<std::string> find_machine_fault(std::string_view log);

/// The name of what Cairn lacks, if that is why the first faulty line fails. Later errors may only follow from it.
[[nodiscard]] std::optional<std::string> find_unsupported(const std::vector<CompileError>& errors);

}  // namespace cairn::toolchain
