// A value while a kernel runs. Indices and masks mostly stay formulas, which cost the same whatever their size.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "emu/check/calls.h"
#include "tile/ir.h"
#include "tile/run/lanes.h"

namespace cairn::emu {
class Core;
}

namespace cairn::tile {

/// One number for each axis.
using Steps = std::array<std::int64_t, kMaxRank>;

/// The indices [begin, end) along an axis.
struct Interval {
  std::int32_t begin;
  std::int32_t end;
};

enum class Form : std::uint8_t {
  kUniform,  ///< Every element is `base`. A scalar has this form.
  kAffine,   ///< Integers or pointers: `base`, and each index times its axis's step. No element has wrapped.
  kBox,      ///< A mask that holds inside `box`, which is not empty.
  kDense,
};

struct Tile {
  const Type* type = nullptr;
  Form form = Form::kUniform;
  emu::Pipe maker = emu::Pipe::kScalar;  ///< With `ticket`: the instruction that a user of the tile must wait for.
  std::uint32_t ticket = 0;
  std::int64_t base = 0;      ///< An integer's value, an address, or a float32's bits.
  std::uintptr_t anchor = 0;  ///< Of pointers: the argument that they all come from, or 0.
  union {
    Steps steps{};  ///< 0 where the size is 1.
    std::array<Interval, kMaxRank> box;
  };
  mutable Lanes lanes;  ///< In row-major order. The other forms fill them in when they are first needed.
  Lanes undefined;      ///< A mask, if any element is undefined.
  emu::Origin origin;   ///< Of those elements.

  [[nodiscard]] const Shape& shape() const { return type->shape; }
  [[nodiscard]] std::size_t count() const { return count_elements(type->shape); }
  [[nodiscard]] bool is_formula() const { return form == Form::kUniform || form == Form::kAffine; }
  [[nodiscard]] std::int64_t step(std::size_t axis) const { return form == Form::kAffine ? steps[axis] : 0; }

  void set_uniform(std::int64_t value) {
    form = Form::kUniform;
    base = value;
  }
  /// A tile of one element becomes uniform.
  void set_lanes(Lanes filled);
  void release() {
    lanes = {};
    undefined = {};
  }
};

[[nodiscard]] inline std::int64_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
[[nodiscard]] inline float float_of(std::int64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

/// One lane, as Tile::base holds it, and back.
[[nodiscard]] std::int64_t read_lane(const Type& type, const std::byte* lanes, std::size_t index);
void fill_lanes(std::byte* lanes, std::size_t count, std::size_t bytes_each, std::int64_t value);

/// The tile's elements, whatever its form.
[[nodiscard]] const Lanes& lanes_of(const Tile& tile, LanePool& pool);
/// The same, with a scalar repeated `count` times.
[[nodiscard]] Lanes lanes_of(const Tile& tile, std::size_t count, LanePool& pool);

/// One operation on tiles. The result comes with its type, and with no lanes.
struct Call {
  Op op;
  const Attributes& attributes;
  std::span<const Tile* const> operands;
  LanePool& pool;
  emu::Core& core;  ///< For its findings.

  [[nodiscard]] const Tile& operator[](std::size_t index) const { return *operands[index]; }
  template <class T = std::byte>
  [[nodiscard]] const T* lanes(std::size_t index) const {
    return lanes_of(*operands[index], pool).as<T>();
  }
};

/// The sizes before, along and after an axis.
struct AxisSplit {
  AxisSplit(const Shape& shape, std::size_t axis) : along(shape[axis]) {
    for (std::size_t other = 0; other < shape.size(); ++other) {
      if (other != axis) (other < axis ? outer : inner) *= shape[other];
    }
  }

  std::size_t outer = 1;
  std::size_t along;
  std::size_t inner = 1;
};

}  // namespace cairn::tile
