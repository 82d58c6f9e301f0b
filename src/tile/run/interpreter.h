// Runs a kernel's programs on one emulated core, a statement at a time.
#pragma once

#include <span>
#include <vector>

#include "tile/run/executable.h"
#include "tile/run/transfers.h"

namespace cairn::tile {

/// What all cores of a launch share.
struct Invocation {
  const Executable& executable;
  Grid grid;
  std::span<const std::uint64_t> arguments;
  Snapshot* trial = nullptr;  ///< Null in a real launch.
};

class Interpreter {
 public:
  Interpreter(const Invocation& invocation, emu::Core& core);

  /// Programs are numbered with axis 0 as the fastest. It is called on the core's fiber, which a fault abandons.
  void run_program(std::int64_t number);

 private:
  using Sequence = std::vector<Step>;

  /// These are false if the program has returned.
  bool run(const Sequence& steps);
  bool run_for(const Step& step);
  bool run_while(const Step& step);
  bool run_if(const Step& step);
  bool run_turn(const Step& loop, std::span<const ValueId> carried);

  void run_plain(const Step& step);
  void run_source(const Statement& statement, Tile& result) const;
  void run_effect(const Step& step, const Call& call);
  void fold_with_region(const Step& step);

  /// All at once: a value may be on both sides.
  void assign(std::span<const ValueId> to, std::span<const ValueId> from);
  void take_yield(std::span<const ValueId> to, const Sequence& region);
  void release(std::span<const ValueId> values);
  /// A scalar that steers the program.
  std::int64_t decide(const Step& step, ValueId value);
  Tile& fresh(ValueId value);

  const Invocation& invocation_;
  const Kernel& kernel_;
  emu::Core& core_;
  Grid program_{};
  LanePool pool_;
  std::vector<Tile> tiles_;  ///< By value.
  std::vector<Tile> in_transit_;
  std::vector<const Tile*> operands_;
  Pipes pipes_;
  Transfers transfers_;
};

}  // namespace cairn::tile
