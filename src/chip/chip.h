// A chip's physical quantities, read from its data file.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

inline constexpr std::string_view kDefaultChip = "910B2";

/// Vector instructions that take the same number of cycles for a repeat.
enum class VectorClass : std::uint8_t {
  kOneSource,     ///< Adds, Muls, Abs, Relu, Rsqrt, Reciprocal, Duplicate, Copy...
  kTwoSource,     ///< Add, Sub, Mul, Max, Min, Compare, Select...
  kExp,           ///< Exp, Ln, Sqrt.
  kDiv,           ///< Div.
  kCast,          ///< Cast; a repeat is 256 B of the wider type.
  kMultiplyAdd,   ///< MulAddDst, FusedMulAdd, Axpy.
  kReduceRepeat,  ///< The maximum or minimum of each repeat.
  kSumRepeat,     ///< The sum of each repeat.
  kReduceBlock,   ///< A reduction of each block or pair.
  kGather,        ///< Gather.
  kGatherBlock,   ///< Gatherb.
  kGatherMask,    ///< GatherMask.
  kTranspose,     ///< Transpose, TransDataTo5HD.
  kSort,          ///< Sort32 and MrgSort; a repeat is 32 elements.
};
inline constexpr std::size_t kVectorClasses = 14;

struct RepeatCycles {
  double narrow = 0;  ///< Elements of 16 bits or fewer.
  double wide = 0;
};

/// What hardware limits and modelled baselines rest on. The emulator uses only the cube core's rates, and the bounds.
struct Peaks {
  double read_bytes_per_second = 0;    ///< Of inputs, in the official limit.
  double vector_steps_per_second = 0;  ///< In the official limit. A step is a simple instruction on 32 bits.
  double least_read_bytes = 0;         ///< What the official limit charges for a gathered element.
  double hbm_bytes_per_second = 0;     ///< No kernel reaches more.
  double l2_bytes_per_second = 0;      ///< Between L2 and all cores, each way.
  double cube_depth_8bit = 0;          ///< The k of the 16 x 16 x k product that a core does in a cycle.
  double cube_depth_16bit = 0;
  double cube_depth_hf32 = 0;
  double cube_depth_32bit = 0;
  double l0a_bytes_per_cycle = 0;
  double l0b_bytes_per_cycle = 0;
  double fixpipe_elements_per_cycle = 0;

  double operator_seconds = 0;  ///< What each of PyTorch's kernels takes beyond its work.
  double operator_vector_efficiency = 0;
  double operator_cube_efficiency = 0;
  double operator_l2_efficiency = 0;
  double irregular_element_cycles = 0;  ///< Of a vector core, to gather, scatter, scan or sort one element.
};

/// The scalar unit's work in the Matmul object, beyond that of the instructions which it issues.
struct MatmulScalar {
  double call_cycles = 0;     ///< For each Iterate call, on the cube core.
  double tile_cycles = 0;     ///< For each base block of the result.
  double step_cycles = 0;     ///< For each Mmad.
  double load_cycles = 0;     ///< For each copy to L1.
  double constant_share = 0;  ///< What constant tiling leaves of those four.
  double message_cycles = 0;  ///< To write or read a vector core's request.
};

struct Chip {
  std::string name;          ///< "910B2".
  std::string soc_name;      ///< "Ascend910B2", as aclrtGetSocName gives it.
  std::string anchor_label;  ///< "910b2", the official benchmark's name for its anchors.
  bool is_emulated = true;   ///< False for an architecture that has limits only. What only the emulator uses is then 0.

  std::uint64_t cube_cores = 0;
  std::uint64_t vector_cores = 0;
  double clock_hz = 0;

  std::uint64_t hbm_bytes = 0;
  std::uint64_t l2_bytes = 0;
  std::uint64_t ub_bytes = 0;
  std::uint64_t l1_bytes = 0;
  std::uint64_t l0a_bytes = 0;
  std::uint64_t l0b_bytes = 0;
  std::uint64_t l0c_bytes = 0;
  std::uint64_t bias_table_bytes = 0;
  std::uint64_t fixpipe_buffer_bytes = 0;
  std::uint64_t reserved_bytes = 0;  ///< Of UB and of L1: left out of the sizes that the platform API reports.

  std::uint64_t auto_sync = 0;  ///< 1 if its compiler orders V after V, and scalar tensor accesses against all pipes.

  Peaks peaks;

  double hbm_bytes_per_second = 0;  ///< Achieved in reads, all cores together.
  double hbm_write_efficiency = 0;  ///< The share of that rate at which HBM takes writes.
  double hbm_latency_seconds = 0;   ///< What a miss in L2 adds to a copy's latency.
  double uncached_burst_bytes = 0;  ///< The least that a row which bypasses L2 costs of HBM.
  double l2_bytes_per_second = 0;   ///< Achieved, reads and writes together, all cores together.
  double l2_usable_share = 0;       ///< Of l2_bytes: how full it is when evictions begin, as its sets fill unevenly.
  std::uint64_t l2_sector_bytes = 0;
  std::uint64_t gm_line_bytes = 0;
  double misaligned_copy_efficiency = 0;  ///< The least share of the rate left to a copy off gm_line_bytes.
  double same_address_efficiency = 0;     ///< The share left to one that starts in the line of another core's.

  double core_read_bytes_per_cycle = 0;
  double core_write_bytes_per_cycle = 0;
  double read_latency_cycles = 0;  ///< From a copy's leaving its pipe until its bytes are in place, if L2 has them.
  double write_latency_cycles = 0;
  double copy_issue_cycles = 0;  ///< A copy holds its pipe at least this long.
  double copy_row_cycles = 0;    ///< A row of a strided copy holds its pipe at least this long.

  double cube_read_bytes_per_cycle = 0;   ///< From GM to L1.
  double cube_write_bytes_per_cycle = 0;  ///< To GM.
  double cube_read_latency_cycles = 0;
  double cube_row_cycles = 0;
  double nz_row_bytes = 0;              ///< What each row of a copy from ND to NZ costs of HBM beyond its own bytes.
  double misaligned_nz_efficiency = 0;  ///< As misaligned_copy_efficiency, for a copy from ND to NZ.
  double cube_same_address_efficiency = 0;
  double mmad_issue_cycles = 0;
  double mmad_latency_cycles = 0;    ///< From an Mmad's leaving its pipe until its sums are in place.
  double load_issue_cycles = 0;      ///< What a move within a cube core takes beyond its bytes.
  double table_bytes_per_cycle = 0;  ///< From L1 to the bias table or the Fixpipe buffer.

  double vector_issue_cycles = 0;
  std::array<RepeatCycles, kVectorClasses> vector_repeat_cycles{};  ///< Without bank conflicts.
  std::uint64_t ub_bank_groups = 0;
  std::uint64_t ub_banks_per_group = 0;

  double scalar_issue_cycles = 0;   ///< To send a flag or a barrier to a pipe, or to set a mode.
  double scalar_vector_cycles = 0;  ///< To prepare and send a vector instruction, with its mask.
  double scalar_copy_cycles = 0;
  double scalar_cube_cycles = 0;
  double scalar_queue_cycles = 0;  ///< One of AllocTensor, EnQue, DeQue and FreeTensor.
  double scalar_read_cycles = 0;   ///< An element of UB.
  double scalar_write_cycles = 0;
  double scalar_cached_cycles = 0;  ///< An element of GM in the core's data cache.
  double scalar_simple_cycles = 0;  ///< These five price the counts of CairnScalarWork.
  double scalar_floating_cycles = 0;
  double scalar_divide_cycles = 0;
  double scalar_branch_cycles = 0;
  double scalar_library_cycles = 0;
  MatmulScalar matmul;
  double flag_latency_cycles = 0;  ///< From one pipe's setting a flag until another goes on.
  std::uint64_t pipe_queue_depth = 0;

  double block_setup_seconds = 0;
  double launch_seconds = 0;
  double launch_seconds_per_core = 0;
  double sync_all_seconds = 0;
  double cross_core_seconds = 0;  ///< From the last set of a cross-core flag until its wait ends.
};

/// Loads a chip by name, in any letter case and with or without "Ascend", or from the path of a chip file.
/// Throws InputError.
[[nodiscard]] Chip load_chip(std::string_view name_or_path);

/// Throws NotSupportedError if the chip is for limits only.
void require_emulated(const Chip& chip);

/// The chip to emulate: the one that $CAIRN_CHIP names, else the default one.
[[nodiscard]] Chip chip_from_environment();

/// The chips that come with Cairn, sorted.
[[nodiscard]] std::vector<std::string> chip_names();

}  // namespace cairn
