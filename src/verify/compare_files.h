// Judging tensors that are in files: the work of `cairn compare`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "verify/verdict.h"

namespace cairn::verify {

/// The command's arguments, as typed.
struct CompareRequest {
  /// Actual, golden and optionally native; or one safetensors file with tensors of those names.
  std::vector<fs::path> files;
  std::string standard = "strict";
  std::optional<double> threshold;
  std::string dtype;         ///< Of raw files.
  std::string golden_dtype;  ///< Of a raw golden, if it differs.
  std::string shape;         ///< Of raw files: "2,3", "2x3" or "[2, 3]".
  std::string input_dtype;   ///< For cannbot: a floating one makes an integer output a quantised one.
  bool non_compute = false;
  std::uint32_t blocks = 0;
};

/// Throws InputError for a bad argument or file.
[[nodiscard]] Verdict compare_files(const CompareRequest& request);

/// What the command prints, without and with --json.
[[nodiscard]] std::string comparison_text(const Verdict& verdict);
[[nodiscard]] Json comparison_json(const Verdict& verdict);

}  // namespace cairn::verify
