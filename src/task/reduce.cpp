#include "task/reduce.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>
#include <set>

namespace cairn::task {
namespace {

using Size = std::int64_t;

/// Axes up to this are channels, heads, windows and the like. They cost little and mean much.
constexpr Size kLargestKept = 16;
constexpr Size kLargestRatio = 16;
/// 512 bytes of a 16-bit type: the chip's unit of alignment.
constexpr Size kAlignedRow = 256;
/// 32 bytes of a 16-bit type: what a plain copy needs.
constexpr Size kAlignedBlock = 16;

/// How much of the relations between sizes a form keeps. Equal sizes stay equal in all of them.
enum class Caution : std::uint8_t {
  kFree,
  kKeepRatios,  ///< A size that is a small multiple of another stays so, and sizes keep their order.
  kOuterOnly,   ///< As kKeepRatios, but only the first input's first large axis shrinks, with what is tied to it.
};

struct Plan {
  Caution caution;
  double most_elements;  ///< For each tensor.
};

constexpr std::array<Plan, 4> kPlans = {
    {{Caution::kFree, 1e5}, {Caution::kKeepRatios, 1e5}, {Caution::kKeepRatios, 2e6}, {Caution::kOuterOnly, 1e5}}};

/// One distinct size above kLargestKept, wherever it occurs.
struct Axis {
  Size now = 0;
  Size least = 3;
  Size divisor = 1;
  bool innermost = false;
  bool stuck = false;
  Size leader = 0;  ///< The size that this is a fixed multiple of; itself if there is none.
};

void collect_integers(const Json& value, std::set<Size>& found) {
  if (value.is_number_integer() && value.get<Size>() > 1) found.insert(value.get<Size>());
  if (!value.is_structured()) return;
  for (const Json& item : value) collect_integers(item, found);
}

/// The number of places that the tensor could index, or 0 if it does not look like indices.
Size index_bound(const InputTensor& tensor) {
  const bool wide = tensor.type.dtype == DType::kInt32 || tensor.type.dtype == DType::kInt64;
  const ValueRange& range = tensor.range;
  const bool from_start = range.integer_low == 0 || range.integer_low == -1;
  return wide && from_start && range.integer_high >> 62 == 0 ? static_cast<Size>(range.integer_high) + 1 : 0;
}

class Reducer {
 public:
  Reducer(const Case& full, Plan plan) : full_(full), plan_(plan), tensors_(full.tensors()) {
    for (const InputTensor& tensor : tensors_) {
      for (const Size size : tensor.type.shape) {
        if (size <= kLargestKept) continue;
        Axis& axis = axes_.try_emplace(size, Axis{.now = size, .leader = size}).first->second;
        axis.innermost = axis.innermost || size == tensor.type.shape.back();
      }
    }
    respect_attrs();
    if (plan.caution != Caution::kFree) respect_other_sizes();
    if (plan.caution == Caution::kOuterOnly) hold_all_but_outer();
  }

  Case reduce() {
    // Rows give up their alignment to 512 bytes only if nothing else helps, and keep that to 32.
    for (const Size row_alignment : {kAlignedRow, kAlignedBlock}) {
      std::map<Size, Axis> before = axes_;
      for (const InputTensor& tensor : tensors_) {
        while (shrink_once(tensor.type.shape, row_alignment)) {
        }
      }
      for (auto& [size, axis] : axes_) axis.stuck = before[size].stuck;
    }
    if (plan_.caution == Caution::kKeepRatios) restore_order();
    Case small = full_;
    for (Input& input : small.inputs) {
      for (InputTensor& tensor : input.tensors) {
        for (Size& size : tensor.type.shape) size = reduced(size);
        if (const Size bound = index_bound(tensor); axes_.contains(bound)) {
          tensor.range.integer_high = reduced(bound) - 1;
          tensor.range.high = static_cast<double>(tensor.range.integer_high);
        }
      }
    }
    return small;
  }

 private:
  [[nodiscard]] Size reduced(Size size) const {
    const auto found = axes_.find(size);
    if (found == axes_.end()) return size;
    return axes_.at(found->second.leader).now * (size / found->second.leader);
  }

  /// An integer attr may count, index or divide any axis that it fits.
  void respect_attrs() {
    std::set<Size> values;
    collect_integers(full_.attrs, values);
    for (auto& [size, axis] : axes_) {
      for (const Size value : values) {
        if (value <= size) axis.least = std::max(axis.least, std::min(size, value + 1));
        if (size % value == 0) axis.divisor = std::lcm(axis.divisor, value);
      }
    }
  }

  void respect_other_sizes() {
    for (auto& [size, axis] : axes_) {
      axis.least = std::max(axis.least, kLargestKept + 1);
      for (const InputTensor& tensor : tensors_) {
        const Size bound = index_bound(tensor);
        if (bound <= size && !axes_.contains(bound)) axis.least = std::max(axis.least, bound);
        for (const Size small : tensor.type.shape) {
          if (small > 1 && small <= kLargestKept && size % small == 0) axis.divisor = std::lcm(axis.divisor, small);
        }
      }
      follow_a_factor(size, axis);
    }
  }

  /// Ties `axis` to the largest smaller size that divides it a few times, and hands its limits to their leader.
  void follow_a_factor(Size size, Axis& axis) {
    for (Size ratio = 2; ratio <= kLargestRatio; ++ratio) {
      if (size % ratio != 0 || !axes_.contains(size / ratio)) continue;
      axis.leader = axes_.at(size / ratio).leader;
      Axis& leader = axes_.at(axis.leader);
      const Size multiple = size / axis.leader;
      leader.innermost = leader.innermost || axis.innermost;
      leader.least = std::max(leader.least, (axis.least + multiple - 1) / multiple);
      leader.divisor = std::lcm(leader.divisor, axis.divisor / std::gcd(axis.divisor, multiple));
      return;
    }
  }

  void hold_all_but_outer() {
    for (auto& [size, axis] : axes_) axis.stuck = true;
    if (tensors_.empty()) return;
    const Shape& shape = tensors_.front().type.shape;
    const auto outer = std::ranges::find_if(shape, [](Size size) { return size > kLargestKept; });
    if (outer == shape.end()) return;
    // Its multiples follow it, while its factors keep their sizes.
    for (auto& [size, axis] : axes_) axis.leader = size % *outer == 0 && size / *outer <= kLargestRatio ? *outer : size;
    axes_.at(*outer).stuck = false;
  }

  /// The size nearest below `target` that leaves the same remainder as `size` for as large a power of two as fits.
  /// So an odd size stays odd, 2049 stays one past a tile, and 1023 stays one short of it.
  static Size similar_size(Size size, const Axis& axis, Size target, Size row_alignment) {
    const auto power = static_cast<Size>(std::bit_floor(static_cast<std::uint64_t>(target)));
    Size period = std::clamp<Size>(power / 2, 2, 2 * kAlignedRow);
    const Size alignment = size & -size;
    if (alignment < kAlignedRow && 2 * alignment <= target) period = std::max(period, 2 * alignment);
    if (axis.innermost) period = std::max(period, std::min(alignment, row_alignment));
    while (period > 2 && std::lcm(period, axis.divisor) > std::max(target, period)) period /= 2;
    period = std::lcm(period, axis.divisor);
    const Size below = size - (size - target + period - 1) / period * period;
    return below >= axis.least ? below : size - (size - axis.least) / period * period;
  }

  /// Shrinks one axis of a tensor that is too large. Rows are spared, since their length decides a kernel's path.
  bool shrink_once(const Shape& shape, Size row_alignment) {
    double elements = 1;
    double heaviest = 0;
    Size chosen = 0;
    for (const Size size : shape) {
      elements *= static_cast<double>(reduced(size));
      if (!axes_.contains(size)) continue;
      const Axis& axis = axes_.at(size);
      const double weight = static_cast<double>(reduced(size)) / (axis.innermost ? 8 : 1);
      if (axes_.at(axis.leader).stuck || weight <= heaviest) continue;
      heaviest = weight;
      chosen = axis.leader;
    }
    if (elements <= plan_.most_elements || chosen == 0) return false;
    shrink(chosen, plan_.most_elements / elements, row_alignment);
    return true;
  }

  /// By about `factor`, but by no more than half at a time, so that axes take turns.
  void shrink(Size leader, double factor, Size row_alignment) {
    Axis& axis = axes_.at(leader);
    const auto target = static_cast<Size>(static_cast<double>(axis.now) * std::max(factor, 0.5));
    const Size next = similar_size(leader, axis, std::max<Size>(target, 1), row_alignment);
    axis.stuck = next >= axis.now;
    axis.now = std::min(axis.now, next);
  }

  /// A size that fitted inside another, as indices do inside their data, still does.
  void restore_order() {
    Size larger = 0;
    for (auto entry = axes_.rbegin(); entry != axes_.rend(); larger = entry->first, ++entry) {
      const auto& [size, axis] = *entry;
      while (larger != 0 && reduced(size) > reduced(larger) && !axes_.at(axis.leader).stuck) {
        shrink(axis.leader, static_cast<double>(reduced(larger)) / static_cast<double>(reduced(size)), kAlignedBlock);
      }
    }
  }

  const Case& full_;
  Plan plan_;
  std::vector<InputTensor> tensors_;
  std::map<Size, Axis> axes_;
};

}  // namespace

std::vector<Case> reduced_forms(const Case& full) {
  if (full.input_bytes() == 0) return {full};
  std::vector<Case> forms;
  for (const Plan& plan : kPlans) {
    Case form = Reducer(full, plan).reduce();
    const auto same_shapes = [&](const Case& other) {
      return std::ranges::equal(form.tensors(), other.tensors(), {}, &InputTensor::type, &InputTensor::type);
    };
    if (same_shapes(full) || std::ranges::any_of(forms, same_shapes)) continue;
    form.anchors = {};
    forms.push_back(std::move(form));
  }
  forms.push_back(full);
  return forms;
}

}  // namespace cairn::task
