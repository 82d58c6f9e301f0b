// A reference as cairn.symbolic records it: a graph of primitives for each way through its branches.
// docs/designer.md describes the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sketch/syntax.h"

namespace cairn::sketch::designing {

/// A place in a path's nodes. A host expression names node 5 as _5.
using NodeId = std::size_t;

/// One shape for each example that took the path.
using ExampleShapes = std::vector<std::vector<std::int64_t>>;

struct View {
  std::string function;
  std::vector<Expr> with;

  [[nodiscard]] Expr of(Expr tensor) const;
  /// It keeps each element, and their order.
  [[nodiscard]] bool is_reshape() const;
  /// It is a view only of a contiguous tensor.
  [[nodiscard]] bool merges_axes() const { return function == "reshape" || function == "flatten"; }
  bool operator==(const View&) const = default;
};

/// A write into views of a new tensor. With an index it is a scatter.
struct Part {
  NodeId value = 0;
  std::vector<View> views;
  std::optional<NodeId> index;
  std::string combine;
  Expr axes;
  bool operator==(const Part&) const = default;
};

struct Node {
  enum class Op : std::uint8_t {
    kInput,
    kScalar,
    kCast,
    kMap,
    kReduce,
    kScan,
    kPosition,
    kArange,
    kView,
    kGather,
    kMatmul,
    kAssemble,
    kRoutine,
  };

  Op op = Op::kInput;
  Element element = Element::kBits;
  Expr dtype;
  std::vector<NodeId> arguments;
  std::string function;
  Expr expr;  ///< The parameter, value, axes, size or shape, for those that have one.
  View view;  ///< Or a routine with its arguments, among which operand0 is the first of `arguments`.
  std::optional<std::int64_t> result;  ///< Which of a routine's, if it has several.
  std::vector<Part> parts;
  std::string name;  ///< The reference's variable, or "".
  ExampleShapes examples;
};

struct Guard {
  Expr test;
  bool holds = true;
  HostBlock lead;  ///< Assigns what the test needs. A trace has none.
};

struct Path {
  std::vector<Node> nodes;
  std::vector<Guard> guards;
  std::vector<NodeId> outputs;
  std::optional<std::string> raises;
};

struct Trace {
  std::string name;
  std::vector<HostParameter> parameters;
  std::vector<Path> paths;
};

/// Throws NotSupportedError for a refusal or a graph past the limit, and InputError if the text is no trace.
[[nodiscard]] Trace parse_trace(std::string_view text);

}  // namespace cairn::sketch::designing
