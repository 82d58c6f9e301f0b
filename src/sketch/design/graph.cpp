#include "sketch/design/graph.h"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "base/error.h"

namespace cairn::sketch::designing {
namespace {

using Op = Node::Op;

auto identity(const Node& node) {
  return std::tie(node.op, node.element, node.arguments, node.function, node.expr, node.view, node.dtype, node.parts,
                  node.result);
}

class Preparer {
 public:
  Graph run(const Path& path) {
    for (Node node : path.nodes) {
      renumber(node);
      new_ids_.push_back(add(std::move(node)));
    }
    graph_.guards = path.guards;
    for (Guard& guard : graph_.guards) renumber(guard.test);
    for (const NodeId output : path.outputs) graph_.outputs.push_back(new_ids_[output]);
    return std::move(graph_);
  }

 private:
  [[nodiscard]] const Node& at(NodeId id) const { return graph_.nodes[id]; }

  void renumber(Node& node) const {
    for (NodeId& argument : node.arguments) argument = new_ids_[argument];
    renumber(node.dtype);
    renumber(node.expr);
    for (Expr& argument : node.view.with) renumber(argument);
    for (Part& part : node.parts) {
      part.value = new_ids_[part.value];
      if (part.index) part.index = new_ids_[*part.index];
      renumber(part.axes);
      for (View& view : part.views) {
        for (Expr& argument : view.with) renumber(argument);
      }
    }
  }

  void renumber(Expr& whole) const {
    for_each_part(whole, [&](Expr& expr) {
      if (expr.arguments.empty() || expr.arguments[0].kind != Expr::Kind::kName ||
          !expr.arguments[0].text.starts_with('_'))
        return;
      const std::string& text = expr.arguments[0].text;
      NodeId id = new_ids_.size();
      std::from_chars(text.data() + 1, text.data() + text.size(), id);
      if (id >= new_ids_.size())
        throw InputError("the trace is damaged: it names the node " + text + " before that exists");
      const Expr shape = Shapes::reference(graph_.shape_of[new_ids_[id]]);
      if (expr.text == "size" && expr.arguments.size() == 2) {
        expr = call("at", {shape, expr.arguments[1]});
      } else if (expr.text == "dtype") {
        expr = at(new_ids_[id]).dtype;
      } else {
        expr = expr.text == "rank" ? call("len", {shape}) : shape;
      }
    });
  }

  NodeId add(Node node) {
    if (const std::optional<NodeId> same = simplified(node)) return named(*same, node.name);
    const auto twin =
        std::ranges::find_if(graph_.nodes, [&](const Node& other) { return identity(other) == identity(node); });
    if (twin != graph_.nodes.end()) return named(twin - graph_.nodes.begin(), node.name);
    const bool only_reads = node.op == Op::kCast || node.op == Op::kView;
    is_computed_.push_back(node.op != Op::kInput && (!only_reads || is_computed_[node.arguments[0]]));
    graph_.shape_of.push_back(shape_of(node));
    graph_.nodes.push_back(std::move(node));
    return graph_.nodes.size() - 1;
  }

  NodeId named(NodeId id, const std::string& name) {
    if (at(id).name.empty()) graph_.nodes[id].name = name;
    return id;
  }

  std::optional<NodeId> simplified(const Node& node) {
    if (node.op == Op::kCast && node.element == at(node.arguments[0]).element &&
        node.dtype == at(node.arguments[0]).dtype) {
      return node.arguments[0];
    }
    if (node.op == Op::kCast || node.op == Op::kMap) return before_reshape(node);
    if (node.op != Op::kView) return std::nullopt;
    const Node& inner = at(node.arguments[0]);
    if (inner.op != Op::kView) return std::nullopt;
    const NodeId source = inner.arguments[0];
    const bool undoes_squeeze = node.view.function == "unsqueeze" && inner.view.function == "squeeze" &&
                                is_one_axis(inner.view.with, node.view.with[0]) &&
                                has_unit_axis(source, node.view.with[0]);
    if (undoes_squeeze) return source;
    const bool restores_shape = node.view.function == "reshape" && inner.view.is_reshape() &&
                                graph_.shapes.given(node.view.with[0]) == graph_.shape_of[source];
    return restores_shape ? std::optional(source) : std::nullopt;
  }

  static bool is_one_axis(const std::vector<Expr>& axes, const Expr& axis) {
    return axes.size() == 1 && (axes[0] == axis || axes[0] == call("list", {axis}));
  }

  [[nodiscard]] bool has_unit_axis(NodeId id, const Expr& axis) const {
    const SymbolicShape& shape = graph_.shapes[graph_.shape_of[id]];
    return shape.kind == SymbolicShape::Kind::kReduced && is_one_axis({shape.expr}, axis);
  }

  /// f(reshape(a), reshape(b)) as reshape(f(a, b)), where a and b have one shape and one of them is computed.
  std::optional<NodeId> before_reshape(const Node& node) {
    std::optional<NodeId> reshape;
    Node inner = node;
    bool gains = false;
    for (NodeId& argument : inner.arguments) {
      if (graph_.shape_of[argument] == graph_.shapes.broadcast({}) && is_host_scalar(argument)) continue;
      if (at(argument).op != Op::kView || !at(argument).view.is_reshape()) return std::nullopt;
      if (reshape && graph_.shape_of[*reshape] != graph_.shape_of[argument]) return std::nullopt;
      if (reshape && graph_.shape_of[at(*reshape).arguments[0]] != graph_.shape_of[at(argument).arguments[0]])
        return std::nullopt;
      reshape = argument;
      argument = at(argument).arguments[0];
      inner.examples = at(argument).examples;
      gains = gains || is_computed_[argument];
    }
    if (!gains) return std::nullopt;
    Node outer = at(*reshape);
    outer.element = node.element;
    outer.dtype = node.dtype;
    outer.name = node.name;
    outer.arguments = {add(std::move(inner))};
    return add(std::move(outer));
  }

  [[nodiscard]] bool is_host_scalar(NodeId id) const {
    return at(id).op == Op::kScalar || (at(id).op == Op::kCast && is_host_scalar(at(id).arguments[0]));
  }

  ShapeId shape_of(const Node& node) {
    Shapes& shapes = graph_.shapes;
    std::vector<ShapeId> operands;
    operands.reserve(node.arguments.size());
    for (const NodeId argument : node.arguments) operands.push_back(graph_.shape_of[argument]);
    switch (node.op) {
      case Op::kInput:
        return shapes.of_tensor(node.expr);
      case Op::kArange:
        return shapes.given(call("list", {node.expr}));
      case Op::kAssemble:
      case Op::kRoutine:
        return shapes.given(node.expr);
      case Op::kReduce:
        return shapes.reduced(operands[0], node.expr);
      case Op::kView:
        return is_given_in_full(node.view) ? shapes.given(node.view.with[0]) : shapes.viewed(operands[0], node.view);
      case Op::kMatmul:
        return shapes.product(operands[0], operands[1]);
      case Op::kGather:
        return shapes.broadcast(
            {shapes.given(call("part", {Shapes::reference(operands[0]), name("none"), integer(-1)})), operands[1]});
      default:
        return shapes.broadcast(operands);
    }
  }

  /// Its argument is a tensor's shape, which cannot hold -1.
  static bool is_given_in_full(const View& view) {
    return (view.function == "reshape" || view.function == "expand") &&
           (Shapes::referred_to(view.with[0]) || view.with[0].is_call("shape"));
  }

  Graph graph_;
  std::vector<NodeId> new_ids_;
  std::vector<bool> is_computed_;  ///< It is more than an input, viewed or cast.
};

}  // namespace

Graph prepare(const Path& path) { return Preparer().run(path); }

}  // namespace cairn::sketch::designing
