// What the user asks of `cairn generate`.
#pragma once

#include "eval/settings.h"
#include "generate/agent/improvement.h"

namespace cairn::generate {

struct Settings {
  eval::Settings evaluation;  ///< Its `submission` and `out` are ignored.
  sketch::Language language = sketch::Language::kAscendC;
  fs::path out = "cairn-generated";
  fs::path start;             ///< The user's own sketch or code, for one task. Empty: the designer's sketch.
  fs::path rules;             ///< Empty: Cairn's own.
  fs::path gpu_kernel;        ///< A hint for a model.
  bool uses_examples = true;  ///< Start from the worked example of an operator that has one.
  bool uses_designer = true;
  std::size_t iterations = 5;
  ImprovementSettings improvement;
  double target_speedup = 0.8;

  models::ModelSettings model;
  std::uint64_t reply_tokens = 8192;
  std::uint64_t knowledge_tokens = 8000;
  Limits limits;
  fs::path lessons;  ///< Empty: none are read or written.
  fs::path journal;  ///< Empty: one in `out`, which lasts until the run has ended.

  // What the user left to Cairn.
  bool chooses_hidden_count = false;
  bool chooses_hidden_seed = false;
  bool chooses_standard = false;

  /// Whether a model or a search proposes code, which could then be fitted to the listed cases.
  [[nodiscard]] bool has_proposer() const { return model.is_set() || improvement.search.kind != SearchKind::kNone; }
};

}  // namespace cairn::generate
