// Keeps host threads out of device memory while a launch has it open, where the processor has protection keys.
#pragma once

namespace cairn::emu {

/// The protection key of all device memory, or -1 if the host has none to give.
[[nodiscard]] int device_memory_key();

/// While one lives, its thread and the threads that it starts may touch device memory that is open.
/// A signal handler starts without that right.
class DeviceAccess {
 public:
  DeviceAccess();
  ~DeviceAccess();
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;

 private:
  int earlier_rights_ = 0;
};

}  // namespace cairn::emu
