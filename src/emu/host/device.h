// The one emulated device of a process. It is made at first use, and never destroyed.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <type_traits>

#include "acl/acl_base.h"
#include "chip/chip.h"
#include "emu/global_memory.h"
#include "emu/scheduler.h"

namespace cairn::emu {

class Device {
 public:
  /// Runs `call` with the device to itself. If the chip cannot be loaded, or the host fails, it says so on stderr
  /// and ends the process with Cairn's exit code for that, since ACL programs seldom look at what calls return.
  static aclError with(const std::function<aclError(Device&)>& call);

  /// Loads the chip without making the device. It ends the process as `with` does.
  [[nodiscard]] static const Chip& chip();

  [[nodiscard]] GlobalMemory& memory() { return memory_; }

  /// False unless `pointer` starts an allocation.
  [[nodiscard]] bool release(void* pointer);

  LaunchResult launch(const CairnLaunch& call, const LaunchOptions& options = {});

  /// Reports and times work that the runtime does on the device.
  void account_builtin(const char* name, std::uint64_t read_bytes, std::uint64_t written_bytes);

  /// The error of the first launch that failed since the last call.
  [[nodiscard]] aclError synchronize();

  /// The modelled time of all launches so far.
  [[nodiscard]] double elapsed_us() const { return elapsed_us_; }

  enum class Use : std::uint8_t { kRead, kWriteSome, kWriteAll };

  /// Opens the allocation that holds the range, for the rest of `with`. If none does, it reports that and is false.
  /// With kWriteAll, the range counts as defined from then on.
  [[nodiscard]] bool open_range(const char* what, const void* data, std::uint64_t bytes, Use use);

  /// For open ranges: reports the undefined bytes that the host takes, or passes them on with a copy on the device.
  void check_output(const void* data, std::uint64_t bytes);
  void copy_shadow(const void* to, const void* from, std::uint64_t bytes);

 private:
  Device();
  void defer_error(aclError error, const std::string& message);

  std::recursive_mutex mutex_;
  GlobalMemory memory_;
  Scheduler scheduler_;
  double elapsed_us_ = 0;
  aclError deferred_error_ = ACL_SUCCESS;
  std::string deferred_message_;
};

/// Keeps `message` for this thread's aclGetRecentErrMsg, and returns `error`.
aclError fail_call(aclError error, std::string message);

/// Stores the result of a call where the caller asked for it.
template <class T>
aclError answer(T* place, std::type_identity_t<T> value) {
  if (place == nullptr) return fail_call(ACL_ERROR_INVALID_PARAM, "the pointer for the result is null");
  *place = value;
  return ACL_SUCCESS;
}

/// What fail_call kept.
struct LastError {
  aclError error = ACL_SUCCESS;
  std::string message;
};
[[nodiscard]] LastError& last_error();

}  // namespace cairn::emu
