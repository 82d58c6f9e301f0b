// The raw intrinsics that set or read a core's modes.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/core_calls.h"
#include "emu/core.h"
#include "emu/vector/raw/operands.h"

namespace cairn::sdk::raw {

using emu::Core;

namespace {

constexpr int kCounterModeBit = 56;
constexpr std::pair<int, CubeRegister> kCubeBits[] = {
    {46, CubeRegister::kHf32}, {47, CubeRegister::kHf32TiesAway}, {51, CubeRegister::kMmadOrder}};

std::uint64_t control_bits(Core& core) {
  const emu::VectorState& state = core.vector_state();
  std::uint64_t bits = 0;
  for (const auto& [bit, mode] : kCubeBits) bits |= std::uint64_t{core.cube_state().registers[mode] != 0} << bit;
  return bits | std::uint64_t{!state.saturates_halves} << vec::kKeepsInfinitiesBit |
         std::uint64_t{state.counter_mode} << kCounterModeBit | std::uint64_t{state.wraps_casts} << vec::kWrapsCastsBit;
}

}  // namespace

void set_vector_mask(uint64_t high, uint64_t low, Site site) { vec::set_mask_bits("set_vector_mask", high, low, site); }
void set_mask_count(Site site) { vec::set_mask_mode(true, site); }
void set_mask_norm(Site site) { vec::set_mask_mode(false, site); }
void set_mov_pad_val(uint64_t bits, Site site) { set_pad_bits(bits, site); }
void set_deqscale(uint64_t bits, Site site) { vec::set_cast_scale(bits, site); }

void set_atomic_add(Site site) { set_atomic_operation(Atomic::kAdd, site); }
void set_atomic_max(Site site) { set_atomic_operation(Atomic::kMax, site); }
void set_atomic_min(Site site) { set_atomic_operation(Atomic::kMin, site); }
void set_atomic_f32(Site site) { set_atomic_type(Element::kFloat, site); }
void set_atomic_f16(Site site) { set_atomic_type(Element::kHalf, site); }
void set_atomic_bf16(Site site) { set_atomic_type(Element::kBFloat16, site); }
void set_atomic_s32(Site site) { set_atomic_type(Element::kInt32, site); }
void set_atomic_s16(Site site) { set_atomic_type(Element::kInt16, site); }
void set_atomic_s8(Site site) { set_atomic_type(Element::kInt8, site); }

int64_t get_ctrl(Site site) {
  Core& core = Core::begin("get_ctrl", Pipe::kScalar, site);
  const std::uint64_t bits = control_bits(core);
  core.issue();
  return static_cast<std::int64_t>(bits);
}

void set_ctrl(uint64_t bits, Site site) {
  Core& core = Core::begin("set_ctrl", Pipe::kScalar, site);
  emu::VectorState& state = core.vector_state();
  const auto has = [bits](int bit) { return (bits >> bit & 1) != 0; };
  if (has(kCounterModeBit) && !state.counter_mode) state.counter_mode_site = site;
  state.counter_mode = has(kCounterModeBit);
  state.saturates_halves = !has(vec::kKeepsInfinitiesBit);
  state.wraps_casts = has(vec::kWrapsCastsBit);
  for (const auto& [bit, mode] : kCubeBits) core.cube_state().registers[mode] = has(bit) ? 1 : 0;
  if (const std::uint64_t unknown = bits ^ control_bits(core); unknown != 0)
    core.unsupported(fmt::format("bit {} of the CTRL register", std::countr_zero(unknown)));
  core.issue();
}

void dcci(const volatile void* address, uint64_t lines, uint64_t memory, Site site) {
  const Flush what = memory == CACHELINE_UB       ? Flush::kNothingOfGm
                     : lines == ENTIRE_DATA_CACHE ? Flush::kAll
                                                  : Flush::kLine;
  flush_data_cache(what, reinterpret_cast<std::uintptr_t>(address), site);
}

uint64_t get_imm(uint64_t address, Site site) { return local_pointer(ub_at(address), site); }

void set_st_atomic_cfg(atomic_type_t type, atomic_op_t /*operation*/) { vec::scalar_atomic_type() = type; }

}  // namespace cairn::sdk::raw

namespace cairn::sdk::arguments {

uint64_t load_around_cache(uintptr_t address, uint32_t bytes, Site site) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, global_element({address, address}, bytes, true, ScalarAccess::kReadAround, site),
              std::min(bytes, 8U));
  return bits;
}

void store_around_cache(uintptr_t address, uint32_t bytes, uint64_t bits, Site site) {
  std::memcpy(global_element({address, address}, bytes, true, ScalarAccess::kWriteAround, site), &bits,
              std::min(bytes, 8U));
}

void refuse(const char* name, Site site) { emu::Core::begin(name, Pipe::kScalar, site).unsupported(name); }

}  // namespace cairn::sdk::arguments

namespace cairn::sdk::vec {

uint16_t& scalar_atomic_type() { return emu::Core::current().vector_state().scalar_atomic_type; }

}  // namespace cairn::sdk::vec
