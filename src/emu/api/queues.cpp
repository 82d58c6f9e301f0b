// TQue. Each buffer has one flag: EnQue sets it for DeQue, and FreeTensor for the next AllocTensor.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "cairn/ascendc/buffer_calls.h"
#include "emu/check/wording.h"
#include "emu/core_parts.h"

namespace cairn::sdk {
namespace {

using emu::Buffer;
using emu::Core;
using emu::Operation;
using State = Buffer::State;

std::vector<Buffer>& table_of(Core& core) { return core.parts().buffers.buffers; }

void change(Core& core, Buffer& buffer, State state) {
  if (buffer.state != State::kScratch) buffer.state = state;
  buffer.changed_at = core.instruction().site;
}

/// Its own buffers come first, as pools may overlap. But the chip lets a tensor pass through another queue.
std::uint16_t find_buffer(Core& core, const Queue& queue, const LocalRef& tensor) {
  std::vector<Buffer>& table = table_of(core);
  const std::span own(queue.buffers, queue.count);
  const auto is_it = [&](std::uint16_t entry) { return table[entry].is(tensor); };
  if (tensor.memory != Memory::kNone) {
    // Buffers of no bytes are told apart only by their state.
    for (const State state : {State::kHeld, State::kQueued, State::kFree}) {
      for (const std::uint16_t entry : own) {
        if (table[entry].state == state && is_it(entry)) return entry;
      }
    }
    if (const Buffer* other = core.parts().buffers.find(tensor)) {
      if (other->tensor.position != queue.position && !core.repeats_warning("queue-misuse")) {
        core.warn("queue-misuse",
                  fmt::format("the tensor is from the buffer of {}, which has another position",
                              emu::line_name(other->made_at, core.instruction().site)),
                  "Pass each tensor to its own queue, or use TQueBind for one that is both input and output.");
      }
      return other - table.data();
    }
  }
  core.fault("queue-misuse", "the tensor is none that InitBuffer has made",
             "Pass the tensor that AllocTensor or DeQue returned.");
}

void leave_queue(Queue& queue, const std::uint16_t* place) {
  const auto index = place - queue.waiting;
  std::copy(queue.waiting + index + 1, queue.waiting + queue.queued, queue.waiting + index);
  --queue.queued;
}

void require_spare_event(Core& core, const Queue& queue) {
  const std::vector<Buffer>& table = table_of(core);
  if (table.size() <= emu::kEventIds || queue.route.producer == queue.route.consumer) return;
  const auto in_use = std::count_if(table.begin(), table.end(), [&](const Buffer& buffer) {
    return buffer.pool != 0 && buffer.tensor.position == queue.position &&
           (buffer.state == State::kHeld || buffer.state == State::kQueued);
  });
  if (in_use < emu::kEventIds) return;
  core.fault("deadlock", fmt::format("{} tensors of this position are in use already, which is the most", in_use),
             "Free some first, or put several inputs into one buffer.");
}

}  // namespace

LocalRef allocate_tensor(Queue& queue, Site site) {
  Core& core = Core::begin("AllocTensor", queue.route.producer, site);
  if (queue.count == 0) core.fault("uninitialized-queue", "the queue has no buffers", "Call InitBuffer for it first.");
  for (std::uint8_t tried = 0; tried < queue.count; ++tried) {
    const std::uint16_t entry = queue.buffers[queue.cursor];
    queue.cursor = queue.cursor + 1 == queue.count ? 0 : queue.cursor + 1;
    Buffer& buffer = table_of(core)[entry];
    if (buffer.state != State::kFree) continue;
    require_spare_event(core, queue);
    change(core, buffer, State::kHeld);
    core.issue(buffer.was_freed ? Operation::kWaitFlag : Operation::kQueue, emu::kFirstQueueFlag + entry);
    return buffer.tensor;
  }
  const Buffer& oldest = table_of(core)[queue.buffers[queue.cursor]];
  core.fault("deadlock",
             fmt::format("waits for ever: all {} of the queue's buffers are in use, one since {}", queue.count,
                         emu::line_name(oldest.changed_at, core.instruction().site)),
             "Call FreeTensor once for each AllocTensor, or give the queue more buffers in InitBuffer.");
}

void enqueue(Queue& queue, const LocalRef& tensor, Route route, Site site) {
  Core& core = Core::begin("EnQue", route.producer, site);
  const std::uint16_t entry = find_buffer(core, queue, tensor);
  Buffer& buffer = table_of(core)[entry];
  const std::int64_t room = queue.depth > 0 ? std::min<std::int64_t>(queue.depth, kMaxBuffers) : kMaxBuffers;
  if (queue.queued >= room) {
    core.fault("queue-overflow", fmt::format("the queue is full: its depth is {}", queue.depth),
               "Call DeQue first, or raise the depth, which is TQue's second template argument.");
  }
  if (buffer.state == State::kFree && !core.repeats_warning("queue-misuse")) {
    core.warn("queue-misuse", "the tensor was freed at " + emu::line_name(buffer.changed_at, site),
              "Take a new one with AllocTensor.");
  }
  queue.waiting[queue.queued++] = entry;
  change(core, buffer, State::kQueued);
  core.issue(Operation::kSetFlag, emu::kFirstQueueFlag + entry);
}

LocalRef dequeue(Queue& queue, const LocalRef* wanted, Route route, Site site) {
  Core& core = Core::begin("DeQue", route.consumer, site);
  if (queue.queued == 0) core.fault("deadlock", "the queue is empty", "Call EnQue once before each DeQue.");
  const std::span waiting(queue.waiting, queue.queued);
  const auto match = std::find_if(waiting.begin(), waiting.end(), [&](std::uint16_t entry) {
    return wanted != nullptr && wanted->memory != Memory::kNone && table_of(core)[entry].tensor.begin == wanted->begin;
  });
  const std::uint16_t* place = match != waiting.end() ? &*match : waiting.data();
  const std::uint16_t entry = *place;
  leave_queue(queue, place);
  Buffer& buffer = table_of(core)[entry];
  // It may have been freed while it waited, by a queue that it does not belong to.
  if (buffer.state != State::kFree) change(core, buffer, State::kHeld);
  core.issue(Operation::kWaitFlag, emu::kFirstQueueFlag + entry);
  return buffer.tensor;
}

void free_tensor(Queue& queue, const LocalRef& tensor, Site site) {
  Core& core = Core::begin("FreeTensor", queue.route.consumer, site);
  const std::uint16_t entry = find_buffer(core, queue, tensor);
  Buffer& buffer = table_of(core)[entry];
  if (buffer.state == State::kFree && !core.repeats_warning("queue-misuse")) {
    core.warn("queue-misuse", "the tensor was freed already, at " + emu::line_name(buffer.changed_at, site),
              "Free each tensor once.");
  }
  const std::uint16_t* const end = queue.waiting + queue.queued;
  if (std::find(std::as_const(queue).waiting, end, entry) != end) {
    core.fault("queue-misuse",
               "the tensor is still in the queue: its flag is never awaited, and the queue never empties",
               "Call DeQue before using and freeing it.");
  }
  change(core, buffer, State::kFree);
  buffer.was_freed = true;
  core.issue(Operation::kSetFlag, emu::kFirstQueueFlag + entry);
}

bool has_idle_buffer(const Queue& queue) {
  const std::vector<Buffer>& table = table_of(Core::current());
  return std::any_of(queue.buffers, queue.buffers + queue.count,
                     [&](std::uint16_t entry) { return table[entry].state == State::kFree; });
}

}  // namespace cairn::sdk
