// The jobs of a scatter by merging, and their updates as tiles.
#pragma once

#include "routines/scattering/problem.h"

namespace cann_bench::scattering {

/// The updates of lines, sorted by index in chunks. So those of a range of entries are one piece of each chunk.
struct Chunks {
  int64_t count;  ///< For each line, or 0 if the updates are not sorted.
  int64_t steps;  ///< Of each.
  /// For each chunk a row of int32_t indices, and a row for each plane of values.
  uint64_t rows;
  /// For each chunk, where the piece of each range starts and the last one ends, as int32_t.
  uint64_t starts;
};

/// As merging.py packs it. A job has several whole sheets; or of one sheet a strip of columns, a range of entries and a
/// part of the steps.
struct MergeTask {
  Problem problem;
  int64_t sheets;  ///< If several, all their updates are one tile.
  int64_t width;   ///< Of a strip. Unless that is all columns, its rows are whole blocks in every dtype.
  int64_t range;
  int64_t tile_rows;
  int64_t room;  ///< For updates that wait to be merged.
  Chunks chunks;

  __aicore__ inline int64_t range_count() const { return divide_up(problem.entries, range); }
  __aicore__ inline int64_t strip_count() const { return divide_up(problem.inner, width); }

  /// The first columns of some rows of a strip, which lie end to end in UB.
  __aicore__ inline basics::Rows strip(DType dtype, int32_t rows, int64_t columns) const {
    const auto pitch = static_cast<int32_t>(width);
    if (width == problem.inner) return run_of(dtype, rows * pitch);
    return rows_of(dtype, rows, static_cast<int32_t>(columns), problem.inner, pitch);
  }
};

struct MergeJob {
  __aicore__ inline static int64_t count(const MergeTask& task) {
    return task.strip_count() * task.range_count() * divide_up(task.problem.outer, task.sheets) * task.problem.parts;
  }

  __aicore__ inline MergeJob(const MergeTask& task, int64_t number) {
    const Problem& p = task.problem;
    const int64_t strips = task.strip_count(), ranges = task.range_count(), blocks = divide_up(p.outer, task.sheets);
    const int64_t end_column = p.inner - (strips - 1 - number % strips) * task.width;
    own_columns = smaller(task.width, end_column);
    column = end_column - own_columns;
    range = number / strips % ranges;
    sheet = number / strips / ranges % blocks * task.sheets;
    const int64_t part = number / strips / ranges / blocks, first_step = part * p.part_steps();
    const int64_t sheets = smaller(task.sheets, p.outer - sheet);
    first = static_cast<int32_t>(range * task.range);
    entries = static_cast<int32_t>(smaller(task.range, p.entries - first));
    rows = static_cast<int32_t>(sheets * entries);
    held = static_cast<int32_t>(rows * task.width);
    start = ((part * p.outer + sheet) * p.entries + first) * p.inner + column;
    next_row = sheet * p.steps + first_step;
    end_row = next_row + sheets * larger<int64_t>(smaller(p.part_steps(), p.steps - first_step), 0);
  }

  int64_t column;
  int64_t own_columns;  ///< The first strip may have fewer. It reads as many as the others, so no tile has padding.
  int64_t range;
  int64_t sheet;
  int32_t first;  ///< Of the range's entries.
  int32_t entries;
  int32_t rows;      ///< Of the table, in all its sheets.
  int32_t held;      ///< Their elements.
  int64_t start;     ///< Of those, in the table and the result.
  int64_t next_row;  ///< Of the updates.
  int64_t end_row;
};

/// Goes through this core's jobs. A tile's buffer has its indices, and then its values.
class UpdateStream {
 public:
  struct Fetched {
    int32_t count;
    bool ends_job;
  };

  __aicore__ inline UpdateStream(const MergeTask& task, Arena& arena)
      : index_dtype(task.chunks.count > 0 ? DType::kInt32 : task.problem.index_dtype),
        pitch(round_up(static_cast<int32_t>(task.tile_rows * task.width), kLanes)),
        tiles(arena, 2, pitch * (bytes_of(index_dtype) + value_bytes(task))),
        task_(task),
        number_(AscendC::GetBlockIdx()),
        job_count_(MergeJob::count(task)),
        job_(task, number_) {
    if (task.chunks.count > 0) bounds_ = arena.take<uint64_t>(kBoundsAtOnce * kBoundsPitch);
  }

  /// After the last job it fetches nothing.
  __aicore__ inline Fetched fetch() {
    if (number_ >= job_count_) return {0, true};
    const Bytes buffer = tiles.begin_filling();
    const Fetched fetched = task_.chunks.count > 0 ? fetch_pieces(as<int32_t>(buffer)) : fetch_rows(buffer);
    tiles.end_filling();
    if (fetched.ends_job) {
      number_ += AscendC::GetBlockNum();
      job_ = MergeJob(task_, number_);
      chunk_ = 0;
    }
    return fetched;
  }

  const DType index_dtype;
  const int32_t pitch;  ///< The room of a tile, in elements.
  InputRing tiles;

 private:
  static constexpr int32_t kBoundsAtOnce = 256;
  static constexpr int32_t kBoundsPitch = kBlockBytes / sizeof(uint64_t);

  __aicore__ inline static int32_t value_bytes(const MergeTask& task) {
    return task.chunks.count > 0 ? 4 * task.problem.plane_count() : bytes_of(task.problem.update_dtype);
  }

  __aicore__ inline Fetched fetch_rows(const Bytes& buffer) {
    const Problem& p = task_.problem;
    const auto rows = static_cast<int32_t>(smaller(task_.tile_rows, job_.end_row - job_.next_row));
    if (rows == 0) return {0, true};
    const int64_t at = job_.next_row * p.inner + job_.column;
    copy_in(buffer, address_of(p.index, p.index_dtype, at), task_.strip(p.index_dtype, rows, task_.width));
    copy_in(buffer[pitch * bytes_of(index_dtype)], address_of(p.updates, p.update_dtype, at),
            task_.strip(p.update_dtype, rows, task_.width));
    job_.next_row += rows;
    return {static_cast<int32_t>(rows * task_.width), job_.next_row == job_.end_row};
  }

  /// Each piece is filled up to a block with an index that is ignored.
  __aicore__ inline Fetched fetch_pieces(const Ints& buffer) {
    const auto chunks = static_cast<int32_t>(task_.chunks.count), steps = static_cast<int32_t>(task_.chunks.steps);
    const int32_t rows = 1 + task_.problem.plane_count();
    const auto line = global_tensor<int32_t>(task_.chunks.rows, job_.sheet * chunks * rows * steps);
    int32_t used = 0;
    while (used < pitch) {
      if (at_ == end_) {
        if (chunk_ == chunks) break;
        open_chunk();
        if (at_ == end_) continue;
      }
      const int32_t count = smaller(end_ - at_, pitch - used), padded = (count + kBlockLanes - 1) & -kBlockLanes;
      const AscendC::DataCopyExtParams shape(rows, 4 * count, 4 * (steps - count), (pitch - padded) >> 3, 0);
      AscendC::DataCopyPad(buffer[used], line[int64_t{chunk_ - 1} * rows * steps + at_], shape,
                           AscendC::DataCopyPadExtParams<int32_t>(true, 0, padded - count, -1));
      at_ += count;
      used += padded;
    }
    return {used, at_ == end_ && chunk_ == chunks};
  }

  __aicore__ inline void open_chunk() {
    const int32_t place = chunk_ & (kBoundsAtOnce - 1);
    if (place == 0) {
      const int64_t row = task_.range_count() + 1, at = (job_.sheet * task_.chunks.count + chunk_) * row + job_.range;
      const auto count = static_cast<int32_t>(smaller<int64_t>(kBoundsAtOnce, task_.chunks.count - chunk_));
      order<HardEvent::S_MTE2>();
      copy_in(as<uint8_t>(bounds_), address_of(task_.chunks.starts, DType::kInt32, at),
              rows_of(DType::kInt32, count, 2, row, kBlockLanes));
      order<HardEvent::MTE2_S>();
    }
    const uint64_t bounds = bounds_.GetValue(place * kBoundsPitch);
    at_ = static_cast<int32_t>(bounds & INT32_MAX);
    end_ = static_cast<int32_t>(bounds >> 32);
    ++chunk_;
  }

  const MergeTask& task_;
  int64_t number_;
  int64_t job_count_;
  MergeJob job_;
  Local<uint64_t> bounds_;  ///< Of the job's pieces.
  int32_t chunk_ = 0;       ///< The next to open.
  int32_t at_ = 0;          ///< What is left of the open one's piece.
  int32_t end_ = 0;
};

}  // namespace cann_bench::scattering
