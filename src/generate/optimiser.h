// The ordered optimiser: each point in turn proposes, and a proposal is kept only if it passes and is faster.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generate/points/points.h"
#include "sketch/rules/rules.h"

namespace cairn::generate {

inline constexpr std::size_t kUsualBudget = 30;
/// How many cases a schedule is timed on, as `choose_sample` counts them.
inline constexpr std::size_t kSampleCases = 5;

/// One proposal or one confirmation, and what became of it.
struct Step {
  enum class Verdict : std::uint8_t { kKept, kNotFaster, kFailed, kRefused };

  std::string point;  ///< Its name, or "confirmation".
  int number = 0;
  std::string change;
  Verdict verdict = Verdict::kRefused;
  std::optional<double> before_us;  ///< Geometric means over the cases that the step ran.
  std::optional<double> after_us;
  std::string reason;  ///< Why it failed or was refused.
};

/// "kept", "not_faster", "failed" or "refused".
[[nodiscard]] std::string_view verdict_name(Step::Verdict verdict);

struct Advice {
  std::string point;
  int number = 0;
  std::string evidence;
  std::string note;
};

struct Tuning {
  std::span<const Point> points;
  const sketch::Rules& rules;
  sketch::Platform platform;
  sketch::Arithmetic arithmetic = sketch::Arithmetic::kOwn;
  /// The most proposals to evaluate. Up to four runs of kept sketches on all cases come on top.
  std::size_t budget = kUsualBudget;
  /// The cases are reduced, so numbers that were tuned on them are used only up to their sizes.
  bool is_reduced = false;
  std::function<bool()> has_time = [] { return true; };
  std::function<void(const Step&)> step_ended = [](const Step& /*step*/) {};
};

/// What was tried.
struct Progress {
  CaseIds sample;
  std::vector<Step> steps;
  std::size_t evaluations = 0;  ///< Of proposals.
  std::vector<Advice> advice;
  bool is_improved = false;
};

struct Optimisation : Progress {
  Timed best;                ///< On all cases. It is the start, unless a change was confirmed.
  sketch::Sketch unlimited;  ///< The same, before its numbers were limited to the sizes that they were tuned on.
};

/// Gives the step its verdict and its times, which are those of the listed cases.
void judge(const Trial& after, const Trial& before, Step& step);

/// `start` has passed all cases. No point sees a hidden one.
[[nodiscard]] Optimisation optimise(const Timed& start, Evaluator& evaluator, const Tuning& tuning);

}  // namespace cairn::generate
