// y = x * (1 + erf(x / sqrt(2))) / 2, or its approximation with tanh.
//
// Neither is computed as it is written: for negative x, 1 + erf and 1 + tanh cancel and leave no correct digits.
#include "common/pipeline.h"
#include "ops/gelu/op_kernel/gelu_launch.h"

namespace cann_bench {

/// With a = |x|, y = max(x, 0) - a * Q(a), where Q is the upper tail of the normal distribution. In turn
/// a * Q(a) = exp(-a^2 / 2) * s * P(s) with s = a / (a + 3.25). P is a minimax fit on 0 <= a <= 14, with a relative
/// error of 4e-6. Beyond that the exponential is 0 in float32.
__aicore__ inline void gelu_exact_tile(const Tile& y, const Tile& x, const Tile& a, const Tile& s, int32_t count) {
  constexpr float kCoefficients[] = {0.24535628f, -0.6074032f, -0.044872f, 1.7700006f, -2.5883143f, 1.6249971f};

  AscendC::Mins(a, x, 14.0f, count);  // Keeps x = inf from making s = inf / inf.
  AscendC::Abs(a, a, count);
  AscendC::Adds(s, a, 3.25f, count);
  AscendC::Div(s, a, s, count);

  AscendC::Muls(y, s, kCoefficients[0], count);  // s * P(s), by Horner's rule.
  for (int32_t i = 1; i < 6; ++i) {
    const float coefficient = kCoefficients[i];
    AscendC::Adds(y, y, coefficient, count);
    AscendC::Mul(y, y, s, count);
  }

  AscendC::Mul(a, a, a, count);
  AscendC::Muls(a, a, -0.5f, count);
  AscendC::Exp(a, a, count);
  AscendC::Mul(y, y, a, count);
  AscendC::Maxs(a, x, 0.0f, count);
  AscendC::Sub(y, a, y, count);
}

/// With u = sqrt(2 / pi) * (x + 0.044715 * x^3), y = x * (1 + tanh(u)) / 2 = x / (1 + exp(-2 * u)).
__aicore__ inline void gelu_tanh_tile(const Tile& y, const Tile& x, int32_t count) {
  constexpr float kLinear = -2.0f * 0.7978845608f;
  constexpr float kCubic = kLinear * 0.044715f;

  AscendC::Mul(y, x, x, count);
  AscendC::Muls(y, y, kCubic, count);
  AscendC::Adds(y, y, kLinear, count);
  AscendC::Mul(y, y, x, count);  // -2 * u
  AscendC::Exp(y, y, count);
  AscendC::Adds(y, y, 1.0f, count);
  AscendC::Div(y, x, y, count);
}

template <class T>
__global__ __aicore__ __vector__ void gelu_kernel(GM_ADDR x, GM_ADDR y, Tiling tiling, GeluForm form) {
  AscendC::TPipe pipe;
  TileReader<T> reader(pipe, tiling.tile_length);
  TileWriter<T> writer(pipe, tiling.tile_length);
  Scratch first_scratch(pipe, tiling.tile_length);
  Scratch second_scratch(pipe, tiling.tile_length);
  const Share share(tiling);
  for (Span span = share.first(); span.count > 0; span = share.after(span)) {
    const Tile input = reader.read(x, span);
    if (form == GeluForm::kTanh) {
      gelu_tanh_tile(writer.acquire(), input, span.count);
    } else {
      gelu_exact_tile(writer.acquire(), input, first_scratch.tile(), second_scratch.tile(), span.count);
    }
    reader.release();
    writer.write(y, span);
  }
}

void launch_gelu(DeviceTensor x, DeviceTensor y, GeluForm form, void* stream) {
  with_float_type(x.dtype, [&](auto tag) {
    using T = typename decltype(tag)::Type;
    const Tiling tiling = make_tiling(x.count, kReaderBytes<T> + kWriterBytes<T> + 2 * kScratchBytes);
    gelu_kernel<T><<<tiling.blocks, nullptr, stream>>>(x.data, y.data, tiling, form);
  });
}

}  // namespace cann_bench
