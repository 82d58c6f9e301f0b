#include "emu/check/trail.h"

#include <algorithm>

namespace cairn::emu {
namespace {

/// So many entries are quicker to look at than a filter.
constexpr int kFewEntries = 4;

bool shares_bytes(const Trail::Entry& entry, const Access& access, std::uint64_t access_end) {
  return entry.address < access_end && access.address < entry.address + entry.footprint.extent() &&
         first_shared(access.address, access.footprint, entry.address, entry.footprint);
}

/// The first bytes of [begin, end) that lie in one of a group's runs.
std::optional<ByteRange> meet_group(std::uint64_t begin, std::uint64_t end, std::uint64_t group,
                                    const Footprint& shape) {
  std::uint64_t run = 0;
  if (begin >= group + shape.run_bytes) {
    if (shape.runs == 1 || shape.run_stride_bytes == 0) return std::nullopt;
    run = (begin - group - shape.run_bytes) / shape.run_stride_bytes + 1;
  }
  const std::uint64_t at = group + run * shape.run_stride_bytes;
  if (run >= shape.runs || at >= end) return std::nullopt;
  return ByteRange{std::max(begin, at), std::min(end, at + shape.run_bytes)};
}

}  // namespace

std::optional<ByteRange> first_shared(std::uint64_t address, const Footprint& footprint, std::uint64_t other_address,
                                      const Footprint& other) {
  const std::uint32_t groups = other.group_stride_bytes == 0 ? 1 : other.groups;
  std::optional<ByteRange> found;
  for_each_run(address, footprint, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t group = 0, at = other_address; group < groups && at < end && !found; ++group) {
      found = meet_group(begin, end, at, other);
      at += other.group_stride_bytes;
    }
  });
  return found;
}

void Trail::clear() {
  if (latest_ == 0) return;
  entries_.assign(1, {});
  latest_ = 0;
  for (const auto& filter : filters_) {
    if (!filter || filter->covered == 0) continue;
    filter->blocks.fill(false);
    filter->known = filter->covered = 0;
  }
}

Trail::Entry& Trail::move_to_front(const Access& access, const Entry* same, std::uint32_t number) {
  ++moves_;
  const bool grows = same == nullptr && entries_.size() <= kMaxEntries;
  if (grows) entries_.emplace_back();
  const auto index = static_cast<std::uint16_t>(same != nullptr ? same - entries_.data()
                                                : grows         ? entries_.size() - 1
                                                                : entries_[0].newer);
  Entry& entry = entries_[index];
  if (!grows) {
    entries_[entry.newer].older = entry.older;
    entries_[entry.older].newer = entry.newer;
  }
  if (same == nullptr) {
    entry = {access.address, access.footprint};
    slots_[slot_of(access)] = index;
  }
  entry.number = latest_ = number;
  entry.newer = 0;
  entry.older = entries_[0].older;
  entries_[entry.older].newer = entries_[0].older = index;
  return entry;
}

const Trail::Entry* Trail::search(const Access& access, std::uint32_t known) const {
  const std::uint64_t end = access.address + access.footprint.extent();
  for (const Entry* entry = &entries_[entries_[0].older]; entry->number > known; entry = &entries_[entry->older]) {
    if (shares_bytes(*entry, access, end)) return entry;
  }
  return nullptr;
}

bool Trail::may_meet(Filter& filter, const Access& access, std::uint32_t known) const {
  if (filter.moves != moves_) {
    // More entries may have come with the last number that it has seen.
    const std::uint32_t done = std::max(filter.covered, known + 1) - 1;
    for (const Entry* entry = &entries_[entries_[0].older]; entry->number > done; entry = &entries_[entry->older]) {
      for_each_run(entry->address, entry->footprint, [&](auto begin, auto end) { filter.blocks.add(begin, end); });
      if (++filter.moves == moves_) break;
    }
    filter.covered = latest_;
    filter.moves = moves_;
  }
  bool meets = false;
  for_each_run(access.address, access.footprint,
               [&](auto begin, auto end) { meets = meets || filter.blocks.meets(begin, end); });
  return meets;
}

const Trail::Entry* Trail::find_unordered(const Access& access, Pipe observer, std::uint32_t known,
                                          std::uint64_t buffer_bytes) {
  std::unique_ptr<Filter>& filter = filters_[static_cast<std::size_t>(observer)];
  if (!filter || filter->moves != moves_) {
    const Entry* entry = &entries_[entries_[0].older];
    for (int i = 0; i < kFewEntries && entry->number > known; ++i) entry = &entries_[entry->older];
    if (entry->number <= known && observer != Pipe::kScalar) return search(access, known);
    if (!filter) filter = std::make_unique<Filter>(Filter{BlockSet(buffer_bytes), known});
  }
  if (!may_meet(*filter, access, known)) return nullptr;
  if (filter->known != known) {
    filter->blocks.fill(false);
    filter->known = filter->covered = known;
    filter->moves = 0;
    if (!may_meet(*filter, access, known)) return nullptr;
  }
  return search(access, known);
}

}  // namespace cairn::emu
