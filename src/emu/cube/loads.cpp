// The loads that move whole fractals, the fills, and the registers.
#include <algorithm>
#include <cstring>

#include "cairn/ascendc/cube_calls.h"
#include "cairn/ascendc/cube_other_chips.h"
#include "emu/core_parts.h"
#include "emu/cube/fractal.h"
#include "emu/cube/operands.h"

namespace cairn::sdk {
namespace {

using namespace emu::cube;
using emu::Core;
using emu::CubeWork;
using emu::Footprint;

constexpr std::int64_t kMostFills = 32767;

/// The units of a source, which a load takes in rising or falling order.
struct Walk {
  Walk(std::int64_t unit_bytes, std::int64_t first, std::uint32_t count, std::int64_t stride, bool descends)
      : step(descends ? -stride * unit_bytes : stride * unit_bytes),
        lead(descends ? (count - 1) * stride * unit_bytes : 0),
        offset(first * unit_bytes - lead),
        footprint{static_cast<std::uint64_t>(unit_bytes), count, static_cast<std::uint64_t>(stride * unit_bytes)} {}

  std::int64_t step;
  std::int64_t lead;    ///< From the lowest unit to the first one taken.
  std::int64_t offset;  ///< From the tensor's start to the lowest unit.
  Footprint footprint;
};

CubeWork load_of(const LocalRef& to, std::uint64_t bytes) {
  if (to.memory == Memory::kL1) return {CubeWork::Kind::kFillL1, bytes};
  return {to.memory == Memory::kL0A ? CubeWork::Kind::kLoadA : CubeWork::Kind::kLoadB, bytes};
}

/// 2 bits for each byte of L0B.
std::byte* sparse_indices_at(Core& core, const LocalRef& values) {
  std::vector<std::byte>& indices = core.cube_state().sparse_indices;
  indices.resize(core.whole(Memory::kL0B).end / 4);
  return indices.data() + values.address / 4;
}

}  // namespace

void set_cube_register(const char* name, CubeRegister which, std::uint64_t value, Site site) {
  Core& core = Core::begin(name, Pipe::kScalar, site);
  core.cube_state().registers[which] = value;
  core.issue();
}

void refuse_load(const char* form, Site site) {
  if (!Core::skips(CoreKind::kCube, "LoadData", site)) Core::begin("LoadData", Pipe::kMte1, site).unsupported(form);
}

void load_fractals(const LocalRef& to, const LocalRef& from, const AscendC::LoadData2DParams& fractals,
                   std::uint32_t element_bits, Site site) {
  if (Core::skips(CoreKind::kCube, "LoadData", site)) return;
  Core& core = Core::begin("LoadData", Pipe::kMte1, site);
  require_memory(core, to, "dst", {Memory::kL0A, Memory::kL0B});
  require_memory(core, from, "src", {Memory::kL1});
  if (fractals.repeatTimes == 0) return core.issue();
  if (fractals.ifTranspose && element_bits != 16) {
    core.fault("parameter-range", "ifTranspose takes only 16-bit elements", "Use LoadDataWithTranspose.");
  }

  const Walk walk(kFractalBytes, fractals.startIndex, fractals.repeatTimes, fractals.srcStride, false);
  const Footprint written{kFractalBytes, fractals.repeatTimes, (fractals.dstGap + 1) * kFractalBytes};
  const Operand source = read(core, moved(from, walk.offset), "src", walk.footprint);
  move_with_shadows(core, write(core, to, "dst", written), source, [&](std::byte* place, const std::byte* fractal) {
    for (std::uint32_t i = 0; i < written.runs; ++i, place += written.run_stride_bytes, fractal += walk.step) {
      if (fractals.ifTranspose) {
        transpose_fractals(place, 0, fractal, element_bits);
      } else {
        std::memcpy(place, fractal, kFractalBytes);
      }
    }
  });
  core.issue(load_of(to, written.bytes()));
}

void load_global_fractals(const LocalRef& to, GlobalRef from, const AscendC::LoadData2DParams& fractals, Site site) {
  if (Core::skips(CoreKind::kCube, "LoadData", site)) return;
  Core& core = Core::begin("LoadData", Pipe::kMte2, site);
  require_memory(core, to, "dst", {Memory::kL1, Memory::kL0A, Memory::kL0B});
  if (fractals.repeatTimes == 0) return core.issue();
  if (fractals.ifTranspose) {
    core.warn("parameter-range", "ifTranspose has no effect on a load from GM", "Transpose on the way from L1 to L0.");
  }

  const bool descends = fractals.addrMode != 0 && to.memory == Memory::kL1;
  const Walk walk(kFractalBytes, fractals.startIndex, fractals.repeatTimes, fractals.srcStride, descends);
  const Footprint written{kFractalBytes, fractals.repeatTimes, (fractals.dstGap + 1) * kFractalBytes};
  from.address += walk.offset;
  const Operand target = write(core, to, "dst", written);
  const std::byte* const source = core.read(from, "src", walk.footprint) + walk.lead;
  if (core.is_checked()) {
    emu::Checker& checker = core.parts().checker;
    for (const auto& [row, bytes, origin] : checker.global.find_undefined(core.instruction().accesses.back())) {
      const std::uint64_t at =
          target.flat_address + (descends ? written.runs - 1 - row : row) * written.run_stride_bytes;
      checker.definedness.spoil({at + bytes.begin, at + bytes.end}, origin);
    }
  }
  for (std::int64_t i = 0; i < written.runs; ++i) {
    std::memcpy(target.data + i * written.run_stride_bytes, source + i * walk.step, kFractalBytes);
  }
  core.issue(emu::Operation::kCopy);
}

void load_transposed(const LocalRef& to, const LocalRef& from, const AscendC::LoadData2dTransposeParams& squares,
                     std::uint32_t element_bits, Site site) {
  if (Core::skips(CoreKind::kCube, "LoadDataWithTranspose", site)) return;
  Core& core = Core::begin("LoadDataWithTranspose", Pipe::kMte1, site);
  require_memory(core, to, "dst", {Memory::kL0A, Memory::kL0B});
  if (element_bits == 4) require_memory(core, to, "an int4b_t dst", {Memory::kL0B});
  require_memory(core, from, "src", {Memory::kL1});
  core.require_range("the element's size in bits", element_bits, 4, 32);
  if (squares.repeatTimes == 0) return core.issue();

  const std::uint32_t parts = square_fractals(element_bits);
  const Walk walk(static_cast<std::int64_t>(parts * kFractalBytes), squares.startIndex, squares.repeatTimes,
                  squares.srcStride, squares.addrMode != 0);
  const Footprint written{kFractalBytes, parts, parts > 1 ? (squares.dstFracGap + 1) * kFractalBytes : 0,
                          squares.repeatTimes, (squares.dstGap + 1) * kFractalBytes};
  for (std::uint32_t part = 1; part < parts; ++part) {
    const std::uint64_t distance = part * written.run_stride_bytes;
    if (distance % written.group_stride_bytes == 0 && distance / written.group_stride_bytes < written.groups) {
      core.fault("parameter-range", "dstGap and dstFracGap put two fractals in one place",
                 "dstGap counts from the end of a repeat's first fractal.");
    }
  }
  const Operand source = read(core, moved(from, walk.offset), "src", walk.footprint);
  move_with_shadows(core, write(core, to, "dst", written), source, [&](std::byte* place, const std::byte* lowest) {
    for (std::int64_t i = 0; i < written.groups; ++i, place += written.group_stride_bytes) {
      transpose_fractals(place, written.run_stride_bytes, lowest + walk.lead + i * walk.step, element_bits);
    }
  });
  core.issue(load_of(to, written.bytes()));
}

void load_sparse(const LocalRef& to, const LocalRef& from, const LocalRef& indices,
                 const AscendC::LoadData2DParams& fractals, Site site) {
  if (Core::skips(CoreKind::kCube, "LoadDataWithSparse", site)) return;
  Core& core = Core::begin("LoadDataWithSparse", Pipe::kMte1, site);
  require_memory(core, to, "dst", {Memory::kL0B});
  require_memory(core, from, "src", {Memory::kL1});
  require_memory(core, indices, "idx", {Memory::kL1});
  if (fractals.repeatTimes == 0) return core.issue();

  const auto skipped = static_cast<std::int64_t>(fractals.startIndex * kFractalBytes);
  const std::uint64_t bytes = fractals.repeatTimes * kFractalBytes;
  const Operand values = read(core, moved(from, skipped), "src", {bytes});
  const Operand places = read(core, moved(indices, skipped / 4), "idx", {bytes / 4});
  const Operand target = write(core, to, "dst", {bytes});
  std::memcpy(target.data, values.data, bytes);
  std::memcpy(sparse_indices_at(core, to), places.data, bytes / 4);
  if (const std::optional<Shadows> shadows = Shadows::of(core)) {
    // A value with an undefined index counts as undefined.
    for (std::uint64_t at = 0; at < bytes; ++at)
      shadows->at(target)[at] = shadows->at(values)[at] | shadows->at(places)[at / 4];
    shadows->finish();
  }
  core.issue(load_of(to, bytes + bytes / 4));
}

void fill_fractals(const LocalRef& to, std::uint32_t repeats, std::uint32_t blocks, std::uint32_t gap,
                   std::uint32_t pattern, Site site) {
  if (Core::skips(CoreKind::kCube, "Fill", site)) return;
  const bool is_in_l1 = to.memory == Memory::kL1;
  Core& core = Core::begin("Fill", is_in_l1 ? Pipe::kMte2 : Pipe::kMte1, site);
  require_memory(core, to, "dst", {Memory::kL1, Memory::kL0A, Memory::kL0B});
  core.require_count("repeatTimes", repeats, kMostFills);
  core.require_count("blockNum", blocks, kMostFills);
  if (repeats > 1) core.require_count("dstGap", gap, kMostFills);
  if (repeats == 0 || blocks == 0) return core.issue();

  const std::uint64_t unit = is_in_l1 ? kRowBytes : kFractalBytes;
  const Footprint written{blocks * unit, repeats, (std::uint64_t{blocks} + gap) * unit};
  std::byte* const first = write(core, to, "dst", written).data;
  for (std::uint32_t i = 0; i < repeats; ++i) {
    std::fill_n(reinterpret_cast<std::uint32_t*>(first + i * written.run_stride_bytes),
                written.run_bytes / sizeof(pattern), pattern);
  }
  core.issue(load_of(to, written.bytes()));
}

}  // namespace cairn::sdk
