// Sort, Extract and TopK, on Sort32, MrgSort and GatherMask.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cairn/ascendc/copy_calls.h"
#include "cairn/ascendc/core_calls.h"
#include "cairn/ascendc/scratch_size.h"
#include "cairn/ascendc/sort_calls.h"
#include "emu/highlevel/scratch.h"
#include "emu/vector/operands.h"

namespace cairn::sdk::vec {

using emu::Core;
using emu::highlevel::Sequence;
using emu::vec::kMaxRepeats;

namespace {

constexpr std::int64_t kMaxRowLength = 4096;

/// A record is the size of an element of this type.
constexpr Element kRecordElement = Element::kUInt64;

/// Merges the sorted runs of `run` records in `from`, four at a time.
void merge_runs(Sequence& s, Element element, const Span& to, const Span& from, std::int64_t run) {
  const auto merge = [&](std::int64_t first, std::int64_t repeats) {
    Merge call{s.name(), element, to.part(first, 0).ref, {}, {}, 0, false, repeats};
    for (std::int64_t list = 0; list < kMergedLists && first + list * run < from.count; ++list) {
      call.lists[list] = from.part(first + list * run, 0).ref;
      call.lengths[list] = std::min(run, from.count - first - list * run);
      call.valid_lists |= 1U << list;
    }
    if (call.valid_lists != 1) return merge_lists(call, s.site());
    copy_local_bytes(call.dst, call.lists[0], std::int64_t{call.lengths[0]} * kRecordBytes, s.site());
  };
  const std::int64_t whole = from.count / (kMergedLists * run), done = whole * kMergedLists * run;
  if (whole != 0) merge(0, whole);
  if (done != from.count) merge(done, 1);
  s.end_step();
}

/// Returns the one of `first` and `second` that has the list in the end.
Span sort_between(Sequence& s, const Span& scores, const LocalRef& indices, Span first, Span second) {
  sort_groups(s.name(), scores.element, first.ref, scores.ref, indices, scores.count / kSortedAtOnce, s.site());
  s.end_step();
  for (std::int64_t run = kSortedAtOnce; run < scores.count; run *= kMergedLists) {
    merge_runs(s, scores.element, second, first, run);
    std::swap(first, second);
  }
  return first;
}

/// Packs the scores and the indices of the first `k` records of each of `rows` rows, which are 32 records apart.
void split_records(Sequence& s, Element element, const LocalRef& scores, const LocalRef& indices,
                   const LocalRef& records, std::int64_t rows, std::int64_t k) {
  constexpr int kFirstOfTwo = 1, kSecondOfTwo = 2, kFirstOfFour = 3;
  const auto pick = [&](const LocalRef& dst, Element lane, int pattern) {
    const auto lanes = static_cast<std::uint32_t>(k * kRecordBytes / emu::vec::size_of(lane));
    gather_mask({dst, {records, lane}, rows, true, lanes, pattern, nullptr}, s.site());
  };
  pick(scores, element, element == Element::kHalf ? kFirstOfFour : kFirstOfTwo);
  pick(indices, Element::kUInt32, kSecondOfTwo);
  s.end_step();
}

Span places_in_a_row(Sequence& s, std::int64_t length, std::int64_t rows) {
  const Span places = s.temporary(Element::kInt32, length * rows);
  fill_indices({places.ref, Element::kInt32}, 0, {Extent::Form::kCount, length}, s.site());
  s.end_step();
  if (rows == 1) return places;
  const Operand later_rows{places.part(length, 0).ref, Element::kInt32, 1, length * 4 / emu::kBlockBytes};
  s.run({s.name(),
         Op::kCopy,
         {Extent::Form::kLength, length, nullptr, rows - 1},
         later_rows,
         {places.ref, Element::kInt32, 1, 0}});
  return places;
}

/// The vector unit sorts only downwards, so the smallest are the largest of the negated values.
Span oriented(Sequence& s, const TopK& call, const Span& values, const Span& room) {
  if (call.takes_largest) return values;
  s.muls(room.first(values.count), values, -1);
  return room.first(values.count);
}

std::int64_t padded_to_blocks(std::int64_t count, Element element) {
  const std::int64_t block = emu::kBlockBytes / emu::vec::size_of(element);
  return (count + block - 1) / block * block;
}

void top_k_of_long_rows(Sequence& s, const TopK& call) {
  const std::int64_t length = call.row_length;
  const LocalRef indices = call.indices != nullptr ? *call.indices : places_in_a_row(s, length, 1).ref;
  const Span negated = s.temporary(call.element, length);
  const Span first = s.temporary(kRecordElement, length), second = s.temporary(first);
  for (std::int64_t row = 0; row < call.rows; ++row) {
    const Span values = Span{call.values, call.element}.part(row * length, length);
    const Span best = Span{call.dst_values, call.element}.part(row * padded_to_blocks(call.k, call.element), call.k);
    const Span places =
        Span{call.dst_indices, Element::kInt32}.part(row * padded_to_blocks(call.k, Element::kInt32), call.k);
    const Span sorted = sort_between(s, oriented(s, call, values, negated), indices, first, second);
    split_records(s, call.element, best.ref, places.ref, sorted.ref, 1, call.k);
    if (!call.takes_largest) s.muls(best, best, -1);
    if (call.finished == nullptr) continue;
    const LocalRef flag = Span{*call.finished, Element::kUInt8}.part(row, 1).ref;
    if (*static_cast<const std::uint8_t*>(local_element(flag, 1, true, ScalarAccess::kRead, s.site())) != 0)
      s.fill(places, static_cast<double>(call.used_length));
  }
}

void top_k_of_short_rows(Sequence& s, const TopK& call) {
  constexpr std::int64_t kRowsAtOnce = 240;  // Their results fill whole blocks, whatever k is.
  const std::int64_t most = std::min(call.rows, kRowsAtOnce);
  const Span own_places = call.indices == nullptr ? places_in_a_row(s, kSortedAtOnce, most) : Span();
  const Span negated = s.temporary(call.element, most * kSortedAtOnce);
  const Span sorted = s.temporary(kRecordElement, most * kSortedAtOnce);
  for (std::int64_t row = 0; row < call.rows; row += most) {
    const std::int64_t rows = std::min(most, call.rows - row), first = row * kSortedAtOnce;
    const Span values = oriented(s, call, Span{call.values, call.element}.part(first, rows * kSortedAtOnce), negated);
    const Span indices = call.indices == nullptr ? own_places : Span{*call.indices, Element::kInt32}.part(first, 0);
    const Span best = Span{call.dst_values, call.element}.part(row * call.k, rows * call.k);
    const Span places = Span{call.dst_indices, Element::kInt32}.part(row * call.k, rows * call.k);
    sort_groups(s.name(), call.element, sorted.ref, values.ref, indices.ref, rows, s.site());
    s.end_step();
    split_records(s, call.element, best.ref, places.ref, sorted.ref, rows, call.k);
    if (!call.takes_largest) s.muls(best, best, -1);
  }
}

void check_shape(Core& core, const TopK& call) {
  core.require_range("topKInfo.outter", call.rows, 0, core.chip().ub_bytes);
  core.require_range("topKInfo.inner", call.row_length, kSortedAtOnce,
                     call.is_small ? kSortedAtOnce : kMaxRepeats * kSortedAtOnce);
  if (call.row_length % kSortedAtOnce != 0) {
    core.fault("parameter-range", fmt::format("topKInfo.inner is {}, which is no multiple of 32", call.row_length),
               "Pad each row with values that cannot win, and give its real length as n.");
  }
  core.require_range("k", call.k, 1, call.row_length);
  if (call.row_length > kMaxRowLength && !core.repeats_warning("row-length")) {
    core.warn("row-length",
              fmt::format("topKInfo.inner is {}, but the API allows only {}", call.row_length, kMaxRowLength),
              "Take the top k of each part of a row, and then of those.");
  }
}

}  // namespace

void sort_fully(Element element, const LocalRef& dst, const LocalRef& scores, const LocalRef& indices,
                const LocalRef& scratch, int64_t repeats, Site site) {
  if (Core::skips(CoreKind::kVector, "Sort", site)) return;
  Sequence s("Sort", site);
  s.core().require_count("repeatTime", repeats, kMaxRepeats);
  const std::int64_t count = repeats * kSortedAtOnce;
  const Span sorted = sort_between(s, {scores, element, count}, indices, {dst, kRecordElement, count},
                                   {scratch, kRecordElement, count});
  if (sorted.ref.address != dst.address) copy_local_bytes(dst, sorted.ref, sorted.bytes(), site);
}

void extract_records(Element element, const LocalRef& scores, const LocalRef& indices, const LocalRef& records,
                     int64_t repeats, Site site) {
  if (Core::skips(CoreKind::kVector, "Extract", site)) return;
  Sequence s("Extract", site);
  s.core().require_count("repeatTime", repeats, UINT16_MAX);
  split_records(s, element, scores, indices, records, repeats, kSortedAtOnce);
}

void top_k(const TopK& call, Site site) {
  if (Core::skips(CoreKind::kVector, "TopK", site)) return;
  Sequence s("TopK", site);
  check_shape(s.core(), call);
  if (call.rows == 0) return;
  const auto results = [&](const LocalRef& dst, Element element) {
    return Span{dst, element, (call.rows - 1) * (call.is_small ? call.k : padded_to_blocks(call.k, element)) + call.k};
  };
  const std::uint32_t bytes = saturated(top_k_scratch_bytes(call.rows, call.row_length, call.is_small));
  s.use_scratch(call.scratch, {bytes, bytes},
                {results(call.dst_values, call.element), results(call.dst_indices, Element::kInt32)},
                {{call.values, call.element, call.rows * call.row_length}});
  call.is_small ? top_k_of_short_rows(s, call) : top_k_of_long_rows(s, call);
}

}  // namespace cairn::sdk::vec
