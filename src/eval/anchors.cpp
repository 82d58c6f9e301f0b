#include "eval/anchors.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "eval/failure.h"
#include "eval/tracing.h"
#include "sandbox/interrupt.h"

namespace cairn::eval {
namespace {

constexpr double kStepsPerUs = 100;

double rounded(double time_us) { return std::round(time_us * kStepsPerUs) / kStepsPerUs; }

}  // namespace

task::Anchors fill_anchors(task::Anchors given, const limits::Limits& modelled, const Chip& chip) {
  using Source = task::AnchorSource;
  if (given.t_hw.source == Source::kNone)
    given.t_hw = {rounded(modelled.limit_us), Source::kModelled, chip.anchor_label};
  if (given.baseline.source == Source::kNone) {
    const double time_us = std::min(modelled.unfused_us, task::baseline_cap_us(given.t_hw.time_us));
    given.baseline = {rounded(time_us), Source::kModelled, chip.anchor_label};
  }
  given.floor_us = std::max(std::floor(modelled.floor_us * kStepsPerUs), 1.0) / kStepsPerUs;
  given.bottleneck = modelled.bottleneck_name();
  return given;
}

task::Anchors complete_anchors(Reference& reference, const task::Task& task, const TaskInterface& interface,
                               const task::Case& of, const Chip& chip) {
  task::Anchors anchors = of.anchors;
  if (anchors.t_hw.time_us > 0 && anchors.baseline.time_us > 0 && anchors.floor_us > 0) return anchors;
  try {
    return fill_anchors(anchors, limits::find_limits(trace_case(reference, task, interface, of), chip), chip);
  } catch (const sandbox::Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {  // The verdict stands, whatever becomes of the trace.
    anchors.problem = first_line(error.what());
    return anchors;
  }
}

}  // namespace cairn::eval
