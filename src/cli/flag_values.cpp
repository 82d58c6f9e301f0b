#include "cli/flag_values.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "task/yaml_scalar.h"

namespace cairn::cli {
namespace {

constexpr std::int64_t kLongestRange = 10'000;
constexpr std::int64_t kHighestLevel = 999;

std::vector<std::int64_t> parse_range(std::string_view text, const auto& parse_bound) {
  const std::size_t dash = text.find('-', 1);
  const std::int64_t first = parse_bound(text.substr(0, dash));
  const std::int64_t last = dash == std::string_view::npos ? first : parse_bound(text.substr(dash + 1));
  if (last < first || last - first >= kLongestRange) {
    throw InputError(fmt::format("the range '{}' must rise, and hold at most {} numbers", text, kLongestRange));
  }
  std::vector<std::int64_t> numbers(last - first + 1, first);
  for (std::size_t at = 0; at < numbers.size(); ++at) numbers[at] += static_cast<std::int64_t>(at);
  return numbers;
}

}  // namespace

std::int64_t parse_count(std::string_view text, std::int64_t most) {
  const std::string_view digits = trim(text);
  std::int64_t count = 0;
  const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), count);
  if (error == std::errc() && stop == digits.end() && count >= 0 && count <= most) return count;
  throw InputError(fmt::format("expected a whole number from 0 to {}, found '{}'", most, text));
}

std::vector<std::int64_t> parse_ids(std::string_view text) {
  return parse_range(text, [](std::string_view id) { return parse_count(id); });
}

std::vector<std::int64_t> parse_levels(std::string_view text) {
  return parse_range(to_lower(text), [](std::string_view level) {
    level = trim(level);
    if (level.starts_with('l')) level.remove_prefix(level.starts_with("level") ? 5 : 1);
    return parse_count(level, kHighestLevel);
  });
}

std::uint64_t parse_bytes(std::string_view text) {
  const std::string lower = to_lower(trim(text));
  std::string_view rest = lower;
  const bool is_binary = rest.ends_with("ib");
  rest.remove_suffix(is_binary ? 2 : (rest.ends_with('b') ? 1 : 0));
  const std::size_t power = rest.empty() ? 0 : std::string_view("kmgtp").find(rest.back()) + 1;
  if (power > 0) rest.remove_suffix(1);
  const double bytes = std::ldexp(task::parse_float(trim(rest)).value_or(0), static_cast<int>(10 * power));
  if (bytes >= 1 && bytes < 0x1p63 && (power > 0 || !is_binary)) return static_cast<std::uint64_t>(bytes);
  throw InputError(fmt::format("expected a size such as 8GB or 1.5GiB, found '{}'", text));
}

}  // namespace cairn::cli
