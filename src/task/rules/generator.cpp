#include "task/rules/generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "task/rules/draft.h"
#include "task/rules/plan.h"
#include "task/task_files.h"

namespace cairn::task::rules {
namespace {

// A slot's wishes are given up one at a time, as tries fail: a size near its own, the decks' choices, its rows, and
// last any aim at its size.
constexpr std::uint64_t kTriesForSize = 16;
constexpr std::uint64_t kTriesWithDecks = 32;
constexpr std::uint64_t kTriesForRows = 300;
constexpr std::uint64_t kTriesForScale = 320;
constexpr std::uint64_t kMostTries = 400;

constexpr double kNearTarget = 1.3;
constexpr int kBisections = 20;
constexpr double kLeastTwinShare = 1.0 / 25;
constexpr double kMostTwinShare = 1.0 / 8;

class Generator {
 public:
  Generator(const Task& task, const Rules& rules, std::string_view seed, bool with_twins)
      : task_(task),
        rules_(rules),
        chance_(fmt::format("{} {}", task.schema.function, seed)),
        decks_(chance_.branch({kDecks})),
        with_twins_(with_twins) {}

  [[nodiscard]] std::vector<Slot> round(std::uint64_t number) const {
    std::vector<Slot> slots = plan_round(chance_.branch({kPlan, number}));
    for (Slot& slot : slots) slot.kind = rules_.kinds.contains(slot.kind) ? slot.kind : ValueKind::kOrdinary;
    return slots;
  }

  void avoid(const Case& other) { taken_.insert(case_signature(other, /*with_ranges=*/false)); }

  GeneratedCase draw(const Slot& slot, std::int64_t id, bool is_hidden) {
    steps_left_ = kMostSteps;
    const Chance of_case = chance_.branch({kCases, drawn_++});
    std::map<std::string, int> refusals;
    for (std::uint64_t tried = 0; tried < kMostTries; ++tried) {
      const Try attempt{of_case.branch({tried}), tried < kTriesWithDecks ? &decks_ : nullptr, slot.kind, slot.aligned};
      try {
        return draw_once(slot, attempt, tried,
                         {.id = id,
                          .is_hidden = is_hidden,
                          .seed_offset = is_hidden ? static_cast<std::uint32_t>(of_case.bits() >> 33) : 0});
      } catch (const Refusal& refusal) {
        ++refusals[refusal.reason];
      }
    }
    const auto commonest = std::ranges::max_element(refusals, {}, [](const auto& entry) { return entry.second; });
    throw InputError(fmt::format("{} ({} of {} draws for a {} case with {} values, and none was valid)",
                                 commonest->first, commonest->second, kMostTries, size_class(slot.scale),
                                 kind_name(slot.kind)));
  }

 private:
  enum Purpose : std::uint8_t { kPlan, kDecks, kCases };

  struct Identity {
    std::int64_t id;
    bool is_hidden;
    std::uint32_t seed_offset;
  };

  /// The growth at which the try comes nearest to `target` elements, within the budget and within [least, most].
  double fit_growth(Try attempt, double target, double least, double most) {
    struct Point {
      double growth;
      double count;  ///< 0 if there is no draft.
    };
    Point under{0, 0};
    Point over{kFullGrowth, 0};
    for (int step = 0; step < kBisections; ++step) {
      attempt.growth = (under.growth + over.growth) / 2;
      try {
        const double count = Draft(rules_, attempt, steps_left_).count();
        (count <= target ? under : over) = {attempt.growth, count};
      } catch (const Refusal& refusal) {
        (refusal.is_too_large ? over : under) = {attempt.growth, 0};
      }
    }
    const bool over_is_nearer = under.count < least || over.count * under.count < target * target;
    return over.count > 0 && over.count <= most && over_is_nearer ? over.growth : under.growth;
  }

  GeneratedCase draw_once(const Slot& slot, Try attempt, std::uint64_t tried, const Identity& identity) {
    const double least = rules_.least_elements;
    const double most = rules_.most_elements;
    const double target = least * std::pow(most / least, tried < kTriesForScale ? slot.scale : attempt.chance.unit(1));
    attempt.growth = fit_growth(attempt, target, least, most);
    Draft draft(rules_, attempt, steps_left_);
    const bool is_near = draft.count() <= target * kNearTarget && draft.count() >= target / kNearTarget;
    if (!(draft.count() >= least && draft.count() <= most) || (!is_near && tried < kTriesForSize)) {
      throw Refusal{fmt::format("{}: the sizes do not come to {:g} to {:g} elements", rules_.file, least, most)};
    }
    if (!slot.aligned && draft.first_row().second % kAlignedRowBytes == 0 && tried < kTriesForRows) {
      throw Refusal{rules_.file + ": the first input's rows are aligned"};
    }
    const double scale = most > least ? std::log(draft.count() / least) / std::log(most / least) : 0;
    GeneratedCase result{.text = entry(draft, identity.id, size_class(scale))};
    result.full = read_entry(result.text, identity);
    if (!taken_.insert(case_signature(result.full, /*with_ranges=*/false)).second) {
      throw Refusal{rules_.file + ": the rules allow too few different cases"};
    }
    if (with_twins_) {
      result.small_text = twin_entry(attempt, draft.count(), identity.id).value_or(result.text);
      result.full.small = std::make_shared<const Case>(read_entry(result.small_text, identity));
    }
    // A card that suits no case must not block its deck for good, and one that failed here deserves another chance.
    for (const Decks::Key& deck : draft.attempt().consulted) {
      if (attempt.decks != nullptr || attempt.chance.branch({deck[0], deck[1], deck[2]}).below(2) == 0)
        decks_.turn(deck);
    }
    return result;
  }

  /// The same try at the least size that is valid, from the twins' target upward.
  std::optional<std::string> twin_entry(Try attempt, double full_count, std::int64_t id) {
    steps_left_ = kMostSteps;
    double target = rules_.least_elements * std::lerp(kLeastTwinShare, kMostTwinShare, attempt.chance.unit());
    while (target < full_count) {
      attempt.growth = fit_growth(attempt, target, 1, full_count);
      try {
        Draft draft(rules_, attempt, steps_left_);
        return entry(draft, id, "small twin");
      } catch (const Refusal&) {
        target *= 1.2;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string entry(Draft& draft, std::int64_t id, std::string_view size) const {
    const auto [row, row_bytes] = draft.first_row();
    const char* rows = row_bytes % kAlignedRowBytes == 0 ? "aligned" : (is_prime(row) ? "prime" : "unaligned");
    return fmt::format("- operator: {}\n  case_id: {}\n{}  note: {}, {} values, {} rows\n", dump_json(task_.name), id,
                       draft.finish(), size, kind_name(draft.attempt().kind), rows);
  }

  /// Generated cases go through the reader of written ones, so the two cannot come to differ.
  [[nodiscard]] Case read_entry(const std::string& text, const Identity& identity) const {
    try {
      Case result = read_cases(parse_yaml("cases:\n" + text, "case"), task_).front();
      result.is_hidden = identity.is_hidden;
      result.seed_offset = identity.seed_offset;
      return result;
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}: the rules gave an invalid {}\ncases:\n{:.2000}", rules_.file, error.what(), text));
    }
  }

  const Task& task_;
  const Rules& rules_;
  Chance chance_;
  Decks decks_;
  bool with_twins_;
  std::set<std::string> taken_;
  std::uint64_t drawn_ = 0;
  std::int64_t steps_left_ = 0;
};

}  // namespace

std::vector<GeneratedCase> public_cases(const Task& task, const Rules& rules, bool with_twins) {
  Generator generator(task, rules, "public", with_twins);
  std::vector<Slot> slots = generator.round(0);
  // Whoever starts with the first cases meets plain values at a small size.
  std::ranges::sort(slots, {}, [](const Slot& slot) {
    const bool is_small = size_class(slot.scale) == size_class(0);
    return std::tuple(!is_small, is_small ? slot.kind : ValueKind::kOrdinary, slot.scale);
  });
  std::vector<GeneratedCase> cases;
  cases.reserve(slots.size());
  for (const Slot& slot : slots) cases.push_back(generator.draw(slot, std::ssize(cases) + 1, /*is_hidden=*/false));
  return cases;
}

std::vector<GeneratedCase> hidden_cases(const Task& task, const Rules& rules, int count, std::uint64_t seed,
                                        bool with_twins) {
  Generator generator(task, rules, fmt::format("hidden {}", seed), with_twins);
  std::int64_t last_id = 0;
  for (const Case& listed : task.cases) {
    generator.avoid(listed);
    last_id = std::max(last_id, listed.id);
  }
  if (last_id > std::numeric_limits<std::int64_t>::max() - count) {
    throw InputError(fmt::format("{}: no case ids are left after {}", task.folder.string(), last_id));
  }
  std::vector<GeneratedCase> cases;
  cases.reserve(count);
  for (int at = 0; at < count; ++at) {
    const Slot slot = generator.round(at / kRoundCases)[at % kRoundCases];
    cases.push_back(generator.draw(slot, ++last_id, /*is_hidden=*/true));
  }
  return cases;
}

std::string case_signature(const Case& of, bool with_ranges) {
  std::string signature = nlohmann::json(of.attrs).dump(-1, ' ', false, Json::error_handler_t::replace);
  for (const Input& input : of.inputs) {
    signature += ';';
    for (const auto& [type, range] : input.tensors) {
      signature +=
          fmt::format("{}{}{}", dtype_name(type.dtype), format_shape(type.shape), with_ranges ? range.text() : "");
    }
  }
  return signature;
}

}  // namespace cairn::task::rules
