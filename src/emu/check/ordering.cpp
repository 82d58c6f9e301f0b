#include "emu/check/ordering.h"

#include <fmt/core.h>

#include <bit>

#include "emu/check/wording.h"
#include "emu/core_parts.h"

namespace cairn::emu {

void Ordering::start_block(CoreKind kind, bool auto_sync) {
  auto_sync_ = auto_sync;
  order_.start_block();
  races_.start_block(kind, auto_sync);
}

void Ordering::note_wait() {
  (void)order_.when_done(Pipe::kVector);  // Later vector instructions get a new number.
  races_.note_wait(order_.issued());
}

std::vector<Finding> Ordering::take_races_across_waits(bool do_waits_outlast_work) {
  std::vector<Finding> findings = across_waits_.take();
  if (!do_waits_outlast_work) return findings;
  for (Finding& finding : findings) {
    finding.severity = Severity::kWarning;
    finding.message += "; in modelled time, a long wait for another core keeps the two apart";
  }
  return findings;
}

void Ordering::await(std::uint8_t pipes) {
  for (; pipes != 0; pipes &= pipes - 1) order_.await(static_cast<Pipe>(std::countr_zero(pipes)));
}

void Ordering::observe_work(Instruction& instruction) {
  if (is_synced(instruction)) {
    for (const Access& access : instruction.accesses) {
      if (access.memory == Memory::kUb) instruction.awaited_pipes |= races_.pipes_in_the_way(access, order_);
    }
    // A dump must not hide the race that it was put there to find.
    if (instruction.scalar.is_dump) instruction.awaited_pipes = 0;
    return await(instruction.awaited_pipes);
  }
  const Pipe pipe = instruction.pipe;
  // Only the pipes that copy to and from GM let their own instructions overlap.
  if (pipe == Pipe::kCube || pipe == Pipe::kMte1 || pipe == Pipe::kFixpipe) order_.barrier(pipe);
  if (instruction.has_unit_flag)
    order_.learn(pipe, order_.when_done(pipe == Pipe::kCube ? Pipe::kFixpipe : Pipe::kCube));
  const std::uint32_t number = pipe == Pipe::kVector && auto_sync_ ? order_.count_run(pipe) : order_.count(pipe);
  if (const LocalRace* race = races_.add(instruction, number, order_)) report(instruction, *race);
  await(instruction.awaited_pipes);
}

void Ordering::report(const Instruction& instruction, const LocalRace& race) {
  const Access& access = *race.access;
  const Trail::Entry& earlier = race.earlier;
  // Two loads over each other are an error only if a result uses those bytes.
  const bool are_loads = instruction.pipe == Pipe::kMte2 && race.earlier_pipe == Pipe::kMte2;
  if (are_loads && race.reloads) return;
  if (are_loads) definedness_.spoil_overlapping_loads(access, earlier);
  const Severity severity = are_loads || race.reloads ? Severity::kWarning : Severity::kError;
  CoreParts& parts = core_.parts();
  FindingSet& findings = race.spans_wait && severity == Severity::kError ? across_waits_ : parts.findings;
  if (findings.count_repeat("pipe-race", instruction.site, severity, earlier.site.line)) return;

  const ByteRange shared =
      first_shared(access.address, access.footprint, earlier.address, earlier.footprint).value_or(ByteRange());
  const std::uint64_t base = parts.local.region(access.memory).base;
  std::string message =
      fmt::format("{}: {} {} {} bytes {} to {}", instruction.name, access.role, verb_of(access.is_write),
                  sdk::memory_name(access.memory), shared.begin - base, shared.end - base - 1);
  if (const Buffer* buffer = parts.buffers.holding(access.memory, shared.begin - base)) {
    message += fmt::format(" (the buffer of {})", line_name(buffer->made_at, instruction.site));
  }
  message += unordered_text(fmt::format("the {} at {}", earlier.name, line_name(earlier.site, instruction.site)),
                            race.earlier_writes, race.earlier_pipe, instruction.pipe);
  if (race.reloads) message += "; it loads the same data again";
  findings.add(parts.make_finding(severity, "pipe-race", std::move(message),
                                  ordering_fix(race.earlier_pipe, instruction.pipe, access.memory),
                                  {{earlier.site.file, earlier.site.line,
                                    fmt::format("{} {} them here, on {}", earlier.name, verb_of(race.earlier_writes),
                                                pipe_name(race.earlier_pipe))}}),
               severity == Severity::kError);
}

}  // namespace cairn::emu
