// The arithmetic of a step, in float32. A step is mostly latency, so it is written for few instructions.
#pragma once

#include "routines/recurrence/plan.h"

namespace cann_bench::recurrent {

/// A vector core's buffers. A *plane* has a value for each of its sequences and units.
struct Planes {
  static constexpr int32_t kCount = 18;  ///< cut.py sizes a plane by it.

  __aicore__ inline explicit Planes(int32_t plane_length)
      : length(plane_length),
        sums(AscendC::TPosition::VECCALC, 0, kCount * length),
        offsets(sums[kLstmGates * length]),
        biases(offsets[kLstmGates * length]),
        mask(biases[kLstmGates * length].ReinterpretCast<Mask>()),
        spare(biases[(kLstmGates + 1) * length]),
        h(spare[length]),
        c(h[length]),
        top(c[length]),
        bottom(top[length]) {}

  int32_t length;
  Local<float> sums;  ///< The state's products, a plane for each gate.
  /// Minus what is added to them: the input's products and the biases. In a GRU the third plane has only the state's
  /// bias, and the fourth has the input's share of that gate.
  Local<float> offsets;
  Local<float> biases;  ///< Negated, and placed as the offsets are.
  Local<Mask> mask;
  Local<float> spare;  ///< A comparison rounds its count up, and reads on into the planes that follow.
  Local<float> h;
  Local<float> c;
  Local<float> top;  ///< Of a fraction.
  Local<float> bottom;
};

/// Far beyond where tanh rounds to 1, and below where exp overflows.
constexpr float kLargestExponent = 40;

/// Below this square, tanh(x) is x / (1 + x^2 / 3) to float32's precision.
constexpr float kSmallSquare = 1.0f / 256;

/// Leaves tanh(x) as top / bottom. Near 0, exp(2 x) - 1 cancels, which only results in float32 would show.
template <class T>
__aicore__ inline void tanh_as_fraction(const Planes& planes, const Local<float>& x) {
  const int32_t n = planes.length;
  AscendC::Add(planes.bottom, x, x, n);
  AscendC::Mins(planes.bottom, planes.bottom, kLargestExponent, n);
  AscendC::Exp(planes.bottom, planes.bottom, n);
  AscendC::Adds(planes.top, planes.bottom, -1.0f, n);
  AscendC::Adds(planes.bottom, planes.bottom, 1.0f, n);
  if constexpr (sizeof(T) == sizeof(float)) {
    constexpr auto kMode = AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;
    AscendC::Mul(planes.spare, x, x, n);
    AscendC::CompareScalar(planes.mask, planes.spare, kSmallSquare, AscendC::CMPMODE::LT, round_up(n, kCountUnit));
    AscendC::Muls(planes.spare, planes.spare, 1.0f / 3, n);
    AscendC::Adds(planes.spare, planes.spare, 1.0f, n);
    AscendC::Select(planes.top, planes.mask, x, planes.top, kMode, n);
    AscendC::Select(planes.bottom, planes.mask, planes.spare, planes.bottom, kMode, n);
  }
}

/// Here and below a gate's plane becomes 1 + exp(-x), and to divide by that is to multiply by its sigmoid.
template <class T>
__aicore__ inline void advance_gru(const Planes& planes) {
  const int32_t n = planes.length;
  const Local<float>& gates = planes.sums;
  const Local<float> update = gates[n], candidate = gates[2 * n];  // The candidate is negated throughout.
  AscendC::Sub(gates, planes.offsets, gates, 3 * n);
  AscendC::Exp(gates, gates, 2 * n);
  AscendC::Adds(gates, gates, 1.0f, 2 * n);
  AscendC::Div(candidate, candidate, gates, n);
  AscendC::Add(candidate, candidate, planes.offsets[3 * n], n);
  tanh_as_fraction<T>(planes, candidate);
  AscendC::Div(candidate, planes.top, planes.bottom, n);
  AscendC::Add(planes.h, planes.h, candidate, n);
  AscendC::Div(planes.h, planes.h, update, n);
  AscendC::Sub(planes.h, planes.h, candidate, n);
}

template <class T>
__aicore__ inline void advance_lstm(const Planes& planes) {
  const int32_t n = planes.length;
  const Local<float>& gates = planes.sums;
  const Local<float> forget = gates[n], candidate = gates[2 * n], output = gates[3 * n];
  AscendC::Sub(gates, planes.offsets, gates, 4 * n);
  tanh_as_fraction<T>(planes, candidate);
  AscendC::Exp(gates, gates, 4 * n);
  AscendC::Adds(gates, gates, 1.0f, 4 * n);
  AscendC::Mul(planes.bottom, planes.bottom, gates, n);
  AscendC::Div(planes.top, planes.top, planes.bottom, n);  // Minus sigmoid(i) * tanh(g).
  AscendC::Div(planes.c, planes.c, forget, n);
  AscendC::Sub(planes.c, planes.c, planes.top, n);
  tanh_as_fraction<T>(planes, planes.c);
  AscendC::Mul(planes.bottom, planes.bottom, output, n);
  AscendC::Div(planes.h, planes.top, planes.bottom, n);
}

}  // namespace cann_bench::recurrent
