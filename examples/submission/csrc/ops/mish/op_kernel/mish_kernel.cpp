// y = x * tanh(ln(1 + exp(x)))
#include "common/pipeline.h"
#include "ops/mish/op_kernel/mish_launch.h"

namespace cann_bench {

/// With e = exp(x) and n = e * (e + 2), tanh(ln(1 + e)) is n / (n + 2). Nothing cancels, however small e is.
__aicore__ inline void mish_tile(const Tile& y, const Tile& x, const Tile& scratch, int32_t count) {
  AscendC::Mins(y, x, 20.0f, count);  // From here on the ratio rounds to 1, and further on n would overflow.
  AscendC::Exp(y, y, count);
  AscendC::Adds(scratch, y, 2.0f, count);
  AscendC::Mul(y, y, scratch, count);  // n
  AscendC::Adds(scratch, y, 2.0f, count);
  AscendC::Div(y, y, scratch, count);
  AscendC::Mul(y, y, x, count);
}

template <class T>
__global__ __aicore__ __vector__ void mish_kernel(GM_ADDR x, GM_ADDR y, Tiling tiling) {
  AscendC::TPipe pipe;
  TileReader<T> reader(pipe, tiling.tile_length);
  TileWriter<T> writer(pipe, tiling.tile_length);
  Scratch scratch(pipe, tiling.tile_length);
  const Share share(tiling);
  for (Span span = share.first(); span.count > 0; span = share.after(span)) {
    const Tile input = reader.read(x, span);
    mish_tile(writer.acquire(), input, scratch.tile(), span.count);
    reader.release();
    writer.write(y, span);
  }
}

void launch_mish(DeviceTensor x, DeviceTensor y, void* stream) {
  with_float_type(x.dtype, [&](auto tag) {
    using T = typename decltype(tag)::Type;
    const Tiling tiling = make_tiling(x.count, kReaderBytes<T> + kWriterBytes<T> + kScratchBytes);
    mish_kernel<T><<<tiling.blocks, nullptr, stream>>>(x.data, y.data, tiling);
  });
}

}  // namespace cann_bench
