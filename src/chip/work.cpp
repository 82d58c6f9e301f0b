#include "chip/work.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "chip/demand.h"
#include "chip/flow.h"
#include "chip/footprint.h"

namespace cairn::limits {
namespace {

/// A cycle of the cube unit gives 16 x 16 sums.
constexpr double kCubeFace = 16 * 16;
constexpr double kAccumulatorBytes = 4;

bool is_16bit_float(DType dtype) { return dtype == DType::kFloat16 || dtype == DType::kBFloat16; }

/// 1, 2 or 4. A constant takes the width of the other factor, and so do integers beside floats.
double factor_bytes(const Node& node, const NodeFlow& flow, const Product& product) {
  std::size_t floating = 0;
  std::size_t integer = 0;
  for (const Operand* factor : {product.left, product.right}) {
    const std::optional<DType> dtype = flow.of(node, *factor).content.dtype;
    std::size_t& width = dtype && is_floating(*dtype) ? floating : integer;
    if (dtype) width = std::max(width, element_bytes(*dtype));
  }
  const std::size_t width = floating > 0 ? floating : (integer == 1 ? 1 : 4);
  return static_cast<double>(std::min<std::size_t>(width, 4));
}

/// The share of a product's multiplications that meet no blank and feed a result that is wanted.
double multiplied_share(const Node& node, const NodeFlow& flow, const Product& product, double wanted,
                        Estimate estimate) {
  const Content& left = flow.of(node, *product.left).content;
  const Content& right = flow.of(node, *product.right).content;
  if (estimate == Estimate::kExpected) return wanted * left.density * right.density;
  // The three patterns may avoid each other, and a constant factor may be a mere selection.
  return left.dtype && right.dtype ? std::max(wanted + left.density + right.density - 2, 0.0) : 0;
}

/// The windows that earlier operators have brought in.
class Seen {
 public:
  /// True the first time.
  bool add(const Value& value) { return windows_.emplace(value.buffer, Footprint(value)).second; }

 private:
  std::set<std::pair<std::size_t, Footprint>> windows_;
};

/// HF32 may do for float32, and the vector cores may help with 256 B of multiply-adds a cycle each.
double least_cube_cycles(const Product& product, double width, const Chip& chip) {
  const Peaks& peaks = chip.peaks;
  const double narrow_depth = width == 1 ? peaks.cube_depth_8bit : peaks.cube_depth_16bit;
  const double depth = width == 4 ? std::max(peaks.cube_depth_hf32, peaks.cube_depth_32bit) : narrow_depth;
  const double helpers = static_cast<double>(chip.vector_cores) / std::max(static_cast<double>(chip.cube_cores), 1.0);
  return product.flops() / 2 * product.unpadded_share / ((kCubeFace * depth) + (helpers * 256 / std::max(width, 2.0)));
}

/// `share` of the product. Tiles are square and fill L0C; a factor that is used again, as in a recurrent layer,
/// counts as if those products were one.
void add_product(const Product& product, double width, double share, const Chip& chip, Seen& loaded, Work& work) {
  if (product.is_depthwise) return;
  const Peaks& peaks = chip.peaks;
  const double narrow_depth = width == 1 ? peaks.cube_depth_8bit : peaks.cube_depth_16bit;
  const double tile = std::sqrt(static_cast<double>(chip.l0c_bytes) / kAccumulatorBytes);
  const auto load_bytes = [&](const Operand& factor, double rows, double other_rows) {
    return rows * product.k * width * std::max(other_rows / tile, loaded.add(factor.value) ? 1.0 : 0.0);
  };
  const double left = load_bytes(*product.left, product.m, product.n);
  const double right = load_bytes(*product.right, product.n, product.m);
  const auto [slower, faster] = std::minmax(peaks.l0a_bytes_per_cycle, peaks.l0b_bytes_per_cycle);
  work.cube_cycles += share * product.flops() / 2 / (kCubeFace * (width == 4 ? peaks.cube_depth_32bit : narrow_depth));
  work.mte1_cycles += share * product.batch * ((std::max(left, right) / faster) + (std::min(left, right) / slower));
  work.fixpipe_cycles += share * product.batch * product.m * product.n / peaks.fixpipe_elements_per_cycle;
}

/// The vector unit takes 256 B at a time, and has no arithmetic on bfloat16 or on 8 bits.
double width_factor(DType dtype, bool in_float32) {
  if (is_floating(dtype)) return dtype == DType::kFloat16 && !in_float32 ? 0.5 : 1;
  return static_cast<double>(std::max<std::size_t>(element_bytes(dtype), 2)) / 4;
}

bool needs_cast(const Content& content, bool in_float32) {
  return content.dtype && is_16bit_float(*content.dtype) && width_factor(*content.dtype, in_float32) == 1;
}

/// Without the casts of 16-bit floats.
double steps_of(const Node& node, const NodeFlow& flow, bool in_float32) {
  const Value& result = node.results[0];
  if (node.name == "_to_copy" && is_integer(result.dtype) && is_floating(node.at("self").dtype)) {
    return result.elements() * (element_bytes(result.dtype) == 1 ? 2 : 1);  // To 8 bits by way of 16.
  }
  // An operator that gives indices works at the width of its data.
  const bool gives_indices = !is_floating(result.dtype) && rule_of(node).family == Family::kWhole;
  const Content& data = gives_indices && !flow.operands.empty() ? flow.operands[0].content : flow.result;
  return vector_steps(node) * width_factor(data.dtype.value_or(result.dtype), in_float32);
}

/// True for what PyTorch would not run if the reference computed in the dtypes of its inputs.
bool is_free(const Node& node, const NodeFlow& flow) {
  if (node.name.find("empty") != std::string::npos) return true;
  if (node.name != "_to_copy") return false;
  const Content& source = flow.operands.at(0).content;
  return source.dtype == flow.result.dtype || (source.is_computed && is_floating(node.results[0].dtype));
}

/// A kernel that accumulates or quantises works in float32 throughout.
bool computes_in_float32(const Graph& graph, const Demand& demand) {
  for (std::size_t at = 0; at < graph.nodes.size(); ++at) {
    const Node& node = graph.nodes[at];
    const std::optional<Product> product = product_of(node);
    const bool quantises = node.name == "_to_copy" && node.results[0].dtype == DType::kInt8;
    const bool accumulates = rule_of(node).needs_float32 || (product && !product->is_depthwise);
    if ((quantises || accumulates) && demand.node_shares[at] > 0) return true;
  }
  return false;
}

/// With the casts of the inputs that it is the first to use.
double fused_steps(const Node& node, const NodeFlow& flow, double share, bool in_float32, Seen& widened) {
  if (rule_of(node).family == Family::kWhole) share = std::min(share, flow.operands.at(0).content.density);
  const double steps = steps_of(node, flow, in_float32);
  double casts = 0;
  for (const Operand& operand : node.operands) {
    const Content& content = flow.of(node, operand).content;
    if (steps > 0 && !content.is_computed && needs_cast(content, in_float32) && widened.add(operand.value)) {
      casts += std::min(Footprint(operand.value).elements(), steps);
    }
  }
  return share * (steps + casts);
}

}  // namespace

Work fused_work(const Graph& graph, const Chip& chip, Estimate estimate) {
  const Flow flow = follow_data(graph, estimate);
  const Demand demand = find_demand(graph, flow, estimate, chip.peaks.least_read_bytes);
  const bool in_float32 = computes_in_float32(graph, demand);
  const bool is_least = estimate == Estimate::kLeast;
  Work work{.read_bytes = demand.input_bytes};
  Seen loaded;
  Seen widened;
  for (std::size_t at = 0; at < graph.nodes.size(); ++at) {
    const Node& node = graph.nodes[at];
    const NodeFlow& step = flow.nodes[at];
    const double share = std::min(demand.node_shares[at], step.result.density);
    if (!step.result.dtype || share == 0) continue;  // Constants cost a kernel nothing.
    if (!is_least) work.vector_steps += fused_steps(node, step, share, in_float32, widened);
    const std::optional<Product> product = product_of(node);
    if (!product) continue;
    const double width = factor_bytes(node, step, *product);
    const double done = multiplied_share(node, step, *product, share, estimate);
    if (is_least) {
      work.cube_cycles += done * least_cube_cycles(*product, width, chip);
    } else {
      add_product(*product, width, done, chip, loaded, work);
    }
  }
  for (const Value& output : graph.outputs) {
    work.written_bytes += output.elements() * static_cast<double>(element_bytes(output.dtype));
    const bool is_narrowed = flow.buffers[output.buffer].is_computed && needs_cast({output.dtype}, in_float32);
    if (is_narrowed && work.vector_steps > 0) work.vector_steps += output.elements();
  }
  return work;
}

Essentials essential_work(const Graph& graph, Estimate estimate, double least_read_bytes) {
  const Flow flow = follow_data(graph, estimate);
  const Demand demand = find_demand(graph, flow, estimate, least_read_bytes);
  Essentials work{.read_bytes = demand.input_bytes};
  for (std::size_t at = 0; at < graph.nodes.size(); ++at) {
    const Node& node = graph.nodes[at];
    const NodeFlow& step = flow.nodes[at];
    const double share = std::min(demand.node_shares[at], step.result.density);
    const std::optional<Product> product = product_of(node);
    if (!product || !step.result.dtype || share == 0) continue;
    const double width = factor_bytes(node, step, *product);
    const double flops =
        multiplied_share(node, step, *product, share, estimate) * product->flops() * product->unpadded_share;
    (width == 4 ? work.wide_flops : work.narrow_flops) += width == 1 ? flops / 2 : flops;
  }
  for (const Value& output : graph.outputs)
    work.written_bytes += output.elements() * static_cast<double>(element_bytes(output.dtype));
  return work;
}

std::vector<Work> unfused_work(const Graph& graph, const Chip& chip) {
  const Flow flow = follow_data(graph, Estimate::kExpected);
  std::vector<Work> kernels;
  std::vector<bool> is_cold(graph.buffer_bytes.size());
  for (const Value& input : graph.inputs) is_cold[input.buffer] = true;
  Seen read;
  for (std::size_t at = 0; at < graph.nodes.size(); ++at) {
    const Node& node = graph.nodes[at];
    const NodeFlow& step = flow.nodes[at];
    if (is_free(node, step) || node.results[0].elements() == 0) {
      is_cold[node.results[0].buffer] = node.name == "_to_copy" && is_cold[node.at("self").buffer];
      continue;
    }
    Work& work = kernels.emplace_back();
    const Rule rule = rule_of(node);
    for (const Operand& operand : node.operands) {
      const double bytes = stored_bytes(operand.value, step.of(node, operand).content) *
                           share_read(node, operand, 1, Estimate::kExpected, chip.peaks.least_read_bytes);
      work.read_bytes += bytes;
      if (is_cold[operand.value.buffer] && read.add(operand.value)) work.cold_bytes += bytes;
    }
    for (const Value& result : node.results) {
      work.written_bytes += stored_bytes(result, &result == node.results.data() ? step.result : Content{});
    }
    work.vector_steps = steps_of(node, step, rule.needs_float32);
    work.irregular_elements = irregular_elements(node);
    Seen loaded;
    if (const auto product = product_of(node))
      add_product(*product, factor_bytes(node, step, *product), 1, chip, loaded, work);
  }
  return kernels;
}

}  // namespace cairn::limits
