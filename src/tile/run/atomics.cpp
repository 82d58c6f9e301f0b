// `atomic` and `compare_exchange`. Their order never depends on the host's threads.
#include <cmath>
#include <optional>

#include "emu/core_parts.h"
#include "tile/run/integers.h"
#include "tile/run/loops.h"
#include "tile/run/transfers.h"

namespace cairn::tile {
namespace {

/// The mode of an atomic copy that does this, if the chip has one.
std::optional<emu::AtomicMode> find_copy_mode(Op kind, DType type) {
  using sdk::Atomic;
  using sdk::Element;
  constexpr auto kElements = std::to_array<std::pair<DType, Element>>({{DType::kInt8, Element::kInt8},
                                                                       {DType::kInt16, Element::kInt16},
                                                                       {DType::kInt32, Element::kInt32},
                                                                       {DType::kFloat16, Element::kHalf},
                                                                       {DType::kBFloat16, Element::kBFloat16},
                                                                       {DType::kFloat32, Element::kFloat}});
  const auto* const found = std::ranges::find(kElements, type, &std::pair<DType, Element>::first);
  if (found == kElements.end() || (kind != Op::kAdd && kind != Op::kMax && kind != Op::kMin)) return std::nullopt;
  return emu::AtomicMode{kind == Op::kAdd   ? Atomic::kAdd
                         : kind == Op::kMax ? Atomic::kMax
                                            : Atomic::kMin,
                         found->second};
}

/// The values are as Tile::base holds them.
std::int64_t combine(Op kind, const Type& type, std::int64_t old, std::int64_t value) {
  if (kind == Op::kExchange) return value;
  if (!type.is_float()) return compute_scalar(kind, IntegerFormat(type), old, value);
  const float a = float_of(old);
  const float b = float_of(value);
  if (kind != Op::kAdd) return (kind == Op::kMax ? a < b : b < a) || std::isnan(b) ? value : old;
  return bits_of(round_float(a + b, type.element));
}

}  // namespace

void Transfers::update_at_once(const Step& step, const Call& call, Tile& result) {
  const Type& type = *result.type;
  const bool compares = call.op == Op::kCompareExchange;
  const Lanes expected = compares ? packed(call[1], result.count()) : Lanes();
  const Lanes values = packed(call[compares ? 2 : 1], result.count());
  const Lanes olds = pool_.take(route_.packed_count(), lane_bytes(type));
  emu::CoreParts& parts = core_.parts();
  std::size_t lane = 0;
  bool has_changed = false;
  for (const Piece& piece : route_.pieces()) {
    parts.run_alone();
    parts.block.atomic_mode.operation = sdk::Atomic::kAdd;  // To the checker, all kinds are alike.
    std::byte* const first = begin(step, emu::Pipe::kMte3, piece, call[0].anchor);
    parts.block.atomic_mode = {};
    for (std::uint32_t row = 0; row < piece.rows.runs; ++row) {
      for (std::uint64_t at = 0; at < piece.rows.run_bytes; at += type.element_bytes(), ++lane) {
        std::byte* const place = first + row * piece.rows.run_stride_bytes + at;
        widen_elements(olds.as() + lane * lane_bytes(type), place, 1, type.element);
        const std::int64_t old = read_lane(type, olds.as(), lane);
        if (compares && old != read_lane(type, expected.as(), lane)) continue;
        const std::int64_t next =
            combine(call.attributes.kind.value_or(Op::kExchange), type, old, read_lane(type, values.as(), lane));
        narrow_lanes(place, reinterpret_cast<const std::byte*>(&next), 1, type.element);
        has_changed = has_changed || next != old;
      }
    }
    if (!has_changed) parts.checker.global.leave_unchanged();
    core_.issue(emu::Operation::kCopy);
  }
  result.set_lanes(unpacked(olds, nullptr, result.count(), lane_bytes(type)));
  if (!step.has_used_result) return;
  pipes_.deliver(emu::Pipe::kMte3, result);
  parts.checker.global.polls().read_atomically();
  if (!has_changed) parts.checker.global.polls().poll();
  parts.pause_if_due();
}

void Transfers::update(const Step& step, const Call& call, Tile& result) {
  const bool has_mask = call.op == Op::kAtomic && call.operands.size() == 3;
  prepare(step, call, has_mask ? &call[2] : nullptr, result.shape(), emu::Pipe::kMte3);
  const std::optional<emu::AtomicMode> mode =
      find_copy_mode(call.attributes.kind.value_or(Op::kExchange), result.type->element);
  if (mode && !step.has_used_result) return write_pieces(step, call, result.shape(), &*mode);
  update_at_once(step, call, result);
}

}  // namespace cairn::tile
