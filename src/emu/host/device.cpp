#include "emu/host/device.h"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "base/error.h"
#include "emu/check/undefined_output.h"
#include "emu/core_parts.h"
#include "emu/fatal.h"
#include "emu/host/access_key.h"
#include "emu/host/kernel_entry.h"
#include "emu/host/scored_call.h"
#include "emu/log.h"
#include "emu/profile/recorder.h"
#include "emu/signals.h"
#include "emu/timing.h"

namespace cairn::emu {
namespace {

FreshBytes fresh_bytes() {
  const char* setting = std::getenv("CAIRN_FRESH_GM");
  const std::string_view choice = setting != nullptr && *setting != '\0' ? setting : "poison";
  if (choice == "poison") return {kPoison, false};
  if (choice == "undefined-zero") return {0, false};
  if (choice == "zero") return {0, true};
  throw InputError(fmt::format("$CAIRN_FRESH_GM is \"{}\", but must be poison, undefined-zero or zero.", choice));
}

aclError error_code(CairnCoreType cores, const LaunchResult& result, const Finding& finding) {
  if (result.launch.instructions == 0 && finding.core < 0) return ACL_ERROR_RT_PARAM_INVALID;
  if (cores != CairnCoreType::kVector) {
    return finding.kind == "deadlock" ? ACL_ERROR_RT_AICORE_TIMEOUT : ACL_ERROR_RT_AICORE_EXCEPTION;
  }
  return finding.kind == "deadlock" ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
}

/// Code that `bisheng` has not instrumented would do its work untimed.
void refuse_host_kernel(const CairnLaunch& launch) {
  const auto* entry = reinterpret_cast<const void*>(launch.run_block);
  emit(Finding{.kind = "host-call",
               .message = fmt::format("a launch runs {}, which is host code", describe_code(entry)),
               .fix = "Compile kernels with this Cairn's bisheng, and launch them with <<<>>>."});
}

}  // namespace

Device::Device() : memory_(chip().hbm_bytes, fresh_bytes()), scheduler_(chip(), memory_) { watch_signals(memory_); }

const Chip& Device::chip() {
  try {
    static const Chip& chip = *new Chip(chip_from_environment());
    return chip;
  } catch (const std::exception& error) {
    give_up(error);
  }
}

aclError Device::with(const std::function<aclError(Device&)>& call) {
  if (CoreParts* core = CoreParts::running()) {
    core->report(Severity::kError, "host-call", "after this line, the kernel called ACL or launched a kernel",
                 "Only host code can do that.");
    core->fail();
  }
  try {
    static Device& device = *new Device();
    const std::lock_guard lock(device.mutex_);
    const DeviceAccess access;
    const aclError result = call(device);
    device.memory_.close_all();
    return result;
  } catch (const std::exception& error) {
    give_up(error);
  }
}

void Device::defer_error(aclError error, const std::string& message) {
  if (deferred_error_ != ACL_SUCCESS) return;
  deferred_error_ = error;
  deferred_message_ = message;
}

bool Device::release(void* pointer) {
  if (const Allocation* allocation = memory_.find(reinterpret_cast<std::uintptr_t>(pointer))) {
    scheduler_.clock().forget(allocation->begin, allocation->bytes);
  }
  return memory_.release(pointer);
}

LaunchResult Device::launch(const CairnLaunch& call, const LaunchOptions& options) {
  LaunchResult result = scheduler_.run(call, options);
  if (options.is_trial) return result;
  if (ScoredCall* scored = ScoredCall::current()) scored->end_launch(call);
  for (const Finding& finding : result.findings) {
    emit(finding);
    if (finding.severity == Severity::kError)
      defer_error(error_code(call.core_type, result, finding), format_finding(finding));
  }
  if (result.unsupported) {
    emit(*result.unsupported);
    defer_error(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, format_unsupported(*result.unsupported));
  }
  profile::end_launch(chip(), result.launch);
  emit(result.launch);
  elapsed_us_ += result.launch.time_us;
  return result;
}

void Device::account_builtin(const char* name, std::uint64_t read_bytes, std::uint64_t written_bytes) {
  LaunchEvent launch{.kernel = name, .builtin = true, .completed = true};
  launch.gm_read_bytes = read_bytes;
  launch.gm_written_bytes = written_bytes;
  scheduler_.clock().estimate_builtin(launch);
  profile::end_launch(chip(), launch);
  emit(launch);
  elapsed_us_ += launch.time_us;
}

aclError Device::synchronize() {
  if (deferred_error_ == ACL_SUCCESS) return ACL_SUCCESS;
  return fail_call(std::exchange(deferred_error_, ACL_SUCCESS), deferred_message_);
}

bool Device::open_range(const char* what, const void* data, std::uint64_t bytes, Use use) {
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  Allocation* allocation = memory_.find(address);
  if (allocation != nullptr && allocation->holds(address, bytes)) {
    memory_.open(*allocation, use == Use::kWriteAll && bytes == allocation->bytes);
    if (use == Use::kRead) return true;
    scheduler_.clock().forget(address, bytes);
    const std::uint64_t offset = address - allocation->begin;
    if (use == Use::kWriteAll) allocation->shadow->define(offset, offset + bytes);
    return true;
  }
  const std::string place = allocation != nullptr ? allocation->describe(address, bytes) : "not device memory";
  const Finding finding{.kind = "out-of-bounds",
                        .message = fmt::format("{} is {}", what, place),
                        .fix = "Check the pointer, and the size that was allocated for it."};
  emit(finding);
  fail_call(ACL_ERROR_INVALID_PARAM, format_finding(finding));
  return false;
}

void Device::check_output(const void* data, std::uint64_t bytes) {
  const auto address = reinterpret_cast<std::uintptr_t>(data);
  const Allocation& allocation = *memory_.find(address);
  const std::uint64_t offset = address - allocation.begin;
  for (const Finding& finding : describe_undefined(*allocation.shadow, offset, offset + bytes)) emit(finding);
}

void Device::copy_shadow(const void* to, const void* from, std::uint64_t bytes) {
  const auto to_address = reinterpret_cast<std::uintptr_t>(to);
  const auto from_address = reinterpret_cast<std::uintptr_t>(from);
  const Allocation& target = *memory_.find(to_address);
  const Allocation& source = *memory_.find(from_address);
  target.shadow->copy_from(*source.shadow, from_address - source.begin, to_address - target.begin, bytes);
}

LastError& last_error() {
  thread_local LastError last;
  return last;
}

aclError fail_call(aclError error, std::string message) {
  last_error() = {error, std::move(message)};
  return error;
}

}  // namespace cairn::emu

void cairnLaunch(const CairnLaunch* launch) {
  if (cairn::emu::ScoredCall::current() != nullptr &&
      !cairn::emu::is_device_code(reinterpret_cast<const void*>(launch->run_block))) {
    return cairn::emu::refuse_host_kernel(*launch);
  }
  cairn::emu::Device::with([&](cairn::emu::Device& device) {
    device.launch(cairn::emu::with_kernel_record(*launch));
    return ACL_SUCCESS;
  });
}
