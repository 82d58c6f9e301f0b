// The emulator's entry points for sorting. `name` is always a literal.
//
// A sorted list is made of records of 8 B: a score of type half or float at the start, and an index in the last 4 B.
#pragma once

#include "cairn/ascendc/span.h"

namespace cairn::sdk::vec {

inline constexpr int kRecordBytes = 8;
inline constexpr int kSortedAtOnce = 32;
inline constexpr int kMergedLists = 4;

/// Sort32: each repeat makes a list of 32 records, the highest score first.
CAIRN_VECTOR_CALL void sort_groups(const char* name, Element element, const LocalRef& dst, const LocalRef& scores,
                                   const LocalRef& indices, int64_t repeats, Site site);

struct Merge {
  const char* name;
  Element element;
  LocalRef dst;
  LocalRef lists[kMergedLists];
  uint16_t lengths[kMergedLists];  ///< In records.
  uint32_t valid_lists;            ///< A bit for each.
  bool stops_when_exhausted;
  int64_t repeats;
};
CAIRN_VECTOR_CALL void merge_lists(const Merge& call, Site site);
/// How many records the last merge took from each list: 16 bits each, the first list's lowest.
CAIRN_VECTOR_CALL uint64_t merged_counts(const char* name, Site site);

// The high-level calls.

/// Sorts `repeats` groups, and merges them all through `scratch`.
CAIRN_VECTOR_CALL void sort_fully(Element element, const LocalRef& dst, const LocalRef& scores, const LocalRef& indices,
                                  const LocalRef& scratch, int64_t repeats, Site site);
CAIRN_VECTOR_CALL void extract_records(Element element, const LocalRef& scores, const LocalRef& indices,
                                       const LocalRef& records, int64_t repeats, Site site);

struct TopK {
  Element element;
  LocalRef dst_values;
  LocalRef dst_indices;
  LocalRef values;
  const LocalRef* indices;   ///< Null for the places in a row.
  const LocalRef* finished;  ///< Null, or a bool for each row.
  Scratch scratch;
  int64_t k;
  int64_t rows;
  int64_t row_length;
  int64_t used_length;
  bool is_small;  ///< Rows have 32 elements and indices of their own, and results are not padded.
  bool takes_largest;
};
CAIRN_VECTOR_CALL void top_k(const TopK& call, Site site);

/// A normal TopK merges a row between two lists; a small one sorts each row once.
constexpr uint64_t top_k_scratch_bytes(uint64_t rows, uint64_t row_length, bool is_small) {
  return kRecordBytes * row_length * (is_small ? rows : 2);
}

}  // namespace cairn::sdk::vec
