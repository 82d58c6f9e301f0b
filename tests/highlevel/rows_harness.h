// Runs one high-level call on tensors in UB, and compares what it wrote with plain values.
//
//   Trial trial;
//   const auto src = trial.input<half>(values);
//   const auto dst = trial.output<half>(expected);
//   trial.run([&] { ... });
#pragma once

#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "cairn/ascendc/pipe.h"
#include "support/device.h"

namespace cairn::testing {

using Values = std::vector<double>;

/// In an input, an element that stays undefined. In an output, one that is not looked at.
inline constexpr double kUnset = NAN;

constexpr std::uint32_t padded(std::uint32_t count, std::uint32_t unit) { return (count + unit - 1) / unit * unit; }

template <class T>
inline constexpr std::uint32_t kBlock = 32 / sizeof(T);

/// Rows of values, with padding that is unset.
struct Table {
  Table(std::uint32_t rows, std::uint32_t columns, std::uint32_t pitch,
        const std::function<double(std::uint32_t, std::uint32_t)>& value)
      : rows(rows), columns(columns), pitch(pitch), values(std::size_t{rows} * pitch, kUnset) {
    for (std::uint32_t i = 0; i < rows * columns; ++i)
      values[i / columns * pitch + i % columns] = value(i / columns, i % columns);
  }

  double operator()(std::uint32_t row, std::uint32_t column) const { return values[row * pitch + column]; }
  /// Another of the same shape.
  [[nodiscard]] Table with(const std::function<double(std::uint32_t, std::uint32_t)>& value) const {
    return {rows, columns, pitch, value};
  }

  /// For each row, `combine` over its values.
  [[nodiscard]] Values fold(const std::function<double(double, double)>& combine) const {
    Values results(rows);
    for (std::uint32_t row = 0; row < rows; ++row) {
      results[row] = (*this)(row, 0);
      for (std::uint32_t column = 1; column < columns; ++column)
        results[row] = combine(results[row], (*this)(row, column));
    }
    return results;
  }
  [[nodiscard]] Values sums() const { return fold(std::plus<>()); }
  [[nodiscard]] Values maxima() const {
    return fold([](double a, double b) { return std::max(a, b); });
  }
  [[nodiscard]] Values means() const {
    Values results = sums();
    for (double& sum : results) sum /= columns;
    return results;
  }
  [[nodiscard]] Table transposed() const {
    return {columns, rows, rows, [&](std::uint32_t row, std::uint32_t column) { return (*this)(column, row); }};
  }

  std::uint32_t rows, columns, pitch;
  Values values;
};

class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t between(std::uint32_t low, std::uint32_t high) { return low + engine_() % (high - low + 1); }
  bool flip() { return between(0, 1) == 1; }
  /// From -4 to 4, and exact as a half.
  double value() { return between(0, 512) / 64.0 - 4; }
  Values values(std::uint32_t count, double offset = 0) { return table(1, count, count, offset).values; }
  Table table(std::uint32_t rows, std::uint32_t columns, std::uint32_t pitch, double offset = 0) {
    return {rows, columns, pitch, [&](std::uint32_t, std::uint32_t) { return value() + offset; }};
  }

  /// Rows and columns of at most `most` elements: in turn small, past 255 repeats, past a stride of 255 blocks, and
  /// whole repeats.
  std::pair<std::uint32_t, std::uint32_t> shape(int round, std::uint32_t most = 9000) {
    switch (round % 4) {
      case 0:
        return {between(1, 20), between(1, 200)};
      case 1:
        return {between(256, 280), between(1, most / 280 / 16 * 16)};
      case 2:
        return {between(1, 2), between(most / 2 - 400, most / 2)};
      default:
        return {8 * between(1, 2), 64 * between(1, 4)};
    }
  }

 private:
  std::mt19937 engine_;
};

class Trial {
 public:
  /// A buffer of its own, no larger than the values.
  template <class T>
  AscendC::LocalTensor<T> input(const Values& values) {
    const AscendC::LocalTensor<T> tensor = room<T>(values.size());
    before_.push_back([tensor, values] {
      for (std::uint32_t i = 0; i < values.size(); ++i) {
        if (!std::isnan(values[i])) tensor.SetValue(i, static_cast<T>(values[i]));
      }
    });
    return tensor;
  }

  /// An element may be off by `tolerance` times one more than its magnitude. Reading an undefined one is a finding.
  template <class T>
  void expect(const AscendC::LocalTensor<T>& tensor, const Values& expected, double tolerance = 0) {
    after_.push_back([tensor, expected, tolerance, number = after_.size(), this] {
      for (std::uint32_t i = 0; i < expected.size() && mismatch_.empty(); ++i) {
        if (std::isnan(expected[i])) continue;
        const auto actual = static_cast<double>(tensor.GetValue(i));
        if (std::abs(actual - expected[i]) <= tolerance * (1 + std::abs(expected[i]))) continue;
        mismatch_ = "output " + std::to_string(number) + ", element " + std::to_string(i) + ": " +
                    std::to_string(actual) + " instead of " + std::to_string(expected[i]);
      }
    });
  }

  template <class T>
  AscendC::LocalTensor<T> output(const Values& expected, double tolerance = 0) {
    const AscendC::LocalTensor<T> tensor = room<T>(expected.size());
    expect(tensor, expected, tolerance);
    return tensor;
  }

  template <class T>
  AscendC::LocalTensor<T> room(std::size_t count) {
    const AscendC::LocalTensor<T> tensor(AscendC::TPosition::VECCALC, next_, count);
    next_ += padded(count * sizeof(T), 32);
    EXPECT_LE(next_, kBytes);
    return tensor;
  }

  /// What is left of UB, for a tiling function to plan with.
  [[nodiscard]] std::uint32_t free_bytes() const { return kBytes - next_; }

  /// A size that a host helper allows, as far as UB has room.
  AscendC::LocalTensor<std::uint8_t> scratch(Random& random, std::uint32_t least, std::uint32_t most) {
    const std::uint32_t wanted = random.flip() ? most : random.between(least, most);
    return room<std::uint8_t>(std::min(wanted, free_bytes()));
  }

  Outcome outcome_of(const std::function<void()>& call) {
    return launch([&] {
      AscendC::TPipe pipe;
      AscendC::TBuf<> tensors;
      pipe.InitBuffer(tensors, next_);
      for (const auto& step : before_) step();
      call();
      for (const auto& step : after_) step();
    });
  }

  void run(const std::function<void()>& call) {
    EXPECT_THAT(outcome_of(call), is_clean());
    EXPECT_EQ(mismatch_, "");
  }

 private:
  /// The rest of UB is for the forms that take no scratch.
  static constexpr std::uint32_t kBytes = 180 * 1024;

  std::uint32_t next_ = 0;
  std::vector<std::function<void()>> before_, after_;
  std::string mismatch_;
};

/// What rounding the result, and a few float steps before it, may lose.
template <class T>
inline constexpr double kTolerance = sizeof(T) == 2 ? 1e-3 : 2e-5;

/// Calls `test(random, round)`, with a seed for each round.
inline void in_rounds(int rounds, const std::function<void(Random&, int)>& test) {
  for (int round = 0; round < rounds && !::testing::Test::HasFailure(); ++round) {
    SCOPED_TRACE(::testing::Message() << "round " << round);
    Random random(round + 1);
    test(random, round);
  }
}

}  // namespace cairn::testing
