// Putting bytes into a cube core's memories, and getting them out again.
#pragma once

#include <hwy/targets.h>

#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "cairn/ascendc/cube.h"
#include "support/device.h"
#include "vector/reference.h"

namespace cairn::testing {

using Bytes = std::vector<std::uint8_t>;
using sdk::CubeRegister;
using sdk::LocalRef;
using sdk::Memory;

/// What the tests put where nothing should be written.
inline constexpr std::uint8_t kUntouched = 0xA5;
inline constexpr std::size_t kFractal = 512;
inline const sdk::Site kHere = sdk::Site();

inline std::size_t ceil_div(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit; }

class Random : public std::mt19937_64 {
 public:
  using std::mt19937_64::mt19937_64;

  /// From `low` to `high`, both included.
  std::uint16_t from(std::size_t low, std::size_t high) { return low + (*this)() % (high - low + 1); }
  bool coin() { return from(0, 1) != 0; }
  Bytes bytes(std::size_t count) {
    Bytes made(count + 8);
    for (std::size_t at = 0; at < count; at += 8) {
      const std::uint64_t word = (*this)();
      std::memcpy(&made[at], &word, 8);
    }
    made.resize(count);
    return made;
  }
};

/// Element `index` of an array of elements of `bits` each.
inline std::uint64_t get(const Bytes& bytes, std::size_t index, std::size_t bits) {
  std::uint64_t word = 0;
  std::memcpy(&word, &bytes.at(index * bits / 8), ceil_div(bits, 8));
  return bits == 4 ? word >> index % 2 * 4 & 15 : word;
}

inline void put(Bytes& bytes, std::size_t index, std::size_t bits, std::uint64_t value) {
  std::uint8_t& first = bytes.at(index * bits / 8);
  if (bits == 4) value = index % 2 == 0 ? (first & 0xF0) | (value & 15) : (first & 15) | value << 4;
  std::memcpy(&first, &value, ceil_div(bits, 8));
}

inline LocalRef in(Memory memory, std::size_t address = 0) {
  return {static_cast<std::int64_t>(address), 0, UINT32_MAX, memory};
}

inline void drain_pipes() { sdk::pipe_barrier(sdk::Pipe::kAll, kHere); }

/// Loads whole fractals into L1, L0A or L0B.
inline void load(const LocalRef& to, const DeviceArray<std::uint8_t>& from) {
  const auto fractals = static_cast<std::uint8_t>(from.bytes() / kFractal);
  sdk::load_global_fractals(to, from.tensor().ref(), {0, fractals, 1, 0, 0, false, 0}, kHere);
  drain_pipes();
}

template <class Kernel>
Outcome on_cube(const Kernel& kernel, sdk::Site site = sdk::Site()) {
  return launch_on(CairnCoreType::kCube, kernel, 1, site);
}

inline ::testing::AssertionResult same_bytes(const Bytes& actual, const Bytes& expected) {
  if (actual == expected) return ::testing::AssertionSuccess();
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  return ::testing::AssertionFailure() << "byte " << got - actual.begin() << " is " << +*got << ", not " << +*wanted;
}

/// The first `fractals` of L1, L0A or L0B after `kernel`, which finds `l1` at the start of L1 and them untouched.
/// L0A and L0B show their bytes only through a product with the identity.
inline Bytes contents_after(Memory memory, std::size_t fractals, const Bytes& l1, const std::function<void()>& kernel) {
  Bytes identity(2 * kFractal);
  for (std::size_t i = 0; i < 32; ++i) identity[33 * i] = 1;
  const DeviceArray<std::uint8_t> ones(identity);
  const DeviceArray<std::uint8_t> source(l1);
  const DeviceArray<std::uint8_t> out(fractals * kFractal * (memory == Memory::kL1 ? 1 : 4));
  const auto lines = static_cast<std::uint16_t>(16 * fractals);
  const bool is_left = memory == Memory::kL0A;
  const auto look = [&] {
    if (memory == Memory::kL1) return sdk::copy_bytes({in(memory), out.tensor().ref(), true, 1}, out.bytes(), kHere);
    load(in(is_left ? Memory::kL0B : Memory::kL0A), ones);
    const std::uint16_t m = is_left ? lines : 32;
    const std::uint16_t n = is_left ? 32 : lines;
    sdk::mmad({in(Memory::kL0C), in(Memory::kL0A), in(Memory::kL0B), Element::kInt8}, {m, n, 32, 0, false, true},
              kHere);
    drain_pipes();
    sdk::fixpipe({in(Memory::kL0C), Element::kInt32, Element::kInt32, true, out.tensor().ref()}, {n, m, m, n, false},
                 kHere);
  };
  EXPECT_THAT(on_cube([&] {
                sdk::fill_fractals(in(memory), 1, memory == Memory::kL1 ? lines : fractals, 0, kUntouched * 0x01010101U,
                                   kHere);
                drain_pipes();
                if (memory != Memory::kL1) load(in(Memory::kL1), source);
                kernel();
                drain_pipes();
                look();
              }),
              is_clean());
  Bytes sums = out.to_host();
  if (memory == Memory::kL1) return sums;
  Bytes bytes(fractals * kFractal);
  const std::uint8_t* const words = sums.data();
  std::uint8_t* const found = bytes.data();
  for (std::size_t at = 0; at < bytes.size(); ++at) found[at] = words[4 * (is_left ? at : at % 32 * lines + at / 32)];
  return bytes;
}

/// Calls `test` once for each SIMD target that is built and that this machine has.
inline void on_each_simd_target(const std::function<void()>& test) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    test();
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace cairn::testing
