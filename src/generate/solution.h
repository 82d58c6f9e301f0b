// What is proposed for a task: a sketch, source code, or a whole submission.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "sketch/lower/lower.h"

namespace cairn::generate {

inline constexpr const char* kHostFile = "kernel.py";
inline constexpr const char* kAscendFile = "kernel.asc";
inline constexpr const char* kSketchFile = "kernel.sketch";
inline constexpr std::uint64_t kMostSourceBytes = kMiB;

struct Solution {
  sketch::Language language = sketch::Language::kAscendC;
  std::optional<sketch::Sketch> sketch;
  /// kHostFile, and in Ascend C kAscendFile. Beside a sketch, the first calls it, and has the ModelNew or the
  /// operator's function.
  sketch::Files sources;
  bool is_whole = false;  ///< `sources` is a submission as its owner laid it out.

  /// "sketch", "triton" or "ascendc".
  [[nodiscard]] std::string_view form() const;
  /// The sources, and the sketch as kSketchFile.
  [[nodiscard]] sketch::Files texts() const;
  /// The same for solutions that differ only in blank lines, comment lines and blanks at the ends of lines.
  [[nodiscard]] std::string identity() const;
  /// Of its sketch, or of its jit and __global__ functions. Sorted.
  [[nodiscard]] std::vector<std::string> kernel_names() const;

  bool operator==(const Solution&) const = default;
};

/// The inverse of Solution::texts. `language` counts only for a sketch. Throws InputError.
[[nodiscard]] Solution solution_of(sketch::Files texts, sketch::Language language);

/// A sketch's file, a Python file with perhaps an .asc of the same stem, or a folder that holds those or a submission.
/// Throws InputError.
[[nodiscard]] Solution read_solution(const fs::path& path, sketch::Language language);

/// With another text in one of its files. Empty if that is a sketch, and no longer parses.
[[nodiscard]] std::optional<Solution> with_text(Solution solution, const fs::path& file, const std::string& text);

/// The lines that only `before` has, after "- ", and those that only `after` has, after "+ ". At most about 40.
[[nodiscard]] std::string changed_lines(const Solution& before, const Solution& after);

}  // namespace cairn::generate
