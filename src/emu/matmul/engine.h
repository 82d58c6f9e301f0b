// Matmul on a cube core: the basic instructions, buffers and flags that a block of C takes.
//
// A core has one engine for all its Matmul objects, which share L1 and L0 as they do on the chip.
#pragma once

#include <array>
#include <cstdint>

#include "emu/matmul/panel_cache.h"
#include "emu/matmul/result.h"

namespace cairn::emu::matmul {

/// Bytes of a memory that the kernel's own buffers leave free.
struct Room {
  std::int64_t begin = 0;
  std::int64_t end = INT32_MAX;

  bool operator==(const Room&) const = default;
  [[nodiscard]] Room within(const Room& other) const {
    return {begin > other.begin ? begin : other.begin, end < other.end ? end : other.end};
  }
};

/// What the current core's TPipe has not handed out.
[[nodiscard]] Room free_room(Memory memory);

/// One pass over a product's blocks. What L1 holds is good only within it.
struct Run {
  std::uint64_t id = 0;
  std::uint32_t core = 0;        ///< That asked for it.
  const void* object = nullptr;  ///< Tells whose result L0C holds.
};

class Engine {
 public:
  /// Keeps out of the L1 that vector cores have taken.
  void confine(const Room& l1) { outer_room_ = l1; }

  /// Leaves the step's block in L0C: in `own`, if that is not null.
  void compute(const Problem& problem, const Run& run, const Step& step, bool accumulates, const LocalRef* own,
               Site site);
  /// Takes out the block that the object computed last.
  void store(const Problem& problem, const Run& run, const Step& step, const Destination& to, Site site);
  /// Both, for every block. Sequential blocks follow each other, baseM x baseN apart.
  void compute_all(const Problem& problem, const Run& run, Destination to, Site site);

 private:
  /// What a slot of L0C holds.
  struct Sums {
    const void* object = nullptr;
    bool awaits_unit_flag = false;  ///< Its last Mmad set the flags, and no Fixpipe has cleared them.
    bool left_by_unit_flag = false;
  };
  /// What an operand's panels are copies of.
  struct Source {
    std::uintptr_t address = 0;
    std::int64_t x = 0;
    std::int64_t k = 0;
    bool is_k_inner = false;
    bool operator==(const Source&) const = default;
  };

  void start(const Problem& problem, const Run& run, const Room& l1, Site site);
  void lay_out_l1(const Problem& problem, Room room, CachePlan& a_plan, CachePlan& b_plan, Site site);
  void lay_out_sums(const Problem& problem, Site site);
  [[nodiscard]] std::int64_t sums_of(const void* object) const;
  std::int64_t claim_sums(const Run& run, bool accumulates, bool has_unit_flag, Site site);
  [[nodiscard]] LocalRef load_bias(const Problem& problem, std::int64_t n, Site site);
  void drain(const Problem& problem, const LocalRef& sums, const Step& step, const Destination& to, bool has_unit_flag,
             Site site);

  Room outer_room_;
  Room l1_room_;
  Run run_;
  bool has_shared_ = false;  ///< This run took over panels of the one before.
  std::array<Source, 2> sources_;

  PanelCache a_{flags::kA};
  PanelCache b_{flags::kB};
  Slots bias_rows_{Memory::kL1, Pipe::kMte2, Pipe::kMte1, flags::kBiasRows};
  Slots scales_{Memory::kL1, Pipe::kMte2, Pipe::kFixpipe, flags::kScales};
  Slots operands_{Memory::kL0A, Pipe::kMte1, Pipe::kCube, flags::kOperands};  ///< With the same halves of L0B.
  Slots bias_table_{Memory::kBias, Pipe::kMte1, Pipe::kCube, flags::kBiasTable};
  std::int64_t bias_slot_ = 0;
  Slots sums_{Memory::kL0C, Pipe::kCube, Pipe::kFixpipe, flags::kSums};
  std::array<Sums, 2> held_sums_;
  std::int64_t latest_sums_ = 0;
};

}  // namespace cairn::emu::matmul
