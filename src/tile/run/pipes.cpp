#include "tile/run/pipes.h"

#include "emu/core_parts.h"

namespace cairn::tile {
namespace {

using emu::Core;
using emu::Operation;
using emu::Pipe;

constexpr const char* kSyncName = "sync";  // In a profile, it keeps flags apart from the work of their line.
constexpr std::uint32_t kHandoverFlag = 0;
constexpr std::uint32_t kFlagsOfALoop = 4;
constexpr std::uint32_t kLoopsWithOwnFlags = emu::kFirstPrivateFlag / kFlagsOfALoop - 1;

}  // namespace

void Pipes::order(const Step& step, Pipe first, Pipe second) {
  Core::begin(kSyncName, first, step.site).issue(Operation::kSetFlag, kHandoverFlag);
  Core::begin(kSyncName, second, step.site).issue(Operation::kWaitFlag, kHandoverFlag);
  known_[index(second)][index(first)] = issued_[index(first)];
  if (second != Pipe::kScalar) return;
  for (Tickets& tickets : known_) tickets[index(first)] = issued_[index(first)];  // The scalar unit feeds them all.
}

void Pipes::pay(const Step& step, std::span<const Tile* const> operands, Tile* result) {
  const Cost& cost = step.cost;
  if (cost.kind == Cost::Kind::kNothing) {
    if (result == nullptr || operands.empty()) return;
    result->maker = operands[0]->maker;
    result->ticket = operands[0]->ticket;
    return;
  }
  const Pipe pipe = cost.kind == Cost::Kind::kVector || cost.kind == Cost::Kind::kCube ? Pipe::kVector : Pipe::kScalar;
  for (const Tile* operand : operands) await(step, operand->type->is_scalar() ? Pipe::kScalar : pipe, *operand);
  if (cost.kind == Cost::Kind::kScalar) return core_.parts().clock.record(cost.scalar);
  if (cost.kind == Cost::Kind::kVector) {
    Core::begin(step.name, pipe, step.site).issue(cost.vector);
  } else if (cost.kind == Cost::Kind::kCube) {
    // Loops follow only the vector pipe, so that stands still for the product.
    order(step, pipe, Pipe::kCube);
    Core::begin(step.name, Pipe::kCube, step.site).issue_work(cost.cycles, cost.vector.float_bits);
    order(step, Pipe::kCube, pipe);
  } else {
    Core::begin(step.name, pipe, step.site).issue_work(cost.cycles, cost.vector.float_bits);
  }
  if (result != nullptr && pipe == Pipe::kVector) deliver(pipe, *result);
}

std::uint32_t Pipes::flag_of(const LoopBuffers& loop, Pipe setter) const {
  const std::uint32_t slot = turns_[loop.number] % loop.depth;
  return (1 + loop.number % kLoopsWithOwnFlags) * kFlagsOfALoop + 2 * slot + (setter == Pipe::kMte3 ? 1 : 0);
}

void Pipes::begin_turn(const Step& step) {
  const LoopBuffers& loop = step.loop;
  const auto wait = [&](Pipe waiter, Pipe setter) {
    Core::begin(kSyncName, waiter, step.site).issue(Operation::kWaitFlag, flag_of(loop, setter));
  };
  if (loop.loads && loop.computes) wait(Pipe::kMte2, Pipe::kVector);
  if (!loop.stores) return;
  // With single buffers, the result is computed in the place of what was loaded.
  const bool stores_from_loaded = loop.loads && (loop.depth == 1 || !loop.computes);
  wait(stores_from_loaded ? Pipe::kMte2 : Pipe::kVector, Pipe::kMte3);
}

void Pipes::end_turn(const Step& step) {
  const LoopBuffers& loop = step.loop;
  const auto set = [&](Pipe setter) {
    Core::begin(kSyncName, setter, step.site).issue(Operation::kSetFlag, flag_of(loop, setter));
  };
  if (loop.loads && loop.computes) set(Pipe::kVector);
  if (loop.stores) set(Pipe::kMte3);
  ++turns_[loop.number];
}

}  // namespace cairn::tile
