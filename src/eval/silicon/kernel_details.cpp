#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/files.h"
#include "base/text.h"
#include "eval/silicon/profile.h"
#include "task/csv.h"

namespace cairn::eval::silicon {
namespace {

using Row = std::vector<task::YamlNode>;

constexpr const char* kFile = "kernel_details.csv";

/// A kernel of the vendor's library is named after the call that launched it, as in "aclnnInplaceCopy_CastAiCore_Cast".
constexpr auto kBuiltInCalls = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"aclnnInplaceCopy_", "aten::copy_"},
    {"aclnnCast_", "aten::copy_"},
    {"aclnnInplaceFillScalar_", "aten::fill_"},
    {"aclnnInplaceFillTensor_", "aten::fill_"},
    {"aclnnInplaceOne_", "aten::fill_"},
    {"aclnnInplaceZero_", "aten::zero_"},
});

std::string operator_of(std::string_view kernel) {
  for (const auto& [start, name] : kBuiltInCalls) {
    if (kernel.starts_with(start)) return std::string(name);
  }
  return "";
}

template <class Number>
std::optional<Number> to_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// A start counts from 1970, and a double would lose its nanoseconds.
struct Microseconds {
  std::int64_t whole = 0;
  double fraction = 0;
};

Microseconds time_in(const task::YamlNode& cell) {
  const std::string_view text = trim(cell.text);  // A tab follows a start, to keep spreadsheets from rounding it.
  const std::optional<double> value = to_number<double>(text);
  if (!value || !(*value >= 0 && *value < 1e18))
    cell.fail(fmt::format("expected microseconds, found '{:.40}'", cell.text));
  const std::size_t point = std::min(text.find('.'), text.size());
  const auto whole = to_number<std::int64_t>(text.substr(0, point));
  if (!whole || text.find_first_of("eE") != std::string_view::npos)
    return {static_cast<std::int64_t>(*value), *value - std::floor(*value)};
  return {*whole, to_number<double>(text.substr(point)).value_or(0)};
}

std::optional<std::size_t> find_column(const Row& header, std::string_view title) {
  const auto found = std::ranges::find(header, title, &task::YamlNode::text);
  return found != header.end() ? std::optional<std::size_t>(found - header.begin()) : std::nullopt;
}

std::size_t require_column(const Row& header, std::string_view title) {
  if (const auto column = find_column(header, title)) return *column;
  header.front().fail(fmt::format("there is no column '{}'", title));
}

}  // namespace

Profile read_kernel_details(std::string_view text) try {
  const std::string clean = decode_text(kFile, std::string(text));
  task::CsvReader reader(clean, ',', {.file = std::make_shared<const std::string>(kFile)});
  const Row header = reader.read_row();
  const std::size_t name = require_column(header, "Name");
  const std::size_t start = require_column(header, "Start Time(us)");
  const std::size_t duration = require_column(header, "Duration(us)");
  const std::optional<std::size_t> stream = find_column(header, "Stream ID");

  std::vector<Activity> activities;
  std::optional<std::int64_t> origin_us;
  while (!reader.at_end()) {
    const Row row = reader.read_row();
    if (row.size() == 1 && row.front().text.empty()) continue;
    if (row.size() != header.size())
      row.front().fail(fmt::format("this row has {} cells, and the header {}", row.size(), header.size()));
    const Microseconds started = time_in(row[start]);
    const Microseconds lasted = time_in(row[duration]);
    if (!origin_us) origin_us = started.whole;
    activities.push_back({.signature = {row[name].text, operator_of(row[name].text)},
                          .start_us = static_cast<double>(started.whole - *origin_us) + started.fraction,
                          .duration_us = static_cast<double>(lasted.whole) + lasted.fraction,
                          .stream = stream ? to_number<std::int64_t>(row[*stream].text).value_or(0) : 0});
  }
  return in_order(std::move(activities));
} catch (const InputError& error) {
  throw ProfileError(error.what());
}

}  // namespace cairn::eval::silicon
