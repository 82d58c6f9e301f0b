// What was measured on a real device, as results and reports hold it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"

namespace cairn::eval::silicon {

/// The timed calls of one operator on one case.
struct Timing {
  std::vector<double> samples_us;           ///< In the order of the calls.
  std::map<std::string, double> kernel_us;  ///< Of the call in the middle, by name.
  std::size_t launches = 0;                 ///< Of that call.
  std::size_t streams = 0;
  bool is_cache_cold = false;
  bool are_clocks_steady = false;

  [[nodiscard]] double median_us() const;
  bool operator==(const Timing&) const = default;
};

struct Measurement {
  int device = 0;
  Timing submission;
  std::optional<Timing> baseline;  ///< PyTorch's, on the same device.
  std::string baseline_problem;    ///< Why there is none.

  [[nodiscard]] bool awaits_baseline() const { return !baseline && baseline_problem.empty(); }
  bool operator==(const Measurement&) const = default;
};

/// With each timing's statistics. Reading throws Json::exception if it is damaged.
[[nodiscard]] Json to_json(const Measurement& measurement);
[[nodiscard]] Measurement measurement_from_json(const Json& saved);

/// Measured, and all 0 where a chip file gives the limits.
struct Rates {
  double bytes_per_second = 0;  ///< Of the device's memory: the better of a read and a copy.
  double narrow_flops = 0;      ///< Of a product of float16 matrices, each second.
  double wide_flops = 0;        ///< Of float32 ones.
};

/// The kind of device that a run had.
struct DeviceFacts {
  std::string name;
  std::vector<int> indices;
  std::uint64_t memory_bytes = 0;
  std::uint64_t l2_bytes = 0;
  double rated_bytes_per_second = 0;  ///< From the memory's clock and width, or 0 if the driver does not tell.
  std::string software;
  Rates rates;
};

[[nodiscard]] Json to_json(const DeviceFacts& facts);
[[nodiscard]] DeviceFacts device_facts_from_json(const Json& saved);

}  // namespace cairn::eval::silicon
