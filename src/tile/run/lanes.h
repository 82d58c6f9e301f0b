// The host memory behind tiles. Every float is held as a float32, an integer of up to 32 bits in 32, and the rest
// in 64.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "tile/type.h"

namespace cairn::tile {

/// Loops take whole chunks, so every buffer has room for the rest of its last one.
inline constexpr std::size_t kChunkLanes = 16;

[[nodiscard]] inline std::size_t lane_bytes(const Type& type) {
  return type.is_pointer || type.element == DType::kInt64 || type.element == DType::kUInt64 ? 8 : 4;
}

/// A shared handle to a buffer, for one thread at a time. Only its maker writes to it.
class Lanes {
 public:
  Lanes() = default;
  Lanes(const Lanes& other) : block_(other.block_) {
    if (block_ != nullptr) ++block_->users;
  }
  Lanes(Lanes&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Lanes& operator=(Lanes other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Lanes() {
    if (block_ != nullptr && --block_->users == 0) block_->next_free = std::exchange(*block_->free_list, block_);
  }

  explicit operator bool() const { return block_ != nullptr; }
  template <class T = std::byte>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(block_ + 1);
  }

 private:
  friend class LanePool;

  /// The lanes follow it.
  struct alignas(64) Block {
    std::uint32_t users;
    Block* next_free;
    Block** free_list;
  };

  explicit Lanes(Block* block) : block_(block) {}

  Block* block_ = nullptr;
};

/// Hands out the buffer that was freed last, which is still in the host's cache. It must outlive the handles.
class LanePool {
 public:
  LanePool() = default;
  LanePool(const LanePool&) = delete;
  LanePool& operator=(const LanePool&) = delete;

  [[nodiscard]] Lanes take(std::size_t count, std::size_t bytes_each) {
    const std::size_t blocks = (count + kChunkLanes - 1) / kChunkLanes * kChunkLanes * bytes_each / sizeof(Block);
    const int size_class = std::bit_width(blocks - (blocks > 0 ? 1 : 0));
    Block*& first = free_lists_[size_class];
    if (first == nullptr) {
      first = blocks_.emplace_back(std::make_unique_for_overwrite<Block[]>(1 + (std::size_t{1} << size_class))).get();
      *first = {0, nullptr, &first};
    }
    first->users = 1;
    return Lanes(std::exchange(first, first->next_free));
  }
  [[nodiscard]] Lanes take(const Type& type) { return take(count_elements(type.shape), lane_bytes(type)); }

 private:
  using Block = Lanes::Block;

  std::array<Block*, 48> free_lists_{};
  std::vector<std::unique_ptr<Block[]>> blocks_;
};

}  // namespace cairn::tile
