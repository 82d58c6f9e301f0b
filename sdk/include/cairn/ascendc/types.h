// Ascend C's basic types and constants.
#pragma once

#include <type_traits>

#include "cairn/ascendc/abi.h"
#include "cairn/ascendc/data_format.h"
#include "cairn/builtins.h"

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif

#ifndef K_MAX_SHAPE_DIM
/// Kernels lower it to shrink their tensors. Here a ShapeInfo always has room for 8.
#define K_MAX_SHAPE_DIM 8
#endif

namespace AscendC {

enum class TPosition : int32_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

enum class CacheMode : uint8_t { CACHE_MODE_DISABLE = 0, CACHE_MODE_NORMAL = 1, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode : uint8_t { READ = 1, WRITE = 2, RW = 3 };

/// Tensors hold two to a byte, the first in the low bits.
struct int4b_t {
  int4b_t() = default;
  constexpr int4b_t(int value) : storage(static_cast<uint8_t>(value & 15)) {}
  constexpr operator int() const { return (storage ^ 8) - 8; }
  uint8_t storage;
};

namespace Std {

template <class... Types>
class tuple;

}  // namespace Std

template <class ShapeType, class StrideType>
struct Layout;

/// As a tensor's type argument, it stands for T.
template <class T, TPosition kPosition = TPosition::GM, class LayoutType = Layout<Std::tuple<>, Std::tuple<>>>
struct TensorTrait {
  using LiteType = T;
  using LiteLayoutType = LayoutType;
  static constexpr TPosition tPos = kPosition;

  constexpr TensorTrait(const LayoutType& layout = {}) : layout_(layout) {}
  constexpr LayoutType& GetLayout() { return layout_; }
  constexpr const LayoutType& GetLayout() const { return layout_; }
  constexpr void SetLayout(const LayoutType& layout) { layout_ = layout; }

 private:
  LayoutType layout_;
};

inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t BLOCK_CUBE = 16;
inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr uint8_t ONE_BLK_HALF_NUM = 16;
inline constexpr uint8_t ONE_BLK_FLOAT_NUM = 8;
inline constexpr int32_t ONE_REPEAT_HALF_SIZE = 128;
inline constexpr int32_t ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr uint8_t MAX_REPEAT_TIMES = 255;
inline constexpr uint32_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
inline constexpr uint32_t B8_DATA_NUM_PER_BLOCK = 32, B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
inline constexpr uint16_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr int32_t BRCB_BROADCAST_NUMBER = 8;
inline constexpr uint32_t TOTAL_UB_SIZE = 192 * 1024;
inline constexpr uint32_t TMP_UB_SIZE = 8 * 1024;
inline constexpr uint32_t TMP_UB_OFFSET = TOTAL_UB_SIZE - TMP_UB_SIZE;
inline constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
inline constexpr uint32_t RESERVED_WORKSPACE = 16 * 1024 * 1024;
inline constexpr int32_t K_MAX_DIM = 8;

}  // namespace AscendC

namespace cairn::sdk {

template <class T>
struct Primitive {
  using Type = T;
};
template <class T, AscendC::TPosition kPosition, class Layout>
struct Primitive<AscendC::TensorTrait<T, kPosition, Layout>> {
  using Type = T;
};

template <class T, class... Choices>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Choices> || ...);

template <class Tensor>
constexpr Element element_of() {
  using T = std::remove_cv_t<typename Primitive<Tensor>::Type>;
  if constexpr (std::is_integral_v<T>) {
    const int widths_before = __builtin_ctz(sizeof(T));
    return static_cast<Element>(static_cast<int>(Element::kInt8) + 2 * widths_before + std::is_unsigned_v<T>);
  }
  if (std::is_same_v<T, AscendC::int4b_t>) return Element::kInt4;
  if (std::is_same_v<T, half>) return Element::kHalf;
  if (std::is_same_v<T, bfloat16_t>) return Element::kBFloat16;
  return std::is_same_v<T, float> ? Element::kFloat : Element::kOther;
}

/// The bytes that `count` elements take.
template <class T>
constexpr int64_t bytes_of(int64_t count) {
  if (element_of<T>() == Element::kInt4) return count / 2;
  return static_cast<int64_t>(static_cast<uint64_t>(count) * sizeof(typename Primitive<T>::Type));
}

constexpr Memory memory_of(AscendC::TPosition position) {
  constexpr Memory kByPosition[] = {Memory::kGm,      Memory::kL1,   Memory::kL0A, Memory::kL1, Memory::kL0B,
                                    Memory::kL1,      Memory::kBias, Memory::kL0C, Memory::kGm, Memory::kUb,
                                    Memory::kUb,      Memory::kUb,   Memory::kL1,  Memory::kL1, Memory::kFixpipe,
                                    Memory::kFixpipe, Memory::kNone};
  return kByPosition[static_cast<int32_t>(position)];
}

}  // namespace cairn::sdk

namespace AscendC {

template <class T>
using PrimT = typename cairn::sdk::Primitive<T>::Type;

constexpr Hardware GetPhyType(TPosition position) { return static_cast<Hardware>(cairn::sdk::memory_of(position)); }

}  // namespace AscendC

using AscendC::int4b_t;
