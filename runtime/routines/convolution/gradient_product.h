// A cube core's part of a filter's gradient. The 3-D load unfolds the windows on their way to L0A, and transposes them.
// It takes each slice that a tap in depth meets for one more plane of a flat image, called a *sheet* here.
#pragma once

#include "routines/convolution/cube_pipes.h"
#include "routines/convolution/gradient_plan.h"

namespace cann_bench::conv {

template <class T>
class GradientProduct {
 public:
  __aicore__ inline explicit GradientProduct(const GradientPlan& plan)
      : plan_(plan),
        pipes_(plan.stages, 1),
        arrivals_(plan.images.rounds),
        sheet_taps_(plan.down.taps * plan.across.taps),
        bands_(divide_up(plan.down.places, plan.patch_rows)),
        strips_(divide_up(plan.across.places, plan.patch_columns)),
        places_(plan.deep.places * plan.down.places * plan.across.places) {
    window_.strideH = plan.down.stride;
    window_.strideW = plan.across.stride;
    window_.filterH = plan.down.taps;
    window_.filterW = plan.across.taps;
    window_.dilationFilterH = plan.down.dilation;
    window_.dilationFilterW = plan.across.dilation;
    window_.enTranspose = true;
  }

  __aicore__ inline void run() {
    const int64_t blocks = plan_.images.planes * plan_.taps();
    const int64_t block_tiles = divide_up(blocks, plan_.tile_blocks);
    const int64_t output_tiles = divide_up(plan_.bundle_outputs(), plan_.tile_outputs);
    const int64_t tasks = plan_.images.groups * block_tiles * output_tiles * plan_.shares;
    for (int64_t task = AscendC::GetBlockIdx(); task < tasks; task += plan_.cores) {
      const int64_t tile = task / plan_.shares, row = tile / output_tiles;
      bundle_ = row / block_tiles;
      block_ = (row - bundle_ * block_tiles) * plan_.tile_blocks;
      blocks_ = smaller(plan_.tile_blocks, blocks - block_);
      output_ = (tile - row * output_tiles) * plan_.tile_outputs;
      const int64_t bundle_outputs =
          smaller(plan_.bundle_groups, plan_.groups - bundle_ * plan_.bundle_groups) * plan_.group_outputs;
      outputs_ = smaller(plan_.tile_outputs, bundle_outputs - output_);
      if (outputs_ > 0) multiply_share(task - tile * plan_.shares);
    }
    arrivals_.drain();
    pipes_.drain();
  }

 private:
  using Moved = std::conditional_t<sizeof(T) == 2, half, T>;  // bfloat16_t is not transposed under its own name.
  static constexpr int32_t kLanes = kBlockBytes / sizeof(T);
  static constexpr int64_t kMostRowStride = 65535;

  /// A patch, and the stage that it goes through.
  struct Piece {
    uint32_t slot;
    int64_t image;
    int64_t level;  ///< The place of the filter in depth.
    Span down;
    Span across;
    int32_t places;
    int64_t grad_offset;
    int64_t packing_tasks;  ///< How many must be done before it is loaded.
  };

  __aicore__ inline void multiply_share(int64_t share) {
    const int64_t sheet = block_ / sheet_taps_;
    plane_ = sheet / plan_.deep.taps;
    tap_deep_ = sheet - plane_ * plan_.deep.taps;
    sheets_ = divide_up(block_ + blocks_, sheet_taps_) - sheet;
    window_.channelSize = sheets_ * kLanes;
    window_.kStartPt = (block_ - sheet * sheet_taps_) * kLanes;
    window_.kExtension = blocks_ * kLanes;
    pipes_.begin_sums(whole_sides(blocks_ * kLanes), whole_sides(outputs_));
    multiply_patches(share);
    pipes_.end_sums([&](const Local<float>& sums) { add_to_sums(sums); });
  }

  /// The gradient needs no packing, so all stages get theirs first. Then a patch is loaded before the one in front of
  /// it is multiplied, unless that could mean waiting for the vector cores.
  __aicore__ inline void multiply_patches(int64_t first) {
    const int64_t end = plan_.batch * plan_.deep.places * bands_ * strips_;
    int64_t early_end = first;
    for (uint32_t slot = 0; slot < plan_.stages && early_end < end; ++slot, early_end += plan_.shares) {
      load_grad(piece_of(early_end, slot));
    }
    Piece piece = piece_of(first, 0);
    load_sheets(piece);
    for (int64_t patch = first + plan_.shares; patch < end; patch += plan_.shares) {
      const Piece next = piece_of(patch, pipes_.stages.after(piece.slot));
      const bool is_packed = arrivals_.has(plan_.images.team, next.packing_tasks);
      if (patch >= early_end) load_grad(next);
      if (is_packed) load_sheets(next);
      multiply(piece);
      if (!is_packed) load_sheets(next);
      piece = next;
    }
    multiply(piece);
  }

  __aicore__ inline Piece piece_of(int64_t patch, uint32_t slot) const {
    const int64_t band = strips_ == 1 ? patch : patch / strips_, slice = band / bands_;
    const int64_t image = slice / plan_.deep.places, level = slice - image * plan_.deep.places;
    const int64_t row = (band - slice * bands_) * plan_.patch_rows,
                  column = (patch - band * strips_) * plan_.patch_columns;
    const int32_t rows = smaller(plan_.patch_rows, plan_.down.places - row);
    const int32_t columns = smaller(plan_.patch_columns, plan_.across.places - column);
    const int64_t output = image * plan_.groups * plan_.group_outputs + bundle_ * plan_.bundle_outputs() + output_;
    const int64_t offset = output * places_ + (level * plan_.down.places + row) * plan_.across.places + column;
    Piece piece{slot,           image,  level, Span(plan_.down, row, rows), Span(plan_.across, column, columns),
                rows * columns, offset, 0};
    if (!arrivals_.has_all()) piece.packing_tasks = packing_tasks_of(piece);
    return piece;
  }

  __aicore__ inline int64_t row_of(int64_t place) const { return plan_.first_row + place * plan_.row_step; }

  /// At least one, since the first round also clears the sums.
  __aicore__ inline int64_t packing_tasks_of(const Piece& piece) const {
    const Span deep(plan_.deep, piece.level, 1);
    const int64_t rows =
        (deep.first + deep.count - 1) * plan_.slice_rows + row_of(piece.down.first + piece.down.count - 1) + 1;
    const StagingPlan& input = plan_.images.input;
    const int64_t pixel = smaller(larger<int64_t>(rows * plan_.across.size, 1), input.across.size) - 1;
    return plan_.images.tasks_until(piece.image * input.strips + pixel / input.patch_columns, plan_.images.planes);
  }

  __aicore__ inline void multiply(const Piece& piece) {
    const uint32_t stage = piece.slot * plan_.stage_bytes, grad_at = stage + plan_.grad_at;
    const int32_t places = piece.places;
    window_.l1H = larger(piece.down.count, 1);
    window_.l1W = larger(piece.across.count, 1);
    window_.padList[0] = piece.across.lead;
    window_.padList[1] = piece.across.length - piece.across.lead - window_.l1W;
    window_.padList[2] = piece.down.lead;
    window_.padList[3] = piece.down.length - piece.down.lead - window_.l1H;
    Stages::begin_use(piece.slot);
    const int32_t width = whole_sides(outputs_);
    for (int32_t first = 0; first < places; first += plan_.step_places) {
      const int32_t count = smaller<int32_t>(plan_.step_places, places - first);
      window_.mStartPt = first;
      window_.mExtension = whole_sides(count);
      pipes_.multiply(count, true, [&](const Local<T>& left, const Local<T>& right) {
        AscendC::LoadData(left.template ReinterpretCast<Moved>(), l1<Moved>(stage, plan_.grad_at), window_);
        load_fractals(right, grad_at + first * width * sizeof(T), divide_up(count, kLanes) * (width / kSide));
      });
    }
    Stages::end_use(piece.slot);
  }

  /// Ends the filling of a stage. A sheet that lies outside the volume is zeros, of at least one pixel.
  __aicore__ inline void load_sheets(const Piece& piece) {
    arrivals_.await(plan_.images.team, piece.packing_tasks);
    const Span &down = piece.down, &across = piece.across;
    const int32_t height = larger(down.count, 1), width = larger(across.count, 1);
    uint32_t to = piece.slot * plan_.stage_bytes;
    const bool has_pixels = down.count > 0 && across.count > 0;
    const int32_t blocks = height * width;
    int64_t plane = (piece.image * plan_.images.groups + bundle_) * plan_.images.planes + plane_;
    int32_t tap = tap_deep_;
    for (int32_t sheet = 0; sheet < sheets_; ++sheet, to += blocks * kBlockBytes) {
      const int64_t slice = piece.level * plan_.deep.stride + tap * plan_.deep.dilation - plan_.deep.before;
      if (has_pixels && slice >= 0 && slice < plan_.deep.size) {
        const int64_t row = (plane * plan_.deep.size + slice) * plan_.slice_rows + row_of(down.first);
        const uint64_t from = plan_.images.packed_address + (row * plan_.across.size + across.first) * kBlockBytes;
        load_blocks(to, from, height, width, plan_.row_step * plan_.across.size);
      } else {
        AscendC::InitConstValue(l1<uint16_t>(to, blocks * kBlockBytes),
                                AscendC::InitConstValueParams<uint16_t>(1, blocks, 0, 0));
      }
      if (++tap < plan_.deep.taps) continue;
      tap = 0;
      ++plane;
    }
    Stages::end_fill(piece.slot);
  }

  /// Begins the filling of a stage.
  __aicore__ inline void load_grad(const Piece& piece) const {
    Stages::begin_fill(piece.slot);
    const Local<T> panel = l1<T>(piece.slot * plan_.stage_bytes + plan_.grad_at, plan_.stage_bytes - plan_.grad_at);
    const AscendC::GlobalTensor<T> grad = global_tensor<T>(plan_.grad_address, piece.grad_offset);
    const int32_t places = piece.places;
    const int32_t height = whole_sides(outputs_);
    if (places_ <= kMostRowStride) {
      return AscendC::DataCopy(panel, grad, AscendC::Nd2NzParams(1, outputs_, places, 0, places_, height, 1, 0));
    }
    const AscendC::Nd2NzParams one_row(1, 1, places, 0, places, height, 1, 0);
    for (int32_t row = 0; row < outputs_; ++row) AscendC::DataCopy(panel[row * kLanes], grad[row * places_], one_row);
  }

  __aicore__ inline void add_to_sums(const Local<float>& sums) const {
    const int64_t side = bundle_ * plan_.output_sides() + output_ / kSide;
    const uint64_t to = plan_.sums_address + side * plan_.side_sum_bytes() + block_ * plan_.block_sum_bytes();
    const int32_t rows = blocks_ * kLanes;
    const AscendC::FixpipeParamsV220 layout(whole_sides(outputs_), rows, whole_sides(rows),
                                            plan_.side_sum_bytes() / kBlockBytes, false);
    AscendC::SetAtomicAdd<float>();
    AscendC::Fixpipe<float, float, AscendC::CFG_NZ>(global_tensor<float>(to, 0), sums, layout);
    AscendC::DisableDmaAtomic();
  }

  const GradientPlan& plan_;
  CubePipes<T> pipes_;
  Arrivals arrivals_;
  AscendC::LoadData3DParamsV2<Moved> window_;
  int64_t sheet_taps_;
  int64_t bands_;
  int64_t strips_;
  int64_t places_;  ///< Of one image.

  // The current tile.
  int64_t bundle_ = 0;
  int64_t block_ = 0;
  int32_t blocks_ = 0;
  int64_t output_ = 0;  ///< In the bundle.
  int32_t outputs_ = 0;
  int64_t plane_ = 0;  ///< Of its first sheet, as the next.
  int32_t tap_deep_ = 0;
  int32_t sheets_ = 0;
};

}  // namespace cann_bench::conv
