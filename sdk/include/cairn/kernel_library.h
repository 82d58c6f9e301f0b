// Launches in a file of ascendc_library. There the host passes any pointer for a pointer, and the address of a struct
// for the struct.
#pragma once

#include "cairn/launch.h"

#undef CAIRN_KERNEL
#define CAIRN_KERNEL(...) ::cairn::sdk::in_library(CAIRN_NAME_KERNEL(__VA_ARGS__))

namespace cairn::sdk {

template <class Parameter, class Argument>
Parameter from_host(Argument argument) {
  if constexpr (std::is_convertible<Argument, Parameter>::value) {
    return argument;
  } else if constexpr (std::is_class<Parameter>::value || std::is_union<Parameter>::value) {
    return *static_cast<const Parameter*>(argument);
  } else if constexpr (std::is_pointer<Parameter>::value) {
    return reinterpret_cast<Parameter>((uintptr_t)argument);
  } else {
    return static_cast<Parameter>(argument);
  }
}

template <class... Parameters>
struct LibraryKernel {
  NamedKernel<void (*)(Parameters...)> kernel;

  template <class Count>
  auto configure(Count blocks, DynamicUbBytes ub = nullptr, void* stream = nullptr) {
    return [configured = kernel.configure(blocks, ub, stream)](auto... arguments) mutable -> uint32_t {
      static_assert(sizeof...(arguments) == sizeof...(Parameters), "the launch must pass each parameter of the kernel");
      configured(from_host<Parameters>(arguments)...);
      return 0;
    };
  }
};

template <class... Parameters>
LibraryKernel<Parameters...> in_library(NamedKernel<void (*)(Parameters...)> kernel) {
  return {kernel};
}

/// An overloaded or deduced kernel gets its arguments as they are.
template <class Callee>
NamedKernel<Callee> in_library(NamedKernel<Callee> kernel) {
  return kernel;
}

}  // namespace cairn::sdk
