#include "emu/check/stalls.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "emu/core_parts.h"

namespace cairn::emu {
namespace {

/// "core 7", or "cores 0-3, 7".
std::string format_blocks(CoreKind kind, std::vector<std::int64_t> blocks) {
  std::ranges::sort(blocks);
  std::string text = fmt::format("{}core{} ", kind == CoreKind::kCube ? "cube " : "", blocks.size() == 1 ? "" : "s");
  for (std::size_t first = 0, last = 0; first < blocks.size(); first = ++last) {
    while (last + 1 < blocks.size() && blocks[last + 1] == blocks[last] + 1) ++last;
    text += fmt::format("{}{}", first > 0 ? ", " : "", blocks[first]);
    if (last > first) text += fmt::format("-{}", blocks[last]);
  }
  return text;
}

Note place_of(CoreParts& core) {
  if (core.status == CoreStatus::kFinished) return {"", 0, "ended"};
  if (core.status == CoreStatus::kRunnable)
    return call_of(core.checker.global.polls().last_call()).note("polling GM here");
  const Site site = core.core.instruction().site;
  return {site.file, site.line, fmt::format("waiting here, in {}", core.core.instruction().name)};
}

std::vector<Note> describe_cores(std::span<CoreParts* const> cores) {
  struct Gathering {
    Note place;
    CoreKind kind;
    std::vector<std::int64_t> blocks;
  };
  std::vector<Gathering> gatherings;
  for (CoreParts* core : cores) {
    const Note place = place_of(*core);
    auto found = std::ranges::find_if(
        gatherings, [&](const Gathering& each) { return each.place == place && each.kind == core->core.kind(); });
    if (found == gatherings.end()) found = gatherings.insert(found, {place, core->core.kind()});
    found->blocks.push_back(core->block.index);
  }
  std::vector<Note> notes;
  notes.reserve(gatherings.size());
  for (const auto& [place, kind, blocks] : gatherings)
    notes.push_back({place.file, place.line, format_blocks(kind, blocks) + ": " + place.message});
  return notes;
}

CoreParts& first_with(std::span<CoreParts* const> cores, CoreStatus status) {
  return **std::ranges::find(cores, status, &CoreParts::status);
}

void report_endless_wait(CoreParts& core, std::span<CoreParts* const> cores, const PostOffice& office) {
  const Channel channel = core.mailbox.awaited;
  const auto open = std::ranges::find_if(office.open_rounds(), [&](const auto& each) {
    return each.first.channel == channel && each.first.receivers.holds(core.index);
  });
  const bool is_barrier =
      channel == kBarrierChannel || (channel >= kFirstPartialBarrierChannel && channel < kFirstAddressChannel);
  std::string message =
      channel < kCrossCoreFlags ? fmt::format("waits for ever on flag {}", channel) : "waits for ever";
  std::string fix = is_barrier ? "Every block must call SyncAll equally often, even one that has no work."
                               : "Give each wait one set from every core that takes part, even one that has no work.";
  if (open == office.open_rounds().end()) {
    message += ": no core sets it";
    if (channel < kCrossCoreFlags && !core.placement.is_mixed()) fix += " Mode 2 needs a __mix__ kernel.";
  } else {
    const std::uint32_t wanted = open->first.senders.count;
    const bool lacks_cores = wanted > open->first.receivers.count && core.placement.blocks() > core.placement.groups();
    const bool is_vector = core.placement.per_group(CoreKind::kCube) == 0;
    const std::string cause =
        lacks_cores ? fmt::format("the chip has {} {} cores", core.placement.groups(), is_vector ? "vector" : "cube")
        : std::ranges::count(cores, CoreStatus::kFinished, &CoreParts::status) > 0 ? "the others have ended"
                                                                                   : "the others wait too";
    message = is_barrier
                  ? fmt::format("waits for {} blocks, but only {} can arrive: {}", wanted, open->second.size(), cause)
                  : fmt::format("{}, which only {} of {} cores set: {}", message, open->second.size(), wanted, cause);
    if (lacks_cores) fix = fmt::format("Launch no more blocks than GetCoreNum{}() gives.", is_vector ? "Aiv" : "Aic");
  }
  core.report(Severity::kError, "deadlock", fmt::format("{}: {}", core.core.instruction().name, message), fix,
              describe_cores(cores));
}

void warn_of_leftover(CoreParts& core, const Letter& letter) {
  if (letter.round.channel >= kCrossCoreFlags) return;
  core.core.blame(letter.name, letter.site);
  core.core.warn("unpaired-flag",
                 fmt::format("cross-core flag {} is set more often than it is awaited", letter.round.channel),
                 "Add the matching CrossCoreWaitFlag: on the chip, the count may stay for the next launch.");
}

}  // namespace

void report_unmatched_letters(std::span<CoreParts* const> cores, const PostOffice& office) {
  // A cube core that serves Matmul waits because its vector cores do, and those come first.
  const auto waiting = std::ranges::find(cores, CoreStatus::kWaiting, &CoreParts::status);
  if (waiting != cores.end()) return report_endless_wait(**waiting, cores, office);
  for (CoreParts* core : cores) {
    for (const auto& [channel, letters] : core->mailbox.incoming)
      warn_of_leftover(*cores[letters.back().round.senders.first], letters.back());
  }
  for (const auto& [round, senders] : office.open_rounds())
    warn_of_leftover(*cores[senders.begin()->first], senders.begin()->second.back());
}

bool report_endless_spin(std::span<CoreParts* const> cores) {
  bool has_spinner = false;
  for (CoreParts* core : cores) {
    if (core->status != CoreStatus::kRunnable) continue;
    if (!core->checker.global.polls().is_stuck()) return false;
    has_spinner = true;
  }
  if (!has_spinner) return false;
  CoreParts& first = first_with(cores, CoreStatus::kRunnable);
  const KernelCall& poll = call_of(first.checker.global.polls().last_call());
  first.core.blame("", Site(Site::Here(), poll.file.c_str(), poll.line));
  first.report(Severity::kError, "deadlock", poll.name + ": polls GM for ever: no core writes to it any more",
               "Check that the other core writes the value awaited, and that all blocks run at once.",
               describe_cores(cores));
  return true;
}

}  // namespace cairn::emu
