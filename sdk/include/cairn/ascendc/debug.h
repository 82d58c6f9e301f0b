// Printing and assertions in a kernel.
#pragma once

#include "cairn/ascendc/debug_calls.h"
#include "cairn/ascendc/tensor.h"

namespace cairn::sdk {

/// Widens what C's varargs would pass as it is.
template <class T>
auto printable(T value) {
  if constexpr (kIsOneOf<T, half, bfloat16_t>) {
    return static_cast<double>(value);
  } else if constexpr (std::is_class_v<T> && std::is_convertible_v<T, int64_t>) {
    return static_cast<int64_t>(value);
  } else {
    return value;
  }
}

template <class T>
Dump dump_of(uint32_t label, uint32_t count, const AscendC::ShapeInfo& info) {
  static_assert(element_bits(element_of<T>()) >= 8, "DumpTensor does not take this type");
  const bool has_rows = info.shapeDim > 1 && info.shapeDim <= AscendC::K_MAX_DIM;
  return {element_of<T>(), label, count, has_rows ? info.shape[info.shapeDim - 1] : 0};
}

template <class T>
void dump_at(Memory memory, const T* data, uint32_t label, uint32_t count, Site site) {
  dump_local({static_cast<uint32_t>(reinterpret_cast<uintptr_t>(data)), 0, UINT32_MAX, memory},
             dump_of<T>(label, count, {}), site);
}

inline void print_explanation() {}
template <class... Values>
void print_explanation(const char* format, Values... values) {
  print(format, printable(values)...);
}

}  // namespace cairn::sdk

namespace cairn::builtins {

template <class... Values>
int printf(const char* format, Values... values) {
  return sdk::print(format, sdk::printable(values)...);
}

/// A stream prints a 16-bit number as a float. Its own operators would all match equally well.
template <class Stream, class T, class = typename Stream::char_type,
          std::enable_if_t<sdk::kIsOneOf<T, half, bfloat16_t>, bool> = true>
Stream& operator<<(Stream& stream, T value) {
  stream << static_cast<float>(value);
  return stream;
}

template <class T>
void asc_dump_gm(const T* data, uint32_t label, uint32_t count, sdk::Site site = sdk::Site()) {
  const auto address = reinterpret_cast<uintptr_t>(data);
  sdk::dump_global({address, address}, sdk::dump_of<T>(label, count, {}), site);
}

template <class T>
void asc_dump_ubuf(const T* data, uint32_t label, uint32_t count, sdk::Site site = sdk::Site()) {
  sdk::dump_at(sdk::Memory::kUb, data, label, count, site);
}

template <class T>
void asc_dump_l1buf(const T* data, uint32_t label, uint32_t count, sdk::Site site = sdk::Site()) {
  sdk::dump_at(sdk::Memory::kL1, data, label, count, site);
}

/// From L0C.
template <class T>
void asc_dump_cbuf(const T* data, uint32_t label, uint32_t count, sdk::Site site = sdk::Site()) {
  sdk::dump_at(sdk::Memory::kL0C, data, label, count, site);
}

}  // namespace cairn::builtins

namespace AscendC {

using cairn::builtins::printf;

template <class... Values>
void PRINTF(const char* format, Values... values) {
  cairn::sdk::print_explanation(format, values...);
}

template <class T>
void DumpTensor(const LocalTensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape = {},
                cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::dump_local(tensor.ref(), cairn::sdk::dump_of<T>(label, count, shape), site);
}

template <class T>
void DumpTensor(const GlobalTensor<T>& tensor, uint32_t label, uint32_t count, const ShapeInfo& shape = {},
                cairn::sdk::Site site = cairn::sdk::Site()) {
  cairn::sdk::dump_global(tensor.ref(), cairn::sdk::dump_of<T>(label, count, shape), site);
}

template <class T, template <class> class Tensor>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset, uint32_t count,
                     cairn::sdk::Site site = cairn::sdk::Site()) {
  DumpTensor(tensor[offset], label, count, {}, site);
}

inline void Trap(cairn::sdk::Site site = cairn::sdk::Site()) { cairn::sdk::fail_assertion(true, nullptr, site); }

}  // namespace AscendC

#define ascendc_assert(condition, ...)                          \
  ((condition) ? void()                                         \
               : (::cairn::sdk::print_explanation(__VA_ARGS__), \
                  ::cairn::sdk::fail_assertion(true, #condition, ::cairn::sdk::Site())))

// A kernel's assert may take a format and values after its condition.
#undef assert
#ifdef NDEBUG
#define assert(...) void()
#else
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif

// The chip's build leaves these two out, so code that passes there may fail them.
#ifndef ASSERT
#define ASSERT(...) ((__VA_ARGS__) ? void() : ::cairn::sdk::fail_assertion(false, #__VA_ARGS__, ::cairn::sdk::Site()))
#endif
#ifndef ASCENDC_ASSERT
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)
#endif

// Only the vendor's CPU build logs.
#ifndef KERNEL_LOG
#define KERNEL_LOG(...)
#endif
