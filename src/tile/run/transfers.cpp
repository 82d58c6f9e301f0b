#include "tile/run/transfers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/rounding.h"
#include "emu/check/wording.h"
#include "emu/core_parts.h"
#include "tile/run/loops.h"

namespace cairn::tile {
namespace {

using emu::Core;
using emu::Pipe;

constexpr std::size_t kFlagBytes = sizeof(std::int32_t);

const Tile* optional_operand(const Call& call, std::size_t index) {
  return index < call.operands.size() ? &call[index] : nullptr;
}

}  // namespace

void require_defined(const Call& call, const Tile& tile, const Tile* mask, const char* role) {
  if (!tile.undefined) [[likely]]
    return;
  const std::size_t count = std::max(tile.count(), mask != nullptr ? mask->count() : 1);
  const Lanes holds = mask != nullptr ? lanes_of(*mask, count, call.pool) : Lanes();
  for (std::size_t lane = 0; lane < count; ++lane) {
    if (tile.undefined.as<std::int32_t>()[lane % tile.count()] == 0) continue;
    if (holds && holds.as<std::int32_t>()[lane] == 0) continue;
    const emu::KernelCall& cause = emu::call_of(tile.origin.call);
    call.core.fault("uninitialized-read",
                    fmt::format("its {} comes from data that is undefined since {}", role,
                                emu::line_name(cause.file, cause.line, call.core.instruction().site.file)),
                    "Write that memory first, or give the load a mask and a value for the other elements.");
  }
}

void Transfers::prepare(const Step& step, const Call& call, const Tile* mask, const Shape& shape, Pipe pipe) {
  if (mask != nullptr) require_defined(call, *mask, nullptr, "mask");
  require_defined(call, call[0], mask, "address");
  for (const Tile* operand : call.operands) {
    const bool is_for_scalar_unit = operand == &call[0] || operand == mask || operand->type->is_scalar();
    pipes_.await(step, is_for_scalar_unit ? Pipe::kScalar : pipe, *operand);
  }
  pipes_.pay(step, call.operands, nullptr);
  route_.find(call[0], mask, shape, call.op == Op::kLoad, pool_);
}

void Transfers::report_stray(const Piece& piece, const emu::Allocation* allocation, bool is_write) {
  constexpr const char* kFix = "Check the offsets, and mask the elements that lie past the tensor's end.";
  const char* const verb = emu::verb_of(is_write);
  if (allocation == nullptr) core_.fault("out-of-bounds", fmt::format("{} memory outside every tensor", verb), kFix);
  const std::uint64_t offset = piece.address - allocation->begin;
  const std::uint64_t extent = piece.rows.extent();
  const std::uint64_t slack = core_.instruction().pipe == Pipe::kScalar ? emu::kBlockBytes : emu::kReadSlackBytes;
  const std::uint64_t limit =
      (core_.instruction().pipe == Pipe::kScalar ? allocation->bytes / slack * slack : allocation->bytes) + slack;
  const bool is_tolerated = !is_write && offset < limit && extent < limit - offset;
  if (is_tolerated && core_.repeats_warning("out-of-bounds")) return;
  const std::string message = fmt::format("{} {} in GM", verb, allocation->describe(piece.address, extent));
  is_tolerated ? core_.warn("out-of-bounds", message, kFix) : core_.fault("out-of-bounds", message, kFix);
}

std::byte* Transfers::begin(const Step& step, Pipe pipe, const Piece& piece, std::uintptr_t anchor) {
  Core::begin(step.name, pipe, step.site);
  emu::GlobalMemory& memory = core_.parts().memory;
  emu::Allocation* allocation = memory.find(anchor);
  if (allocation == nullptr) allocation = memory.find(piece.address);
  const bool is_write = pipe == Pipe::kMte3;
  if (allocation == nullptr || !allocation->holds(piece.address, piece.rows.extent())) [[unlikely]] {
    report_stray(piece, allocation, is_write);
  }
  std::byte* const data = core_.access(*allocation, piece.address, piece.rows, is_write);
  if (is_write && trial_ != nullptr) trial_->keep(*allocation);
  return data;
}

Lanes Transfers::packed(const Lanes& lanes, std::size_t bytes_each) {
  if (route_.is_in_order()) return lanes;
  Lanes in_order = pool_.take(route_.packed_count(), bytes_each);
  route_.pack(in_order.as(), lanes.as(), bytes_each);
  return in_order;
}

Lanes Transfers::packed(const Tile& values, std::size_t count) {
  return packed(lanes_of(values, count, pool_), lane_bytes(*values.type));
}

Lanes Transfers::unpacked(const Lanes& packed, const Tile* background, std::size_t count, std::size_t bytes_each) {
  if (route_.is_in_order()) return packed;
  Lanes lanes = pool_.take(count, bytes_each);
  if (route_.is_whole()) {
    // Nothing of the background would be left.
  } else if (background == nullptr || background->form == Form::kUniform) {
    fill_lanes(lanes.as(), count, bytes_each, background != nullptr ? background->base : 0);
  } else {
    std::memcpy(lanes.as(), lanes_of(*background, pool_).as(), count * bytes_each);
  }
  route_.unpack(lanes.as(), packed.as(), bytes_each);
  return lanes;
}

void Transfers::note_undefined_reads(std::size_t first_lane, Lanes& flags, Tile& result) {
  if (trial_ != nullptr || !core_.is_checked()) return;
  const emu::Access& source = core_.instruction().accesses.back();
  const std::uint64_t element = element_bytes(result.type->element);
  for (const auto& [row, bytes, origin] : core_.parts().checker.global.find_undefined(source)) {
    if (!flags) {
      flags = pool_.take(route_.packed_count(), kFlagBytes);
      fill_lanes(flags.as(), route_.packed_count(), kFlagBytes, 0);
    }
    std::int32_t* const first = flags.as<std::int32_t>() + first_lane + row * source.footprint.run_bytes / element;
    std::fill(first + bytes.begin / element, first + ceil_div(bytes.end, element), 1);
    result.origin = std::max(result.origin, origin);
  }
}

void Transfers::note_undefined_padding(const Call& call, const Lanes& flags, Tile& result) {
  const Tile* const other = optional_operand(call, 2);
  const bool is_other_undefined = other != nullptr && other->undefined;
  const bool pads_undefined = !route_.is_whole() && trial_ == nullptr &&
                              (other != nullptr ? is_other_undefined : call.attributes.pads_undefined);
  if (!flags && !pads_undefined) return;
  const Type mask_type{DType::kBool, false, is_other_undefined ? other->shape() : Shape()};
  Tile background{.type = &mask_type, .base = pads_undefined ? 1 : 0};
  if (is_other_undefined) background.set_lanes(other->undefined);
  const Type flag_type{DType::kBool};
  const Lanes read = flags ? flags : lanes_of(Tile{&flag_type}, route_.packed_count(), pool_);
  result.undefined = unpacked(read, &background, result.count(), kFlagBytes);
  if (flags) return;
  result.origin =
      is_other_undefined ? other->origin : core_.parts().checker.definedness.origin_here(emu::Cause::kRandomPadding);
}

void Transfers::load(const Step& step, const Call& call, Tile& result) {
  const Pipe pipe = result.type->is_scalar() ? Pipe::kScalar : Pipe::kMte2;
  prepare(step, call, optional_operand(call, 1), result.shape(), pipe);
  const DType type = result.type->element;
  const std::size_t bytes_each = lane_bytes(*result.type);
  const Lanes read = pool_.take(route_.packed_count(), bytes_each);
  Lanes flags;
  std::size_t lane = 0;
  for (const Piece& piece : route_.pieces()) {
    const std::byte* row = begin(step, pipe, piece, call[0].anchor);
    note_undefined_reads(lane, flags, result);
    const std::size_t count = piece.rows.run_bytes / element_bytes(type);
    for (std::uint32_t done = 0; done < piece.rows.runs; ++done, row += piece.rows.run_stride_bytes, lane += count) {
      widen_elements(read.as() + lane * bytes_each, row, count, type);
    }
    core_.issue(pipe == Pipe::kScalar ? emu::Operation::kScalar : emu::Operation::kCopy);
  }
  const Tile poison{.type = result.type, .base = result.type->is_mask() ? 0 : -1};
  const Tile* other = optional_operand(call, 2);
  if (other == nullptr && call.attributes.pads_undefined) other = &poison;
  result.set_lanes(unpacked(read, other, result.count(), bytes_each));
  if (pipe != Pipe::kScalar) pipes_.deliver(pipe, result);
  core_.blame(step.name, step.site);
  note_undefined_padding(call, flags, result);
}

void Transfers::note_undefined_writes(const Piece& piece, const std::int32_t* flags, const Tile& values) {
  const std::uint64_t element = element_bytes(values.type->element);
  for (std::uint32_t row = 0; row < piece.rows.runs; ++row) {
    for (std::uint64_t at = 0; at < piece.rows.run_bytes; at += element) {
      const std::uint64_t first = row * piece.rows.run_stride_bytes + at;
      if (*flags++ != 0) core_.parts().checker.global.store_undefined({first, first + element}, values.origin);
    }
  }
}

void Transfers::write_pieces(const Step& step, const Call& call, const Shape& shape, const emu::AtomicMode* deferred) {
  const Tile& values = call[1];
  const std::size_t count = count_elements(shape);
  const std::size_t element = element_bytes(values.type->element);
  Lanes elements = packed(values, count);
  if (element < lane_bytes(*values.type)) {
    const Lanes wide = std::exchange(elements, pool_.take(route_.packed_count(), lane_bytes(*values.type)));
    narrow_lanes(elements.as(), wide.as(), route_.packed_count(), values.type->element);
  }
  Lanes flags;
  if (values.undefined) {
    const Type mask_type{DType::kBool, false, values.shape()};
    Tile mask{&mask_type};
    mask.set_lanes(values.undefined);
    flags = packed(mask, count);
  }

  emu::CoreParts& parts = core_.parts();
  const std::byte* from = elements.as();
  for (const Piece& piece : route_.pieces()) {
    const emu::Footprint& rows = piece.rows;
    if (deferred != nullptr) parts.block.atomic_mode = *deferred;
    std::byte* to = begin(step, Pipe::kMte3, piece, call[0].anchor);
    parts.block.atomic_mode = {};
    if (deferred == nullptr && core_.is_checked()) {
      parts.checker.global.before_store(from, rows.run_bytes, core_.instruction().accesses.back());
    }
    if (flags) note_undefined_writes(piece, flags.as<std::int32_t>() + (from - elements.as()) / element, values);
    for (std::uint32_t row = 0; row < rows.runs; ++row, to += rows.run_stride_bytes, from += rows.run_bytes) {
      deferred != nullptr ? parts.atomics.add(*deferred, to, from, rows.run_bytes)
                          : void(std::memcpy(to, from, rows.run_bytes));
    }
    core_.issue(emu::Operation::kCopy);
    if (parts.atomics.bytes() >= emu::CoreParts::kEpochPendingBytes) parts.pause();
  }
}

void Transfers::store(const Step& step, const Call& call) {
  prepare(step, call, optional_operand(call, 2), call[0].shape(), Pipe::kMte3);
  write_pieces(step, call, call[0].shape(), nullptr);
}

}  // namespace cairn::tile
