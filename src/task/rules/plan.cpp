#include "task/rules/plan.h"

#include <cmath>

namespace cairn::task::rules {
namespace {

using enum ValueKind;

struct SizeClass {
  std::string_view name;
  int cases;
  double low;
  double high;
};

constexpr auto kSizeClasses =
    std::to_array<SizeClass>({{"small", 11, 0.01, 0.24}, {"medium", 7, 0.24, 0.6}, {"large", 2, 0.6, 1}});

/// These test the handling of special values, which a small case shows as well as a large one.
constexpr std::array kSpecialKinds = {kBoundary, kInfinite, kNan, kZero};
constexpr std::array kPlainKinds = {kOrdinary, kOrdinary,   kOrdinary,   kOrdinary,  kOrdinary, kOrdinary,
                                    kOrdinary, kOrdinary,   kSmall,      kSmall,     kWide,     kWide,
                                    kWide,     kAsymmetric, kAsymmetric, kAsymmetric};
constexpr std::size_t kAlignedCases = 6;

static_assert(kSpecialKinds.size() + kPlainKinds.size() == kRoundCases);

}  // namespace

std::vector<Slot> plan_round(const Chance& chance) {
  const std::vector<std::size_t> plain_kinds = chance.branch({0}).permutation(kPlainKinds.size());
  const std::vector<std::size_t> alignments = chance.branch({1}).permutation(kRoundCases);
  const std::vector<std::size_t> places = chance.branch({2}).permutation(kRoundCases);
  std::vector<Slot> slots(kRoundCases);
  std::size_t at = 0;
  for (const SizeClass& sizes : kSizeClasses) {
    for (int i = 0; i < sizes.cases; ++i, ++at) {
      const bool is_special = at < kSpecialKinds.size();
      slots[places[at]] = {std::lerp(sizes.low, sizes.high, (i + chance.unit(at)) / sizes.cases),
                           is_special ? kSpecialKinds.at(at) : kPlainKinds.at(plain_kinds[at - kSpecialKinds.size()]),
                           alignments[at] < kAlignedCases};
    }
  }
  return slots;
}

std::string_view size_class(double scale) {
  for (const SizeClass& sizes : kSizeClasses) {
    if (scale < sizes.high) return sizes.name;
  }
  return kSizeClasses.back().name;
}

}  // namespace cairn::task::rules
