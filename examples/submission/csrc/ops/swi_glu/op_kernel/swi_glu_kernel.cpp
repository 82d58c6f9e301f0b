// y = gate * sigmoid(gate) * value, where gate and value are the two halves of x along one dimension.
//
// Whatever that dimension is, x is [rows, 2, width] and y is [rows, width]: each row of gates is followed by its
// values. Shares and tiles count the elements of y.
#include "common/pipeline.h"
#include "ops/swi_glu/op_kernel/swi_glu_launch.h"

namespace cann_bench {

constexpr int64_t kBlockBytes = 32;

/// Shorter rows are copied in bulk and parted in UB, because a copy pays for every row and pads it to a whole block.
constexpr int64_t kLeastWideRowBytes = 64;

__aicore__ inline void swi_glu_tile(const Tile& y, const Tile& gate, const Tile& value, int32_t count) {
  AscendC::Muls(y, gate, -1.0f, count);
  AscendC::Exp(y, y, count);
  AscendC::Adds(y, y, 1.0f, count);
  AscendC::Div(y, gate, y, count);
  AscendC::Mul(y, y, value, count);
}

/// The copies part gates from values. A tile is several whole rows where they fit, and otherwise a piece of one.
template <class T>
__global__ __aicore__ __vector__ void swi_glu_wide_kernel(GM_ADDR x, GM_ADDR y, Tiling tiling, int64_t width) {
  AscendC::TPipe pipe;
  TileReader<T> gate_reader(pipe, tiling.tile_length);
  TileReader<T> value_reader(pipe, tiling.tile_length);
  TileWriter<T> writer(pipe, tiling.tile_length);

  constexpr int64_t kBlockLength = kBlockBytes / sizeof(T);
  const int64_t padded_width = (width + kBlockLength - 1) / kBlockLength * kBlockLength;  // Of a row in UB.
  const Share share(tiling);
  for (int64_t offset = share.begin(); offset < share.end();) {
    const int64_t column = offset % width;
    const int64_t left = share.end() - offset;
    const int64_t length = smaller(smaller(width - column, left), tiling.tile_length);
    const int64_t rows = length == width ? smaller(left / width, tiling.tile_length / padded_width) : 1;
    const int32_t count = static_cast<int32_t>((rows - 1) * padded_width + length);

    // The fields are the number of rows, the bytes in each, and the gaps between rows at the source and the target.
    const uint32_t row_bytes = static_cast<uint32_t>(length * sizeof(T));
    const AscendC::DataCopyExtParams every_other_row{static_cast<uint16_t>(rows), row_bytes, row_bytes, 0, 0};
    const AscendC::DataCopyExtParams every_row{static_cast<uint16_t>(rows), row_bytes, 0, 0, 0};

    const int64_t gate_offset = 2 * offset - column;
    const Tile gate = gate_reader.read(x, {gate_offset, count}, every_other_row);
    const Tile value = value_reader.read(x, {gate_offset + width, count}, every_other_row);
    swi_glu_tile(writer.acquire(), gate, value, count);
    gate_reader.release();
    value_reader.release();
    writer.write(y, {offset, count}, every_row);
    offset += rows * length;
  }
}

/// For each element i of a tile of y, the byte offset of its gate in a float32 tile of x: 4 * (i + i / width * width).
__aicore__ inline AscendC::LocalTensor<uint32_t> make_gate_offsets(const Tile& storage, const Tile& scratch,
                                                                   int32_t width, int32_t count) {
  const AscendC::LocalTensor<int32_t> offsets = storage.ReinterpretCast<int32_t>();
  const AscendC::LocalTensor<int32_t> rows = scratch.ReinterpretCast<int32_t>();
  AscendC::CreateVecIndex(offsets, 0, count);

  // There is no integer division. The added half keeps rounding from moving a quotient below a whole number.
  AscendC::Cast(scratch, offsets, AscendC::RoundMode::CAST_NONE, count);
  AscendC::Adds(scratch, scratch, 0.5f, count);
  AscendC::Muls(scratch, scratch, 1.0f / static_cast<float>(width), count);
  AscendC::Cast(rows, scratch, AscendC::RoundMode::CAST_FLOOR, count);

  AscendC::Muls(rows, rows, width, count);
  AscendC::Add(offsets, offsets, rows, count);
  AscendC::Muls(offsets, offsets, static_cast<int32_t>(sizeof(float)), count);
  return storage.ReinterpretCast<uint32_t>();
}

/// Gather parts gates from values. Shares and tiles are whole rows, so one table of offsets serves every tile.
template <class T>
__global__ __aicore__ __vector__ void swi_glu_narrow_kernel(GM_ADDR x, GM_ADDR y, Tiling tiling, int32_t width) {
  AscendC::TPipe pipe;
  TileReader<T> reader(pipe, 2 * tiling.tile_length);
  TileWriter<T> writer(pipe, tiling.tile_length);
  Scratch gate(pipe, tiling.tile_length);
  Scratch value(pipe, tiling.tile_length);
  Scratch table(pipe, tiling.tile_length);

  const Share share(tiling);
  const AscendC::LocalTensor<uint32_t> offsets =
      make_gate_offsets(table.tile(), gate.tile(), width, share.first().count);
  for (Span span = share.first(); span.count > 0; span = share.after(span)) {
    const Tile both = reader.read(x, {2 * span.offset, 2 * span.count});
    AscendC::Gather(gate.tile(), both, offsets, 0, span.count);
    AscendC::Gather(value.tile(), both, offsets, width * sizeof(float), span.count);
    reader.release();
    swi_glu_tile(writer.acquire(), gate.tile(), value.tile(), span.count);
    writer.write(y, span);
  }
}

static Tiling in_whole_rows(Tiling tiling, int64_t width) {
  tiling.share = round_up(tiling.share, width);
  tiling.tile_length -= static_cast<int32_t>(tiling.tile_length % width);
  tiling.blocks = static_cast<uint32_t>(divide_up(tiling.count, tiling.share));
  return tiling;
}

void launch_swi_glu(DeviceTensor x, DeviceTensor y, int64_t width, void* stream) {
  with_float_type(x.dtype, [&](auto tag) {
    using T = typename decltype(tag)::Type;
    constexpr int64_t kUbBytes = 2 * kReaderBytes<T> + kWriterBytes<T>;
    if (width * static_cast<int64_t>(sizeof(T)) >= kLeastWideRowBytes) {
      const Tiling tiling = make_tiling(y.count, kUbBytes);
      swi_glu_wide_kernel<T><<<tiling.blocks, nullptr, stream>>>(x.data, y.data, tiling, width);
    } else {
      const Tiling tiling = in_whole_rows(make_tiling(y.count, kUbBytes + 3 * kScratchBytes), width);
      swi_glu_narrow_kernel<T><<<tiling.blocks, nullptr, stream>>>(x.data, y.data, tiling, static_cast<int32_t>(width));
    }
  });
}

}  // namespace cann_bench
