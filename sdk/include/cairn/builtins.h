// What the Ascend C compiler knows without any #include: keywords, types, macros and intrinsics.
// It comes before the host's headers in the same file, so every function here loses to theirs in overloading.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cairn/ascendc/core_calls.h"
#include "cairn/ascendc/cross_core_calls.h"
#include "cairn/ascendc/cube_intrinsics.h"
#include "cairn/ascendc/intrinsics.h"
#include "cairn/ascendc/workspace_calls.h"

// An Atlas A2. The compiler driver says which build of the file this is.
#define __CCE__ 1
#ifdef CAIRN_HOST_BUILD
#define __NPU_HOST__ 1
#define __ASC_NPU_HOST__ 1
#else
#define __NPU_DEVICE__ 1
#define __NPU_ARCH__ 2201
#define __CCE_AICORE__ 220
#ifdef CAIRN_CUBE_BUILD
#define __DAV_C220_CUBE__ 1
#define __DAV_CUBE__ 1
#else
#define __DAV_C220_VEC__ 1
#define __DAV_VEC__ 1
#endif
#endif

#define CAIRN_NOT_SUPPORTED(name) __attribute__((unavailable("not supported by Cairn: " name)))

// The compiler driver finds device code by `hot`, which reaches the IR, hinders no inlining and is never an error.
// Annotations tell it the kernels and their cores.
#define CAIRN_DEVICE_FUNCTION __attribute__((hot))
#define __global__ __attribute__((hot, noinline, annotate("cairn.kernel")))
#define __aicore__ CAIRN_DEVICE_FUNCTION
#define __host__
#define __host_aicore__
#define __mix__(cube_cores, vector_cores) __attribute__((annotate("cairn.cores", int(cube_cores), int(vector_cores))))
#define __vector__ __mix__(0, 1)
#define __cube__ __mix__(1, 0)
#define __aicpu__ CAIRN_NOT_SUPPORTED("__aicpu__")
#define __schedmode__(mode)
#define __forceinline__ inline
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)

// The tile extension, as far as kernels that place their tiles by hand use it: a tile is a pointer.
#define __tf__
#define __in__
#define __out__
#define __cce_get_tile_ptr(tile) (tile)

#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __kfc_workspace__
// The compiler driver gives each block on each core its own copy of a variable of this model.
#define CAIRN_BLOCK_LOCAL __attribute__((tls_model("local-dynamic"))) __thread
#define __BLOCK_LOCAL__ CAIRN_BLOCK_LOCAL

// The compiler driver starts a kernel that has a workspace with this.
#define CAIRN_ENTER_WORKSPACE(parameter) ::cairn::sdk::enter_workspace(parameter)

using half = _Float16;
using bfloat16_t = __bf16;

inline constexpr uint64_t ASC_UB_SIZE = (192 << 10) - 256;
inline constexpr uint64_t ASC_L1_SIZE = (512 << 10) - 256;
inline constexpr uint64_t ASC_L0A_SIZE = 64 << 10;
inline constexpr uint64_t ASC_L0B_SIZE = 64 << 10;
inline constexpr uint64_t ASC_L0C_SIZE = 128 << 10;
inline constexpr uint64_t ASC_BT_SIZE = 1 << 10;

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

namespace cairn::sdk {

/// Keeps the start of the workspace for the system, and leaves the kernel the rest.
template <class T>
void enter_workspace(T*& workspace) {
  auto* const start = static_cast<uint8_t*>(const_cast<void*>(static_cast<const volatile void*>(workspace)));
  core_pointer(CorePointer::kSystemWorkspace) = start;
  if (start != nullptr) workspace = reinterpret_cast<T*>(user_workspace(start));
}

}  // namespace cairn::sdk

namespace cairn::builtins {

/// A system register that reads like a variable. It is an object and no macro, so a local may take its name.
template <sdk::SystemValue kValue>
struct Register {
  operator int64_t() const { return sdk::system_value(kValue); }
};
inline constexpr Register<sdk::SystemValue::kBlockIndex> block_idx;
inline constexpr Register<sdk::SystemValue::kBlockCount> block_num;

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
inline int64_t get_subblockid() { return sdk::system_value(sdk::SystemValue::kSubBlockIndex); }
inline int64_t get_subblockdim() { return sdk::system_value(sdk::SystemValue::kSubBlockCount); }
inline int64_t get_coreid() { return sdk::system_value(sdk::SystemValue::kCoreIndex); }
inline int64_t get_sys_cnt() { return sdk::system_value(sdk::SystemValue::kSystemCycle); }

/// Cross-core flags need no memory in the emulator.
inline void set_ffts_base_addr(uint64_t /*address*/) {}
inline void set_atomic_none(sdk::Site site = sdk::Site()) { sdk::set_atomic_operation(sdk::Atomic::kNone, site); }

inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, sdk::Site site = sdk::Site()) {
  sdk::set_cross_core_flag(message >> 4 & 3, static_cast<sdk::Pipe>(pipe), message >> 8 & 15, site);
}
inline void wait_flag_dev(int64_t id, sdk::Site site = sdk::Site()) { sdk::wait_cross_core_flag(id & 15, site); }

inline void pipe_barrier(pipe_t pipe, sdk::Site site = sdk::Site()) {
  sdk::pipe_barrier(static_cast<sdk::Pipe>(pipe), site);
}
inline void set_flag(pipe_t from, pipe_t to, int id, sdk::Site site = sdk::Site()) {
  sdk::set_flag(static_cast<sdk::Pipe>(from), static_cast<sdk::Pipe>(to), id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int id, sdk::Site site = sdk::Site()) {
  sdk::wait_flag(static_cast<sdk::Pipe>(from), static_cast<sdk::Pipe>(to), id, site);
}
inline void dsb(mem_dsb_t /*memory*/, sdk::Site site = sdk::Site()) { sdk::pipe_barrier(sdk::Pipe::kScalar, site); }

// The scalar unit's arithmetic. A template loses to a plain function, and one with a pack to one without.

template <class = void>
float sqrt(float value) {
  return __builtin_sqrtf(value);
}

template <class T, class... None, class = decltype(static_cast<float>(T()))>
constexpr T abs(T value, None...) {
  return value <= T() ? static_cast<T>(T() - value) : value;
}

template <class First, class Second, class... None, class = decltype(static_cast<float>(First() + Second()))>
constexpr auto min(First a, Second b, None...) {
  return b < a ? b : a;
}

template <class First, class Second, class... None, class = decltype(static_cast<float>(First() + Second()))>
constexpr auto max(First a, Second b, None...) {
  return a < b ? b : a;
}

/// The value whose bytes those are, at compile time. Kernels make a constant of a recorded tiling with it.
template <class T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  uint8_t copy[sizeof(T)] = {};
  for (unsigned i = 0; i < sizeof(T); ++i) copy[i] = bytes[i];
  return __builtin_bit_cast(T, copy);
}

}  // namespace cairn::builtins

using namespace cairn::builtins;

/// Some code names the compiler's own types and intrinsics through this.
namespace __cce_scalar {

using namespace cairn::builtins;
using namespace cairn::sdk::raw;

}  // namespace __cce_scalar

namespace cairn::sdk {

/// No type has an address space here. The compiler driver makes a specialisation for one match this instead.
template <int kSpace, class T>
struct InAddressSpace;

}  // namespace cairn::sdk
