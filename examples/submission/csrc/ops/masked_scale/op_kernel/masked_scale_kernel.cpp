// y = x * mask * scale. The mask is a number to multiply by, and has a dtype of its own.
#include "common/pipeline.h"
#include "ops/masked_scale/op_kernel/masked_scale_launch.h"

namespace cann_bench {

__aicore__ inline void masked_scale_tile(const Tile& y, const Tile& x, const Tile& mask, float scale, int32_t count) {
  AscendC::Mul(y, x, mask, count);
  if (scale != 1.0f) AscendC::Muls(y, y, scale, count);
}

template <class T, class Mask>
__global__ __aicore__ __vector__ void masked_scale_kernel(GM_ADDR x, GM_ADDR mask, GM_ADDR y, Tiling tiling,
                                                          float scale) {
  AscendC::TPipe pipe;
  TileReader<T> x_reader(pipe, tiling.tile_length);
  TileReader<Mask> mask_reader(pipe, tiling.tile_length);
  TileWriter<T> writer(pipe, tiling.tile_length);
  const Share share(tiling);
  for (Span span = share.first(); span.count > 0; span = share.after(span)) {
    const Tile x_tile = x_reader.read(x, span);
    const Tile mask_tile = mask_reader.read(mask, span);
    masked_scale_tile(writer.acquire(), x_tile, mask_tile, scale, span.count);
    x_reader.release();
    mask_reader.release();
    writer.write(y, span);
  }
}

template <class Launch>
void with_mask_type(DType dtype, Launch launch) {
  if (dtype == DType::kInt8) launch(TypeTag<int8_t>());
  if (dtype == DType::kUInt8) launch(TypeTag<uint8_t>());
  with_float_type(dtype, launch);
}

void launch_masked_scale(DeviceTensor x, DeviceTensor mask, DeviceTensor y, float scale, void* stream) {
  with_float_type(x.dtype, [&](auto x_tag) {
    with_mask_type(mask.dtype, [&](auto mask_tag) {
      using T = typename decltype(x_tag)::Type;
      using Mask = typename decltype(mask_tag)::Type;
      const Tiling tiling = make_tiling(x.count, kReaderBytes<T> + kReaderBytes<Mask> + kWriterBytes<T>);
      masked_scale_kernel<T, Mask><<<tiling.blocks, nullptr, stream>>>(x.data, mask.data, y.data, tiling, scale);
    });
  });
}

}  // namespace cann_bench
