// TPipe and TBufPool: handing out a core's memories.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/rounding.h"
#include "cairn/ascendc/buffer_calls.h"
#include "cairn/ascendc/tensor.h"
#include "emu/check/wording.h"
#include "emu/core_parts.h"

namespace cairn::sdk {
namespace {

using emu::Buffer;
using emu::Core;

void*& live_pipe(Core& core) { return core.parts().block.pointers[static_cast<std::size_t>(CorePointer::kPipe)]; }

std::uint32_t whole_blocks(Core& core, std::int64_t bytes) {
  core.require_range("the length in bytes", bytes, 0, UINT32_MAX - emu::kBlockBytes);
  return round_up(bytes, emu::kBlockBytes);
}

/// "line 7: 2 x 4096; line 8: 512".
std::string describe_shares(Core& core, const Pool& pool, Memory memory) {
  std::map<std::tuple<std::uint32_t, std::string, std::uint32_t>, int> counts;  // By line, its name and size.
  std::int64_t rest = pool.in(memory).next - pool.in(memory).begin;
  for (const Buffer& buffer : core.parts().buffers.buffers) {
    if (buffer.pool != pool.id || buffer.tensor.memory != memory) continue;
    ++counts[{buffer.made_at.line, emu::line_name(buffer.made_at, core.instruction().site),
              buffer.tensor.end - buffer.tensor.begin}];
    rest -= buffer.tensor.end - buffer.tensor.begin;
  }
  std::string text;
  for (const auto& [key, count] : counts)
    text += fmt::format("{}: {} x {}; ", std::get<1>(key), count, std::get<2>(key));
  if (rest > 0) text += fmt::format("pools: {}; ", rest);
  return text;
}

void require_room(Core& core, const Pool& pool, Memory memory, std::uint64_t count, std::uint64_t bytes) {
  if (pool.id == 0) {
    core.fault("uninitialized-pool", pool.is_pipe ? "the TPipe has been destroyed" : "the pool has no memory",
               pool.is_pipe ? "Make another TPipe." : "Call InitBufPool for it first.");
  }
  if (memory == Memory::kGm || memory == Memory::kNone) core.unsupported("a buffer in GM, as of TPosition::CO2");
  const Stretch& free = pool.in(memory);
  if (count * bytes <= free.end - free.next) return;
  core.fault(memory == Memory::kUb ? "ub-overflow" : "cube-overflow",
             fmt::format("the buffers need {} bytes, but {} has {} ({}this call: {} x {})",
                         free.next - free.begin + count * bytes, pool.is_pipe ? memory_name(memory) : "their pool",
                         free.end - free.begin, describe_shares(core, pool, memory), count, bytes),
             "Make the tiles smaller, or use fewer buffers.");
}

Memory memory_at(std::uint8_t position) { return memory_of(static_cast<AscendC::TPosition>(position)); }

/// A vector core's buffers in L1 come from its end, since the cube core hands out the start. The two take turns.
std::uint32_t take_bytes(Core& core, Pool& pool, std::uint8_t position, std::uint32_t bytes) {
  Stretch& free = pool.in(memory_at(position));
  if (!pool.is_pipe || static_cast<AscendC::TPosition>(position) != AscendC::TPosition::TSCM)
    return std::exchange(free.next, free.next + bytes);
  const std::uint32_t sharers = std::max(core.placement().per_group(CoreKind::kVector), 1U);
  require_room(core, pool, Memory::kL1, sharers, bytes);
  free.end -= sharers * bytes;
  return free.end + core.placement().sub_block_of(core.index()) * bytes;
}

void open_memories(Core& core, Pool& pipe) {
  for (std::uint32_t memory = 0; memory < kMemories; ++memory)
    pipe.stretches[memory] = {
        .end = static_cast<std::uint32_t>(emu::capacity_of(core.chip(), static_cast<Memory>(memory)))};
}

/// Returns the new buffer's place in the table.
std::uint16_t add_buffer(Core& core, Pool& pool, std::uint8_t position, std::uint32_t bytes, Buffer::State state) {
  if (++pool.buffers > pool.max_buffers) {
    core.fault("buffer-count-overflow",
               fmt::format("{} holds at most {} buffers", pool.is_pipe ? "a TPipe" : "this pool", pool.max_buffers),
               pool.is_pipe ? "Cut several tensors from one TBuf." : "Raise TBufPool's second template argument.");
  }
  std::vector<Buffer>& table = core.parts().buffers.buffers;
  auto entry = std::find_if(table.begin(), table.end(), [](const Buffer& buffer) { return buffer.pool == 0; });
  if (entry == table.end()) entry = table.emplace(table.end());
  core.require_range("the number of live buffers", std::ssize(table), 1, emu::LocalMemory::kSpareBuffer - 1);
  const std::uint32_t begin = take_bytes(core, pool, position, bytes);
  const LocalRef tensor{begin,         begin,
                        begin + bytes, memory_at(position),
                        position,      static_cast<std::uint16_t>(entry - table.begin() + 1)};
  *entry = {.tensor = tensor, .pool = pool.id, .made_at = core.instruction().site, .state = state};
  std::uint64_t& peak = core.parts().totals.ub_peak_bytes;
  if (tensor.memory == Memory::kUb) peak = std::max<std::uint64_t>(peak, tensor.end);
  return entry - table.begin();
}

void check_leak(Core& core, const Buffer& buffer) {
  if (buffer.state != Buffer::State::kHeld && buffer.state != Buffer::State::kQueued) return;
  const Site end = core.instruction().site;
  const char* const name = core.instruction().name;
  core.blame("", buffer.changed_at);
  if (!core.repeats_warning("leak")) {
    core.warn("leak",
              fmt::format("this tensor, from the buffer of {}, is never {}",
                          emu::line_name(buffer.made_at, buffer.changed_at),
                          buffer.state == Buffer::State::kHeld ? "freed" : "taken out of its queue"),
              buffer.state == Buffer::State::kHeld
                  ? "Call FreeTensor after its last use."
                  : "Call DeQue and FreeTensor: on the chip, its flag stays set for the next kernel.");
  }
  core.blame(name, end);
}

void forget_buffers(Core& core, Pool& pool) {
  for (Buffer& buffer : core.parts().buffers.buffers) {
    if (buffer.pool == 0 || (!pool.is_pipe && buffer.pool != pool.id)) continue;
    check_leak(core, buffer);
    buffer.pool = 0;
  }
  if (pool.is_pipe) {
    core.parts().buffers.taken_events = {};
    open_memories(core, pool);
  }
  pool.in(pool.memory).next = pool.in(pool.memory).begin;
  pool.buffers = 0;
}

}  // namespace

void open_pipe(Pool& pipe, void* owner, Site site) {
  Core& core = Core::begin("TPipe", Pipe::kScalar, site);
  if (live_pipe(core) != nullptr && live_pipe(core) != owner) {
    core.warn("second-pipe", "another TPipe is still alive, and both hand out UB from its start",
              "Share one TPipe, or call Destroy on the first.");
  }
  live_pipe(core) = owner;
  pipe = {.id = ++core.parts().buffers.last_pool, .is_pipe = true};
  open_memories(core, pipe);
  core.issue();
}

void reset_pool(Pool& pool, Site site) {
  Core& core = Core::begin("Reset", Pipe::kAll, site);
  forget_buffers(core, pool);
  core.issue(emu::Operation::kBarrier);
}

void close_pipe(Pool& pipe, void* owner, Site site) {
  if (pipe.id == 0) return;
  Core& core = Core::begin("Destroy", Pipe::kAll, site);
  if (live_pipe(core) == owner) {
    live_pipe(core) = nullptr;
    forget_buffers(core, pipe);
  }
  pipe.id = 0;
  core.issue(emu::Operation::kBarrier);
}

void init_pool(Pool& parent, Pool& pool, std::int64_t bytes, const Pool* shared, Site site) {
  Core& core = Core::begin("InitBufPool", Pipe::kScalar, site);
  const std::uint32_t length = whole_blocks(core, bytes);
  const Memory memory = pool.memory;
  std::uint32_t begin = 0;
  if (shared != nullptr) {
    core.require_range("the length in bytes", length, 0, shared->in(memory).end - shared->in(memory).begin);
    begin = shared->in(memory).begin;
  } else {
    require_room(core, parent, memory, 1, length);
    begin = std::exchange(parent.in(memory).next, parent.in(memory).next + length);
  }
  pool.id = ++core.parts().buffers.last_pool;
  pool.in(memory) = {begin, begin, begin + length};
  pool.buffers = 0;
  core.issue();
}

void init_queue(Pool& pool, Queue& queue, std::int64_t count, std::int64_t bytes, Site site) {
  Core& core = Core::begin("InitBuffer", Pipe::kScalar, site);
  core.require_range("the number of buffers", count, 1, kMaxBuffers);
  const std::uint32_t length = whole_blocks(core, bytes);
  require_room(core, pool, memory_at(queue.position), count, length);
  queue.cursor = queue.queued = 0;
  queue.count = count;
  for (std::int64_t i = 0; i < count; ++i) {
    queue.buffers[i] = add_buffer(core, pool, queue.position, length, Buffer::State::kFree);
  }
  core.issue();
}

LocalRef init_scratch(Pool& pool, std::uint8_t position, std::int64_t bytes, Site site) {
  Core& core = Core::begin("InitBuffer", Pipe::kScalar, site);
  const std::uint32_t length = whole_blocks(core, bytes);
  require_room(core, pool, memory_at(position), 1, length);
  const std::uint16_t entry = add_buffer(core, pool, position, length, Buffer::State::kScratch);
  core.issue();
  return core.parts().buffers.buffers[entry].tensor;
}

LocalRef place_buffer(Pool& pool, Queue* queue, std::int64_t index, std::uint8_t position, std::int64_t address,
                      std::int64_t bytes, Site site) {
  Core& core = Core::begin("InitBuffer", Pipe::kScalar, site);
  const std::uint32_t length = whole_blocks(core, bytes);
  const auto capacity = static_cast<std::uint32_t>(emu::capacity_of(core.chip(), memory_at(position)));
  core.require_range("the address", address, 0, capacity);
  if (queue != nullptr)
    core.require_range("the buffer's index", index, 0, std::min<int>(queue->count, kMaxBuffers - 1));
  Stretch& free = pool.in(memory_at(position));
  const Stretch before = std::exchange(free, {0, static_cast<std::uint32_t>(address), capacity});
  require_room(core, pool, memory_at(position), 1, length);
  const std::uint16_t entry =
      add_buffer(core, pool, position, length, queue != nullptr ? Buffer::State::kFree : Buffer::State::kScratch);
  free = before;
  if (queue != nullptr) {
    queue->cursor = queue->queued = 0;
    queue->buffers[index] = entry;
    queue->count = index + 1;
  }
  core.issue();
  return core.parts().buffers.buffers[entry].tensor;
}

LocalRef buffer_of(std::uintptr_t handle, Site site) {
  Core& core = Core::begin("TBufHandle", Pipe::kScalar, site);
  const std::vector<Buffer>& table = core.parts().buffers.buffers;
  if (handle == 0 || handle > table.size()) {
    core.fault("uninitialized-tensor", "the handle is of no buffer", "Take it from a tensor of a queue.");
  }
  return table[handle - 1].tensor;
}

std::int32_t& buffer_tag(const LocalRef& tensor, Site site) {
  Core& core = Core::begin("UserTag", Pipe::kScalar, site);
  Buffer* buffer = core.parts().buffers.find(tensor);
  if (buffer == nullptr) core.unsupported("a user tag on a static tensor");
  core.issue();
  return buffer->tag;
}

}  // namespace cairn::sdk
