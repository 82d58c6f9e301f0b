// What a device did, as its profiler tells it.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace cairn::eval::silicon {

/// The profile is missing, or cannot be used. That says nothing about the submission.
struct ProfileError : InternalError {
  explicit ProfileError(const std::string& cause) : InternalError("the profiler failed: " + cause) {}
};

/// What tells one kind of activity from another.
struct Signature {
  std::string name;
  std::string framework_operator;  ///< The one that started it, such as "aten::copy_", or "" if none did.
  auto operator<=>(const Signature&) const = default;
};

struct Activity {
  enum class Kind : std::uint8_t {
    kKernel,
    kCopyOnDevice,  ///< Or a fill, by a copy engine.
    kCopyToHost,
    kCopyToDevice,
  };

  Signature signature;
  Kind kind = Kind::kKernel;
  double start_us = 0;  ///< From the profile's first activity.
  double duration_us = 0;
  std::int64_t stream = 0;
  std::uint64_t bytes = 0;  ///< Of a copy.

  [[nodiscard]] double end_us() const { return start_us + duration_us; }
};

/// In the order of their starts.
using Profile = std::vector<Activity>;

/// From the JSON that PyTorch's profiler exports. Throws ProfileError.
[[nodiscard]] Profile read_chrome_trace(std::string_view text);

/// From the kernel_details.csv of torch_npu's profiler, at any level. It lists no copies. Throws ProfileError.
[[nodiscard]] Profile read_kernel_details(std::string_view text);

/// Sorts the activities, and moves the first to time 0.
[[nodiscard]] Profile in_order(std::vector<Activity> activities);

}  // namespace cairn::eval::silicon
