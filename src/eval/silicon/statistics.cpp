#include "eval/silicon/statistics.h"

#include <algorithm>
#include <cmath>

#include "base/files.h"

namespace cairn::eval::silicon {
namespace {

// A device's jitter hardly grows with a kernel's length, so short kernels need more samples. They also cost less.
constexpr std::uint64_t kFewestSamples = 5;
constexpr std::uint64_t kMostSamples = 25;
constexpr std::uint64_t kInputBytesOfAllSamples = 1280 * kMiB;

}  // namespace

double quantile(std::vector<double> samples, double share) {
  if (samples.empty()) return 0;
  std::ranges::sort(samples);
  const double place = share * static_cast<double>(samples.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(samples[below], samples[std::min(below + 1, samples.size() - 1)], place - std::floor(place));
}

double spread(const std::vector<double>& samples) {
  const double middle = median(samples);
  return middle > 0 ? (quantile(samples, 0.75) - quantile(samples, 0.25)) / middle : 0;
}

std::size_t sample_count(std::uint64_t input_bytes) {
  return std::clamp(kInputBytesOfAllSamples / std::max<std::uint64_t>(input_bytes, 1), kFewestSamples, kMostSamples) |
         1;
}

}  // namespace cairn::eval::silicon
