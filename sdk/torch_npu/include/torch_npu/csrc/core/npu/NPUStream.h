// torch_npu's streams. Emulated launches finish before they return, so one stream serves for all.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>
#include <c10/util/Exception.h>

#include "acl/acl.h"

namespace c10_npu {

class NPUStream {
 public:
  /// The argument asks the vendor's runtime to drain its host-side queue. There is none here.
  aclrtStream stream(bool /*need_empty*/ = true) const {
    static aclrtStream handle = [] {
      aclrtStream created = nullptr;
      TORCH_CHECK(aclrtCreateStream(&created) == ACL_SUCCESS, aclGetRecentErrMsg());
      return created;
    }();
    return handle;
  }
  operator aclrtStream() const { return stream(); }

  c10::DeviceIndex device_index() const { return 0; }
  c10::Device device() const { return {c10::DeviceType::PrivateUse1, device_index()}; }
  c10::StreamId id() const { return 0; }
  c10::Stream unwrap() const { return c10::Stream(c10::Stream::DEFAULT, device()); }
  operator c10::Stream() const { return unwrap(); }

  bool query() const { return true; }
  void synchronize() const { TORCH_CHECK(aclrtSynchronizeStream(stream()) == ACL_SUCCESS, aclGetRecentErrMsg()); }
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex /*device*/ = -1) { return {}; }
inline NPUStream getDefaultNPUStream(c10::DeviceIndex /*device*/ = -1) { return {}; }
inline NPUStream getNPUStreamFromPool(c10::DeviceIndex /*device*/ = -1) { return {}; }
inline aclrtStream getCurrentNPUStreamNoWait(c10::DeviceIndex /*device*/ = -1) { return NPUStream().stream(); }
inline void setCurrentNPUStream(NPUStream /*stream*/) {}

inline aclError GetDevice(int32_t* device) { return aclrtGetDevice(device); }
inline aclError SetDevice(c10::DeviceIndex device) { return aclrtSetDevice(device); }

inline bool npuSynchronizeDevice(bool /*check_error*/ = true) {
  NPUStream().synchronize();
  return true;
}

}  // namespace c10_npu
