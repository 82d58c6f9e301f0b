#include "report/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace cairn::report {

std::string format_number(std::optional<double> value, int decimals) {
  return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

std::string format_time(double time_us) { return time_us > 0 ? format_number(time_us, 2) : "-"; }

std::string printable(std::string_view text) {
  std::string clean;
  for (const unsigned char c : Json::parse(dump_json(text)).get<std::string>()) {
    // U+0080 to U+009F are controls too. A terminal takes U+009B for ESC [.
    const bool ends_control = clean.ends_with('\xC2') && c < 0xA0;
    if (ends_control) clean.pop_back();
    clean += ends_control || (c < ' ' && c != '\n' && c != '\t') || c == 0x7F ? '?' : static_cast<char>(c);
  }
  return clean;
}

std::string fraction(std::size_t part, std::size_t whole) { return fmt::format("{}/{}", part, whole); }

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural_ending) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural_ending);
}

std::string join_some(std::vector<std::string> names) {
  constexpr std::size_t kMostNamed = 6;
  const std::size_t count = names.size();
  if (count <= kMostNamed + 1) return join(names, ", ");
  names.resize(kMostNamed);
  return fmt::format("{} and {} more", join(names, ", "), count - kMostNamed);
}

std::string name_cases(std::string_view operator_name, const std::vector<std::int64_t>& ids) {
  std::vector<std::string> names(ids.size());
  std::ranges::transform(ids, names.begin(), [](std::int64_t id) { return std::to_string(id); });
  return fmt::format("{} case{} {}", operator_name, ids.size() == 1 ? "" : "s", join_some(std::move(names)));
}

}  // namespace cairn::report
