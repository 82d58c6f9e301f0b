#include "emu/check/global_races.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/rounding.h"
#include "emu/global_memory.h"

namespace cairn::emu {
namespace {

using Kind = GlobalAccess::Kind;

/// Put-off reads may take this share of an allocation's size, or the least.
constexpr std::uint64_t kPutOffShare = 16;
constexpr std::uint64_t kLeastPutOffBytes = std::uint64_t{64} << 10;

/// Whoever is ordered after `later` is ordered after `earlier` too.
bool implies(const Stamp& later, const Stamp& earlier) {
  return earlier.task == later.task && (earlier.pipe == later.pipe || earlier.pipe == Pipe::kScalar);
}

/// A matmul reads each tile again and again, and entering a tile costs a step for each row. Of the reads of one tile
/// the map would keep only the last, and the last that it does not imply, so the others can go.
template <class Read>
void drop_repeated_tiles(std::vector<Read>& reads) {
  struct Kept {
    Stamp last;
    bool has_displaced = false;
  };
  std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint32_t, std::uint64_t>, Kept> tiles;
  const auto is_repeat = [&](const Read& read) {
    const Footprint& rows = read.footprint;
    if (rows.runs == 1) return false;
    const auto [tile, is_new] =
        tiles.try_emplace({read.offset, rows.run_bytes, rows.runs, rows.run_stride_bytes}, Kept{read.stamp});
    return !is_new && (implies(tile->second.last, read.stamp) || std::exchange(tile->second.has_displaced, true));
  };
  auto kept = reads.end();
  for (auto read = reads.end(); read != reads.begin();) {
    if (!is_repeat(*--read)) *--kept = *read;
  }
  reads.erase(reads.begin(), kept);
}

}  // namespace

GlobalRaces::GlobalRaces(const Placement& placement, std::vector<const GlobalLog*> logs)
    : placement_(placement), logs_(std::move(logs)), flushes_(placement.tasks()) {}

void GlobalRaces::merge_epoch() {
  for (const GlobalLog* log : logs_) {
    for (const GlobalAccess& access : log->accesses()) merge(access);
  }
  if (!in_memory_.empty()) in_memory_ = {};
}

void GlobalRaces::merge(const GlobalAccess& access) {
  if (access.kind == Kind::kRead) return merge_read(histories_[access.allocation], access);
  if (access.kind == Kind::kWrite) return merge_write(histories_[access.allocation], access);
  merge_flush(access);
}

void GlobalRaces::merge_flush(const GlobalAccess& flush) {
  if (flush.kind == Kind::kFlushAll) return void(++flushes_[flush.stamp.task]);
  History& history = histories_[flush.allocation];
  if (!history.has_cached_writes) return;
  const std::uint64_t line = flush.offset / kCacheLineBytes * kCacheLineBytes;
  history.writes.latest.update(line, line + kCacheLineBytes, [&](std::uint64_t, std::uint64_t, Stamp stamp) {
    if (stamp.is_dirty && stamp.task == flush.stamp.task && stamp.number == flush.stamp.number) {
      stamp.is_dirty = false;
      stamp.phase = flush.stamp.phase;
    }
    return stamp;
  });
}

void GlobalRaces::enter_read(Accesses& reads, const Stamp& stamp, const Horizon* horizon, ByteRange bytes) {
  reads.is_empty = false;
  reads.latest.update(bytes.begin, bytes.end, [&](std::uint64_t begin, std::uint64_t end, const Stamp& old) {
    const bool is_implied = old.task == stamp.task ? implies(stamp, old) : reach_past(old, horizon) != nullptr;
    if (old.call != 0 && !is_implied) {
      reads.displaced.assign(begin, end, old);
      reads.has_displaced = true;
    }
    return stamp;
  });
}

bool GlobalRaces::shelve_put_off_reads(History& history, const Allocation& allocation) {
  std::uint64_t bytes = history.shelved_bytes;
  for (const auto& [stamp, offset, rows] : history.put_off) {
    // Scalar reads share their stamps, so the map holds those in less.
    if (stamp.pipe == Pipe::kScalar || rows.extent() > kBlockBytes || rows.bytes() != rows.run_bytes) return false;
    bytes += rows.run_bytes;
  }
  if (bytes > allocation.bytes) return false;
  std::vector<TinyRead>& batch = history.shelved.emplace_back();
  batch.reserve(history.put_off.size());
  for (const auto& [stamp, offset, rows] : history.put_off) batch.push_back({stamp, offset, rows.run_bytes});
  history.shelved_bytes = bytes;
  history.put_off.clear();
  return true;
}

void GlobalRaces::enter_put_off_reads(History& history, const Allocation& allocation) {
  for (; !history.shelved.empty(); history.shelved.pop_front()) {
    for (const TinyRead& read : history.shelved.front()) {
      for_each_row(allocation.bytes, read.offset, {read.bytes},
                   [&](ByteRange row) { enter_read(history.reads, read.stamp, nullptr, row); });
    }
  }
  for (const PutOffRead& read : history.put_off) {
    for_each_row(allocation.bytes, read.offset, read.footprint,
                 [&](ByteRange row) { enter_read(history.reads, read.stamp, nullptr, row); });
  }
  history.put_off.clear();
}

void GlobalRaces::merge_read(History& history, const GlobalAccess& access) {
  const Allocation& allocation = *access.allocation;
  if (history.writes.is_empty) {
    history.put_off.push_back({access.stamp, access.offset, access.footprint});
    const std::uint64_t most = std::max(allocation.bytes / kPutOffShare, kLeastPutOffBytes) / sizeof(PutOffRead);
    if (history.put_off.size() > most && !shelve_put_off_reads(history, allocation)) {
      drop_repeated_tiles(history.put_off);
      if (history.put_off.size() > most / 2) enter_put_off_reads(history, allocation);
    }
    return;
  }
  const auto check_write = [&](std::uint64_t begin, std::uint64_t end, const Stamp& write) {
    check(write, true, access, {begin, end}, write.is_idle);
  };
  for_each_row(allocation.bytes, access.offset, access.footprint, [&](ByteRange row) {
    history.writes.latest.visit(row.begin, row.end, check_write);
    if (history.writes.has_displaced) history.writes.displaced.visit(row.begin, row.end, check_write);
    enter_read(history.reads, access.stamp, access.horizon.get(), row);
  });
}

/// Values that an earlier launch or the host left are equal only by luck.
bool GlobalRaces::was_copied_before(const Accesses& writes, const GlobalAccess& access) {
  std::uint64_t missing_bytes = 0;
  for_each_row(access.allocation->bytes, access.offset, access.footprint, [&](ByteRange row) {
    missing_bytes += row.end - row.begin;
    writes.latest.visit(row.begin, row.end, [&](std::uint64_t begin, std::uint64_t end, const Stamp& old) {
      if (old.call != 0 && !old.is_cached) missing_bytes -= end - begin;
    });
  });
  return missing_bytes == 0;
}

void GlobalRaces::merge_write(History& history, const GlobalAccess& access) {
  enter_put_off_reads(history, *access.allocation);
  Accesses& writes = history.writes;
  const Accesses& reads = history.reads;
  Stamp stamp = access.stamp;
  stamp.is_idle = stamp.is_idle && was_copied_before(writes, access);
  writes.is_empty = false;
  history.has_cached_writes = history.has_cached_writes || stamp.is_cached;

  const auto check_read = [&](std::uint64_t begin, std::uint64_t end, const Stamp& read) {
    check(read, false, access, {begin, end}, stamp.is_idle);
  };
  const auto check_write = [&](std::uint64_t begin, std::uint64_t end, const Stamp& write) {
    if (!write.is_atomic || !stamp.is_atomic) check(write, true, access, {begin, end});
  };
  for_each_row(access.allocation->bytes, access.offset, access.footprint, [&](ByteRange row) {
    if (!reads.is_empty) reads.latest.visit(row.begin, row.end, check_read);
    if (reads.has_displaced) reads.displaced.visit(row.begin, row.end, check_read);
    if (writes.has_displaced && !stamp.is_atomic) writes.displaced.visit(row.begin, row.end, check_write);
    writes.latest.update(row.begin, row.end, [&](std::uint64_t begin, std::uint64_t end, const Stamp& old) {
      check_write(begin, end, old);
      // An idle store excuses only itself: a reader must still be ordered after the one that brought the values.
      const bool brought_values = stamp.is_idle && !old.is_idle;
      if (brought_values || (old.is_atomic && stamp.is_atomic && old.task != stamp.task)) {
        writes.displaced.assign(begin, end, old);
        writes.has_displaced = true;
      }
      return stamp;
    });
    if (history.has_cached_writes) {
      check_line(history, access, {row.begin / kCacheLineBytes * kCacheLineBytes, row.begin}, row);
      check_line(history, access, {row.end, round_up(row.end, kCacheLineBytes)}, row);
    }
  });
}

void GlobalRaces::check_line(History& history, const GlobalAccess& access, ByteRange neighbours, ByteRange bytes) {
  history.writes.latest.visit(neighbours.begin, neighbours.end, [&](std::uint64_t, std::uint64_t, const Stamp& other) {
    if (other.call == 0 || (!other.is_cached && !access.stamp.is_cached)) return;
    if (hazard_of(other, access) == Hazard::kNone) return;
    conflicts_.add({Hazard::kSharedLine, other, access.stamp, true, true, false, bytes, access.allocation->bytes});
  });
}

const Horizon::Reach* GlobalRaces::reach_past(const Stamp& earlier, const Horizon* horizon) const {
  const Horizon::Reach* reach =
      horizon != nullptr ? horizon->find(placement_.core_of(earlier.task), earlier.task) : nullptr;
  if (reach == nullptr) return nullptr;
  const bool is_past =
      earlier.pipe == Pipe::kScalar ? earlier.phase < reach->phase : earlier.number <= reach->pipes[earlier.pipe];
  return is_past ? reach : nullptr;
}

Hazard GlobalRaces::hazard_of(const Stamp& earlier, const GlobalAccess& access) const {
  const Stamp& later = access.stamp;
  if (earlier.task != later.task) {
    const Horizon::Reach* reach = reach_past(earlier, access.horizon.get());
    if (reach == nullptr) return Hazard::kCores;
    return earlier.is_dirty && earlier.number >= reach->flushes ? Hazard::kUnflushed : Hazard::kNone;
  }
  if (earlier.pipe != Pipe::kScalar)
    return earlier.number <= access.known[earlier.pipe] ? Hazard::kNone : Hazard::kPipes;
  return earlier.is_dirty && earlier.number == flushes_[earlier.task] && !later.is_cached ? Hazard::kUnflushed
                                                                                          : Hazard::kNone;
}

void GlobalRaces::check(const Stamp& earlier, bool earlier_writes, const GlobalAccess& access, ByteRange bytes,
                        bool is_write_idle) {
  if (earlier.call == 0) return;
  const bool writes = access.kind == Kind::kWrite;
  Hazard hazard = hazard_of(earlier, access);
  if (hazard == Hazard::kNone && !writes && access.stamp.is_cached) {
    const bool is_newer = earlier.task == access.stamp.task
                              ? earlier.pipe == Pipe::kMte3 && earlier.number > access.fetch.stores
                              : reach_past(earlier, access.fetch.horizon.get()) == nullptr;
    if (is_newer) hazard = Hazard::kStale;
  }
  if (hazard == Hazard::kNone) return;
  const bool is_same = writes && earlier_writes
                           ? !conflicts_.are_known_to_differ(hazard, earlier.call, access.stamp.call) &&
                                 wrote_same_values(earlier, access, bytes)
                           : hazard == Hazard::kCores && is_write_idle;
  conflicts_.add({hazard, earlier, access.stamp, earlier_writes, writes, is_same, bytes, access.allocation->bytes});
}

bool GlobalRaces::is_in_memory(const GlobalAccess& access) {
  const auto [place, is_new] = in_memory_.try_emplace(&access);
  if (is_new) place->second = access.is_in_memory();
  return place->second;
}

/// If the earlier write really came first, the later one shows it by changing nothing. But two cores in one epoch may
/// have run in either order or at once, so there both must find their values in memory afterwards.
bool GlobalRaces::wrote_same_values(const Stamp& earlier, const GlobalAccess& access, ByteRange bytes) {
  if (earlier.is_atomic || access.stamp.is_atomic) return false;
  const GlobalLog& theirs = *logs_[placement_.core_of(earlier.task)];
  if (&theirs != logs_[placement_.core_of(access.stamp.task)]) {
    for (const GlobalAccess& write : theirs.accesses()) {
      if (write.kind == Kind::kWrite && write.stamp.call == earlier.call && write.stamp.number == earlier.number &&
          write.stamp.task == earlier.task && write.allocation == access.allocation && write.offset <= bytes.begin &&
          bytes.begin < write.offset + write.footprint.extent()) {
        return is_in_memory(write) && is_in_memory(access);
      }
    }
  }
  return access.left_unchanged(bytes);
}

}  // namespace cairn::emu
