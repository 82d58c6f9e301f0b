// What a core keeps for the cube instructions. Each block starts with a fresh one.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "cairn/ascendc/cube_calls.h"

namespace cairn::emu {

class CubeRegisters {
 public:
  CubeRegisters() { (*this)[sdk::CubeRegister::kRepeat] = 1 << 16; }
  std::uint64_t& operator[](sdk::CubeRegister which) { return values_[static_cast<std::size_t>(which)]; }

 private:
  std::array<std::uint64_t, static_cast<std::size_t>(sdk::CubeRegister::kCount)> values_{};
};

struct CubeState {
  CubeRegisters registers;
  std::vector<std::byte> sparse_indices;  ///< 2 bits for each byte of L0B. Empty until the first are loaded.

  /// For each 512 B of L0C: an Mmad with unitFlag has handed them to Fixpipe.
  std::vector<bool> unit_flags;
  sdk::Site unit_flags_site = sdk::Site();  ///< Where some were last set.

  /// What the last Mmad wrote in L0C.
  std::int64_t sums_begin = 0;
  std::int64_t sums_end = 0;

  /// On a vector core with a Matmul object: has its cube core do a copy into L1.
  void (*send_errand)(std::function<void()>, sdk::Site) = nullptr;
};

}  // namespace cairn::emu
