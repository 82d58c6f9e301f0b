// What the host tells the cores about one attention, and how that is cut into tasks. plan.py has the same structs.
#pragma once

#include "common/launch.h"
#include "routines/basics/buffers.h"

namespace cann_bench::attention {

using namespace basics;

constexpr int32_t kMostRows = 128;       ///< Of a task.
constexpr int32_t kMostPartKeys = 4096;  ///< Of a task.
constexpr int32_t kLanes = 64;           ///< The floats of a repeat.

// The flags between a cube core and its vector cores.
constexpr uint16_t kScoredFlag = 0;
constexpr uint16_t kNormalisedFlag = 1;
constexpr uint16_t kWeighedFlag = 2;

/// A tensor whose channels are contiguous. Strides count elements.
struct Operand {
  uint64_t address;
  int64_t batch_stride;
  int64_t head_stride;
  int64_t position_stride;
  int64_t channels;

  template <class T>
  __aicore__ inline AscendC::GlobalTensor<T> at(int64_t batch, int64_t head, int64_t position) const {
    return global_tensor<T>(address, batch * batch_stride + head * head_stride + position * position_stride);
  }
};

enum class Selection : int32_t {
  kAll,
  kMasked,    ///< All keys are multiplied, and the scores of those that are not listed are hidden.
  kGathered,  ///< Only the listed keys are read. A task has one position, and its keys are places in that one's list.
};

struct Plan {
  Operand queries[2];  ///< Their channels are joined. The second may have none.
  Operand keys[2];
  Operand values;
  Operand indices;
  Operand result;
  uint64_t scores;      ///< float[cores][slots][block_rows][score_pitch]. A row's probabilities overwrite its start.
  uint64_t partials;    ///< With several parts: float[tasks][block_rows][partial_pitch].
  uint64_t statistics;  ///< With several parts: float[tasks][2][block_rows][8], a row's maximum and its sum.
  Selection selection;
  int32_t is_bfloat16;
  float scale;
  int32_t diagonal;  ///< Query i sees the keys up to i + diagonal.
  int32_t batches;
  int32_t key_heads;
  int32_t group;  ///< The query heads of a key head, which are its members.
  int32_t query_count;
  int32_t key_count;
  int32_t block_members;  ///< It divides the group.
  int32_t block_positions;
  int32_t parts;
  int32_t part_keys;
  int32_t tasks;
  int32_t cores;
  int32_t slots;  ///< How many tasks of a core may be under way at once.
  int32_t score_pitch;
  int32_t partial_pitch;
  int32_t merged_rows;  ///< At once. At most 8.

  __aicore__ inline DType dtype() const { return is_bfloat16 != 0 ? DType::kBFloat16 : DType::kFloat16; }
  __aicore__ inline int32_t block_rows() const { return block_members * block_positions; }

  __aicore__ inline AscendC::GlobalTensor<float> partial(int64_t task, int32_t row) const {
    return global_tensor<float>(partials, (task * block_rows() + row) * partial_pitch);
  }

  __aicore__ inline AscendC::GlobalTensor<float> maxima(int64_t task, int32_t row) const {
    return global_tensor<float>(statistics, (2 * task * block_rows() + row) * kFloatsPerBlock);
  }

  __aicore__ inline AscendC::GlobalTensor<float> sums(int64_t task, int32_t row) const {
    return maxima(task, block_rows() + row);
  }
};

/// A block of queries against one part of the keys. Row r is member r % block_members at position r / block_members.
struct Task {
  /// The last positions come first, since under a causal mask they take longest.
  __aicore__ inline Task(const Plan& plan, int32_t task_number) : number(task_number) {
    const int32_t block = number / plan.parts;
    const int32_t head_blocks = plan.key_heads * plan.group / plan.block_members;
    const int32_t sequence = block / head_blocks;
    const int32_t from_end = sequence / plan.batches;
    batch = sequence - from_end * plan.batches;
    head = (block - sequence * head_blocks) * plan.block_members;
    key_head = head / plan.group;
    const int32_t end = plan.query_count - from_end * plan.block_positions;
    positions = smaller(plan.block_positions, end);
    position = end - positions;
    rows = positions * plan.block_members;

    const int32_t end_key = plan.selection == Selection::kGathered ? static_cast<int32_t>(plan.indices.channels)
                                                                   : smaller(plan.key_count, end + plan.diagonal);
    first_key = (number - block * plan.parts) * plan.part_keys;
    keys = larger(smaller(plan.part_keys, end_key - first_key), 1);  // One hidden key gives the zeros of an empty task.
  }

  int32_t number;
  int32_t batch;
  int32_t head;  ///< The first of its query heads.
  int32_t key_head;
  int32_t position;
  int32_t positions;
  int32_t rows;
  int32_t first_key;
  int32_t keys;
};

/// The tasks of one cube core and its vector cores. They are dealt out back and forth, which evens out their lengths.
class Turns {
 public:
  __aicore__ inline Turns(const Plan& plan, int32_t core) : plan_(plan), core_(core), count_(plan.tasks / plan.cores) {
    if (number(count_) < plan.tasks) ++count_;
  }

  __aicore__ inline int32_t count() const { return count_; }
  __aicore__ inline Task task(int32_t turn) const { return {plan_, number(turn)}; }

  __aicore__ inline uint64_t scores_address(int32_t turn) const {
    const uint64_t slot = core_ * plan_.slots + turn % plan_.slots;
    return plan_.scores + slot * plan_.block_rows() * plan_.score_pitch * sizeof(float);
  }

 private:
  __aicore__ inline int32_t number(int32_t turn) const {
    return turn * plan_.cores + (turn % 2 == 0 ? core_ : plan_.cores - 1 - core_);
  }

  const Plan& plan_;
  int32_t core_;
  int32_t count_;
};

}  // namespace cann_bench::attention
