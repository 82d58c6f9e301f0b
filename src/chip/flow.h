// What flows forward through a graph: the dtypes that the data really has, and what masks have blanked.
#pragma once

#include <optional>
#include <vector>

#include "chip/graph.h"
#include "chip/operators.h"

namespace cairn::limits {

/// What is known of a buffer's elements at one moment.
struct Content {
  /// The dtype that a kernel would hold them in: a reference's own widening does not count. A comparison's result has
  /// that of its operands. Empty if they depend on no input.
  std::optional<DType> dtype;
  bool is_uniform = false;           ///< A constant with one value throughout.
  bool is_computed = false;          ///< False for an input, and for copies and casts of one.
  double density = 1;                ///< The share that no mask has replaced by a constant.
  std::optional<double> zero_share;  ///< Of a mask, where it can be told.
};

struct OperandFlow {
  Content content;
  double kept_share = 1;  ///< What the operator's own mask lets through of it.
};

struct NodeFlow {
  std::vector<OperandFlow> operands;  ///< As in the node.
  Content result;

  [[nodiscard]] const OperandFlow& of(const Node& node, const Operand& operand) const {
    return operands[&operand - node.operands.data()];
  }
};

struct Flow {
  std::vector<NodeFlow> nodes;   ///< As in the graph.
  std::vector<Content> buffers;  ///< At the end.
};

[[nodiscard]] Flow follow_data(const Graph& graph, Estimate estimate);

/// The width in which a kernel would store the value.
[[nodiscard]] double stored_bytes(const Value& value, const Content& content);

}  // namespace cairn::limits
