// ACL's calls for memory.
#include <fmt/core.h>

#include <cstdlib>
#include <string>

#include "acl/acl.h"
#include "base/bulk_bytes.h"
#include "base/text.h"
#include "emu/host/device.h"
#include "emu/host/scored_call.h"
#include "emu/log.h"

namespace emu = cairn::emu;
using emu::Device;
using emu::fail_call;

namespace {

constexpr std::size_t kHostAlignment = 64;

aclError out_of_memory(std::size_t bytes, emu::MemoryLimit limit) {
  emu::emit(emu::OutOfMemoryEvent{bytes, limit});
  return fail_call(ACL_ERROR_RT_MEMORY_ALLOCATION,
                   fmt::format("out of memory: {} has no room for {} more",
                               limit == emu::MemoryLimit::kChip ? "the chip" : "the host", cairn::format_bytes(bytes)));
}

aclError refuse_allocation(const char* call) {
  return fail_call(ACL_ERROR_INVALID_PARAM, fmt::format("{}: the size is 0, or the pointer is null", call));
}

aclError check_destination(const char* call, const void* to, std::size_t room, std::size_t bytes) {
  if (to == nullptr) return fail_call(ACL_ERROR_INVALID_PARAM, fmt::format("{}: the destination is null", call));
  if (bytes <= room) return ACL_SUCCESS;
  return fail_call(ACL_ERROR_INVALID_PARAM, fmt::format("{}: {} bytes do not fit in {}", call, bytes, room));
}

bool is_on(Device& device, const void* pointer) {
  return device.memory().find(reinterpret_cast<std::uintptr_t>(pointer)) != nullptr;
}

/// One call's copy, of one or more ranges. Its pointers tell its direction.
class Copy {
 public:
  Copy(Device& device, const void* to, const void* from, aclrtMemcpyKind kind)
      : device_(device), from_device_(is_on(device, from)), to_device_(is_on(device, to)) {
    if (from_device_ || to_device_) return;
    // What is said to be on the device has probably been freed.
    from_device_ = kind == ACL_MEMCPY_DEVICE_TO_HOST || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
    to_device_ = kind == ACL_MEMCPY_HOST_TO_DEVICE;
  }

  /// Reports, and is false, if a range on the device leaves its allocation.
  [[nodiscard]] bool move(const std::string& name, void* to, const void* from, std::size_t bytes) const {
    if ((from_device_ && !device_.open_range((name + ": the source").c_str(), from, bytes, Device::Use::kRead)) ||
        (to_device_ && !device_.open_range((name + ": the destination").c_str(), to, bytes, Device::Use::kWriteAll))) {
      return false;
    }
    cairn::move_bytes(to, from, bytes);
    if (emu::ScoredCall* call = emu::ScoredCall::current()) {
      if (from_device_ && to_device_) call->note_plain_copy(to, from, bytes);
      if (from_device_ && !to_device_) call->note_download(bytes);
      if (!from_device_ && to_device_) call->note_upload(to, bytes);
    }
    if (from_device_ && !to_device_) device_.check_output(from, bytes);
    if (from_device_ && to_device_) device_.copy_shadow(to, from, bytes);
    return true;
  }

  /// Reports all that was moved as one copy, which within the device is one launch.
  void account(std::size_t bytes) const {
    using enum emu::CopyDirection;
    if (from_device_ && to_device_) {
      emu::emit(emu::CopyEvent{kDeviceToDevice, bytes});
      device_.account_builtin("copy", bytes, bytes);
    } else if (from_device_ || to_device_) {
      emu::emit(emu::CopyEvent{to_device_ ? kHostToDevice : kDeviceToHost, bytes});
    }
  }

 private:
  Device& device_;
  bool from_device_;
  bool to_device_;
};

}  // namespace

aclError aclrtMalloc(void** pointer, size_t bytes, aclrtMemMallocPolicy /*policy*/) {
  if (pointer == nullptr || bytes == 0) return refuse_allocation("aclrtMalloc");
  return Device::with([&](Device& device) {
    const auto result = device.memory().allocate(bytes);
    if (const auto* limit = std::get_if<emu::MemoryLimit>(&result)) return out_of_memory(bytes, *limit);
    *pointer = std::get<void*>(result);
    return ACL_SUCCESS;
  });
}

aclError aclrtMallocAlign32(void** pointer, size_t bytes, aclrtMemMallocPolicy policy) {
  return aclrtMalloc(pointer, bytes, policy);
}

aclError aclrtFree(void* pointer) {
  return Device::with([&](Device& device) {
    if (device.release(pointer)) return ACL_SUCCESS;
    return fail_call(ACL_ERROR_INVALID_PARAM, "aclrtFree: the pointer is not from aclrtMalloc, or is freed already");
  });
}

aclError aclrtMallocHost(void** pointer, size_t bytes) {
  if (pointer == nullptr || bytes == 0) return refuse_allocation("aclrtMallocHost");
  // The real one pads too, and programs lean on that.
  const bool fits = bytes < SIZE_MAX / 2 && posix_memalign(pointer, kHostAlignment, bytes + kHostAlignment) == 0;
  return fits ? ACL_SUCCESS : out_of_memory(bytes, emu::MemoryLimit::kHost);
}

aclError aclrtFreeHost(void* pointer) {
  return Device::with([&](Device& device) {
    if (pointer == nullptr || is_on(device, pointer)) {
      return fail_call(ACL_ERROR_INVALID_PARAM, "aclrtFreeHost: the pointer is not from aclrtMallocHost");
    }
    std::free(pointer);
    return ACL_SUCCESS;
  });
}

aclError aclrtGetMemInfo(aclrtMemAttr /*attribute*/, size_t* free_bytes, size_t* total_bytes) {
  return Device::with([&](Device& device) {
    const aclError error = emu::answer(total_bytes, Device::chip().hbm_bytes);
    return error != ACL_SUCCESS ? error : emu::answer(free_bytes, *total_bytes - device.memory().used_bytes());
  });
}

aclError aclrtMemcpy(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind kind) {
  if (bytes == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination("aclrtMemcpy", to, room, bytes); error != ACL_SUCCESS) return error;
  if (from == nullptr) return fail_call(ACL_ERROR_INVALID_PARAM, "aclrtMemcpy: the source is null");
  return Device::with([&](Device& device) {
    const Copy copy(device, to, from, kind);
    if (!copy.move("aclrtMemcpy", to, from, bytes)) return ACL_ERROR_INVALID_PARAM;
    copy.account(bytes);
    return ACL_SUCCESS;
  });
}

aclError aclrtMemcpyAsync(void* to, size_t room, const void* from, size_t bytes, aclrtMemcpyKind kind,
                          aclrtStream /*stream*/) {
  return aclrtMemcpy(to, room, from, bytes, kind);
}

aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  if (to == nullptr || from == nullptr || width > to_pitch || width > from_pitch) {
    return fail_call(ACL_ERROR_INVALID_PARAM, "aclrtMemcpy2d: a pointer is null, or a row is wider than a pitch");
  }
  if (width == 0 || height == 0) return ACL_SUCCESS;
  return Device::with([&](Device& device) {
    const Copy copy(device, to, from, kind);
    std::size_t rows = 0;
    while (rows < height && copy.move("aclrtMemcpy2d", static_cast<std::byte*>(to) + rows * to_pitch,
                                      static_cast<const std::byte*>(from) + rows * from_pitch, width)) {
      ++rows;
    }
    if (rows > 0) copy.account(rows * width);
    return rows == height ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
  });
}

aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream /*stream*/) {
  return aclrtMemcpy2d(to, to_pitch, from, from_pitch, width, height, kind);
}

aclError aclrtMemset(void* to, size_t room, int32_t value, size_t bytes) {
  if (bytes == 0) return ACL_SUCCESS;
  if (const aclError error = check_destination("aclrtMemset", to, room, bytes); error != ACL_SUCCESS) return error;
  return Device::with([&](Device& device) {
    const bool on_device = is_on(device, to);
    if (on_device && !device.open_range("aclrtMemset: the destination", to, bytes, Device::Use::kWriteAll))
      return ACL_ERROR_INVALID_PARAM;
    cairn::set_bytes(to, value, bytes);
    if (!on_device) return ACL_SUCCESS;
    if (emu::ScoredCall* call = emu::ScoredCall::current())
      call->note_fill({static_cast<const std::byte*>(to), bytes}, true);
    device.account_builtin("fill", 0, bytes);
    return ACL_SUCCESS;
  });
}

aclError aclrtMemsetAsync(void* to, size_t room, int32_t value, size_t bytes, aclrtStream /*stream*/) {
  return aclrtMemset(to, room, value, bytes);
}
