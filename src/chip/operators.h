// What each ATen operator costs and reads. Every rule looks at one operator alone.
#pragma once

#include <cstdint>
#include <optional>

#include "chip/graph.h"

namespace cairn::limits {

/// Where the work depends on the data: what random data takes, or the least that any data takes.
enum class Estimate : std::uint8_t { kExpected, kLeast };

enum class Family : std::uint8_t {
  kFill,       ///< Gives one value throughout, and reads nothing.
  kSequence,   ///< Gives varying values, and reads nothing.
  kCopy,       ///< Casts, rearranges, repeats or pads.
  kPointwise,  ///< With broadcasting.
  kWhole,      ///< Needs all its operands: reductions, scans, norms and sorts.
  kWindow,     ///< Slides a window over `self`.
  kResample,   ///< Reads `self` at fixed places.
  kGather,     ///< Reads its first operand where the others say.
  kScatter,    ///< Writes into `self` where the others say.
  kProduct,    ///< Matrix products and convolutions.
  kUnknown,
};

struct Rule {
  Family family = Family::kUnknown;
  double steps = 1;            ///< Of the vector unit, for each element.
  bool needs_float32 = false;  ///< It accumulates, so a kernel for 16-bit inputs computes in float32.
  bool is_irregular = false;   ///< PyTorch's kernel goes element by element.
};

[[nodiscard]] Rule rule_of(const Node& node);

/// In all. One step is the simplest instruction on one 32-bit element.
[[nodiscard]] double vector_steps(const Node& node);

/// The elements that PyTorch's kernel moves or compares one at a time.
[[nodiscard]] double irregular_elements(const Node& node);

/// `batch` products of an m x k by a k x n matrix.
struct Product {
  const Operand* left = nullptr;
  const Operand* right = nullptr;
  double batch = 1;
  double m = 1;
  double n = 1;
  double k = 1;
  double unpadded_share = 1;  ///< Of a convolution's multiplications, those that meet no padding.
  bool is_depthwise = false;  ///< It sums over no channels, which leaves nothing for the cube unit.

  [[nodiscard]] double flops() const { return 2 * batch * m * n * k; }
};

/// Empty unless the operator is of Family::kProduct.
[[nodiscard]] std::optional<Product> product_of(const Node& node);

/// The share of the operand's distinct elements that `result_share` of the results depends on, masks aside.
/// A scattered read takes at least `least_read_bytes`.
[[nodiscard]] double share_read(const Node& node, const Operand& operand, double result_share, Estimate estimate,
                                double least_read_bytes);

}  // namespace cairn::limits
