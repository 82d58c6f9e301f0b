#include "emu/check/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace cairn::emu {
namespace {

constexpr auto kRules = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"pipe-race", "A core's pipes run at once, and only queues, flags and barriers order them."},
    {"core-race", "Cores run at once, and only barriers and cross-core flags order them."},
    {"cache-race", "Scalar accesses to GM go through a cache of 64 B lines that no other core or copy sees."},
    {"deadlock", "A wait ends only when what it waits for has come."},
    {"unpaired-flag", "Each SetFlag needs one WaitFlag of the same event and ID."},
    {"queue-misuse", "A queue's tensor goes from AllocTensor through EnQue and DeQue to FreeTensor, once."},
    {"queue-overflow", "A queue holds no more tensors than its depth."},
    {"use-after-free", "After FreeTensor, the queue may give the buffer to the next tile."},
    {"leak", "Each AllocTensor needs one FreeTensor."},
    {"out-of-bounds", "An access stays inside its buffer or allocation."},
    {"misaligned", "An operand in UB starts at a multiple of 32 B, and a scalar at a multiple of its size."},
    {"unaligned-tail", "DataCopy moves whole 32 B blocks, and rounds its count down."},
    {"unaligned-length", "DataCopyPad's blockLen counts the bytes of whole elements."},
    {"ub-overflow", "All of a core's buffers, with their second copies, must fit in UB at once."},
    {"buffer-count-overflow", "A TPipe has at most 64 buffers, and a pool as many as it declares."},
    {"event-overflow", "An event has the IDs 0 to 7."},
    {"counter-overflow", "A count must fit the field or variable that holds it, or it wraps."},
    {"uninitialized-output", "New buffers and allocations hold arbitrary data."},
    {"uninitialized-read", "New buffers and allocations hold arbitrary data."},
    {"uninitialized-tensor", "A tensor needs memory before it is used."},
    {"uninitialized-queue", "A queue has no buffers before InitBuffer."},
    {"uninitialized-pool", "A pool has no memory before InitBufPool."},
    {"leftover-mode", "The mask and the atomic mode are the core's state, and outlast the kernel."},
    {"mask-not-set", "The mask is the core's state, and a call with a count resets it."},
    {"overlap", "A source and the destination of a vector instruction coincide or are apart."},
    {"scratch-size", "A high-level call works in sharedTmpBuffer, or else in the UB that the TPipe has left."},
    {"scratch-overlap", "A high-level call's scratch is apart from its operands."},
    {"input-range", "Some high-level functions are valid only for a documented range of values."},
    {"cube-overflow", "A product's factors must fit in L1, L0A and L0B, and its result in L0C."},
    {"wrong-memory", "Each operand of an instruction has its own memory."},
    {"wrong-core", "Vector calls run only on vector cores, and cube calls only on cube cores."},
    {"no-double-buffer", "Copies overlap with arithmetic only if each has a second buffer in UB."},
    {"grid-too-large", "A launch counts its programs in 16 bits."},
    {"slow-scalar", "What the vector unit lacks, the scalar unit does one element at a time."},
    {"parameter-range", "Each parameter has a documented range."},
});

}  // namespace

const char* pipe_name(Pipe pipe) {
  constexpr std::array<const char*, kPipes> kNames = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "ALL", "FIX"};
  return kNames[static_cast<std::size_t>(pipe)];
}

std::string event_name(Pipe from, Pipe to) { return fmt::format("{}_{}", pipe_name(from), pipe_name(to)); }

std::string line_name(std::string_view file, std::uint32_t line, std::string_view own_file) {
  if (file.empty() || file == own_file) return fmt::format("line {}", line);
  return fmt::format("line {} of {}", line, file.substr(file.rfind('/') + 1));
}

std::string line_name(Site other, Site own) {
  return line_name(other.file != nullptr ? other.file : "", other.line, own.file != nullptr ? own.file : "");
}

std::string unordered_text(std::string_view other, bool other_writes, Pipe earlier, Pipe later) {
  const std::string cause = earlier == later
                                ? fmt::format("instructions on {} overlap in time", pipe_name(earlier))
                                : fmt::format("nothing orders {} before {}", pipe_name(earlier), pipe_name(later));
  return fmt::format(", which {} may still be {}: {}", other, other_writes ? "writing" : "reading", cause);
}

std::string ordering_fix(Pipe earlier, Pipe later, Memory memory) {
  if (earlier == later) {
    return fmt::format("Put PipeBarrier<PIPE_{}>() between the two, or keep their bytes apart.", pipe_name(earlier));
  }
  const std::string flags = fmt::format("Put SetFlag<HardEvent::{0}> and WaitFlag<HardEvent::{0}> between the two",
                                        event_name(earlier, later));
  if (earlier == Pipe::kScalar || later == Pipe::kScalar) {
    return flags + ": the compiler adds them only for GetValue, SetValue and operator(), with automatic sync on.";
  }
  if (memory == Memory::kGm) return flags + '.';
  const bool goes_forward = earlier == Pipe::kMte2 || (earlier == Pipe::kMte1 && later == Pipe::kCube) ||
                            (earlier == Pipe::kCube && later == Pipe::kFixpipe) ||
                            (earlier == Pipe::kVector && later == Pipe::kMte3);
  return flags + (goes_forward ? ", or pass the tensor through EnQue and DeQue of a queue that joins these pipes."
                               : ", or reuse the buffer only through FreeTensor and AllocTensor.");
}

std::string_view rule_of(std::string_view kind) {
  const auto* const found = std::ranges::find(kRules, kind, &std::pair<std::string_view, std::string_view>::first);
  return found != kRules.end() ? found->second : "";
}

}  // namespace cairn::emu
