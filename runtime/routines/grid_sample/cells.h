// Turns points of a grid into the cells that they lie in, and the weights of those cells' corners. A point
// outside gets the nearest cell inside, of which it uses only the corners that its own cell would share.
#pragma once

#include "routines/staging/staging.h"

namespace cann_bench::pool {

enum class Padding : int64_t { kZeros, kBorder, kReflection };

struct CellPlan {
  int32_t axes;      ///< 2 or 3.
  int32_t sizes[3];  ///< In the order of the grid's coordinates: width, height, depth.
  int32_t sides;     ///< The corners along an axis: 1 for the nearest, or 2.
  Padding padding;
  bool aligns_corners;
  int32_t corners;
  int32_t round;  ///< How many points are located at once.
  int32_t step;   ///< If it is not 0, the corners of so many points stay together.

  HOST_AND_DEVICE bool is_stepped() const { return sides == 2 && step > 0; }
};

struct SamplePlan {
  uint64_t x, grid, y;
  DType x_dtype, grid_dtype, y_dtype;
  int64_t batch, channels, points, places;
  CellPlan cells;

  HOST_AND_DEVICE int32_t point_bytes() const { return cells.axes * bytes_of(grid_dtype); }
};

class Cells {
 public:
  HOST_AND_DEVICE static int32_t scratch_floats(const CellPlan& plan) { return 24 * plan.round; }

  __aicore__ inline Cells(Arena& arena, const CellPlan& plan)
      : origins(arena.take<int32_t>(plan.round)),
        plan_(plan),
        count_(plan.axes * plan.round),
        lasts_(arena.take<float>(count_)),
        by_axis_(arena.take<uint32_t>(count_)),
        by_step_(arena.take<uint32_t>(plan.is_stepped() ? plan.corners * plan.round : 1)) {}

  __aicore__ inline void prepare(const Floats& scratch) const {
    const int32_t round = plan_.round, step = plan_.step;
    for (int32_t axis = 0; axis < plan_.axes; ++axis) {
      AscendC::Duplicate(lasts_[axis * round], static_cast<float>(larger(plan_.sizes[axis] - plan_.sides, 0)), round);
    }
    const Term axis_terms[] = {{1, plan_.axes}, {round, 1 - count_}};
    fill_offsets(by_axis_, axis_terms, 2, count_, scratch);
    if (!plan_.is_stepped()) return;
    const Term step_terms[] = {{1, round},
                               {2, 1 - 2 * round},
                               {2 * step, 2 * round - step},
                               {plan_.corners * step, step - plan_.corners * round}};
    fill_offsets(by_step_, step_terms, 4, plan_.corners * round, scratch);
  }

  /// `grid` is [round, axes]. The results are [corners, round]; or with steps, [steps, the corners along depth and
  /// height, a step's points, the corners along the width]. A mask has all bits if its corner is used, and else none: a
  /// weight of 0 would not remove an infinity.
  __aicore__ inline void locate(const Floats& weights, const Floats& masks, const Bytes& grid, DType dtype,
                                const Floats& scratch) const {
    using namespace AscendC;
    const Floats shares = scratch, spare = scratch[2 * count_], corners = scratch[4 * count_];
    const Floats positions = scratch[6 * count_];
    const Bytes bits = scratch[7 * count_].ReinterpretCast<uint8_t>();
    Gather(positions, widened(grid, dtype, spare, count_), by_axis_, 0, count_);
    unnormalise(positions, spare);
    if (plan_.sides == 1) Cast(positions, positions, RoundMode::CAST_RINT, count_);
    Cast(corners, positions, RoundMode::CAST_FLOOR, count_);
    Maxs(corners, corners, 0.0F, count_);
    Min(corners, corners, lasts_, count_);
    find_origins(corners, spare.ReinterpretCast<int32_t>());
    Sub(shares, positions, corners, count_);
    to_shares(shares, spare, bits);

    const int32_t total = plan_.corners * plan_.round;
    multiply_shares(plan_.is_stepped() ? spare : weights, shares, positions);
    if (plan_.is_stepped()) Gather(weights, spare, by_step_, 0, total);
    Compare(bits, weights, weights, CMPMODE::EQ, total);
    Select(weights, bits, weights, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, total);
    Duplicate(masks.ReinterpretCast<int32_t>(), -1, total);
    Select(masks, bits, masks, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, total);
  }

  /// The flat place of each cell's first corner.
  Local<int32_t> origins;

 private:
  struct Term {
    int32_t divisor, factor;
  };

  /// Entry i is the offset in bytes of a float whose index is the sum of i / divisor * factor over the terms.
  __aicore__ inline static void fill_offsets(const Local<uint32_t>& table, const Term* terms, int32_t term_count,
                                             int32_t count, const Floats& scratch) {
    const Floats places = scratch, sums = scratch[count], part = scratch[2 * count];
    AscendC::CreateVecIndex(places, 0.5F, count);
    for (int32_t i = 0; i < term_count; ++i) {
      divide_down(part, places, terms[i].divisor, count);
      AscendC::Muls(i == 0 ? sums : part, part, static_cast<float>(4 * terms[i].factor), count);
      if (i > 0) AscendC::Add(sums, sums, part, count);
    }
    AscendC::Cast(table.ReinterpretCast<int32_t>(), sums, AscendC::RoundMode::CAST_RINT, count);
  }

  /// From [-1, 1] to elements. Wherever the corners are aligned, the mirrors are at -1 and 1.
  __aicore__ inline void unnormalise(const Floats& positions, const Floats& spare) const {
    using namespace AscendC;
    Adds(positions, positions, 1.0F, count_);
    if (plan_.padding == Padding::kReflection) {
      Muls(spare, positions, 0.25F, count_);
      Cast(spare, spare, RoundMode::CAST_RINT, count_);
      Muls(spare, spare, 4.0F, count_);
      Sub(positions, positions, spare, count_);
      Abs(positions, positions, count_);
    }
    for (int32_t axis = 0; axis < plan_.axes; ++axis) {
      const Floats part = positions[axis * plan_.round];
      Muls(part, part, 0.5F * static_cast<float>(plan_.sizes[axis] - (plan_.aligns_corners ? 1 : 0)), plan_.round);
    }
    if (!plan_.aligns_corners) Adds(positions, positions, -0.5F, count_);
    if (plan_.padding == Padding::kZeros) return;
    Maxs(positions, positions, 0.0F, count_);
    for (int32_t axis = 0; axis < plan_.axes; ++axis) {
      const Floats part = positions[axis * plan_.round];
      Mins(part, part, static_cast<float>(plan_.sizes[axis] - 1), plan_.round);
    }
  }

  /// From the distances to the first corner, to [sides, axes, round]. NaN marks the share of a corner that is not used.
  __aicore__ inline void to_shares(const Floats& shares, const Floats& spare, const Bytes& bits) const {
    using namespace AscendC;
    const int32_t all = plan_.sides * count_;
    if (plan_.sides == 1) {
      CompareScalar(bits, shares, 0.0F, CMPMODE::EQ, all);
    } else {
      Adds(shares[count_], shares, -1.0F, count_);
      for (int32_t axis = 0; axis < plan_.axes; ++axis) {
        if (plan_.sizes[axis] == 1) Duplicate(shares[count_ + axis * plan_.round], kNotANumber, plan_.round);
      }
      Cast(spare, shares, RoundMode::CAST_FLOOR, all);
      Adds(spare, spare, 0.5F, all);
      Abs(spare, spare, all);
      CompareScalar(bits, spare, 1.0F, CMPMODE::LT, all);  // The distance is in [-1, 1).
      Abs(shares, shares, all);
      Muls(shares, shares, -1.0F, all);
    }
    Adds(shares, shares, 1.0F, all);
    Select(shares, bits, shares, kNotANumber, SELMODE::VSEL_TENSOR_SCALAR_MODE, all);
  }

  __aicore__ inline void find_origins(const Floats& corners, const Local<int32_t>& spare) const {
    using namespace AscendC;
    const int32_t round = plan_.round;
    Cast(spare, corners, RoundMode::CAST_RINT, count_);
    for (int32_t axis = plan_.axes - 2; axis >= 0; --axis) {
      Muls(origins, axis == plan_.axes - 2 ? spare[(axis + 1) * round] : origins, plan_.sizes[axis], round);
      Add(origins, origins, spare[axis * round], round);
    }
  }

  /// `products` is [corners, round].
  __aicore__ inline void multiply_shares(const Floats& products, const Floats& shares, const Floats& spare) const {
    const int32_t round = plan_.round, sides = plan_.sides;
    for (int32_t corner = 0; corner < plan_.corners; corner += sides) {
      Floats outer = shares[corner / 2 % 2 * count_ + round];
      if (plan_.axes == 3) {
        AscendC::Mul(spare, outer, shares[corner / 4 * count_ + 2 * round], round);
        outer = spare;
      }
      for (int32_t side = 0; side < sides; ++side) {
        AscendC::Mul(products[(corner + side) * round], outer, shares[side * count_], round);
      }
    }
  }

  const CellPlan& plan_;
  int32_t count_;  ///< The coordinates of a round.
  Floats lasts_;   ///< For each of them, where the last cell on its axis starts.
  Local<uint32_t> by_axis_, by_step_;
};

}  // namespace cann_bench::pool
