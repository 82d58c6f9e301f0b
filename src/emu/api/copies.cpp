// DataCopy and DataCopyPad. Every form comes down to rows of bytes, at one stride in GM and another in UB.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "cairn/ascendc/copy_calls.h"
#include "emu/core_parts.h"

namespace cairn::sdk {
namespace {

using emu::Core;
using emu::Footprint;
using emu::kBlockBytes;

constexpr std::int64_t kMaxRows = 4095;
constexpr std::int64_t kMaxRowBytes = 2097151;
constexpr std::int64_t kMaxSliceRank = 8;
constexpr std::uint32_t kNzColumns = 16;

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
};

std::uint64_t whole_blocks(std::uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

Core& begin_copy(const char* name, const Transfer& transfer, Site site) {
  return Core::begin(name, transfer.is_store ? Pipe::kMte3 : Pipe::kMte2, site);
}

/// Repeats `element` over `bytes`, doubling what is done each time.
void repeat_element(std::byte* to, std::uint64_t bytes, const void* element, std::uint64_t element_bytes) {
  std::memcpy(to, element, std::min(bytes, element_bytes));
  for (std::uint64_t done = element_bytes; done < bytes; done *= 2) {
    std::memcpy(to + done, to, std::min(done, bytes - done));
  }
}

void load(Core& core, const Transfer& transfer, const Rows& rows, const Padding& padding) {
  const std::uint64_t data_end = padding.left_bytes + rows.bytes;
  const std::uint64_t padded = whole_blocks(data_end + padding.right_bytes);
  std::byte* to = core.write(transfer.local, "dst", {padded, rows.count, rows.local_stride});
  const std::byte* from = core.read(transfer.global, "src", {rows.bytes, rows.count, rows.global_stride});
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
  const std::byte* from = core.read(transfer.local, "src", {rows.bytes, rows.count, rows.local_stride});
  std::byte* to = core.write(transfer.global, "dst", {rows.bytes, rows.count, rows.global_stride});
  emu::CoreParts& parts = core.parts();
  for (std::uint32_t row = 0; row < rows.count; ++row, to += rows.global_stride, from += rows.local_stride) {
    if (parts.block.atomic_mode.operation == Atomic::kNone) {
      std::memcpy(to, from, rows.bytes);
    } else {
      parts.atomics.add(parts.block.atomic_mode, to, from, rows.bytes);
    }
  }
  if (parts.atomics.bytes() >= emu::CoreParts::kEpochPendingBytes) parts.pause();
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

std::uint64_t round_down_to_blocks(Core& core, std::uint64_t bytes) {
  const std::uint64_t lost = bytes % kBlockBytes;
  if (lost != 0 && !core.repeats_warning("unaligned-tail")) {
    core.warn("unaligned-tail",
              fmt::format("{} bytes are no multiple of 32, so the last {} are not copied", bytes, lost),
              "Use DataCopyPad between GM and UB; within UB, round the count up.");
  }
  return bytes - lost;
}

void move_within_ub(Core& core, const LocalRef& to, const LocalRef& from, const Footprint& written,
                    const Footprint& read) {
  const std::byte* source = core.read(from, "src", read);
  std::byte* target = core.write(to, "dst", written);
  for (std::uint32_t row = 0; row < read.runs && read.run_bytes > 0; ++row) {
    std::memmove(target + row * written.run_stride_bytes, source + row * read.run_stride_bytes, read.run_bytes);
  }
  const std::uint64_t repeats = (read.run_bytes + emu::kRepeatBytes - 1) / emu::kRepeatBytes * read.runs;
  core.issue(emu::VectorWork{VectorClass::kOneSource, 4, repeats});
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
  Core& core = begin_copy("DataCopy", transfer, site);
  move_rows(core, transfer, {1, round_down_to_blocks(core, bytes)});
}

void copy_blocks(const Transfer& transfer, const AscendC::DataCopyParams& blocks, Site site) {
  Core& core = begin_copy("DataCopy", transfer, site);
  core.require_range("blockCount", blocks.blockCount, 0, kMaxRows);
  const std::uint64_t bytes = blocks.blockLen * kBlockBytes;
  Rows rows{blocks.blockCount, bytes, bytes + blocks.srcStride * kBlockBytes, bytes + blocks.dstStride * kBlockBytes};
  if (transfer.is_store) std::swap(rows.global_stride, rows.local_stride);
  move_rows(core, transfer, rows);
}

void copy_padded(const Transfer& transfer, const AscendC::DataCopyExtParams& rows,
                 const AscendC::DataCopyPadParams& padding, Site site) {
  Core& core = begin_copy("DataCopyPad", transfer, site);
  core.require_range("blockCount", rows.blockCount, 0, kMaxRows);
  core.require_range("blockLen", rows.blockLen, 0, kMaxRowBytes);
  core.require_range("leftPadding", padding.leftPadding, 0, kBlockBytes / transfer.element_bytes);
  core.require_range("rightPadding", padding.rightPadding, 0, kBlockBytes / transfer.element_bytes);
  if (rows.blockLen % transfer.element_bytes != 0 && !core.repeats_warning("unaligned-length")) {
    core.warn("unaligned-length",
              fmt::format("blockLen is {} bytes, which is no whole number of elements", rows.blockLen),
              "Multiply the number of elements by their size.");
  }

  Padding around{padding.leftPadding * transfer.element_bytes, padding.rightPadding * transfer.element_bytes};
  std::uint64_t& pad_bits = core.parts().block.pad_bits;
  if (padding.isPad) pad_bits = padding.paddingValue;
  if (around.left_bytes + around.right_bytes > 0) {
    around.bits = pad_bits;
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
  Core& core = Core::begin("DataCopy", Pipe::kVector, site);
  const Footprint run{round_down_to_blocks(core, bytes)};
  move_within_ub(core, to, from, run, run);
}

void copy_local_blocks(const LocalRef& to, const LocalRef& from, const AscendC::DataCopyParams& blocks, Site site) {
  Core& core = Core::begin("DataCopy", Pipe::kVector, site);
  core.require_range("blockCount", blocks.blockCount, 0, kMaxRows);
  const std::uint64_t bytes = blocks.blockLen * kBlockBytes;
  move_within_ub(core, to, from, {bytes, blocks.blockCount, bytes + blocks.dstStride * kBlockBytes},
                 {bytes, blocks.blockCount, bytes + blocks.srcStride * kBlockBytes});
}

void set_pad_bits(std::uint64_t bits, Site site) {
  Core& core = Core::begin("SetPadValue", Pipe::kScalar, site);
  core.parts().block.pad_bits = bits;
  core.issue();
}

void fill_global(GlobalRef to, std::uint64_t count, std::uint64_t bits, std::uint32_t element_bytes, Site site) {
  Core& core = Core::begin("Fill", Pipe::kMte3, site);
  core.require_range("the count", static_cast<std::int64_t>(count), 0, std::int64_t{1} << 48);
  const std::uint64_t bytes = count * element_bytes;
  if (bytes > 0) repeat_element(core.write(to, "dst", {bytes}), bytes, &bits, element_bytes);
  core.issue(emu::Operation::kCopy);
}

}  // namespace cairn::sdk
