// Which bits of a core's own memories are undefined: never written, or computed from such bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "emu/check/block_set.h"
#include "emu/check/calls.h"

namespace cairn::emu {

/// Ranges are bytes [begin, end), not empty, in the flat range. The usual case, in which all is defined, costs a bit a
/// block.
class LocalShadow {
 public:
  explicit LocalShadow(std::uint64_t local_bytes);

  /// Makes everything undefined.
  void start_block();

  /// True if no block of the range has an undefined bit.
  [[nodiscard]] bool is_clear(std::uint64_t begin, std::uint64_t end) const { return !suspect_.meets(begin, end); }
  [[nodiscard]] bool has_undefined(std::uint64_t begin, std::uint64_t end) {
    return suspect_.meets(begin, end) && gravest_origin(begin, end).has_value();
  }
  /// Of the range's undefined bytes, if it has any.
  [[nodiscard]] std::optional<Origin> gravest_origin(std::uint64_t begin, std::uint64_t end);

  /// How many of the range's blocks have an undefined bit.
  [[nodiscard]] std::uint64_t count_blocks(std::uint64_t begin, std::uint64_t end) const {
    return suspect_.count(begin, end);
  }

  [[nodiscard]] const BlockSet& suspect_blocks() const { return suspect_; }

  void define(std::uint64_t begin, std::uint64_t end) {
    if (suspect_.meets(begin, end)) fill(begin, end, std::byte{0}, {});
  }
  void spoil(std::uint64_t begin, std::uint64_t end, Origin origin) { fill(begin, end, std::byte{0xFF}, origin); }

  /// Calls `visit(begin, end, origin)` for the undefined bytes, in pieces of at most a block.
  template <class Visit>
  void for_each_undefined(std::uint64_t begin, std::uint64_t end, const Visit& visit) {
    const std::byte* const shadow = bits(end);
    suspect_.for_each(begin, end, [&](std::uint64_t block) {
      const std::uint64_t stop = std::min(end, block + kBlockBytes);
      for (std::uint64_t at = std::max(begin, block); at < stop; ++at) {
        const std::uint64_t first = at;
        while (at < stop && shadow[at] != std::byte{0}) ++at;
        if (at > first) visit(first, at, origins_[block / kBlockBytes]);
      }
    });
  }

  /// The shadow, laid out as the flat range is, with a 1 for each undefined bit. It is valid up to a repeat past `end`.
  /// Whoever changes it calls `refresh` for those bytes.
  [[nodiscard]] std::byte* bits(std::uint64_t end);
  void refresh(std::uint64_t begin, std::uint64_t end, Origin origin);

 private:
  void fill(std::uint64_t begin, std::uint64_t end, std::byte value, Origin origin);

  std::uint64_t capacity_;
  BlockSet suspect_;  ///< The blocks with an undefined bit.
  std::unique_ptr<std::byte[]> bits_;
  std::vector<Origin> origins_;  ///< By block. Like `bits_`, it is brought up to date only as far as it is needed.
  std::uint64_t ready_bytes_ = 0;
};

}  // namespace cairn::emu
