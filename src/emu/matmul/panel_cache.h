// The parts of one operand that L1 holds.
#pragma once

#include <cstdint>
#include <vector>

#include "emu/matmul/operand.h"
#include "emu/matmul/slots.h"

namespace cairn::emu::matmul {

/// How an operand uses L1. Norm loads one block at a time, and MDL stepM or stepN by stepKa or stepKb.
struct CachePlan {
  std::int64_t x_step = 1;
  std::int64_t k_step = 1;
  std::int64_t slots = 1;

  bool operator==(const CachePlan&) const = default;
};

/// As the tiling and the configuration say.
[[nodiscard]] CachePlan plan_cache(const Problem& problem, const Operand& operand);

class PanelCache {
 public:
  explicit PanelCache(std::uint32_t first_flag)
      : slots_(Memory::kL1, Pipe::kMte2, Pipe::kMte1, first_flag, flags::kPerOperand) {}

  [[nodiscard]] Slots& slots() { return slots_; }
  [[nodiscard]] const CachePlan& plan() const { return plan_; }

  /// Forgets what it holds. `band` is the number of blocks along x that Iterate goes back and forth between.
  void start(const Operand& operand, const CachePlan& plan, std::int64_t band);

  /// The panel that holds a block, once MTE2 is done. Adds one to `loads` if it had to be loaded.
  Panel fetch(const Operand& operand, std::int64_t x, std::int64_t k, int& loads, Site site);
  /// After the block of the last fetch has been read. `is_last_visit` says that Iterate leaves this panel's x for good,
  /// or for so long that the panel will be replaced.
  void finish(const Operand& operand, std::int64_t k, bool is_last_visit, Site site);

  /// Whether the whole operand stays, once it is loaded.
  [[nodiscard]] bool holds_all() const { return holds_all_; }

 private:
  [[nodiscard]] std::int64_t slot_for(std::int64_t x_panel, std::int64_t k_panel);

  Slots slots_;
  CachePlan plan_;
  std::int64_t k_panels_ = 1;
  std::int64_t band_panels_ = 1;
  bool holds_all_ = false;
  /// If a band's panels do not fit, its first ones keep a slot each, and the others take turns in the remaining two.
  std::int64_t pinned_ = 0;
  bool is_streaming_ = false;
  std::int64_t turn_ = 0;
  std::vector<std::int64_t> held_;  ///< Each slot's panel, or -1.
  std::int64_t current_ = 0;
};

}  // namespace cairn::emu::matmul
