// Content hashes for caches. Fast, not cryptographic.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace cairn {

/// 32 hexadecimal digits.
[[nodiscard]] std::string digest(std::string_view bytes);

/// Differs whenever the pieces do, however their bytes are divided between them.
[[nodiscard]] std::string digest_pieces(const std::vector<std::string>& pieces);

/// The digest of the file's content, or "" if it cannot be read.
[[nodiscard]] std::string digest_file(const fs::path& path);

}  // namespace cairn
