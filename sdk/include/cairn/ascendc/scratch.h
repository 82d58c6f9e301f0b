// From a high-level call's tensors to its untyped operands.
#pragma once

#include "cairn/ascendc/pipe.h"
#include "cairn/ascendc/span.h"

namespace cairn::sdk {

template <class T>
Span span_of(const AscendC::LocalTensor<T>& tensor, int64_t count) {
  constexpr Element kElement = element_of<T>();
  return {tensor.ref(), kElement, count};
}

template <class T>
Span span_of(const AscendC::LocalTensor<T>& tensor) {
  return span_of(tensor, tensor.GetSize());
}

template <class T>
Scratch scratch_of(const AscendC::LocalTensor<T>& tensor) {
  return {tensor.ref(), tensor.GetLength()};
}

/// For the forms with no sharedTmpBuffer.
inline Scratch stack_scratch() {
  const AscendC::TPipe* const pipe = AscendC::GetTPipePtr();
  return {pipe != nullptr ? pipe->rest(AscendC::TPosition::VECCALC) : LocalRef(), 0, true};
}

}  // namespace cairn::sdk
