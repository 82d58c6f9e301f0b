// `cairn tasks limits`: the modelled limits of every selected case, beside what the suite publishes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chip/limits.h"
#include "eval/result.h"
#include "eval/settings.h"

namespace cairn::eval {

struct CaseLimits {
  std::int64_t id = 0;
  std::string inputs;
  std::optional<limits::Limits> limits;
  task::Anchors modelled;   ///< From `limits` alone.
  task::Anchors published;  ///< Without what the suite labels as modelled.
  task::Anchors scored;     ///< What an evaluation would use, once modelled metadata is current.
  std::string problem;      ///< Why there are no limits.
  ExitCode exit_code = ExitCode::kPassed;
};

struct TaskLimits {
  std::string name;
  std::string rel_path;
  int level = 0;
  std::vector<CaseLimits> cases;
};

struct ChipLimits {
  Chip chip;
  std::vector<TaskLimits> tasks;
  fs::path written;  ///< The metadata file, if it was written.

  /// That of the first case without limits.
  [[nodiscard]] ExitCode exit_code() const;
};

/// Traces each case once for all `chips`; none means the default one. With `write`, it then saves the anchors in the
/// suite's metadata. Throws InputError, before any tracing, if that would replace published figures.
[[nodiscard]] std::vector<ChipLimits> survey_limits(Settings settings, std::vector<std::string> chips, bool write);

/// How the model compares with what is published for that very chip.
struct Agreement {
  std::size_t limits = 0;  ///< Cases with a published t_hw. Those that could not be traced count as misses.
  std::size_t limits_within_10_percent = 0;
  std::size_t limits_within_1_percent = 0;
  std::vector<double> baseline_ratios;  ///< Modelled over published, where that is a measurement and no cap.
  std::size_t baselines_under_floor = 0;

  /// The median of max(ratio, 1 / ratio). There must be a ratio.
  [[nodiscard]] double median_baseline_factor() const;
  [[nodiscard]] double median_baseline_ratio() const;
  [[nodiscard]] std::size_t baselines_within(double factor) const;
};

/// For one level, or for all.
[[nodiscard]] Agreement find_agreement(const ChipLimits& found, std::optional<int> level = std::nullopt);

}  // namespace cairn::eval
