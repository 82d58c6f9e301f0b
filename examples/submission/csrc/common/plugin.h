// What every plugin needs. Include it first: it names only light PyTorch headers, where <torch/all.h> is slow.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/core/DeviceGuard.h>
#include <torch/library.h>

#include <vector>

#include "common/device_tensor.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace cann_bench {

inline DType dtype_of(const at::Tensor& tensor) {
  const at::ScalarType type = tensor.scalar_type();
  if (type == at::kFloat) return DType::kFloat32;
  if (type == at::kHalf) return DType::kFloat16;
  if (type == at::kBFloat16) return DType::kBFloat16;
  if (type == at::kChar) return DType::kInt8;
  if (type == at::kByte) return DType::kUInt8;
  return DType::kOther;
}

/// The tensor as kernels read it. It is copied only if it is not contiguous.
inline at::Tensor checked_input(const at::Tensor& tensor, const char* name) {
  TORCH_CHECK(tensor.is_privateuseone(), name, " must be on the npu, not on ", tensor.device());
  return tensor.contiguous();
}

inline at::Tensor checked_float_input(const at::Tensor& tensor, const char* name) {
  const at::ScalarType type = tensor.scalar_type();
  TORCH_CHECK(type == at::kFloat || type == at::kHalf || type == at::kBFloat16, name,
              " must be float32, float16 or bfloat16, not ", type);
  return checked_input(tensor, name);
}

/// Every member must have the dtype and the device of `first`.
inline std::vector<at::Tensor> checked_float_inputs(at::TensorList list, const at::Tensor& first, const char* name) {
  std::vector<at::Tensor> members;
  for (const at::Tensor& member : list) {
    TORCH_CHECK(member.scalar_type() == first.scalar_type() && member.device() == first.device(), "each member of ",
                name, " must be ", first.scalar_type(), " on ", first.device());
    members.push_back(checked_float_input(member, name));
  }
  return members;
}

inline DeviceTensor on_device(const at::Tensor& tensor) {
  return {static_cast<uint8_t*>(tensor.data_ptr()), tensor.numel(), dtype_of(tensor)};
}

inline std::vector<DeviceTensor> on_device(const std::vector<at::Tensor>& list) {
  std::vector<DeviceTensor> members;
  members.reserve(list.size());
  for (const at::Tensor& member : list) members.push_back(on_device(member));
  return members;
}

/// Has `launch(stream)` called in order with PyTorch's other work on the current stream. That may happen later, on
/// another thread, so check the arguments first, and capture the tensors by value to keep them alive.
template <class Launch>
void enqueue(const char* name, const Launch& launch) {
  void* stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand::RunOpApi(name, [launch, stream] {
    launch(stream);
    return 0;
  });
}

}  // namespace cann_bench
