// The vector cores' work before a product: they copy images and filters into the layouts that the cube cores load.
#pragma once

#include "routines/convolution/staging.h"

namespace cann_bench::conv {

constexpr uint16_t kVectorsDoneFlag = 0;
constexpr uint16_t kPackedFlag = 1;  ///< What a cube core waits for.

/// Tells each cube core once all vector cores' stores have arrived.
__aicore__ inline void announce_packed() {
  AscendC::CrossCoreSetFlag<0, PIPE_MTE3>(kVectorsDoneFlag);
  AscendC::CrossCoreWaitFlag(kVectorsDoneFlag);
  AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(kPackedFlag);
}

/// The packed images are blocks of [image, group, plane, tap across, phase, row, place across]. A *plane* is a block's
/// worth of channels. With a copy for each tap across, what a tap meets at consecutive results is consecutive.
struct ImagePackingPlan {
  StagingPlan input;  ///< Down, its taps are the phases, and its places the rows of each.
  uint64_t packed_address;
  int64_t channels;
  int64_t groups;
  int64_t group_channels;  ///< The last group may have fewer.
  int64_t planes;          ///< Of a group.

  __aicore__ inline int64_t patches_per_image() const { return groups * planes * input.bands * input.strips; }
};

template <class Word>
class ImagePacker {
 public:
  __aicore__ inline explicit ImagePacker(const ImagePackingPlan& plan)
      : plan_(plan), input_(plan.input), stager_(plan.input), first_tap_(plan.input.across) {}

  __aicore__ inline void pack(int64_t first, int64_t end) {
    if (first == end) return;
    Patch next = fetch(first);
    for (int64_t task = first; task < end; ++task) {
      const Patch patch = next;
      order<Event::MTE2_V>();
      stager_.arrange(patch, [&] {
        order<Event::V_MTE2>();
        if (task + 1 < end) next = fetch(task + 1);
      });
      store(patch);
      order<Event::MTE3_V>();
    }
  }

 private:
  using Event = AscendC::HardEvent;
  static constexpr int32_t kLanes = Stager<Word>::kLanes;

  __aicore__ inline Patch fetch(int64_t task) const {
    Patch patch = stager_.patch(task);
    const int64_t slice = patch.set / plan_.planes, image = slice / plan_.groups;
    const int64_t in_group = (patch.set - slice * plan_.planes) * kLanes;
    const int64_t channel = (slice - image * plan_.groups) * plan_.group_channels + in_group;
    patch.plane = image * plan_.channels + channel;
    patch.lanes = smaller<int64_t>(kLanes, smaller(plan_.group_channels - in_group, plan_.channels - channel));
    stager_.fetch(patch);
    return patch;
  }

  /// Sorts the columns by their phase too, into the stager's scratch.
  __aicore__ inline void split_columns(int32_t blocks) const {
    const int32_t stride = input_.across.stride;
    const AscendC::CopyRepeatParams layout(1, stride, kRepeatBlocks, kRepeatBlocks * stride);
    TapWalk tap = first_tap_;
    for (int32_t i = 0; i < smaller<int64_t>(stride, input_.across.taps); ++i, tap.advance()) {
      AscendC::Copy(ub<uint32_t>(input_.turned_at + tap.phase * blocks * kBlockBytes),
                    ub<uint32_t>(input_.image_at + tap.phase * kBlockBytes), uint64_t{kRepeatBytes / sizeof(uint32_t)},
                    blocks / kRepeatBlocks, layout);
    }
    AscendC::PipeBarrier<PIPE_V>();
  }

  __aicore__ inline void store(const Patch& patch) const {
    const int32_t phases = input_.down.taps, phase_blocks = input_.phase_rows * input_.pitch;
    const int32_t blocks = round_up(phases * phase_blocks, kRepeatBlocks);
    const bool splits = input_.across.stride > 1;
    if (splits) split_columns(blocks);
    order<Event::V_MTE3>();

    const int64_t row_bytes = input_.across.places * kBlockBytes, phase_bytes = input_.down.places * row_bytes;
    const Rows rows{patch.rows, patch.columns * kBlockBytes, row_bytes,
                    static_cast<int32_t>(input_.pitch) * kBlockBytes};
    uint64_t to = plan_.packed_address + patch.set * input_.across.taps * phases * phase_bytes + patch.row * row_bytes +
                  patch.column * kBlockBytes;
    TapWalk tap = first_tap_;
    for (int32_t i = 0; i < input_.across.taps; ++i, tap.advance()) {
      const uint32_t from =
          (splits ? input_.turned_at : input_.image_at) + (tap.phase * blocks + tap.shift) * kBlockBytes;
      for (int32_t phase = 0; phase < phases; ++phase, to += phase_bytes) {
        store_rows(to, from + phase * phase_blocks * kBlockBytes, rows);
      }
    }
  }

  const ImagePackingPlan& plan_;
  const StagingPlan& input_;
  Stager<Word> stager_;
  TapWalk first_tap_;
};

/// The packed filters are blocks of [group, tile of outputs, plane, tap, output in the tile].
struct FilterPackingPlan {
  uint64_t address;
  uint64_t packed_address;
  int64_t groups;
  int64_t outputs;  ///< Of a group, as the next two.
  int64_t channels;
  int64_t planes;
  int64_t taps;
  int64_t tile_outputs;  ///< A multiple of 16.
  int64_t tiles;
  int64_t task_planes;  ///< A task has 16 outputs, and this many planes.
  int64_t cores;
};

template <class Word>
class FilterPacker {
 public:
  __aicore__ inline explicit FilterPacker(const FilterPackingPlan& plan)
      : plan_(plan), taps_(plan.taps), buffer_bytes_(plan.task_planes * plan.taps * kFractalBytes) {}

  __aicore__ inline void pack(int64_t core) const {
    const int64_t chunks = divide_up(plan_.planes, plan_.task_planes), sides = divide_up(plan_.outputs, kSide);
    const TaskRange tasks(plan_.groups * sides * chunks, plan_.cores, core);
    for (int64_t task = tasks.first; task < tasks.end; ++task) {
      const int64_t side = task / chunks, group = side / sides;
      pack_task(group, (side - group * sides) * kSide, (task - side * chunks) * plan_.task_planes);
    }
    AscendC::PipeBarrier<PIPE_ALL>();
  }

 private:
  using Event = AscendC::HardEvent;
  static constexpr int32_t kBytes = sizeof(Word);
  static constexpr int32_t kLanes = kBlockBytes / kBytes;
  static constexpr uint32_t kFractalBytes = kSide * kBlockBytes;
  static constexpr uint32_t kColumnBytes = kSide * kBytes;  ///< One weight of each of 16 outputs.

  /// Two transpositions turn [output, channel, tap] into [channel, tap, output], and that into [tap, output, channel].
  __aicore__ inline void pack_task(int64_t group, int64_t output, int64_t plane) const {
    const uint32_t raw_at = 0, columns_at = buffer_bytes_, out_at = 2 * buffer_bytes_;
    const int32_t planes = smaller(plan_.task_planes, plan_.planes - plane), fractals = planes * taps_;
    const int32_t weights = smaller<int64_t>(planes * kLanes, plan_.channels - plane * kLanes) * taps_;
    const int32_t outputs = smaller<int64_t>(kSide, plan_.outputs - output);
    const int64_t filter_bytes = plan_.channels * taps_ * kBytes;
    load_rows(raw_at, plan_.address + (group * plan_.outputs + output) * filter_bytes + plane * taps_ * kBlockBytes,
              {outputs, weights * kBytes, filter_bytes, fractals * kBlockBytes});
    order<Event::MTE2_V>();
    const uint32_t raw_pitch = fractals * kBlockBytes;
    if (outputs < kSide) clear(raw_at + outputs * raw_pitch, (kSide - outputs) * raw_pitch);
    lanes_to_rows<Word>({columns_at, kColumnBytes, kSide}, {raw_at, raw_pitch, 1}, fractals);
    order<Event::V_MTE2>();
    if (weights < fractals * kLanes) {
      clear(columns_at + weights * kColumnBytes, (fractals * kLanes - weights) * kColumnBytes);
    }
    order<Event::MTE3_V>();
    turn_channels(out_at, columns_at, planes);
    order<Event::V_MTE3>();

    const int64_t tile = output / plan_.tile_outputs;
    const int64_t depth = ((group * plan_.tiles + tile) * plan_.planes + plane) * taps_;
    store_rows(plan_.packed_address + ((depth - tile) * plan_.tile_outputs + output) * kBlockBytes, out_at,
               {fractals, kFractalBytes, plan_.tile_outputs * kBlockBytes, kFractalBytes});
  }

  /// The calls repeat along the taps or the planes, whichever are more.
  __aicore__ inline void turn_channels(uint32_t to, uint32_t from, int32_t planes) const {
    const uint32_t channel_bytes = taps_ * kColumnBytes, plane_bytes = taps_ * kFractalBytes;
    if (taps_ >= planes) {
      for (uint32_t at = 0; at < planes * plane_bytes; at += plane_bytes) {
        rows_to_lanes<Word>({to + at, kBlockBytes, kSide}, {from + at, channel_bytes, kColumnBytes / kBlockBytes},
                            taps_);
      }
      return;
    }
    const uint32_t step = plane_bytes / kBlockBytes;
    for (int32_t tap = 0; tap < taps_; ++tap) {
      rows_to_lanes<Word>({to + tap * kFractalBytes, kBlockBytes, step},
                          {from + tap * kColumnBytes, channel_bytes, step}, planes);
    }
  }

  const FilterPackingPlan& plan_;
  int32_t taps_;
  uint32_t buffer_bytes_;
};

}  // namespace cann_bench::conv
