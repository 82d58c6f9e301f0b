// A row of values that a block's sums start from. Its way is from GM through L1 to the bias table.
#pragma once

#include <type_traits>

#include "common/matmul/plan.h"

namespace cann_bench::cube {

struct NoBias {
  __aicore__ inline static constexpr bool is_present() { return false; }
  __aicore__ inline void select_block(const Tile&) {}
  __aicore__ inline void load_panel(uint32_t) {}
  __aicore__ inline void load_table(uint32_t) {}
  template <class Sum, class T>
  __aicore__ inline void start_sums(const Local<Sum>&, const Local<T>&, const Local<T>&, AscendC::MmadParams) {}
  __aicore__ inline void drain() {}
};

struct BiasPlan {
  uint64_t address;  ///< 0 if there is none.
  DType dtype;       ///< That of the sums, or float16 if they are floats.
  int64_t stride;    ///< Between the rows of two matrices. The batch has one axis.
};

/// With one, a block has at most 256 columns, and the panels leave the last 5 KiB of L1 free.
template <class Sum>
class Bias {
 public:
  __aicore__ inline explicit Bias(const BiasPlan& plan) : plan_(plan) { AscendC::SetFlag<kFree>(kFreeEvent); }

  __aicore__ inline bool is_present() const { return plan_.address != 0; }

  __aicore__ inline void select_block(const Tile& block) {
    offset_ = block.outer[0] * plan_.stride + block.column;
    columns_ = block.shape.columns;
  }

  /// It shares its events with the factors' panels of that stage.
  __aicore__ inline void load_panel(uint32_t stage) {
    plan_.dtype == DType::kFloat16 ? load_panel_of<half>(stage) : load_panel_of<Sum>(stage);
  }

  __aicore__ inline void load_table(uint32_t stage) {
    AscendC::WaitFlag<kFree>(kFreeEvent);
    if constexpr (std::is_same_v<Sum, float>) {
      if (plan_.dtype == DType::kFloat16) return load_table_from<half>(stage);
    }
    load_table_from<Sum>(stage);
  }

  template <class T>
  __aicore__ inline void start_sums(const Local<Sum>& sums, const Local<T>& left, const Local<T>& right,
                                    AscendC::MmadParams sizes) {
    sizes.cmatrixInitVal = false;
    sizes.cmatrixSource = true;
    AscendC::Mmad(sums, left, right, table(), sizes);
    AscendC::SetFlag<kFree>(kFreeEvent);
  }

  __aicore__ inline void drain() { AscendC::WaitFlag<kFree>(kFreeEvent); }

 private:
  static constexpr AscendC::HardEvent kFree = AscendC::HardEvent::M_MTE1;
  static constexpr int32_t kFreeEvent = 2;  ///< The halves of L0A and L0B have 0 and 1.
  static constexpr uint32_t kMostColumns = 256;
  static constexpr uint32_t kFirstPanelAddress = 507 * 1024;
  static constexpr uint32_t kBurstUnitBytes = 64;

  __aicore__ inline static Local<Sum> table() { return Local<Sum>(AscendC::TPosition::C2, 0, kMostColumns); }

  template <class Stored>
  __aicore__ inline static Local<Stored> panel(uint32_t stage) {
    const uint32_t address = kFirstPanelAddress + stage * kMostColumns * sizeof(Sum);
    return Local<Stored>(AscendC::TPosition::C1, address, kMostColumns);
  }

  /// As a matrix of one row, since no other copy into L1 stops within a block of 32 B.
  template <class Stored>
  __aicore__ inline void load_panel_of(uint32_t stage) {
    const AscendC::Nd2NzParams row(1, 1, columns_, 0, columns_, 1, 1, 0);
    AscendC::DataCopy(panel<Stored>(stage), global_tensor<Stored>(plan_.address, offset_), row);
  }

  template <class Stored>
  __aicore__ inline void load_table_from(uint32_t stage) {
    const auto units = static_cast<uint16_t>(divide_up(columns_ * sizeof(Stored), kBurstUnitBytes));
    AscendC::DataCopy(table(), panel<Stored>(stage), AscendC::DataCopyParams(1, units, 0, 0));
  }

  BiasPlan plan_;
  int64_t offset_ = 0;  ///< Of the current block.
  uint16_t columns_ = 0;
};

}  // namespace cann_bench::cube
