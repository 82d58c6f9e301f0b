// The three tensors that one comparison reads.
#pragma once

#include "tensor/tensor.h"

namespace cairn::verify {

/// All have the same shape.
struct Operands {
  const TensorView& actual;
  const TensorView& golden;
  const TensorView* native = nullptr;
};

}  // namespace cairn::verify
