#include "emu/matmul/engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/pipe.h"
#include "emu/matmul/arithmetic.h"
#include "emu/matmul/rules.h"

namespace cairn::emu::matmul {
namespace {

constexpr std::uint8_t kUnitFlagKeep = 2;
constexpr std::uint8_t kUnitFlagFlip = 3;
constexpr std::int64_t kTableUnitBytes = 64;
/// An Mmad of fewer fractals of C ends too late for the next one to add to it.
constexpr std::int64_t kPipelinedFractals = 10;

std::uint16_t field(std::int64_t value) { return static_cast<std::uint16_t>(value); }

/// Leaves a tensor out of the room, by giving up the smaller side.
Room without(const Room& room, const Tensor& tensor) {
  if (tensor.source != Tensor::Source::kLocal) return room;
  const Room before = room.within({0, tensor.local.begin});
  const Room after = room.within({tensor.local.end, INT32_MAX});
  return before.end - before.begin >= after.end - after.begin ? before : after;
}

bool loads_scales(const Problem& problem) {
  return problem.scales.source == Tensor::Source::kGlobal && needs_scales(problem);
}

/// Whether `block` is the last one of its group of `step`.
bool ends_group(const Axis& axis, std::int64_t block, std::int64_t step) {
  return (block + 1) % step == 0 || block + 1 == axis.blocks();
}

/// Loads `count` elements of a row of the bias or the scales.
void load_row(const LocalRef& to, const Tensor& row, std::int64_t first, std::int64_t count, std::int64_t element_bytes,
              Site site) {
  const std::uint16_t halves = field(count * element_bytes / 2);
  sdk::copy_to_nz({to, offset_by(row.global, first * element_bytes), false, 2}, {1, 1, halves, 0, halves, 1, 1, 0},
                  site);
}

/// Books the scalar unit's work, which constant tiling shortens.
void book(const Problem& problem, double MatmulScalar::* cycles, Site site) {
  Core& core = Core::begin("Matmul", Pipe::kScalar, site);
  const MatmulScalar& figures = core.chip().matmul;
  const MatmulApiStaticTiling& constants = problem.kind.constants;
  const bool is_constant = constants.baseM > 0 || constants.cfg.doBasicBlock || constants.cfg.doSpecialBasicBlock;
  core.issue_work(figures.*cycles * (is_constant ? figures.constant_share : 1), 0);
}

void set_hf32(const Problem& problem, bool is_on, Site site) {
  if (!problem.is_hf32) return;
  sdk::set_cube_register("Matmul", sdk::CubeRegister::kHf32, is_on ? 1 : 0, site);
  if (is_on) sdk::set_cube_register("Matmul", sdk::CubeRegister::kHf32TiesAway, problem.hf32_ties_away ? 1 : 0, site);
}

}  // namespace

Room free_room(Memory memory) {
  const Room whole{0, Core::current().whole(memory).end};
  const AscendC::TPipe* pipe = AscendC::GetTPipePtr();
  if (pipe == nullptr) return whole;
  const LocalRef rest = pipe->rest(memory == Memory::kL1 ? AscendC::TPosition::A1 : AscendC::TPosition::CO1);
  return {rest.begin, rest.end};
}

void Engine::lay_out_l1(const Problem& problem, Room room, CachePlan& a_plan, CachePlan& b_plan, Site site) {
  const Operand a(problem, Operand::Side::kA);
  const Operand b(problem, Operand::Side::kB);
  const std::int64_t columns = round_up(problem.tiling.baseN, row_elements(8));
  Row bias{0, problem.bias.source == Tensor::Source::kGlobal ? columns * kSumBytes : 0, 1};
  Row scales{0, loads_scales(problem) ? columns * kScaleBytes : 0, 1};
  const auto bytes_of = [](const Operand& operand, const CachePlan& plan) {
    return operand.l1_bytes(plan.x_step, plan.k_step) * plan.slots;
  };
  const auto spare = [&] {
    return room.end - room.begin - bytes_of(a, a_plan) - bytes_of(b, b_plan) - bias.end() - scales.end();
  };
  // The kernel's own buffers may leave less than the tiling wants, since our GetTiling is not the vendor's.
  while (spare() < 0) {
    const auto blocks = [](const CachePlan& plan) { return plan.x_step * plan.k_step * plan.slots; };
    const bool is_a = blocks(b_plan) == 1 || (blocks(a_plan) > 1 && bytes_of(a, a_plan) > bytes_of(b, b_plan));
    CachePlan& plan = is_a ? a_plan : b_plan;
    if (blocks(plan) == 1) {
      Core::begin("Matmul", Pipe::kScalar, site)
          .fault("cube-overflow",
                 fmt::format("the kernel's own buffers leave {} bytes of L1, but a base block of each operand takes {}",
                             std::max<std::int64_t>(room.end - room.begin, 0), room.end - room.begin - spare()),
                 "Make the TSCM buffers or the base block smaller.");
    }
    const bool keeps_slots = plan.slots <= 2 && plan.slots < blocks(plan);
    std::int64_t& count = !keeps_slots ? plan.slots : (plan.x_step > 1 ? plan.x_step : plan.k_step);
    count -= ceil_div(count, 8);
  }
  if (spare() >= bias.end() + scales.end()) bias.count = scales.count = 2;

  const Row a_row{room.begin, a.l1_bytes(a_plan.x_step, a_plan.k_step), a_plan.slots};
  const Row b_row{a_row.end(), b.l1_bytes(b_plan.x_step, b_plan.k_step), b_plan.slots};
  bias.begin = b_row.end();
  scales.begin = bias.end();
  a_.slots().move_to(a_row, site);
  b_.slots().move_to(b_row, site);
  bias_rows_.move_to(bias, site);
  scales_.move_to(scales, site);
}

void Engine::lay_out_sums(const Problem& problem, Site site) {
  const Blocks blocks(problem);
  const std::int64_t bytes = round_up(blocks.m.base, kFractalRows) *
                             round_up(blocks.n.base, std::max(column_unit(problem), kFractalRows)) * kSumBytes;
  const std::int64_t capacity = Core::current().whole(Memory::kL0C).end;
  // Halves that are the same for every tiling let objects take turns without waiting for each other.
  Room room = free_room(Memory::kL0C);
  room.begin = round_up(room.begin, kFractalBytes * 2);
  if (room.end - room.begin < bytes) room = {0, capacity};
  const std::int64_t half = (room.end - room.begin) / (kFractalBytes * 4) * kFractalBytes * 2;
  const Row row =
      problem.tiling.dbL0C == 2 && bytes <= half ? Row{room.begin, half, 2} : Row{room.begin, room.end - room.begin, 1};
  if (row == sums_.row()) return;
  if (held_sums_[0].awaits_unit_flag) sdk::clear_unit_flags(site);
  held_sums_ = {};
  latest_sums_ = 0;
  sums_.move_to(row, site);
}

void Engine::start(const Problem& problem, const Run& run, const Room& l1, Site site) {
  const Blocks blocks(problem);
  const Operand a(problem, Operand::Side::kA);
  const Operand b(problem, Operand::Side::kB);
  std::array plans{plan_cache(problem, a), plan_cache(problem, b)};
  const std::array old_rows{a_.slots().row(), b_.slots().row()};
  lay_out_l1(problem, l1, plans[0], plans[1], site);

  // With IBShare, the second vector core's run finds the first one's panels.
  const bool may_share = run.core != run_.core && !has_shared_;
  has_shared_ = false;
  for (const Operand* operand : {&a, &b}) {
    const std::size_t side = operand->is_a() ? 0 : 1;
    PanelCache& cache = operand->is_a() ? a_ : b_;
    const Source source{operand->tensor().global.address, operand->x.size, operand->k.size, operand->is_k_inner};
    const bool is_shared = (operand->is_a() ? problem.kind.a : problem.kind.b).is_shared;
    if (may_share && is_shared && source == sources_[side] && plans[side] == cache.plan() &&
        old_rows[side] == cache.slots().row()) {
      has_shared_ = true;
      continue;
    }
    sources_[side] = is_shared ? source : Source();
    cache.start(*operand, plans[side], operand->is_a() == blocks.is_n_first ? blocks.band : 1);
  }

  Core& core = Core::current();
  const std::int64_t l0_bytes = std::min(core.whole(Memory::kL0A).end, core.whole(Memory::kL0B).end);
  const bool is_double =
      problem.tiling.dbL0A != 1 && problem.tiling.dbL0B != 1 && 2 * std::max(a.l0_bytes(), b.l0_bytes()) <= l0_bytes;
  operands_.move_to(is_double ? Row{0, l0_bytes / 2, 2} : Row{0, l0_bytes, 1}, site);
  const std::int64_t table_bytes = core.whole(Memory::kBias).end;
  bias_table_.move_to(
      2 * blocks.n.base * kSumBytes <= table_bytes ? Row{0, table_bytes / 2, 2} : Row{0, table_bytes, 1}, site);
  run_ = run;
  l1_room_ = l1;
}

std::int64_t Engine::sums_of(const void* object) const {
  for (const std::int64_t slot : {latest_sums_, 1 - latest_sums_}) {
    if (held_sums_[slot].object == object) return slot;
  }
  return -1;
}

std::int64_t Engine::claim_sums(const Run& run, bool accumulates, bool has_unit_flag, Site site) {
  const std::int64_t slot = accumulates ? sums_of(run.object) : (latest_sums_ + 1) % sums_.row().count;
  if (slot < 0) {
    Core::begin("Matmul", Pipe::kScalar, site)
        .fault("matmul-misuse", "enPartialSum is set, but L0C holds no result of this object to add to",
               "Pass false the first time, and use no other Matmul object until GetTensorC.");
  }
  Sums& sums = held_sums_[slot];
  if (sums.awaits_unit_flag) sdk::clear_unit_flags(site);
  if (sums.left_by_unit_flag && has_unit_flag) sums_.forget_read(slot);
  sums_.claim(slot, site);
  sums = {run.object, has_unit_flag};
  return latest_sums_ = slot;
}

LocalRef Engine::load_bias(const Problem& problem, std::int64_t n, Site site) {
  const Axis axis = Blocks(problem).n;
  const std::int64_t element_bytes = sdk::element_bits(problem.kind.bias) / 8;
  const bool is_in_l1 = problem.bias.source == Tensor::Source::kLocal;
  LocalRef row = offset_by(problem.bias.local, n * axis.base * element_bytes);
  std::int64_t slot = 0;
  if (!is_in_l1) {
    slot = bias_rows_.claim_next(site);
    row = bias_rows_.at(slot);
    load_row(row, problem.bias, n * axis.base, axis.length(n), element_bytes, site);
    hand_over(Pipe::kMte2, Pipe::kMte1, site);
  }
  bias_slot_ = bias_table_.claim_next(site);
  const LocalRef table = bias_table_.at(bias_slot_);
  const AscendC::DataCopyParams units{1, field(ceil_div(axis.length(n) * element_bytes, kTableUnitBytes)), 0, 0};
  (element_bytes == kSumBytes ? sdk::copy_local_blocks : sdk::copy_widening)(table, row, units, site);
  if (!is_in_l1) bias_rows_.release(slot, site);
  return table;
}

void Engine::compute(const Problem& problem, const Run& run, const Step& step, bool accumulates, const LocalRef* own,
                     Site site) {
  Room l1 = free_room(Memory::kL1).within(outer_room_);
  for (const Tensor* tensor : {&problem.a, &problem.b, &problem.bias, &problem.scales}) l1 = without(l1, *tensor);
  const bool lacks_rows = (problem.bias.source == Tensor::Source::kGlobal && bias_rows_.row().bytes == 0);
  if (run.id != run_.id) book(problem, &MatmulScalar::call_cycles, site);
  book(problem, &MatmulScalar::tile_cycles, site);
  if (run.id != run_.id || l1 != l1_room_ || lacks_rows) start(problem, run, l1, site);
  if (own == nullptr) lay_out_sums(problem, site);

  const Blocks blocks(problem);
  const Operand a(problem, Operand::Side::kA);
  const Operand b(problem, Operand::Side::kB);
  const bool has_unit_flag = problem.kind.constants.cfg.enUnitFlag && own == nullptr && sums_.row().count == 1 &&
                             problem.kind.callbacks.store == nullptr && column_unit(problem) <= kFractalRows;
  // Iterate comes back to the operand of the band until it reaches the end, and to the other one within the band.
  const auto is_last_visit = [&](const Operand& operand, const PanelCache& cache) {
    const Axis& other = operand.is_a() ? blocks.n : blocks.m;
    const std::int64_t of_other = operand.is_a() ? step.n : step.m;
    const bool is_of_band = operand.is_a() == blocks.is_n_first;
    return ends_group(operand.x, operand.is_a() ? step.m : step.n, cache.plan().x_step) &&
           ends_group(other, of_other, is_of_band || cache.holds_all() ? other.blocks() : blocks.band);
  };
  const bool leaves_a = is_last_visit(a, a_);
  const bool leaves_b = is_last_visit(b, b_);

  AscendC::MmadParams sizes;
  // The cube unit takes a single row for a vector.
  sizes.m = field(a.is_vector() ? 1 : std::max<std::int64_t>(blocks.m.length(step.m), 2));
  sizes.n = field(round_up(blocks.n.length(step.n), problem.kind.c.format == CubeFormat::ND ? 1 : kFractalRows));
  sizes.kDirectionAlign = !a.is_k_inner;
  sdk::MmadOperands operands{.element = problem.kind.a.element, .is_sparse = problem.kind.is_sparse};
  set_hf32(problem, true, site);
  for (std::int64_t k = step.first_k; k < step.end_k; ++k) {
    const bool is_first = k == step.first_k;
    int loads = 0;
    const Panel a_panel = a_.fetch(a, step.m, k, loads, site);
    const Panel b_panel = b_.fetch(b, step.n, k, loads, site);
    if (loads > 0) hand_over(Pipe::kMte2, Pipe::kMte1, site);
    for (; loads > 0; --loads) book(problem, &MatmulScalar::load_cycles, site);
    book(problem, &MatmulScalar::step_cycles, site);

    const std::int64_t half = operands_.claim_next(site);
    operands.a = operands.b = operands_.at(half);
    operands.b.memory = Memory::kL0B;
    a.load_block(operands.a, a_panel, step.m, k, site);
    a_.finish(a, k, leaves_a, site);
    b.load_block(operands.b, b_panel, step.n, k, site);
    b_.finish(b, k, leaves_b, site);
    const bool adds_bias = k == 0 && !accumulates && uses_bias(problem);
    operands.bias = adds_bias ? load_bias(problem, step.n, site) : LocalRef();
    hand_over(Pipe::kMte1, Pipe::kCube, site);

    if (is_first) operands.c = own != nullptr ? *own : sums_.at(claim_sums(run, accumulates, has_unit_flag, site));
    sizes.k = field(blocks.k.length(k));
    sizes.cmatrixSource = adds_bias;
    sizes.cmatrixInitVal = is_first && !accumulates && !adds_bias;
    if (has_unit_flag) sizes.unitFlag = k + 1 == step.end_k ? kUnitFlagFlip : kUnitFlagKeep;
    sdk::mmad(operands, sizes, site);
    if (sizes.m / kFractalRows * (sizes.n / kFractalRows) < kPipelinedFractals) sdk::pipe_barrier(Pipe::kCube, site);
    operands_.release(half, site);
    if (adds_bias) bias_table_.release(bias_slot_, site);
  }
  set_hf32(problem, false, site);
}

void Engine::drain(const Problem& problem, const LocalRef& sums, const Step& step, const Destination& to,
                   bool has_unit_flag, Site site) {
  const Placing placing = place(problem, to, step);
  check_placing(problem, to, placing, site);
  const GlobalRef first = offset_by(to.tensor.global, placing.offset_bytes);
  const std::int64_t height = round_up(placing.rows, kFractalRows);
  sdk::FixpipeOperands operands{sums, sum_element(problem), problem.kind.c.element,
                                problem.kind.c.format != CubeFormat::NZ};

  const Axis columns = Blocks(problem).n;
  std::int64_t scales_slot = -1;
  if (loads_scales(problem)) {
    scales_slot = scales_.claim_next(site);
    operands.scales = scales_.at(scales_slot);
    load_row(operands.scales, problem.scales, step.n * columns.base, columns.length(step.n), kScaleBytes, site);
    hand_over(Pipe::kMte2, Pipe::kFixpipe, site);
  } else if (problem.scales.source == Tensor::Source::kLocal && needs_scales(problem)) {
    operands.scales = offset_by(problem.scales.local, step.n * columns.base * kScaleBytes);
  }

  if (const auto callback = problem.kind.callbacks.store) {
    const std::int64_t per_row = kFractalRows * kSumBytes / kRowBytes;
    const AscendC::DataCopyOutParams layout{.cBurstNum = field(ceil_div(placing.columns, kFractalRows)),
                                            .burstLen = field(placing.rows * per_row),
                                            .srcStride = field((height - placing.rows) * per_row),
                                            .dstStride = static_cast<std::uint32_t>(placing.stride),
                                            .oriNSize = field(placing.columns),
                                            .quantScalar = problem.scales.bits,
                                            .curM = static_cast<int>(step.m),
                                            .curN = static_cast<int>(step.n),
                                            .cbufWorkspaceAddr = static_cast<std::uint64_t>(operands.scales.address)};
    callback(reinterpret_cast<const void*>(first.address), sums, &layout, problem.user_info, problem.user_data);
  } else {
    if (to.tensor.source == Tensor::Source::kLocal) {
      operands.to_local = offset_by(to.tensor.local, placing.offset_bytes);
    } else {
      require_in_gm("C", problem, first, placing.extent_bytes, to.pitch, site);
      operands.to_global = first;
    }
    AscendC::FixpipeParamsV220 layout(field(placing.columns), field(placing.rows), field(height),
                                      static_cast<std::uint32_t>(placing.stride), false);
    layout.quantPre = conversion_of(problem);
    layout.deqScalar = problem.scales.bits;
    layout.unitFlag = has_unit_flag ? kUnitFlagFlip : 0;
    layout.isChannelSplit = !operands.is_row_major && column_unit(problem) < kFractalRows;
    sdk::fixpipe(operands, layout, site);
  }
  if (scales_slot >= 0) scales_.release(scales_slot, site);
}

void Engine::store(const Problem& problem, const Run& run, const Step& step, const Destination& to, Site site) {
  const std::int64_t slot = sums_of(run.object);
  if (slot < 0) {
    Core::begin("Matmul", Pipe::kScalar, site)
        .fault("matmul-misuse", "L0C no longer holds this object's result: another Matmul object has used it",
               "Call GetTensorC before the other object's Iterate.");
  }
  if (loads_scales(problem) && (run.id != run_.id || scales_.row().bytes == 0)) start(problem, run, l1_room_, site);
  Sums& sums = held_sums_[slot];
  sums.left_by_unit_flag = std::exchange(sums.awaits_unit_flag, false);
  if (!sums.left_by_unit_flag) hand_over(Pipe::kCube, Pipe::kFixpipe, site);
  if (to.atomic != 0) {
    sdk::set_atomic_type(problem.kind.c.element, site);
    sdk::set_atomic_operation(static_cast<sdk::Atomic>(to.atomic), site);
  }
  drain(problem, sums_.at(slot), step, to, sums.left_by_unit_flag, site);
  if (to.atomic != 0) sdk::set_atomic_operation(sdk::Atomic::kNone, site);
  sums.left_by_unit_flag ? sums_.note_read(slot) : sums_.release(slot, site);
  if (to.tensor.source == Tensor::Source::kLocal) hand_over(Pipe::kFixpipe, Pipe::kMte1, site);
}

void Engine::compute_all(const Problem& problem, const Run& run, Destination to, Site site) {
  const Blocks blocks(problem);
  const std::int64_t block_bytes = to.is_sequential ? c_bytes(problem, blocks.m.base * blocks.n.base) : 0;
  for (std::int64_t place = blocks.after(-1); place >= 0; place = blocks.after(place)) {
    compute(problem, run, blocks.at(place), false, nullptr, site);
    store(problem, run, blocks.at(place), to, site);
    to.tensor.global = offset_by(to.tensor.global, block_bytes);
  }
}

}  // namespace cairn::emu::matmul
