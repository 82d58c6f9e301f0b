// A value's code is a whole float with the same order: an integer itself, or a 16-bit float's sign and magnitude.
#pragma once

#include "routines/sorting/keys.h"

namespace cann_bench::sorting {

/// A 16-bit float's bits, read as int16, become its code, and the reverse. -0 becomes +0.
__aicore__ inline void mirror_negatives(const Floats& numbers, int32_t count, const Floats& scratch,
                                        const Bytes& bits) {
  const int32_t whole = round_up(count, kCountUnit);
  AscendC::CompareScalar(bits, numbers, 0.0F, CMPMODE::GE, whole);
  AscendC::Muls(scratch, numbers, -1.0F, whole);
  AscendC::Adds(scratch, scratch, -32768.0F, whole);
  AscendC::Select(numbers, bits, numbers, scratch, AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, whole);
}

HOST_AND_DEVICE DType read_as(DType dtype) { return is_float(dtype) ? DType::kInt16 : dtype; }

/// Streams a tensor that is not float32 as codes. One tile can arrive while the last is used.
class CodeReader {
 public:
  __aicore__ inline CodeReader(AscendC::TPipe& pipe, GM_ADDR x, DType dtype, int32_t tile)
      : x_(x), dtype_(dtype), bits_(allocate<uint8_t>(pipe, tile / 8)) {
    pipe.InitBuffer(inputs_, 1, tile * bytes_of(dtype));
  }

  __aicore__ inline void request(int64_t first, int32_t count) {
    const Bytes empty = inputs_.AllocTensor<uint8_t>();
    copy_in(empty, x_ + first * bytes_of(dtype_), {count * bytes_of(dtype_)});
    inputs_.EnQue(empty);
  }

  __aicore__ inline void receive(const Floats& codes, int32_t count, const Floats& scratch) {
    Bytes raw = inputs_.DeQue<uint8_t>();
    to_floats(codes, raw, read_as(dtype_), count, scratch);
    inputs_.FreeTensor(raw);
    if (is_float(dtype_)) mirror_negatives(codes, count, scratch, bits_);
  }

  /// A bit for each element of a tile, free between calls.
  __aicore__ inline const Bytes& bits() const { return bits_; }

 private:
  GM_ADDR x_;
  DType dtype_;
  Bytes bits_;
  InputQueue inputs_;
};

/// The codes from `low` on, in windows that each have a table of 16-bit entries. A table's last entry stands for no
/// code.
struct Domain {
  DType dtype;
  int32_t low;
  int32_t windows;
  int32_t entries;  ///< At most 65,536.

  HOST_AND_DEVICE float first_code(int32_t window) const { return static_cast<float>(low + window * (entries - 1)); }
};

inline Domain domain_of(int64_t dtype, int64_t low, int64_t windows, int64_t entries) {
  return {static_cast<DType>(dtype), static_cast<int32_t>(low), static_cast<int32_t>(windows),
          static_cast<int32_t>(entries)};
}

/// Ranks are stored less this, so that int16 holds them.
constexpr int32_t kRankBias = 32768;

}  // namespace cann_bench::sorting
