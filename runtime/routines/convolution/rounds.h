// How packing overlaps with the product. The vector cores take their tasks in turn, in the order that the cube cores
// will need them. After each *round* of some turns they tell the cube cores, which wait only for what they are to load.
#pragma once

#include "routines/convolution/geometry.h"

namespace cann_bench::conv {

constexpr uint16_t kVectorsDoneFlag = 0;
constexpr uint16_t kPackedFlag = 1;
constexpr int64_t kNoTask = -1;

/// The vector cores that share one kind of task.
struct Team {
  int64_t tasks;
  int64_t cores;
  int64_t round_turns;
};

/// Every vector core of the launch must come here, with the same number of rounds: at most 15, which a flag can count.
/// The packer has fetch(task), and pack(next), which finishes the oldest of kAhead fetched tasks and fetches one more.
template <class Packer>
__aicore__ inline void pack_in_rounds(Packer packer, const Team& team, int64_t member, int64_t rounds) {
  int64_t task = member;
  const int64_t lead = Packer::kAhead * team.cores;
  for (int64_t early = task; early < smaller(task + lead, team.tasks); early += team.cores) packer.fetch(early);
  for (int64_t round = 0; round < rounds; ++round) {
    for (int64_t turn = 0; turn < team.round_turns && task < team.tasks; ++turn, task += team.cores) {
      packer.pack(task + lead < team.tasks ? task + lead : kNoTask);
    }
    AscendC::CrossCoreSetFlag<0, PIPE_MTE3>(kVectorsDoneFlag);
    AscendC::CrossCoreWaitFlag(kVectorsDoneFlag);
    AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(kPackedFlag);
  }
}

/// A cube core's side.
class Arrivals {
 public:
  __aicore__ inline explicit Arrivals(int64_t rounds) : rounds_(rounds) {}

  __aicore__ inline bool has_all() const { return awaited_ == rounds_; }
  /// Whether the team's first `tasks` are known to be done.
  __aicore__ inline bool has(const Team& team, int64_t tasks) const {
    return has_all() || tasks <= awaited_ * team.round_turns * team.cores;
  }

  __aicore__ inline void await(const Team& team, int64_t tasks) {
    for (; !has(team, tasks); ++awaited_) AscendC::CrossCoreWaitFlag(kPackedFlag);
  }

  /// No flag may outlast the kernel.
  __aicore__ inline void drain() {
    for (; !has_all(); ++awaited_) AscendC::CrossCoreWaitFlag(kPackedFlag);
  }

 private:
  int64_t rounds_;
  int64_t awaited_ = 0;
};

}  // namespace cann_bench::conv
