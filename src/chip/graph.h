// The ATen operators that a reference called, as cairn.trace records them. docs/limits.md describes the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "tensor/tensor.h"

namespace cairn::limits {

/// A window on a buffer. Strides and offset count elements.
struct Value {
  std::size_t buffer = 0;
  DType dtype = DType::kFloat32;
  Shape shape;
  Shape strides;
  std::int64_t offset = 0;

  /// The product of the sizes of the axes [begin, end).
  [[nodiscard]] double elements(std::size_t begin = 0, std::size_t end = SIZE_MAX) const;
};

/// Shares of the elements of an operand that depends on no input.
struct ConstantSummary {
  double zero = 0;
  double minus_infinity = 0;
};

struct Operand {
  std::string name;  ///< Of the argument, in the operator's schema.
  Value value;
  std::optional<ConstantSummary> constant;
};

struct Node {
  std::string name;  ///< "add", for aten.add.Tensor and aten.add_.Scalar alike.
  bool is_pointwise = false;
  Json arguments;
  std::vector<Operand> operands;
  std::vector<Value> results;  ///< Those written in place too. Never empty.

  [[nodiscard]] const Operand* find(std::string_view argument) const;
  /// Throws std::out_of_range if that argument is no tensor.
  [[nodiscard]] const Value& at(std::string_view argument) const;
  /// A list argument's entry for one axis: its last if it is short, and `otherwise` if it is empty or absent.
  [[nodiscard]] std::int64_t per_axis(const char* argument, std::size_t axis, std::int64_t otherwise) const;
};

struct Graph {
  std::vector<double> buffer_bytes;
  std::vector<Value> inputs;
  std::vector<Node> nodes;  ///< In order. Views, and operators that give no tensor, are left out.
  std::vector<Value> outputs;
  /// It comes from a real run, in which Python may have read any tensor. No node shows what depends on that.
  bool is_real_run = false;
};

/// Throws InputError if the text is no such graph.
[[nodiscard]] Graph parse_graph(std::string_view text);

}  // namespace cairn::limits
