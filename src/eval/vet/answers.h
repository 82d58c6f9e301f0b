// Answers that no kernel gave, made to see how the judge takes them.
#pragma once

#include <memory>
#include <vector>

#include "eval/arguments.h"

namespace cairn::eval::vet {

using Tensors = std::vector<ResultTensor>;

/// Owns the bytes that it made; other views stay valid as long as their sources.
class Answer {
 public:
  /// Starts as `model`, whose shapes and dtypes every change keeps.
  explicit Answer(Tensors model) : outputs(std::move(model)) {}

  void set_to_zeros(std::size_t output);

  /// False, and no change, if `source` has another shape, or another dtype where the output's is not floating.
  bool set_to_copy(std::size_t output, const TensorView& source);

  /// For a floating output: golden + gain * (single - golden), rounded once.
  void set_to_scaled_error(std::size_t output, const TensorView& golden, const TensorView& single, float gain);

  Tensors outputs;

 private:
  std::byte* allocate(std::size_t output);

  std::vector<std::unique_ptr<sandbox::SharedMemory>> memory_;
};

/// True if they differ by more than a tenth of the golden's total magnitude, or where they are not finite.
/// The golden is first rounded to the answer's dtype.
[[nodiscard]] bool is_plainly_wrong(const TensorView& answer, const TensorView& golden);

[[nodiscard]] bool same_bytes(const TensorView& a, const TensorView& b);
[[nodiscard]] bool same_bytes(const Tensors& a, const Tensors& b);

/// True if all its elements have the same bits.
[[nodiscard]] bool is_constant(const TensorView& tensor);

}  // namespace cairn::eval::vet
