// The emulator's entry points for pools, queues and event IDs, and the state that kernels hold for them.
#pragma once

#include "cairn/ascendc/abi.h"

namespace cairn::sdk {

inline constexpr uint32_t kMaxBuffers = 64;

/// Bytes of one memory that are handed out from their start.
struct Stretch {
  uint32_t begin = 0;
  uint32_t next = 0;
  uint32_t end = 0;
};

/// All of each memory for a TPipe, or a part of one for a TBufPool.
struct Pool {
  uint32_t id = 0;  ///< 0 until it has its memory.
  uint32_t buffers = 0;
  uint32_t max_buffers = kMaxBuffers;
  bool is_pipe = false;
  Memory memory = Memory::kUb;  ///< A TBufPool's.
  Stretch stretches[kMemories] = {};

  Stretch& in(Memory which) { return stretches[static_cast<uint8_t>(which)]; }
  const Stretch& in(Memory which) const { return stretches[static_cast<uint8_t>(which)]; }
};

/// Who fills a queue's buffers, and who uses them.
struct Route {
  Pipe producer;
  Pipe consumer;
};

/// Buffers are named by their place in the core's table.
struct Queue {
  Route route;
  uint8_t position;
  int32_t depth;
  uint8_t count = 0;
  uint8_t cursor = 0;  ///< Where the search for a free buffer starts.
  uint8_t queued = 0;
  uint16_t buffers[kMaxBuffers] = {};
  uint16_t waiting[kMaxBuffers] = {};  ///< The oldest first.
};

CAIRN_EXPORT void open_pipe(Pool& pipe, void* owner, Site site);
/// Waits for the pool's buffers to fall idle, and forgets them.
CAIRN_EXPORT void reset_pool(Pool& pool, Site site);
CAIRN_EXPORT void close_pipe(Pool& pipe, void* owner, Site site);
/// `pool` gets `bytes` of `parent`, or else starts where `shared` does, if that is not null.
CAIRN_EXPORT void init_pool(Pool& parent, Pool& pool, int64_t bytes, const Pool* shared, Site site);
CAIRN_EXPORT void init_queue(Pool& pool, Queue& queue, int64_t count, int64_t bytes, Site site);
CAIRN_EXPORT LocalRef init_scratch(Pool& pool, uint8_t position, int64_t bytes, Site site);

/// A buffer at an address of the kernel's choice. It becomes buffer `index` of `queue`, if that is not null.
CAIRN_EXPORT LocalRef place_buffer(Pool& pool, Queue* queue, int64_t index, uint8_t position, int64_t address,
                                   int64_t bytes, Site site);
/// `handle` is a LocalRef's `buffer`.
CAIRN_EXPORT LocalRef buffer_of(uintptr_t handle, Site site);

CAIRN_EXPORT LocalRef allocate_tensor(Queue& queue, Site site);
CAIRN_EXPORT void enqueue(Queue& queue, const LocalRef& tensor, Route route, Site site);
/// Takes `wanted` if that is given and waiting, else the oldest.
CAIRN_EXPORT LocalRef dequeue(Queue& queue, const LocalRef* wanted, Route route, Site site);
CAIRN_EXPORT void free_tensor(Queue& queue, const LocalRef& tensor, Site site);
CAIRN_EXPORT bool has_idle_buffer(const Queue& queue);

/// The lowest ID that is not taken.
CAIRN_EXPORT int32_t find_event(Route route, bool take, Site site);
CAIRN_EXPORT void release_event(Route route, int32_t id, Site site);

}  // namespace cairn::sdk
