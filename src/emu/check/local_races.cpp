#include "emu/check/local_races.h"

namespace cairn::emu {
namespace {

constexpr std::array kPipesOfUb = {Pipe::kVector, Pipe::kMte2, Pipe::kMte3, Pipe::kScalar};

}  // namespace

void LocalRaces::start_block(bool auto_sync) {
  auto_sync_ = auto_sync;
  for (const Pipe pipe : kPipesOfUb) {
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

std::optional<LocalRace> LocalRaces::find_race(const Access& access, Pipe pipe, const Progress& known) {
  for (const Pipe other : kPipesOfUb) {
    if (other == pipe && (pipe == Pipe::kScalar || (pipe == Pipe::kVector && auto_sync_))) continue;
    Trails& trails = trails_of(other);
    if (const Trail::Entry* entry = find_unordered(trails.writes, access, pipe, known[other])) {
      return LocalRace{&access, *entry, other, true};
    }
    if (!access.is_write) continue;
    if (const Trail::Entry* entry = find_unordered(trails.reads, access, pipe, known[other])) {
      return LocalRace{&access, *entry, other, false};
    }
  }
  return std::nullopt;
}

bool LocalRaces::is_reload(const Access& access, std::uint64_t source) {
  const Trail::Entry* load = trails_of(Pipe::kMte2).writes.find(access);
  if (load == nullptr || load->source != source) return false;
  return std::ranges::all_of(kPipesOfUb, [&](Pipe pipe) {
    const Trail::Entry* write = trails_of(pipe).writes.search(access, 0);
    return write == nullptr || write->time <= load->time;
  });
}

std::optional<LocalRace> LocalRaces::add(const Instruction& instruction, std::uint32_t number, const PipeOrder& order) {
  const Pipe pipe = instruction.pipe;
  std::optional<LocalRace> race;
  std::uint64_t source = 0;
  for (const Access& access : instruction.accesses) {
    if (access.memory == Memory::kGm) source = access.address;
    if (access.memory == Memory::kUb && !access.overruns && !race) race = find_race(access, pipe, order.known(pipe));
  }
  if (race && pipe == Pipe::kMte2) race->reloads = is_reload(*race->access, source);

  ++time_;
  for (const Access& access : instruction.accesses) {
    // The scalar unit has a load's value before it issues anything that could overwrite it.
    if (access.memory != Memory::kUb || access.overruns || (pipe == Pipe::kScalar && !access.is_write)) continue;
    Trails& trails = trails_of(pipe);
    Trail::Entry& entry = (access.is_write ? trails.writes : trails.reads).add(access, number);
    entry.name = instruction.name;
    entry.site = instruction.site;
    entry.source = source;
    entry.time = time_;
  }
  return race;
}

}  // namespace cairn::emu
