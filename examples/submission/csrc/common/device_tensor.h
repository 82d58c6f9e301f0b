// All that a plugin tells a kernel file about a tensor. It keeps PyTorch out of Ascend C sources, and the reverse.
#pragma once

#include <cstdint>

namespace cann_bench {

enum class DType { kFloat32, kFloat16, kBFloat16, kInt8, kUInt8, kOther };

/// A contiguous tensor in global memory (GM).
struct DeviceTensor {
  uint8_t* data;
  int64_t count;  ///< Of elements.
  DType dtype;
};

}  // namespace cann_bench
