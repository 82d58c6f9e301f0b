// Where events go: to $CAIRN_EVENTS, or else, if they are for a person, to stderr.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cairn/ascendc/abi.h"
#include "emu/events.h"

namespace cairn::emu {

/// A finding is given the rule of its kind.
void emit(Event event);

/// Returns at once unless $CAIRN_EVENTS is a pipe.
void wait_until_events_are_read();

/// Findings, folded by kind, severity and lines. It holds a bounded number of warnings, and of errors.
class FindingSet {
 public:
  /// A core's errors are always kept, since any may be what ends the launch.
  void add(Finding finding, bool is_always_kept = false);

  /// Counts one more of a finding that is already here. False if it would be a new entry.
  /// `other_line` is that of its first note.
  bool count_repeat(std::string_view kind, sdk::Site site, Severity severity = Severity::kWarning,
                    std::uint32_t other_line = 0);

  /// Empties the set.
  [[nodiscard]] std::vector<Finding> take() { return std::exchange(findings_, {}); }

 private:
  static constexpr std::ptrdiff_t kMaxOfEachSeverity = 32;

  Finding* find(std::string_view kind, Severity severity, std::string_view file, std::uint32_t line,
                std::uint32_t other_line);
  [[nodiscard]] bool is_full_of(Severity severity) const;

  std::vector<Finding> findings_;
};

}  // namespace cairn::emu
