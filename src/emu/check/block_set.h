// A set of the 32 B blocks of an on-chip buffer.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "emu/instruction.h"

namespace cairn::emu {

/// Calls `visit(begin, end)` for each run of bytes. Runs that touch or repeat are given as one.
template <class Visit>
void for_each_run(std::uint64_t address, const Footprint& footprint, const Visit& visit) {
  if (footprint.runs == 1 && footprint.groups == 1) return void(visit(address, address + footprint.run_bytes));
  Footprint shape = footprint;
  if (shape.run_stride_bytes <= shape.run_bytes) {
    shape.run_bytes += (shape.runs - 1) * shape.run_stride_bytes;
    shape.runs = 1;
  }
  if (shape.group_stride_bytes == 0 || (shape.runs == 1 && shape.group_stride_bytes <= shape.run_bytes)) {
    shape.run_bytes += (shape.groups - 1) * shape.group_stride_bytes;
    shape.groups = 1;
  }
  for (std::uint32_t group = 0; group < shape.groups; ++group, address += shape.group_stride_bytes) {
    for (std::uint64_t run = 0, at = address; run < shape.runs; ++run, at += shape.run_stride_bytes) {
      visit(at, at + shape.run_bytes);
    }
  }
}

/// A range of bytes [begin, end), never empty, stands for every block that it touches.
class BlockSet {
 public:
  explicit BlockSet(std::uint64_t buffer_bytes) : words_(buffer_bytes / kBlockBytes / 64 + 1) {}

  void fill(bool has_all) { std::ranges::fill(words_, has_all ? ~std::uint64_t{0} : 0); }

  void add(std::uint64_t begin, std::uint64_t end) {
    for_each_word(begin, end, [&](std::size_t word, std::uint64_t bits) { words_[word] |= bits; });
  }
  void remove(std::uint64_t begin, std::uint64_t end) {
    for_each_word(begin, end, [&](std::size_t word, std::uint64_t bits) { words_[word] &= ~bits; });
  }

  [[nodiscard]] bool meets(std::uint64_t begin, std::uint64_t end) const {
    std::uint64_t found = 0;
    for_each_word(begin, end, [&](std::size_t word, std::uint64_t bits) { found |= words_[word] & bits; });
    return found != 0;
  }

  [[nodiscard]] std::uint64_t count(std::uint64_t begin, std::uint64_t end) const {
    std::uint64_t found = 0;
    for_each_word(begin, end,
                  [&](std::size_t word, std::uint64_t bits) { found += std::popcount(words_[word] & bits); });
    return found;
  }

  /// Calls `visit(address)` with the start of each of the range's blocks that is in the set.
  template <class Visit>
  void for_each(std::uint64_t begin, std::uint64_t end, const Visit& visit) const {
    for_each_word(begin, end, [&](std::size_t word, std::uint64_t bits) {
      for (bits &= words_[word]; bits != 0; bits &= bits - 1) visit((word * 64 + std::countr_zero(bits)) * kBlockBytes);
    });
  }

 private:
  template <class Work>
  static void for_each_word(std::uint64_t begin, std::uint64_t end, const Work& work) {
    const std::uint64_t first = begin / kBlockBytes;
    const std::uint64_t last = (end - 1) / kBlockBytes;
    std::uint64_t bits = ~std::uint64_t{0} << first % 64;
    for (std::size_t word = first / 64; word < last / 64; ++word, bits = ~std::uint64_t{0}) work(word, bits);
    work(last / 64, bits & ~std::uint64_t{0} >> (63 - last % 64));
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace cairn::emu
