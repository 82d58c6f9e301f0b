#include "emu/check/definedness.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "emu/check/wording.h"
#include "emu/core_parts.h"

namespace cairn::emu {
namespace {

constexpr std::size_t kMaxUnreadLoads = 4;

}  // namespace

bool looks_undefined(std::uint64_t bits, std::uint64_t bytes) {
  if (bytes == 2) return (bits & 0x7FFF) > 0x7F80;  // NaN as a half and as a bfloat16 alike.
  return bytes == 4 && (bits & 0x7FFFFFFF) > 0x7F800000;
}

void Definedness::start_block() {
  shadow_.start_block();
  settled_ = 0;
  spoiled_.clear();
  scalar_origin_.reset();
  unread_loads_.clear();
}

Origin Definedness::origin_here(Cause cause) const { return {cause, calls_.of(core_.instruction())}; }

/// An instruction has one origin for all its results. Harmless padding is small, so the most undefined operand gives
/// it.
std::optional<Origin> Definedness::undefined_source() {
  std::optional<Origin> chosen;
  std::tuple<Cause, std::uint64_t> chosen_rank;
  for (const Access& access : std::span(core_.instruction().accesses).subspan(settled_)) {
    if (access.is_write || access.memory == Memory::kGm) continue;
    if (shadow_.is_clear(access.address, access.address + access.footprint.extent())) [[likely]]
      continue;
    std::optional<Origin> gravest;
    std::uint64_t blocks = 0;
    for_each_run(access.address, access.footprint, [&](std::uint64_t begin, std::uint64_t end) {
      const std::optional<Origin> origin = shadow_.gravest_origin(begin, end);
      if (!origin) return;
      blocks += shadow_.count_blocks(begin, end);
      if (!gravest || origin->cause > gravest->cause) gravest = origin;
    });
    if (!gravest) continue;
    if (gravest->cause == Cause::kNeverWritten) gravest = origin_here(Cause::kUnwrittenUb);
    if (const std::tuple rank(gravest->cause, blocks); !chosen || rank > chosen_rank) {
      chosen = gravest;
      chosen_rank = rank;
    }
  }
  return chosen;
}

void Definedness::spoil_overlapping_loads(const Access& load, const Trail::Entry& earlier) {
  const Origin origin{Cause::kOverlappingLoads, calls_.of(core_.instruction()), calls_.of(earlier.name, earlier.site)};
  for_each_run(load.address, load.footprint, [&](std::uint64_t begin, std::uint64_t end) {
    while (begin < end) {
      const auto shared = first_shared(begin, {end - begin}, earlier.address, earlier.footprint);
      if (!shared) break;
      spoil(*shared, origin);
      begin = shared->end;
    }
  });
}

void Definedness::settle(bool is_done) {
  const std::vector<Access>& accesses = core_.instruction().accesses;
  for (; settled_ < accesses.size(); ++settled_) {
    const Access& access = accesses[settled_];
    if (is_done || !access.is_write || access.memory == Memory::kGm) continue;
    for_each_run(access.address, access.footprint,
                 [&](std::uint64_t begin, std::uint64_t end) { shadow_.define(begin, end); });
  }
}

void Definedness::observe_work(const Instruction& instruction) {
  if (instruction.pipe == Pipe::kScalar && !instruction.scalar.is_dump && !instruction.accesses.empty()) {
    const Access& access = instruction.accesses.front();
    const ByteRange bytes{access.address, access.address + access.footprint.run_bytes};
    if (access.memory == Memory::kUb && !access.is_write && shadow_.has_undefined(bytes.begin, bytes.end)) {
      read_as_scalar(undefined_source().value_or(Origin()), Memory::kUb, bytes);
    }
  }
  settle();
  settled_ = 0;
  for (const auto& [bytes, origin] : spoiled_) shadow_.spoil(bytes.begin, bytes.end, origin);
  spoiled_.clear();
  if (!unread_loads_.empty() || instruction.pipe == Pipe::kMte2) follow_unread_loads(instruction);
}

void Definedness::read_as_scalar(const Origin& origin, Memory memory, ByteRange bytes) {
  scalar_origin_ = origin;
  const Instruction& instruction = core_.instruction();
  const bool is_first_use = origin.call == calls_.of(instruction);
  // Tiling values and running sums are read from GM to be used. A loop over UB may well take padding and drop it.
  const Severity severity = is_first_use && origin.cause == Cause::kUnwrittenGm ? Severity::kError : Severity::kWarning;
  if (core_.parts().findings.count_repeat("uninitialized-read", instruction.site, severity)) return;
  const KernelCall& cause = call_of(origin.call);
  const std::string message = fmt::format(
      "{}: reads bytes {} to {} of {}, which {}", instruction.name, bytes.begin, bytes.end - 1,
      memory == Memory::kGm ? "an allocation in GM" : "UB",
      is_first_use ? "nothing has written"
                   : "are undefined since " + line_name(cause.file, cause.line, call_of(calls_.of(instruction)).file));
  core_.parts().report(severity, "uninitialized-read", message,
                       memory == Memory::kGm ? "Write them first, and check the order of the launch's arguments."
                                             : "Write them first, or make sure that no result uses the value.");
}

void Definedness::follow_unread_loads(const Instruction& instruction) {
  // A footprint includes the gaps of a bitwise mask, which keep what was loaded.
  const auto& state = core_.vector_state();
  const bool has_gaps =
      instruction.operation == Operation::kVector && !state.counter_mode &&
      ((state.mask_low & (state.mask_low + 1)) != 0 || (state.mask_high & (state.mask_high + 1)) != 0 ||
       (state.mask_high != 0 && ~state.mask_low != 0));
  for (const Access& access : instruction.accesses) {
    if (access.memory != Memory::kUb) continue;
    const ByteRange bytes{access.address, access.address + access.footprint.extent()};
    const bool is_dense = !has_gaps && access.footprint.bytes() == bytes.end - bytes.begin;
    std::erase_if(unread_loads_, [&](const UnreadLoad& load) {
      if (load.bytes.end <= bytes.begin || bytes.end <= load.bytes.begin) return false;
      if (access.is_write && is_dense && bytes.begin <= load.bytes.begin && load.bytes.end <= bytes.end &&
          !core_.repeats_warning("unread-load")) {
        core_.warn("unread-load",
                   fmt::format("overwrites UB bytes {} to {}, which {} loaded and nothing has read", load.bytes.begin,
                               load.bytes.end - 1, line_name(load.site, instruction.site)),
                   "Check that each operand has a buffer of its own, or drop the load.");
      }
      return true;
    });
    if (instruction.pipe != Pipe::kMte2) continue;
    if (unread_loads_.size() == kMaxUnreadLoads) unread_loads_.erase(unread_loads_.begin());
    unread_loads_.push_back({bytes, instruction.site});
  }
}

}  // namespace cairn::emu
