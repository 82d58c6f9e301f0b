#include "task/rules/chance.h"

#include <sodium.h>

#include <bit>
#include <numeric>

namespace cairn::task::rules {
namespace {

static_assert(std::endian::native == std::endian::little, "the cases would differ from those of other machines");

const unsigned char* bytes_of(const void* data) { return static_cast<const unsigned char*>(data); }

}  // namespace

Chance::Chance(std::string_view seed) {
  crypto_generichash(key_.data(), key_.size(), bytes_of(seed.data()), seed.size(), nullptr, 0);
}

Chance Chance::branch(std::initializer_list<std::uint64_t> words) const {
  Chance other;
  crypto_shorthash_siphashx24(other.key_.data(), bytes_of(words.begin()), words.size() * sizeof(std::uint64_t),
                              key_.data());
  return other;
}

std::uint64_t Chance::bits(std::uint64_t which) const {
  std::array<unsigned char, sizeof(std::uint64_t)> hash{};
  crypto_shorthash_siphash24(hash.data(), bytes_of(&which), sizeof(which), key_.data());
  return std::bit_cast<std::uint64_t>(hash);
}

double Chance::unit(std::uint64_t which) const { return static_cast<double>(bits(which) >> 11) * 0x1p-53; }

std::uint64_t Chance::below(std::uint64_t count, std::uint64_t which) const {
  __extension__ using Wide = unsigned __int128;
  return count == 0 ? bits(which) : static_cast<std::uint64_t>(Wide{bits(which)} * count >> 64);
}

std::vector<std::size_t> Chance::permutation(std::size_t count) const {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t left = count; left > 1; --left) std::swap(order[left - 1], order[below(left, left)]);
  return order;
}

}  // namespace cairn::task::rules
