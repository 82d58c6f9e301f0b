#include "emu/timing/ub_banks.h"

#include <algorithm>
#include <bit>

namespace cairn::emu {
namespace {

constexpr std::uint32_t kRepeatBlocks = kRepeatBytes / kBlockBytes;
constexpr std::size_t kMaxSources = 4;

std::uint64_t blocks_in(std::uint64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes; }

}  // namespace

UbBanks::UbBanks(const Chip& chip)
    : group_count_(static_cast<std::uint32_t>(chip.ub_bank_groups)),
      bank_span_bytes_(static_cast<std::uint32_t>(chip.ub_bytes / chip.ub_banks_per_group)) {}

std::uint32_t UbBanks::turned(std::uint32_t groups, std::uint32_t by) const {
  const std::uint64_t shifted = std::uint64_t{groups} << (by & (group_count_ - 1));
  return static_cast<std::uint32_t>((shifted | shifted >> group_count_) & ((std::uint64_t{1} << group_count_) - 1));
}

UbBanks::Stream UbBanks::stream_of(const Access& access, std::uint64_t repeats) const {
  const Footprint& footprint = access.footprint;
  const auto first = static_cast<std::uint32_t>(access.address / kBlockBytes);
  Stream stream{0, 1, static_cast<std::uint32_t>(footprint.group_stride_bytes / kBlockBytes),
                static_cast<std::uint32_t>(access.address + footprint.extent() / 2)};
  if (footprint.groups > 1 && footprint.group_stride_bytes == 0 && !access.is_write) return stream;  // Read once.

  if (footprint.runs > 1 && footprint.runs <= kRepeatBlocks && footprint.run_bytes <= kBlockBytes) {
    const auto stride = static_cast<std::uint32_t>(footprint.run_stride_bytes / kBlockBytes);
    for (std::uint32_t run = 0; run < footprint.runs; ++run) stream.groups |= turned(1, first + run * stride);
    const auto used = static_cast<std::uint32_t>(std::popcount(stream.groups));
    stream.depth = (footprint.runs + used - 1) / used;
    return stream;
  }

  auto blocks = static_cast<std::uint32_t>(std::min<std::uint64_t>(blocks_in(footprint.run_bytes), kRepeatBlocks));
  if (footprint.groups == 1 && repeats > 1) {
    // One run for all repeats. A narrower operand, as of a Cast, has fewer blocks in each.
    const std::uint64_t all_blocks = blocks_in(footprint.run_bytes) * footprint.runs;
    stream.turn = kRepeatBlocks;
    while (stream.turn > 0 && all_blocks <= stream.turn * (repeats - 1)) stream.turn /= 2;
    blocks = std::min(blocks, stream.turn);  // None for a mask or a reduction's results, which seldom need a block.
  }
  stream.groups = turned((1U << blocks) - 1, first);
  return stream;
}

std::uint32_t UbBanks::cycles_of(std::span<const Stream> reads, const Stream& write) const {
  std::uint32_t read_cycles = 1;
  bool meets_write = false;
  for (const Stream& read : reads) {
    std::uint32_t queued = 0;
    for (const Stream* other = reads.data(); other <= &read; ++other) {
      if ((other->groups & read.groups) != 0) queued += other->depth;
    }
    read_cycles = std::max(read_cycles, queued);
    // The chip may put a write off by one repeat, so it is in the way only if it meets both repeats' reads.
    meets_write |= (write.groups & read.groups) != 0 && (write.groups & turned(read.groups, read.turn)) != 0 &&
                   write.groups != read.groups && write.middle / bank_span_bytes_ == read.middle / bank_span_bytes_;
  }
  return std::max({read_cycles, write.depth, meets_write ? 2U : 1U});
}

double UbBanks::repeat_cycles(std::span<const Access> accesses, std::uint64_t repeats) const {
  std::array<Stream, kMaxSources> sources;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below.
  std::size_t count = 0;
  Stream write{0, 1, 0, 0};
  const Access* previous = nullptr;
  for (const Access& access : accesses) {
    // An operand's tail follows it under the same role. A tensor that is both sources is read once.
    const bool is_known = previous != nullptr && previous->is_write == access.is_write &&
                          (previous->role == access.role || previous->address == access.address);
    previous = &access;
    if (is_known) continue;
    if (access.is_write) {
      if (write.groups == 0) write = stream_of(access, repeats);
    } else if (count < kMaxSources) {
      sources[count++] = stream_of(access, repeats);
    }
  }
  const std::span reads(sources.data(), count);
  if (repeats == 1) return cycles_of(reads, {0, write.depth, 0, 0});  // It writes after it has read.

  // The pattern recurs once the operands have turned a whole round against each other.
  std::uint32_t drift = group_count_;
  for (const Stream& read : reads) drift |= read.turn - write.turn;
  const auto period = std::min<std::uint64_t>(repeats, group_count_ >> std::countr_zero(drift));
  if (period == 1) return cycles_of(reads, write);
  std::uint32_t cycles = 0;
  for (std::uint64_t repeat = 0; repeat < period; ++repeat) {
    cycles += cycles_of(reads, write);
    for (Stream& read : reads) read.groups = turned(read.groups, read.turn);
    write.groups = turned(write.groups, write.turn);
  }
  return cycles / static_cast<double>(period);
}

}  // namespace cairn::emu
