// y[i] = x1[i] + x2[i] / x3[i] * scalar, for each position i of three tensor lists.
#include "common/batch.h"
#include "common/pipeline.h"
#include "ops/foreach_addcdiv_scalar/op_kernel/foreach_addcdiv_scalar_launch.h"

namespace cann_bench {

__aicore__ inline void addcdiv_tile(const Tile& y, const Tile& x1, const Tile& x2, const Tile& x3, float scalar,
                                    int32_t count) {
  AscendC::Div(y, x2, x3, count);
  AscendC::Muls(y, y, scalar, count);
  AscendC::Add(y, y, x1, count);
}

/// The batch's lists are x1, x2, x3 and y. Each core takes its share of every member in turn.
template <class T>
__global__ __aicore__ __vector__ void foreach_addcdiv_scalar_kernel(Batch batch, float scalar) {
  AscendC::TPipe pipe;
  TileReader<T> reader1(pipe, batch.tile_length);
  TileReader<T> reader2(pipe, batch.tile_length);
  TileReader<T> reader3(pipe, batch.tile_length);
  TileWriter<T> writer(pipe, batch.tile_length);
  for (int32_t i = 0; i < batch.size; ++i) {
    const Member member = batch.members[i];
    const Share share(member.tiling);
    for (Span span = share.first(); span.count > 0; span = share.after(span)) {
      const Tile x1 = reader1.read(address_in(member, 0), span);
      const Tile x2 = reader2.read(address_in(member, 1), span);
      const Tile x3 = reader3.read(address_in(member, 2), span);
      addcdiv_tile(writer.acquire(), x1, x2, x3, scalar, span.count);
      reader1.release();
      reader2.release();
      reader3.release();
      writer.write(address_in(member, 3), span);
    }
  }
}

void launch_foreach_addcdiv_scalar(const std::vector<DeviceTensor>& x1, const std::vector<DeviceTensor>& x2,
                                   const std::vector<DeviceTensor>& x3, const std::vector<DeviceTensor>& y,
                                   float scalar, void* stream) {
  with_float_type(x1[0].dtype, [&](auto tag) {
    using T = typename decltype(tag)::Type;
    for (const Batch& batch : make_batches({x1, x2, x3, y}, 3 * kReaderBytes<T> + kWriterBytes<T>)) {
      foreach_addcdiv_scalar_kernel<T><<<batch.blocks, nullptr, stream>>>(batch, scalar);
    }
  });
}

}  // namespace cann_bench
