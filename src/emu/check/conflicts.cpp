#include "emu/check/conflicts.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/check/wording.h"

namespace cairn::emu {
namespace {

constexpr const char* kFlushFix =
    "Call DataCacheCleanAndInvalid on the line after the store, or write the value from UB with DataCopyPad.";

/// How to order a cube core and a vector core. Either may be meant to come first.
std::string cross_core_fix(const Conflict& conflict, const Placement& placement) {
  const bool is_cube_earlier = placement.is_cube_task(conflict.earlier.task);
  const Stamp& cube = is_cube_earlier ? conflict.earlier : conflict.later;
  const Stamp& vector = is_cube_earlier ? conflict.later : conflict.earlier;
  // No flag can be set on the scalar pipe, and one on any other follows its work.
  const auto pipe_of = [](const Stamp& stamp) {
    return pipe_name(stamp.pipe == Pipe::kScalar ? Pipe::kMte3 : stamp.pipe);
  };
  std::string fix = fmt::format(
      "Put CrossCoreSetFlag after the one that is to come first, with PIPE_{} on the cube core or PIPE_{} on the "
      "vector "
      "core, and CrossCoreWaitFlag before the other.",
      pipe_of(cube), pipe_of(vector));
  if (const std::string& call = call_of(cube.call).name; call == "IterateAll" || call.ends_with("Batch")) {
    fix += fmt::format(" If the vector core calls {}<false>, it must call {} before it uses these bytes.", call,
                       call == "IterateAll" ? "WaitIterateAll" : "WaitIterateBatch");
  }
  return fix;
}

/// How to part two plain writes of cores of one kind.
const char* overlap_fix(const Conflict& conflict) {
  return conflict.later.pipe == Pipe::kFixpipe
             ? "Give each core its own part of the result. If the cores split K, clear it and add atomically."
             : "Give each core its own bytes. If a length was rounded up to 32 B, use DataCopyPad.";
}

/// The kind, what follows the later access in the message, and the fix.
void explain(const Conflict& conflict, const KernelCall& earlier, const Placement& placement, Finding& finding) {
  const bool is_own = conflict.earlier.task == conflict.later.task;
  const std::string line = line_name(earlier.file, earlier.line, finding.file);
  const std::string other =
      is_own ? fmt::format("the {} at {}", earlier.name, line)
             : fmt::format("{} ({}, {})", placement.name_of(conflict.earlier.task), earlier.name, line);
  const bool both_write = conflict.earlier_writes && conflict.later_writes;
  if (earlier.is_tiled) {
    finding.kind = "core-race";
    finding.message += fmt::format(", which program {} ({}, {}) {}", conflict.earlier.task, earlier.name, line,
                                   both_write ? "writes too" : verb_of(conflict.earlier_writes));
    finding.fix = "Give each program its own elements, use an atomic operation, or split the work into two launches.";
    return;
  }
  finding.kind = "cache-race";
  switch (conflict.hazard) {
    case Hazard::kPipes:
      finding.kind = "pipe-race";
      finding.message += unordered_text(other, conflict.earlier_writes, conflict.earlier.pipe, conflict.later.pipe);
      finding.fix = ordering_fix(conflict.earlier.pipe, conflict.later.pipe, Memory::kGm);
      break;
    case Hazard::kCores:
      finding.kind = "core-race";
      finding.message += fmt::format(", which {} {}, with no {} between them", other,
                                     both_write ? "writes too" : verb_of(conflict.earlier_writes),
                                     placement.is_mixed() ? "cross-core flag or SyncAll" : "SyncAll");
      if (placement.is_cube_task(conflict.earlier.task) != placement.is_cube_task(conflict.later.task)) {
        finding.fix = cross_core_fix(conflict, placement);
        break;
      }
      finding.fix = both_write && !conflict.earlier.is_atomic && !conflict.later.is_atomic
                        ? overlap_fix(conflict)
                        : "Call SyncAll between the two on every core, or give each core its own bytes.";
      break;
    case Hazard::kUnflushed:
      finding.message += fmt::format(", but what {} stored there may still be only in the scalar cache", other);
      finding.fix = kFlushFix;
      break;
    case Hazard::kStale:
      finding.message += fmt::format(" from a cache line that it fetched before {} wrote them", other);
      finding.fix = "Call DataCacheCleanAndInvalid on the line before reading it again, or read it with DataCopy.";
      break;
    default:
      finding.message += fmt::format(
          ", in a 64 B line that {} writes too; the scalar cache writes back whole lines, so one of the two can be "
          "lost",
          other);
      finding.fix =
          is_own ? kFlushFix : "Give each core whole 64 B lines, or write the values from UB with DataCopyPad.";
  }
}

Finding describe(const Conflict& conflict, std::uint64_t count, const Placement& placement) {
  const KernelCall& later = call_of(conflict.later.call);
  const KernelCall& earlier = call_of(conflict.earlier.call);
  Finding finding{.file = later.file,
                  .line = later.line,
                  .kernel = later.kernel,
                  .core = placement.index_of(conflict.later.task),
                  .count = count,
                  .on_cube_core = placement.is_cube_task(conflict.later.task)};
  finding.message =
      fmt::format("{}: {} bytes {} to {} of an allocation of {} in GM", later.name, verb_of(conflict.later_writes),
                  conflict.bytes.begin, conflict.bytes.end - 1, conflict.allocation_bytes);
  explain(conflict, earlier, placement, finding);
  finding.notes = {earlier.note(fmt::format("{} {} here, on {}", earlier.name, verb_of(conflict.earlier_writes),
                                            placement.name_of(conflict.earlier.task)))};
  if (conflict.has_same_values) finding.message += "; the values were the same in this run";
  const bool is_own_line = conflict.hazard == Hazard::kSharedLine && conflict.earlier.task == conflict.later.task;
  if (conflict.has_same_values || is_own_line) finding.severity = Severity::kWarning;
  return finding;
}

/// The call of a possible poll that another core's write conflicts with, or 0.
CallId poll_of(const Conflict& conflict, const Polls& polls) {
  if (conflict.hazard != Hazard::kCores || (conflict.earlier_writes && conflict.later_writes)) return 0;
  const CallId read = conflict.later_writes ? conflict.earlier.call : conflict.later.call;
  return polls.possible.contains(read) ? read : 0;
}

Finding unchecked_sync(CallId poll) {
  const KernelCall& call = call_of(poll);
  return {.kind = "unchecked-sync",
          .severity = Severity::kWarning,
          .file = call.file,
          .line = call.line,
          .kernel = call.kernel,
          .message = call.name +
                     ": waits here for another core's write, so races between cores are not checked in this launch",
          .fix = "Use SyncAll to have them checked."};
}

}  // namespace

Conflicts::Key Conflicts::key_of(Hazard hazard, CallId earlier, CallId later, bool has_same_values) {
  // Between cores, which came first is chance.
  if (hazard == Hazard::kCores || hazard == Hazard::kSharedLine) {
    return {hazard, std::min(earlier, later), std::max(earlier, later), has_same_values};
  }
  return {hazard, earlier, later, has_same_values};
}

bool Conflicts::are_known_to_differ(Hazard hazard, CallId earlier, CallId later) const {
  return places_.contains(key_of(hazard, earlier, later, false));
}

void Conflicts::add(const Conflict& conflict) {
  const Key key = key_of(conflict.hazard, conflict.earlier.call, conflict.later.call, conflict.has_same_values);
  if (const auto known = places_.find(key); known != places_.end()) {
    ++conflicts_[known->second].count;
  } else if (conflicts_.size() < (conflict.has_same_values ? kMaxPairs / 2 : kMaxPairs)) {
    places_[key] = conflicts_.size();
    conflicts_.push_back({conflict, 1});
  }
}

bool Conflicts::repeats_another_core(CallId call) const {
  return places_.contains(key_of(Hazard::kCores, call, call, true)) && !are_known_to_differ(Hazard::kCores, call, call);
}

std::vector<Finding> Conflicts::findings(const Polls& polls, const Placement& placement) const {
  CallId spin = 0;
  bool may_poll = false;
  for (const auto& [conflict, count] : conflicts_) {
    const CallId poll = poll_of(conflict, polls);
    may_poll = may_poll || poll != 0;
    if (spin == 0 && polls.seen_spinning.contains(poll)) spin = poll;
  }

  std::vector<Finding> found;
  if (spin != 0) found.push_back(unchecked_sync(spin));
  for (const auto& [conflict, count] : conflicts_) {
    const bool is_between_cores = conflict.earlier.task != conflict.later.task &&
                                  conflict.hazard != Hazard::kUnflushed && conflict.hazard != Hazard::kStale;
    if (is_between_cores && spin != 0) continue;
    if (conflict.has_same_values && are_known_to_differ(conflict.hazard, conflict.earlier.call, conflict.later.call))
      continue;
    // Cores that all store the same values write back equal lines.
    if (conflict.hazard == Hazard::kSharedLine && repeats_another_core(conflict.earlier.call) &&
        repeats_another_core(conflict.later.call)) {
      continue;
    }
    Finding& finding = found.emplace_back(describe(conflict, count, placement));
    if (is_between_cores && may_poll) {
      finding.severity = Severity::kWarning;
      finding.message += "; this is a race unless the kernel waits for the other core by reading GM in a loop";
    } else if (is_between_cores && polls.has_atomic_reads) {
      finding.severity = Severity::kWarning;
      finding.message += "; this is a race unless the kernel's atomic operations order the two";
    }
  }
  return found;
}

}  // namespace cairn::emu
