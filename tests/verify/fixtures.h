// Tensors that own their bytes, and short ways to judge them.
#pragma once

#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "support/environment.h"
#include "tensor/convert.h"
#include "verify/judge.h"

namespace cairn::verify::testing {

using Values = std::vector<double>;

inline constexpr DType kMainFloats[] = {DType::kFloat32, DType::kFloat16, DType::kBFloat16};

class Tensor {
 public:
  /// One axis unless `shape` is given.
  Tensor(DType dtype, const Values& values, const Shape& shape = {})
      : type_{dtype, shape.empty() ? Shape{static_cast<std::int64_t>(values.size())} : shape}, bytes_(type_.bytes()) {
    if (dtype == DType::kFloat64) {
      std::memcpy(bytes_.data(), values.data(), bytes_.size());
    } else if (is_integer(dtype)) {
      const std::size_t width = element_bytes(dtype);
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto integer = static_cast<std::int64_t>(values[i]);
        std::memcpy(&bytes_[i * width], &integer, width);
      }
    } else {
      write_elements(std::vector<float>(values.begin(), values.end()), dtype, bytes_.data());
    }
  }

  [[nodiscard]] TensorView view() const { return {type_, bytes_.data()}; }

  /// Makes the elements [begin, end) look as if nothing wrote them.
  Tensor& poison(std::size_t begin, std::size_t end) {
    const std::size_t width = element_bytes(type_.dtype);
    std::memset(&bytes_[begin * width], 0xFF, (end - begin) * width);
    return *this;
  }

 private:
  TensorType type_;
  std::vector<std::byte> bytes_;
};

inline Values uniform(std::size_t count, double low, double high, unsigned seed = 1) {
  std::mt19937 random(seed);
  Values values(count);
  for (double& value : values) value = low + (high - low) * std::ldexp(random(), -32);
  return values;
}

inline Values rounded(Values values, DType dtype) {
  round_elements(values, dtype);
  return values;
}

template <class Function>
Values mapped(Values values, const Function& function) {
  for (double& value : values) value = function(value);
  return values;
}

inline Output output_of(const Tensor& actual, const Tensor& golden, const Tensor* native = nullptr) {
  return {.name = "y",
          .actual = actual.view(),
          .golden = golden.view(),
          .native = native != nullptr ? std::optional(native->view()) : std::nullopt};
}

/// With a float64 golden. An empty `native` stands for the rounded golden.
inline Verdict judge(DType dtype, const Values& actual, const Values& golden, const Values& native = {},
                     Standard standard = Standard::kStrict) {
  const Tensor same_precision(dtype, native.empty() ? golden : native);
  return judge_case({{output_of(Tensor(dtype, actual), Tensor(DType::kFloat64, golden), &same_precision)}}, standard);
}

inline bool officially_passed(const Verdict& verdict) { return verdict.rulings.at(Standard::kCannBench).passed(); }

/// For a hole that strict closes: its message, or what went otherwise.
inline std::string strict_objection(const Verdict& verdict) {
  if (!officially_passed(verdict)) return "cann-bench fails too";
  return verdict.passed() ? "none" : verdict.ruling().message;
}

}  // namespace cairn::verify::testing
