// Which core a kernel runs on, its workspace, and the macros that state a kernel's type.
#pragma once

#include "cairn/ascendc/core_calls.h"
#include "cairn/ascendc/types.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

namespace cairn::sdk {

// A type of another chip has no cores here, and so states nothing.
constexpr int cube_cores_of(KernelMetaType type) {
  return type == KERNEL_TYPE_AIC_ONLY || (type >= KERNEL_TYPE_MIX_AIC_1_0 && type <= KERNEL_TYPE_MIX_AIC_1_2);
}
constexpr int vector_cores_of(KernelMetaType type) {
  if (type == KERNEL_TYPE_MIX_AIC_1_2) return 2;
  return type == KERNEL_TYPE_AIV_ONLY || type == KERNEL_TYPE_MIX_AIV_1_0 || type == KERNEL_TYPE_MIX_AIC_1_1;
}

}  // namespace cairn::sdk

#define KERNEL_TASK_TYPE_DEFAULT(type)                                           \
  __attribute__((used, annotate("cairn.task", ::cairn::sdk::cube_cores_of(type), \
                                ::cairn::sdk::vector_cores_of(type)))) static constexpr char cairn_kernel_type = 0
/// A direct launch has no tiling key, so this has no effect.
#define KERNEL_TASK_TYPE(tiling_key, type) static_assert((type) < KERNEL_TYPE_MAX)

// They follow `if` with no parentheses.
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV constexpr(g_coreType != AscendC::AIV)
#define ASCEND_IS_NOT_AIC constexpr(g_coreType != AscendC::AIC)

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

namespace AscendC {

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

inline int64_t GetBlockIdx() { return cairn::sdk::system_value(cairn::sdk::SystemValue::kTaskIndex); }
inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return get_subblockdim(); }

/// Modelled time since the launch began, in ticks of 50 MHz.
inline int64_t GetSystemCycle() { return get_sys_cnt(); }

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }

inline void InitSocState(cairn::sdk::Site site = cairn::sdk::Site()) { cairn::sdk::reset_modes(site); }

inline uint8_t* GetSysWorkSpacePtr() {
  return static_cast<uint8_t*>(cairn::sdk::core_pointer(cairn::sdk::CorePointer::kSystemWorkspace));
}
inline void SetSysWorkspace(uint8_t* workspace) {
  cairn::sdk::core_pointer(cairn::sdk::CorePointer::kSystemWorkspace) = workspace;
}
inline void SetSysWorkSpace(uint8_t* workspace) { SetSysWorkspace(workspace); }
inline void SetSysWorkspaceForce(uint8_t* workspace) { SetSysWorkspace(workspace); }

/// What follows the system's part of the workspace.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
  uint8_t* const system = GetSysWorkSpacePtr();
  return cairn::sdk::user_workspace(system != nullptr ? system : workspace);
}

}  // namespace AscendC

// It differs between a file's two builds, so it has no symbol.
#ifdef __DAV_C220_CUBE__
constexpr int32_t g_coreType = AscendC::AIC;
#else
constexpr int32_t g_coreType = AscendC::AIV;
#endif

using AscendC::GetSysWorkSpacePtr;
