// Names for how a tensor's elements are arranged, which kernels and the host's tiling code share.
#pragma once

#include <stdint.h>

namespace AscendC {

enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

struct TransDataConfig {
  DataFormat srcFormat, dstFormat;
};

/// A letter for each axis: R if it is reduced, else A.
enum class ReducePattern : uint32_t {
  AR,
  RA,
  R,
  ARA,
  ARAR,
  ARARA,
  ARARAR,
  ARARARA,
  ARARARAR,
  ARARARARA,
  RAR,
  RARA,
  RARAR,
  RARARA,
  RARARAR,
  RARARARA,
};

}  // namespace AscendC

namespace cairn::sdk::rows {

/// True if TransData goes from the one format to the other.
constexpr bool converts(AscendC::TransDataConfig formats) {
  using AscendC::DataFormat;
  const bool from_plain = formats.srcFormat == DataFormat::NCDHW;
  const DataFormat other = from_plain ? formats.dstFormat : formats.srcFormat;
  return (from_plain || formats.dstFormat == DataFormat::NCDHW) &&
         (other == DataFormat::NDC1HWC0 || other == DataFormat::FRACTAL_Z_3D);
}

}  // namespace cairn::sdk::rows
