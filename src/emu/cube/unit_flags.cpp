#include "emu/cube/unit_flags.h"

#include <fmt/core.h>

#include <algorithm>

#include "emu/check/block_set.h"
#include "emu/check/wording.h"
#include "emu/cube/fractal.h"

namespace cairn::emu::cube {
namespace {

constexpr std::uint64_t kUnitBytes = 512;
constexpr std::uint32_t kKeeps = 2;
constexpr std::uint32_t kTurns = 3;

[[noreturn]] void fault_wait(Core& core, bool is_mmad, std::uint64_t unit) {
  const std::string bytes = fmt::format("L0C bytes {} to {}", unit * kUnitBytes, (unit + 1) * kUnitBytes - 1);
  if (is_mmad) {
    core.fault("deadlock",
               fmt::format("unitFlag makes it wait for a Fixpipe to take {}, which an Mmad with unitFlag 3 handed over "
                           "(the last at {})",
                           bytes, line_name(core.cube_state().unit_flags_site, core.instruction().site)),
               "Give 3 only to the last Mmad of a sum and 2 to the others, and take all of it with a Fixpipe with 3.");
  }
  core.fault("deadlock",
             fmt::format("unitFlag makes it wait for {}, which no Mmad with unitFlag 3 has handed over", bytes),
             "Give 3 to the last Mmad of the sum, and take no more than it wrote.");
}

}  // namespace

void pass_unit_flags(Core& core, std::uint32_t unit_flag, std::uint64_t address, const Footprint& sums) {
  if (unit_flag == 0) return;
  if (unit_flag != kKeeps && unit_flag != kTurns) {
    core.fault("parameter-range", fmt::format("unitFlag is {}, but must be 0, 2 or 3", unit_flag));
  }
  core.set_unit_flag();
  CubeState& state = core.cube_state();
  std::vector<bool>& flags = state.unit_flags;
  flags.resize(core.whole(Memory::kL0C).end / kUnitBytes);
  const bool is_mmad = core.instruction().pipe == Pipe::kCube;
  const auto for_each_unit = [&](const auto& visit) {
    for_each_run(address, sums, [&](std::uint64_t begin, std::uint64_t end) {
      const std::uint64_t stop = std::min<std::uint64_t>(ceil_div(end, kUnitBytes), flags.size());
      for (std::uint64_t unit = begin / kUnitBytes; unit < stop; ++unit) visit(unit);
    });
  };
  for_each_unit([&](std::uint64_t unit) {
    if (flags[unit] == is_mmad) fault_wait(core, is_mmad, unit);
  });
  if (unit_flag == kKeeps) return;
  for_each_unit([&](std::uint64_t unit) { flags[unit] = is_mmad; });
  if (is_mmad) state.unit_flags_site = core.instruction().site;
}

void check_unit_flags_at_end(Core& core) {
  const CubeState& state = core.cube_state();
  if (std::ranges::find(state.unit_flags, true) == state.unit_flags.end()) return;
  core.blame("", state.unit_flags_site);
  core.warn("leftover-mode",
            "unitFlag has handed over sums that no Fixpipe with unitFlag 3 took before the kernel ended",
            "Take all that Mmad wrote, or call SetFixPipeConfig(tensor, true): the next kernel's Mmad would wait.");
}

}  // namespace cairn::emu::cube

namespace cairn::sdk {

void clear_unit_flags(Site site) {
  if (emu::Core::skips(CoreKind::kCube, "SetFixPipeConfig", site)) return;
  emu::Core& core = emu::Core::begin("SetFixPipeConfig", Pipe::kScalar, site);
  core.cube_state().unit_flags.clear();
  core.issue();
}

}  // namespace cairn::sdk
