// Stores results that were computed with the channels last, as [channels, places].
#pragma once

#include "common/transposition.h"
#include "routines/staging/staging.h"

namespace cann_bench::pool {

/// `columns` is a whole number of blocks. The pitches are in words of 2 or 4 bytes.
__aicore__ inline void transpose(const Bytes& to, int32_t to_pitch, const Bytes& from, int32_t from_pitch, int32_t rows,
                                 int32_t columns, int32_t word_bytes) {
  const copies::Matrix target{copies::address_of(to), to_pitch * word_bytes};
  const copies::Matrix source{copies::address_of(from), from_pitch * word_bytes};
  if (word_bytes == 2) {
    copies::Transposition<uint16_t>(target, source, rows, columns, 0).run();
  } else {
    copies::Transposition<uint32_t>(target, source, rows, columns, 0).run();
  }
}

class ChannelsFirstWriter {
 public:
  /// `lanes` elements of the dtype fill whole blocks. A channel of the result has `channel_places` elements.
  __aicore__ inline ChannelsFirstWriter(Arena& arena, DType dtype, int32_t lanes, int32_t most_places,
                                        int64_t channel_places)
      : dtype_(dtype),
        lanes_(lanes),
        pitch_(round_up(most_places, copies::kPatchRows)),
        channel_places_(channel_places),
        turned_(arena, 1, lanes * pitch_ * bytes_of(dtype)) {}

  /// `values` is [places, lanes]. `spare` has room for as many 16-bit elements.
  __aicore__ inline void write(uint64_t to, const Floats& values, const Bytes& spare, int32_t places,
                               int32_t channels) {
    const int32_t bytes = bytes_of(dtype_);
    if (bytes == 2) narrow(spare, dtype_, values, places * lanes_);
    const Bytes source = bytes == 2 ? spare : values.ReinterpretCast<uint8_t>();
    transpose(turned_.begin_filling(), pitch_, source, lanes_, places, lanes_, bytes);
    turned_.end_filling();
    copy_out(to, turned_.begin_draining(), {channels, places * bytes, channel_places_ * bytes, pitch_ * bytes});
    turned_.end_draining();
  }

  __aicore__ inline void close() { turned_.close(); }

 private:
  DType dtype_;
  int32_t lanes_;
  int32_t pitch_;
  int64_t channel_places_;
  OutputRing turned_;
};

}  // namespace cann_bench::pool
