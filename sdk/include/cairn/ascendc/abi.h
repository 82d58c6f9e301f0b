// The plain values that pass between the Ascend C headers and the emulator.
//
// A header does no work of its own: it checks types, and calls a CAIRN_EXPORT function of namespace cairn::sdk, which
// libascendcl.so defines. That function finds its core with emu::Core::current(). This file and the others that
// declare such functions need none of cairn/builtins.h, so the library includes them too.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "cairn/device.h"

// In place of CAIRN_EXPORT, for a call that one kind of core executes and the other skips. The tag is in the symbol,
// from which the compiler driver infers a kernel's core type.
#define CAIRN_VECTOR_CALL CAIRN_EXPORT __attribute__((abi_tag("on_vector_core")))
#define CAIRN_CUBE_CALL CAIRN_EXPORT __attribute__((abi_tag("on_cube_core")))

namespace cairn::sdk {

enum class CoreKind : uint8_t { kVector, kCube };

/// Where the user's call is written. Each API function ends with the parameter `Site site = Site()`,
/// and passes it on to any other that it calls.
struct Site {
  /// Keeps a braced list of numbers from ever matching a Site.
  struct Here {};
  constexpr explicit Site(Here = Here(), const char* file = __builtin_FILE(), uint32_t line = __builtin_LINE())
      : file(file), line(line) {}

  const char* file;
  uint32_t line;
};

enum class Element : uint8_t {
  kInt4,
  kInt8,
  kUInt8,
  kInt16,
  kUInt16,
  kInt32,
  kUInt32,
  kInt64,
  kUInt64,
  kHalf,
  kBFloat16,
  kFloat,
  kOther,  ///< Can be moved, but not computed with.
};

/// 0 for kOther.
constexpr uint32_t element_bits(Element element) {
  constexpr uint8_t kBits[] = {4, 8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 0};
  return kBits[static_cast<uint8_t>(element)];
}

/// As a kernel spells it.
constexpr const char* element_name(Element element) {
  constexpr const char* kNames[] = {"int4b_t", "int8_t",   "uint8_t", "int16_t",    "uint16_t", "int32_t", "uint32_t",
                                    "int64_t", "uint64_t", "half",    "bfloat16_t", "float",    "other"};
  return kNames[static_cast<uint8_t>(element)];
}

/// The memories of a chip, in the order of AscendC::Hardware.
enum class Memory : uint8_t { kGm, kUb, kL1, kL0A, kL0B, kL0C, kBias, kFixpipe, kNone };
inline constexpr uint32_t kMemories = 9;

constexpr const char* memory_name(Memory memory) {
  constexpr const char* kNames[] = {"GM",       "UB", "L1", "L0A", "L0B", "L0C", "the bias table", "the Fixpipe buffer",
                                    "no memory"};
  return kNames[static_cast<uint8_t>(memory)];
}

/// In the order of pipe_t.
enum class Pipe : uint8_t { kScalar, kVector, kCube, kMte1, kMte2, kMte3, kAll, kFixpipe };

/// A LocalTensor without its type: an address, and the buffer [begin, end) that the tensor was cut from.
struct LocalRef {
  int64_t address = 0;
  uint32_t begin = 0;
  uint32_t end = 0;
  Memory memory = Memory::kNone;  ///< kNone until the tensor is given a buffer.
  uint8_t position = 0;           ///< An AscendC::TPosition.
  uint16_t buffer = 0;            ///< One more than its buffer's place in the core's table; 0 for a static tensor.
};

/// A GlobalTensor without its type. `base` tells which allocation was meant, however far `address` strays.
struct GlobalRef {
  uintptr_t address = 0;
  uintptr_t base = 0;
  bool reads_bypass_l2 = false;
  bool writes_bypass_l2 = false;
};

}  // namespace cairn::sdk
