// Control registers, hints for profilers, and the helpers of AscendCUtils.
#pragma once

#include "cairn/ascendc/intrinsics.h"
#include "cairn/ascendc/system.h"
#include "cairn/ascendc/tuple.h"
#include "cairn/ascendc/vector_mask.h"

namespace AscendC {

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr(cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(0 <= startBit && startBit <= endBit && endBit < 64, "the CTRL register has bits 0 to 63");
  const auto bits = static_cast<uint64_t>(cairn::sdk::raw::get_ctrl(site));
  return static_cast<int64_t>(bits << (63 - endBit) >> (63 - endBit + startBit));
}

template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value, cairn::sdk::Site site = cairn::sdk::Site()) {
  static_assert(0 <= startBit && startBit <= endBit && endBit < 64, "the CTRL register has bits 0 to 63");
  constexpr uint64_t kField = FULL_MASK >> (63 - endBit + startBit) << startBit;
  const auto bits = static_cast<uint64_t>(cairn::sdk::raw::get_ctrl(site));
  cairn::sdk::raw::set_ctrl((bits & ~kField) | (static_cast<uint64_t>(value) << startBit & kField), site);
}

template <SaturationMode mode>
void SetSaturationFlag(bool enableSat, cairn::sdk::Site site = cairn::sdk::Site()) {
  constexpr int8_t kBit = mode == SaturationMode::FLOAT ? cairn_vec::kKeepsInfinitiesBit : cairn_vec::kWrapsCastsBit;
  static_assert(mode == SaturationMode::FLOAT || mode == SaturationMode::CAST, "the 910B has only FLOAT and CAST");
  SetCtrlSpr<kBit, kBit>(enableSat ? 0 : 1, site);
}

template <SaturationMode mode>
bool GetSaturationFlag(cairn::sdk::Site site = cairn::sdk::Site()) {
  constexpr int8_t kBit = mode == SaturationMode::FLOAT ? cairn_vec::kKeepsInfinitiesBit : cairn_vec::kWrapsCastsBit;
  static_assert(mode == SaturationMode::FLOAT || mode == SaturationMode::CAST, "the 910B has only FLOAT and CAST");
  return GetCtrlSpr<kBit, kBit>(site) == 0;
}

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

/// Only sets the register: st_atomic, which reads it, is not supported.
template <AtomicDtype type, AtomicOp op>
void SetStoreAtomicConfig() {
  cairn_vec::scalar_atomic_type() = static_cast<uint16_t>(type);
}

inline void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp) {
  atomicType = cairn_vec::scalar_atomic_type();
  atomicOp = 0;
}

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType engine, auto function, class... Arguments>
__attribute__((always_inline)) inline void Async(Arguments... arguments) {
  if constexpr (static_cast<int32_t>(engine) == g_coreType) function(arguments...);
}

/// Gives 0x220, the number of the architecture.
inline void GetArchVersion(uint32_t& coreVersion) { coreVersion = 0x220; }
/// Gives the number of the source line.
inline int64_t GetProgramCounter(cairn::sdk::Site site = cairn::sdk::Site()) { return site.line; }

enum class TraceId : uint32_t {
  USER_DEFINE_0,
  USER_DEFINE_1,
  USER_DEFINE_2,
  USER_DEFINE_3,
  USER_DEFINE_4,
  USER_DEFINE_5,
  USER_DEFINE_6,
  USER_DEFINE_7,
  USER_DEFINE_8,
  USER_DEFINE_9,
};

// Marks for the vendor's profilers. They do nothing: `cairn profile` covers every line.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
inline void PrintTimeStamp(uint32_t /*descId*/) {}
#define TRACE_START(...)
#define TRACE_STOP(...)

/// The members that kernels outside the toolkit use.
class AscendCUtils {
  using Site = cairn::sdk::Site;

 public:
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t element_bytes) { return DEFAULT_C0_SIZE / element_bytes; }
  static constexpr int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }
  template <class = void>
  static int64_t GetRsvdCnt(Site site = Site()) {
    return cairn::sdk::raw::get_rsvd_cnt(site);
  }

  template <class T, bool isSetMask = true>
  static void SetMask(uint64_t high, uint64_t low, Site site = Site()) {
    if constexpr (isSetMask) SetVectorMask<T>(high, low, site);
  }
  template <class T, bool isSetMask = true>
  static void SetMask(int32_t length, Site site = Site()) {
    if constexpr (isSetMask) SetVectorMask<T>(length, site);
  }
  template <class T>
  static void SetMaskCount(Site site = Site()) {
    cairn_vec::set_mask_mode(true, site);
  }
  template <class T>
  static void SetMaskNorm(Site site = Site()) {
    cairn_vec::set_mask_mode(false, site);
  }
  static void ResetMask(Site site = Site()) { AscendC::ResetMask(site); }

  /// 1 keeps infinities and NaN, and 0 saturates them.
  template <class = void>
  static void SetOverflow(uint64_t value, Site site = Site()) {
    SetSaturationFlag<SaturationMode::FLOAT>(value != 1, site);
  }

  template <class T>
  static T* GetTemporaryBufferAddr(int32_t address, int32_t /*count*/, Site site = Site()) {
    return reinterpret_cast<T*>(cairn::sdk::raw::get_imm(address, site));
  }
  template <class T>
  static void FreeTemporaryBuffer(T* /*buffer*/) {}
};

}  // namespace AscendC

inline void SetSysWorkSpacePtr(uint8_t* workspace) { AscendC::SetSysWorkspace(workspace); }

namespace cairn::builtins {

inline void asc_prof_start() {}
inline void asc_prof_stop() {}
inline void asc_time_stamp(uint32_t /*label*/) {}

}  // namespace cairn::builtins
