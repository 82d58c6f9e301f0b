#include "chip/demand.h"

#include <algorithm>
#include <map>
#include <set>

#include "chip/footprint.h"

namespace cairn::limits {
namespace {

/// Comparing windows in pairs takes quadratic time. Those beyond this many add nothing to the least estimate.
constexpr std::size_t kMostWindowsCompared = 1024;

/// The parts of one buffer that later operators read.
class Wanted {
 public:
  void add(const Footprint& window, double share, Estimate estimate) {
    if (share * window.bytes() <= 0) return;
    const bool is_least = estimate == Estimate::kLeast;
    if (is_least && !shares_.contains(window) && !make_room(window, share)) return;
    double& held = shares_[window];
    const double raised = std::min(is_least ? std::max(held, share) : held + share, 1.0);
    bytes_ += (raised - held) * window.bytes();
    held = raised;
  }

  [[nodiscard]] double bytes() const { return bytes_; }

  /// True unless it is certain that nothing in `window` is wanted.
  [[nodiscard]] bool touches(const Footprint& window) const {
    return shares_.size() > kMostWindowsCompared ||
           std::ranges::any_of(shares_, [&](const auto& held) { return !held.first.is_apart_from(window); });
  }

  /// Leaves only what is certain to lie outside `window`.
  void remove(const Footprint& window) {
    std::erase_if(shares_, [&](const auto& held) {
      if (held.first.is_apart_from(window)) return false;
      bytes_ = std::max(bytes_ - (held.second * held.first.bytes()), 0.0);
      return true;
    });
  }

 private:
  /// Keeps the windows apart, so that their sum counts no byte twice: of those that may overlap, the larger side stays.
  bool make_room(const Footprint& window, double share) {
    if (shares_.size() >= kMostWindowsCompared) return false;
    double overlapping_bytes = 0;
    for (const auto& [held, held_share] : shares_) {
      overlapping_bytes += held.is_apart_from(window) ? 0 : held_share * held.bytes();
    }
    if (overlapping_bytes >= share * window.bytes()) return false;
    remove(window);
    return true;
  }

  std::map<Footprint, double> shares_;
  double bytes_ = 0;
};

}  // namespace

Demand find_demand(const Graph& graph, const Flow& flow, Estimate estimate, double least_read_bytes) {
  const bool is_least = estimate == Estimate::kLeast;
  const bool python_read_the_rest = graph.is_real_run && !is_least;
  std::vector<Wanted> wanted(graph.buffer_bytes.size());
  for (const Value& output : graph.outputs) wanted[output.buffer].add(Footprint(output), 1, estimate);

  // Takes the result out of what is wanted of earlier operators, where that is certain.
  const auto wanted_share = [&](const Value& result) {
    const Footprint window(result);
    const double buffer_bytes = graph.buffer_bytes[result.buffer];
    Wanted& later = wanted[result.buffer];
    const double bytes = std::min(later.bytes(), buffer_bytes);
    if (window.bytes() == 0 || !later.touches(window)) return 0.0;
    if (window.bytes() >= buffer_bytes) later = {};
    if (!is_least) return std::min(bytes / window.bytes(), 1.0);
    return std::max(1 - ((buffer_bytes - bytes) / window.bytes()), 0.0);
  };

  Demand demand{.node_shares = std::vector<double>(graph.nodes.size())};
  std::vector<double> overwritten_bytes(graph.buffer_bytes.size());
  for (std::size_t at = graph.nodes.size(); at-- > 0;) {
    const Node& node = graph.nodes[at];
    double& share = demand.node_shares[at];
    for (const Value& result : node.results) {
      // Parts of a buffer that are written twice: the earlier write may be dead.
      const Footprint window(result);
      const bool is_part = window.bytes() < graph.buffer_bytes[result.buffer];
      double& overwritten = overwritten_bytes[result.buffer];
      const double kept = is_least ? std::max(1 - (overwritten / std::max(window.bytes(), 1.0)), 0.0) : 1;
      share = std::max(share, wanted_share(result) * (is_part ? 1 : kept));
      overwritten = is_part ? overwritten + window.bytes() : 0;
    }
    if (share == 0 && python_read_the_rest) share = 1;
    const std::optional<Product> product = product_of(node);
    for (const Operand& operand : node.operands) {
      const double kept = flow.nodes[at].of(node, operand).kept_share;
      // At the least, what is wanted and what is kept overlap as little as they can.
      double needed = is_least ? std::max(share + kept - 1, 0.0) : share * kept;
      if (product && (&operand == product->left || &operand == product->right)) {
        const Content& other =
            flow.nodes[at].of(node, &operand == product->left ? *product->right : *product->left).content;
        needed = is_least ? std::max(needed + (other.dtype ? other.density : 0) - 1, 0.0) : needed * other.density;
      }
      wanted[operand.value.buffer].add(Footprint(operand.value),
                                       share_read(node, operand, needed, estimate, least_read_bytes), estimate);
    }
  }

  std::set<std::size_t> input_buffers;
  for (const Value& input : graph.inputs) input_buffers.insert(input.buffer);
  for (const std::size_t buffer : input_buffers) {
    double bytes = std::min(wanted[buffer].bytes(), graph.buffer_bytes[buffer]);
    if (bytes == 0 && python_read_the_rest) bytes = graph.buffer_bytes[buffer];
    demand.input_bytes += is_least ? std::max(bytes - overwritten_bytes[buffer], 0.0) : bytes;
  }
  return demand;
}

}  // namespace cairn::limits
