#include "emu/check/undefined_output.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace cairn::emu {
namespace {

constexpr std::size_t kMaxFindings = 16;

struct Wording {
  const char* kind;
  const char* deed;
  const char* fix;
  const char* tile_fix = nullptr;  ///< Where `fix` speaks of Ascend C.
};

/// By Cause.
constexpr std::array<Wording, 10> kWordings = {{
    {"uninitialized-output", "", "Check the last tile and the last core, and counts that were rounded down.",
     "Check the grid, and the mask of the last tile."},
    {"uninitialized-output", "reads a part of an input that the host never filled",
     "Check the size that the host copies. New memory on the chip is often zero, but not always."},
    {"uninitialized-output", "pads with random values", "Set isPad and paddingValue, or leave the padding unused.",
     "Give the load a value for its masked elements, or leave them unused."},
    {"uninitialized-output", "leaves its own intermediate values in its scratch, or in a source that it may reuse",
     "Write those bytes again after the call, or keep what must last elsewhere."},
    {"uninitialized-output", "reads UB that nothing has written",
     "Write those elements first, with Duplicate for example, or leave them out of the count."},
    {"uninitialized-output", "reads GM that nothing has written",
     "Write it first, and check the offset and the order of the launch's arguments."},
    {"uninitialized-output", "accumulates into GM that nothing has written",
     "Clear the output before the first atomic copy: on the host, or with Fill and SyncAll.",
     "Start from a tensor of zeros, not from an empty one."},
    {"out-of-bounds", "reads past the end of an allocation", "Read the tail exactly, with DataCopyPad.",
     "Mask the elements that lie past the tensor's end."},
    {"unaligned-tail", "rounds its count down to 32 B and leaves the rest uncopied",
     "Use DataCopyPad between GM and UB; within UB, round the count up."},
    {"pipe-race", "writes bytes that an earlier copy may still be writing",
     "Put PipeBarrier<PIPE_MTE2>() between the two copies, or keep their destinations apart."},
}};

constexpr Wording kUnwrittenOnCubeCore = {
    "uninitialized-output", "reads bytes of the cube core's memory that nothing has written",
    "Check the sizes and strides of the copies that fill it, and that the first Mmad initialises its sums."};

/// The undefined bytes of an output that have one origin.
struct Damage {
  GlobalShadow::State state;
  std::uint64_t first = 0;
  std::uint64_t first_end = 0;
  std::uint64_t bytes = 0;
};

Finding describe(const Damage& damage, CallId last_store) {
  const Origin& origin = damage.state.origin;
  const bool is_unwritten = origin.cause == Cause::kNeverWritten;
  const KernelCall& call = call_of(is_unwritten ? last_store : origin.call);
  const bool is_cube_operand = call.on_cube_core && origin.cause == Cause::kUnwrittenUb;
  const Wording& wording = is_cube_operand ? kUnwrittenOnCubeCore : kWordings[static_cast<std::size_t>(origin.cause)];
  std::string bytes = fmt::format("bytes {} to {}", damage.first, damage.first_end - 1);
  if (const std::uint64_t rest = damage.bytes - (damage.first_end - damage.first); rest > 0) {
    bytes += fmt::format(" and {} more", rest);
  }

  Finding finding{.kind = wording.kind,
                  .severity = origin.cause <= Cause::kUnfilledInput || damage.state.is_padding ? Severity::kWarning
                                                                                               : Severity::kError,
                  .file = call.file,
                  .line = call.line,
                  .kernel = call.kernel,
                  .core = is_unwritten ? -1 : damage.state.block,
                  .fix = call.is_tiled && wording.tile_fix != nullptr ? wording.tile_fix : wording.fix,
                  .on_cube_core = call_of(damage.state.store).on_cube_core};
  finding.message = is_unwritten
                        ? fmt::format("{}: writes an output of which nothing writes {}", call.name, bytes)
                        : fmt::format("{}: {}, and that reaches {} of an output", call.name, wording.deed, bytes);
  if (damage.state.is_padding) {
    finding.message += ", which only fill up a 32 B block or a fractal";
    finding.fix = "If the host uses these bytes, write them. DataCopyPad stores a result exactly.";
  }
  if (origin.other != 0) finding.notes.push_back(call_of(origin.other).note("the earlier copy"));
  if (!is_unwritten && damage.state.store != origin.call) {
    const KernelCall& store = call_of(damage.state.store);
    finding.notes.push_back(store.note(fmt::format("{} writes the output here", store.name)));
  }
  return finding;
}

}  // namespace

std::vector<Finding> describe_undefined(const GlobalShadow& shadow, std::uint64_t begin, std::uint64_t end) {
  std::vector<Damage> damages;
  shadow.for_each_undefined(begin, end, [&](std::uint64_t from, std::uint64_t to, const GlobalShadow::State& state) {
    if (state.origin.cause == Cause::kNeverWritten && shadow.last_store == 0) return;  // It is no kernel's output.
    const auto known = std::ranges::find_if(damages, [&](const Damage& damage) {
      return damage.state.origin == state.origin && damage.state.is_padding == state.is_padding;
    });
    if (known != damages.end()) {
      if (known->first_end == from) known->first_end = to;
      known->bytes += to - from;
    } else if (damages.size() < kMaxFindings) {
      damages.push_back({state, from, to, to - from});
    }
  });
  // Where an origin spoils whole blocks too, its parts of blocks say nothing more.
  std::erase_if(damages, [all = damages](const Damage& damage) {
    return damage.state.is_padding && std::ranges::any_of(all, [&](const Damage& other) {
             return !other.state.is_padding && other.state.origin == damage.state.origin;
           });
  });
  std::vector<Finding> findings;
  findings.reserve(damages.size());
  for (const Damage& damage : damages) findings.push_back(describe(damage, shadow.last_store));
  return findings;
}

}  // namespace cairn::emu
