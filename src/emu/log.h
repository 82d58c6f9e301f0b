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

void emit(const Event& event);

/// Findings, folded by kind, severity and line. It holds a bounded number of warnings, and every error.
class FindingSet {
 public:
  void add(Finding finding);

  /// Counts one more of a warning that is already here. False if it would be a new entry.
  bool count_repeat(std::string_view kind, sdk::Site site);

  /// Empties the set.
  [[nodiscard]] std::vector<Finding> take() { return std::exchange(findings_, {}); }

 private:
  static constexpr std::size_t kMaxWarnings = 32;

  Finding* find(std::string_view kind, Severity severity, std::string_view file, std::uint32_t line);

  std::vector<Finding> findings_;
};

}  // namespace cairn::emu
