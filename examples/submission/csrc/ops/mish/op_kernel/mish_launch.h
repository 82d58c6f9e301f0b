#pragma once

#include "common/device_tensor.h"

namespace cann_bench {

void launch_mish(DeviceTensor x, DeviceTensor y, void* stream);

}  // namespace cann_bench
