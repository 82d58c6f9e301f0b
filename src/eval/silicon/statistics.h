// What is said of a set of timed calls, and how many to make.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cairn::eval::silicon {

/// Interpolated between the two nearest samples; `share` is from 0 to 1. With no samples it is 0.
[[nodiscard]] double quantile(std::vector<double> samples, double share);

[[nodiscard]] inline double median(const std::vector<double>& samples) { return quantile(samples, 0.5); }

/// The distance between the quartiles, as a share of the median; 0 if that is 0.
[[nodiscard]] double spread(const std::vector<double>& samples);

/// For a case with that many bytes of input. It is odd, so the median is the time of a call that was made and judged.
[[nodiscard]] std::size_t sample_count(std::uint64_t input_bytes);

}  // namespace cairn::eval::silicon
