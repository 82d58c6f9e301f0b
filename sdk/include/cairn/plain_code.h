// The calls that the compiler driver adds to a kernel's plain C++, so that it is timed and checked like the API.
// On a thread that runs no kernel they do nothing. In a kernel, any of them may end the launch or change threads.
#pragma once

#include "cairn/device.h"

extern "C" {

/// A straight run of the kernel's own code, without what it has inlined from Cairn's headers.
struct CairnScalarWork {
  const char* file;
  uint32_t line;
  uint32_t simple;    ///< Integer arithmetic, comparisons, selections and address sums.
  uint32_t floating;  ///< Floating-point arithmetic, comparisons and conversions.
  uint32_t slow;      ///< Divisions, remainders and square roots.
  uint32_t branches;  ///< Conditional branches and calls.
  uint32_t library;   ///< Calls of code that was not instrumented, such as expf.
};

/// A load or store through a pointer that is not known to lead to a local variable.
struct CairnPointerAccess {
  const char* file;
  uint32_t line;
  uint8_t is_write;
  uint8_t is_integer;
  uint8_t is_volatile;
};

/// Where an integer is converted to a narrower type, or a call is made.
struct CairnConversion {
  const char* file;
  uint32_t line;
};

/// Comes before the work. The structs are constants that outlive the launch.
CAIRN_EXPORT void cairnScalarWork(const CairnScalarWork* work);
/// Comes before the access. A memcpy is a read and a write.
CAIRN_EXPORT void cairnPointerAccess(const CairnPointerAccess* access, const void* address, uint64_t bytes);
/// In a file that uses raw intrinsics, each such access goes where this says: a bare address in UB leads there.
CAIRN_EXPORT const void* cairnResolveAddress(const void* address);
/// An implicit conversion has changed `value`. `check` is the record of clang's -fsanitize=implicit-integer-truncation.
CAIRN_EXPORT void cairnNarrowed(const CairnConversion* conversion, const void* check, uint64_t value);
/// An explicit cast to an unsigned type of `bits` has changed a count.
CAIRN_EXPORT void cairnCountNarrowed(CairnConversion cast, uint64_t value, bool is_signed, uint32_t bits);
/// Comes before a call that may lead out of the file's device code. In a scored call, host code is a fault.
/// `function` is null for inline assembly, and `place` for a launch's call of its kernel.
CAIRN_EXPORT void cairnCallOut(const CairnConversion* place, const void* function);

/// The code that this core runs for the launch's kernel. For any other function, that function.
CAIRN_EXPORT const void* cairnBuildOf(const void* kernel);
/// This block's copy, on this core, of a `__BLOCK_LOCAL__` variable. Off the device, the variable.
CAIRN_EXPORT void* cairnBlockLocal(void* variable, uint64_t bytes);

/// The driver puts these bytes before the first instruction of each function of device code.
const uint64_t kCairnDeviceCodeMark = 0x2E7665646E726163;

/// What is before the first instruction of a function that has a CairnKernel.
struct CairnKernelPrefix {
  int64_t record_offset;  ///< From that instruction.
  uint64_t kernel_mark;
  uint64_t code_mark;
};
const uint64_t kCairnKernelMark = 0x2E72656B6E726163;

}  // extern "C"
