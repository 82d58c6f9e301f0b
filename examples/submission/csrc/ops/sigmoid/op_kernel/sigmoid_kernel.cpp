// y = 1 / (1 + exp(-x))
#include "common/pipeline.h"
#include "ops/sigmoid/op_kernel/sigmoid_launch.h"

namespace cann_bench {

/// Overwrites x. It divides, because Reciprocal is too coarse on this chip.
__aicore__ inline void sigmoid_tile(const Tile& y, const Tile& x, int32_t count) {
  AscendC::Muls(x, x, -1.0f, count);
  AscendC::Exp(x, x, count);
  AscendC::Adds(x, x, 1.0f, count);
  AscendC::Duplicate(y, 1.0f, count);
  AscendC::Div(y, y, x, count);
}

template <class T>
__global__ __aicore__ __vector__ void sigmoid_kernel(GM_ADDR x, GM_ADDR y, Tiling tiling) {
  AscendC::TPipe pipe;
  TileReader<T> reader(pipe, tiling.tile_length);
  TileWriter<T> writer(pipe, tiling.tile_length);
  const Share share(tiling);
  for (Span span = share.first(); span.count > 0; span = share.after(span)) {
    const Tile input = reader.read(x, span);
    sigmoid_tile(writer.acquire(), input, span.count);
    reader.release();
    writer.write(y, span);
  }
}

void launch_sigmoid(DeviceTensor x, DeviceTensor y, void* stream) {
  with_float_type(x.dtype, [&](auto tag) {
    using T = typename decltype(tag)::Type;
    const Tiling tiling = make_tiling(x.count, kReaderBytes<T> + kWriterBytes<T>);
    sigmoid_kernel<T><<<tiling.blocks, nullptr, stream>>>(x.data, y.data, tiling);
  });
}

}  // namespace cann_bench
