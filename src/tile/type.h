// The types of the tile IR.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tensor/dtype.h"

namespace cairn::tile {

inline constexpr std::size_t kMaxRank = 8;

/// Empty for a scalar.
using Shape = std::vector<std::int64_t>;

/// Saturates, far above any size that the rules allow.
[[nodiscard]] std::int64_t count_elements(const Shape& shape);

struct Type {
  DType element = DType::kFloat32;  ///< Of a pointer: what it points to.
  bool is_pointer = false;
  Shape shape;

  bool operator==(const Type&) const = default;
  [[nodiscard]] bool is_scalar() const { return shape.empty(); }
  [[nodiscard]] bool is_float() const { return !is_pointer && is_floating(element); }
  /// With i1.
  [[nodiscard]] bool is_integer() const { return !is_pointer && !is_floating(element); }
  [[nodiscard]] bool is_mask() const { return !is_pointer && element == DType::kBool; }
  [[nodiscard]] bool has_elements_of(const Type& other) const {
    return element == other.element && is_pointer == other.is_pointer;
  }
  /// What one element takes on the chip.
  [[nodiscard]] std::int64_t element_bytes() const {
    return is_pointer ? 8 : static_cast<std::int64_t>(cairn::element_bytes(element));
  }
  /// What a tile takes on the chip, with each row padded to whole blocks of 32 B.
  [[nodiscard]] std::int64_t buffer_bytes() const;
};

/// "f32", "i1".
[[nodiscard]] std::string_view element_name(DType element);
[[nodiscard]] std::optional<DType> element_named(std::string_view name);

/// "*f32[8, 16]".
[[nodiscard]] std::string to_string(const Type& type);

}  // namespace cairn::tile
