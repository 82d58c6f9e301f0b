// Sort32 and MrgSort.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include "cairn/ascendc/sort_calls.h"
#include "emu/vector/operands.h"
#include "emu/vector/undefined.h"

namespace cairn::sdk::vec {

using namespace emu::vec;
using emu::Core;

namespace {

constexpr std::size_t kGroup = kSortedAtOnce;
constexpr std::size_t kRecord = kRecordBytes;
constexpr std::size_t kIndexBytes = 4;
constexpr std::uint16_t kMaxListLength = 4095;
constexpr std::int32_t kExhausted = std::numeric_limits<std::int32_t>::min();

template <class Word>
Word load(const std::byte* from) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  return word;
}

/// Orders scores as numbers, with the two zeros equal. A NaN lies beyond the infinity of its sign.
template <class Word>
std::int32_t rank_of(Word bits) {
  constexpr std::int32_t kInfinity = sizeof(Word) == 2 ? 0x7C00 : 0x7F800000;
  const auto size = static_cast<std::int32_t>(bits & (std::numeric_limits<Word>::max() >> 1));
  return std::min(size, kInfinity + 1) * (static_cast<Word>(size) == bits ? 1 : -1);
}

/// For each of 32 scores, how many come before it.
template <class Word>
std::array<std::int32_t, kGroup> places_of(const std::byte* scores) {
  std::array<std::int32_t, kGroup> ranks{}, places{};
  for (std::size_t i = 0; i < kGroup; ++i) ranks[i] = rank_of(load<Word>(scores + i * sizeof(Word)));
  for (std::int32_t other = 0; other < kSortedAtOnce; ++other) {
    for (std::int32_t i = 0; i < kSortedAtOnce; ++i) places[i] += ranks[other] + (other < i ? 1 : 0) > ranks[i] ? 1 : 0;
  }
  return places;
}

template <class Word>
void sort_each_group(Core& core, std::byte* ub, const Layout& dst, const Layout& scores, const Layout& indices,
                     std::size_t repeats) {
  const UndefinedFlow flow(core);
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    const std::size_t to = dst.block_at(repeat, 0), score = scores.block_at(repeat, 0);
    const std::size_t index = indices.block_at(repeat, 0);
    const auto places = places_of<Word>(ub + score);
    std::uint32_t records[kGroup][2];
    for (std::size_t i = 0; i < kGroup; ++i) {
      records[places[i]][0] = load<Word>(ub + score + i * sizeof(Word));
      records[places[i]][1] = load<std::uint32_t>(ub + index + i * kIndexBytes);
    }
    std::memcpy(ub + to, records, sizeof records);
    if (!flow) continue;
    // An undefined score could take any place, and so move all the others.
    if (flow.is_undefined(score, kGroup * sizeof(Word))) flow.spoil(to, sizeof records);
    for (std::size_t i = 0; i < kGroup; ++i) {
      if (flow.is_undefined(index + i * kIndexBytes, kIndexBytes))
        flow.spoil(to + (places[i] + 1) * kRecord - kIndexBytes, kIndexBytes);
    }
  }
}

/// The bytes of UB that a list has left.
struct List {
  std::size_t next = 0;
  std::size_t end = 0;
};
using Lists = std::array<List, kMergedLists>;

/// Adds the address of each record to `order` as it is taken. Of equal scores, the earlier list's comes first.
template <class Word>
void take_in_order(const std::byte* ub, Lists& lists, bool stops_when_exhausted, std::vector<std::uint32_t>& order) {
  const auto head_of = [&](const List& list) {
    return list.next == list.end ? kExhausted : rank_of(load<Word>(ub + list.next));
  };
  std::array<std::int32_t, kMergedLists> heads{};
  std::ranges::transform(lists, heads.begin(), head_of);
  while (true) {
    const std::size_t left = heads[1] > heads[0] ? 1 : 0, right = heads[3] > heads[2] ? 3 : 2;
    const std::size_t best = heads[right] > heads[left] ? right : left;
    if (heads[best] == kExhausted) return;
    order.push_back(lists[best].next);
    lists[best].next += kRecord;
    heads[best] = head_of(lists[best]);
    if (stops_when_exhausted && heads[best] == kExhausted) return;
  }
}

/// One repeat, whose records go to `to` in `order`. Once an undefined score heads a list, the order depends on it.
void follow_merge(const UndefinedFlow& flow, const Lists& lists, std::span<const std::uint32_t> order, std::size_t to,
                  std::size_t score_bytes) {
  std::size_t sure = order.size();
  for (const List& list : lists) {
    std::size_t record = list.next;
    while (record != list.end && !flow.is_undefined(record, score_bytes)) record += kRecord;
    if (record == list.end) continue;
    const std::size_t before = std::ranges::find(order, record - kRecord) - order.begin();
    sure = record == list.next ? 0 : std::min(sure, before + 1);
  }
  flow.spoil(to + sure * kRecord, (order.size() - sure) * kRecord);
  for (std::size_t i = 0; i < sure; ++i) {
    if (flow.is_undefined(order[i] + kRecord - kIndexBytes, kIndexBytes))
      flow.spoil(to + (i + 1) * kRecord - kIndexBytes, kIndexBytes);
  }
}

/// Writing over a record that is still to be taken loses it. Writing over one that is taken breaks only the rule.
void check_merge_overlap(Core& core, std::size_t dst, const std::vector<std::uint32_t>& order) {
  bool overlaps = false;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::size_t writer = (order[i] - dst) / kRecord;
    if (order[i] < dst || writer >= order.size()) continue;
    overlaps = true;
    if (writer >= i) continue;
    core.fault("overlap", "dst is written over records of src that are still to be merged",
               "Give dst a buffer of its own.");
  }
  if (overlaps && !core.repeats_warning("overlap"))
    core.warn("overlap", "dst and src overlap, which the API does not allow", "Give dst a buffer of its own.");
}

void check_merge_arguments(Core& core, const Merge& call) {
  core.require_count("repeatTimes", call.repeats, kMaxRepeats);
  core.require_range("validBit", call.valid_lists, 1, (1 << kMergedLists) - 1);
  const bool has_gaps = call.valid_lists == 1 || !is_prefix(call.valid_lists);
  if ((has_gaps || std::ranges::max(call.lengths) > kMaxListLength) && !core.repeats_warning("merge-lists")) {
    core.warn("merge-lists",
              has_gaps ? fmt::format("validBit is {}, but the API allows only 3, 7 and 15", call.valid_lists)
                       : fmt::format("a list has {} records, but the API allows only {}",
                                     std::ranges::max(call.lengths), kMaxListLength),
              has_gaps ? "Move the valid lists to the front, and copy a single one." : "Merge it in parts.");
  }
}

}  // namespace

void sort_groups(const char* name, Element element, const LocalRef& dst, const LocalRef& scores,
                 const LocalRef& indices, int64_t repeats, Site site) {
  if (Core::skips(CoreKind::kVector, name, site)) return;
  Core& core = Core::begin(name, Pipe::kVector, site);
  core.require_count("repeatTime", repeats, kMaxRepeats);
  const Sweep sweep = Sweep::of_count(kGroup, repeats * kGroup);
  if (sweep.repeats != 0) {
    const Layout records = dense_layout(dst, 8 * kRecord, kGroup);
    const Layout from_scores = dense_layout(scores, element_bits(element), kGroup);
    const Layout from_indices = dense_layout(indices, 8 * kIndexBytes, kGroup);
    read_lanes(core, scores, "the scores", from_scores, sweep);
    read_lanes(core, indices, "the indices", from_indices, sweep);
    std::byte* const ub = write_lanes(core, dst, records, sweep);
    report_overlap(core, find_overlap(sweep, records, from_scores), "the scores");
    report_overlap(core, find_overlap(sweep, records, from_indices), "the indices");
    const auto sort = element == Element::kHalf ? sort_each_group<std::uint16_t> : sort_each_group<std::uint32_t>;
    sort(core, ub, records, from_scores, from_indices, sweep.repeats);
  }
  core.issue(emu::VectorWork{VectorClass::kSort, size_of(element), sweep.repeats});
}

void merge_lists(const Merge& call, Site site) {
  if (Core::skips(CoreKind::kVector, call.name, site)) return;
  Core& core = Core::begin(call.name, Pipe::kVector, site);
  check_merge_arguments(core, call);
  const auto repeats = static_cast<std::uint32_t>(call.stops_when_exhausted ? call.repeats > 0 : call.repeats);
  const auto bytes_of_list = [&](std::size_t list) -> std::size_t {
    return (call.valid_lists >> list & 1) != 0 ? call.lengths[list] * kRecord : 0;
  };
  std::size_t step = 0;
  for (std::size_t list = 0; list < kMergedLists; ++list) step += bytes_of_list(list);
  if (step == 0 || repeats == 0) {
    core.vector_state().merged_counts = 0;
    return core.issue(emu::VectorWork{});
  }

  static constexpr const char* kRoles[] = {"src1", "src2", "src3", "src4"};
  const std::byte* ub = nullptr;
  for (std::size_t list = 0; list < kMergedLists; ++list) {
    if (bytes_of_list(list) == 0) continue;
    const LocalRef& from = call.lists[list];
    ub = core.read(from, kRoles[list], {bytes_of_list(list), repeats, step}, kRecord) - from.address;
  }
  std::vector<std::uint32_t> order;
  order.reserve(repeats * step / kRecord);
  const auto lists_of = [&](std::size_t repeat) {
    Lists whole;
    for (std::size_t list = 0; list < kMergedLists; ++list) {
      const std::size_t begin = call.lists[list].address + repeat * step;
      whole[list] = {begin, begin + bytes_of_list(list)};
    }
    return whole;
  };
  Lists lists;
  for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
    lists = lists_of(repeat);
    const auto take = call.element == Element::kHalf ? take_in_order<std::uint16_t> : take_in_order<std::uint32_t>;
    take(ub, lists, call.stops_when_exhausted, order);
  }

  std::byte* const to = core.write(call.dst, "dst", {order.size() * kRecord});
  check_merge_overlap(core, call.dst.address, order);
  const UndefinedFlow flow(core);
  for (std::size_t repeat = 0, each = order.size() / repeats; flow && repeat < repeats; ++repeat) {
    follow_merge(flow, lists_of(repeat), std::span(order).subspan(repeat * each, each),
                 call.dst.address + repeat * step, size_of(call.element));
  }
  for (std::size_t i = 0; i < order.size(); ++i) std::memmove(to + i * kRecord, ub + order[i], kRecord);
  std::uint64_t& counts = core.vector_state().merged_counts = 0;
  for (std::size_t list = 0; list < kMergedLists; ++list)
    counts |= (bytes_of_list(list) - (lists[list].end - lists[list].next)) / kRecord << 16 * list;
  core.issue(emu::VectorWork{VectorClass::kSort, size_of(call.element), (order.size() + kGroup - 1) / kGroup});
}

uint64_t merged_counts(const char* name, Site site) {
  if (Core::skips(CoreKind::kVector, name, site)) return 0;
  Core& core = Core::begin(name, Pipe::kScalar, site);
  const std::uint64_t counts = core.vector_state().merged_counts;
  core.await(Pipe::kVector);
  core.issue();
  return counts;
}

}  // namespace cairn::sdk::vec
