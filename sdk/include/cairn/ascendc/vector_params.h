// The arguments that vector instructions share: strides and masks.
#pragma once

#include "cairn/ascendc/tensor.h"
#include "cairn/ascendc/vector_calls.h"

namespace AscendC {

/// Strides count blocks of 32 B. Members that the constructors do not set have no effect on the 910B.
struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() {}
  constexpr UnaryRepeatParams(uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat,
                              bool half_block = false)
      : dstBlkStride(dst_block),
        srcBlkStride(src_block),
        dstRepStride(dst_repeat),
        srcRepStride(src_repeat),
        halfBlock(half_block) {}

  uint32_t blockNumber = 8;
  uint16_t dstBlkStride = 1, srcBlkStride = 1;
  uint8_t dstRepStride = 8, srcRepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() {}
  constexpr BinaryRepeatParams(uint8_t dst_block, uint8_t src0_block, uint8_t src1_block, uint8_t dst_repeat,
                               uint8_t src0_repeat, uint8_t src1_repeat)
      : dstBlkStride(dst_block),
        src0BlkStride(src0_block),
        src1BlkStride(src1_block),
        dstRepStride(dst_repeat),
        src0RepStride(src0_repeat),
        src1RepStride(src1_repeat) {}

  uint32_t blockNumber = 8;
  uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
  uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
  bool repeatStrideMode = false, strideSizeMode = false;
};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

/// Stands for the mask in a call whose isSetMask is false.
inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};
inline constexpr uint64_t FULL_MASK = ~uint64_t{0};

}  // namespace AscendC

namespace cairn::sdk::vec {

/// A call's mask: a number of lanes, or an array of bits.
class Mask {
 public:
  template <class Number, std::enable_if_t<std::is_convertible_v<Number, int64_t>, bool> = true>
  Mask(Number length) : extent_{Extent::Form::kLength, static_cast<int64_t>(length)} {}
  Mask(const uint64_t* bits) : extent_{Extent::Form::kBits, 0, bits} {}

  Extent over(int64_t repeats, bool sets_mask = true) const {
    return {sets_mask ? extent_.form : Extent::Form::kCurrent, extent_.length, extent_.bits, repeats};
  }

 private:
  Extent extent_;
};

inline Extent first(int64_t count, bool sets_mask = true) {
  return {sets_mask ? Extent::Form::kCount : Extent::Form::kCurrent, count};
}

template <class T>
Operand operand(const AscendC::LocalTensor<T>& tensor, int64_t block_stride = 1, int64_t repeat_stride = 8) {
  constexpr Element kElement = element_of<T>();
  return {tensor.ref(), kElement, block_stride, repeat_stride};
}

template <class T>
uint32_t bits_of(const T& value) {
  uint32_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T) < 4 ? sizeof(T) : 4);
  return bits;
}

template <class T, class U>
Call unary(const char* name, Op op, const Extent& extent, const AscendC::LocalTensor<T>& dst,
           const AscendC::LocalTensor<U>& src, const AscendC::UnaryRepeatParams& strides, uint32_t scalar = 0,
           uint8_t mode = 0) {
  return {name,
          op,
          extent,
          operand(dst, strides.dstBlkStride, strides.dstRepStride),
          operand(src, strides.srcBlkStride, strides.srcRepStride),
          {},
          scalar,
          mode};
}

template <class T, class U>
Call binary(const char* name, Op op, const Extent& extent, const AscendC::LocalTensor<T>& dst,
            const AscendC::LocalTensor<U>& src0, const AscendC::LocalTensor<U>& src1,
            const AscendC::BinaryRepeatParams& strides, uint8_t mode = 0, uint32_t scalar = 0) {
  return {name,
          op,
          extent,
          operand(dst, strides.dstBlkStride, strides.dstRepStride),
          operand(src0, strides.src0BlkStride, strides.src0RepStride),
          operand(src1, strides.src1BlkStride, strides.src1RepStride),
          scalar,
          mode};
}

}  // namespace cairn::sdk::vec

/// A kernel that gives an instruction a type which the chip lacks for it must not compile.
#define CAIRN_TAKES(name, T, ...)                                                           \
  static_assert(cairn::sdk::kIsOneOf<AscendC::PrimT<T>, __VA_ARGS__>, "on the 910B, " #name \
                                                                      " takes "             \
                                                                      "only " #__VA_ARGS__)

#define CAIRN_TAKES_16_OR_32_BITS(name, T) \
  CAIRN_TAKES(name, T, int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float)

namespace AscendC {

/// A short name that cannot clash with one of a kernel's own.
namespace cairn_vec = cairn::sdk::vec;

}  // namespace AscendC
