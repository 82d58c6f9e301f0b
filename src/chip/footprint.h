// Which elements of its buffer a value covers, whatever the order of its axes.
#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "chip/graph.h"

namespace cairn::limits {

class Footprint {
 public:
  /// Exact, unless axes overlap in an irregular way; it then holds a part of the value's elements.
  explicit Footprint(const Value& value);

  [[nodiscard]] double elements() const;
  [[nodiscard]] double bytes() const { return elements() * static_cast<double>(element_bytes_); }

  /// True only if it is certain that no byte lies in both.
  [[nodiscard]] bool is_apart_from(const Footprint& other) const;

  auto operator<=>(const Footprint&) const = default;

 private:
  struct Axis {
    std::int64_t stride;
    std::int64_t size;
    auto operator<=>(const Axis&) const = default;
  };

  [[nodiscard]] std::int64_t extent() const;
  /// Whether the innermost `axes` axes of the two meet when those of `other` start `distance` elements later.
  [[nodiscard]] bool meets(const Footprint& other, std::size_t axes, std::int64_t distance) const;

  std::int64_t element_bytes_;
  std::int64_t offset_;
  std::vector<Axis> axes_;  ///< Innermost first. Each stride is at least the extent of the axes inside it.
};

}  // namespace cairn::limits
