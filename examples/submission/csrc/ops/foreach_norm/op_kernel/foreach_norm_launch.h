#pragma once

#include <vector>

#include "common/device_tensor.h"

namespace cann_bench {

/// How many float32 elements the workspace needs.
int64_t foreach_norm_workspace_count();

/// The lists have one length, which is not 0, and one dtype.
void launch_foreach_norm(const std::vector<DeviceTensor>& x, const std::vector<DeviceTensor>& y, DeviceTensor workspace,
                         double p, void* stream);

}  // namespace cann_bench
