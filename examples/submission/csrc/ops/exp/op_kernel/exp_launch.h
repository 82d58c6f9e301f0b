#pragma once

#include "common/device_tensor.h"

namespace cann_bench {

void launch_exp(DeviceTensor x, DeviceTensor y, double base, double scale, double shift, void* stream);

}  // namespace cann_bench
