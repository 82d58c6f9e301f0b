// y = base ^ (scale * x + shift), where a base that is not positive stands for e.
#include <cmath>

#include "common/pipeline.h"
#include "ops/exp/op_kernel/exp_launch.h"

namespace cann_bench {

/// y = exp(slope * x + intercept). Overwrites x.
__aicore__ inline void exp_tile(const Tile& y, const Tile& x, float slope, float intercept, int32_t count) {
  if (slope != 1.0f) AscendC::Muls(x, x, slope, count);
  if (intercept != 0.0f) AscendC::Adds(x, x, intercept, count);
  AscendC::Exp(y, x, count);
}

template <class T>
__global__ __aicore__ __vector__ void exp_kernel(GM_ADDR x, GM_ADDR y, Tiling tiling, float slope, float intercept) {
  AscendC::TPipe pipe;
  TileReader<T> reader(pipe, tiling.tile_length);
  TileWriter<T> writer(pipe, tiling.tile_length);
  const Share share(tiling);
  for (Span span = share.first(); span.count > 0; span = share.after(span)) {
    const Tile input = reader.read(x, span);
    exp_tile(writer.acquire(), input, slope, intercept, span.count);
    reader.release();
    writer.write(y, span);
  }
}

void launch_exp(DeviceTensor x, DeviceTensor y, double base, double scale, double shift, void* stream) {
  const double log_base = base > 0 ? std::log(base) : 1.0;
  const float slope = static_cast<float>(scale * log_base);
  const float intercept = static_cast<float>(shift * log_base);
  with_float_type(x.dtype, [&](auto tag) {
    using T = typename decltype(tag)::Type;
    const Tiling tiling = make_tiling(x.count, kReaderBytes<T> + kWriterBytes<T>);
    exp_kernel<T><<<tiling.blocks, nullptr, stream>>>(x.data, y.data, tiling, slope, intercept);
  });
}

}  // namespace cann_bench
