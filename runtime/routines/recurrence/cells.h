// A vector core's part of the steps: it keeps the state of its sequences and units in UB, and moves it on.
#pragma once

#include "routines/recurrence/gates.h"

namespace cann_bench::recurrent {

template <class T>
class Cells {
 public:
  __aicore__ inline explicit Cells(const Plan& plan)
      : plan_(plan),
        work_(plan, AscendC::GetBlockIdx() / 2),
        direction_(plan.directions[work_.direction]),
        task_row_(AscendC::GetSubBlockIdx() == 0 ? 0 : divide_up(work_.rows, 2)),
        rows_(task_row_ == 0 ? divide_up(work_.rows, 2) : work_.rows - task_row_),
        batch_row_(work_.first_row + task_row_),
        gates_(plan.recurrence.gates),
        is_projected_(plan.projection.gates > 0),
        units_(plan.recurrence, work_.member),
        outputs_(is_projected_ ? plan.projection : plan.recurrence, work_.member),
        planes_(rows_ * units_.pitch),
        rounded_((kIsNarrow ? planes_.spare : planes_.h).template ReinterpretCast<T>()),
        rest_(planes_.spare.template ReinterpretCast<T>()[planes_.length]) {}

  __aicore__ inline void run() {
    if (rows_ == 0) return only_keep_time();
    start();
    for (int64_t step = 0; step < plan_.steps; ++step) {
      const int64_t place = work_.direction == 0 ? step : plan_.steps - 1 - step;
      const int64_t token = place * plan_.step_tokens + batch_row_ * plan_.sequence_tokens;
      prepare_offsets(token);
      if (step > 0 || direction_.first_h != 0) {
        receive(planes_.sums, units_, gates_);
      } else {
        AscendC::Duplicate(planes_.sums, 0.0f, gates_ * planes_.length);
      }
      gates_ == kLstmGates ? advance_lstm<T>(planes_) : advance_gru<T>(planes_);
      if (is_projected_) {
        round_h(units_);
        publish(units_);
        receive(planes_.h, outputs_, 1);
      }
      round_h(outputs_);
      if (step + 1 < plan_.steps) publish(outputs_);
      const int64_t offset = token * plan_.output_width, stride = plan_.sequence_tokens * plan_.output_width;
      store(direction_.output, offset, stride, rounded_, outputs_);
      if (direction_.output_rest != 0) store(direction_.output_rest, offset, stride, rest_, outputs_);
    }
    finish();
  }

 private:
  using Event = AscendC::HardEvent;
  static constexpr bool kIsNarrow = kParts<T> == 2;

  /// Of a task with one sequence the second vector core has nothing, but its cube core waits for both.
  __aicore__ inline void only_keep_time() const {
    const int64_t turns = plan_.steps * (is_projected_ ? 2 : 1) - (direction_.first_h != 0 ? 0 : 1);
    for (int64_t turn = 0; turn < turns; ++turn) {
      AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(kStateFlag);
      AscendC::CrossCoreWaitFlag(kSumsFlag);
    }
  }

  __aicore__ inline int64_t h_width() const { return plan_.recurrence.depth; }

  /// The slice's columns of rows that start at `offset`, and are `stride` apart.
  template <class Element>
  __aicore__ inline static void load(const Local<Element>& to, uint64_t address, int64_t offset, int64_t stride,
                                     int32_t rows, const Slice& slice) {
    if (slice.count == 0) return;
    load_rows(to, global_tensor<Element>(address, offset + slice.first), stride, {rows, slice.count, slice.pitch});
  }

  __aicore__ inline void store(uint64_t address, int64_t offset, int64_t stride, const Local<T>& from,
                               const Slice& slice) const {
    if (slice.count == 0) return;
    store_rows(global_tensor<T>(address, offset + slice.first), stride, from, {rows_, slice.count, slice.pitch});
  }

  /// As load(), into float32, by way of `staging`. An absent tensor gives zeros.
  __aicore__ inline static void load_widened(const Local<float>& to, const Local<float>& staging, uint64_t address,
                                             int64_t offset, int64_t stride, int32_t rows, const Slice& slice) {
    if (address == 0) return AscendC::Duplicate(to, 0.0f, rows * slice.pitch);
    const Local<T> loaded = (kIsNarrow ? staging : to).template ReinterpretCast<T>();
    load(loaded, address, offset, stride, rows, slice);
    order<Event::MTE2_V>();
    if constexpr (kIsNarrow) AscendC::Cast(to, loaded, AscendC::RoundMode::CAST_NONE, rows * slice.pitch);
  }

  __aicore__ inline void start() {
    const int64_t units = plan_.recurrence.units;
    load_widened(planes_.h, planes_.top, direction_.first_h, batch_row_ * h_width(), h_width(), rows_, outputs_);
    load_widened(planes_.c, planes_.bottom, direction_.first_c, batch_row_ * units, units, rows_, units_);
    load_biases();
    if (direction_.first_h == 0) return;
    round_h(outputs_);
    publish(outputs_);
  }

  __aicore__ inline void load_biases() {
    const int32_t n = planes_.length, pitch = units_.pitch;
    const int64_t units = plan_.recurrence.units;
    const Local<float>&of_input = planes_.sums, &of_state = planes_.offsets, &biases = planes_.biases;
    load_widened(of_input, biases, direction_.bias_ih, 0, units, gates_, units_);
    load_widened(of_state, biases[2 * n], direction_.bias_hh, 0, units, gates_, units_);
    const int32_t joint_gates = gates_ == kLstmGates ? kLstmGates : 2;
    AscendC::Add(of_state, of_state, of_input, joint_gates * pitch);
    for (int32_t plane = 0; plane < kLstmGates; ++plane) {
      const Local<float> bias = biases[plane * n];
      AscendC::Muls(bias, plane < gates_ ? of_state[plane * pitch] : of_input[2 * pitch], -1.0f, pitch);
      for (int32_t done = pitch; done < n; done *= 2) AscendC::Adds(bias[done], bias, 0.0f, smaller(done, n - done));
    }
    if (gates_ != kLstmGates) AscendC::Adds(planes_.offsets[2 * n], biases[2 * n], 0.0f, n);
  }

  /// It runs while the cube core multiplies.
  __aicore__ inline void prepare_offsets(int64_t token) const {
    const int32_t n = planes_.length;
    const int64_t units = plan_.recurrence.units, stride = plan_.sequence_tokens * gates_ * units;
    const auto place_of = [&](int32_t gate) { return (gate == gates_ - 1 ? kLstmGates - 1 : gate) * n; };
    order<Event::V_MTE2>();
    for (int32_t gate = 0; gate < gates_; ++gate) {
      const int64_t offset = (token * gates_ + gate) * units;
      load(planes_.offsets[place_of(gate)], direction_.drive, offset, stride, rows_, units_);
      if (direction_.drive_rest != 0)
        load(planes_.sums[gate * n], direction_.drive_rest, offset, stride, rows_, units_);
    }
    order<Event::MTE2_V>();
    for (int32_t gate = 0; gate < gates_; ++gate) {
      const Local<float> offsets = planes_.offsets[place_of(gate)];
      AscendC::Sub(offsets, planes_.biases[place_of(gate)], offsets, n);
      if (direction_.drive_rest != 0) AscendC::Sub(offsets, offsets, planes_.sums[gate * n], n);
    }
  }

  /// Waits for the turn's sums. Afterwards all that was stored may be overwritten.
  __aicore__ inline void receive(const Local<float>& to, const Slice& slice, int32_t gates) const {
    const uint32_t row_bytes = slice.pitch * sizeof(float);
    const AscendC::DataCopyExtParams extent(gates, rows_ * row_bytes, (work_.rows - rows_) * row_bytes, 0, 0);
    const auto sums = global_tensor<float>(plan_.sums, work_.sums_offset + task_row_ * slice.pitch);
    order<Event::MTE3_V>();
    order<Event::V_MTE2>();
    AscendC::CrossCoreWaitFlag(kSumsFlag);
    if (slice.count > 0) AscendC::DataCopyPad(to, sums, extent, AscendC::DataCopyPadExtParams<float>());
    order<Event::MTE2_V>();
  }

  /// Makes the parts of h ready to be stored.
  __aicore__ inline void round_h(const Slice& slice) const {
    if constexpr (kIsNarrow) {
      const int32_t n = rows_ * slice.pitch;
      AscendC::Cast(rounded_, planes_.h, AscendC::RoundMode::CAST_RINT, n);
      AscendC::Cast(planes_.top, rounded_, AscendC::RoundMode::CAST_NONE, n);
      AscendC::Sub(planes_.top, planes_.h, planes_.top, n);
      AscendC::Cast(rest_, planes_.top, AscendC::RoundMode::CAST_RINT, n);
    }
    order<Event::V_MTE3>();
  }

  /// Starts a turn. Another member may still be reading the state of the last one.
  __aicore__ inline void publish(const Slice& slice) {
    const int64_t pitch = plan_.exchange_pitch;
    const int64_t offset = ((2 * work_.team + turn_) * kParts<T> * plan_.rows + task_row_) * pitch;
    store(plan_.exchange, offset, pitch, rounded_, slice);
    if constexpr (kIsNarrow) store(plan_.exchange, offset + plan_.rows * pitch, pitch, rest_, slice);
    AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(kStateFlag);
    turn_ ^= 1;
  }

  __aicore__ inline void finish() const {
    store(direction_.last_h, batch_row_ * h_width(), h_width(), rounded_, outputs_);
    if (gates_ != kLstmGates) return;
    const Local<T> c = (kIsNarrow ? planes_.top : planes_.c).template ReinterpretCast<T>();
    if constexpr (kIsNarrow) AscendC::Cast(c, planes_.c, AscendC::RoundMode::CAST_RINT, planes_.length);
    order<Event::V_MTE3>();
    store(direction_.last_c, batch_row_ * plan_.recurrence.units, plan_.recurrence.units, c, units_);
  }

  const Plan& plan_;
  Assignment work_;
  const Direction& direction_;
  int32_t task_row_;  ///< Its first sequence, within the task,
  int32_t rows_;
  int64_t batch_row_;  ///< and within the batch.
  int32_t gates_;
  bool is_projected_;
  Slice units_;
  Slice outputs_;  ///< Of h, after any projection.
  Planes planes_;
  Local<T> rounded_;
  Local<T> rest_;
  int32_t turn_ = 0;  ///< Its parity.
};

}  // namespace cann_bench::recurrent
