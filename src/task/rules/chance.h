// Random numbers that are looked up by their purpose and not taken in turn, so that one draw never shifts another.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

namespace cairn::task::rules {

/// A keyed hash: its numbers do not give away the seed.
class Chance {
 public:
  explicit Chance(std::string_view seed);

  /// Another source, independent of this one and of those for other `words`.
  [[nodiscard]] Chance branch(std::initializer_list<std::uint64_t> words) const;

  [[nodiscard]] std::uint64_t bits(std::uint64_t which = 0) const;
  /// In [0, 1).
  [[nodiscard]] double unit(std::uint64_t which = 0) const;
  /// In [0, count). A count of 0 stands for 2^64.
  [[nodiscard]] std::uint64_t below(std::uint64_t count, std::uint64_t which = 0) const;
  [[nodiscard]] std::vector<std::size_t> permutation(std::size_t count) const;

 private:
  Chance() = default;

  std::array<unsigned char, 16> key_{};
};

}  // namespace cairn::task::rules
