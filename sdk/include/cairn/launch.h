// What the compiler driver turns a launch into:
//
//   kernel<T><<<blocks, ub_bytes, stream>>>(x, n)
//   CAIRN_KERNEL(kernel<T>).configure(blocks, ub_bytes, stream)(x, n)
//
// The arguments are evaluated once, on the host, and every block gets its own copy of them.
#pragma once

#include <type_traits>

#include "cairn/device.h"
#include "cairn/plain_code.h"

// The compiler driver defines it for --cce-auto-sync=off.
#ifndef CAIRN_AUTO_SYNC_OFF
#define CAIRN_AUTO_SYNC_OFF false
#endif

// Both lambdas are marked as device code, so that what they name is instrumented even if it is not marked itself.
// Neither is optimised, since a kernel that does nothing in this build may do something in another.
#define CAIRN_NAME_KERNEL(...)                                                                                   \
  ::cairn::sdk::name_kernel(                                                                                     \
      #__VA_ARGS__, __FILE__, __LINE__, CAIRN_AUTO_SYNC_OFF,                                                     \
      [&](auto keep) __attribute__((hot, optnone)) -> decltype(keep(__VA_ARGS__)) { return keep(__VA_ARGS__); }, \
      [&](auto&... cairn_arguments)                                                                              \
          __attribute__((hot, optnone, annotate("cairn.launch"))) { __VA_ARGS__(cairn_arguments...); })
#define CAIRN_KERNEL CAIRN_NAME_KERNEL

namespace cairn::sdk {

template <class T>
CairnArgument describe_argument(const T& value) {
  CairnArgument::Kind kind = CairnArgument::kOther;
  if (std::is_pointer<T>::value || std::is_null_pointer<T>::value) kind = CairnArgument::kPointer;
  if (std::is_integral<T>::value) kind = std::is_signed<T>::value ? CairnArgument::kSigned : CairnArgument::kUnsigned;
  if (std::is_same<T, float>::value || std::is_same<T, double>::value) kind = CairnArgument::kFloating;
  return {kind, sizeof(T), __builtin_addressof(value)};
}

/// A callee that is no pointer is a lambda. The compiler driver has it choose the kernel's build, and check its calls.
template <class Callee>
const Callee& checked_build(const Callee& lambda) {
  return lambda;
}
template <class... Parameters>
auto checked_build(void (*kernel)(Parameters...)) {
  const void* const build = cairnBuildOf(reinterpret_cast<const void*>(kernel));
  cairnCallOut(nullptr, build);
  return reinterpret_cast<decltype(kernel)>(const_cast<void*>(build));
}

/// Runs on the core. The copies escape, so that the optimiser cannot hand the kernel the host's originals instead.
template <class Callee, class... Arguments>
void call_with_copies(const Callee& callee, Arguments... copies) {
  const void* addresses[] = {nullptr, __builtin_addressof(copies)...};
  __asm__ volatile("" : : "r"(addresses) : "memory");
  checked_build(callee)(copies...);
}

template <class Callee, class... Arguments>
void launch_blocks(CairnLaunch launch, const Callee& callee, const Arguments&... arguments) {
  const auto block = [&] { call_with_copies(callee, arguments...); };
  const CairnArgument described[] = {describe_argument(arguments)..., {}};
  launch.run_block = [](const void* closure) { (*static_cast<decltype(&block)>(closure))(); };
  launch.arguments = &block;
  launch.described_arguments = described;
  launch.argument_count = sizeof...(arguments);
  cairnLaunch(&launch);
}

/// A kernel that is overloaded, or whose template arguments are deduced from the launch.
template <class Callee>
struct ConfiguredKernel {
  CairnLaunch launch;
  Callee callee;

  template <class... Arguments>
  void operator()(Arguments... arguments) {
    // A pointer to a member function starts with the address of its code.
    const auto call = &Callee::template operator()<Arguments...>;
    __builtin_memcpy(&launch.entry, &call, sizeof launch.entry);
    launch_blocks(launch, callee, arguments...);
  }
};

/// A kernel with known parameters. Arguments convert as in any call, so 0 and {1, 2} work.
template <class... Parameters>
struct ConfiguredKernel<void (*)(Parameters...)> {
  CairnLaunch launch;
  void (*callee)(Parameters...);

  void operator()(Parameters... arguments) {
    launch.entry = reinterpret_cast<const void*>(callee);
    launch_blocks(launch, callee, arguments...);
  }
};

/// A launch's second value: bytes of dynamic UB, or the null pointer that older code passes.
struct DynamicUbBytes {
  template <class Integer>
  DynamicUbBytes(Integer count) : bytes(static_cast<uint64_t>(count)) {}
  template <class Unused>
  DynamicUbBytes(Unused*) {}
  DynamicUbBytes(decltype(nullptr)) {}

  uint64_t bytes = 0;
};

template <class Callee>
struct NamedKernel {
  CairnLaunch launch;
  Callee callee;

  template <class Count>
  ConfiguredKernel<Callee> configure(Count blocks, DynamicUbBytes ub = nullptr, void* stream = nullptr) {
    launch.blocks = static_cast<int64_t>(blocks);
    launch.dynamic_ub_bytes = ub.bytes;
    launch.stream = stream;
    return {launch, callee};
  }
};

struct KeepFunction {
  template <class... Parameters>
  auto operator()(void (*function)(Parameters...)) const {
    return function;
  }
};

template <class Exact, class Generic>
auto choose_callee(Exact exact, Generic, int) -> decltype(exact(KeepFunction())) {
  return exact(KeepFunction());
}

template <class Exact, class Generic>
Generic choose_callee(Exact, Generic generic, long) {
  return generic;
}

template <class Exact, class Generic>
auto name_kernel(const char* name, const char* file, uint32_t line, bool auto_sync_off, Exact exact, Generic generic) {
  auto callee = choose_callee(exact, generic, 0);
  return NamedKernel<decltype(callee)>{{name, file, line, 0, 0, nullptr, nullptr, nullptr, nullptr, 0, auto_sync_off},
                                       callee};
}

}  // namespace cairn::sdk
