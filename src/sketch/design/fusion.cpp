#include "sketch/design/fusion.h"

#include <algorithm>
#include <span>
#include <utility>

#include "sketch/body.h"

namespace cairn::sketch::designing {
namespace {

using Op = Node::Op;
using Kind = Term::Kind;

/// Among a routine's arguments, the dtype that its result is stored as.
constexpr const char* kResultDtype = "result_dtype";

/// The lines that a kernel reduces or scans.
struct Lines {
  Expr axes;
  NodeId space = 0;                ///< A node with the shape of the kernel's tiles.
  std::set<ShapeId> space_shapes;  ///< The examples have them all equal, and the host must see that they are.
};

/// A value that is yet to be computed, with what its kernel is committed to.
struct Fused {
  TermId term = 0;
  std::optional<Lines> lines;
  bool is_line = false;
  std::optional<TermId> product;
  bool gathers = false;
  bool outgrows_reads = false;  ///< Its shape may be larger than that of the tensors it reads.

  [[nodiscard]] bool is_committed() const { return lines || product; }
};

class Fusion {
 public:
  Fusion(Graph& graph, HostBuilder& host, Kernels& kernels) : graph_(graph), host_(host), kernels_(kernels) {}

  void run() {
    std::vector<NodeId> roots;
    for (const NodeId output : graph_.outputs) {
      const NodeId root = before_reshapes(output);
      if (at(root).name.empty()) graph_.nodes[root].name = at(output).name;
      if (std::ranges::find(roots, root) == roots.end()) roots.push_back(root);
    }
    for (std::size_t first = 0; first < roots.size(); ++first)
      store_output(roots[first], std::span(roots).subspan(first + 1));
    HostStatement ending{.kind = HostStatement::Kind::kReturn};
    for (const NodeId output : graph_.outputs) ending.values.push_back(reshaped(output));
    host_.add(std::move(ending));
  }

 private:
  [[nodiscard]] const Node& at(NodeId id) const { return graph_.nodes[id]; }
  [[nodiscard]] ShapeId shape(NodeId id) const { return graph_.shape_of[id]; }
  [[nodiscard]] bool look_alike(NodeId one, NodeId other) const { return at(one).examples == at(other).examples; }
  [[nodiscard]] bool is_reshape(NodeId id) const { return at(id).op == Op::kView && at(id).view.is_reshape(); }
  [[nodiscard]] NodeId before_reshapes(NodeId id) const {
    return is_reshape(id) ? before_reshapes(at(id).arguments[0]) : id;
  }

  /// Those that change only the dtype.
  [[nodiscard]] NodeId before_casts(NodeId id) const {
    const bool keeps_type = at(id).op == Op::kCast && at(at(id).arguments[0]).element == at(id).element;
    return keeps_type ? before_casts(at(id).arguments[0]) : id;
  }

  Expr reshaped(NodeId id) {
    return is_reshape(id) ? host_.view(reshaped(at(id).arguments[0]), at(id).view, shape(id)) : stored_.at(id).tensor;
  }

  // Values. Each `try_` gives nothing if it had to store a node first, since that changes what depends on the node.

  Fused value(NodeId id) {
    while (!values_.contains(id)) {
      if (const auto found = stored_.find(id); found != stored_.end())
        return {terms_.load(found->second, at(id).element)};
      const std::size_t stores = stored_.size();
      const std::optional<Fused> fused = try_value(id);
      if (!fused || stores != stored_.size()) continue;
      terms_.suggest_name(fused->term, at(id).name);
      values_[id] = *fused;
    }
    return values_[id];
  }

  /// All from one moment.
  std::vector<Fused> values(const std::vector<NodeId>& ids) {
    while (true) {
      const std::size_t stores = stored_.size();
      std::vector<Fused> all;
      all.reserve(ids.size());
      for (const NodeId id : ids) all.push_back(value(id));
      if (stores == stored_.size()) return all;
    }
  }

  std::optional<Fused> try_value(NodeId id) {
    const Node& node = at(id);
    switch (node.op) {
      case Op::kInput:
        return Fused{terms_.load({node.expr, shape(id), node.dtype, true, true}, node.element)};
      case Op::kScalar:
        return Fused{terms_.add({.kind = Kind::kScalar, .element = node.element, .scalar = node.expr})};
      case Op::kCast: {
        Fused fused = value(node.arguments[0]);
        fused.term = terms_.cast(fused.term, node.element);
        return fused;
      }
      case Op::kMap:
        return try_map(id);
      case Op::kView:
        return try_view(id);
      case Op::kGather:
        return try_gather(id);
      case Op::kMatmul:
        return product(id);
      case Op::kAssemble:
      case Op::kArange:
      case Op::kRoutine:
        return storing(id);
      default:
        return try_along(id);
    }
  }

  std::nullopt_t storing(NodeId id) {
    store({id});
    return std::nullopt;
  }

  [[nodiscard]] bool can_share_kernel(const Fused& one, const Fused& other) const {
    if (one.product && other.product) return one.product == other.product;
    if (one.product || other.product) return !one.lines && !other.lines && !one.gathers && !other.gathers;
    return !one.lines || !other.lines ||
           (one.lines->axes == other.lines->axes && look_alike(one.lines->space, other.lines->space));
  }

  static void commit_to(const Fused& other, Fused& fused) {
    if (!fused.lines) fused.lines = other.lines;
    if (other.lines)
      fused.lines->space_shapes.insert(other.lines->space_shapes.begin(), other.lines->space_shapes.end());
    if (other.product) fused.product = other.product;
    fused.gathers = fused.gathers || other.gathers;
    fused.outgrows_reads = fused.outgrows_reads || other.outgrows_reads;
  }

  std::optional<Fused> try_map(NodeId id) {
    const Node& node = at(id);
    const std::vector<Fused> operands = values(node.arguments);
    const auto is_scalar = [&](const Fused& each) { return !each.lines && terms_.reads(each.term).empty(); };
    if (!is_scalar_work(*find_function(node.function)) && std::ranges::all_of(operands, is_scalar))
      return storing(node.arguments[0]);

    Fused fused;
    bool has_only_lines = true;
    for (std::size_t at = 0; at < operands.size(); ++at) {
      for (std::size_t earlier = 0; earlier < at; ++earlier) {
        if (can_share_kernel(operands[earlier], operands[at])) continue;
        return storing(node.arguments[operands[earlier].is_line || operands[earlier].product ? earlier : at]);
      }
      commit_to(operands[at], fused);
      if (operands[at].lines)
        has_only_lines = has_only_lines && operands[at].is_line && look_alike(id, node.arguments[at]);
    }
    // Where the examples' lines have one element, either reading fits them, and an operand of another shape is a tile.
    const bool fills_space = fused.lines && look_alike(id, fused.lines->space);
    const bool is_surely_line = fused.lines && graph_.shapes.reduced(shape(id), fused.lines->axes) == shape(id);
    fused.is_line = fused.lines && has_only_lines && (is_surely_line || !fills_space);

    Term term{.element = node.element, .function = node.function};
    for (std::size_t at = 0; at < operands.size(); ++at) {
      const Fused& operand = operands[at];
      const bool is_outgrown =
          operand.lines ? !fused.is_line && !fills_space : operand.product && !look_alike(id, node.arguments[at]);
      if (is_outgrown) return storing(node.arguments[at]);
      const auto per_line = [](Term& read) { read.is_per_line = true; };
      term.operands.push_back(fused.is_line && !operand.lines ? terms_.with_reads(operand.term, per_line)
                                                              : operand.term);
    }
    fused.term = terms_.add(std::move(term));
    return fused;
  }

  /// A reduction, a scan or a position.
  std::optional<Fused> try_along(NodeId id) {
    const Node& node = at(id);
    const NodeId source = node.arguments[0];
    Fused fused = value(source);
    const bool has_other_lines = fused.lines && fused.lines->axes != node.expr;
    if (fused.is_line && !has_other_lines && node.op != Op::kPosition) return fused;
    const bool is_scalar = !fused.lines && terms_.reads(fused.term).empty();
    if (has_other_lines || fused.is_line || fused.product || fused.outgrows_reads || is_scalar) return storing(source);

    if (!fused.lines) fused.lines = Lines{node.expr, source};
    fused.lines->space_shapes.insert(shape(source));
    fused.is_line = node.op == Op::kReduce;
    const Kind kind = node.op == Op::kPosition ? Kind::kPosition : Kind::kCall;
    fused.term =
        terms_.add({.kind = kind, .element = node.element, .function = node.function, .operands = {fused.term}});
    return fused;
  }

  /// The view of an elementwise expression is that expression of views.
  std::optional<Fused> try_view(NodeId id) {
    const Node& node = at(id);
    const NodeId source = node.arguments[0];
    const Fused fused = value(source);
    const std::set<TermId> reads = terms_.reads(fused.term);
    if (fused.is_committed() || fused.gathers) return storing(source);
    if (reads.empty()) return Fused{.term = fused.term, .outgrows_reads = true};
    const auto is_whole = [&](TermId read) {
      const Operand& operand = terms_[read].tensors[0];
      return operand.is_contiguous && operand.shape == shape(source);
    };
    if (node.view.merges_axes() && !std::ranges::all_of(reads, is_whole)) return storing(source);

    const std::string hint = terms_[fused.term].kind == Kind::kLoad ? node.name : "";
    return Fused{terms_.with_reads(fused.term, [&](Term& read) {
      Operand& operand = read.tensors[0];
      if (operand.shape != shape(source)) {
        operand.tensor = host_.view(operand.tensor, {"expand", {Shapes::reference(shape(source))}}, shape(source));
        operand.is_contiguous = false;
      }
      operand.tensor = host_.view(operand.tensor, node.view, shape(id), hint);
      operand.shape = shape(id);
      operand.is_contiguous = operand.is_contiguous && node.view.is_reshape();
    })};
  }

  std::optional<Fused> try_gather(NodeId id) {
    const Node& node = at(id);
    const Operand table = in_memory(node.arguments[0]);
    Fused fused = value(node.arguments[1]);
    if (fused.is_committed() || terms_.reads(fused.term).empty()) return storing(node.arguments[1]);
    fused.term = terms_.add(
        {.kind = Kind::kGather, .element = node.element, .operands = {narrow_index(fused.term)}, .tensors = {table}});
    fused.gathers = true;
    return fused;
  }

  /// No table has 2^31 places along one axis, and the chip has no 64-bit vector arithmetic.
  TermId narrow_index(TermId index) {
    const Term& term = terms_[index];
    return term.kind == Kind::kLoad ? terms_.load(term.tensors[0], Element::kI32) : without_widening(index);
  }

  [[nodiscard]] TermId without_widening(TermId id) const {
    const Term& term = terms_[id];
    return term.function == "i64" && terms_[term.operands[0]].element == Element::kI32 ? term.operands[0] : id;
  }

  Fused product(NodeId id) {
    Term term{.kind = Kind::kMatmul, .element = at(id).element};
    // The cube unit widens by itself, and is quicker on narrow factors.
    for (const NodeId factor : at(id).arguments) term.tensors.push_back(in_memory(before_casts(factor)));
    const TermId added = terms_.add(std::move(term));
    return {.term = added, .product = added};
  }

  /// A tensor, of any strides, that gives the node when it is loaded as the node's type.
  Operand in_memory(NodeId id) {
    const Fused fused = value(id);
    if (terms_[fused.term].kind == Kind::kLoad && !fused.outgrows_reads) return terms_[fused.term].tensors[0];
    store({id});
    return stored_.at(id);
  }

  // Stores.

  /// Computes it together with those of the later outputs that would otherwise repeat its work.
  void store_output(NodeId root, std::span<const NodeId> later) {
    const auto is_apart = [&](NodeId id) { return assembly_of(id) || routine_of(id); };
    if (stored_.contains(root) || is_apart(root)) return store({root});
    std::vector<NodeId> candidates = {root};
    std::ranges::copy_if(later, std::back_inserter(candidates), std::not_fn(is_apart));
    const std::vector<Fused> fused = values(candidates);
    if (const Term& term = terms_[fused[0].term]; term.kind == Kind::kLoad) {
      const Operand& operand = term.tensors[0];
      if (!operand.is_input && operand.is_contiguous && operand.dtype == at(root).dtype && operand.shape == shape(root))
        return remember(root, operand);
    }
    std::vector<std::size_t> members = {0};
    for (std::size_t at = 1; at < candidates.size(); ++at) {
      const auto suits = [&](std::size_t member) {
        return can_be_stored_together(candidates[member], fused[member], candidates[at], fused[at]);
      };
      if (!stored_.contains(candidates[at]) && std::ranges::all_of(members, suits)) members.push_back(at);
    }
    std::vector<NodeId> group;
    group.reserve(members.size());
    for (const std::size_t member : members) group.push_back(candidates[member]);
    store(group);
  }

  [[nodiscard]] bool can_be_stored_together(NodeId one_id, const Fused& one, NodeId other_id,
                                            const Fused& other) const {
    const std::set<TermId> reads = terms_.reads(one.term);
    const std::set<TermId> other_reads = terms_.reads(other.term);
    const bool share_reads = !reads.empty() && !other_reads.empty() &&
                             (std::ranges::includes(reads, other_reads) || std::ranges::includes(other_reads, reads));
    if (!share_reads || !can_share_kernel(one, other) || at(one_id).element == Element::kBits ||
        at(other_id).element == Element::kBits)
      return false;
    if (!one.lines && !other.lines) return shape(one_id) == shape(other_id);
    return (one.lines || look_alike(one_id, other.lines->space)) &&
           (other.lines || look_alike(other_id, one.lines->space));
  }

  /// In one kernel, to new contiguous tensors. Only the first can be stored already, or need a way of its own.
  void store(const std::vector<NodeId>& ids) {
    if (stored_.contains(ids[0])) return;
    if (const std::optional<NodeId> assembly = assembly_of(ids[0])) return assemble(*assembly, ids[0]);
    if (const std::optional<NodeId> routine = routine_of(ids[0])) return call_routine(*routine, ids[0]);
    if (at(ids[0]).op == Op::kArange) return count_up(ids[0]);
    const std::vector<Fused> fused = values(ids);
    if (stored_.contains(ids[0])) return;

    Fused whole;
    for (const Fused& each : fused) commit_to(each, whole);
    if (whole.lines) {
      const ShapeId space = shape(whole.lines->space);
      for (const ShapeId other : whole.lines->space_shapes) host_.require_equal(other, space);
      const ShapeId line = graph_.shapes.reduced(space, whole.lines->axes);
      for (std::size_t at = 0; at < ids.size(); ++at) {
        const SymbolicShape& own = graph_.shapes[shape(ids[at])];
        const bool is_checked =
            own.kind == SymbolicShape::Kind::kReduced && whole.lines->space_shapes.contains(own.parts[0]);
        if (!fused[at].is_line || !is_checked) host_.require_equal(shape(ids[at]), fused[at].is_line ? line : space);
      }
    }
    std::vector<Result> results;
    for (std::size_t at = 0; at < ids.size(); ++at) {
      const Operand tensor = allocate(ids[at]);
      results.push_back({without_widening(fused[at].term), tensor.tensor, fused[at].is_line});
      remember(ids[at], tensor);
    }
    kernels_.launch(terms_, results, whole.lines ? std::optional(whole.lines->axes) : std::nullopt, host_);
  }

  Operand allocate(NodeId id) {
    return {host_.allocate(shape(id), at(id).dtype, name_for(id)), shape(id), at(id).dtype, true};
  }

  [[nodiscard]] std::string name_for(NodeId id) const {
    const Node& node = at(id);
    if (!node.name.empty()) return node.name;
    if (node.op == Op::kCast && !at(node.arguments[0]).name.empty() && !stored_.contains(node.arguments[0]))
      return at(node.arguments[0]).name;
    if (node.op == Op::kArange) return "places";
    const auto is_it = [&](NodeId output) { return before_reshapes(output) == id; };
    return std::ranges::any_of(graph_.outputs, is_it) ? "result" : "workspace";
  }

  void remember(NodeId id, const Operand& tensor) {
    stored_[id] = tensor;
    values_.clear();
  }

  void count_up(NodeId id) {
    const Operand tensor = allocate(id);
    kernels_.launch(terms_, {{terms_.add({.kind = Kind::kPosition, .element = Element::kI32}), tensor.tensor}},
                    integer(0), host_);
    remember(id, tensor);
  }

  [[nodiscard]] bool rounds_to_any_dtype(NodeId routine) const {
    return std::ranges::count(at(routine).view.with, name(kResultDtype)) > 0;
  }

  /// The routine that gives it, if need be straight in the dtype that it is cast to.
  [[nodiscard]] std::optional<NodeId> routine_of(NodeId id) const {
    const NodeId source = before_casts(id);
    const bool is_direct = at(source).op == Op::kRoutine && (source == id || rounds_to_any_dtype(source));
    return is_direct && !stored_.contains(source) ? std::optional(source) : std::nullopt;
  }

  void call_routine(NodeId routine, NodeId id) {
    const Node& node = at(routine);
    Expr called = call(node.view.function, node.view.with);
    for (std::size_t place = 0; place < node.arguments.size(); ++place) {
      const NodeId argument = node.arguments[place];
      Operand operand = in_memory(rounds_to_any_dtype(routine) ? before_casts(argument) : argument);
      if (!rounds_to_any_dtype(routine) && operand.dtype != at(argument).dtype) {
        store({argument});
        operand = stored_.at(argument);
      }
      std::ranges::replace(called.arguments, name("operand" + std::to_string(place)), operand.tensor);
    }
    std::ranges::replace(called.arguments, name(kResultDtype), at(id).dtype);
    remember(id, {host_.call_routine(called, node.result, shape(id), name_for(id)), shape(id), at(id).dtype, true});
  }

  /// The node that assembles it, if its parts can be written straight in the dtype that it is cast to.
  [[nodiscard]] std::optional<NodeId> assembly_of(NodeId id) const {
    NodeId source = id;
    while (at(source).op == Op::kCast && !stored_.contains(source)) source = at(source).arguments[0];
    const Node& node = at(source);
    if (node.op != Op::kAssemble || stored_.contains(source)) return std::nullopt;
    if (source == id) return source;
    const bool scatters = std::ranges::any_of(node.parts, [](const Part& part) { return part.index.has_value(); });
    const bool is_direct = at(id).arguments[0] == source && (node.element == at(id).element);
    return !scatters && is_direct ? std::optional(source) : std::nullopt;
  }

  void assemble(NodeId assembly, NodeId id) {
    const std::vector<Part>& parts = at(assembly).parts;
    std::vector<NodeId> sources;
    for (const Part& part : parts) {
      sources.push_back(part.value);
      if (part.index) sources.push_back(*part.index);
    }
    for (const NodeId source : sources) {
      if (value(source).is_committed()) store({source});
    }
    for (const Part& part : parts) {
      if (part.index && terms_.reads(value(*part.index).term).empty()) store({*part.index});
    }
    values(sources);

    const Operand tensor = allocate(id);
    std::vector<Result> results;
    for (std::size_t at = 0; at < parts.size(); ++at) {
      const Part& part = parts[at];
      Result result{.value = value(part.value).term, .tensor = tensor.tensor, .combine = part.combine};
      ShapeId viewed = tensor.shape;
      for (const View& view : part.views)
        result.tensor = host_.view(result.tensor, view, viewed = graph_.shapes.viewed(viewed, view));
      if (part.index) result.index = narrow_index(value(*part.index).term);
      results.push_back(std::move(result));
      if (at + 1 < parts.size() && results.size() == 1 && can_be_written_together(part, parts[at + 1])) continue;
      kernels_.launch(terms_, std::exchange(results, {}), part.index ? std::optional(part.axes) : std::nullopt, host_);
    }
    remember(id, tensor);
  }

  /// Neighbours in a stack or a concatenation, which are computed from the same tensors.
  bool can_be_written_together(const Part& one, const Part& next) {
    if (one.index || next.index || one.views.size() != 1 || next.views.size() != 1) return false;
    const View& view = one.views[0];
    const View& next_view = next.views[0];
    if (view.function != next_view.function || view.with.empty() || view.with[0] != next_view.with[0]) return false;
    const bool are_stacked = view.function == "take" && view.with[1].kind == Expr::Kind::kInteger &&
                             view.with[1].integer >= 0 && next_view.with[1] == integer(view.with[1].integer + 1);
    return are_stacked && can_be_stored_together(one.value, value(one.value), next.value, value(next.value));
  }

  Graph& graph_;
  HostBuilder& host_;
  Kernels& kernels_;
  Terms terms_;
  std::map<NodeId, Fused> values_;
  std::map<NodeId, Operand> stored_;
};

}  // namespace

void fuse(Graph& graph, HostBuilder& host, Kernels& kernels) { Fusion(graph, host, kernels).run(); }

}  // namespace cairn::sketch::designing
