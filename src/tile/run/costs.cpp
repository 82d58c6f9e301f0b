#include "tile/run/costs.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/rounding.h"
#include "tile/rules.h"
#include "tile/run/tile.h"

namespace cairn::tile {
namespace {

using Kind = Cost::Kind;

constexpr double kCubeSide = 16;

/// The vector instructions that an operation becomes.
struct Expansion {
  VectorClass kind;
  std::uint32_t instructions;
};

Expansion expand(const Statement& statement, const Type& type) {
  using enum Op;
  const Op op = statement.op;
  switch (op) {
    case kExp:
    case kLog:
    case kSqrt:
      return {VectorClass::kExp, 1};
    case kExp2:
    case kExpm1:
    case kLog2:
    case kLog10:
    case kLog1p:
      return {VectorClass::kExp, 2};
    case kDiv:
      return {VectorClass::kDiv, type.is_float() ? 1U : 2U};
    case kRsqrt:
    case kRem:
      return {VectorClass::kDiv, 2};
    case kMin:
    case kMax:
      return {VectorClass::kTwoSource, type.is_float() && !statement.attributes.propagates_nan ? 5U : 1U};
    case kFma:
    case kSelect:
      return {VectorClass::kTwoSource, 2};
    case kPermute:
    case kFlip:
      return {VectorClass::kGatherBlock, 1};
    case kGather:
      return {VectorClass::kGather, 1};
    default:
      break;
  }
  if (op == Op::kCast || is_between(op, kFloor, kRound)) return {VectorClass::kCast, 1};
  const bool is_series = is_between(op, kPow, kBesselI0) && op != kCopysign;
  return {is_elementwise(op) ? VectorClass::kTwoSource : VectorClass::kOneSource, is_series ? 20U : 1U};
}

class Pricer {
 public:
  Pricer(const Plan& plan, const Statement& statement, const Chip& chip)
      : plan_(plan), kernel_(plan.kernel), statement_(statement), op_(statement.op), chip_(chip) {}

  [[nodiscard]] Cost price() const {
    if (op_ == Op::kDot) return price_dot();
    if (is_access(op_)) {
      const bool is_scattered = plan_.placement.is_scattered(kernel_, statement_.operands[0]);
      return is_scattered ? scalar_loop(count_elements(operand(0).shape), 1) : Cost();
    }
    if (!plan_.placement.is_vector_work(kernel_, statement_)) return price_scalar();
    const Type& widest = widest_type();
    const bool is_slow = !statement_.regions.empty() || op_ == Op::kHistogram ||
                         (!statement_.attributes.is_lowered && find_rule(Rules::installed().slow, kernel_, statement_));
    if (is_slow) return scalar_loop(count_elements(widest.shape), is_elementwise(op_) ? tile_operands() : 1);
    return op_ >= Op::kSort ? price_fold(widest) : price_vector(widest);
  }

 private:
  [[nodiscard]] const Type& operand(std::size_t index) const { return kernel_.type(statement_.operands[index]); }
  [[nodiscard]] const Type& result() const { return kernel_.type(statement_.results[0]); }
  [[nodiscard]] bool is_in_ub(ValueId value) const { return plan_.placement.homes[value] == Home::kUb; }
  [[nodiscard]] std::size_t tile_operands() const {
    return std::ranges::count_if(statement_.operands, [&](ValueId value) { return is_in_ub(value); });
  }

  /// Of the tiles that the instruction goes through from end to end.
  [[nodiscard]] const Type& widest_type() const {
    if (op_ == Op::kInsert) return operand(1);
    const Type* widest = &result();
    for (const ValueId value : statement_.operands) {
      const Type& type = kernel_.type(value);
      if (!is_rearrangement(op_) && type.buffer_bytes() > widest->buffer_bytes()) widest = &type;
    }
    return *widest;
  }

  [[nodiscard]] Cost price_scalar() const {
    const bool is_on_cube = !statement_.results.empty() && plan_.placement.homes[statement_.results[0]] == Home::kCube;
    if (is_on_cube || (!is_elementwise(op_) && !is_between(op_, Op::kFor, Op::kIf)) || op_ == Op::kBitcast) return {};
    Cost cost{Kind::kScalar, {kernel_.files[statement_.place.file].c_str(), statement_.place.line}};
    if (!is_elementwise(op_)) {
      cost.scalar.simple = cost.scalar.branches = 1;
    } else if (op_ == Op::kDiv || op_ == Op::kRem || op_ == Op::kSqrt) {
      cost.scalar.slow = 1;
    } else if (is_between(op_, Op::kPow, Op::kBesselI0)) {
      cost.scalar.library = 1;
    } else {
      (operand(0).is_float() || result().is_float() ? cost.scalar.floating : cost.scalar.simple) = 1;
    }
    return cost;
  }

  [[nodiscard]] Cost scalar_loop(std::int64_t elements, std::size_t reads) const {
    const double work = op_ == Op::kDiv || op_ == Op::kRem ? chip_.scalar_divide_cycles : chip_.scalar_simple_cycles;
    const double each = static_cast<double>(reads) * chip_.scalar_read_cycles + work + chip_.scalar_write_cycles;
    return {.kind = Kind::kScalarLoop, .cycles = static_cast<double>(elements) * each / vector_cores()};
  }

  /// How many share a tile.
  [[nodiscard]] int vector_cores() const { return plan_.placement.uses_cube ? 2 : 1; }

  [[nodiscard]] std::uint32_t float_bits() const {
    const Op op = statement_.attributes.kind.value_or(op_);
    const bool rounds = is_between(op, Op::kAdd, Op::kRem) || is_between(op, Op::kPow, Op::kBesselI0) ||
                        op == Op::kFma || op == Op::kDot;
    return rounds && operand(0).is_float() ? 8 * operand(0).element_bytes() : 0;
  }

  /// The vector unit computes with 8-bit types in 16 bits, and with bfloat16 in 32. Two casts go around that.
  [[nodiscard]] Cost vector_cost(const Type& type, Expansion expansion, double passes) const {
    const bool is_widened = (type.element == DType::kBFloat16 || type.element_bytes() == 1) && !type.is_mask() &&
                            op_ != Op::kCast && op_ > Op::kIota && !is_rearrangement(op_);
    const double bytes = static_cast<double>(type.buffer_bytes()) * (is_widened ? 2 : 1) / vector_cores();
    const std::uint32_t casts = is_widened ? 2 : 0;
    const auto repeats = static_cast<std::uint64_t>(std::ceil(bytes / emu::kRepeatBytes * (passes + casts)));
    const auto element_bytes = static_cast<std::uint32_t>(type.element_bytes() * (is_widened ? 2 : 1));
    const std::uint32_t instructions = expansion.instructions + casts;
    return {.kind = Kind::kVector,
            .vector = {expansion.kind, element_bytes, std::max<std::uint64_t>(repeats, instructions), instructions,
                       float_bits()}};
  }

  [[nodiscard]] Cost price_vector(const Type& type) const {
    const Expansion expansion = expand(statement_, type);
    return vector_cost(type, expansion, expansion.instructions);
  }

  [[nodiscard]] Cost price_fold(const Type& type) const {
    const AxisSplit split(operand(0).shape, statement_.attributes.axis);
    const auto halvings = static_cast<std::uint32_t>(std::max<int>(std::bit_width(split.along - 1), 1));
    if (op_ == Op::kSort) return vector_cost(type, {VectorClass::kGatherBlock, halvings}, halvings);
    if (op_ == Op::kScan)
      return vector_cost(type, {VectorClass::kTwoSource, static_cast<std::uint32_t>(split.along)}, 1);
    if (statement_.attributes.kind >= Op::kArgmax) return vector_cost(type, {VectorClass::kReduceRepeat, 2}, 1);
    if (split.inner > 1) return vector_cost(type, {VectorClass::kTwoSource, halvings}, 1);
    // Rows are halved down to one repeat, and each of those is then reduced across its lanes.
    const std::size_t row_repeats = ceil_div(split.along * type.element_bytes(), emu::kRepeatBytes);
    const auto instructions = static_cast<std::uint32_t>(std::bit_width(row_repeats - 1) + 1);
    Cost cost = vector_cost(type, {VectorClass::kTwoSource, instructions}, 1);
    const VectorClass last =
        statement_.attributes.kind == Op::kAdd ? VectorClass::kSumRepeat : VectorClass::kReduceRepeat;
    const double each = chip_.vector_repeat_cycles[static_cast<std::size_t>(last)].wide;
    cost.vector.repeats += static_cast<std::uint64_t>(static_cast<double>(split.outer) * each / vector_cores());
    return cost;
  }

  [[nodiscard]] Cost price_dot() const {
    const Peaks& peaks = chip_.peaks;
    const std::int64_t bytes = operand(0).element_bytes();
    const double float_depth = statement_.attributes.is_hf32 ? peaks.cube_depth_hf32 : peaks.cube_depth_32bit;
    const double depth = bytes == 1 ? peaks.cube_depth_8bit : bytes == 2 ? peaks.cube_depth_16bit : float_depth;
    const Shape& shape = result().shape;
    const auto steps = [](std::int64_t size, double step) { return std::ceil(static_cast<double>(size) / step); };
    const auto bytes_of = [](const Type& type) { return static_cast<double>(type.buffer_bytes()); };
    const double multiplying = steps(shape.size() == 3 ? shape[0] : 1, 1) * steps(shape[shape.size() - 2], kCubeSide) *
                               steps(shape.back(), kCubeSide) * steps(operand(0).shape.back(), depth);
    const double feeding =
        bytes_of(operand(0)) / peaks.l0a_bytes_per_cycle + bytes_of(operand(1)) / peaks.l0b_bytes_per_cycle;
    double cycles = chip_.vector_issue_cycles + std::max(multiplying, feeding);
    // What passes between the cube core and the vector cores goes through GM.
    const double latency = chip_.read_latency_cycles + chip_.write_latency_cycles;
    for (const ValueId value : {statement_.operands[0], statement_.operands[1], statement_.results[0]}) {
      if (is_in_ub(value))
        cycles += bytes_of(kernel_.type(value)) / vector_cores() / chip_.core_read_bytes_per_cycle + latency;
    }
    return {.kind = Kind::kCube, .vector = {.float_bits = float_bits()}, .cycles = cycles};
  }

  const Plan& plan_;
  const Kernel& kernel_;
  const Statement& statement_;
  Op op_;
  const Chip& chip_;
};

}  // namespace

Cost cost_of(const Plan& plan, const Statement& statement, const Chip& chip) {
  return Pricer(plan, statement, chip).price();
}

}  // namespace cairn::tile
