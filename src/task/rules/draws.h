// The functions of the rules' expressions that draw.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>

#include "task/rules/chance.h"
#include "task/rules/functions.h"

namespace cairn::task::rules {

enum class ValueKind : std::uint8_t { kOrdinary, kSmall, kWide, kAsymmetric, kBoundary, kInfinite, kNan, kZero };

/// In the order of ValueKind.
inline constexpr auto kKindNames =
    std::to_array<std::string_view>({"ordinary", "small", "wide", "asymmetric", "boundary", "infinite", "nan", "zero"});

[[nodiscard]] inline std::string_view kind_name(ValueKind kind) {
  return kKindNames.at(static_cast<std::size_t>(kind));
}

inline constexpr std::int64_t kAlignedRowBytes = 512;

/// At this growth every size has reached its upper bound.
inline constexpr double kFullGrowth = 10;

/// Each choice has a deck, so that over a run of cases its options come up equally often.
class Decks {
 public:
  using Key = std::array<std::uint64_t, 3>;  ///< The call's site, its occurrence in a case, and the deck's size.

  explicit Decks(Chance chance) : chance_(chance) {}

  [[nodiscard]] std::size_t top_card(const Key& deck) const;
  void turn(const Key& deck) { ++turned_[deck]; }

 private:
  Chance chance_;
  std::map<Key, std::uint64_t> turned_;
};

/// One try at a case. Equal tries that differ in `growth` draw the same choices, with other sizes.
struct Try {
  Chance chance;
  const Decks* decks = nullptr;  ///< Null: choices are free.
  ValueKind kind = ValueKind::kOrdinary;
  bool aligned = false;
  double growth = 0;

  std::map<int, std::uint64_t> calls;  ///< By site.
  std::set<Decks::Key> consulted;
};

/// One call of a drawing function.
class Draw {
 public:
  Draw(Try& attempt, int site);

  /// In [0, count): from a deck if `count` is small.
  [[nodiscard]] std::uint64_t pick(std::uint64_t count) const;

  Try& attempt;
  const std::uint64_t site;
  const std::uint64_t occurrence;
  const Chance chance;
};

[[nodiscard]] const std::map<std::string, Function<const Draw&>, std::less<>>& drawing_functions();

[[nodiscard]] bool is_prime(std::int64_t number);

}  // namespace cairn::task::rules
