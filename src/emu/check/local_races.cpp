#include "emu/check/local_races.h"

#include <utility>

namespace cairn::emu {
namespace {

constexpr std::array kVectorPipes = {Pipe::kVector, Pipe::kMte2, Pipe::kMte3, Pipe::kScalar};
constexpr std::array kCubePipes = {Pipe::kCube, Pipe::kMte1, Pipe::kMte2, Pipe::kMte3, Pipe::kFixpipe};

}  // namespace

void LocalRaces::start_block(CoreKind kind, bool auto_sync) {
  pipes_ = kind == CoreKind::kCube ? std::span<const Pipe>(kCubePipes) : kVectorPipes;
  auto_sync_ = auto_sync;
  last_pipe_ = Pipe::kAll;
  before_wait_ = {};
  for (const Pipe pipe : pipes_) {
    trails_of(pipe).reads.clear();
    trails_of(pipe).writes.clear();
  }
}

std::uint8_t LocalRaces::pipes_in_the_way(const Access& access, const PipeOrder& order) {
  std::uint8_t pipes = 0;
  for (const Pipe pipe : {Pipe::kVector, Pipe::kMte2, Pipe::kMte3}) {
    const std::uint32_t known = order.known(Pipe::kScalar)[pipe];
    if (find_unordered(trails_of(pipe).writes, access, Pipe::kScalar, known) != nullptr ||
        (access.is_write && find_unordered(trails_of(pipe).reads, access, Pipe::kScalar, known) != nullptr)) {
      pipes |= pipe_bit(pipe);
    }
  }
  return pipes;
}

bool LocalRaces::find_race(const Access& access, Pipe pipe, const Progress& known) {
  for (const Pipe other : pipes_) {
    if (other == pipe && (pipe == Pipe::kScalar || (pipe == Pipe::kVector && auto_sync_))) continue;
    Trails& trails = trails_of(other);
    if (const Trail::Entry* entry = find_unordered(trails.writes, access, pipe, known[other])) {
      race_ = {&access, *entry, other, true};
      return true;
    }
    if (!access.is_write) continue;
    if (const Trail::Entry* entry = find_unordered(trails.reads, access, pipe, known[other])) {
      race_ = {&access, *entry, other, false};
      return true;
    }
  }
  return false;
}

/// True for a race with no wait between. Any other is kept too, in case there is none such.
inline bool LocalRaces::find_open_race(const Access& access, Pipe pipe, const Progress& known) {
  if (!find_race(access, pipe, known)) [[likely]]
    return false;
  Progress waited_for = known;
  waited_for.join(before_wait_);
  race_.spans_wait = true;
  return find_race(access, pipe, waited_for);
}

bool LocalRaces::is_reload(const Access& access, std::uint64_t source) {
  const Trail::Entry* load = trails_of(Pipe::kMte2).writes.find(access);
  if (load == nullptr || load->source != source) return false;
  return std::ranges::all_of(pipes_, [&](Pipe pipe) {
    const Trail::Entry* write = trails_of(pipe).writes.search(access, 0);
    return write == nullptr || write->time <= load->time;
  });
}

const LocalRace* LocalRaces::add(const Instruction& instruction, std::uint32_t number, const PipeOrder& order) {
  const Pipe pipe = instruction.pipe;
  ++time_;
  if (std::exchange(last_pipe_, pipe) != pipe) last_pipe_since_ = time_;
  const bool needs_own_order = pipe != Pipe::kVector || !auto_sync_;
  const std::uint64_t source = pipe == Pipe::kMte2 ? instruction.accesses.back().address : 0;
  Trails& trails = trails_of(pipe);
  bool has_race = false;
  race_.spans_wait = false;
  const auto is_followed = [](const Access& access) { return access.memory != Memory::kGm && !access.overruns; };
  if (needs_own_order) {
    for (const Access& access : instruction.accesses) {
      has_race = has_race || (is_followed(access) && find_open_race(access, pipe, order.known(pipe)));
    }
    if ((has_race || race_.spans_wait) && pipe == Pipe::kMte2) race_.reloads = is_reload(*race_.access, source);
  }

  for (const Access& access : instruction.accesses) {
    // The scalar unit has a load's value before it issues anything that could overwrite it.
    if (!is_followed(access) || (pipe == Pipe::kScalar && !access.is_write)) continue;
    Trail& trail = access.is_write ? trails.writes : trails.reads;
    Trail::Entry* const same = trail.find(access);
    // An operand that was looked at since another pipe last worked has no new race.
    if (!needs_own_order && !has_race && (same == nullptr || same->time < last_pipe_since_)) {
      has_race = find_open_race(access, pipe, order.known(pipe));
    }
    Trail::Entry& entry = trail.add(access, same, number);
    entry.name = instruction.name;
    entry.site = instruction.site;
    entry.source = source;
    entry.time = time_;
  }
  return has_race || race_.spans_wait ? &race_ : nullptr;
}

}  // namespace cairn::emu
