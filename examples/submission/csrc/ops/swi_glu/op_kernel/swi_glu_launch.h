#pragma once

#include "common/device_tensor.h"

namespace cann_bench {

/// x is [rows, 2, width] and y is [rows, width]. Neither is empty.
void launch_swi_glu(DeviceTensor x, DeviceTensor y, int64_t width, void* stream);

}  // namespace cann_bench
