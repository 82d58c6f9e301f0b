// A cube core's part of the steps: in each turn it multiplies the team's state with its slice of the weights.
#pragma once

#include <type_traits>

#include "routines/recurrence/plan.h"

namespace cann_bench::recurrent {

template <class T>
class Products {
 public:
  __aicore__ inline explicit Products(const Plan& plan)
      : plan_(plan),
        work_(plan, AscendC::GetBlockIdx()),
        padded_rows_(round_up(work_.rows, kFractalRows)),
        part_length_(plan.rows * plan.exchange_pitch) {}

  __aicore__ inline void run() {
    const Direction& direction = plan_.directions[work_.direction];
    const Weights recurrence = load_resident(plan_.recurrence, direction.weight_hh);
    const Weights projection = load_resident(plan_.projection, direction.weight_hr);
    order<Event::MTE2_MTE1>();
    for (int32_t side = 0; side < 2; ++side) {
      AscendC::SetFlag<Event::MTE1_MTE2>(side);
      AscendC::SetFlag<Event::M_MTE1>(side);
    }
    for (int64_t step = 0; step < plan_.steps; ++step) {
      if (step > 0 || direction.first_h != 0) take_turn(recurrence);
      if (projection.gates > 0) take_turn(projection);
    }
    for (int32_t side = 0; side < 2; ++side) {
      AscendC::WaitFlag<Event::MTE1_MTE2>(side);
      AscendC::WaitFlag<Event::M_MTE1>(side);
    }
  }

 private:
  using Event = AscendC::HardEvent;
  using Position = AscendC::TPosition;

  static constexpr int32_t kFractalRows = 16;
  static constexpr int32_t kRowLength = kBlockBytes / sizeof(T);
  static constexpr int32_t kStepBytes = 32 * 1024;  ///< Half of L0A or L0B.
  static constexpr int32_t kSumCount = 32 * 1024;
  static constexpr int32_t kLeastPipelinedFractals = 10;  ///< With fewer, an Mmad must wait for the one before it.

  /// In L1 they are in NZ form, with the gates' slices below each other.
  struct Weights {
    const ProductPlan& plan;
    uint64_t address;
    Slice slice;
    int32_t gates;
    int32_t height;
    Local<T> resident;
  };

  __aicore__ inline Weights load_resident(const ProductPlan& product, uint64_t address) const {
    const auto gates = static_cast<int32_t>(product.gates), height = static_cast<int32_t>(gates * product.pitch);
    const Local<T> resident(Position::B1, product.resident_address,
                            height * round_up(product.resident_depth, kRowLength));
    const Weights weights{product, address, Slice(product, work_.member), gates, height, resident};
    if (weights.slice.count > 0 && product.resident_depth > 0)
      load_weights(resident, weights, 0, product.resident_depth);
    return weights;
  }

  __aicore__ inline static void load_panel(const Local<T>& to, int32_t height, const AscendC::GlobalTensor<T>& from,
                                           int32_t rows, int32_t depth, int32_t stride) {
    AscendC::Nd2NzParams layout;
    layout.ndNum = 1;
    layout.nValue = rows;
    layout.dValue = depth;
    layout.srcDValue = stride;
    layout.dstNzC0Stride = height;
    layout.dstNzNStride = 1;
    AscendC::DataCopy(to, from, layout);
  }

  __aicore__ inline static void load_weights(const Local<T>& to, const Weights& weights, int32_t first, int32_t depth) {
    const ProductPlan& product = weights.plan;
    for (int32_t gate = 0; gate < weights.gates; ++gate) {
      const int64_t offset = (gate * product.units + weights.slice.first) * product.depth + first;
      load_panel(to[gate * weights.slice.pitch * kRowLength], weights.height, global_tensor<T>(weights.address, offset),
                 weights.slice.count, depth, product.depth);
    }
  }

  __aicore__ inline void take_turn(const Weights& weights) {
    const bool has_work = weights.slice.count > 0;
    const int32_t ready_depth = has_work ? start_weights(weights) : 0;
    order<Event::FIX_M>();
    AscendC::CrossCoreWaitFlag(kStateFlag);
    if (plan_.members > 1) {
      AscendC::CrossCoreSetFlag<0, PIPE_FIX>(kTeamFlag);
      AscendC::CrossCoreWaitFlag(kTeamFlag);
    }
    if (has_work) {
      multiply(weights, ready_depth);
      order<Event::M_FIX>();
      write_sums(weights);
    }
    AscendC::CrossCoreSetFlag<2, PIPE_FIX>(kSumsFlag);
    turn_ ^= 1;
  }

  /// Fills L0B while the state is on its way. Gives the depth that is there.
  __aicore__ inline int32_t start_weights(const Weights& weights) const {
    const auto step_depth = static_cast<int32_t>(weights.plan.step_depth);
    const int32_t depth = smaller<int32_t>(2 * step_depth, weights.plan.resident_depth);
    order<Event::M_MTE1>();
    for (int32_t first = 0, side = 0; first < depth; first += step_depth, ++side) {
      load_right(side, weights.resident[first * weights.height], weights.height, smaller(step_depth, depth - first));
    }
    return depth;
  }

  __aicore__ inline void multiply(const Weights& weights, int32_t ready_depth) const {
    const ProductPlan& product = weights.plan;
    const int32_t height = kParts<T> * padded_rows_;
    const int64_t state_offset = (2 * work_.team + turn_) * kParts<T> * part_length_;
    int32_t stage = 0, side = 0;
    for (int32_t first = 0; first < product.depth; first += product.panel_depth, stage ^= 1) {
      const int32_t depth = smaller(product.panel_depth, product.depth - first);
      const Local<T> state(Position::A1, stage * plan_.stage_bytes, plan_.stage_bytes / sizeof(T));
      const bool is_resident = first < product.resident_depth;
      const Local<T> panel =
          is_resident ? weights.resident[first * weights.height] : state[height * product.panel_depth];
      AscendC::WaitFlag<Event::MTE1_MTE2>(stage);
      for (int32_t part = 0; part < kParts<T>; ++part) {
        load_panel(state[part * padded_rows_ * kRowLength], height,
                   global_tensor<T>(plan_.exchange, state_offset + part * part_length_ + first), work_.rows, depth,
                   plan_.exchange_pitch);
      }
      if (!is_resident) load_weights(panel, weights, first, depth);
      order<Event::MTE2_MTE1>();
      for (int32_t at = 0; at < depth; at += product.step_depth, side ^= 1) {
        const int32_t step_depth = smaller<int32_t>(product.step_depth, depth - at);
        AscendC::WaitFlag<Event::M_MTE1>(side);
        load_left(side, state[at * height], height, step_depth);
        if (first + at >= ready_depth) load_right(side, panel[at * weights.height], weights.height, step_depth);
        order<Event::MTE1_M>();
        add_step(side, weights.height, step_depth, first + at == 0);
        AscendC::SetFlag<Event::M_MTE1>(side);
      }
      AscendC::SetFlag<Event::MTE1_MTE2>(stage);
    }
  }

  __aicore__ inline static Local<T> step_in(Position memory, int32_t side) {
    return Local<T>(memory, side * kStepBytes, kStepBytes / sizeof(T));
  }

  /// A matrix in NZ form is an image that is one pixel high, so a 1 x 1 filter takes its rows in one instruction.
  __aicore__ inline static void load_left(int32_t side, const Local<T>& from, int32_t height, int32_t depth) {
    using Moved = std::conditional_t<sizeof(T) == 2, half, T>;
    AscendC::LoadData3DParamsV2<Moved> window;
    window.l1H = 1;
    window.l1W = height;
    window.channelSize = window.kExtension = round_up(depth, kRowLength);
    window.mExtension = height;
    AscendC::LoadData(step_in(Position::A2, side).template ReinterpretCast<Moved>(),
                      from.template ReinterpretCast<Moved>(), window);
  }

  __aicore__ inline static void load_right(int32_t side, const Local<T>& from, int32_t height, int32_t depth) {
    AscendC::LoadData2DParams fractals;
    fractals.repeatTimes = divide_up(depth, kRowLength) * (height / kFractalRows);
    fractals.srcStride = 1;
    AscendC::LoadData(step_in(Position::B2, side), from, fractals);
  }

  __aicore__ inline void add_step(int32_t side, int32_t columns, int32_t depth, bool starts_sums) const {
    AscendC::MmadParams sizes;
    sizes.m = padded_rows_;
    sizes.n = columns;
    sizes.k = depth;
    const bool is_small = padded_rows_ * columns < kLeastPipelinedFractals * kFractalRows * kFractalRows;
    for (int32_t part = 0; part < kParts<T>; ++part) {
      sizes.cmatrixInitVal = starts_sums && part == 0;
      if (is_small && !sizes.cmatrixInitVal) AscendC::PipeBarrier<PIPE_M>();
      AscendC::Mmad(Local<float>(Position::CO1, 0, kSumCount),
                    step_in(Position::A2, side)[part * padded_rows_ * round_up(depth, kRowLength)],
                    step_in(Position::B2, side), sizes);
    }
  }

  /// As [gates, rows, pitch].
  __aicore__ inline void write_sums(const Weights& weights) const {
    const int32_t pitch = weights.slice.pitch;
    const Local<float> sums(Position::CO1, 0, kSumCount);
    AscendC::FixpipeParamsV220 layout;
    layout.mSize = work_.rows;
    layout.nSize = pitch;
    layout.srcStride = padded_rows_;
    layout.dstStride = pitch;
    for (int32_t gate = 0; gate < weights.gates; ++gate) {
      AscendC::Fixpipe(global_tensor<float>(plan_.sums, work_.sums_offset + gate * work_.rows * pitch),
                       sums[gate * padded_rows_ * pitch], layout);
    }
  }

  const Plan& plan_;
  Assignment work_;
  int32_t padded_rows_;
  int64_t part_length_;  ///< In the exchange.
  int32_t turn_ = 0;     ///< Its parity.
};

}  // namespace cann_bench::recurrent
