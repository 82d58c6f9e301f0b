// One API call as the checks and the timing model see it.
#pragma once

#include <cstdint>
#include <vector>

#include "cairn/ascendc/abi.h"
#include "chip/chip.h"

namespace cairn::emu {

using sdk::CoreKind;
using sdk::Element;
using sdk::GlobalRef;
using sdk::kMemories;
using sdk::LocalRef;
using sdk::Memory;
using sdk::Pipe;
using sdk::Site;

inline constexpr std::size_t kPipes = 8;
inline constexpr std::uint32_t kBlockBytes = 32;
inline constexpr std::uint32_t kRepeatBytes = 256;

[[nodiscard]] constexpr std::uint8_t pipe_bit(Pipe pipe) { return 1U << static_cast<unsigned>(pipe); }

[[nodiscard]] constexpr bool has_pipe(CoreKind kind, Pipe pipe) {
  const bool is_of_cube = pipe == Pipe::kCube || pipe == Pipe::kMte1 || pipe == Pipe::kFixpipe;
  return kind == CoreKind::kCube ? pipe != Pipe::kVector : !is_of_cube;
}

/// The bytes of an operand, from its address on: `groups` groups of `runs` runs of `run_bytes` each.
/// `{n}` is n bytes in a row; a strided copy has runs; a vector instruction's repeats are groups.
struct Footprint {
  std::uint64_t run_bytes = 0;
  std::uint32_t runs = 1;
  std::uint64_t run_stride_bytes = 0;  ///< From start to start.
  std::uint32_t groups = 1;
  std::uint64_t group_stride_bytes = 0;

  bool operator==(const Footprint&) const = default;
  [[nodiscard]] std::uint64_t bytes() const { return run_bytes * runs * groups; }
  /// From the first byte to just past the last.
  [[nodiscard]] std::uint64_t extent() const {
    return bytes() == 0 ? 0 : (groups - 1) * group_stride_bytes + (runs - 1) * run_stride_bytes + run_bytes;
  }
};

struct Allocation;

struct Access {
  Memory memory;
  bool is_write;
  std::uint64_t address;  ///< In GM, the pointer's value. Else the place in the core's flat range.
  Footprint footprint;
  const char* role = "";             ///< The operand's name, such as "src0".
  Allocation* allocation = nullptr;  ///< In GM.
  bool bypasses_l2 = false;
  bool is_atomic = false;
  bool overruns = false;  ///< A read that passes the end of its buffer, by as little as is tolerated.
};

enum class Operation : std::uint8_t {
  kScalar,    ///< Work of the scalar unit alone: an element's access, or setting a mode.
  kQueue,     ///< A queue call that neither sets nor waits for a flag.
  kVector,    ///< Costs its `vector`.
  kCube,      ///< Costs its `cube`.
  kWork,      ///< Holds `pipe`, which may be the scalar unit, for its `cycles`.
  kCopy,      ///< Moves its access of GM.
  kSetFlag,   ///< Raises `flag` once `pipe` has done all that came before.
  kWaitFlag,  ///< Holds `pipe` until `flag` is raised, and lowers it.
  kBarrier,   ///< Holds `pipe`, which may be kAll, until it has done all that came before.
};

struct VectorWork {
  VectorClass kind = VectorClass::kOneSource;
  std::uint32_t element_bytes = 4;
  std::uint64_t repeats = 0;       ///< Of 256 B, over all the machine instructions.
  std::uint32_t instructions = 1;  ///< Machine instructions that the call stands for; each has a fixed cost.
  std::uint32_t float_bits = 0;    ///< Of its arithmetic; 0 for integers, and for work that only moves or converts.
};

/// Work within a cube core. What it moves to or from GM is a copy.
struct CubeWork {
  enum class Kind : std::uint8_t {
    kMultiply,  ///< Mmad.
    kLoadA,     ///< From L1 to L0A, or a fill of L0A.
    kLoadB,
    kLoadTable,  ///< From L1 to the bias table or the Fixpipe buffer.
    kFillL1,
    kDrain,  ///< Fixpipe from L0C to L1.
  };
  Kind kind = Kind::kMultiply;
  std::uint64_t amount = 0;  ///< The bytes written. Of a drain, its elements. Of a product, its m x n in 16 x 16 tiles.
  std::uint32_t depth = 0;   ///< A product's k.
  Element element = Element::kHalf;  ///< Of its factors.
  bool is_hf32 = false;
};

/// The first flags are the chip's events. Then come those of the Matmul object, which may be left set, and then one for
/// each queue buffer.
inline constexpr std::uint32_t kEventIds = 8;
inline constexpr std::uint32_t kFirstPrivateFlag = kPipes * kPipes * kEventIds;
inline constexpr std::uint32_t kFirstQueueFlag = kFirstPrivateFlag + 256;

/// How the scalar unit makes an access.
struct ScalarUse {
  bool is_raw = false;  ///< Through a pointer, where the compiler's automatic sync does not reach.
  bool is_integer = false;
  bool is_volatile = false;
  bool bypasses_cache = false;
  bool is_dump = false;  ///< For DumpTensor, which changes nothing that the checker knows.
};

struct Instruction {
  const char* name = "";  ///< The API's, such as "Add".
  Site site;
  Pipe pipe = Pipe::kScalar;
  Operation operation = Operation::kScalar;
  std::vector<Access> accesses;
  VectorWork vector;
  ScalarUse scalar;
  std::uint32_t flag = 0;
  double cycles = 0;
  /// A bit for each pipe that the scalar unit waits for, until it has done all that came before: first, if this is
  /// the scalar unit's own instruction, as in the compiler's automatic sync; else after it, to fetch a result.
  std::uint8_t awaited_pipes = 0;
  CubeWork cube;
  bool has_unit_flag = false;    ///< The chip orders this Mmad or Fixpipe against the other, block by block of L0C.
  bool converts_layout = false;  ///< A copy from ND to NZ.
  bool misses_cache = false;     ///< A scalar access of GM whose line is not in the core's data cache.
};

}  // namespace cairn::emu
