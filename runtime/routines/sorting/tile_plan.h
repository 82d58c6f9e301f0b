// How a top-k over [outer, length, inner] is cut into tiles that fit UB.
//
// A tile has `outers` * `columns` lines. With inner == 1 a long line is cut into chunks, each of which gives its best k
// as candidates for another launch. Otherwise lines stay whole, and a tile has all columns, or some of one outer.
#pragma once

#include "routines/sorting/sieve.h"

namespace cann_bench::sorting {

struct Selection {
  int64_t outer;
  int64_t length;
  int64_t inner;
  int32_t k;
  Order order;
  bool has_origins;  ///< An int32 beside each value stands for its position.
  int32_t index_bytes;
  int32_t extra_line_bytes = 0;  ///< UB that the kernel wants for itself, for each line and for each result of a tile.
  int32_t extra_result_bytes = 0;
};

/// Where a tile starts, and how much of it is used.
struct TileAt {
  int64_t outer;
  int64_t column;
  int32_t chunk;
  int32_t outers;
  int32_t columns;
  int32_t length;

  __aicore__ inline int32_t lines() const { return outers * columns; }
};

constexpr int64_t kRowCopyCycles = 9;

struct TilePlan : Selection {
  int32_t chunk;
  int32_t chunks;
  int32_t outers;
  int32_t columns;

  HOST_AND_DEVICE bool is_strided() const { return inner > 1; }
  HOST_AND_DEVICE int32_t lines() const { return outers * columns; }
  HOST_AND_DEVICE int32_t pitch() const { return round_up(chunk, kRunUnit); }
  HOST_AND_DEVICE int32_t result_pitch() const { return chunks == 1 ? k : round_up(k, kBlockBytes); }
  HOST_AND_DEVICE int32_t slots() const { return round_up(lines() * pitch(), kCountUnit); }
  HOST_AND_DEVICE int32_t results() const { return round_up(lines() * result_pitch(), kCountUnit); }
  HOST_AND_DEVICE int32_t records() const {
    return round_up(lines() * room_for(pitch(), is_wide(order.dtype) ? pitch() : k).peak, kCountUnit);
  }
  /// For a few results of each line, Gather is quicker than GatherMask.
  HOST_AND_DEVICE bool gathers_results() const { return is_strided() || result_pitch() < 8; }
  HOST_AND_DEVICE int32_t value_bytes(int32_t count) const {
    return round_up(count * bytes_of(order.dtype), kRepeatBytes);
  }
  HOST_AND_DEVICE int64_t outer_blocks() const { return divide_up(outer, outers); }
  HOST_AND_DEVICE int64_t tiles() const { return outer_blocks() * chunks * divide_up(inner, columns); }
  /// The length of a line of the result.
  HOST_AND_DEVICE int64_t candidates() const {
    return int64_t{chunks - 1} * k + smaller<int64_t>(k, length - int64_t{chunks - 1} * chunk);
  }

  [[nodiscard]] bool fits() const {
    constexpr int32_t kRoundingBytes = 2560;
    if (int64_t{outers} * columns * pitch() > kMostRecords || records() > kMostRecords) return false;
    const int32_t slot_tables = 1 + (is_strided() ? 1 : 0) + (is_wide(order.dtype) ? 1 : 0);
    const int32_t for_slots = value_bytes(slots()) + slots() * 4 * slot_tables + slots() / 4;
    const int32_t for_results =
        value_bytes(results()) + results() * (index_bytes + (gathers_results() ? 4 : 0) + extra_result_bytes);
    const int32_t for_lines = round_up(lines(), kCountUnit) * extra_line_bytes;
    return 2 * records() * kRecordBytes + for_slots + for_results + for_lines + kRoundingBytes <= kUsableUbBytes;
  }

  /// Roughly, in cycles of the busiest core.
  [[nodiscard]] int64_t cost(int64_t cores) const {
    constexpr int64_t kTileCycles = 700;
    const bool is_sieved = lines() == 1 && is_worth_sieving(chunk, k);
    const int32_t sorted = is_sieved ? round_up(2 * k, kRunUnit) : pitch();
    const int64_t sorting = int64_t{lines()} * (sorted + room_for(sorted, k).merged) * 9 / 16;
    const int64_t moving = slots() / (is_strided() ? 3 : 8) + results() / (gathers_results() ? 2 : 5);
    const int64_t vector = kTileCycles + moving + (is_sieved ? 2 * sorting + slots() / 8 + kTileCycles : sorting);
    const int64_t copy = kRowCopyCycles * (columns < inner ? chunk : outers);
    return divide_up(tiles(), cores) * larger(vector, copy) + slots() / 4;
  }
};

/// 0 if chunks that fit would not shorten a line by half.
inline int32_t choose_chunk(const Selection& selection, int64_t cores) {
  const auto fits = [&](int64_t chunk, int32_t chunks) {
    return chunk <= kMostRecords && TilePlan{selection, static_cast<int32_t>(chunk), chunks, 1, 1}.fits();
  };
  if (fits(selection.length, 1)) return static_cast<int32_t>(selection.length);
  int64_t longest = smaller<int64_t>(kMostRecords, selection.length / kRunUnit * kRunUnit);
  while (longest >= 2 * selection.k && !fits(longest, 2)) longest -= kRunUnit;
  if (longest < 2 * selection.k) return 0;
  const int64_t fewest = divide_up(selection.length, longest);
  const int64_t even = round_up(selection.outer * fewest, cores) / selection.outer;
  const int64_t shortest = smaller<int64_t>(divide_up(selection.length, fewest), larger(8 * selection.k, 2048));
  return static_cast<int32_t>(round_up(larger(divide_up(selection.length, even), shortest), kRunUnit));
}

/// Its `outers` is 0 if no tile fits.
inline TilePlan plan_tiles(const Selection& selection) {
  const int64_t cores = vector_cores();
  TilePlan best{selection, 0, 0, 0, 0};
  const int64_t chunk = selection.inner > 1 ? selection.length : choose_chunk(selection, cores);
  if (chunk < selection.k || chunk > kMostRecords) return best;
  const auto chunks = static_cast<int32_t>(divide_up(selection.length, chunk));
  const auto consider = [&](int32_t outers, int32_t columns) {
    const TilePlan plan{selection, static_cast<int32_t>(chunk), chunks, outers, columns};
    if (plan.fits() && (best.outers == 0 || plan.cost(cores) < best.cost(cores))) best = plan;
  };
  constexpr int32_t kMostLines = kMostRepeats;
  for (int32_t outers = 1; outers <= selection.outer && outers * selection.inner <= kMostLines; ++outers) {
    consider(outers, static_cast<int32_t>(selection.inner));
  }
  const int32_t unit = kBlockBytes / smaller(bytes_of(selection.order.dtype), selection.index_bytes);
  for (int32_t columns = unit; columns < selection.inner && columns <= kMostLines; columns += unit)
    consider(1, columns);
  return best;
}

}  // namespace cann_bench::sorting
