// The UB buffers that a block's TPipe and pools have handed out.
#pragma once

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
};

struct BufferTable {
  std::vector<Buffer> buffers;
  std::uint32_t last_pool = 0;
  /// For each pair of pipes, a bit for each ID that AllocEventID has given out.
  std::array<std::uint8_t, kPipes * kPipes> taken_events{};

  void clear() {
    buffers.clear();
    taken_events = {};
  }

  /// The buffer that `tensor` was cut from, or null.
  [[nodiscard]] Buffer* find(const LocalRef& tensor) {
    for (Buffer& buffer : buffers) {
      if (buffer.pool != 0 && buffer.tensor.begin == tensor.begin && buffer.tensor.end == tensor.end) return &buffer;
    }
    return nullptr;
  }

  [[nodiscard]] const Buffer* holding(std::uint64_t address) const {
    for (const Buffer& buffer : buffers) {
      if (buffer.pool != 0 && address >= buffer.tensor.begin && address < buffer.tensor.end) return &buffer;
    }
    return nullptr;
  }
};

}  // namespace cairn::emu
