#include "task/rules/draws.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace cairn::task::rules {
namespace {

using Cause = Fault::Cause;
using List = Value::List;

constexpr std::uint64_t kLargestDeck = 24;
constexpr double kLongestAxis = 3e8;
constexpr double kPrimeShare = 0.7;
constexpr std::int64_t kLargestPrimeSought = std::int64_t{1} << 31;

void require_order(double low, double high) {
  if (!(low <= high)) throw Fault(Cause::kDomain, fmt::format("no value lies between {} and {}", low, high));
  if (std::isinf(low) || std::isinf(high)) throw Fault(Cause::kTooLarge, "the bounds of a draw must be finite");
}

/// The point at `share` of the way from `low` to `high`, on a logarithmic scale.
double between(double low, double high, double share) {
  require_order(low, high);
  if (low <= 0) throw Fault(Cause::kDomain, fmt::format("the lower bound must be positive, not {}", low));
  return low * std::pow(high / low, share);
}

std::int64_t bound_of(const Value& value, double (*inward)(double)) {
  return value.is_integer() ? value.integer() : whole(inward(value.number()));
}

Value integer(const Draw& draw, const List& bounds) {
  const std::int64_t low = bound_of(bounds[0], std::ceil);
  const std::int64_t high = bound_of(bounds[1], std::floor);
  if (low > high) throw Fault(Cause::kDomain, fmt::format("no integer lies between {} and {}", low, high));
  const auto first = static_cast<std::uint64_t>(low);
  return static_cast<std::int64_t>(first + draw.pick(static_cast<std::uint64_t>(high) - first + 1));
}

Value log_integer(const Draw& draw, const List& bounds) {
  const double low = std::ceil(bounds[0].number());
  const double high = std::floor(bounds[1].number());
  require_order(low, high);
  return whole(std::min(std::floor(between(low, high + 1, draw.chance.unit())), high));
}

Value uniform(const Draw& draw, const List& bounds) {
  const double low = bounds[0].number();
  const double high = bounds[1].number();
  require_order(low, high);
  return std::clamp(to_digits(std::lerp(low, high, draw.chance.unit()), 3), low, high);
}

Value log_uniform(const Draw& draw, const List& bounds) {
  const double low = bounds[0].number();
  const double high = bounds[1].number();
  const double drawn = between(low, high, draw.chance.unit());
  return std::clamp(to_digits(drawn, 3), low, high);
}

/// The multiples of `step` from `low` to `high`, and a point among them.
struct Extent {
  double low;
  double high;
  std::int64_t step;
  double wanted;

  Extent(const Chance& chance, double growth, double least, double most, std::int64_t multiple)
      : low(least), high(most), step(multiple) {
    const double rate = std::lerp(1 / kFullGrowth, 1, chance.unit());
    wanted = between(low, high, std::min(1.0, rate * growth));
    if (step < 1 || step > kLargestPrimeSought || !has_multiple_of(step)) {
      throw Fault(Cause::kDomain, fmt::format("no multiple of {} lies between {} and {}", step, low, high));
    }
  }

  [[nodiscard]] bool has_multiple_of(double unit) const { return std::ceil(low / unit) * unit <= high; }

  [[nodiscard]] std::int64_t nearest_multiple_of(double unit) const {
    return whole(std::clamp(std::round(wanted / unit), std::ceil(low / unit), std::floor(high / unit)) * unit);
  }
};

std::int64_t row_size(const Try& attempt, const Chance& chance, DType dtype, const Extent& extent) {
  const std::int64_t aligned_step = std::lcm(extent.step, kAlignedRowBytes / std::int64_t(element_bytes(dtype)));
  if (attempt.aligned && extent.has_multiple_of(aligned_step)) return extent.nearest_multiple_of(aligned_step);
  const std::int64_t nearest = extent.nearest_multiple_of(extent.step);
  if (attempt.aligned || aligned_step == extent.step || nearest > kLargestPrimeSought) return nearest;

  // Gaps between primes below 2^31 are shorter than 300.
  const bool wants_prime = chance.unit(1) < kPrimeShare;
  for (std::int64_t tried = 0; tried < 600; ++tried) {
    const std::int64_t size = nearest + (tried % 2 == 0 ? tried / 2 : -(tried + 1) / 2) * extent.step;
    if (size < extent.low || size > extent.high || size % aligned_step == 0) continue;
    if (!wants_prime || is_prime(size / extent.step)) return size;
  }
  return nearest;
}

Value size(const Draw& draw, const List& given) {
  const Extent extent(draw.chance, draw.attempt.growth, given[0].number(), given[1].number(),
                      given.size() > 2 ? given[2].integer() : 1);
  return extent.nearest_multiple_of(extent.step);
}

Value row(const Draw& draw, const List& given) {
  const Extent extent(draw.chance, draw.attempt.growth, given[1].number(), given[2].number(),
                      given.size() > 3 ? given[3].integer() : 1);
  return row_size(draw.attempt, draw.chance, dtype_of(given[0]), extent);
}

std::size_t list_length(const Value& count, std::size_t most) {
  if (count.integer() < 0) throw Fault(Cause::kDomain, fmt::format("a list of {} values", count.integer()));
  if (count.number() > most) throw Fault(Cause::kTooLarge, fmt::format("a list of more than {} values", most));
  return count.integer();
}

Value shape(const Draw& draw, const List& given) {
  const std::size_t rank = list_length(given[0], 32);
  List sizes;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    const Chance chance = draw.chance.branch({axis});
    const bool is_row = axis + 1 == rank;
    const Extent extent(chance, draw.attempt.growth, is_row ? 2 : 1, kLongestAxis, 1);
    sizes.emplace_back(is_row ? row_size(draw.attempt, chance, dtype_of(given[1]), extent)
                              : extent.nearest_multiple_of(1));
  }
  return sizes;
}

Value permutation(const Draw& draw, const List& given) {
  List order;
  for (const std::size_t at : draw.chance.permutation(list_length(given[0], kMostListValues))) {
    order.emplace_back(static_cast<std::int64_t>(at));
  }
  return order;
}

Value partition(const Draw& draw, const List& given) {
  const std::size_t parts = list_length(given[1], kMostListValues);
  const Value least = given.size() > 2 ? given[2] : Value(std::int64_t{0});
  const std::int64_t spare = apply_operator("-", given[0], apply_operator("*", given[1], least)).integer();
  if (parts == 0 || spare < 0) {
    throw Fault(Cause::kDomain, fmt::format("{} has no {} parts of {} or more", given[0].text(), parts, least.text()));
  }
  std::vector<std::int64_t> cuts = {0, spare};
  for (std::size_t i = 1; i < parts; ++i) cuts.push_back(draw.chance.below(static_cast<std::uint64_t>(spare) + 1, i));
  std::ranges::sort(cuts);
  List sizes;
  for (std::size_t i = 0; i < parts; ++i) sizes.push_back(apply_operator("+", least, cuts[i + 1] - cuts[i]));
  return sizes;
}

List float_range(const Draw& draw) {
  const auto one_of = [&](std::initializer_list<List> ranges) { return ranges.begin()[draw.pick(ranges.size())]; };
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  switch (draw.attempt.kind) {
    case ValueKind::kSmall:
      return one_of({{-0.1, 0.1}, {-0.01, 0.01}, {-0.001, 0.001}});
    case ValueKind::kWide:
      return one_of({{-10.0, 10.0}, {-30.0, 30.0}, {-100.0, 100.0}, {-1000.0, 1000.0}});
    case ValueKind::kAsymmetric:
      return one_of({{-1.0, 8.0}, {-5.0, 2.0}, {0.25, 4.0}, {-3.0, -0.5}});
    case ValueKind::kInfinite:
      return {-kInfinity, kInfinity};
    case ValueKind::kNan:
      return {std::nan(""), std::nan("")};
    default:
      return one_of({{-1.0, 1.0}, {-2.0, 2.0}, {-3.0, 3.0}});
  }
}

List integer_range(ValueKind kind, DType dtype) {
  const auto cut = [&](std::int64_t low, std::int64_t high) {
    return List{std::max(low, smallest_of(dtype).integer()), std::min(high, largest_of(dtype).integer())};
  };
  if (kind == ValueKind::kSmall) return cut(-3, 3);
  if (kind == ValueKind::kWide) return cut(-30'000, 30'000);
  return kind == ValueKind::kAsymmetric ? cut(-20, 1000) : cut(-100, 100);
}

Value standard_range(const Draw& draw, const List& given) {
  const DType dtype = dtype_of(given[0]);
  if (draw.attempt.kind == ValueKind::kZero) return List{std::int64_t{0}, std::int64_t{0}};
  if (draw.attempt.kind == ValueKind::kBoundary) return List{smallest_of(dtype), largest_of(dtype)};
  return is_floating(dtype) ? float_range(draw) : integer_range(draw.attempt.kind, dtype);
}

}  // namespace

std::size_t Decks::top_card(const Key& deck) const {
  const auto found = turned_.find(deck);
  const std::uint64_t turned = found == turned_.end() ? 0 : found->second;
  const auto [site, occurrence, size] = deck;
  return chance_.branch({site, occurrence, size, turned / size}).permutation(size)[turned % size];
}

Draw::Draw(Try& of, int call_site)
    : attempt(of), site(call_site), occurrence(of.calls[call_site]++), chance(of.chance.branch({site, occurrence})) {}

std::uint64_t Draw::pick(std::uint64_t count) const {
  if (count == 0 || count > kLargestDeck) return chance.below(count);
  const Decks::Key deck = {site, occurrence, count};
  attempt.consulted.insert(deck);
  return attempt.decks != nullptr ? attempt.decks->top_card(deck) : chance.below(count);
}

const std::map<std::string, Function<const Draw&>, std::less<>>& drawing_functions() {
  static const std::map<std::string, Function<const Draw&>, std::less<>> kFunctions = {
      {"one_of", {1, kMostListValues, [](const Draw& draw, const List& a) { return a[draw.pick(a.size())]; }}},
      {"integer", {2, 2, integer}},
      {"log_integer", {2, 2, log_integer}},
      {"uniform", {2, 2, uniform}},
      {"log_uniform", {2, 2, log_uniform}},
      {"size", {2, 3, size}},
      {"row", {3, 4, row}},
      {"shape", {2, 2, shape}},
      {"permutation", {1, 1, permutation}},
      {"partition", {2, 3, partition}},
      {"standard_range", {1, 1, standard_range}},
  };
  return kFunctions;
}

bool is_prime(std::int64_t number) {
  if (number < 4 || number % 2 == 0) return number == 2 || number == 3;
  for (std::int64_t divisor = 3; divisor <= number / divisor; divisor += 2) {
    if (number % divisor == 0) return false;
  }
  return true;
}

}  // namespace cairn::task::rules
