// What the judge says about one case.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "tensor/tensor.h"
#include "verify/diagnosis.h"
#include "verify/standard.h"

namespace cairn::verify {

enum class FailureType : std::uint8_t { kNone, kCompileRuntimeError, kPrecisionMismatch };

/// The official spelling: "compile_runtime_error", "precision_mismatch"; "" for kNone.
[[nodiscard]] std::string_view failure_type_name(FailureType type);

/// One standard's answer.
struct Ruling {
  FailureType failure = FailureType::kNone;
  std::string message;  ///< One line; empty on a pass.

  [[nodiscard]] bool passed() const { return failure == FailureType::kNone; }
};

/// Always holds strict, cann-bench and the chosen standard.
using Rulings = std::map<Standard, Ruling>;

/// One of the three regions of the official second stage.
struct RegionCounts {
  std::uint64_t total = 0;
  std::uint64_t errors = 0;
  std::uint64_t native_errors = 0;
  bool passed = true;
};

/// The figures that the official harness reports, whichever standard is chosen.
struct Statistics {
  double mere = 0;
  double mare = 0;
  double max_diff = 0;
  double mean_diff = 0;
  std::uint64_t mismatch_count = 0;
  std::uint64_t total_count = 0;
  RegionCounts small;
  RegionCounts cancellation;
  RegionCounts normal;
};

struct OutputVerdict {
  std::string name;
  std::optional<DType> dtype;  ///< The candidate's; absent if it returned None.
  bool compared = false;       ///< False if the official rule skips this position.
  double threshold = 0;
  Rulings rulings;
  Statistics statistics;
  std::optional<Diagnosis> diagnosis;  ///< Present if its values fail the chosen standard.
};

struct Verdict {
  Standard standard = Standard::kStrict;
  Rulings rulings;
  Statistics statistics;  ///< Over all outputs.
  std::vector<OutputVerdict> outputs;

  /// The chosen standard's.
  [[nodiscard]] const Ruling& ruling() const { return rulings.at(standard); }
  [[nodiscard]] bool passed() const { return ruling().passed(); }
};

/// How messages refer to an output: by name, else by position.
[[nodiscard]] std::string label_of_output(const std::string& name, std::size_t index);

/// For people: each failed output with its worst elements and patterns. Lines end in \n; empty on a pass.
[[nodiscard]] std::string explain(const Verdict& verdict);

/// The official `accuracy` object under the chosen standard, plus `standard`, `standards` and `diagnosis`.
[[nodiscard]] Json to_json(const Verdict& verdict);

}  // namespace cairn::verify
