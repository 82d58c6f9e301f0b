// Numbers, counts and lists as every report words them, and text made safe to show.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::report {

/// "-" where there is no value.
[[nodiscard]] std::string format_number(std::optional<double> value, int decimals);
/// To two decimals; "-" for 0, which stands for an unknown time.
[[nodiscard]] std::string format_time(double time_us);

/// Control characters other than line ends and tabs become '?', and bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string printable(std::string_view text);

/// "3/20".
[[nodiscard]] std::string fraction(std::size_t part, std::size_t whole);

/// "1 case", "2 cases".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural_ending = "s");

/// "a, b, c", and for a long list "a, b, c, d, e, f and 14 more".
[[nodiscard]] std::string join_some(std::vector<std::string> names);

/// "Exp case 7", "Exp cases 1, 2". A long list is cut short, as by join_some.
[[nodiscard]] std::string name_cases(std::string_view operator_name, const std::vector<std::int64_t>& ids);

}  // namespace cairn::report
