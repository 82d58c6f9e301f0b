// torch_npu's device guards.
#pragma once

#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace c10_npu {

struct NPUGuard : c10::DeviceGuard {
  using c10::DeviceGuard::DeviceGuard;
  explicit NPUGuard(c10::DeviceIndex index) : c10::DeviceGuard(c10::Device(c10::DeviceType::PrivateUse1, index)) {}
};

using OptionalNPUGuard = c10::OptionalDeviceGuard;

}  // namespace c10_npu
