#include "base/digest.h"

#include <fmt/core.h>
#include <xxhash.h>

#include "base/error.h"

namespace cairn {

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_pieces(const std::vector<std::string>& pieces) {
  std::string framed;
  for (const std::string& piece : pieces) framed += fmt::format("{}:{}", piece.size(), piece);
  return digest(framed);
}

std::string digest_file(const fs::path& path) {
  try {
    return digest(read_file(path, 4 * kGiB));
  } catch (const InputError&) {
    return "";
  }
}

}  // namespace cairn
