#pragma once

#include "common/device_tensor.h"

namespace cann_bench {

enum class GeluForm : int32_t { kExact, kTanh };

void launch_gelu(DeviceTensor x, DeviceTensor y, GeluForm form, void* stream);

}  // namespace cann_bench
