// torch_npu's device selection. Cairn emulates one device.
#pragma once

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace c10_npu {

inline c10::DeviceIndex device_count() noexcept { return 1; }
inline c10::DeviceIndex current_device() { return 0; }
inline void set_device(c10::DeviceIndex device) { TORCH_CHECK(device == 0, "there is no npu:", int{device}); }
inline void device_synchronize() { npuSynchronizeDevice(); }

}  // namespace c10_npu
