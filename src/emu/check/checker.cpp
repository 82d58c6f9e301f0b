#include "emu/check/checker.h"

#include "emu/core_parts.h"
#include "emu/cube/unit_flags.h"

namespace cairn::emu {

void Checker::start_launch(const CairnLaunch& launch, bool is_tiled) {
  is_tiled_ = is_tiled;
  calls_.start_launch(launch.kernel, is_tiled, core_.kind());
  global.start_launch();
  expects_store_ = false;
}

void Checker::start_block(std::uint32_t task, bool auto_sync) {
  global.start_block(task);
  flags_.start_block();
  if (is_tiled_) return;
  definedness.start_block();
  ordering.start_block(core_.kind(), auto_sync);
}

void Checker::acquire(const Horizon& horizon) {
  global.acquire(horizon);
  ordering.note_wait();
  // An answer to this core's own letter tells it that its earlier work has ended.
  if (const Horizon::Reach* own = horizon.find(core_.index(), core_.parts().block.task))
    ordering.order().learn(Pipe::kScalar, own->pipes);
}

void Checker::end_block() {
  flags_.end_block(core_);
  cube::check_unit_flags_at_end(core_);
  const AtomicMode& atomic = core_.parts().block.atomic_mode;
  if (atomic.operation != sdk::Atomic::kNone) {
    core_.blame("", atomic.site);
    core_.warn("leftover-mode", "the atomic mode is still on when the kernel ends",
               "Call SetAtomicNone after the last atomic copy: on the chip, the mode stays on for the next kernel.");
  }
  const VectorState& state = core_.vector_state();
  if (state.counter_mode) {
    core_.blame("", state.counter_mode_site);
    core_.warn("leftover-mode", "the mask is still in counter mode when the kernel ends",
               "Call SetMaskNorm and ResetMask.");
  } else if (state.mask_site && (state.mask_low & state.mask_high) != ~std::uint64_t{0}) {
    core_.blame("", *state.mask_site);
    core_.warn("leftover-mode", "this mask is still set when the kernel ends", "Call ResetMask after its last use.");
  }
}

std::uint64_t Checker::bits_at(const Access& access) const {
  const std::byte* const place = access.memory == Memory::kGm ? reinterpret_cast<const std::byte*>(access.address)
                                                              : core_.parts().local.pages().data() + access.address;
  return load_bits(place, access.footprint.run_bytes);
}

void Checker::observe_work(Instruction& instruction) {
  const Access& last = instruction.accesses.back();
  const bool is_global = last.memory == Memory::kGm && !instruction.scalar.is_dump;
  const bool is_scalar = instruction.pipe == Pipe::kScalar;
  if (!is_scalar || !is_global || !global.continues_stream(instruction, last)) {
    if (is_scalar && is_global) global.before_scalar_access(instruction, last);
    ordering.observe(instruction);
    if (is_global) global.observe(instruction, last);
    definedness.observe(instruction);
  }
  if (!is_scalar) return;

  if (last.is_write && (is_global || definedness.scalar_origin())) {
    expects_store_ = true;
    old_bits_ = bits_at(last);
  } else if (!last.is_write && !is_global && instruction.scalar.is_integer) {
    global.polls().read_integer_in_ub(last.address);
  }
}

void Checker::look_at_store() {
  expects_store_ = false;
  const Instruction& instruction = core_.instruction();
  const Access& access = instruction.accesses.back();
  const std::uint64_t bytes = access.footprint.run_bytes;
  const std::uint64_t bits = bits_at(access);
  const std::optional<Origin>& origin = definedness.scalar_origin();
  // An integer -1 is too often an honest value.
  const bool is_undefined = origin && !instruction.scalar.is_integer && looks_undefined(bits, bytes);
  if (access.memory == Memory::kGm) {
    global.finish_scalar_store(access, old_bits_, bits, is_undefined ? &*origin : nullptr);
  } else if (is_undefined) {
    definedness.shadow().spoil(access.address, access.address + bytes, *origin);
  }
}

}  // namespace cairn::emu
