#pragma once

#include <vector>

#include "common/device_tensor.h"

namespace cann_bench {

/// The lists have one length, which is not 0, and one dtype.
void launch_foreach_addcdiv_scalar(const std::vector<DeviceTensor>& x1, const std::vector<DeviceTensor>& x2,
                                   const std::vector<DeviceTensor>& x3, const std::vector<DeviceTensor>& y,
                                   float scalar, void* stream);

}  // namespace cann_bench
