// Tells the emulator which cores each kernel runs on, and which code each of them runs.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "cairn/device.h"

namespace cairn::toolchain {

struct KernelRecord {
  CairnCoreType core_type = CairnCoreType::kVector;
  std::string vector_build;  ///< A function of the module. Empty for the kernel itself.
  std::string cube_build;
};

/// By the kernel's name in the IR. A kernel without one runs itself, on vector cores.
using KernelRecords = std::map<std::string, KernelRecord, std::less<>>;

/// Takes instrumented IR. It adds the CairnKernel of each record and of each launcher, and the calls of cairnBuildOf
/// and cairnBlockLocal.
[[nodiscard]] std::string add_kernel_records(std::string_view ir_text, const KernelRecords& records);

}  // namespace cairn::toolchain
