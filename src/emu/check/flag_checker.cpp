#include "emu/check/flag_checker.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/check/wording.h"
#include "emu/core_parts.h"

namespace cairn::emu {
namespace {

constexpr std::size_t kMaxUnpaired = 1024;

std::string flag_name(std::uint32_t flag) {
  const std::uint32_t event = flag / kEventIds;
  return fmt::format("{} event {}", event_name(static_cast<Pipe>(event / kPipes), static_cast<Pipe>(event % kPipes)),
                     flag % kEventIds);
}

auto find_flag(auto& uses, std::uint32_t flag) {
  return std::find_if(uses.begin(), uses.end(), [&](const auto& use) { return use.flag == flag; });
}

}  // namespace

void FlagChecker::start_block() {
  raised_.clear();
  early_waits_.clear();
  held_pipes_ = {};
  held_flags_.clear();
  holds_work_ = false;
}

void FlagChecker::follow(Core& core, const Instruction& instruction) {
  if (instruction.operation == Operation::kSetFlag) {
    follow_set(core, instruction);
  } else if (instruction.operation == Operation::kWaitFlag) {
    follow_wait(core, instruction);
  } else if (instruction.pipe == Pipe::kAll) {
    report_deadlock(core, "nothing sets it");
  } else if (is_held(instruction.pipe) && !instruction.accesses.empty()) {
    holds_work_ = true;
  }
}

void FlagChecker::follow_set(Core& core, const Instruction& instruction) {
  const std::uint32_t flag = instruction.flag;
  if (const auto wait = find_flag(early_waits_, flag); wait != early_waits_.end()) {
    if (is_held(instruction.pipe)) {
      std::iter_swap(early_waits_.begin(), wait);
      report_deadlock(core, fmt::format("the first SetFlag, at {}, itself depends on this wait",
                                        line_name(instruction.site, early_waits_.front().site)));
    }
    // Execution follows the program's order, which that work would not.
    if (holds_work_) core.unsupported("a SetFlag issued after the work that waits for it");
    early_waits_.erase(wait);
    if (early_waits_.empty()) {
      held_pipes_ = {};
      held_flags_.clear();
    }
    return;
  }
  std::erase(held_flags_, flag);
  if (is_held(instruction.pipe)) held_flags_.push_back(flag);
  if (flag >= kFirstPrivateFlag) return;
  if (const auto set = find_flag(raised_, flag); set != raised_.end() && !core.repeats_warning("unpaired-flag")) {
    core.warn("unpaired-flag",
              fmt::format("{} is still set from {}", flag_name(flag), line_name(set->site, instruction.site)),
              "Two sets in a row are undefined on the chip. Wait between them, or use another event ID.");
  }
  if (raised_.size() == kMaxUnpaired) raised_.erase(raised_.begin());
  raised_.push_back({flag, instruction.site});
}

void FlagChecker::follow_wait(Core& core, const Instruction& instruction) {
  if (std::erase(held_flags_, instruction.flag) > 0) is_held(instruction.pipe) = true;
  if (const auto set = find_flag(raised_, instruction.flag); set != raised_.end()) {
    raised_.erase(set);
  } else if (instruction.flag < kFirstPrivateFlag) {
    early_waits_.push_back({instruction.flag, instruction.site});
    is_held(instruction.pipe) = true;
  }
  if (is_held(Pipe::kScalar) || early_waits_.size() == kMaxUnpaired) report_deadlock(core, "nothing sets it");
}

void FlagChecker::report_deadlock(Core& core, const std::string& cause) const {
  const Use& wait = early_waits_.front();
  core.blame("WaitFlag", wait.site);
  core.fault("deadlock", fmt::format("waits for ever on {}: {}", flag_name(wait.flag), cause),
             "Give each WaitFlag an earlier SetFlag of the same event and ID. If a loop starts with a wait, set the "
             "flag once before the loop and wait once after it.");
}

void FlagChecker::end_block(Core& core) {
  for (const Use& set : raised_) {
    core.blame("SetFlag", set.site);
    if (core.parts().findings.count_repeat("unpaired-flag", set.site, Severity::kError)) continue;
    core.parts().report(
        Severity::kError, "unpaired-flag",
        fmt::format("SetFlag: {} is still set when the kernel ends", flag_name(set.flag)),
        "Add the matching WaitFlag: on the chip, the flag stays set, and a wait of the next launch passes early.");
  }
}

}  // namespace cairn::emu
