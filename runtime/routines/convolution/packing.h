// The vector cores' work before a product: they copy images and filters into the layouts that the cube cores load.
#pragma once

#include "routines/convolution/rounds.h"
#include "routines/convolution/staging.h"

namespace cann_bench::conv {

constexpr uint32_t kPackingBufferBytes = 42 * 1024;  ///< As in packing.py.

/// The packed images are blocks of [image, group, plane, copy, phase, row, column]. A *plane* is a block's worth of
/// channels. A *copy* has the columns that one tap across meets, so neighbouring results read neighbouring blocks.
///
/// An *item* is a patch of an image, with all its channels. The tasks count through [chunk, plane, item in it, group].
struct ImagePackingPlan {
  StagingPlan input;  ///< Its taps are the phases and the copies, and its places their rows and columns.
  uint64_t packed_address;
  int64_t channels;
  int64_t groups;
  int64_t group_channels;  ///< The last group may have fewer.
  int64_t planes;          ///< Of a group.
  int64_t items;
  int64_t chunk_items;
  Team team;
  int64_t rounds;

  /// How many tasks it takes to have the first planes of all items up to this one.
  __aicore__ inline int64_t tasks_until(int64_t item, int64_t first_planes) const {
    const int64_t earlier = item / chunk_items * chunk_items;
    return (earlier * planes + smaller(chunk_items, items - earlier) * first_planes) * groups;
  }
};

template <class Word>
class ImagePacker {
 public:
  static constexpr int32_t kAhead = 2;  ///< The raw buffers lie end to end.

  __aicore__ inline explicit ImagePacker(const ImagePackingPlan& plan)
      : plan_(plan), input_(plan.input), stager_(plan.input), first_tap_(plan.input.across) {}

  __aicore__ inline void fetch(int64_t task) {
    const int64_t place = plan_.groups == 1 ? task : task / plan_.groups, group = task - place * plan_.groups;
    const int64_t earlier = place / (plan_.chunk_items * plan_.planes) * plan_.chunk_items;
    const int64_t in_chunk = place - earlier * plan_.planes, items = smaller(plan_.chunk_items, plan_.items - earlier);
    const int64_t plane = in_chunk / items;
    const uint32_t slot = fetches_++ % kAhead;
    Patch& patch = fetched_[slot];
    patch = stager_.patch(earlier + in_chunk - plane * items);
    const int64_t image = patch.set, channel = group * plan_.group_channels + plane * kLanes;
    patch.set = (image * plan_.groups + group) * plan_.planes + plane;
    patch.plane = image * plan_.channels + channel;
    patch.lanes = smaller<int64_t>(kLanes, smaller(plan_.group_channels - plane * kLanes, plan_.channels - channel));
    patch.raw_at += slot * kPackingBufferBytes;
    stager_.fetch(patch);
    AscendC::SetFlag<Event::MTE2_V>(slot);
  }

  __aicore__ inline void pack(int64_t next) {
    const uint32_t slot = packs_++ % kAhead;
    const Patch patch = fetched_[slot];
    AscendC::WaitFlag<Event::MTE2_V>(slot);
    stager_.arrange(patch, [&] {
      if (next == kNoTask) return;
      order<Event::V_MTE2>();
      fetch(next);
    });
    store(patch);
    order<Event::MTE3_V>();
  }

 private:
  using Event = AscendC::HardEvent;
  static constexpr int32_t kLanes = Stager<Word>::kLanes;

  /// Sorts the columns by their phase too, into the stager's scratch.
  __aicore__ inline void split_columns(int32_t blocks) const {
    const int32_t stride = input_.across.stride;
    const AscendC::CopyRepeatParams layout(1, stride, kBlocksPerRepeat, kBlocksPerRepeat * stride);
    TapWalk tap = first_tap_;
    for (int32_t i = 0; i < smaller<int64_t>(stride, input_.across.taps); ++i, tap.advance()) {
      AscendC::Copy(ub<uint32_t>(input_.turned_at + tap.phase * blocks * kBlockBytes),
                    ub<uint32_t>(input_.image_at + tap.phase * kBlockBytes), uint64_t{kRepeatBytes / sizeof(uint32_t)},
                    blocks / kBlocksPerRepeat, layout);
    }
    AscendC::PipeBarrier<PIPE_V>();
  }

  __aicore__ inline void store(const Patch& patch) const {
    const int32_t phases = input_.down.taps, phase_blocks = input_.phase_rows * input_.pitch;
    const int32_t blocks = round_up(phases * phase_blocks, kBlocksPerRepeat);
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
        copy_out(to, ub<uint8_t>(from + phase * phase_blocks * kBlockBytes), rows);
      }
    }
  }

  const ImagePackingPlan& plan_;
  const StagingPlan& input_;
  Stager<Word> stager_;
  TapWalk first_tap_;
  Patch fetched_[kAhead];
  uint32_t fetches_ = 0;
  uint32_t packs_ = 0;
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
  int64_t task_planes;  ///< A task has so many planes of 16 outputs. Tasks count through the outputs first.
  Team team;

  __aicore__ inline int64_t sides() const { return divide_up(outputs, kSide); }
  __aicore__ inline int64_t tasks_until(int64_t first_planes) const {
    return divide_up(first_planes, task_planes) * groups * sides();
  }
};

template <class Word>
class FilterPacker {
 public:
  static constexpr int32_t kAhead = 1;

  __aicore__ inline explicit FilterPacker(const FilterPackingPlan& plan)
      : plan_(plan), taps_(plan.taps), buffer_bytes_(plan.task_planes * plan.taps * kFractalBytes) {}

  __aicore__ inline void fetch(int64_t index) {
    const int64_t row = index / plan_.sides(), chunk = row / plan_.groups, group = row - chunk * plan_.groups;
    const int64_t output = (index - row * plan_.sides()) * kSide, plane = chunk * plan_.task_planes;
    const int64_t tile = output / plan_.tile_outputs;
    const int64_t depth = ((group * plan_.tiles + tile) * plan_.planes + plane) * taps_;
    fetched_.target = plan_.packed_address + ((depth - tile) * plan_.tile_outputs + output) * kBlockBytes;
    fetched_.outputs = smaller<int64_t>(kSide, plan_.outputs - output);
    fetched_.planes = smaller(plan_.task_planes, plan_.planes - plane);
    fetched_.weights = smaller<int64_t>(fetched_.planes * kLanes, plan_.channels - plane * kLanes) * taps_;
    const int64_t filter_bytes = plan_.channels * taps_ * kBytes;
    copy_in(ub<uint8_t>(0),
            plan_.address + (group * plan_.outputs + output) * filter_bytes + plane * taps_ * kBlockBytes,
            {fetched_.outputs, fetched_.weights * kBytes, filter_bytes, fetched_.planes * taps_ * kBlockBytes});
  }

  /// Two transpositions turn [output, channel, tap] into [channel, tap, output], and that into [tap, output, channel].
  __aicore__ inline void pack(int64_t next) {
    const Task task = fetched_;
    const int32_t fractals = task.planes * taps_;
    const uint32_t columns_at = buffer_bytes_, out_at = 2 * buffer_bytes_, raw_pitch = fractals * kBlockBytes;
    order<Event::MTE2_V>();
    if (task.outputs < kSide) clear(task.outputs * raw_pitch, (kSide - task.outputs) * raw_pitch);
    lanes_to_rows<Word>({columns_at, kColumnBytes, kSide}, {0, raw_pitch, 1}, fractals);
    if (next != kNoTask) {
      order<Event::V_MTE2>();
      fetch(next);
    }
    const int32_t missing = fractals * kLanes - task.weights;
    if (missing > 0) clear(columns_at + task.weights * kColumnBytes, missing * kColumnBytes);
    order<Event::MTE3_V>();
    turn_channels(out_at, columns_at, task.planes);
    order<Event::V_MTE3>();
    copy_out(task.target, ub<uint8_t>(out_at),
             {fractals, kFractalBytes, plan_.tile_outputs * kBlockBytes, kFractalBytes});
  }

 private:
  using Event = AscendC::HardEvent;
  static constexpr int32_t kBytes = sizeof(Word);
  static constexpr int32_t kLanes = kBlockBytes / kBytes;
  static constexpr uint32_t kFractalBytes = kSide * kBlockBytes;
  static constexpr uint32_t kColumnBytes = kSide * kBytes;  ///< One weight of each of 16 outputs.

  struct Task {
    uint64_t target;
    int32_t outputs;
    int32_t planes;
    int32_t weights;  ///< Of each output.
  };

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
  Task fetched_ = {};
};

}  // namespace cann_bench::conv
