// Matmul's entry points. Each says what the cube core is to do, and Call has it done there.
#include "cairn/matmul/calls.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/core_calls.h"
#include "emu/matmul/arithmetic.h"
#include "emu/matmul/batch.h"
#include "emu/matmul/rules.h"
#include "emu/matmul/service.h"

namespace cairn::emu::matmul {
namespace {

using sdk::MatmulAnswer;
using sdk::MatmulOutput;
using sdk::MatmulRole;
using sdk::MatmulState;

bool is_in_ub(const Tensor& tensor) {
  return tensor.source == Tensor::Source::kLocal && tensor.local.memory == Memory::kUb;
}

Tensor in_gm(GlobalRef place) { return {.source = Tensor::Source::kGlobal, .global = place}; }

/// One call of the user's.
class Call {
 public:
  Call(const char* name, MatmulState& state, Site site)
      : core_(Core::begin(name, Pipe::kScalar, site)), enclosure_(core_, name), state_(state), site_(site) {
    if (state.role == MatmulRole::kServed) return;
    // A vector core runs through the calls of a cube core's object, to no effect.
    const bool is_cube_cores = state.role == MatmulRole::kNone || state.role == MatmulRole::kDirect;
    if (is_cube_cores && Core::skips(CoreKind::kCube, name, site)) return;
    if (!state.has_tiling) {
      core().fault("matmul-misuse", "the object has no tiling", "Pass one to REGIST_MATMUL_OBJ or Init first.");
    }
    is_active_ = true;
  }

  /// For findings.
  [[nodiscard]] Core& core() const { return Core::begin("Matmul", Pipe::kScalar, site_); }
  [[nodiscard]] bool is_active() const { return is_active_; }
  [[nodiscard]] bool is_client() const { return state_.role == MatmulRole::kClient; }
  /// Under enableMixDualMaster a vector core's call only keeps it in step, whatever its object has been told.
  [[nodiscard]] bool only_meets() const { return state_.role == MatmulRole::kDual && core_.kind() != CoreKind::kCube; }
  [[nodiscard]] const Problem& problem() const { return state_.problem; }
  [[nodiscard]] Run run() const { return {state_.run, core_.index(), &state_}; }
  [[nodiscard]] CoreRange self() const { return {core_.index()}; }
  [[nodiscard]] Channel result_channel() const { return kFirstResultChannel + state_.number; }

  void require_client(const char* what) const {
    if (is_client()) return;
    core().fault("matmul-misuse", fmt::format("{} needs a vector core's object in a mixed kernel", what),
                 "Leave ASCENDC_CUBE_ONLY undefined, and call REGIST_MATMUL_OBJ on all cores.");
  }

  void start_run() {
    if (is_active_ && !only_meets()) check_problem(core(), problem());
    state_.run = next_run_id();
    state_.step = -1;
    state_.is_async = false;
    // Results of the last asynchronous call that were never asked for.
    for (; state_.unfetched > 0; --state_.unfetched) await_answer(result_channel(), site_);
    state_.fetched = 0;
    state_.fetched_step = -1;
  }

  /// Has `work(problem)` run on the cube core. Only a client does not wait for it, unless `answer` says so.
  template <class Work>
  void submit(Work work, MatmulAnswer answer_kind, bool may_be_joint = false) {
    const bool is_dual = state_.role == MatmulRole::kDual;
    const bool is_joint = is_dual || (may_be_joint && problem().kind.a.is_shared && problem().kind.b.is_shared);
    const CoreRange clients = is_joint ? core_.placement().partners(core_.index(), CoreKind::kVector) : self();
    const Channel channel = answer_kind == MatmulAnswer::kNow ? kDoneChannel : kFirstWaitChannel + state_.number;
    const bool is_answered = answer_kind != MatmulAnswer::kNever;
    if (answer_kind == MatmulAnswer::kNow) take_turn();
    if (is_dual) meet(site_);
    if (core_.kind() == CoreKind::kCube) {
      work(problem());
      if (is_dual && is_answered) answer(clients, channel, site_);
      return;
    }
    if (!is_dual) {
      const auto request = [=, copy = problem(), site = site_](const sdk::MatmulCallbacks& callbacks) mutable {
        copy.kind.callbacks = callbacks;
        work(copy);
        if (is_answered) answer(clients, channel, site);
      };
      send({request, state_.number, is_joint}, site_);
    }
    if (answer_kind == MatmulAnswer::kNow) await_answer(channel, site_);
    if (answer_kind == MatmulAnswer::kOnWait) ++state_.answers_due;
  }

  /// Where the cube core is to put a result of `bytes`: the output itself, unless a client wants it in UB.
  [[nodiscard]] Tensor reachable(const Tensor& output, std::int64_t bytes) const {
    if (output.source != Tensor::Source::kLocal) return output;
    if (output.local.memory == Memory::kL1) return {.source = output.source, .local = on_cube_core(output.local)};
    if (!is_in_ub(output) || !is_client()) {
      core().fault(
          "wrong-memory",
          fmt::format("C is in {}, where this core's Matmul cannot put it", sdk::memory_name(output.local.memory)),
          "Take C to GM. Only a vector core's object in a mixed kernel can take it to UB.");
    }
    return in_gm(staging_place(&state_, std::max<std::int64_t>(bytes, output.local_bytes), true, site_));
  }

  /// The cube core does not know a vector core's table of buffers.
  [[nodiscard]] LocalRef on_cube_core(LocalRef tensor) const {
    if (is_client()) tensor.buffer = 0;
    return tensor;
  }

  /// Copies a result from GM to UB, and orders that before the vector unit and the next request.
  void copy_to_ub(const Tensor& to, GlobalRef from, std::int64_t bytes, const sdk::MatmulPadding& padding = {}) const {
    if (bytes > to.local_bytes && padding.rows == 0) {
      core().warn("matmul-misuse",
                  fmt::format("the result has {} bytes, but the tensor takes only the first {}", bytes, to.local_bytes),
                  "Make the tensor as large as what the call computes.");
    }
    // The round trip of a synchronous call outlasts what the vector unit had been given.
    state_.is_async ? sdk::pipe_barrier(Pipe::kMte2, site_) : hand_over(Pipe::kVector, Pipe::kMte2, site_);
    const std::int64_t element_bytes = c_bytes(problem(), 1);
    const sdk::Transfer transfer{to.local, from, false, static_cast<std::uint32_t>(element_bytes)};
    if (padding.rows == 0) {
      const auto length = static_cast<std::uint32_t>(std::min<std::int64_t>(bytes, to.local_bytes));
      sdk::copy_padded(transfer, {1, length, 0, 0, 0}, {}, site_);
    } else {
      const std::int64_t row_bytes = padding.columns * element_bytes;
      const auto right = static_cast<std::uint8_t>((round_up(row_bytes, kRowBytes) - row_bytes) / element_bytes);
      sdk::copy_padded(transfer,
                       {static_cast<std::uint16_t>(padding.rows), static_cast<std::uint32_t>(row_bytes),
                        padding.source_gap, padding.gap, 0},
                       {true, 0, right, 0}, site_);
    }
    hand_over(Pipe::kMte2, Pipe::kVector, site_);
    if (!state_.is_async) hand_over(Pipe::kMte2, Pipe::kMte3, site_);
  }

  /// The block of an asynchronous Iterate that is handed out next.
  [[nodiscard]] Step next_fetched_step() {
    const Blocks blocks(problem());
    const std::int64_t place = state_.is_async ? blocks.after(state_.fetched_step) : -1;
    if (place < 0) refuse_wait("no asynchronous Iterate has a block left to hand out");
    state_.fetched_step = place;
    return blocks.at(place);
  }

  /// Waits for the next result in the workspace, and returns its number.
  std::int64_t await_result() {
    if (state_.unfetched == 0) refuse_wait("no asynchronous call has a result left in the workspace");
    await_answer(result_channel(), site_);
    --state_.unfetched;
    return state_.fetched++;
  }

  [[nodiscard]] GlobalRef await_block() {
    const TCubeTiling& tiling = problem().tiling;
    return offset_by(state_.workspace, await_result() * c_bytes(problem(), std::int64_t{tiling.baseM} * tiling.baseN));
  }

  [[noreturn]] void refuse_wait(const char* why) const {
    core().fault("deadlock", fmt::format("waits for ever, since {}", why),
                 "Call SetWorkspace before Iterate<false> or IterateNBatch, and fetch each result once.");
  }

 private:
  /// Asynchronous calls are left out: working kernels overlap those of two objects.
  void take_turn() const {
    const void* before = std::exchange(unended_object(), &state_);
    if (before == nullptr || before == &state_) return;
    core().warn("matmul-misuse", "another Matmul object has computed, and has not called End since",
                "Call End on one object before you turn to another.");
  }

  Core& core_;
  Core::Enclosure enclosure_;
  MatmulState& state_;
  Site site_;
  bool is_active_ = false;
};

/// The server computes every block into the workspace, and answers after each.
void start_async(Call& call, MatmulState& state, bool accumulates, Site site) {
  state.is_async = true;
  if (state.workspace.address == 0) return;
  check_output(call.core(), call.problem(), {.is_sequential = true});
  state.unfetched = Blocks(call.problem()).count();
  const auto work = [=, run = call.run(), client = call.self(), channel = call.result_channel(),
                     workspace = state.workspace](const Problem& problem) {
    const Blocks blocks(problem);
    Destination to{.tensor = in_gm(workspace), .is_sequential = true};
    for (std::int64_t place = blocks.after(-1); place >= 0; place = blocks.after(place)) {
      engine().compute(problem, run, blocks.at(place), accumulates, nullptr, site);
      engine().store(problem, run, blocks.at(place), to, site);
      answer(client, channel, site);
      to.tensor.global = offset_by(to.tensor.global, c_bytes(problem, blocks.m.base * blocks.n.base));
    }
  };
  call.submit(work, MatmulAnswer::kNever);
}

/// Returns the bytes from the output's start to the end of the block.
std::int64_t get_result(Call& call, MatmulState& state, const MatmulOutput& output, const sdk::MatmulPadding& padding,
                        Site site) {
  const Problem& problem = call.problem();
  check_output(call.core(), problem, output);
  if (!state.is_async && state.step < 0) {
    call.core().fault("matmul-misuse", "there is no result to get", "Call Iterate first.");
  }
  const Step step = state.is_async ? call.next_fetched_step() : Blocks(problem).at(state.step);
  Destination to = destination_of(problem, output);
  to.is_sequential = to.is_sequential || (state.is_async && is_in_ub(output.to));
  const Placing placing = place(problem, to, step);
  const std::int64_t bytes = placing.offset_bytes + placing.extent_bytes;
  if (state.unfetched > 0) {
    const GlobalRef block = call.await_block();
    if (is_in_ub(output.to)) {
      call.copy_to_ub(output.to, block, bytes, padding);
      return bytes;
    }
  }
  if (is_in_ub(output.to) && !to.is_sequential && bytes > output.to.local_bytes) {
    call.core().fault("out-of-bounds",
                      fmt::format("the block goes to bytes {} to {} of C, but the tensor has {}", placing.offset_bytes,
                                  bytes - 1, output.to.local_bytes),
                      "Pass true for enSequentialWrite, to get each block at the tensor's start.");
  }
  to.tensor = call.reachable(output.to, bytes);
  release_sums(&state);
  const auto work = [=, run = call.run(), computes = state.is_async](const Problem& asked) {
    if (computes) engine().compute(asked, run, step, false, nullptr, site);
    engine().store(asked, run, step, to, site);
  };
  call.submit(work, MatmulAnswer::kNow);
  if (is_in_ub(output.to)) call.copy_to_ub(output.to, to.tensor.global, bytes, padding);
  return bytes;
}

/// Begins a call that does a whole product. False if it is to do nothing on this core.
bool start_whole(Call& call, MatmulState& state, const MatmulOutput& output) {
  if (!call.is_active()) return false;
  call.start_run();
  state.restarts = true;
  release_sums(&state);
  if (!call.only_meets()) check_output(call.core(), call.problem(), output);
  return true;
}

}  // namespace
}  // namespace cairn::emu::matmul

namespace cairn::sdk {

using namespace emu::matmul;
using emu::Core;

void init_matmul(MatmulState& state, const MatmulKind& kind, const TCubeTiling* tiling, Site site) {
  Core& core = Core::begin("Init", Pipe::kScalar, site);
  state.problem = {.kind = kind, .tiling = tiling != nullptr ? *tiling : TCubeTiling()};
  TCubeTiling& merged = state.problem.tiling;
#define CAIRN_TAKE_CONSTANT(field) \
  if (kind.constants.field != -1) merged.field = kind.constants.field;
  CAIRN_STATIC_TILING(CAIRN_TAKE_CONSTANT)
#undef CAIRN_TAKE_CONSTANT
  state.problem.single = {merged.singleCoreM, merged.singleCoreN, merged.singleCoreK};
  state.problem.whole = {merged.M, merged.N, merged.Ka, merged.Kb};
  state.has_tiling = tiling != nullptr || kind.constants.singleCoreM != -1;
  state.restarts = true;
  state.step = -1;
  if (state.role == MatmulRole::kNone) state.role = MatmulRole::kDirect;
  core.issue_work(core.chip().matmul.tile_cycles, 0);
}

void set_matmul_local(const char* name, MatmulState& state, MatmulTensor& operand, const LocalRef& tensor,
                      std::uint32_t bytes, Site site) {
  const Call call(name, state, site);
  if (!call.is_active()) return;
  if (tensor.memory == Memory::kL1) {
    operand = {.source = Tensor::Source::kLocal, .local = call.on_cube_core(tensor)};
    return;
  }
  if (tensor.memory == Memory::kNone) {
    call.core().fault("uninitialized-tensor", "the tensor has no memory", "Take it from a queue or a TBuf first.");
  }
  if (tensor.memory != Memory::kUb || !call.is_client()) {
    call.core().fault(
        "wrong-memory",
        fmt::format("the tensor is in {}, where this core's Matmul cannot read it", memory_name(tensor.memory)),
        "Keep it in GM or TSCM. Only a vector core's object in a mixed kernel can read UB.");
  }
  const std::int64_t length = std::min<std::int64_t>(round_up(bytes, kRowBytes), tensor.end - tensor.address);
  operand = in_gm(staging_place(&operand, length, false, site));
  operand.local_bytes = bytes;
  hand_over(Pipe::kVector, Pipe::kMte3, site);
  copy_bytes({tensor, operand.global, true, 1}, length, site);
}

bool iterate_matmul(MatmulState& state, bool is_sync, bool accumulates, const LocalRef* result, Site site) {
  Call call("Iterate", state, site);
  if (state.role == MatmulRole::kServed) return false;
  if (state.role == MatmulRole::kDual) {
    call.core().fault("matmul-misuse", "enableMixDualMaster allows only IterateAll");
  }
  const bool is_first = std::exchange(state.restarts, false);
  if (is_first) call.start_run();
  const Blocks blocks(state.problem);
  const std::int64_t place = blocks.after(state.step);
  if (place < 0) {
    state.restarts = !state.is_async;
    return false;
  }
  state.step = place;
  if (!call.is_active()) return true;
  if (call.is_client() && (state.is_async || (is_first && !is_sync))) {
    if (is_first) start_async(call, state, accumulates, site);
    return true;
  }
  if (result != nullptr && (result->memory != Memory::kL0C || call.is_client())) {
    call.core().fault("wrong-memory", "the result's tensor must be in CO1, on a cube core",
                      "Define ASCENDC_CUBE_ONLY, and take the tensor from a queue of CO1.");
  }
  if (call.is_client()) hold_sums(&state);
  const auto work = [=, run = call.run(), step = blocks.at(place)](const Problem& problem) {
    engine().compute(problem, run, step, accumulates, result, site);
  };
  call.submit(work, MatmulAnswer::kNever);
  return true;
}

void get_matmul_result(MatmulState& state, const MatmulOutput& output, const MatmulPadding& padding, Site site) {
  Call call("GetTensorC", state, site);
  if (call.is_active()) get_result(call, state, output, padding, site);
}

void get_matmul_result_twice(MatmulState& state, const MatmulOutput& output, const MatmulTensor& in_ub, Site site) {
  Call call("GetTensorC", state, site);
  if (!call.is_active()) return;
  call.require_client("a result in both GM and UB");
  const std::int64_t bytes = get_result(call, state, output, {}, site);
  call.copy_to_ub(in_ub, output.to.global, std::min<std::int64_t>(bytes, in_ub.local_bytes));
}

GlobalRef await_matmul_result(MatmulState& state, Site site) {
  Call call("GetTensorC", state, site);
  if (!call.is_active()) return {};
  call.require_client("a result in the workspace");
  static_cast<void>(call.next_fetched_step());
  return call.await_block();
}

void iterate_matmul_all(MatmulState& state, const MatmulOutput* output, MatmulAnswer answer, Site site) {
  Call call("IterateAll", state, site);
  if (output == nullptr) {
    if (call.is_active()) call.submit([](const Problem& /*problem*/) {}, answer, true);
    return;
  }
  if (!start_whole(call, state, *output)) return;
  Destination to = destination_of(state.problem, *output);
  const std::int64_t bytes = extent_of(state.problem, to.pitch);
  to.tensor = call.reachable(output->to, bytes);
  call.submit([=, run = call.run()](const Problem& problem) { engine().compute_all(problem, run, to, site); }, answer,
              !is_in_ub(output->to));
  if (is_in_ub(output->to)) call.copy_to_ub(output->to, to.tensor.global, bytes);
}

void iterate_matmul_batch(MatmulState& state, const MatmulOutput& output, const MatmulBatch& counts,
                          MatmulAnswer answer, Site site) {
  Call call("IterateBatch", state, site);
  if (!start_whole(call, state, output)) return;
  const Batch batch(call.core(), state.problem, counts);
  const MatmulOutput to{call.reachable(output.to, batch.extent_bytes()), output.atomic};
  call.submit([=, run = call.run()](
                  const Problem& problem) { batch.compute(engine(), problem, run, 0, to, next_run_id, site); },
              is_in_ub(output.to) ? MatmulAnswer::kNow : answer);
  if (is_in_ub(output.to)) call.copy_to_ub(output.to, to.to.global, batch.extent_bytes());
}

void iterate_matmul_batches(MatmulState& state, const MatmulBatch& counts, MatmulOutput output,
                            MatmulAnswer answer_kind, Site site) {
  Call call("IterateNBatch", state, site);
  if (!start_whole(call, state, output)) return;
  call.require_client("this call");
  if (!state.problem.kind.constants.cfg.isNBatch || state.workspace.address == 0) {
    call.core().fault("matmul-misuse", state.workspace.address == 0 ? "there is no workspace" : "isNBatch is off",
                      "Set isNBatch in the MatmulConfig, and call SetWorkspace first.");
  }
  const Batch batch(call.core(), state.problem, counts);
  output.to = in_gm(state.workspace);
  state.is_async = answer_kind == MatmulAnswer::kNever;
  if (state.is_async) state.unfetched = counts.loops;
  const auto work = [=, run = call.run(), client = call.self(),
                     channel = call.result_channel()](const Problem& problem) {
    for (std::int64_t loop = 0; loop < counts.loops; ++loop) {
      batch.compute(engine(), problem, run, loop, output, next_run_id, site);
      if (answer_kind == MatmulAnswer::kNever) answer(client, channel, site);
    }
  };
  call.submit(work, answer_kind);
}

GlobalRef await_matmul_batch(MatmulState& state, const MatmulBatch& counts, const MatmulTensor* in_ub, Site site) {
  Call call("GetBatchTensorC", state, site);
  if (!call.is_active()) return {};
  call.require_client("this call");
  const Batch batch(call.core(), state.problem, counts);
  const GlobalRef first = offset_by(state.workspace, batch.offset_bytes(call.await_result()));
  if (in_ub != nullptr) call.copy_to_ub(*in_ub, first, batch.extent_bytes());
  return first;
}

void await_matmul(const char* name, MatmulState& state, Site site) {
  const Call call(name, state, site);
  if (!call.is_active() || Core::current().kind() == CoreKind::kCube) return;
  if (state.answers_due == 0) {
    call.core().fault("deadlock", "waits for ever, since no asynchronous call has asked for an answer",
                      "Pass true for waitIterateAll to IterateAll<false>, or use IterateBatch<false, true>.");
  }
  --state.answers_due;
  await_answer(kFirstWaitChannel + state.number, site);
}

void end_matmul(MatmulState& state, Site site) {
  Core& core = Core::begin("End", Pipe::kScalar, site);
  state.restarts = true;
  core.issue();
  if (unended_object() == &state) unended_object() = nullptr;
  const Core::Enclosure enclosure(core, "End");
  if (state.role == MatmulRole::kClient && release_sums(&state)) send({}, site);
}

bool open_matmul_service(MatmulGroup& group, void* system_workspace, Site site) {
  Core& core = Core::begin("REGIST_MATMUL_OBJ", Pipe::kScalar, site);
  if (!core.placement().is_mixed() || group.count == 0) return false;
  const bool is_dual = group.states[0]->problem.kind.constants.cfg.enableMixDualMaster;
  const bool is_server = core.kind() == CoreKind::kCube;
  for (std::uint32_t i = 0; i < group.count; ++i) {
    group.states[i]->role = is_dual ? MatmulRole::kDual : (is_server ? MatmulRole::kServed : MatmulRole::kClient);
    group.states[i]->number = i;
  }
  if (is_dual) return false;
  group.has_clients = !is_server;
  is_server ? serve(group, site) : open_link(system_workspace, site);
  return is_server;
}

void leave_matmul_service(const MatmulGroup& group, Site site) {
  if (!group.has_clients) return;
  const Core::Enclosure enclosure(Core::current(), "REGIST_MATMUL_OBJ");
  close_link(site);
}

}  // namespace cairn::sdk
