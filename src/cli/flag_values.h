// The values of flags, as people type them. Each function throws InputError for text that it cannot read.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

namespace cairn::cli {

/// A whole number from 0 to `most`. It is decimal, whatever zeros lead it.
[[nodiscard]] std::int64_t parse_count(std::string_view text,
                                       std::int64_t most = std::numeric_limits<std::int64_t>::max());

/// "7", or a range such as "5-8".
[[nodiscard]] std::vector<std::int64_t> parse_ids(std::string_view text);

/// The same, where a number may also be written as L2 or level2.
[[nodiscard]] std::vector<std::int64_t> parse_levels(std::string_view text);

/// "8GB", "1.5 GiB", "512m" or a number of bytes. Every unit is a power of 1024.
[[nodiscard]] std::uint64_t parse_bytes(std::string_view text);

}  // namespace cairn::cli
