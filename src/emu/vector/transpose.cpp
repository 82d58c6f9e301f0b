// Transpose and TransDataTo5HD.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "cairn/ascendc/transpose_calls.h"
#include "emu/vector/operands.h"
#include "emu/vector/undefined.h"

namespace cairn::sdk::vec {

using namespace emu::vec;
using emu::Core;
using emu::kBlockBytes;
using emu::kRepeatBytes;

namespace {

constexpr std::size_t kRows = kTransposedBlocks;
constexpr std::size_t kMatrixBytes = kRows * kBlockBytes;
constexpr std::uint32_t kMatrixRepeats = kMatrixBytes / kRepeatBytes;
constexpr std::int64_t kMaxAxis = 4095;

/// Where the 16 rows of one side of a TransDataTo5HD lie.
struct Rows {
  std::array<std::size_t, kRows> begin{};
  std::size_t bytes = kBlockBytes;
  std::size_t repeat_step_bytes = 0;

  [[nodiscard]] std::size_t at(std::size_t repeat, std::size_t row) const {
    return begin[row] + repeat * repeat_step_bytes;
  }
  [[nodiscard]] std::size_t lowest() const { return std::ranges::min(begin); }
  [[nodiscard]] std::size_t end(std::size_t repeats) const {
    return std::ranges::max(begin) + (repeats - 1) * repeat_step_bytes + bytes;
  }
};

/// Interleaving the two halves turns an element's index by a bit, so four rounds swap its row and its column.
template <class Word, std::size_t kCount>
void turn(std::byte* matrix) {
  alignas(64) Word words[2][kCount];
  std::memcpy(words[0], matrix, sizeof words[0]);
  for (std::size_t round = 0; round < 4; ++round) {
    for (std::size_t i = 0; i < kCount / 2; ++i) {
      words[~round & 1][2 * i] = words[round & 1][i];
      words[~round & 1][2 * i + 1] = words[round & 1][kCount / 2 + i];
    }
  }
  std::memcpy(matrix, words[0], sizeof words[0]);
}

template <class Word>
void transpose_rows(std::byte* memory, const Rows& dst, const Rows& src, std::size_t repeats) {
  constexpr std::size_t kRowBytes = sizeof(Word) == 1 ? kBlockBytes / 2 : kBlockBytes;
  alignas(64) std::byte matrix[kRows * kRowBytes];
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t row = 0; row < kRows; ++row)
      std::memcpy(matrix + row * kRowBytes, memory + src.at(repeat, row), kRowBytes);
    turn<Word, kRows * kRowBytes / sizeof(Word)>(matrix);
    for (std::size_t row = 0; row < kRows; ++row)
      std::memcpy(memory + dst.at(repeat, row), matrix + row * kRowBytes, kRowBytes);
  }
}

/// The distance between the blocks, if they lie in one buffer in even, rising steps; else 0.
std::int64_t even_step(std::span<const LocalRef, kRows> blocks) {
  const std::int64_t step = blocks[1].address - blocks[0].address;
  for (std::size_t row = 1; row < kRows; ++row) {
    const LocalRef &block = blocks[row], &before = blocks[row - 1];
    if (block.address - before.address != step || block.begin != before.begin || block.end != before.end ||
        block.memory != before.memory) {
      return 0;
    }
  }
  return step > 0 && step % kBlockBytes == 0 ? step : 0;
}

/// Checks one side's blocks with `access(first, footprint, alignment)`.
template <class Access>
Rows take_rows(const BlockTranspose& call, bool is_dst, const Access& access) {
  const std::span<const LocalRef, kRows> blocks = is_dst ? call.dst : call.src;
  Rows rows{.bytes = call.element_bytes == 1 ? kBlockBytes / 2 : kBlockBytes,
            .repeat_step_bytes = kBlockBytes * std::size_t(is_dst ? call.dst_repeat_stride : call.src_repeat_stride)};
  const bool is_high = call.element_bytes == 1 && (is_dst ? call.dst_high_half : call.src_high_half);
  const std::size_t shift = (call.repeats == 1 ? rows.repeat_step_bytes : 0) + (is_high ? rows.bytes : 0);
  const std::uint64_t step = even_step(blocks);
  const auto repeats = static_cast<std::uint32_t>(call.repeats);
  for (std::size_t row = 0; row < kRows; ++row) {
    LocalRef first = blocks[row];
    if (first.address % kBlockBytes != 0) access(first, {rows.bytes}, kBlockBytes);  // Faults.
    first.address += static_cast<std::int64_t>(shift);
    rows.begin[row] = first.address;
    if (step == 0) {
      access(first, {rows.bytes, repeats, rows.repeat_step_bytes}, 1);
    } else if (row == 0) {
      access(first, {rows.bytes, kRows, step, repeats, rows.repeat_step_bytes}, 1);
    }
  }
  return rows;
}

/// A warning, because kernels point the rows that they do not need at any address.
void check_repeats_apart(Core& core, const Rows& dst, const Rows& src, std::size_t repeats) {
  if (repeats == 1 || dst.lowest() >= src.end(repeats) || src.lowest() >= dst.end(repeats)) return;
  std::vector<bool> written(std::max(dst.end(repeats), src.end(repeats)) / dst.bytes);
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    for (std::size_t row = 0; row < kRows; ++row) {
      if (!written[src.at(repeat, row) / dst.bytes]) continue;
      if (core.repeats_warning("overlap")) return;
      return core.warn("overlap",
                       "a repeat reads a block that an earlier repeat wrote; on the chip it may get the old or the "
                       "new values",
                       "Give dst a buffer of its own, or make sure that no result uses that row.");
    }
    for (std::size_t row = 0; row < kRows; ++row) written[dst.at(repeat, row) / dst.bytes] = true;
  }
}

void run(Core& core, const BlockTranspose& call) {
  core.require_count("repeatTimes", call.repeats, kMaxRepeats);
  core.require_range("dstRepStride", call.dst_repeat_stride, 0, kMaxStride);
  core.require_range("srcRepStride", call.src_repeat_stride, 0, kMaxStride);
  if (call.repeats == 0) return core.issue(emu::VectorWork{});

  std::byte* ub = nullptr;
  const Rows src = take_rows(call, false, [&](const LocalRef& first, const emu::Footprint& bytes, std::uint32_t unit) {
    core.read(first, "src", bytes, unit);
  });
  const Rows dst = take_rows(call, true, [&](const LocalRef& first, const emu::Footprint& bytes, std::uint32_t unit) {
    ub = core.write(first, "dst", bytes, unit) - first.address;
  });
  check_repeats_apart(core, dst, src, call.repeats);
  const auto transpose = call.element_bytes == 1   ? transpose_rows<std::uint8_t>
                         : call.element_bytes == 2 ? transpose_rows<std::uint16_t>
                                                   : transpose_rows<std::uint32_t>;
  move_with_shadow(core, ub, [&](std::byte* memory) { transpose(memory, dst, src, call.repeats); });
  core.issue(
      emu::VectorWork{VectorClass::kTranspose, call.element_bytes, std::uint64_t(call.repeats) * kMatrixRepeats});
}

template <class Word>
void transpose_images(std::byte* memory, const ChannelTranspose& call) {
  const std::int64_t rows = call.to_channels_last ? call.channels : call.pixels;
  const std::int64_t columns = call.to_channels_last ? call.pixels : call.channels;
  const auto* from = reinterpret_cast<const Word*>(memory + call.src.address);
  auto* to = reinterpret_cast<Word*>(memory + call.dst.address);
  for (std::int64_t image = 0; image < call.images; ++image, from += rows * columns) {
    for (std::int64_t column = 0; column < columns; ++column) {
      for (std::int64_t row = 0; row < rows; ++row) *to++ = from[row * columns + column];
    }
  }
}

bool meet(const LocalRef& first, std::int64_t first_bytes, const LocalRef& second, std::int64_t second_bytes) {
  return first.address < second.address + second_bytes && second.address < first.address + first_bytes;
}

}  // namespace

void transpose_blocks(const BlockTranspose& call, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  run(Core::begin(call.name, Pipe::kVector, site), call);
}

void transpose_listed_blocks(BlockTranspose call, const LocalRef& dst_list, const LocalRef& src_list, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Core& core = Core::begin(call.name, Pipe::kVector, site);
  for (const bool is_dst : {true, false}) {
    std::uint64_t addresses[kRows];
    std::memcpy(addresses, core.read(is_dst ? dst_list : src_list, "the list of addresses", {sizeof addresses}),
                sizeof addresses);
    std::ranges::transform(addresses, is_dst ? call.dst : call.src, ub_at);
  }
  run(core, call);
}

void transpose_square(const char* name, const LocalRef& dst, const LocalRef& src, Site site) {
  if (Core::skips(CoreKind::kVector, name, site)) return;
  Core& core = Core::begin(name, Pipe::kVector, site);
  core.read(src, "src", {kMatrixBytes});
  std::byte* const ub = core.write(dst, "dst", {kMatrixBytes}) - dst.address;
  if (dst.address != src.address && meet(dst, kMatrixBytes, src, kMatrixBytes))
    report_overlap(core, Overlap::kWithinRepeat, "src");
  move_with_shadow(core, ub, [&](std::byte* memory) {
    std::memmove(memory + dst.address, memory + src.address, kMatrixBytes);
    turn<std::uint16_t, kMatrixBytes / 2>(memory + dst.address);
  });
  core.issue(emu::VectorWork{VectorClass::kTranspose, 2, kMatrixRepeats});
}

void transpose_channels(const ChannelTranspose& call, Site site) {
  if (Core::skips(CoreKind::kVector, "Transpose", site)) return;
  Core& core = Core::begin("Transpose", Pipe::kVector, site);
  core.require_range("cSize", call.channels, 0, kMaxAxis);
  core.require_range("hSize * wSize", call.pixels, 0, kMaxAxis);
  const std::int64_t plane_bytes = call.pixels * call.element_bytes, bytes = call.images * call.channels * plane_bytes;
  if (bytes == 0) return core.issue(emu::VectorWork{});
  if (plane_bytes % kBlockBytes != 0) {
    core.fault("misaligned",
               fmt::format("hSize * wSize elements take {} bytes, which is no multiple of 32", plane_bytes),
               "Pad each plane to whole blocks.");
  }

  // The scratch holds a tile of 16 blocks, or 32 of bytes, for each channel: twice when the channels come last.
  const std::int64_t tile_bytes = (call.element_bytes == 1 ? 2 : 1) * std::int64_t{kMatrixBytes};
  const std::int64_t scratch_bytes = (call.to_channels_last ? call.channels + 2 : 2 * call.channels + 1) * tile_bytes;
  core.read(call.src, "src", {std::uint64_t(bytes)});
  std::byte* const ub = core.write(call.dst, "dst", {std::uint64_t(bytes)}) - call.dst.address;
  // With one channel there is nothing to turn.
  const bool uses_scratch = call.channels > 1;
  if (uses_scratch && (meet(call.dst, bytes, call.src, bytes) || meet(call.dst, bytes, call.scratch, scratch_bytes) ||
                       meet(call.src, bytes, call.scratch, scratch_bytes))) {
    core.fault("overlap", "dst, src and sharedTmpBuffer must lie apart when the channels move",
               fmt::format("Give each a buffer of its own; sharedTmpBuffer takes {} bytes.", scratch_bytes));
  }
  const auto transpose = call.element_bytes == 1   ? transpose_images<std::uint8_t>
                         : call.element_bytes == 2 ? transpose_images<std::uint16_t>
                                                   : transpose_images<std::uint32_t>;
  move_with_shadow(core, ub, [&](std::byte* memory) { transpose(memory, call); });
  if (uses_scratch) overwrite_scratch(core, call.scratch, scratch_bytes);

  // Each strip of a tile's width is turned twice, and copied once.
  const std::int64_t passes = uses_scratch ? 3 : 1, strips = call.images * ((plane_bytes - 1) / tile_bytes + 1);
  core.issue(emu::VectorWork{VectorClass::kTranspose, call.element_bytes,
                             std::uint64_t(passes * ((bytes - 1) / kRepeatBytes + 1)), std::uint32_t(passes * strips)});
}

void refuse_transpose(int32_t type, uint32_t element_bytes, Site site) {
  if (Core::skips(CoreKind::kVector, "Transpose", site)) return;
  Core::begin("Transpose", Pipe::kVector, site)
      .fault("parameter-range",
             fmt::format("the chip has no transposeType {} for {}-byte elements", type, element_bytes),
             "Use TRANSPOSE_NCHW2NHWC or TRANSPOSE_NHWC2NCHW, or for 16-bit elements TRANSPOSE_ND2ND_B16.");
}

}  // namespace cairn::sdk::vec
