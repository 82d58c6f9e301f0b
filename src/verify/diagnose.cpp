#include "verify/diagnose.h"

#include <fmt/format.h>

#include <array>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "tensor/convert.h"
#include "verify/chunks.h"
#include "verify/exact_scan.h"
#include "verify/limits.h"
#include "verify/patterns.h"

namespace cairn::verify {
namespace {

constexpr std::size_t kWorstShown = 5;
constexpr std::size_t kRunsPerChunk = 256;
constexpr std::size_t kSamplesPerChunk = 32;

struct Suspect {
  double severity;  ///< The error over what is allowed there.
  std::uint64_t index;
};

struct Survey {
  Evidence evidence;
  std::vector<Suspect> worst;  ///< Worst first; of equals, the earliest.

  [[nodiscard]] double severity_to_beat() const { return worst.size() < kWorstShown ? -1 : worst.back().severity; }

  void consider(const Suspect& suspect) {
    if (suspect.severity <= severity_to_beat()) return;
    worst.insert(std::ranges::upper_bound(worst, suspect.severity, std::greater(), &Suspect::severity), suspect);
    if (worst.size() > kWorstShown) worst.pop_back();
  }

  Survey& operator+=(const Survey& later) {
    const Evidence& more = later.evidence;
    if (more.wrong == 0) return *this;
    evidence.extent = {evidence.wrong > 0 ? evidence.extent.begin : more.extent.begin, more.extent.end};
    evidence.wrong += more.wrong;
    evidence.poisoned += more.poisoned;
    evidence.zero += more.zero;
    evidence.least_column = std::min(evidence.least_column, more.least_column);
    evidence.runs.insert(evidence.runs.end(), more.runs.begin(), more.runs.end());
    evidence.samples.insert(evidence.samples.end(), more.samples.begin(), more.samples.end());
    for (const Suspect& suspect : later.worst) consider(suspect);
    return *this;
  }
};

/// Reads the golden as the standards see it beside a candidate of `dtype`.
void read_expected(const TensorView& golden, DType dtype, std::uint64_t first, std::span<double> to) {
  read_elements(golden, first, to);
  if (!is_integer(dtype)) {
    if (golden.dtype != dtype) round_elements(to, dtype);
  } else if (is_floating(golden.dtype)) {
    for (double& value : to) value = std::trunc(value);
  }
}

/// Exact where a double is not: for large 64-bit integers.
double integer_distance(const Operands& operands, std::uint64_t index) {
  const __int128 difference =
      __int128{read_element<std::int64_t>(operands.actual, index)} - read_element<std::int64_t>(operands.golden, index);
  return std::abs(static_cast<double>(difference));
}

/// Surveys one chunk.
class Surveyor {
 public:
  Surveyor(const Operands& operands, const Tolerance& tolerance)
      : operands_(operands),
        tolerance_(tolerance),
        dtype_(operands.actual.dtype),
        width_(element_bytes(dtype_)),
        largest_(tolerance.saturates ? limits_of(dtype_).largest : HUGE_VAL),
        columns_(operands.actual.shape.empty() ? 1 : operands.actual.shape.back()) {}

  Survey run(std::uint64_t begin, std::uint64_t end) && {
    for_each_block(begin, end, [&](std::uint64_t first, std::size_t count) { survey_block(first, count); });
    return std::move(survey_);
  }

 private:
  void survey_block(std::uint64_t first, std::size_t count) {
    read_elements(operands_.actual, first, std::span(actual_.data(), count));
    read_expected(operands_.golden, dtype_, first, std::span(expected_.data(), count));
    measure(first, count);
    for (std::size_t i = 0; i < count; ++i) {
      if (severity_[i] == 0) continue;
      const std::size_t start = i;
      while (i < count && severity_[i] != 0) ++i;
      record_run(first, start, i);
    }
  }

  /// Fills severity_: 0 for a right element.
  void measure(std::uint64_t first, std::size_t count) {
    const Tolerance tolerance = tolerance_;
    const double largest = largest_;
    for (std::size_t i = 0; i < count; ++i) {
      const double magnitude = std::min(std::abs(expected_[i]), largest);
      const double error = std::abs(std::clamp(actual_[i], -largest, largest) - std::copysign(magnitude, expected_[i]));
      const double allowed = magnitude < tolerance.small_bound
                                 ? tolerance.small_error
                                 : std::max(tolerance.absolute, tolerance.relative * magnitude);
      if (error < HUGE_VAL) {
        severity_[i] = error > allowed ? error / (allowed > 0 ? allowed : 1) : 0;
      } else {
        const bool agree = actual_[i] == expected_[i] || (std::isnan(actual_[i]) && std::isnan(expected_[i]));
        severity_[i] = agree ? 0 : HUGE_VAL;
      }
    }
    if (is_integer(dtype_)) measure_large_integers(first, count);
    if (tolerance.bitwise) measure_bits(first, count);
  }

  void measure_large_integers(std::uint64_t first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      if (std::abs(expected_[i]) < 0x1p52) continue;
      const double error = integer_distance(operands_, first + i);
      severity_[i] = error > tolerance_.absolute ? error : 0;
    }
  }

  void measure_bits(std::uint64_t first, std::size_t count) {
    if (is_integer(dtype_)) return;
    std::array<std::byte, kBlockElements * sizeof(double)> room;
    const std::byte* expected = bits_as(dtype_, operands_.golden, first, count, room.data());
    for (std::size_t i = 0; i < count; ++i) {
      if (severity_[i] == 0 && std::memcmp(bytes_at(first + i), expected + i * width_, width_) != 0)
        severity_[i] = DBL_MIN;
    }
  }

  /// Records the wrong elements [start, stop) of the block at `first`.
  void record_run(std::uint64_t first, std::size_t start, std::size_t stop) {
    Evidence& evidence = survey_.evidence;
    const Evidence::Run run{first + start, first + stop};
    if (!evidence.runs.empty() && evidence.runs.back().end == run.begin) {
      evidence.runs.back().end = run.end;
    } else if (evidence.runs.size() < kRunsPerChunk) {
      evidence.runs.push_back(run);
    }
    evidence.extent = {evidence.wrong > 0 ? evidence.extent.begin : run.begin, run.end};
    if (evidence.least_column > 0) {
      const std::uint64_t column = run.begin % columns_;
      evidence.least_column = column + (stop - start) > columns_ ? 0 : std::min(evidence.least_column, column);
    }
    evidence.wrong += stop - start;

    double to_beat = survey_.severity_to_beat();
    for (std::size_t i = start; i < stop; ++i) {
      evidence.zero += actual_[i] == 0;
      if (*bytes_at(first + i) == std::byte{0xFF}) evidence.poisoned += is_poison(bytes_at(first + i));
      if (evidence.samples.size() < kSamplesPerChunk && std::isfinite(actual_[i] - expected_[i])) {
        evidence.samples.push_back({actual_[i], expected_[i]});
      }
      if (severity_[i] <= to_beat) continue;
      survey_.consider({severity_[i], first + i});
      to_beat = survey_.severity_to_beat();
    }
  }

  [[nodiscard]] const std::byte* bytes_at(std::uint64_t index) const { return operands_.actual.data + index * width_; }

  [[nodiscard]] bool is_poison(const std::byte* element) const {
    return std::all_of(element, element + width_, [](std::byte byte) { return byte == std::byte{0xFF}; });
  }

  const Operands& operands_;
  Tolerance tolerance_;
  DType dtype_;
  std::size_t width_;
  double largest_;
  std::uint64_t columns_;
  std::array<double, kBlockElements> actual_;
  std::array<double, kBlockElements> expected_;
  std::array<double, kBlockElements> severity_;
  Survey survey_;
};

std::string region_of(double actual, double expected, const Limits& limits) {
  if (!std::isfinite(actual) || !std::isfinite(expected)) return "non-finite";
  if (std::abs(expected) < limits.small_bound) return "small";
  return std::max(std::abs(actual), std::abs(expected)) < limits.cancellation_bound ? "cancellation" : "normal";
}

std::string format_float(double value, DType dtype) {
  if (std::isnan(value)) return "nan";
  if (dtype == DType::kFloat64) return fmt::format("{}", value);
  return dtype == DType::kFloat32 ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{:.5g}", value);
}

WrongElement describe(const Operands& operands, std::uint64_t index) {
  const DType dtype = operands.actual.dtype;
  WrongElement element{coordinates_of(index, operands.actual.shape)};
  if (!is_floating(dtype)) {
    const auto text_of = [&](const TensorView& view) {
      if (view.dtype == DType::kBool) return fmt::format("{}", std::to_integer<int>(view.data[index]));
      const auto value = read_element<std::int64_t>(view, index);
      return view.dtype == DType::kUInt64 ? fmt::format("{}", static_cast<std::uint64_t>(value))
                                          : fmt::format("{}", value);
    };
    return {element.coordinates, text_of(operands.actual), text_of(operands.golden), integer_distance(operands, index),
            "exact"};
  }
  const Limits limits = limits_of(dtype);
  const auto actual = read_element<double>(operands.actual, index);
  double expected = 0;
  read_expected(operands.golden, dtype, index, std::span(&expected, 1));
  element.actual = format_float(actual, dtype);
  element.expected = format_float(expected, dtype);
  element.ulps =
      std::isfinite(actual - expected) ? std::abs(actual - expected) / limits.ulp(std::abs(expected)) : HUGE_VAL;
  element.region = region_of(actual, expected, limits);
  return element;
}

}  // namespace

Shape coordinates_of(std::uint64_t index, const Shape& shape) {
  Shape coordinates(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) coordinates[axis] = index % shape[axis];
  return coordinates;
}

Diagnosis diagnose(const Operands& operands, const Tolerance& tolerance, std::uint32_t blocks) {
  const std::uint64_t total = operands.actual.elements();
  const Survey survey = scan_chunks(
      total, [&](std::uint64_t begin, std::uint64_t end) { return Surveyor(operands, tolerance).run(begin, end); });
  Diagnosis diagnosis{survey.evidence.wrong, total, {}, find_patterns(survey.evidence, operands.actual, blocks)};
  for (const Suspect& suspect : survey.worst) diagnosis.worst.push_back(describe(operands, suspect.index));
  return diagnosis;
}

}  // namespace cairn::verify
