#include "chip/footprint.h"

#include <algorithm>
#include <array>

namespace cairn::limits {
namespace {

/// The search for a common element doubles with each axis.
constexpr std::size_t kMostAxesCompared = 8;

}  // namespace

Footprint::Footprint(const Value& value)
    : element_bytes_(static_cast<std::int64_t>(element_bytes(value.dtype))), offset_(value.offset) {
  if (value.elements() == 0) {
    axes_ = {{1, 0}};
    return;
  }
  std::vector<Axis> given;
  for (std::size_t at = 0; at < value.shape.size(); ++at) {
    if (value.shape[at] > 1 && value.strides[at] > 0) given.push_back({value.strides[at], value.shape[at]});
  }
  std::ranges::sort(given);
  for (const Axis& axis : given) {
    Axis* inner = axes_.empty() ? nullptr : &axes_.back();
    if (inner != nullptr && axis.stride % inner->stride == 0 && axis.stride <= inner->stride * inner->size) {
      inner->size += (axis.size - 1) * (axis.stride / inner->stride);
    } else if (axis.stride >= extent()) {
      axes_.push_back(axis);
    }
  }
}

double Footprint::elements() const {
  double count = 1;
  for (const Axis& axis : axes_) count *= static_cast<double>(axis.size);
  return count;
}

std::int64_t Footprint::extent() const {
  std::int64_t extent = 1;
  for (const Axis& axis : axes_) extent += (axis.size - 1) * axis.stride;
  return extent;
}

bool Footprint::meets(const Footprint& other, std::size_t axes, std::int64_t distance) const {
  if (axes == 0) return distance == 0;
  const Axis& axis = axes_[axes - 1];
  const std::int64_t below = (distance / axis.stride) - (distance % axis.stride < 0 ? 1 : 0);
  return std::ranges::any_of(std::array{below, below + 1}, [&](std::int64_t steps) {
    return steps < axis.size && -steps < other.axes_[axes - 1].size &&
           meets(other, axes - 1, distance - (steps * axis.stride));
  });
}

bool Footprint::is_apart_from(const Footprint& other) const {
  const auto ends_before = [](const Footprint& a, const Footprint& b) {
    return (a.offset_ + a.extent()) * a.element_bytes_ <= b.offset_ * b.element_bytes_;
  };
  if (ends_before(*this, other) || ends_before(other, *this)) return true;
  return element_bytes_ == other.element_bytes_ && axes_.size() <= kMostAxesCompared &&
         std::ranges::equal(axes_, other.axes_, {}, &Axis::stride, &Axis::stride) &&
         !meets(other, axes_.size(), other.offset_ - offset_);
}

}  // namespace cairn::limits
