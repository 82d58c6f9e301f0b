// The buffers that a block's TPipe and pools have handed out.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "emu/instruction.h"

namespace cairn::emu {

struct Buffer {
  enum class State : std::uint8_t {
    kFree,
    kHeld,     ///< By the kernel, after AllocTensor or DeQue.
    kQueued,   ///< Between EnQue and DeQue.
    kScratch,  ///< A TBuf's.
  };

  LocalRef tensor;
  std::uint32_t pool = 0;  ///< 0 once its pool is reset, when the entry may be used again.
  Site made_at;            ///< Its InitBuffer.
  State state = State::kFree;
  Site changed_at = Site();
  bool was_freed = false;  ///< Its flag is raised for the next AllocTensor.
  std::int32_t tag = 0;

  /// Whether `other` was cut from the same bytes.
  [[nodiscard]] bool is(const LocalRef& other) const {
    return tensor.memory == other.memory && tensor.begin == other.begin && tensor.end == other.end;
  }
};

struct BufferTable {
  std::vector<Buffer> buffers;
  std::uint32_t last_pool = 0;
  /// For each pair of pipes, a bit for each ID that AllocEventID has given out.
  std::array<std::uint8_t, kPipes * kPipes> taken_events{};
  /// The tensors that the kernel has taken pointers to, by the start of their buffer.
  std::vector<LocalRef> exposed;

  void expose(const LocalRef& tensor) {
    const auto place = std::ranges::lower_bound(exposed, tensor.begin, {}, &LocalRef::begin);
    if (place == exposed.end() || place->begin != tensor.begin) {
      exposed.insert(place, tensor);
    } else if (tensor.end >= place->end) {
      *place = tensor;
    }
  }

  /// The exposed tensor that a pointer to `address` belongs to, or else has strayed from. Null if there is none.
  [[nodiscard]] const LocalRef* exposed_at(std::int64_t address) const {
    if (exposed.empty()) return nullptr;
    const auto after =
        std::ranges::upper_bound(exposed, address, {}, [](const LocalRef& ref) -> std::int64_t { return ref.begin; });
    for (auto before = after; before != exposed.begin();) {
      if (address < (--before)->end) return &*before;
    }
    return after == exposed.begin() ? &*after : &after[-1];
  }

  void clear() {
    exposed.clear();
    buffers.clear();
    taken_events = {};
  }

  /// The buffer that `tensor` was cut from, or null.
  [[nodiscard]] Buffer* find(const LocalRef& tensor) {
    for (Buffer& buffer : buffers) {
      if (buffer.pool != 0 && buffer.is(tensor)) return &buffer;
    }
    return nullptr;
  }

  [[nodiscard]] const Buffer* holding(Memory memory, std::uint64_t address) const {
    for (const Buffer& buffer : buffers) {
      if (buffer.pool != 0 && buffer.tensor.memory == memory && address >= buffer.tensor.begin &&
          address < buffer.tensor.end)
        return &buffer;
    }
    return nullptr;
  }
};

}  // namespace cairn::emu
