// DataCopy and DataCopyPad. Every form comes down to rows of bytes, at one stride in GM and another in UB or L1.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/rounding.h"
#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/types.h"
#include "emu/core_parts.h"
#include "emu/cube/copies.h"
#include "emu/cube/operands.h"
#include "emu/rows.h"

namespace cairn::sdk {
namespace {

using emu::Core;
using emu::Footprint;
using emu::kBlockBytes;

constexpr std::int64_t kMaxRows = 4095;
constexpr std::int64_t kMaxRowBytes = 2097151;
constexpr std::int64_t kMaxSliceRank = 8;
constexpr std::uint32_t kNzColumns = 16;
constexpr std::uint64_t kFillTileBytes = 65536;

struct Rows {
  std::uint32_t count = 1;
  std::uint64_t bytes = 0;
  std::uint64_t global_stride = 0;  ///< From start to start, in bytes.
  std::uint64_t local_stride = 0;
};

/// What a load puts around each row, to fill whole blocks.
struct Padding {
  std::uint32_t left_bytes = 0;
  std::uint32_t right_bytes = 0;
  std::optional<std::uint64_t> bits;  ///< Without them, the row's first element.
  bool is_random = false;
};

std::uint64_t whole_blocks(std::uint64_t bytes) { return round_up(bytes, kBlockBytes); }

Core& begin_copy(const char* name, const Transfer& transfer, Site site) {
  return Core::begin(name, transfer.is_store ? Pipe::kMte3 : Pipe::kMte2, site);
}

/// True if the copy is not for this core to make. A vector core has its cube core call `again` to fill a TSCM tensor.
template <class Again>
bool is_elsewhere(const char* name, const Transfer& transfer, Site site, const Again& again) {
  const LocalRef& local = transfer.local;
  if (local.memory == Memory::kUb) [[likely]]
    return Core::skips(CoreKind::kVector, name, site);
  if (local.memory == Memory::kNone) return false;
  if (static_cast<AscendC::TPosition>(local.position) == AscendC::TPosition::TSCM && !transfer.is_store &&
      Core::current().kind() == CoreKind::kVector) {
    emu::cube::send_to_cube_core(name, again, site);
    return true;
  }
  if (Core::skips(CoreKind::kCube, name, site)) return true;
  emu::cube::require_memory(begin_copy(name, transfer, site), local, transfer.is_store ? "src" : "dst",
                            {Memory::kUb, Memory::kL1});
  return false;
}

/// The same, for the forms that this chip has only for UB.
bool is_elsewhere(const char* name, const char* form, const Transfer& transfer, Site site) {
  if (transfer.local.memory != Memory::kL1) return is_elsewhere(name, transfer, site, [] {});
  if (Core::skips(CoreKind::kCube, name, site)) return true;
  begin_copy(name, transfer, site).unsupported(fmt::format("{} between GM and L1", form));
}

/// Repeats `element` over `bytes`, doubling what is done each time.
void repeat_element(std::byte* to, std::uint64_t bytes, const void* element, std::uint64_t element_bytes) {
  std::memcpy(to, element, std::min(bytes, element_bytes));
  for (std::uint64_t done = element_bytes; done < bytes; done *= 2) {
    std::memcpy(to + done, to, std::min(done, bytes - done));
  }
}

void follow_load(Core& core, const Rows& rows, const Padding& padding) {
  emu::Checker& checker = core.parts().checker;
  const emu::Access& to = core.instruction().accesses.front();
  checker.global.before_load(core.instruction().accesses.back(), to.address + padding.left_bytes, rows.local_stride);
  for (std::uint64_t row = 0, at = to.address; padding.is_random && row < rows.count; ++row, at += rows.local_stride) {
    const emu::Origin origin = checker.definedness.origin_here(emu::Cause::kRandomPadding);
    checker.definedness.spoil({at, at + padding.left_bytes}, origin);
    checker.definedness.spoil({at + padding.left_bytes + rows.bytes, at + to.footprint.run_bytes}, origin);
  }
}

void load(Core& core, const Transfer& transfer, const Rows& rows, const Padding& padding) {
  const std::uint64_t data_end = padding.left_bytes + rows.bytes;
  const std::uint64_t padded = whole_blocks(data_end + padding.right_bytes);
  const Footprint written{padded, rows.count, rows.local_stride};
  std::byte* to = transfer.local.memory == Memory::kL1 ? emu::cube::write(core, transfer.local, "dst", written).data
                                                       : core.write(transfer.local, "dst", written);
  const std::byte* from = core.read(transfer.global, "src", {rows.bytes, rows.count, rows.global_stride});
  if (core.is_checked()) follow_load(core, rows, padding);
  for (std::uint32_t row = 0; row < rows.count; ++row, to += rows.local_stride, from += rows.global_stride) {
    std::memcpy(to + padding.left_bytes, from, rows.bytes);
    if (padded == rows.bytes) continue;
    const void* element = padding.bits ? static_cast<const void*>(&*padding.bits) : from;
    const std::uint64_t element_bytes = std::min<std::uint64_t>(transfer.element_bytes, sizeof(std::uint64_t));
    repeat_element(to, padding.left_bytes, element, element_bytes);
    repeat_element(to + data_end, padded - data_end, element, element_bytes);
  }
}

void store(Core& core, const Transfer& transfer, const Rows& rows) {
  const Footprint read{rows.bytes, rows.count, rows.local_stride};
  const std::byte* const from = transfer.local.memory == Memory::kL1
                                    ? emu::cube::read(core, transfer.local, "src", read).data
                                    : core.read(transfer.local, "src", read);
  core.write(transfer.global, "dst", {rows.bytes, rows.count, rows.global_stride});
  emu::store_rows(core, from, rows.local_stride);
}

/// Does and issues the instruction that `core` has begun.
void move_rows(Core& core, const Transfer& transfer, const Rows& rows, const Padding& padding = {}) {
  if (rows.count > 0 && rows.bytes > 0) {
    transfer.is_store ? store(core, transfer, rows) : load(core, transfer, rows, padding);
  }
  core.issue(emu::Operation::kCopy);
}

/// One of the copies that a layout conversion or a slice is made of.
void move_part(Transfer transfer, std::uint64_t local_offset, std::uint64_t global_offset, const Rows& rows,
               Site site) {
  transfer.local.address += static_cast<std::int64_t>(local_offset);
  transfer.global.address += global_offset;
  move_rows(begin_copy("DataCopy", transfer, site), transfer, rows, {.bits = 0});
}

/// The bytes that DataCopy leaves out.
std::uint64_t dropped_tail(Core& core, std::uint64_t bytes) {
  const std::uint64_t lost = bytes % kBlockBytes;
  if (lost != 0 && !core.repeats_warning("unaligned-tail")) {
    core.warn("unaligned-tail",
              fmt::format("{} bytes are no multiple of 32, so the last {} are not copied", bytes, lost),
              "Use DataCopyPad between GM and UB; within UB, round the count up.");
  }
  return lost;
}

/// The kernel takes these bytes to be the source's, so a result that uses them is wrong.
void spoil_tail(Core& core, const LocalRef& to, std::uint64_t copied, std::uint64_t lost) {
  const std::uint64_t begin = to.address + copied;
  if (lost == 0 || !core.is_checked() || to.address < 0) return;
  const emu::Region& region = core.parts().local.region(to.memory);
  const std::uint64_t limit = std::min<std::uint64_t>(to.end, region.bytes);
  if (begin >= limit) return;
  emu::Definedness& definedness = core.parts().checker.definedness;
  definedness.spoil({region.base + begin, region.base + std::min(begin + lost, limit)},
                    definedness.origin_here(emu::Cause::kDroppedTail));
}

void move_shadow(Core& core, const emu::Access& from, const emu::Access& to) {
  emu::Definedness& definedness = core.parts().checker.definedness;
  const std::optional<emu::Origin> origin = definedness.undefined_source();
  if (!origin) return;
  emu::LocalShadow& shadow = definedness.shadow();
  std::byte* const bits =
      shadow.bits(std::max(from.address + from.footprint.extent(), to.address + to.footprint.extent()));
  for (std::uint32_t row = 0; row < to.footprint.runs; ++row) {
    const std::uint64_t at = to.address + row * to.footprint.run_stride_bytes;
    std::memmove(bits + at, bits + from.address + row * from.footprint.run_stride_bytes, to.footprint.run_bytes);
    shadow.refresh(at, at + to.footprint.run_bytes, *origin);
  }
  definedness.settle(true);
}

void move_within_ub(Core& core, const LocalRef& to, const LocalRef& from, const Footprint& written,
                    const Footprint& read) {
  const std::byte* source = core.read(from, "src", read);
  std::byte* target = core.write(to, "dst", written);
  if (const auto& operands = core.instruction().accesses; core.is_checked() && !operands.empty()) {
    move_shadow(core, operands.front(), operands.back());
  }
  for (std::uint32_t row = 0; row < read.runs && read.run_bytes > 0; ++row) {
    std::memmove(target + row * written.run_stride_bytes, source + row * read.run_stride_bytes, read.run_bytes);
  }
  const std::uint64_t repeats = ceil_div(read.run_bytes, emu::kRepeatBytes) * read.runs;
  core.issue(emu::VectorWork{VectorClass::kOneSource, 4, repeats});
}

bool is_table(const LocalRef& tensor) { return tensor.memory == Memory::kBias || tensor.memory == Memory::kFixpipe; }

/// True if a copy within a core is not for this kind. The source's memory tells.
bool is_elsewhere(const LocalRef& to, const LocalRef& from, Site site) {
  if (from.memory == Memory::kNone) return false;
  if (Core::skips(from.memory == Memory::kUb ? CoreKind::kVector : CoreKind::kCube, "DataCopy", site)) return true;
  const bool has_path =
      from.memory == Memory::kUb ? to.memory == Memory::kUb || to.memory == Memory::kL1 : is_table(to);
  if (has_path || to.memory == Memory::kNone) [[likely]]
    return false;
  Core& core = Core::begin("DataCopy", Pipe::kScalar, site);
  const std::string path = fmt::format("from {} to {}", memory_name(from.memory), memory_name(to.memory));
  if (to.memory == Memory::kUb || to.memory == Memory::kL0C || to.memory == Memory::kGm)
    core.unsupported("DataCopy " + path);
  core.fault("wrong-memory", "this form does not copy " + path, "LoadData fills L0A and L0B, and Fixpipe empties L0C.");
}

/// The offsets in bytes of a slice's bursts, in order.
std::vector<std::uint64_t> burst_offsets(Core& core, Slice slice, std::uint32_t rank, std::uint32_t element_bytes) {
  std::vector<std::uint64_t> offsets = {0};
  std::uint64_t pitch = element_bytes;
  for (std::uint32_t axis = 0; axis < rank; ++axis) {
    const AscendC::SliceInfo& info = slice.dimensions[axis];
    core.require_range("burstLen", info.burstLen, 1, axis == 0 ? UINT16_MAX : 1);
    core.require_range("endIndex", info.endIndex, info.startIndex, UINT32_MAX);
    const std::uint64_t step =
        (axis == 0 ? info.burstLen * kBlockBytes / element_bytes : 1) + std::uint64_t{info.stride};
    const std::uint64_t count = (info.endIndex - info.startIndex) / step + 1;
    core.require_range("the number of bursts", static_cast<std::int64_t>(count * offsets.size()), 1,
                       static_cast<std::int64_t>(core.chip().ub_bytes / kBlockBytes));
    std::vector<std::uint64_t> outer;
    for (std::uint64_t i = 0; i < count; ++i) {
      for (const std::uint64_t inner : offsets) outer.push_back((info.startIndex + i * step) * pitch + inner);
    }
    offsets = std::move(outer);
    pitch *= info.shapeValue != 0 ? info.shapeValue : slice.shape[axis];
  }
  return offsets;
}

}  // namespace

void copy_bytes(const Transfer& transfer, std::int64_t bytes, Site site) {
  if (is_elsewhere("DataCopy", transfer, site, [=] { copy_bytes(transfer, bytes, site); })) return;
  Core& core = begin_copy("DataCopy", transfer, site);
  core.require_count("the count in bytes", bytes, INT64_MAX);
  const std::uint64_t lost = dropped_tail(core, bytes);
  const std::uint64_t copied = bytes - lost;
  if (!transfer.is_store) {
    spoil_tail(core, transfer.local, copied, lost);
  } else if (lost != 0 && core.is_checked()) {
    core.parts().checker.global.drop_tail({transfer.global.address + copied, transfer.global.base}, lost);
  }
  move_rows(core, transfer, {1, copied});
}

void copy_blocks(const Transfer& transfer, const AscendC::DataCopyParams& blocks, Site site) {
  if (is_elsewhere("DataCopy", transfer, site, [=] { copy_blocks(transfer, blocks, site); })) return;
  Core& core = begin_copy("DataCopy", transfer, site);
  core.require_count("blockCount", blocks.blockCount, kMaxRows);
  const std::uint64_t bytes = blocks.blockLen * kBlockBytes;
  Rows rows{blocks.blockCount, bytes, bytes + blocks.srcStride * kBlockBytes, bytes + blocks.dstStride * kBlockBytes};
  if (transfer.is_store) std::swap(rows.global_stride, rows.local_stride);
  move_rows(core, transfer, rows);
}

void copy_padded(const Transfer& transfer, const AscendC::DataCopyExtParams& rows,
                 const AscendC::DataCopyPadParams& padding, Site site) {
  if (is_elsewhere("DataCopyPad", "DataCopyPad", transfer, site)) return;
  Core& core = begin_copy("DataCopyPad", transfer, site);
  core.require_count("blockCount", rows.blockCount, kMaxRows);
  core.require_count("blockLen", rows.blockLen, kMaxRowBytes);
  core.require_range("leftPadding", padding.leftPadding, 0, kBlockBytes / transfer.element_bytes);
  core.require_range("rightPadding", padding.rightPadding, 0, kBlockBytes / transfer.element_bytes);
  if (rows.blockLen % transfer.element_bytes != 0 && !core.repeats_warning("unaligned-length")) {
    core.warn("unaligned-length",
              fmt::format("blockLen is {} bytes, which is no whole number of elements", rows.blockLen),
              "Multiply the number of elements by their size.");
  }

  Padding around{padding.leftPadding * transfer.element_bytes, padding.rightPadding * transfer.element_bytes};
  std::optional<std::uint64_t>& pad_bits = core.parts().block.pad_bits;
  if (padding.isPad) pad_bits = padding.paddingValue;
  if (around.left_bytes + around.right_bytes > 0) {
    around.bits = pad_bits.value_or(~std::uint64_t{0});
    around.is_random = !pad_bits;
    if (padding.isPad && transfer.element_bytes == 8 && pad_bits != 0) {
      core.fault("parameter-range", "paddingValue must be 0 for a 64-bit type");
    }
  }

  const std::uint64_t global_gap = transfer.is_store ? rows.dstStride : rows.srcStride;
  const std::uint64_t local_gap = transfer.is_store ? rows.srcStride : rows.dstStride;
  const std::uint64_t padded = whole_blocks(around.left_bytes + rows.blockLen + around.right_bytes);
  move_rows(core, transfer,
            {rows.blockCount, rows.blockLen, rows.blockLen + global_gap, padded + local_gap * kBlockBytes}, around);
}

void copy_to_nz(const Transfer& transfer, const AscendC::Nd2NzParams& layout, Site site) {
  if (is_elsewhere("DataCopy", transfer, site, [=] { copy_to_nz(transfer, layout, site); })) return;
  if (transfer.local.memory == Memory::kL1) return emu::cube::copy_to_nz(transfer, layout, site);
  Core& core = begin_copy("DataCopy", transfer, site);
  core.require_range("ndNum", layout.ndNum, 0, kMaxRows);
  core.require_range("nValue", layout.nValue, 0, 16384);
  const std::uint64_t size = transfer.element_bytes;
  const std::uint64_t row_bytes = layout.dValue * size;
  for (std::uint64_t matrix = 0; matrix < layout.ndNum; ++matrix) {
    for (std::uint64_t column = 0; column < row_bytes; column += kBlockBytes) {
      const Rows rows{layout.nValue, std::min<std::uint64_t>(kBlockBytes, row_bytes - column), layout.srcDValue * size,
                      layout.dstNzNStride * kBlockBytes};
      move_part(transfer, matrix * layout.dstNzMatrixStride * size + column * layout.dstNzC0Stride,
                matrix * layout.srcNdMatrixStride * size + column, rows, site);
    }
  }
}

void copy_from_nz(const Transfer& transfer, const AscendC::Nz2NdParamsFull& layout, Site site) {
  if (is_elsewhere("DataCopy", "DataCopy with Nz2NdParamsFull", transfer, site)) return;
  Core& core = begin_copy("DataCopy", transfer, site);
  core.require_range("ndNum", layout.ndNum, 0, kMaxRows);
  core.require_range("nValue", layout.nValue, 1, 8192);
  core.require_range("dValue", layout.dValue, 1, 8192);
  if (layout.dValue % kNzColumns != 0) core.fault("parameter-range", "dValue must be a multiple of 16");
  const std::uint64_t size = transfer.element_bytes;
  const Rows rows{layout.nValue, kNzColumns * size, layout.dstDStride * size, kNzColumns * size};
  for (std::uint64_t matrix = 0; matrix < layout.ndNum; ++matrix) {
    for (std::uint64_t column = 0; column < layout.dValue; column += kNzColumns) {
      move_part(transfer,
                (matrix * layout.srcNdMatrixStride * kNzColumns * kNzColumns + column * layout.srcNStride) * size,
                (matrix * layout.dstNdMatrixStride + column) * size, rows, site);
    }
  }
}

void copy_slice(const Transfer& transfer, Slice local, Slice global, std::uint32_t rank, Site site) {
  if (is_elsewhere("DataCopy", "DataCopy with SliceInfo", transfer, site)) return;
  Core& core = begin_copy("DataCopy", transfer, site);
  core.require_range("dimValue", rank, 1, kMaxSliceRank);
  const std::vector<std::uint64_t> in_ub = burst_offsets(core, local, rank, transfer.element_bytes);
  const std::vector<std::uint64_t> in_gm = burst_offsets(core, global, rank, transfer.element_bytes);
  const std::uint32_t blocks = local.dimensions[0].burstLen;
  if (in_ub.size() != in_gm.size() || blocks != global.dimensions[0].burstLen) {
    core.fault("parameter-range", "the two slices differ in the number or the length of their bursts");
  }
  for (std::size_t i = 0; i < in_ub.size(); ++i)
    move_part(transfer, in_ub[i], in_gm[i], {1, blocks * kBlockBytes}, site);
}

void copy_local_bytes(const LocalRef& to, const LocalRef& from, std::int64_t bytes, Site site) {
  if (is_elsewhere(to, from, site)) return;
  Core& core = Core::begin("DataCopy", Pipe::kVector, site);
  core.require_count("the count in bytes", bytes, INT64_MAX);
  const std::uint64_t lost = dropped_tail(core, bytes);
  const Footprint run{bytes - lost};
  if (to.memory == Memory::kL1) return emu::cube::copy_ub_to_l1(to, from, run, run, site);
  spoil_tail(core, to, run.run_bytes, lost);
  if (is_table(to)) return emu::cube::copy_bytes_to_table(to, from, run.run_bytes, site);
  move_within_ub(core, to, from, run, run);
}

void copy_local_blocks(const LocalRef& to, const LocalRef& from, const AscendC::DataCopyParams& blocks, Site site) {
  if (is_elsewhere(to, from, site)) return;
  if (is_table(to)) return emu::cube::copy_to_table(to, from, blocks, false, site);
  Core& core = Core::begin("DataCopy", Pipe::kVector, site);
  core.require_count("blockCount", blocks.blockCount, kMaxRows);
  const std::uint64_t bytes = blocks.blockLen * kBlockBytes;
  const Footprint written{bytes, blocks.blockCount, bytes + blocks.dstStride * kBlockBytes};
  const Footprint read{bytes, blocks.blockCount, bytes + blocks.srcStride * kBlockBytes};
  if (to.memory == Memory::kL1) return emu::cube::copy_ub_to_l1(to, from, written, read, site);
  move_within_ub(core, to, from, written, read);
}

void require_plain_copy(bool is_plain, Site site) {
  if (!is_plain)
    Core::begin("DataCopy", Pipe::kScalar, site)
        .unsupported("DataCopy with padMode, an enhanced conversion, clipReluPre, eltWiseOp or reluPre above 1");
}

void set_pad_bits(std::uint64_t bits, Site site) {
  Core& core = Core::begin("SetPadValue", Pipe::kScalar, site);
  core.parts().block.pad_bits = bits;
  core.issue();
}

void fill_global(GlobalRef to, std::uint64_t count, std::uint64_t bits, std::uint32_t element_bytes, Site site) {
  if (Core::skips(CoreKind::kVector, "Fill", site)) return;
  Core& core = Core::begin("Fill", Pipe::kMte3, site);
  core.require_range("the count", static_cast<std::int64_t>(count), 0, std::int64_t{1} << 48);
  const std::uint64_t bytes = count * element_bytes;

  // It stores one tile of the value again and again, and waits for the last.
  std::vector<std::byte> tile(std::min(bytes, kFillTileBytes));
  if (bytes > 0) repeat_element(tile.data(), tile.size(), &bits, element_bytes);
  for (std::uint64_t done = 0; done < bytes; done += tile.size(), to.address += tile.size()) {
    const std::uint64_t part = std::min<std::uint64_t>(tile.size(), bytes - done);
    Core::begin("Fill", Pipe::kMte3, site).write(to, "dst", {part});
    emu::store_rows(core, tile.data(), 0);
    core.issue(emu::Operation::kCopy);
  }
  Core::begin("Fill", Pipe::kMte3, site).issue(emu::Operation::kBarrier);
}

}  // namespace cairn::sdk
