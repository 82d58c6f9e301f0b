// The pairs of calls whose accesses to GM conflict in one launch, and the findings that they come to.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "emu/check/global_log.h"
#include "emu/events.h"
#include "emu/placement.h"

namespace cairn::emu {

enum class Hazard : std::uint8_t {
  kNone,
  kPipes,       ///< Two instructions of one core are unordered.
  kCores,       ///< Two cores, with no letter between them.
  kUnflushed,   ///< The earlier is a scalar store that may still be in its core's cache.
  kStale,       ///< The later is a scalar read of a line that was fetched before the earlier wrote.
  kSharedLine,  ///< They write different bytes of one cache line, and at least one does so through its cache.
};

struct Conflict {
  Hazard hazard = Hazard::kNone;
  Stamp earlier;
  Stamp later;
  bool earlier_writes = false;
  bool later_writes = false;
  bool has_same_values = false;
  ByteRange bytes;
  std::uint64_t allocation_bytes = 0;
};

/// The calls with which cores may be waiting for each other: integer reads that get past the scalar cache.
struct Polls {
  std::set<CallId> possible;
  std::set<CallId> seen_spinning;
  bool has_atomic_reads = false;

  void add(const Polls& other) {
    possible.insert(other.possible.begin(), other.possible.end());
    seen_spinning.insert(other.seen_spinning.begin(), other.seen_spinning.end());
    has_atomic_reads = has_atomic_reads || other.has_atomic_reads;
  }
};

class Conflicts {
 public:
  /// Whether two calls are known to write different values to the same bytes.
  [[nodiscard]] bool are_known_to_differ(Hazard hazard, CallId earlier, CallId later) const;
  void add(const Conflict& conflict);
  [[nodiscard]] std::vector<Finding> findings(const Polls& polls, const Placement& placement) const;

 private:
  static constexpr std::size_t kMaxPairs = 256;

  using Key = std::tuple<Hazard, CallId, CallId, bool>;
  struct Counted {
    Conflict first;
    std::uint64_t count = 0;
  };

  [[nodiscard]] static Key key_of(Hazard hazard, CallId earlier, CallId later, bool has_same_values);
  [[nodiscard]] bool repeats_another_core(CallId call) const;

  std::map<Key, std::size_t> places_;
  std::vector<Counted> conflicts_;  ///< In the order found, which does not depend on the calls' numbers.
};

}  // namespace cairn::emu
