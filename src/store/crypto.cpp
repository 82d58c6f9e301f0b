#include "store/crypto.h"

#include <fmt/ranges.h>
#include <sodium.h>

#include <array>
#include <vector>

#include "base/error.h"

namespace cairn::store {
namespace {

const unsigned char* bytes_of(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

}  // namespace

std::string random_hex(std::size_t bytes) {
  if (sodium_init() < 0) throw InternalError("cannot start libsodium");
  std::vector<unsigned char> drawn(bytes);
  randombytes_buf(drawn.data(), drawn.size());
  return fmt::format("{:02x}", fmt::join(drawn, ""));
}

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
  crypto_hash_sha256(hash.data(), bytes_of(bytes), bytes.size());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

std::uint64_t derive_seed(std::string_view secret, std::string_view purpose) {
  crypto_auth_hmacsha256_state state;
  std::array<unsigned char, crypto_auth_hmacsha256_BYTES> hash{};
  crypto_auth_hmacsha256_init(&state, bytes_of(secret), secret.size());
  crypto_auth_hmacsha256_update(&state, bytes_of(purpose), purpose.size());
  crypto_auth_hmacsha256_final(&state, hash.data());
  std::uint64_t seed = 0;
  for (std::size_t at = 0; at < sizeof(seed); ++at) seed = seed << 8 | hash[at];
  return seed >> 1;
}

}  // namespace cairn::store
