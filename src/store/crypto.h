// Random names and secrets, and hashes that an adversary cannot steer. All text is hexadecimal.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cairn::store {

[[nodiscard]] std::string random_hex(std::size_t bytes);
[[nodiscard]] std::string sha256(std::string_view bytes);

/// 63 bits that tell nothing of `secret`, nor of what another `purpose` gives.
[[nodiscard]] std::uint64_t derive_seed(std::string_view secret, std::string_view purpose);

}  // namespace cairn::store
