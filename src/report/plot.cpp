#include "report/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace cairn::report {
namespace {

constexpr double kWidth = 720;
constexpr double kLeft = 44;
constexpr double kRight = kWidth - 24;
constexpr double kRowHeight = 16;
constexpr double kAxisHeight = 24;

bool is_drawable(double time_us) { return std::isfinite(time_us) && time_us > 0; }

/// Whole decades of microseconds.
struct LogAxis {
  int first_power;
  int last_power;

  [[nodiscard]] double x(double time_us) const {
    return kLeft + (kRight - kLeft) * (std::log10(time_us) - first_power) / (last_power - first_power);
  }
};

std::string render_row(const eval::CaseResult& result, const LogAxis& axis, double y) {
  const double limit_us = result.anchors.t_hw.time_us;
  const double baseline_us = result.anchors.baseline.time_us;
  std::string row = fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)", kLeft - 14, y + 4, result.id);
  if (is_drawable(limit_us) && is_drawable(baseline_us)) {
    row += fmt::format(R"(<path class="span" d="M{0:.1f} {2}H{1:.1f}"/><path class="limit" d="M{0:.1f} {3}v10"/>)"
                       R"(<path class="baseline" d="M{1:.1f} {3}v10"/>)",
                       axis.x(limit_us), axis.x(baseline_us), y, y - 5);
  }
  if (const double time_us = result.time_us().value_or(0); is_drawable(time_us)) {
    row += fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{}" r="4"><title>Case {}: {:.2f} µs {}, )"
                       R"(limit {:.2f}, baseline {:.2f}</title></circle>)",
                       time_us > baseline_us && baseline_us > 0 ? "slower" : "faster", axis.x(time_us), y, result.id,
                       time_us, result.measurement ? "measured" : "modelled", limit_us, baseline_us);
  } else {
    row += fmt::format(R"(<text class="failed" x="{}" y="{}" text-anchor="end">{}</text>)", kRight - 4, y + 4,
                       replace_all(eval::outcome_name(result.outcome), "_", " "));
  }
  return row + "\n";
}

}  // namespace

std::string render_plot(const eval::OperatorResult& result) {
  std::vector<double> times_us;
  for (const eval::CaseResult& one : result.cases) {
    times_us.insert(times_us.end(),
                    {one.time_us().value_or(0), one.anchors.t_hw.time_us, one.anchors.baseline.time_us});
  }
  std::erase_if(times_us, [](double time_us) { return !is_drawable(time_us); });
  if (times_us.empty()) return "";
  const auto [least, most] = std::ranges::minmax(times_us);
  const LogAxis axis{static_cast<int>(std::floor(std::log10(least))),
                     static_cast<int>(std::floor(std::log10(most))) + 1};

  const double height = kAxisHeight + kRowHeight * static_cast<double>(result.cases.size());
  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 {} {}" role="img" aria-label="The time of each case, between its limit and its baseline">)",
      kWidth, height);
  for (int power = axis.first_power; power <= axis.last_power; ++power) {
    const double time_us = std::pow(10.0, power);
    svg += fmt::format(R"(<path class="grid" d="M{0:.1f} 16V{1}"/><text x="{0:.1f}" y="11" text-anchor="middle">)"
                       "{2:g} µs</text>\n",
                       axis.x(time_us), height, time_us);
  }
  double y = kAxisHeight + kRowHeight / 2;
  for (const eval::CaseResult& one : result.cases) {
    svg += render_row(one, axis, y);
    y += kRowHeight;
  }
  return svg + "</svg>\n";
}

}  // namespace cairn::report
