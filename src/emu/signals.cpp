#include "emu/signals.h"

#include <fmt/core.h>

#include <array>
#include <csignal>
#include <cstring>
#include <memory>

#include "emu/core_parts.h"
#include "emu/host/access_key.h"

// These signals are raised by the faulting thread's own instruction, in code that holds no lock of the C library.
// That is why the handlers may allocate and format.

namespace cairn::emu {
namespace {

constexpr std::array kSignals = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
constexpr std::size_t kSignalStackBytes = std::size_t{128} << 10;

GlobalMemory* device_memory = nullptr;
std::array<struct sigaction, NSIG> earlier_actions;

class SignalStack {
 public:
  SignalStack() noexcept {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
    bytes_.reset(new (std::nothrow) std::byte[kSignalStackBytes]);
    stack = {.ss_sp = bytes_.get(), .ss_flags = 0, .ss_size = kSignalStackBytes};
    if (bytes_) sigaltstack(&stack, nullptr);
  }
  ~SignalStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || stack.ss_sp != bytes_.get()) return;
    stack.ss_flags = SS_DISABLE;
    sigaltstack(&stack, nullptr);
  }

 private:
  std::unique_ptr<std::byte[]> bytes_;
};

[[noreturn]] void fail_core(CoreParts& core, std::string_view kind, const std::string& what, std::string_view fix) {
  const char* last_call = core.core.instruction().name;
  const std::string when =
      *last_call != '\0' ? fmt::format("after this {}", last_call) : "before its first call of the API";
  core.report(Severity::kError, kind, fmt::format("{}, the kernel {}", when, what), fix);
  core.fail();
}

/// Returns if the access may be tried again.
void handle_kernel_signal(CoreParts& core, int signal, std::uintptr_t address) {
  if (signal == SIGFPE) {
    fail_core(core, "division-by-zero", "divided an integer by zero", "Check the tiling values that it divides by.");
  }
  if (signal == SIGILL || signal == SIGTRAP) {
    fail_core(core, "illegal-instruction", "reached code with undefined behaviour",
              "Look for a function that ends without returning its value.");
  }
  if (core.fiber.stack().is_near(address)) {
    fail_core(core, "stack-overflow", "overflowed its stack", "Keep large arrays in UB, and do not recurse.");
  }
  std::string target = address < kNullPageBytes ? "a null or wild address" : "an address outside the device's memory";
  if (core.local.pages().is_near(address)) {
    target = fmt::format("UB address {}", static_cast<std::int32_t>(address));
  } else if (Allocation* allocation = device_memory->find(address)) {
    if (signal == SIGSEGV && address - allocation->begin < allocation->usable_bytes) {
      return device_memory->open(*allocation);
    }
    target = fmt::format("byte {} of an allocation of {} in GM", static_cast<std::int64_t>(address - allocation->begin),
                         allocation->bytes);
  }
  fail_core(core, "out-of-bounds", "followed a pointer to " + target,
            "Check the raw pointers and array indices that come after this line.");
}

void report_host_access(std::uintptr_t address) {
  const Allocation* allocation = device_memory->find(address);
  if (allocation == nullptr) return;
  emit(Finding{.kind = "host-access",
               .message = fmt::format("host code touched device memory: byte {} of an allocation of {}",
                                      static_cast<std::int64_t>(address - allocation->begin), allocation->bytes),
               .fix = "Only kernels can follow a device pointer. Copy the data with aclrtMemcpy, or with .cpu()."});
}

void handle_signal(int signal, siginfo_t* info, void* /*context*/) {
  const bool is_fault = info->si_code > 0;
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  if (CoreParts* core = CoreParts::running(); core != nullptr && is_fault) {
    const DeviceAccess access;
    return handle_kernel_signal(*core, signal, address);
  }
  if (is_fault && signal == SIGSEGV) report_host_access(address);

  // The instruction faults again on return. A handler that hands the signal back then meets the default action.
  sigaction(signal, &earlier_actions[signal], nullptr);
  earlier_actions[signal] = {};
  if (!is_fault || signal == SIGTRAP) raise(signal);
}

}  // namespace

void watch_signals(GlobalMemory& memory) {
  device_memory = &memory;
  struct sigaction action{};
  action.sa_sigaction = handle_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;  // A handler that fails a core never returns to unblock it.
  for (const int signal : kSignals) {
    struct sigaction earlier{};
    sigaction(signal, &action, &earlier);
    if (earlier.sa_sigaction != handle_signal) earlier_actions[signal] = earlier;
  }
}

void provide_signal_stack() { thread_local const SignalStack stack; }

}  // namespace cairn::emu
