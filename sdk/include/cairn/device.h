// The emulated device's whole host-side interface, beside the ACL calls for memory and streams.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CAIRN_EXPORT __attribute__((visibility("default")))

extern "C" {

/// An argument of a launch, as findings show it.
struct CairnArgument {
  enum Kind : uint8_t { kPointer, kSigned, kUnsigned, kFloating, kOther } kind;
  uint32_t bytes;
  const void* value;
};

/// The cores that run each block: a vector core, a cube core, or a cube core with one or two vector cores.
enum class CairnCoreType : uint8_t { kVector, kCube, kMixedOneToOne, kMixedOneToTwo };

/// What the compiler driver records of a kernel that is not simply itself on vector cores.
struct CairnKernel {
  const void* vector_build;
  const void* cube_build;
  const void* launched_kernel;  ///< Set in the record of a launch's generic lambda, which has nothing else.
  CairnCoreType core_type;
};

/// One `kernel<<<blocks, ub_bytes, stream>>>(...)`.
struct CairnLaunch {
  const char* kernel;  ///< As the launch spells it.
  const char* file;    ///< Where the launch is written.
  uint32_t line;
  int64_t blocks;  ///< Wide, so that a count out of range is seen before it narrows.
  uint64_t dynamic_ub_bytes;
  void* stream;
  void (*run_block)(const void* arguments);  ///< Calls the kernel, on an emulated core.
  const void* arguments;
  const CairnArgument* described_arguments = nullptr;
  uint32_t argument_count = 0;
  bool auto_sync_off = false;                        ///< It was compiled with --cce-auto-sync=off.
  CairnCoreType core_type = CairnCoreType::kVector;  ///< For a kernel without a record.
  const void* entry = nullptr;                       ///< The kernel, or the generic lambda that calls it.
  const CairnKernel* record = nullptr;               ///< The emulator finds it.
};

/// Runs the launch to its end. A fault is reported as a finding and fails the next synchronisation.
CAIRN_EXPORT void cairnLaunch(const CairnLaunch* launch);

/// A strided view of device memory.
struct CairnTensor {
  void* data;
  const char* dtype;  ///< PyTorch's name, such as "float16".
  uint32_t rank;
  const int64_t* sizes;
  const int64_t* strides;  ///< In elements.
};

/// The framework's own work on the device, each reported and timed as a built-in launch. They return an aclError.
/// A copy converts as PyTorch does; both sides have the same sizes. `element` is one value of the tensor's dtype.
CAIRN_EXPORT int cairnCopyTensor(const CairnTensor* to, const CairnTensor* from);
CAIRN_EXPORT int cairnFillTensor(const CairnTensor* to, const void* element);

}  // extern "C"
