// The emulator's entry points for scalar accesses, synchronisation and system values.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk {

enum class SystemValue : uint8_t {
  kBlockIndex,
  kBlockCount,
  kCoreIndex,
  kSystemCycle,
  kSubBlockIndex,  ///< Among the block's cores of this kind, as is the next.
  kSubBlockCount,
  kTaskIndex,  ///< Among all blocks' cores of this kind.
  kCoreKind,   ///< A CoreKind.
};
CAIRN_EXPORT int64_t system_value(SystemValue which);

/// The core's own copy of the pointers that the API keeps between calls.
enum class CorePointer : uint8_t { kPipe, kSystemWorkspace };
CAIRN_EXPORT void*& core_pointer(CorePointer which);

/// kReference is operator(), whose caller may do either. The last two pass by the scalar cache.
enum class ScalarAccess : uint8_t { kRead, kWrite, kReference, kReadAround, kWriteAround };

/// Checks one element's access by the scalar unit, and returns where it is.
CAIRN_EXPORT void* local_element(const LocalRef& element, uint32_t bytes, bool is_integer, ScalarAccess access,
                                 Site site);
CAIRN_EXPORT void* global_element(const GlobalRef& element, uint32_t bytes, bool is_integer, ScalarAccess access,
                                  Site site);

/// In UB, a pointer that the kernel may follow, whose low 32 bits are the address. In other memories, the address.
CAIRN_EXPORT uint64_t local_pointer(const LocalRef& tensor, Site site);

CAIRN_EXPORT void set_flag(Pipe from, Pipe to, int32_t id, Site site);
CAIRN_EXPORT void wait_flag(Pipe from, Pipe to, int32_t id, Site site);
CAIRN_EXPORT void pipe_barrier(Pipe pipe, Site site);

enum class Flush : uint8_t { kNothingOfGm, kLine, kAll };
CAIRN_EXPORT void flush_data_cache(Flush what, uintptr_t address, Site site);

enum class Atomic : uint8_t { kNone, kAdd, kMax, kMin };
CAIRN_EXPORT void set_atomic_operation(Atomic operation, Site site);
CAIRN_EXPORT void set_atomic_type(Element element, Site site);

/// Puts the mask and the atomic mode back to their defaults.
CAIRN_EXPORT void reset_modes(Site site);

}  // namespace cairn::sdk
