// Follows a core's flags through the instruction stream, and finds the waits that can never end.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "emu/instruction.h"

namespace cairn::emu {

class Core;

[[nodiscard]] constexpr std::uint32_t event_flag(Pipe from, Pipe to, std::uint32_t id) {
  return (static_cast<std::uint32_t>(from) * kPipes + static_cast<std::uint32_t>(to)) * kEventIds + id;
}

/// A wait that comes before its set holds only its own pipe, and the scalar unit runs on. So the checker follows
/// which pipes and flags are held up by it; if they come to include the set, or the scalar unit, that is a deadlock.
class FlagChecker {
 public:
  void start_block();

  void observe(Core& core, const Instruction& instruction) {
    const bool is_flag = instruction.operation == Operation::kSetFlag || instruction.operation == Operation::kWaitFlag;
    if (!early_waits_.empty() || (is_flag && instruction.flag < kFirstPrivateFlag)) follow(core, instruction);
  }

  /// Reports the sets that nothing waited for.
  void end_block(Core& core);

 private:
  struct Use {
    std::uint32_t flag;
    Site site;
  };

  void follow(Core& core, const Instruction& instruction);
  void follow_set(Core& core, const Instruction& instruction);
  void follow_wait(Core& core, const Instruction& instruction);
  [[noreturn]] void report_deadlock(Core& core, const std::string& cause) const;
  bool& is_held(Pipe pipe) { return held_pipes_[static_cast<std::size_t>(pipe)]; }

  std::vector<Use> raised_;
  std::vector<Use> early_waits_;
  std::array<bool, kPipes> held_pipes_{};
  std::vector<std::uint32_t> held_flags_;
  bool holds_work_ = false;
};

}  // namespace cairn::emu
