// What the host tells the cores about the steps of one recurrent layer. layer.py packs it: every field has 8 bytes.
//
// A *task* is one direction of some sequences of the batch, and a *team* of cube cores takes it. Each member has a
// slice of the units, whose weights it keeps in L1, and two vector cores, which have half of the sequences each.
// A *turn* is one product with the state:
//
//   vector cores --state, in `exchange`--> all cube cores of the team --sums--> each one's own vector cores
//
// A 16-bit state is exchanged in two *parts*, its rounded value and what that leaves over, so the steps lose next to
// nothing against float32.
#pragma once

#include "routines/basics/copies.h"

namespace cann_bench::recurrent {

using namespace basics;

constexpr uint16_t kStateFlag = 1;  ///< From the vector cores to their cube core.
constexpr uint16_t kTeamFlag = 2;   ///< Among the cube cores.
constexpr uint16_t kSumsFlag = 3;   ///< From a cube core to its vector cores.
constexpr int32_t kLstmGates = 4;

template <class T>
constexpr int32_t kParts = sizeof(T) == 2 ? 2 : 1;

/// A product of the state with the transpose of weights [gates * units, depth].
struct ProductPlan {
  int64_t gates;  ///< 0 if the layer has no such product.
  int64_t units;
  int64_t depth;
  int64_t pitch;             ///< The units of a member: a multiple of 16.
  int64_t step_depth;        ///< What goes through L0 at once: a multiple of 16.
  int64_t panel_depth;       ///< What goes through a stage of L1 at once: whole steps.
  int64_t resident_depth;    ///< Of the weights that stay in L1: whole panels, or all. The others come in each turn.
  int64_t resident_address;  ///< In L1.
};

/// Addresses, of which those of absent tensors are 0.
struct Direction {
  uint64_t drive;       ///< The input's products, as float32 [tokens, gates * units].
  uint64_t drive_rest;  ///< Those of an input's second part.
  uint64_t weight_hh;
  uint64_t weight_hr;
  uint64_t bias_ih;
  uint64_t bias_hh;
  uint64_t first_h;
  uint64_t first_c;
  uint64_t last_h;
  uint64_t last_c;
  uint64_t output;  ///< This direction's first column.
  uint64_t output_rest;
};

struct Plan {
  DType dtype;
  int64_t steps;
  int64_t batch;
  int64_t step_tokens;      ///< How many tokens lie between two steps,
  int64_t sequence_tokens;  ///< and between two sequences.
  int64_t output_width;
  int64_t rows;  ///< The sequences of a task.
  int64_t first_task;
  int64_t teams;
  int64_t members;
  int64_t stage_bytes;  ///< Two stages start L1.
  uint64_t sums;        ///< float32 [cores, gates * rows * pitch].
  uint64_t exchange;    ///< [teams, 2, parts, rows, exchange_pitch]. Turns take the two in turn.
  int64_t exchange_pitch;
  ProductPlan recurrence;
  ProductPlan projection;
  Direction directions[2];
};

/// A member's units of a product. Of a projection it may have none.
struct Slice {
  __aicore__ inline Slice(const ProductPlan& product, int32_t member)
      : first(member * product.pitch),
        count(larger<int64_t>(smaller(product.pitch, product.units - first), 0)),
        pitch(product.pitch) {}

  int32_t first;
  int32_t count;
  int32_t pitch;
};

/// What a cube core and its vector cores work on.
struct Assignment {
  __aicore__ inline Assignment(const Plan& plan, int32_t core) : team(core / plan.members) {
    member = core - team * plan.members;
    const int64_t task = plan.first_task + team, direction_tasks = divide_up(plan.batch, plan.rows);
    direction = task < direction_tasks ? 0 : 1;
    first_row = (task - direction * direction_tasks) * plan.rows;
    rows = smaller(plan.rows, plan.batch - first_row);
    sums_offset = core * plan.recurrence.gates * plan.rows * plan.recurrence.pitch;
  }

  int32_t team;
  int32_t member;
  int32_t direction;
  int32_t rows;
  int64_t first_row;
  int64_t sums_offset;
};

}  // namespace cann_bench::recurrent
