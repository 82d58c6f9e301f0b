#include "emu/timing/core_clock.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/rounding.h"
#include "emu/global_memory.h"

namespace cairn::emu {
namespace {

constexpr std::uint64_t kRegisterBytes = 8;

/// Nothing needs more cycles of the banks for a repeat, but for several strided sources at once.
constexpr double kSlowRepeatCycles = 8;

/// What misalignment multiplies a copy's time by: each row that spreads over more lines than it needs costs one more.
double inflation_of(const GmRows& rows, const Chip& chip, double least_efficiency) {
  const std::uint64_t line = chip.gm_line_bytes;
  const std::uint64_t room = -rows.row_bytes & (line - 1);
  if (((rows.offset | rows.stride_bytes) & (line - 1)) == 0) return 1;
  // The rows' places in their lines recur, so the first few stand for all.
  const std::uint32_t sample = std::min<std::uint32_t>(rows.count, 16);
  std::uint32_t spread = 0;
  for (std::uint32_t row = 0; row < sample; ++row) {
    spread += ((rows.offset + row * rows.stride_bytes) & (line - 1)) > room ? 1 : 0;
  }
  if (spread == 0) return 1;
  return std::min(1 + static_cast<double>(spread * line) / static_cast<double>(sample * rows.row_bytes),
                  1 / least_efficiency);
}

/// The bytes of L0C that an Mmad or a Fixpipe spans.
ByteRange result_of(const Instruction& instruction) {
  const auto access = std::ranges::find(instruction.accesses, Memory::kL0C, &Access::memory);
  if (access == instruction.accesses.end()) return {};
  return {access->address, access->address + access->footprint.extent()};
}

/// The k of the 16 x 16 x k product that takes a cycle.
double depth_per_cycle(const CubeWork& work, const Peaks& peaks) {
  if (work.element == Element::kFloat) return work.is_hf32 ? peaks.cube_depth_hf32 : peaks.cube_depth_32bit;
  const std::uint32_t bits = sdk::element_bits(work.element);
  return bits == 16 ? peaks.cube_depth_16bit : peaks.cube_depth_8bit * 8 / bits;
}

double cycles_of(const CubeWork& work, const Chip& chip) {
  const auto amount = static_cast<double>(work.amount);
  switch (work.kind) {
    case CubeWork::Kind::kMultiply:
      return chip.mmad_issue_cycles + amount * std::ceil(work.depth / depth_per_cycle(work, chip.peaks));
    case CubeWork::Kind::kLoadA:
    case CubeWork::Kind::kFillL1:
      return chip.load_issue_cycles + amount / chip.peaks.l0a_bytes_per_cycle;
    case CubeWork::Kind::kLoadB:
      return chip.load_issue_cycles + amount / chip.peaks.l0b_bytes_per_cycle;
    case CubeWork::Kind::kLoadTable:
      return chip.load_issue_cycles + amount / chip.table_bytes_per_cycle;
    case CubeWork::Kind::kDrain:
      return chip.load_issue_cycles + amount / chip.peaks.fixpipe_elements_per_cycle;
  }
  return 0;
}

}  // namespace

void CoreClock::start_launch(std::uint32_t core, Timeline* timeline) {
  scalar_cycles_ = scheduled_until_ = 0;
  earlier_steps_ = 0;
  draining_ = {};
  spans_ = timeline != nullptr ? std::make_unique<SpanWriter>(*timeline, core) : nullptr;
  schedule_.pipelines.start_launch(core, spans_.get());
}

void CoreClock::hand_over() {
  std::swap(recorded_, schedule_.handed);
  schedule_.later_scalar_cycles = scalar_cycles_;
  schedule_.expects_steps = expects_steps;
  earlier_steps_ = schedule_.backlog.size() + (schedule_.handed.steps.empty() ? 0 : 1);
  scheduled_until_ = schedule_.pipelines.now();
}

void CoreClock::start_block() {
  const double cycles = chip_.block_setup_seconds * chip_.clock_hz;
  scalar_cycles_ += cycles;
  if (spans_) spans_->note_scalar(kBlockSetupName, Site(Site::Here(), "", 0), cycles);
}

void CoreClock::record(const CairnScalarWork& work) {
  const double cycles = work.simple * chip_.scalar_simple_cycles + work.floating * chip_.scalar_floating_cycles +
                        work.slow * chip_.scalar_divide_cycles + work.branches * chip_.scalar_branch_cycles +
                        work.library * chip_.scalar_library_cycles;
  scalar_cycles_ += cycles;
  if (spans_) [[unlikely]] {
    spans_->note_scalar("", Site(Site::Here(), work.file, work.line), cycles);
  }
}

inline void CoreClock::spend(const Instruction& instruction, double cycles) {
  scalar_cycles_ += cycles;
  if (spans_) [[unlikely]] {
    spans_->note_scalar(instruction.name, instruction.site, cycles);
  }
}

[[gnu::always_inline]] inline void CoreClock::push(const Instruction& instruction, StepKind kind, Pipe pipe,
                                                   double cycles, double conflict_cycles) {
  // Field by field: copying a struct that was just filled in stalls the processor.
  Step& step = recorded_.steps.emplace_back();
  step.scalar_cycles = static_cast<float>(scalar_cycles_);
  step.cycles = static_cast<float>(cycles);
  step.flag = instruction.flag;
  step.kind = kind;
  step.pipe = pipe;
  scalar_cycles_ = 0;
  if (spans_) [[unlikely]] {
    spans_->note_step(instruction.name, instruction.site, conflict_cycles);
  }
}

void CoreClock::record(const Instruction& instruction) {
  const Pipe pipe = instruction.pipe;
  const auto flag_cycles = [&] {
    return instruction.flag >= kFirstQueueFlag ? chip_.scalar_queue_cycles : chip_.scalar_issue_cycles;
  };
  switch (instruction.operation) {
    case Operation::kScalar:
      return record_scalar(instruction);
    case Operation::kQueue:
      spend(instruction, chip_.scalar_queue_cycles);
      break;
    case Operation::kVector:
      record_vector(instruction);
      break;
    case Operation::kCube:
      record_cube(instruction);
      break;
    case Operation::kWork:
      spend(instruction, pipe == Pipe::kScalar ? instruction.cycles : chip_.scalar_vector_cycles);
      if (pipe != Pipe::kScalar) push(instruction, StepKind::kWork, pipe, instruction.cycles);
      break;
    case Operation::kCopy:
      spend(instruction, kind_ == CoreKind::kCube ? chip_.scalar_cube_cycles : chip_.scalar_copy_cycles);
      if (instruction.has_unit_flag) trail_product(instruction);
      for (const Access& access : instruction.accesses) {
        if (access.memory == Memory::kGm) record_transfer(instruction, access);
      }
      break;
    case Operation::kSetFlag:
      spend(instruction, flag_cycles());
      push(instruction, StepKind::kSetFlag, pipe, chip_.flag_latency_cycles);
      break;
    case Operation::kWaitFlag:
      spend(instruction, flag_cycles());
      push(instruction, StepKind::kWaitFlag, pipe);
      break;
    case Operation::kBarrier:
      spend(instruction, chip_.scalar_issue_cycles);
      // The vector unit's fixed cost has it drained between instructions already.
      if (pipe != Pipe::kVector) push(instruction, pipe == Pipe::kAll ? StepKind::kDrain : StepKind::kBarrier, pipe);
      break;
  }
  if (instruction.awaited_pipes != 0) await_pipes(instruction);
}

std::shared_ptr<Signal> CoreClock::record_post(const Instruction& instruction) {
  push(instruction, StepKind::kPost, instruction.pipe);
  return recorded_.signals.emplace_back(std::make_shared<Signal>());
}

void CoreClock::record_collect(const Instruction& instruction, std::shared_ptr<Signal> signal, double latency_cycles) {
  push(instruction, StepKind::kCollect, Pipe::kScalar, latency_cycles);
  recorded_.signals.push_back(std::move(signal));
}

void CoreClock::await_pipes(const Instruction& instruction) {
  for (unsigned pipes = instruction.awaited_pipes; pipes != 0; pipes &= pipes - 1) {
    push(instruction, StepKind::kAwait, static_cast<Pipe>(std::countr_zero(pipes)), chip_.flag_latency_cycles);
  }
}

inline void CoreClock::record_scalar(const Instruction& instruction) {
  if (instruction.awaited_pipes != 0) await_pipes(instruction);
  if (instruction.accesses.empty()) return spend(instruction, chip_.scalar_issue_cycles);
  const Access& access = instruction.accesses.front();
  if (instruction.misses_cache) record_transfer(instruction, access);
  double cycles = access.memory == Memory::kGm ? chip_.scalar_cached_cycles
                  : access.is_write            ? chip_.scalar_write_cycles
                                               : chip_.scalar_read_cycles;
  if (const std::uint64_t bytes = access.footprint.run_bytes; bytes > kRegisterBytes) [[unlikely]] {
    const std::uint64_t registers = ceil_div(bytes, kRegisterBytes);
    cycles *= static_cast<double>(registers);
  }
  spend(instruction, cycles);
}

void CoreClock::record_vector(const Instruction& instruction) {
  const VectorWork& work = instruction.vector;
  const RepeatCycles& rate = chip_.vector_repeat_cycles[static_cast<std::size_t>(work.kind)];
  const double computing = work.element_bytes <= 2 ? rate.narrow : rate.wide;
  const double feeding =
      computing < kSlowRepeatCycles && work.repeats > 0 ? banks_.repeat_cycles(instruction.accesses, work.repeats) : 0;
  const auto repeats = static_cast<double>(work.repeats);
  const double conflict_cycles = repeats * std::max(feeding - computing, 0.0);
  // The mask and the operands are prepared once, however many machine instructions the call stands for.
  spend(instruction, chip_.scalar_vector_cycles + chip_.scalar_issue_cycles * (std::max(work.instructions, 1U) - 1));
  push(instruction, StepKind::kWork, instruction.pipe,
       chip_.vector_issue_cycles * work.instructions + repeats * computing + conflict_cycles, conflict_cycles);
}

void CoreClock::record_cube(const Instruction& instruction) {
  spend(instruction, chip_.scalar_cube_cycles);
  const double cycles = cycles_of(instruction.cube, chip_);
  if (instruction.pipe == Pipe::kCube) {
    product_cycles_ = cycles;
    const ByteRange result = result_of(instruction);
    if (instruction.has_unit_flag && result.begin < draining_.end && draining_.begin < result.end) {
      push(instruction, StepKind::kTrail, Pipe::kCube, cycles);
      draining_ = {};
    }
  } else if (instruction.has_unit_flag) {
    trail_product(instruction);
  }
  push(instruction, StepKind::kWork, instruction.pipe, cycles);
}

void CoreClock::trail_product(const Instruction& fixpipe) {
  draining_ = result_of(fixpipe);
  push(fixpipe, StepKind::kTrail, Pipe::kFixpipe, product_cycles_);
}

void CoreClock::record_transfer(const Instruction& instruction, const Access& access) {
  const Footprint& footprint = access.footprint;
  if (access.allocation == nullptr || footprint.bytes() == 0) return;
  GmRows rows{access.allocation, access.address - access.allocation->begin, footprint.run_bytes,
              footprint.run_stride_bytes, footprint.runs};
  if (rows.count == 1 || rows.stride_bytes == rows.row_bytes) {
    rows = {rows.allocation, rows.offset, rows.row_bytes * rows.count, 0, 1};
  }
  // Rows that adjoin in GM are still moved one by one if each is padded to a block on the chip.
  constexpr std::uint64_t kPaddedRowBytes = 32;
  const bool is_padded = kind_ == CoreKind::kVector && footprint.run_bytes % kPaddedRowBytes != 0;
  const std::uint64_t bursts = is_padded ? footprint.runs : rows.count;
  if (instruction.pipe == Pipe::kScalar) {
    // The data cache fetches a line before it writes to it, too.
    recorded_.transfers.push_back({rows, 1, false, false});
    return push(instruction, StepKind::kTransfer, Pipe::kScalar);
  }

  double rate = access.is_write ? chip_.core_write_bytes_per_cycle : chip_.core_read_bytes_per_cycle;
  if (kind_ == CoreKind::kCube)
    rate = access.is_write ? chip_.cube_write_bytes_per_cycle : chip_.cube_read_bytes_per_cycle;
  for (std::uint32_t group = 0; group < footprint.groups; ++group, rows.offset += footprint.group_stride_bytes) {
    const double inflation = inflation_of(
        rows, chip_, instruction.converts_layout ? chip_.misaligned_nz_efficiency : chip_.misaligned_copy_efficiency);
    const double streaming = static_cast<double>(rows.row_bytes * rows.count) * inflation / rate;
    GmTransfer& transfer = recorded_.transfers.emplace_back();
    transfer.rows = rows;
    transfer.inflation = static_cast<float>(inflation);
    transfer.is_write = access.is_write;
    transfer.bypasses_l2 = access.bypasses_l2;
    transfer.converts_layout = instruction.converts_layout;
    transfer.is_of_cube_core = kind_ == CoreKind::kCube;
    push(instruction, StepKind::kTransfer, instruction.pipe,
         std::max({chip_.copy_issue_cycles,
                   (kind_ == CoreKind::kCube ? chip_.cube_row_cycles : chip_.copy_row_cycles) * bursts, streaming}));
  }
}

}  // namespace cairn::emu
