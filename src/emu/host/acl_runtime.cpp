// ACL's calls for devices, contexts, streams and events. Work is synchronous, so only events have any state.
#include <fmt/core.h>

#include <atomic>
#include <map>
#include <optional>
#include <utility>

#include "acl/acl.h"
#include "emu/host/device.h"
#include "runtime/rt_ffts.h"
#include "tensor/float16.h"

using cairn::emu::answer;
using cairn::emu::Device;
using cairn::emu::fail_call;
using cairn::emu::last_error;

namespace {

/// Distinct, not null, and never followed.
void* new_handle() {
  static std::atomic<std::uintptr_t> last = 0;
  return reinterpret_cast<void*>(last += 16);
}

/// Cross-core flags need no memory here, but launchers and kernels take null for a failure.
void* sync_address() {
  static void* const address = new_handle();
  return address;
}

void*& current_context() {
  static void* const first = new_handle();
  thread_local void* current = first;
  return current;
}

aclError check_device(std::int64_t device) {
  if (device == 0) return ACL_SUCCESS;
  return fail_call(ACL_ERROR_RT_INVALID_DEVICEID, fmt::format("there is no device {}: the only one is 0", device));
}

/// When each live event was recorded, in modelled microseconds. It needs the device's lock.
using EventTime = std::optional<double>;
std::map<aclrtEvent, EventTime>& event_times() {
  static auto& times = *new std::map<aclrtEvent, EventTime>();
  return times;
}

aclError with_event(aclrtEvent event, const std::function<aclError(Device&, EventTime&)>& call) {
  return Device::with([&](Device& device) {
    const auto found = event_times().find(event);
    if (found == event_times().end()) return fail_call(ACL_ERROR_INVALID_PARAM, "there is no such event");
    return call(device, found->second);
  });
}

aclError recorded_us(aclrtEvent event, double& us) {
  return with_event(event, [&](Device&, const EventTime& time) {
    return time ? answer(&us, *time) : fail_call(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "the event was not recorded");
  });
}

}  // namespace

aclError aclInit(const char* /*configuration_path*/) {
  return Device::with([](Device&) { return ACL_SUCCESS; });
}
aclError aclFinalize() { return ACL_SUCCESS; }

const char* aclGetRecentErrMsg() {
  thread_local std::string text;
  text = std::exchange(last_error().message, {});
  return text.empty() ? nullptr : text.c_str();
}
aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) { return std::exchange(last_error().error, ACL_SUCCESS); }
aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) { return last_error().error; }

float aclFloat16ToFloat(aclFloat16 value) { return cairn::float_from_half(value); }
aclFloat16 aclFloatToFloat16(float value) { return cairn::half_from_float(value); }

size_t aclDataTypeSize(aclDataType type) {
  static const std::map<aclDataType, size_t> sizes = {
      {ACL_BOOL, 1},   {ACL_INT8, 1},   {ACL_UINT8, 1},     {ACL_INT16, 2},      {ACL_UINT16, 2},    {ACL_FLOAT16, 2},
      {ACL_BF16, 2},   {ACL_INT32, 4},  {ACL_UINT32, 4},    {ACL_FLOAT, 4},      {ACL_COMPLEX32, 4}, {ACL_INT64, 8},
      {ACL_UINT64, 8}, {ACL_DOUBLE, 8}, {ACL_COMPLEX64, 8}, {ACL_COMPLEX128, 16}};
  const auto found = sizes.find(type);
  return found != sizes.end() ? found->second : 0;
}

const char* aclrtGetSocName() { return Device::chip().soc_name.c_str(); }
aclError aclrtSetDevice(int32_t device) { return check_device(device); }
aclError aclrtResetDevice(int32_t device) { return check_device(device); }
aclError aclrtResetDeviceForce(int32_t device) { return check_device(device); }
aclError aclrtGetDevice(int32_t* device) { return answer(device, 0); }
aclError aclrtGetDeviceCount(uint32_t* count) { return answer(count, 1); }
aclError aclrtGetRunMode(aclrtRunMode* mode) { return answer(mode, ACL_HOST); }

aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value) {
  if (const aclError error = check_device(device); error != ACL_SUCCESS) return error;
  const cairn::Chip& chip = Device::chip();
  switch (attribute) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM:
      return answer(value, chip.cube_cores);
    case ACL_DEV_ATTR_VECTOR_CORE_NUM:
      return answer(value, chip.vector_cores);
    case ACL_DEV_ATTR_LOCAL_MEM_PER_VECTOR_CORE:
      return answer(value, chip.ub_bytes);
    case ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE:
      return answer(value, chip.hbm_bytes);
    case ACL_DEV_ATTR_L2_CACHE_SIZE:
      return answer(value, chip.l2_bytes);
  }
  return fail_call(ACL_ERROR_INVALID_PARAM,
                   fmt::format("there is no device attribute {}", static_cast<int>(attribute)));
}

aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo info, int64_t* value) {
  if (info == ACL_DEVICE_INFO_AI_CORE_NUM) return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_AICORE_CORE_NUM, value);
  if (info == ACL_DEVICE_INFO_L2_SIZE) return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_L2_CACHE_SIZE, value);
  return aclrtGetDeviceInfo(device, ACL_DEV_ATTR_VECTOR_CORE_NUM, value);
}

aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t* cores) {
  if (const aclError error = check_device(device); error != ACL_SUCCESS) return error;
  return answer(cores, type == ACL_RT_DEV_RES_CUBE_CORE ? Device::chip().cube_cores : Device::chip().vector_cores);
}
aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* cores) {
  return aclrtGetDeviceResLimit(0, type, cores);
}
aclError aclrtGetHardwareSyncAddr(void** address) { return answer(address, sync_address()); }
aclError aclrtSetOpWaitTimeout(uint32_t /*seconds*/) { return ACL_SUCCESS; }
aclError aclrtSetOpExecuteTimeOut(uint32_t /*seconds*/) { return ACL_SUCCESS; }

aclError aclrtCreateContext(aclrtContext* context, int32_t device) {
  const aclError error = check_device(device);
  return error != ACL_SUCCESS ? error : answer(context, current_context() = new_handle());
}
aclError aclrtDestroyContext(aclrtContext /*context*/) { return ACL_SUCCESS; }
aclError aclrtSetCurrentContext(aclrtContext context) { return answer(&current_context(), context); }
aclError aclrtGetCurrentContext(aclrtContext* context) { return answer(context, current_context()); }

aclError aclrtCreateStream(aclrtStream* stream) { return answer(stream, new_handle()); }
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flags*/) {
  return aclrtCreateStream(stream);
}
aclError aclrtDestroyStream(aclrtStream /*stream*/) { return ACL_SUCCESS; }
aclError aclrtDestroyStreamForce(aclrtStream /*stream*/) { return ACL_SUCCESS; }
aclError aclrtStreamWaitEvent(aclrtStream /*stream*/, aclrtEvent /*event*/) { return ACL_SUCCESS; }
aclError aclrtStreamQuery(aclrtStream /*stream*/, aclrtStreamStatus* status) {
  return answer(status, ACL_STREAM_STATUS_COMPLETE);
}
aclError aclrtSetStreamFailureMode(aclrtStream /*stream*/, uint64_t /*mode*/) { return ACL_SUCCESS; }
aclError aclrtLaunchHostFunc(aclrtStream /*stream*/, aclrtHostFunc function, void* argument) {
  if (function == nullptr) return fail_call(ACL_ERROR_INVALID_PARAM, "aclrtLaunchHostFunc: the function is null");
  function(argument);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeDevice() { return Device::with(&Device::synchronize); }
aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*timeout_ms*/) { return aclrtSynchronizeDevice(); }
aclError aclrtSynchronizeStream(aclrtStream /*stream*/) { return aclrtSynchronizeDevice(); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream /*stream*/, int32_t /*timeout_ms*/) {
  return aclrtSynchronizeDevice();
}
aclError aclrtSynchronizeEvent(aclrtEvent /*event*/) { return aclrtSynchronizeDevice(); }
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*timeout_ms*/) {
  return aclrtSynchronizeEvent(event);
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return Device::with([&](Device&) {
    const aclError error = answer(event, new_handle());
    if (error == ACL_SUCCESS) event_times().emplace(*event, std::nullopt);
    return error;
  });
}
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t /*flags*/) { return aclrtCreateEvent(event); }
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t /*flags*/) { return aclrtCreateEvent(event); }

aclError aclrtDestroyEvent(aclrtEvent event) {
  return with_event(event, [&](Device&, EventTime&) {
    event_times().erase(event);
    return ACL_SUCCESS;
  });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream /*stream*/) {
  return with_event(event, [](Device& device, EventTime& time) { return answer(&time, device.elapsed_us()); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream /*stream*/) {
  return with_event(event, [](Device&, EventTime& time) { return answer(&time, std::nullopt); });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return with_event(event, [&](Device&, const EventTime& time) {
    return answer(status, time ? ACL_EVENT_RECORDED_STATUS_COMPLETE : ACL_EVENT_RECORDED_STATUS_NOT_READY);
  });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent start, aclrtEvent end) {
  double start_us = 0;
  double end_us = 0;
  if (const aclError error = recorded_us(start, start_us); error != ACL_SUCCESS) return error;
  if (const aclError error = recorded_us(end, end_us); error != ACL_SUCCESS) return error;
  return answer(ms, static_cast<float>((end_us - start_us) / 1000));
}

rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* bytes) {
  const aclError error = answer(address, reinterpret_cast<std::uintptr_t>(sync_address()));
  return error != ACL_SUCCESS ? error : answer(bytes, 0);
}
