// Which call each activity of a profile belongs to, and what the guards make of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "eval/silicon/profile.h"

namespace cairn::eval::silicon {

/// What the harness's own work looks like on a device, as a worker without a submission showed.
struct Landmarks {
  Signature marker;             ///< It runs before and after each call, while all streams are idle.
  std::set<Signature> harness;  ///< What runs between calls.
};

/// What the device did from one call's first marker to the next call's.
struct Window {
  double opened_us = 0;
  double closed_us = 0;
  Profile inside;
  /// What started outside the markers and is neither the framework's nor the harness's, and what outlasted them.
  Profile strays;

  /// The sum of the durations of kernels and of copies within the device, on all streams.
  [[nodiscard]] double time_us() const;
  [[nodiscard]] std::uint64_t bytes_copied(Activity::Kind direction) const;
};

/// Copies between host and device are not.
[[nodiscard]] bool is_timed(const Activity& activity);

/// Throws ProfileError unless it has the markers of exactly that many calls.
[[nodiscard]] std::vector<Window> cut_profile(const Profile& profile, const Landmarks& landmarks, std::size_t calls);

/// When the judge sent a call and when it had the reply, by its own clock.
struct Exchange {
  double sent_us = 0;
  double answered_us = 0;
};

// Each of these throws Failure.

/// W6: some offset between the two clocks must put every window within its exchange.
void check_against_clock(std::span<const Window> windows, std::span<const Exchange> exchanges);

/// W4.
void check_no_strays(const Window& window);

/// W10, for an operator that got past the worker's refusal.
void check_operators(const Window& window);

/// W11.
void check_own_kernel(const Window& window);

/// The framework's operators that a submission may run on the device, as "aten::copy_".
[[nodiscard]] const std::set<std::string>& allowed_operators();

}  // namespace cairn::eval::silicon
