// A cube core's part of a matrix product. Its four pipes overlap: MTE2 fills a ring of stages in L1, MTE1 fills the
// halves of L0A and L0B in turn, the cube unit sums in L0C, and Fixpipe writes the sums to GM.
#pragma once

#include <type_traits>

#include "common/matmul/bias.h"
#include "common/matmul/blocks.h"
#include "common/matmul/factor.h"

namespace cann_bench::cube {

/// Buffers that one pipe fills and another takes, in turn. The events say that one is full and that one is free.
template <AscendC::HardEvent kFull, AscendC::HardEvent kFree>
class Ring {
 public:
  __aicore__ inline explicit Ring(uint32_t size) : size_(size) {
    for (uint32_t slot = 0; slot < size_; ++slot) AscendC::SetFlag<kFree>(slot);
  }

  /// Returns the buffer's number.
  __aicore__ inline uint32_t acquire() {
    AscendC::WaitFlag<kFree>(slot_);
    return slot_;
  }

  __aicore__ inline void hand_over() {
    AscendC::SetFlag<kFull>(slot_);
    AscendC::WaitFlag<kFull>(slot_);
  }

  __aicore__ inline void release() {
    AscendC::SetFlag<kFree>(slot_);
    slot_ = slot_ + 1 == size_ ? 0 : slot_ + 1;
  }

  /// No flag may outlast the kernel.
  __aicore__ inline void drain() {
    for (uint32_t slot = 0; slot < size_; ++slot) AscendC::WaitFlag<kFree>(slot);
  }

 private:
  uint32_t size_;
  uint32_t slot_ = 0;
};

/// The left factor is the sum of `count` matrices, which together have more bits than one. They are along k.
struct Terms {
  uint32_t count = 1;
  int64_t stride = 0;  ///< From one to the next, in elements.
};

/// `Start` is NoBias or a Bias. Without `kHasTerms` the left factor is one matrix.
template <class T, class Start = NoBias, bool kHasTerms = false>
class Product {
 public:
  __aicore__ inline explicit Product(const Plan& plan, Start bias = Start(), Terms terms = Terms())
      : plan_(plan),
        bias_(bias),
        terms_(terms),
        left_(plan.left),
        right_(plan.right),
        left_panel_length_(left_.padded(plan.left.block_lines) * plan.panel_depth),
        right_panel_length_(right_.padded(plan.right.block_lines) * plan.panel_depth),
        panels_(plan.stages),
        steps_(2),
        sums_(plan.sum_buffers) {}

  /// The observer's on_written() follows each block's last Fixpipe.
  template <class Observer>
  __aicore__ inline void run(Observer& observer) {
    run_blocks<Blocks>(plan_, observer);
  }

  /// `Order` gives this core's blocks as Blocks does, and is made of `layout` as that is of a Plan.
  template <class Order, class Layout, class Observer>
  __aicore__ inline void run_blocks(const Layout& layout, Observer& observer) {
    const int64_t team = plan_.cores / plan_.shares;
    const int64_t share = AscendC::GetBlockIdx() / team;
    const int64_t member = AscendC::GetBlockIdx() - share * team;
    for (Order blocks(layout, member, team); blocks.has_more();) {
      select_block(blocks.next());
      multiply_share(share, member);
      observer.on_written();
    }
    panels_.drain();
    steps_.drain();
    sums_.drain();
    bias_.drain();
  }

  /// In place of run(), for a core of the launch that the plan does not use.
  __aicore__ inline static void stand_by(const Plan& plan) {
    if (plan.shares == 1) return;
    report_first_share();
    AscendC::CrossCoreWaitFlag(kFirstShareFlag);
  }

 private:
  using Sum = std::conditional_t<sizeof(T) == 1, int32_t, float>;
  using Sums = Local<Sum>;
  using Event = AscendC::HardEvent;
  using Position = AscendC::TPosition;

  static constexpr uint32_t kStepBytes = 32 * 1024;        ///< Half of L0A or L0B.
  static constexpr uint32_t kHalfSumBytes = 64 * 1024;     ///< Half of L0C.
  static constexpr uint32_t kLeastPipelinedFractals = 10;  ///< With fewer, an Mmad must wait for the one before it.
  static constexpr uint16_t kFirstShareFlag = 0;

  __aicore__ inline uint32_t terms() const { return kHasTerms ? terms_.count : 1; }

  __aicore__ inline void select_block(const Tile& block) {
    left_.select_block(matrix_offset(block, plan_.left.batch_strides), block.row, block.shape.rows);
    right_.select_block(matrix_offset(block, plan_.right.batch_strides), block.column, block.shape.columns);
    result_offset_ = matrix_offset(block, plan_.result_batch_strides) + block.row * plan_.result_stride + block.column;
    bias_.select_block(block);
  }

  /// The panels are taken from the `rotation`th on, since cores that read one address at once slow each other.
  __aicore__ inline void multiply_share(int64_t share, int64_t rotation) {
    const int64_t first_k = share * plan_.share_depth;
    const int64_t depth = smaller(plan_.share_depth, plan_.depth - first_k);
    const int64_t panels = divide_up(depth, plan_.panel_depth);
    if (share > 0) report_first_share();

    int64_t panel = rotation % panels;
    for (int64_t done = 0; done < panels; done += plan_.run_panels) {
      const Sums sums(Position::CO1, sums_.acquire() * kHalfSumBytes,
                      2 * kHalfSumBytes / sizeof(Sum) >> (plan_.sum_buffers - 1));
      for (int64_t i = 0; i < smaller(plan_.run_panels, panels - done); ++i) {
        const int64_t offset = panel * plan_.panel_depth;
        const bool adds_bias = bias_.is_present() && share == 0 && done == 0 && i == 0;
        multiply_panel(sums, first_k + offset, smaller(plan_.panel_depth, depth - offset), i == 0, adds_bias);
        panel = panel + 1 == panels ? 0 : panel + 1;
      }
      sums_.hand_over();
      if (share > 0 && done == 0) AscendC::CrossCoreWaitFlag(kFirstShareFlag);
      share > 0 || done > 0 ? add_to_result(sums) : write_result(sums);
      if (plan_.shares > 1 && share == 0 && done == 0) report_first_share();
      sums_.release();
    }
    if (plan_.shares > 1 && share == 0) AscendC::CrossCoreWaitFlag(kFirstShareFlag);
  }

  /// The first share overwrites the result, so the others may add to it only once every core has come here.
  __aicore__ inline static void report_first_share() { AscendC::CrossCoreSetFlag<0, PIPE_FIX>(kFirstShareFlag); }

  __aicore__ inline void multiply_panel(const Sums& sums, int64_t first_k, uint32_t depth, bool starts_sums,
                                        bool adds_bias) {
    const uint32_t stage = panels_.acquire();
    const uint32_t left_length = terms() * left_panel_length_;
    const uint32_t address = stage * (left_length + right_panel_length_) * sizeof(T);
    const Local<T> left_panel(Position::A1, address, left_length);
    const Local<T> right_panel(Position::B1, address + left_length * sizeof(T), right_panel_length_);
    for (uint32_t term = 0; term < terms(); ++term) {
      left_.load_panel(left_panel[term * left_panel_length_], stage, first_k + term * terms_.stride, depth);
    }
    right_.load_panel(right_panel, stage, first_k, depth);
    if (adds_bias) bias_.load_panel(stage);
    panels_.hand_over();

    AscendC::MmadParams sizes;
    sizes.m = left_.lines() == 1 ? 2 : left_.lines();  // A single row would have to be laid out otherwise.
    sizes.n = right_.padded_lines();
    sizes.kDirectionAlign = sizeof(T) == 4 && !left_.is_along_k();
    const bool is_small = (sizes.m / kFractalRows) * (sizes.n / kFractalRows) < kLeastPipelinedFractals;
    for (uint32_t first = 0; first < depth; first += plan_.step_depth) {
      sizes.k = smaller<uint32_t>(plan_.step_depth, depth - first);
      sizes.cmatrixInitVal = starts_sums && first == 0;
      const uint32_t step_address = steps_.acquire() * kStepBytes;
      const Local<T> left_step(Position::A2, step_address, kStepBytes / sizeof(T));
      const Local<T> right_step(Position::B2, step_address, kStepBytes / sizeof(T));
      const uint32_t term_length = left_.padded_lines() * plan_.step_depth;
      for (uint32_t term = 0; term < terms(); ++term) {
        left_.load_step(left_step[term * term_length], left_panel[term * left_panel_length_], depth, first, sizes.k);
      }
      right_.load_step(right_step, right_panel, depth, first, sizes.k);
      if (adds_bias && first == 0) bias_.load_table(stage);
      steps_.hand_over();
      for (uint32_t term = 0; term < terms(); ++term) {
        if (adds_bias && first == 0 && term == 0) {
          bias_.start_sums(sums, left_step, right_step, sizes);
        } else {
          AscendC::Mmad(sums, left_step[term * term_length], right_step, sizes);
        }
        if (is_small) AscendC::PipeBarrier<PIPE_M>();
        sizes.cmatrixInitVal = false;
      }
      steps_.release();
    }
    panels_.release();
  }

  __aicore__ inline void add_to_result(const Sums& sums) {
    AscendC::PipeBarrier<PIPE_FIX>();
    AscendC::SetAtomicAdd<Sum>();
    write_as<Sum>(sums, QuantMode_t::NoQuant);
    AscendC::DisableDmaAtomic();
  }

  __aicore__ inline void write_result(const Sums& sums) {
    if constexpr (std::is_same_v<Sum, float>) {
      if (plan_.result_type == DType::kFloat16) return write_as<half>(sums, QuantMode_t::F322F16);
      if (plan_.result_type == DType::kBFloat16) return write_as<bfloat16_t>(sums, QuantMode_t::F322BF16);
    }
    write_as<Sum>(sums, QuantMode_t::NoQuant);
  }

  template <class Stored>
  __aicore__ inline void write_as(const Sums& sums, QuantMode_t conversion) {
    AscendC::FixpipeParamsV220 layout;
    layout.mSize = left_.lines();
    layout.nSize = right_.lines();
    layout.srcStride = round_up(left_.lines(), kFractalRows);
    layout.dstStride = plan_.result_stride;
    layout.quantPre = conversion;
    AscendC::Fixpipe(global_tensor<Stored>(plan_.result_address, result_offset_), sums, layout);
  }

  const Plan& plan_;
  Start bias_;
  Terms terms_;
  Factor<T, true> left_;
  Factor<T, false> right_;
  int64_t result_offset_ = 0;  ///< Of the current block.
  uint32_t left_panel_length_;
  uint32_t right_panel_length_;
  Ring<Event::MTE2_MTE1, Event::MTE1_MTE2> panels_;
  Ring<Event::MTE1_M, Event::M_MTE1> steps_;
  Ring<Event::M_FIX, Event::FIX_M> sums_;
};

/// All that a cube core does in a launch. `Sum` is float or int32_t.
template <class Sum, class Observer>
__aicore__ inline void multiply(const Plan& plan, Observer observer) {
  AscendC::InitSocState();
  if constexpr (std::is_same_v<Sum, int32_t>) {
    Product<int8_t>(plan).run(observer);
  } else if (plan.factor_type == DType::kFloat16) {
    Product<half>(plan).run(observer);
  } else if (plan.factor_type == DType::kBFloat16) {
    Product<bfloat16_t>(plan).run(observer);
  } else {
    Product<float>(plan).run(observer);
  }
  AscendC::PipeBarrier<PIPE_ALL>();
}

}  // namespace cann_bench::cube
