// Names that the reference leaves out, but that come with the vendor's headers and that kernels use.
#pragma once

#include "cairn/ascendc/types.h"

// As <math.h> has them, which may come before or after.
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#endif
#ifndef NAN
#define NAN (__builtin_nanf(""))
#endif

// Releases of the toolkit differ in which of these they have, so a kernel may define its own in namespace AscendC.
// The using-directive below lets that one win there.
namespace cairn::sdk::undocumented {

inline constexpr uint32_t DEFAULT_BLOCK_SIZE = 256;
inline constexpr uint8_t FLOAT_NUM_PER_BLK = 8, HALF_NUM_PER_BLK = 16;
inline constexpr uint8_t FLOAT_REPEAT_SIZE = 64, HALF_REPEAT_SIZE = 128;
inline constexpr uint8_t HALF_REPEAT_STRIDE = 4, HALF_FACTOR = 2, INT4_TWO = 2;
inline constexpr int32_t MAX_REPEAT_FLOAT_SIZE = 64 * 255, MAX_REPEAT_HALF_SIZE = 128 * 255;
inline constexpr uint32_t SCALAR_STACK_DEPTH = 8;
inline constexpr uint8_t SOFTMAX_BASIC_TILE_NUM = 8, SOFTMAX_COMPUTE_DIM = 2, SOFTMAXGRAD_COMPUTE_DIM = 3;
inline constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1, DROPOUT_MODE_BYTE_ALIGN = 2;
inline constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3, DROPOUT_MODE_BIT_MISALIGN = 4;
/// The cross-core flags that SyncAll takes.
inline constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13, SYNC_AIV_ONLY_ALL = 14;

// The values are ge::DataType's and ge::Format's, which hosts put in their tilings.
// clang-format off
enum {
  DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT8 = 2, DT_INT32 = 3, DT_UINT8 = 4, DT_INT16 = 6, DT_UINT16 = 7, DT_UINT32 = 8,
  DT_INT64 = 9, DT_UINT64 = 10, DT_DOUBLE = 11, DT_BOOL = 12, DT_COMPLEX64 = 16, DT_BF16 = 27, DT_UNDEFINED = 28,
  DT_INT4 = 29,
};
enum {
  FORMAT_NCHW = 0, FORMAT_NHWC = 1, FORMAT_ND = 2, FORMAT_NC1HWC0 = 3, FORMAT_FRACTAL_Z = 4, FORMAT_NDHWC = 27,
  FORMAT_FRACTAL_NZ = 29, FORMAT_NCDHW = 30, FORMAT_NDC1HWC0 = 32, FORMAT_FRACTAL_Z_3D = 33,
};
// clang-format on

struct LastAxisShapeND {
  uint32_t m, k;
};

struct ReduceLastND {
  uint32_t originalSrcM, originalSrcK, srcM, srcK, dstM, dstK;
};

template <class T>
struct SizeOfBits {
  static constexpr uint32_t value = static_cast<uint32_t>(bytes_of<T>(8));
};

template <class First, class Second>
inline constexpr bool IsSameTypeV = std::is_same_v<First, Second>;
template <class T, class... Choices>
inline constexpr bool IsTypeOneOfV = kIsOneOf<T, Choices...>;

// The packs make these lose to a kernel's own functions of the same names.

template <class T, class... None>
constexpr int32_t GetBitSize(None...) {
  return SizeOfBits<T>::value;
}

/// The elements in 32 B.
template <class T, class... None>
constexpr int32_t AuxGetC0Size(None...) {
  return 256 / SizeOfBits<T>::value;
}

template <class... None>
constexpr uint32_t ConstCeil(uint32_t dividend, uint32_t divisor, None...) {
  return (dividend + divisor - 1) / divisor;
}

/// The value of type To that has the first bytes of `bits`.
template <class From, class To, class... None>
To GetScalarBitcodeValue(From bits, None...) {
  To value{};
  __builtin_memcpy(&value, &bits, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return value;
}

/// Has no effect: printing needs no buffer here.
template <class... Arguments>
void InitDump(bool /*is_mixed*/, Arguments...) {}

}  // namespace cairn::sdk::undocumented

namespace AscendC {
using namespace cairn::sdk::undocumented;
}

namespace cairn::builtins {

inline constexpr uint64_t ASC_UB_SIZE = 192 * 1024 - 256, ASC_L1_SIZE = 512 * 1024 - 256, ASC_BT_SIZE = 1024;
inline constexpr uint64_t ASC_L0A_SIZE = 64 * 1024, ASC_L0B_SIZE = 64 * 1024, ASC_L0C_SIZE = 128 * 1024;

// Hints, which change no result.
template <class = void>
void icache_preload(int64_t /*length*/) {}
template <class = void>
void dc_preload(const volatile void* /*address*/, int64_t /*offset*/) {}

}  // namespace cairn::builtins

// Only the vendor's debug build tests the condition.
#ifndef ASCENDC_DEBUG_ASSERT
#define ASCENDC_DEBUG_ASSERT(...)
#endif
