// Grid sampling from channels that fit UB. The corners of a *span* of points are found once, as offsets for Gather.
// Then the channels pass through, each giving its results for the span.
#pragma once

#include "routines/grid_sample/cells.h"

namespace cann_bench::pool {

struct SpanPlan {
  int32_t span;     ///< In points: a whole number of rounds.
  int32_t buffers;  ///< For channels, and for their results.
};

class ChannelSampler {
 public:
  /// x is [batch, channels, places], and y has its dtype.
  __aicore__ inline ChannelSampler(Arena& arena, const SamplePlan& plan, SpanPlan spans)
      : plan_(plan),
        span_(spans.span),
        bytes_(bytes_of(plan.x_dtype)),
        channels_(arena, spans.buffers, kZeroBytes + plan.places * bytes_),
        grid_(arena, 2, plan.cells.round * plan.point_bytes(), 2),
        outputs_(arena, spans.buffers, span_ * bytes_),
        cells_(arena, plan.cells),
        offsets_(arena.take<uint32_t>(plan.cells.corners * span_)),
        weights_(arena.take_staggered<float>(is_nearest() ? plan.cells.round : plan.cells.corners * span_)),
        scratch_(arena.take<float>(Cells::scratch_floats(plan.cells))) {}

  __aicore__ inline void run() {
    const int64_t spans = divide_up(plan_.points, span_);
    const Portion portion(plan_.batch * spans * plan_.channels);
    channels_.clear(kZeroBytes);
    grid_.clear(plan_.cells.round * plan_.point_bytes());
    for (int64_t unit = portion.first; unit < portion.end;) {
      const int64_t span = unit / plan_.channels, image = span / spans, point = span % spans * span_;
      const int32_t count = smaller<int64_t>(span_, plan_.points - point);
      const int64_t first = image * plan_.channels + unit % plan_.channels;
      const int64_t end = smaller((image + 1) * plan_.channels, first + portion.end - unit);
      load_grid(image * plan_.points + point, count);
      load_channel(first);
      if (unit == portion.first) cells_.prepare(scratch_);
      locate(image * plan_.points + point, count);
      for (int64_t channel = first; channel < end; ++channel) {
        if (channel > first) load_channel(channel);
        sample(count);
        copy_out(plan_.y + (channel * plan_.points + point) * bytes_, outputs_.begin_draining(), {count * bytes_});
        outputs_.end_draining();
      }
      unit += end - first;
    }
    channels_.close();
    grid_.close();
    outputs_.close();
  }

 private:
  /// Zeros come before each channel. A corner that is not used has the offset 0.
  static constexpr int32_t kZeroBytes = kBlockBytes;

  __aicore__ inline bool is_nearest() const { return plan_.cells.sides == 1; }

  /// One round of those points.
  __aicore__ inline void load_grid(int64_t point, int32_t count) {
    const int32_t bytes = plan_.point_bytes();
    copy_in(grid_.begin_filling(), plan_.grid + point * bytes, {smaller(count, plan_.cells.round) * bytes});
    grid_.end_filling();
  }

  __aicore__ inline void load_channel(int64_t channel) {
    const int32_t bytes = plan_.places * bytes_;
    copy_in(channels_.begin_filling()[kZeroBytes], plan_.x + channel * bytes, {bytes});
    channels_.end_filling();
  }

  __aicore__ inline void locate(int64_t point, int32_t count) {
    const CellPlan& cells = plan_.cells;
    const int32_t round = cells.round, total = cells.corners * round;
    const Local<int32_t> places = scratch_.ReinterpretCast<int32_t>();
    for (int32_t at = 0; at < count; at += round) {
      if (at + round < count) load_grid(point + at + round, count - at - round);
      const Local<uint32_t> offsets = offsets_[at * cells.corners];
      cells_.locate(weights_[is_nearest() ? 0 : at * cells.corners], offsets.ReinterpretCast<float>(),
                    grid_.begin_draining(), plan_.grid_dtype, scratch_);
      grid_.end_draining();
      AscendC::Muls(places, cells_.origins, bytes_, round);
      AscendC::Adds(places, places, kZeroBytes, round);
      for (int32_t axis = 0, done = round, stride = bytes_; done < total; done *= 2, stride *= cells.sizes[axis++]) {
        AscendC::Adds(places[done], places, stride, done);
      }
      const Local<uint16_t> halves = offsets.ReinterpretCast<uint16_t>();
      AscendC::And(halves, halves, places.ReinterpretCast<uint16_t>(), 2 * total);
    }
  }

  __aicore__ inline void sample(int32_t count) {
    const Bytes channel = channels_.begin_draining(), results = outputs_.begin_filling();
    if (is_nearest()) {
      gather(results, channel, 0, count);
    } else {
      for (int32_t at = 0; at < count; at += plan_.cells.round) blend(results[at * bytes_], channel, at);
    }
    channels_.end_draining();
    outputs_.end_filling();
  }

  __aicore__ inline void blend(const Bytes& results, const Bytes& channel, int32_t first_point) const {
    const int32_t round = plan_.cells.round, corners = plan_.cells.corners, total = corners * round;
    const Bytes raw = scratch_.ReinterpretCast<uint8_t>();
    gather(raw, channel, first_point * corners, total);
    const Floats values = widened(raw, plan_.x_dtype, scratch_[total], total);
    AscendC::Mul(values, values, weights_[first_point * corners], total);
    add_parts(values, corners / 2, 2 * round);
    AscendC::Add(bytes_ == 2 ? values : results.ReinterpretCast<float>(), values, values[round], round);
    if (bytes_ == 2) narrow(results, plan_.x_dtype, values, round);
  }

  __aicore__ inline void gather(const Bytes& to, const Bytes& channel, int32_t first, int32_t count) const {
    if (bytes_ == 2) {
      AscendC::Gather(to.ReinterpretCast<uint16_t>(), channel.ReinterpretCast<uint16_t>(), offsets_[first], 0, count);
    } else {
      AscendC::Gather(to.ReinterpretCast<uint32_t>(), channel.ReinterpretCast<uint32_t>(), offsets_[first], 0, count);
    }
  }

  const SamplePlan& plan_;
  int32_t span_, bytes_;
  InputRing channels_, grid_;
  OutputRing outputs_;
  Cells cells_;
  Local<uint32_t> offsets_;  ///< [rounds, corners, round], like the weights.
  Floats weights_, scratch_;
};

}  // namespace cann_bench::pool
