#include "chip/operators.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>

#include "base/text.h"
#include "chip/footprint.h"

namespace cairn::limits {
namespace {

struct Group {
  std::string_view names;
  Rule rule;
};

constexpr bool kFloat32 = true;

// exp, log, sqrt and div take two steps, as in the vendor's table of peaks. The counts for sigmoid, gelu, mish,
// softmax, group norm, interpolation and gcd are those that the published limits imply. The rest are counted from
// the usual formula.
constexpr auto kGroups = std::to_array<Group>({
    {"empty empty_like empty_strided new_empty new_empty_strided zeros zeros_like new_zeros zero ones ones_like "
     "new_ones full full_like new_full fill scalar_tensor",
     {Family::kFill, 0}},
    {"arange linspace eye rand rand_like randn randn_like randint randperm uniform normal bernoulli",
     {Family::kSequence}},
    {"_to_copy clone copy lift_fresh_copy cat stack repeat flip roll constant_pad_nd reflection_pad1d reflection_pad2d "
     "reflection_pad3d replication_pad1d replication_pad2d replication_pad3d diag_embed pixel_shuffle pixel_unshuffle "
     "channel_shuffle",
     {Family::kCopy, 0}},
    {"masked_fill where tril triu", {Family::kPointwise}},
    {"exp exp2 log log2 log10 sqrt div hardtanh leaky_relu addcmul _prelu_kernel threshold", {Family::kPointwise, 2}},
    {"expm1 log1p addcdiv lerp floor_divide", {Family::kPointwise, 3}},
    {"nan_to_num", {Family::kPointwise, 0}},  // The cast to an integer, which mostly follows, does the same.
    {"hardsigmoid remainder fmod", {Family::kPointwise, 4}},
    {"hardswish pow elu celu", {Family::kPointwise, 5}},
    {"silu gelu softplus log_sigmoid_forward logaddexp", {Family::kPointwise, 6}},
    {"mish tanh", {Family::kPointwise, 7}},
    {"sigmoid", {Family::kPointwise, 8}},
    {"erf erfc sin cos tan asin acos atan atan2 sinh cosh asinh acosh atanh", {Family::kPointwise, 10}},
    {"gcd lcm", {Family::kPointwise, 100}},
    {"amax amin max min any all count_nonzero", {Family::kWhole}},
    {"argmax argmin aminmax", {Family::kWhole, 2}},
    {"sum nansum mean prod _adaptive_avg_pool2d _adaptive_avg_pool3d", {Family::kWhole, 1, kFloat32}},
    {"adaptive_max_pool2d adaptive_max_pool3d col2im", {Family::kWhole}},
    {"linalg_vector_norm norm", {Family::kWhole, 2, kFloat32}},
    {"var std var_mean std_mean mse_loss", {Family::kWhole, 3, kFloat32}},
    {"glu", {Family::kWhole, 4.5}},
    {"logsumexp _log_softmax _fused_rms_norm smooth_l1_loss huber_loss", {Family::kWhole, 5, kFloat32}},
    {"_softmax _safe_softmax native_group_norm native_layer_norm native_batch_norm _native_batch_norm_legit",
     {Family::kWhole, 7, kFloat32}},
    {"_native_batch_norm_legit_no_training", {Family::kWhole, 2, kFloat32}},
    {"cumsum cumprod", {Family::kWhole, 1, kFloat32, true}},
    {"cummax cummin nonzero bincount histc unique_consecutive", {Family::kWhole, 3, false, true}},
    {"topk kthvalue median", {Family::kWhole, 4, false, true}},
    {"sort _unique _unique2 unique_dim", {Family::kWhole, 1, false, true}},
    {"max_pool2d_with_indices max_pool3d_with_indices", {Family::kWindow}},
    {"avg_pool2d avg_pool3d", {Family::kWindow, 1, kFloat32}},
    {"im2col", {Family::kWindow, 0}},
    {"upsample_nearest1d upsample_nearest2d upsample_nearest3d _upsample_nearest_exact1d _upsample_nearest_exact2d "
     "_upsample_nearest_exact3d",
     {Family::kResample, 0}},
    {"upsample_linear1d upsample_bilinear2d upsample_trilinear3d upsample_bicubic2d",
     {Family::kResample, 2.75, kFloat32}},
    {"gather take masked_select index index_select embedding nll_loss_forward nll_loss2d_forward repeat_interleave "
     "searchsorted",
     {Family::kGather, 0, false, true}},
    {"_embedding_bag _embedding_bag_forward_only", {Family::kGather, 2, kFloat32, true}},
    {"grid_sampler_2d grid_sampler_3d", {Family::kGather, 3, false, true}},
    {"scatter scatter_add scatter_reduce index_put _index_put_impl index_add index_reduce index_copy index_fill "
     "masked_scatter",
     {Family::kScatter, 1, false, true}},
    {"mm bmm addmm baddbmm addbmm mv addmv dot _int_mm convolution convolution_backward", {Family::kProduct, 0}},
});

const Rule* listed_rule(const std::string& name) {
  static const std::map<std::string, Rule> rules = [] {
    std::map<std::string, Rule> all;
    for (const Group& group : kGroups) {
      for (const std::string& each : split(group.names, ' ')) all[each] = group.rule;
    }
    return all;
  }();
  const auto found = rules.find(name);
  return found == rules.end() ? nullptr : &found->second;
}

double ratio(double part, double whole) { return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0; }

bool is_set(const Node& node, const char* argument) {
  const auto found = node.arguments.find(argument);
  return found != node.arguments.end() && !found->is_null() && *found != false;
}

/// The axis of `value` that the argument `dim` names.
std::size_t named_axis(const Node& node, const Value& value) {
  const std::int64_t dim = node.per_axis("dim", 0, -1);
  return static_cast<std::size_t>(std::max<std::int64_t>(dim < 0 ? dim + std::ssize(value.shape) : dim, 0));
}

double largest_elements(const Node& node) {
  double most = 0;
  for (const Operand& operand : node.operands) most = std::max(most, operand.value.elements());
  for (const Value& result : node.results) most = std::max(most, result.elements());
  return most;
}

double pointwise_steps(const Node& node, double listed) {
  if (node.name == "div") {  // A divisor that is shared is inverted once.
    const Operand* divisor = node.find("other");
    return divisor == nullptr || Footprint(divisor->value).elements() < node.results[0].elements() ? 1 : listed;
  }
  if (node.name == "pow" && node.arguments.value("exponent", Json()).is_number()) {
    const double exponent = node.arguments["exponent"];
    if (exponent == 1 || exponent == 2 || exponent == 3) return exponent - 1;
    if (std::abs(exponent) == 0.5 || exponent == -1) return 2;
  }
  for (const char* name : {"mask", "condition"}) {  // A mask that is shared lets whole tiles pass, or none of them.
    const Operand* mask = node.find(name);
    if (mask != nullptr && Footprint(mask->value).elements() < node.results[0].elements()) return 0;
  }
  if (node.name == "clamp" && is_set(node, "min") && is_set(node, "max")) return 2;
  if (node.name == "gelu" && node.arguments.value("approximate", "") == "tanh") return 10;
  return listed;
}

/// The elements of its source that each result of a kResample or kGather operator mixes.
double taps(const Node& node) {
  const double axes = std::max(static_cast<double>(node.results[0].shape.size()) - 2, 0.0);
  const auto has = [&](const char* word) { return node.name.find(word) != std::string::npos; };
  constexpr std::array kTapsOfMode = {2.0, 1.0, 4.0};  // Linear, nearest, cubic.
  if (has("grid_sampler")) return std::pow(kTapsOfMode.at(node.per_axis("interpolation_mode", 0, 0)), axes);
  return has("upsample") && !has("nearest") ? std::pow(has("cubic") ? 4 : 2, axes) : 1;
}

/// How many neighbouring elements of the source one index brings.
double gathered_run(const Node& node) {
  const Value& source = node.operands.at(0).value;
  if (node.name == "index_select") return source.elements(named_axis(node, source) + 1);
  if (node.name.find("embedding") != std::string::npos) return source.elements(1);
  if (node.name == "index") return source.elements(node.arguments.at("indices").size());
  if (node.name != "gather") return 1;
  const Value& index = node.at("index");
  std::size_t shared = index.shape.size();
  while (shared > named_axis(node, source) + 1 && index.strides[shared - 1] == 0) --shared;
  return index.elements(shared);
}

double gathered_elements(const Node& node) {
  if (node.name.starts_with("nll_loss")) return node.at("target").elements();
  if (node.name.starts_with("_embedding_bag")) return node.at("indices").elements() * gathered_run(node);
  return node.results[0].elements() * taps(node);
}

double updated_elements(const Node& node) {
  double most = 0;
  for (const Operand& operand : node.operands) {
    if (operand.name != "self" && (operand.name != "src" || node.find("index") == nullptr)) {
      most = std::max(most, operand.value.elements());
    }
  }
  return most;
}

/// One axis of a sliding window: position p and tap t meet the element p * stride + t * dilation - padding.
struct Slide {
  double unpadded_share = 1;  ///< Of the pairs (p, t), those that meet an element.
  double touched_share = 1;   ///< Of the elements; never too high.
};

Slide slide(const Node& node, std::size_t axis, std::int64_t size, std::int64_t kernel, std::int64_t stride) {
  constexpr std::int64_t kLongestKernel = 1 << 20;
  const auto padding = static_cast<double>(node.per_axis("padding", axis, 0));
  const auto dilation = static_cast<double>(node.per_axis("dilation", axis, 1));
  const auto step = static_cast<double>(std::max<std::int64_t>(stride, 1));
  const auto last = static_cast<double>(size - 1);
  const double last_position = std::floor((last + (2 * padding) - (dilation * static_cast<double>(kernel - 1))) / step);
  double pairs = 0;
  double touched = 0;
  std::map<double, double> touched_by_phase;  // Taps of different phases never meet the same element.
  for (std::int64_t tap = 0; tap < std::min(kernel, kLongestKernel); ++tap) {
    const double shift = (static_cast<double>(tap) * dilation) - padding;
    const double count = std::max(
        std::min(last_position, std::floor((last - shift) / step)) - std::max(0.0, std::ceil(-shift / step)) + 1, 0.0);
    double& phase = touched_by_phase[shift - (std::floor(shift / step) * step)];
    pairs += count;
    touched += std::max(count - phase, 0.0);
    phase = std::max(phase, count);
  }
  return {ratio(pairs, (last_position + 1) * static_cast<double>(kernel)), ratio(touched, last + 1)};
}

/// Over the last axes of `image`.
Slide slide(const Node& node, const Value& image, const Shape& kernel) {
  Slide all;
  for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
    const std::int64_t size = image.shape.at(image.shape.size() - kernel.size() + axis);
    const Slide one = slide(node, axis, size, kernel[axis], node.per_axis("stride", axis, kernel[axis]));
    all = {all.unpadded_share * one.unpadded_share, all.touched_share * one.touched_share};
  }
  return all;
}

Shape kernel_of(const Node& node) {
  Shape kernel;
  if (const Operand* weight = node.find("weight")) {
    for (std::size_t axis = 2; axis < weight->value.shape.size(); ++axis) kernel.push_back(weight->value.shape[axis]);
    return kernel;
  }
  const std::size_t axes = node.name.find("3d") == std::string::npos ? 2 : 3;
  for (std::size_t axis = 0; axis < axes; ++axis) kernel.push_back(node.per_axis("kernel_size", axis, 1));
  return kernel;
}

/// The three products of a convolution and its gradients have the same multiplications, differently summed.
Product convolution_product(const Node& node) {
  const bool is_forward = node.name == "convolution";
  const Value& output = is_forward ? node.results[0] : node.at("grad_output");
  const Value& weight = node.at("weight");
  const bool is_transposed = is_set(node, "transposed");
  const Value& positions = is_transposed ? node.at("input") : output;
  const auto groups = static_cast<double>(std::max<std::int64_t>(node.per_axis("groups", 0, 1), 1));
  const Slide window = slide(node, is_transposed ? output : node.at("input"), kernel_of(node));
  Product product{.left = node.find("input"),
                  .right = node.find("weight"),
                  .batch = groups,
                  .m = positions.elements(0, 1) * positions.elements(2),
                  .n = weight.elements(0, 1) / groups,
                  .k = weight.elements(1),
                  .unpadded_share = window.unpadded_share,
                  .is_depthwise = is_forward && weight.elements(1, 2) == 1 && weight.elements(0, 1) == groups};
  if (is_transposed) {  // Each output sums over the channels, and over the taps of its own phase.
    const double multiplications = product.m * product.n * product.k;
    product.m = output.elements(0, 1) * output.elements(2);
    product.n = weight.elements(1, 2);
    product.k = multiplications / std::max(product.m * product.n, 1.0);
  }
  if (is_forward) return product;
  const Json& wanted = node.arguments.at("output_mask");
  product.batch *= (wanted.at(0) == true ? 1 : 0) + (wanted.at(1) == true ? 1 : 0);
  (wanted.at(1) == true ? product.right : product.left) = node.find("grad_output");
  if (wanted.at(1) == true) std::swap(product.m, product.k);
  return product;
}

double product_share_read(const Node& node, const Operand& operand, double result_share, Estimate estimate) {
  const Product product = *product_of(node);
  const bool is_factor = &operand == product.left || &operand == product.right;
  if (node.name == "convolution_backward" && !is_factor && operand.name != "grad_output") {
    return node.arguments.at("output_mask").at(0) == true && operand.name == "weight" ? result_share : 0;
  }
  if (estimate == Estimate::kExpected) {
    return is_factor ? result_share * (&operand == product.left ? product.n : product.m) : 1;
  }
  if (!node.name.starts_with("convolution")) {
    return is_factor || node.arguments.value("beta", 1.0) != 0 ? result_share : 0;
  }
  // Padding may be all that a tap, or a position, ever meets.
  if (operand.name != "input" || is_set(node, "transposed")) return result_share * product.unpadded_share;
  return result_share * slide(node, operand.value, kernel_of(node)).touched_share;
}

double scatter_share_read(const Node& node, const Operand& operand, Estimate estimate) {
  const double updates = updated_elements(node);
  const double updated_share = ratio(updates, Footprint(operand.value).elements());
  if (estimate == Estimate::kExpected) return operand.name == "self" ? 1 : updated_share;
  const bool accumulates = node.name.ends_with("_add") || is_set(node, "accumulate") ||
                           (is_set(node, "reduce") && node.arguments.value("include_self", true));
  if (accumulates) return operand.name == "self" ? 1 : updated_share;
  if (operand.name == "self") return node.name == "scatter" ? 1 - updated_share : 0;
  return operand.name == "index" || operand.name == "indices" ? 1 : 0;  // One update may overwrite all the others.
}

}  // namespace

Rule rule_of(const Node& node) {
  if (const Rule* listed = listed_rule(node.name)) {
    const bool is_binary_extreme = listed->family == Family::kWhole && node.find("other") != nullptr;
    return is_binary_extreme ? Rule{Family::kPointwise} : *listed;
  }
  return {node.is_pointwise ? Family::kPointwise : Family::kUnknown};
}

double vector_steps(const Node& node) {
  const Rule rule = rule_of(node);
  const double results = node.results[0].elements();
  switch (rule.family) {
    case Family::kPointwise:
      return results * pointwise_steps(node, rule.steps);
    case Family::kWindow:
      return results * rule.steps * Value{.shape = kernel_of(node)}.elements();
    case Family::kResample:
    case Family::kGather:
      return rule.steps * gathered_elements(node);
    case Family::kScatter:
      return updated_elements(node) * rule.steps;
    case Family::kProduct: {
      const Product product = *product_of(node);
      return product.is_depthwise ? product.flops() : 0;
    }
    default:
      break;
  }
  const double elements = largest_elements(node);
  if (node.name != "sort" && !node.name.starts_with("_unique") && node.name != "unique_dim") {
    return elements * rule.steps;
  }
  const Value& keys = node.at("self");
  const std::size_t axis = named_axis(node, keys);
  return elements * rule.steps *
         std::log2(std::max(node.name == "sort" ? keys.elements(axis, axis + 1) : elements, 1.0));
}

double irregular_elements(const Node& node) {
  const Rule rule = rule_of(node);
  if (!rule.is_irregular) return 0;
  if (rule.family == Family::kGather) return gathered_elements(node) / std::max(gathered_run(node), 1.0);
  if (rule.family != Family::kScatter || node.name.starts_with("scatter")) {
    return rule.family == Family::kScatter ? updated_elements(node) : largest_elements(node);
  }
  return node.operands.at(1).value.elements();  // A row for each index.
}

std::optional<Product> product_of(const Node& node) {
  if (rule_of(node).family != Family::kProduct) return std::nullopt;
  if (node.name.starts_with("convolution")) return convolution_product(node);
  const Operand& left = node.operands.at(node.operands.size() - 2);
  const Operand& right = node.operands.back();
  const std::size_t rank = left.value.shape.size();
  const std::size_t batch_axes = rank > 2 ? rank - 2 : 0;
  return Product{.left = &left,
                 .right = &right,
                 .batch = left.value.elements(0, batch_axes),
                 .m = left.value.elements(batch_axes, rank - 1),
                 .n = right.value.elements(batch_axes + 1),
                 .k = left.value.elements(rank - 1)};
}

double share_read(const Node& node, const Operand& operand, double result_share, Estimate estimate,
                  double least_read_bytes) {
  const bool is_least = estimate == Estimate::kLeast;
  const Family family = rule_of(node).family;
  const bool is_overwritten = operand.name == "out" || (node.name == "copy" && operand.name == "self");
  if (result_share == 0 || is_overwritten || family == Family::kFill || family == Family::kSequence) return 0;

  const double distinct = Footprint(operand.value).elements();
  const double results = node.results[0].elements();
  const bool is_source = &operand == node.operands.data();
  const auto scattered = [&] {
    const double run = std::max(gathered_run(node), 1.0);
    const double least_run = least_read_bytes / static_cast<double>(element_bytes(operand.value.dtype));
    return ratio(result_share * gathered_elements(node) * std::max(least_run / run, 1.0), distinct);
  };
  switch (family) {
    case Family::kCopy:
    case Family::kPointwise:
      // What is left of the results may be the padding, or the other pieces of a concatenation.
      if (is_least && family == Family::kCopy && operand.value.elements() != results) {
        return std::min(1 - ratio((1 - result_share) * results, distinct), ratio(results, distinct));
      }
      return is_least ? result_share : ratio(result_share * results, distinct);
    case Family::kWindow:
      return is_least ? result_share * slide(node, operand.value, kernel_of(node)).touched_share : 1;
    case Family::kResample: {
      double share = result_share;
      for (std::size_t axis = 0; axis < operand.value.shape.size(); ++axis) {
        share *= ratio(node.results[0].elements(axis, axis + 1), operand.value.elements(axis, axis + 1));
      }
      return is_least ? share : scattered();
    }
    case Family::kGather:
      if (is_least) return is_source || operand.name == "weight" ? 0 : result_share;  // The indices may all be equal.
      return is_source ? scattered() : 1;
    case Family::kScatter:
      return is_least && result_share < 1 ? 0 : scatter_share_read(node, operand, estimate);
    case Family::kProduct:
      return std::min(product_share_read(node, operand, result_share, estimate), 1.0);
    case Family::kWhole:
      return is_least ? (operand.value.shape == node.operands[0].value.shape ? result_share : 0) : 1;
    default:
      return is_least ? 0 : 1;
  }
}

}  // namespace cairn::limits
