// The modes of the cube core's instructions, which the compiler knows without any #include.
#pragma once

namespace cairn::builtins {

/// The V forms have a scale for each column. Those from VREQ4 on are not supported.
enum QuantMode_t {
  NoQuant = 0,
  F322F16 = 1,
  VREQ8 = 8,
  REQ8 = 9,
  VDEQF16 = 10,
  DEQF16 = 11,
  VSHIFTS322S16 = 12,
  SHIFTS322S16 = 13,
  F322BF16 = 16,
  VQF322B8_PRE = 23,
  QF322B8_PRE = 24,
  VREQ4 = 21,
  REQ4 = 22,
  VQF322S4_PRE = 25,
  QF322S4_PRE = 26,
  // Code for several chips names these, which this one lacks.
  VQF322F16_PRE = 64,
  QF322F16_PRE,
  VQF322BF16_PRE,
  QF322BF16_PRE,
  VQS322BF16_PRE,
  QS322BF16_PRE,
  VQF322F32_PRE,
  QF322F32_PRE,
  VQF322FP8_PRE,
  QF322FP8_PRE,
  VQF322HIF8_PRE,
  QF322HIF8_PRE,
  VQF322HIF8_PRE_HYBRID,
  QF322HIF8_PRE_HYBRID,
};

/// Only PAD_NONE is supported.
enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

enum addr_cal_mode_t { inc, dec };

}  // namespace cairn::builtins
