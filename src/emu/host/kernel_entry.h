// Finds what the compiler driver has recorded of a launch's kernel.
#pragma once

#include "cairn/device.h"

namespace cairn::emu {

/// The launch, with the core type and the builds of its kernel, if that has a record.
[[nodiscard]] CairnLaunch with_kernel_record(CairnLaunch launch);

}  // namespace cairn::emu
