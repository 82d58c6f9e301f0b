#include "emu/check/global_log.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "emu/global_memory.h"
#include "emu/host/provenance.h"

namespace cairn::emu {
namespace {

using Kind = GlobalAccess::Kind;

std::uint64_t hash_rows(const std::byte* first, std::uint64_t stride, const Footprint& rows) {
  std::uint64_t hash = 0;
  for (std::uint32_t row = 0; row < rows.runs; ++row)
    hash = hash * 31 + XXH3_64bits(first + row * stride, rows.run_bytes);
  return hash;
}

/// These are added up, so the order of a run's stores does not matter.
std::uint64_t hash_element(std::uintptr_t address, std::uint64_t bits) {
  const std::array<std::uint64_t, 2> both = {address, bits};
  return XXH3_64bits(both.data(), sizeof both);
}

void widen(ByteRange& range, std::uint64_t begin, std::uint64_t end) {
  range = {std::min(range.begin, begin), std::max(range.end, end)};
}

/// The shadow outlasts the launch, so it names a core by its index, and not by its task.
GlobalShadow::State with_core(GlobalShadow::State state, const Placement& placement) {
  state.block = placement.index_of(state.block);
  return state;
}

void apply(Spoilage spoilage, const Placement& placement) {
  spoilage.state = with_core(spoilage.state, placement);
  GlobalShadow& shadow = *spoilage.allocation->shadow;
  if (spoilage.only_if_unwritten)
    return shadow.explain_unwritten(spoilage.bytes.begin, spoilage.bytes.end, spoilage.state);
  shadow.spoil(spoilage.bytes.begin, spoilage.bytes.end, spoilage.state);
}

void update_shadow(const GlobalAccess& write, ByteRange bytes, const Placement& placement) {
  GlobalShadow& shadow = *write.allocation->shadow;
  const Stamp& stamp = write.stamp;
  if (Provenance* provenance = write.allocation->provenance.get()) {
    provenance->write(bytes.begin, bytes.end, Source::kKernel);
    provenance->is_being_written = true;
  }
  shadow.last_store = stamp.call;
  if (!stamp.is_atomic) return shadow.define(bytes.begin, bytes.end);
  shadow.explain_unwritten(
      bytes.begin, bytes.end,
      with_core({false, {Cause::kAtomicOnUnwritten, stamp.call}, stamp.call, stamp.task}, placement));
}

}  // namespace

WrittenValues describe_values(const std::byte* from, std::uint64_t from_stride, const std::byte* to,
                              const Footprint& rows) {
  WrittenValues values{hash_rows(from, from_stride, rows), 0, true, {UINT64_MAX, 0}, {UINT64_MAX, 0}};
  const auto look_at = [&](std::uint64_t row) {
    const std::byte* const data = from + row * from_stride;
    const std::byte* const old = to + row * rows.run_stride_bytes;
    if (std::memcmp(data, old, rows.run_bytes) == 0) return;
    widen(values.changed_rows, row, row + 1);
    ByteRange changed{0, rows.run_bytes};
    constexpr std::uint64_t kStep = 64;
    while (changed.begin + kStep < changed.end && std::memcmp(data + changed.begin, old + changed.begin, kStep) == 0) {
      changed.begin += kStep;
    }
    while (data[changed.begin] == old[changed.begin]) {
      if (++changed.begin == changed.end) return;  // Another core has just written it.
    }
    while (changed.end > changed.begin + 1 && data[changed.end - 1] == old[changed.end - 1]) --changed.end;
    widen(values.changed_columns, changed.begin, changed.end);
  };
  const auto is_all_changed = [&] {
    return values.changed_columns.begin == 0 && values.changed_columns.end == rows.run_bytes;
  };
  std::uint64_t row = 0;
  for (; row < rows.runs && !is_all_changed(); ++row) look_at(row);
  for (std::uint64_t last = rows.runs; last > row && values.changed_rows.end < last; --last) look_at(last - 1);
  return values;
}

bool GlobalAccess::is_in_memory() const {
  if (!values.has_hash) return false;
  const auto* const first = reinterpret_cast<const std::byte*>(allocation->begin + offset);
  if (values.element_bytes == 0) return values.hash == hash_rows(first, footprint.run_stride_bytes, footprint);
  std::uint64_t hash = 0;
  for (std::uint64_t at = 0; at < footprint.run_bytes; at += values.element_bytes) {
    hash += hash_element(allocation->begin + offset + at, load_bits(first + at, values.element_bytes));
  }
  return hash == values.hash;
}

bool GlobalAccess::left_unchanged(ByteRange bytes) const {
  if (values.changed_rows.end == 0) return true;
  const std::uint64_t stride = footprint.runs > 1 ? footprint.run_stride_bytes : UINT64_MAX;
  if (stride < footprint.run_bytes) return false;
  const std::uint64_t row = (bytes.begin - offset) / stride;
  const std::uint64_t last_row = (bytes.end - 1 - offset) / stride;
  if (last_row < values.changed_rows.begin || row >= values.changed_rows.end) return true;
  const std::uint64_t column = bytes.begin - offset - row * stride;
  return row == last_row &&
         (column + (bytes.end - bytes.begin) <= values.changed_columns.begin || column >= values.changed_columns.end);
}

void GlobalLog::start_block() {
  // Writes of the block before may be unmerged still, but nothing orders them before this one's reads.
  targets_.clear();
  fence_ = accesses_.size();
}

const GlobalLog::Target* GlobalLog::find_target(const Allocation* allocation) const {
  const auto found = std::ranges::find(targets_, allocation, &Target::allocation);
  return found != targets_.end() ? &*found : nullptr;
}

GlobalLog::Target& GlobalLog::target(const Allocation* allocation) {
  const auto found = std::ranges::find(targets_, allocation, &Target::allocation);
  return found != targets_.end() ? *found : targets_.emplace_back(Target{allocation});
}

bool GlobalLog::has_unmerged_writes(const Allocation* allocation) const {
  const Target* found = find_target(allocation);
  return found != nullptr && found->is_unmerged;
}

bool GlobalLog::has_unmerged_spoilage(const Allocation* allocation) const {
  const Target* found = spoilages_.empty() ? nullptr : find_target(allocation);
  return found != nullptr && found->is_spoiled;
}

bool GlobalLog::may_be_storing(const Allocation* allocation, std::uint64_t offset, std::uint32_t known) const {
  const Target* found = find_target(allocation);
  return found != nullptr && found->last_copy > known && offset >= found->copied.begin && offset < found->copied.end;
}

bool GlobalLog::join(std::size_t index, const GlobalAccess& access) {
  if (index >= accesses_.size()) return false;
  GlobalAccess& earlier = accesses_[index];
  if (earlier.stamp.call != access.stamp.call || earlier.allocation != access.allocation) return false;
  const std::uint64_t end = earlier.offset + earlier.footprint.run_bytes;
  if (access.offset > end || access.offset + access.footprint.run_bytes < earlier.offset) return false;
  if (earlier.kind != access.kind || earlier.footprint.runs != 1 || earlier.fetch.horizon != access.fetch.horizon)
    return false;

  // The earlier number can hide a race with a later write by this core, but never invent one.
  Stamp stamp = access.stamp;
  const bool reads_input = access.kind == Kind::kRead && !has_written(access.allocation);
  if (reads_input) stamp.number = earlier.stamp.number;
  if (stamp != earlier.stamp) return false;
  if (!reads_input &&
      (index < fence_ || earlier.fetch != access.fetch || earlier.known[Pipe::kMte3] != access.known[Pipe::kMte3])) {
    return false;
  }
  const std::uint64_t begin = std::min(earlier.offset, access.offset);
  const std::uint64_t bytes = std::max(end, access.offset + access.footprint.run_bytes) - begin;
  if (bytes != earlier.footprint.run_bytes + access.footprint.run_bytes ||
      earlier.values.element_bytes != access.values.element_bytes) {
    earlier.values.has_hash = false;
  }
  earlier.offset = begin;
  earlier.footprint.run_bytes = bytes;
  last_joined_ = index;
  return true;
}

void GlobalLog::add(const GlobalAccess& access) {
  const bool is_scalar = access.stamp.pipe == Pipe::kScalar && access.kind <= Kind::kWrite;
  if (access.kind == Kind::kWrite) {
    Target& written = target(access.allocation);
    written.is_unmerged = true;
    if (!is_scalar) {
      widen(written.copied, access.offset, access.offset + access.footprint.extent());
      written.last_copy = access.stamp.number;
    }
  }
  if (access.footprint.runs == 1 && (is_scalar || access.kind == Kind::kRead)) {
    for (std::size_t age = 1; age <= recent_.size(); ++age) {
      if (join(recent_[(next_recent_ - age) % recent_.size()], access)) return;
    }
    recent_[next_recent_++ % recent_.size()] = accesses_.size();
  }
  last_joined_ = accesses_.size();
  accesses_.push_back(access);
  if (!is_scalar) fence_ = accesses_.size();
}

void GlobalLog::add(Spoilage spoilage) {
  Target& written = target(spoilage.allocation);
  written.is_spoiled = written.is_unmerged = true;
  spoilage.after_access = fence_ = accesses_.size();
  if (!spoilages_.empty()) {
    Spoilage& last = spoilages_.back();
    if (last.after_access == spoilage.after_access && last.allocation == spoilage.allocation &&
        last.bytes.end == spoilage.bytes.begin && last.state == spoilage.state) {
      last.bytes.end = spoilage.bytes.end;
      return;
    }
  }
  spoilages_.push_back(spoilage);
}

void GlobalLog::finish_scalar_store(std::uintptr_t address, std::uint64_t bytes, std::uint64_t old_bits,
                                    std::uint64_t bits) {
  WrittenValues& values = accesses_[last_joined_].values;
  values.hash += hash_element(address, bits);
  const bool is_whole = std::has_single_bit(bytes) && bytes <= sizeof bits;
  values.has_hash = values.has_hash && is_whole;
  if (!is_whole || bits != old_bits) values.changed_rows = {0, 1};
}

bool GlobalLog::has_change() const {
  return std::ranges::any_of(accesses_, [](const GlobalAccess& access) {
    return access.kind == Kind::kWrite && (!access.stamp.is_atomic || access.values.changed_rows.end != 0);
  });
}

void GlobalLog::update_shadows(const Placement& placement) const {
  auto spoilage = spoilages_.begin();
  for (std::size_t done = 0;; ++done) {
    for (; spoilage != spoilages_.end() && spoilage->after_access <= done; ++spoilage) apply(*spoilage, placement);
    if (done == accesses_.size()) return;
    const GlobalAccess& access = accesses_[done];
    if (access.kind == Kind::kRead && access.allocation->provenance)
      access.allocation->provenance->is_being_read = true;
    if (access.kind != Kind::kWrite) continue;
    for_each_row(access.allocation->bytes, access.offset, access.footprint,
                 [&](ByteRange row) { update_shadow(access, row, placement); });
  }
}

void GlobalLog::end_epoch() {
  ++epoch_;
  accesses_.clear();
  spoilages_.clear();
  for (Target& written : targets_) written.is_unmerged = written.is_spoiled = false;
  fence_ = 0;
}

}  // namespace cairn::emu
