#pragma once

#include "common/device_tensor.h"

namespace cann_bench {

void launch_masked_scale(DeviceTensor x, DeviceTensor mask, DeviceTensor y, float scale, void* stream);

}  // namespace cann_bench
