#include "emu/check/global_tracker.h"

#include <algorithm>
#include <utility>

#include "emu/core_parts.h"

namespace cairn::emu {
namespace {

using Kind = GlobalAccess::Kind;

/// Calls `visit(row, begin, end, state)` for the undefined bytes of a read, which count from the allocation's start.
template <class Visit>
void for_each_undefined(const Access& read, const Visit& visit) {
  const Allocation& allocation = *read.allocation;
  if (allocation.shadow->is_all_defined()) return;
  std::uint64_t at = read.address - allocation.begin;
  for (std::uint32_t row = 0; row < read.footprint.runs; ++row, at += read.footprint.run_stride_bytes) {
    allocation.shadow->for_each_undefined(
        at, std::min(at + read.footprint.run_bytes, allocation.bytes),
        [&](std::uint64_t begin, std::uint64_t end, const GlobalShadow::State& state) {
          // The shadow lags by an epoch, but bytes that were never written still hold what they began with.
          const auto* const data = reinterpret_cast<const unsigned char*>(allocation.begin);
          if (state.origin.cause != Cause::kNeverWritten || data[begin] == allocation.fresh_byte ||
              data[end - 1] == allocation.fresh_byte) {
            visit(row, begin, end, state);
          }
        });
  }
}

Cause cause_of_unwritten(const Allocation& allocation) {
  return allocation.shadow->is_input() ? Cause::kUnfilledInput : Cause::kUnwrittenGm;
}

}  // namespace

void GlobalTracker::start_launch() {
  log_.end_epoch();
  polls_.start_launch();
}

void GlobalTracker::start_block(std::uint32_t task) {
  task_ = static_cast<std::uint16_t>(task);
  horizon_.reset();
  phase_ = flushes_ = 0;
  has_just_flushed_ = false;
  log_.start_block();
  cache_.drop_all();
  polls_.start_block();
}

SharedHorizon GlobalTracker::release(const Progress& own) {
  auto released =
      horizon_ ? std::make_shared<Horizon>(*horizon_) : std::make_shared<Horizon>(core_.placement().all().count);
  released->extend(core_.index(), {task_, ++phase_, flushes_, own});
  streams_ = {};
  return released;
}

void GlobalTracker::acquire(const Horizon& horizon) {
  auto joint = std::make_shared<Horizon>(horizon);
  if (horizon_) joint->join(*horizon_);
  horizon_ = std::move(joint);
  ++phase_;
  streams_ = {};
}

Stamp GlobalTracker::stamp_here(Pipe pipe) {
  return {.number = pipe == Pipe::kScalar ? flushes_ : ordering_.order().issued()[pipe],
          .phase = phase_,
          .pipe = pipe,
          .task = task_,
          .call = calls_.of(core_.instruction())};
}

void GlobalTracker::bring_shadow_up_to_date(const Access& read) {
  bool is_due = log_.has_unmerged_spoilage(read.allocation);
  if (!is_due && (log_.has_unmerged_writes(read.allocation) || !polls_.polls().possible.empty())) {
    for_each_undefined(read, [&](auto&&...) { is_due = true; });
  }
  if (is_due) core_.parts().pause();
}

std::vector<GlobalTracker::UndefinedBytes> GlobalTracker::find_undefined(const Access& source) {
  bring_shadow_up_to_date(source);
  const Footprint& rows = source.footprint;
  const std::uint64_t offset = source.address - source.allocation->begin;
  const Cause unwritten = cause_of_unwritten(*source.allocation);
  std::vector<UndefinedBytes> found;
  const auto add = [&](std::uint32_t row, std::uint64_t begin, std::uint64_t end, Origin origin) {
    const std::uint64_t first = offset + row * rows.run_stride_bytes;
    found.push_back({row, {begin - first, end - first}, origin});
  };
  for_each_undefined(source,
                     [&](std::uint32_t row, std::uint64_t begin, std::uint64_t end, const GlobalShadow::State& state) {
                       const bool is_first_use = state.origin.cause == Cause::kNeverWritten;
                       add(row, begin, end, is_first_use ? definedness_.origin_here(unwritten) : state.origin);
                     });
  for (std::uint32_t row = rows.runs; row-- > 0;) {
    const std::uint64_t begin = offset + row * rows.run_stride_bytes;
    if (begin + rows.run_bytes <= source.allocation->bytes) break;
    add(row, std::max(begin, source.allocation->bytes), begin + rows.run_bytes,
        definedness_.origin_here(Cause::kOverread));
  }
  return found;
}

void GlobalTracker::before_load(const Access& source, std::uint64_t first_row, std::uint64_t row_stride) {
  for (const auto& [row, bytes, origin] : find_undefined(source)) {
    const std::uint64_t first = first_row + row * row_stride;
    definedness_.spoil({first + bytes.begin, first + bytes.end}, origin);
  }
}

void GlobalTracker::store_undefined(ByteRange bytes, Origin origin, bool is_padding) {
  stores_padding_ = is_padding;
  if (!stored_undefined_.empty() && stored_undefined_.back().bytes.end == bytes.begin) {
    stored_undefined_.back().bytes.end = bytes.end;
  } else {
    stored_undefined_.push_back({0, bytes, origin});
  }
}

void GlobalTracker::observe_ordered(Instruction& instruction, const Access& access) {
  const std::uint64_t offset = access.address - access.allocation->begin;
  const CallId call = calls_.of(instruction);
  if (instruction.pipe == Pipe::kScalar)
    instruction.misses_cache = cache_.use(access.allocation->begin, offset, {}).missed;
  polls_.access(call, access.address);
  log_.add(GlobalAccess{.kind = access.is_write ? Kind::kWrite : Kind::kRead,
                        .stamp = {.pipe = instruction.pipe, .is_atomic = access.is_atomic, .task = task_, .call = call},
                        .allocation = access.allocation,
                        .offset = offset,
                        .footprint = access.footprint,
                        .known = Progress::everything(),
                        .values = std::exchange(stored_values_, {})});
  log_stored_undefined(access, call);
}

void GlobalTracker::log_stored_undefined(const Access& store, CallId call) {
  const std::uint64_t offset = store.address - store.allocation->begin;
  for (const auto& [row, bytes, origin] : std::exchange(stored_undefined_, {})) {
    log_.add(Spoilage{0,
                      store.allocation,
                      {offset + bytes.begin, offset + bytes.end},
                      {false, origin, call, task_, stores_padding_}});
  }
}

void GlobalTracker::before_store(const std::byte* data, std::uint64_t row_stride, const Access& destination) {
  stored_values_ =
      describe_values(data, row_stride, reinterpret_cast<const std::byte*>(destination.address), destination.footprint);
}

void GlobalTracker::drop_tail(GlobalRef first, std::uint64_t bytes) {
  Allocation* allocation = core_.parts().memory.find(first.base);
  if (allocation == nullptr || !allocation->holds(first.address, bytes)) return;
  const Origin origin = definedness_.origin_here(Cause::kDroppedTail);
  const std::uint64_t offset = first.address - allocation->begin;
  log_.add(Spoilage{0, allocation, {offset, offset + bytes}, {false, origin, origin.call, task_}, true});
}

void GlobalTracker::flush(std::uintptr_t address) {
  GlobalAccess record{.kind = Kind::kFlushAll, .stamp = stamp_here(Pipe::kScalar)};
  if (address == 0) {
    ++flushes_;
    cache_.drop_all();
  } else {
    record.kind = Kind::kFlushLine;
    record.allocation = core_.parts().memory.find(address);
    if (record.allocation == nullptr || !record.allocation->holds(address, 1)) return;
    record.offset = address - record.allocation->begin;
    cache_.drop_line(record.allocation->begin, record.offset);
  }
  has_just_flushed_ = true;
  streams_ = {};
  if (address == 0 || log_.has_written(record.allocation)) log_.add(record);
}

void GlobalTracker::before_scalar_access(Instruction& instruction, const Access& access) {
  const std::uint64_t offset = access.address - access.allocation->begin;
  if (ordering_.is_synced(instruction) &&
      log_.may_be_storing(access.allocation, offset, ordering_.order().known(Pipe::kScalar)[Pipe::kMte3])) {
    instruction.awaited_pipes |= pipe_bit(Pipe::kMte3);
  }
  if (access.is_write) return;
  bring_shadow_up_to_date(access);
  std::uint64_t undefined_bytes = 0;
  Origin origin;
  for_each_undefined(access,
                     [&](std::uint32_t, std::uint64_t begin, std::uint64_t end, const GlobalShadow::State& state) {
                       undefined_bytes += end - begin;
                       origin = state.origin;
                     });
  if (undefined_bytes < access.footprint.run_bytes) return;  // A struct may be copied with its padding.
  if (origin.cause == Cause::kNeverWritten) origin = definedness_.origin_here(cause_of_unwritten(*access.allocation));
  definedness_.read_as_scalar(origin, Memory::kGm, {offset, offset + access.footprint.run_bytes});
}

void GlobalTracker::follow_cache(Instruction& instruction, GlobalAccess& record) {
  const ScalarUse& use = instruction.scalar;
  const bool is_write = record.kind == Kind::kWrite;
  if (is_write) {
    record.values = {
        .element_bytes = static_cast<std::uint32_t>(record.footprint.run_bytes), .has_hash = true, .changed_rows = {}};
  }
  if (ordering_.is_synced(instruction)) record.known = Progress::everything();
  instruction.misses_cache = true;
  if (!use.bypasses_cache) {
    const DataCache::Lookup lookup =
        cache_.use(record.allocation->begin, record.offset, {horizon_, ordering_.order().issued()[Pipe::kMte3]});
    record.fetch = lookup.fetch;
    record.stamp.is_cached = true;
    record.stamp.is_dirty = is_write;
    instruction.misses_cache = lookup.missed;
  }
  const bool is_refetched = std::exchange(has_just_flushed_, false) && instruction.misses_cache;
  if (!is_write && use.is_integer && (is_refetched || use.bypasses_cache || use.is_volatile)) polls_.poll();
}

void GlobalTracker::observe(Instruction& instruction, const Access& access) {
  const Pipe pipe = instruction.pipe;
  GlobalAccess record{.kind = access.is_write ? Kind::kWrite : Kind::kRead,
                      .stamp = stamp_here(pipe),
                      .allocation = access.allocation,
                      .offset = access.address - access.allocation->begin,
                      .footprint = access.footprint,
                      .known = ordering_.order().known(pipe),
                      .horizon = horizon_};
  polls_.access(record.stamp.call, access.address);
  if (pipe == Pipe::kScalar) {
    follow_cache(instruction, record);
  } else if (access.is_write) {
    record.stamp.is_atomic = access.is_atomic;
    record.values = std::exchange(stored_values_, {});
    record.stamp.is_idle = !access.is_atomic && record.values.changed_rows.end == 0;
  } else {
    const Access& loaded = instruction.accesses.front();
    polls_.load({loaded.address, loaded.address + loaded.footprint.extent()});
  }
  log_.add(record);
  if (pipe == Pipe::kScalar) open_stream(instruction, access, record.stamp.call);
  if (!stored_undefined_.empty()) log_stored_undefined(access, record.stamp.call);
  if (pipe == Pipe::kMte3 && instruction.accesses.size() > 1)
    follow_stored_data(instruction, access, record.stamp.call);
}

/// Only where the rest of the line needs none of the checks. A later copy ends the stream, as the log's fence moves.
void GlobalTracker::open_stream(const Instruction& instruction, const Access& access, CallId call) {
  const PipeOrder& order = ordering_.order();
  const bool is_plain = !instruction.scalar.bypasses_cache && !instruction.scalar.is_volatile &&
                        order.known(Pipe::kScalar)[Pipe::kMte3] == order.issued()[Pipe::kMte3];
  if (!is_plain || (!access.is_write &&
                    (!access.allocation->shadow->is_all_defined() || log_.has_unmerged_spoilage(access.allocation))))
    return;
  const std::uint64_t bytes = access.footprint.run_bytes;
  stream_of(instruction, access) = {access.address + bytes, bytes, log_.epoch(), log_.last_place(), instruction.name,
                                    instruction.site.line,  call};
}

void GlobalTracker::follow_stored_data(const Instruction& instruction, const Access& destination, CallId call) {
  const Access& source = instruction.accesses.front();
  LocalShadow& shadow = definedness_.shadow();
  if (shadow.is_clear(source.address, source.address + source.footprint.extent())) return;
  for (std::uint32_t row = 0; row < source.footprint.runs; ++row) {
    const std::uint64_t first = source.address + row * source.footprint.run_stride_bytes;
    const std::uint64_t shift =
        destination.address - destination.allocation->begin + row * destination.footprint.run_stride_bytes - first;
    shadow.for_each_undefined(
        first, first + source.footprint.run_bytes, [&](std::uint64_t begin, std::uint64_t end, Origin origin) {
          if (origin.cause == Cause::kNeverWritten) origin = {Cause::kUnwrittenUb, call};
          const bool is_padding =
              origin.cause <= Cause::kUnwrittenUb && end % kBlockBytes == 0 && end - begin < kBlockBytes;
          log_.add(Spoilage{
              0, destination.allocation, {begin + shift, end + shift}, {false, origin, call, task_, is_padding}});
        });
  }
}

void GlobalTracker::finish_scalar_store(const Access& store, std::uint64_t old_bits, std::uint64_t bits,
                                        const Origin* origin) {
  const std::uint64_t bytes = store.footprint.run_bytes;
  log_.finish_scalar_store(store.address, bytes, old_bits, bits);
  if (origin == nullptr) return;
  const std::uint64_t offset = store.address - store.allocation->begin;
  log_.add(Spoilage{0, store.allocation, {offset, offset + bytes}, {false, *origin, polls_.last_call(), task_}});
}

}  // namespace cairn::emu
