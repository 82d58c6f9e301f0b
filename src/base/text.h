// Small string helpers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

[[nodiscard]] std::string_view first_line(std::string_view text);
[[nodiscard]] std::string last_lines(std::string_view text, std::size_t count);

/// The pieces between separators, empty ones included.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// "512 B", "1.5 KiB", "2.3 GiB".
[[nodiscard]] std::string format_bytes(std::uint64_t bytes);

/// The name that `typed` most likely meant, if one is close. Ignores letter case and underscores.
[[nodiscard]] std::optional<std::string> closest_name(std::string_view typed, const std::vector<std::string>& names);

/// The end of an error about an unknown name: "Did you mean X?", or else the list of choices.
[[nodiscard]] std::string suggest_name(std::string_view typed, const std::vector<std::string>& names);

}  // namespace cairn
