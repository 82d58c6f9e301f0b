#include "emu/check/stalls.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "emu/core_parts.h"

namespace cairn::emu {
namespace {

/// "core 7", or "cores 0-3, 7".
std::string format_blocks(std::vector<std::int64_t> blocks) {
  std::ranges::sort(blocks);
  std::string text = blocks.size() == 1 ? "core " : "cores ";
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
  return {site.file, site.line, "waiting here, in SyncAll"};
}

std::vector<Note> describe_cores(std::span<CoreParts* const> cores) {
  std::vector<Note> notes;
  std::vector<std::vector<std::int64_t>> blocks;
  for (CoreParts* core : cores) {
    const Note place = place_of(*core);
    const std::size_t index = std::ranges::find(notes, place) - notes.begin();
    if (index == notes.size()) {
      notes.push_back(place);
      blocks.emplace_back();
    }
    blocks[index].push_back(core->block.index);
  }
  for (std::size_t i = 0; i < notes.size(); ++i) notes[i].message = format_blocks(blocks[i]) + ": " + notes[i].message;
  return notes;
}

CoreParts& first_with(std::span<CoreParts* const> cores, CoreStatus status) {
  return **std::ranges::find(cores, status, &CoreParts::status);
}

}  // namespace

void report_endless_barrier(std::span<CoreParts* const> cores) {
  CoreParts& first = first_with(cores, CoreStatus::kAtBarrier);
  const bool too_many = first.barrier_blocks > std::ssize(cores) && first.launch->blocks > std::ssize(cores);
  first.report(
      Severity::kError, "deadlock",
      fmt::format("SyncAll: waits for {} blocks, but only {} can arrive: {}", first.barrier_blocks,
                  std::ranges::count(cores, CoreStatus::kAtBarrier, &CoreParts::status),
                  too_many ? fmt::format("the chip has {} vector cores", cores.size()) : "the others have ended"),
      too_many ? "Launch no more blocks than GetCoreNumAiv() gives."
               : "Every block must call SyncAll equally often, even one that has no work.",
      describe_cores(cores));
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
