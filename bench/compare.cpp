// Times the comparison of 16M elements against a memcpy of the bytes that it reads.
// Both sides run on the same number of threads: first one, then all. The target is a ratio of at most 3.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "base/parallel.h"
#include "tensor/convert.h"
#include "verify/judge.h"

namespace cairn::verify {
namespace {

constexpr std::size_t kElements = 16 << 20;
constexpr std::size_t kPatternElements = 1 << 18;  // Repeated; far longer than a branch predictor's memory.
constexpr int kRepeats = 9;
constexpr double kTargetRatio = 3;

enum class Data : std::uint8_t { kNoise, kNonFinite, kZeros, kCancelling, kDroppedTail, kAllWrong };

struct Scenario {
  DType dtype;
  DType golden_dtype;
  Data data;
  Standard standard = Standard::kStrict;

  [[nodiscard]] bool passes() const { return data < Data::kDroppedTail; }
};

struct Buffer {
  std::vector<std::byte> bytes;
  DType dtype;

  [[nodiscard]] TensorView view() const { return {{dtype, {kElements}}, bytes.data()}; }
};

Buffer repeat(const std::vector<float>& pattern, DType dtype) {
  const std::size_t width = element_bytes(dtype);
  Buffer buffer{std::vector<std::byte>(kElements * width), dtype};
  if (is_integer(dtype)) {
    for (std::size_t i = 0; i < pattern.size(); ++i) {
      const std::int64_t value = std::lround(pattern[i]);
      std::memcpy(&buffer.bytes[i * width], &value, width);
    }
  } else {
    write_elements(pattern, dtype, buffer.bytes.data());
  }
  const std::size_t length = pattern.size() * width;
  for (std::size_t at = length; at < buffer.bytes.size(); at += length)
    std::memcpy(&buffer.bytes[at], buffer.bytes.data(), length);
  return buffer;
}

std::vector<float> golden_pattern(const Scenario& scenario) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal(0, is_integer(scenario.dtype) ? 20 : 1);
  std::vector<float> values(kPatternElements);
  for (float& value : values) {
    value = normal(random);
    const unsigned draw = random() % 8;
    if (scenario.data == Data::kNonFinite && draw < 4) value = draw < 2 ? NAN : std::copysign(INFINITY, value);
    if (scenario.data == Data::kZeros && draw < 4) value = 0;
    if (scenario.data == Data::kCancelling && draw < 3) value *= 1e-7F;
    if (scenario.dtype == DType::kBool) value = draw % 2;
  }
  return values;
}

/// The golden with an error of up to one ULP. kCancelling adds the absolute noise of larger terms, so that the
/// candidate and the native have errors to count in every block.
std::vector<float> noisy(std::vector<float> values, const Scenario& scenario, unsigned seed) {
  const float epsilon = scenario.dtype == DType::kFloat32   ? 0x1p-23
                        : scenario.dtype == DType::kFloat16 ? 0x1p-11
                                                            : 0x1p-8;
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> unit(-1, 1);
  for (float& value : values) {
    if (scenario.dtype == DType::kInt8) value += 0.05F * unit(random);
    if (is_floating(scenario.dtype)) value *= 1 + epsilon * unit(random);
    if (scenario.data == Data::kCancelling) value += epsilon / 8 * unit(random);
  }
  return values;
}

/// The least of several runs, since other work on the machine only ever adds time. The two take turns.
std::pair<double, double> least_ms(const std::function<void()>& first, const std::function<void()>& second) {
  const auto time_ms = [](const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  };
  std::pair least{HUGE_VAL, HUGE_VAL};
  for (int run = 0; run < kRepeats; ++run) {
    least.first = std::min(least.first, time_ms(first));
    least.second = std::min(least.second, time_ms(second));
  }
  return least;
}

void copy_on_threads(const std::vector<const Buffer*>& sources, std::byte* to, unsigned threads) {
  for (const Buffer* source : sources) {
    const std::size_t size = source->bytes.size();
    parallel_for(threads, [&](std::size_t part) {
      const std::size_t begin = size * part / threads;
      std::memcpy(to + begin, source->bytes.data() + begin, size * (part + 1) / threads - begin);
    });
    to += size;
  }
}

/// Prints one row. Returns false if the verdict is not the intended one, or passing data misses the target.
bool measure(const Scenario& scenario, const std::vector<unsigned>& thread_counts, std::byte* scratch) {
  constexpr std::array kDataNames = {"1-ULP noise",  "half NaN/Inf", "half zeros",
                                     "cancellation", "FAIL: tail",   "FAIL: all"};
  const std::vector<float> pattern = golden_pattern(scenario);
  std::vector<float> candidate = noisy(pattern, scenario, 2);
  if (scenario.data == Data::kAllWrong) std::ranges::reverse(candidate);
  Buffer actual = repeat(candidate, scenario.dtype);
  if (scenario.data == Data::kDroppedTail) std::fill(actual.bytes.end() - 4096, actual.bytes.end(), std::byte{0xFF});
  const Buffer golden = repeat(pattern, scenario.golden_dtype);
  const Buffer native = repeat(noisy(pattern, scenario, 3), scenario.dtype);

  Case shown{.outputs = {{.actual = actual.view(), .golden = golden.view(), .native = native.view()}}};
  shown.thresholds[DType::kInt8] = 1;
  std::vector<const Buffer*> read = {&actual, &golden};
  if (is_floating(scenario.dtype)) read.push_back(&native);

  fmt::print("{:<9} {:<8} {:<13} {:<11}", dtype_name(scenario.dtype), dtype_name(scenario.golden_dtype),
             kDataNames.at(static_cast<std::size_t>(scenario.data)), standard_name(scenario.standard));
  bool met = true;
  for (const unsigned threads : thread_counts) {
    setenv("CAIRN_THREADS", std::to_string(threads).c_str(), 1);
    bool passed = false;
    const auto [compare_ms, copy_ms] = least_ms([&] { passed = judge_case(shown, scenario.standard).passed(); },
                                                [&] { copy_on_threads(read, scratch, threads); });
    const double ratio = compare_ms / copy_ms;
    const bool missed = scenario.passes() && ratio > kTargetRatio;
    fmt::print(" | {:2} {:7.1f} {:7.1f} {:6.2f}{}", threads, compare_ms, copy_ms, ratio, missed ? '!' : ' ');
    if (passed != scenario.passes()) fmt::print(" UNEXPECTED VERDICT");
    met = met && !missed && passed == scenario.passes();
  }
  fmt::print("\n");
  return met;
}

std::vector<Scenario> scenarios() {
  std::vector<Scenario> all;
  for (const DType dtype : {DType::kFloat32, DType::kFloat16, DType::kBFloat16}) {
    all.push_back({dtype, DType::kFloat64, Data::kNoise});
    for (const Standard standard : kStandards) all.push_back({dtype, DType::kFloat32, Data::kNoise, standard});
    for (const Data data : {Data::kNonFinite, Data::kZeros, Data::kCancelling, Data::kDroppedTail, Data::kAllWrong}) {
      all.push_back({dtype, DType::kFloat32, data});
    }
  }
  for (const DType dtype : {DType::kBool, DType::kInt8, DType::kInt32, DType::kInt64})
    all.push_back({dtype, dtype, Data::kNoise});
  return all;
}

}  // namespace
}  // namespace cairn::verify

int main() {
  using namespace cairn::verify;
  std::vector<unsigned> thread_counts = {1};
  if (cairn::thread_count() > 1) thread_counts.push_back(cairn::thread_count());
  std::vector<std::byte> scratch(kElements * 16, std::byte{1});

  fmt::print("{} elements; measured, least of {} runs; a failure includes its diagnosis; ! marks a ratio above {}\n",
             kElements, kRepeats, kTargetRatio);
  fmt::print("{:<9} {:<8} {:<13} {:<11} | threads on each side, compare ms, memcpy ms, ratio\n", "dtype", "golden",
             "data", "standard");
  bool met = true;
  for (const Scenario& scenario : scenarios()) met = measure(scenario, thread_counts, scratch.data()) && met;
  return met ? 0 : 1;
}
