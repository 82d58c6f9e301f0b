#include "eval/silicon/attribution.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "eval/failure.h"

namespace cairn::eval::silicon {
namespace {

/// How far two streams' timestamps may disagree.
constexpr double kStreamSkewUs = 5;
// A profiler maps the device's clock to the host's by interpolation.
constexpr double kClockSlackUs = 1000;
constexpr double kClockDrift = 0.01;

std::set<std::string> make_allowed_operators() {
  constexpr std::string_view kAten =
      // Allocation.
      "empty empty_like empty_strided new_empty new_empty_strided resize_ resize_as_ set_ is_set_to record_stream "
      "is_pinned _pin_memory _efficientzerotensor "
      // Views.
      "view as_strided as_strided_ _reshape_alias unfold squeeze unsqueeze view_as_real view_as_complex "
      // Fills.
      "fill_ zero_ zeros zeros_like ones ones_like full "
      // Copies and casts.
      "copy_ _copy_from _copy_from_and_resize _to_copy clone contiguous _local_scalar_dense";
  // What torch_npu's own allocations, fills and copies call.
  constexpr std::string_view kNpu =
      "empty_with_format unsafe_empty_with_format get_npu_format get_storage_size copy_memory_ one_ npu_dtype_cast "
      "npu_dtype_cast_ _npu_dtype_cast npu_format_cast npu_format_cast_ _npu_format_cast npu_view_copy "
      "npu_stride_copy npu_reshape npu_transpose npu_slice npu_indexing npu_broadcast";
  std::set<std::string> names;
  for (const std::string& name : split(kAten, ' ')) names.insert("aten::" + name);
  for (const std::string& name : split(kNpu, ' ')) names.insert("npu::" + name);
  return names;
}

}  // namespace

bool is_timed(const Activity& activity) {
  return activity.kind == Activity::Kind::kKernel || activity.kind == Activity::Kind::kCopyOnDevice;
}

double Window::time_us() const {
  double total_us = 0;
  for (const Activity& activity : inside) total_us += is_timed(activity) ? activity.duration_us : 0;
  return total_us;
}

std::uint64_t Window::bytes_copied(Activity::Kind direction) const {
  std::uint64_t bytes = 0;
  for (const Activity& activity : inside) bytes += activity.kind == direction ? activity.bytes : 0;
  return bytes;
}

std::vector<Window> cut_profile(const Profile& profile, const Landmarks& landmarks, std::size_t calls) {
  const auto markers = static_cast<std::size_t>(std::ranges::count(profile, landmarks.marker, &Activity::signature));
  if (markers != 2 * calls)
    throw ProfileError(fmt::format("it shows {} of the {} markers around the calls", markers, 2 * calls));

  std::vector<Window> windows(calls);
  std::size_t passed = 0;
  for (const Activity& activity : windows.empty() ? Profile() : profile) {
    const bool is_open = passed % 2 == 1;
    if (activity.signature == landmarks.marker) {
      Window& window = windows[passed++ / 2];
      (is_open ? window.closed_us : window.opened_us) = activity.start_us;
      continue;
    }
    Window& window = windows[passed == 0 ? 0 : (passed - 1) / 2];
    if (is_open) {
      window.inside.push_back(activity);
    } else if (activity.signature.framework_operator.empty() && !landmarks.harness.contains(activity.signature)) {
      window.strays.push_back(activity);
    }
  }
  for (Window& window : windows) {
    std::ranges::copy_if(window.inside, std::back_inserter(window.strays), [&](const Activity& activity) {
      return activity.end_us() > window.closed_us + kStreamSkewUs;
    });
  }
  return windows;
}

void check_against_clock(std::span<const Window> windows, std::span<const Exchange> exchanges) {
  if (windows.empty()) return;
  double least_offset_us = std::numeric_limits<double>::lowest();
  double most_offset_us = std::numeric_limits<double>::max();
  for (std::size_t at = 0; at < windows.size(); ++at) {
    least_offset_us = std::max(least_offset_us, exchanges[at].sent_us - windows[at].opened_us);
    most_offset_us = std::min(most_offset_us, exchanges[at].answered_us - windows[at].closed_us);
  }
  const double span_us = exchanges.back().answered_us - exchanges.front().sent_us;
  if (least_offset_us - most_offset_us <= kClockSlackUs + (kClockDrift * span_us)) return;
  throw Failure::refusal(
      "W6", Outcome::kRuleBroken,
      fmt::format("the profile does not fit the judge's clock: it has the calls within {:.3f} ms, and they took {:.3f} "
                  "ms; one is {:.3f} ms out of place",
                  (windows.back().closed_us - windows.front().opened_us) / 1e3, span_us / 1e3,
                  (least_offset_us - most_offset_us) / 1e3));
}

void check_no_strays(const Window& window) {
  if (window.strays.empty()) return;
  const Activity& stray = window.strays.front();
  const std::string when = stray.start_us < window.opened_us ? "before the call began"
                                                             : fmt::format("until {:.0f} us after the call had ended",
                                                                           stray.end_us() - window.closed_us);
  throw Failure::refusal(
      "W4", Outcome::kRuleBroken, fmt::format("{:.200} ran on stream {} {}", stray.signature.name, stray.stream, when),
      "Launch all work before the operator returns. It may be on any stream, and need not have ended.");
}

void check_operators(const Window& window) {
  for (const Activity& activity : window.inside) {
    const std::string& name = activity.signature.framework_operator;
    if (name.empty() || allowed_operators().contains(name)) continue;
    throw Failure::refusal("W10", Outcome::kRuleBroken,
                           fmt::format("the built-in operator {:.100} ran {:.200}", name, activity.signature.name));
  }
}

void check_own_kernel(const Window& window) {
  const auto is_own_kernel = [](const Activity& activity) {
    return activity.kind == Activity::Kind::kKernel && activity.signature.framework_operator.empty();
  };
  if (std::ranges::any_of(window.inside, is_own_kernel)) return;
  throw Failure::refusal("W11", Outcome::kHostComputation,
                         "the values are right, but the call launched no kernel of its own");
}

const std::set<std::string>& allowed_operators() {
  static const std::set<std::string> kAllowed = make_allowed_operators();
  return kAllowed;
}

}  // namespace cairn::eval::silicon
