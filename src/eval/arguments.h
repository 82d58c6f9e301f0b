// A case's inputs and a worker's outputs, as tensors in shared memory that JSON describes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "sandbox/memory.h"
#include "task/task.h"

namespace cairn::eval {

struct Inputs {
  std::unique_ptr<sandbox::SharedMemory> memory;  ///< Sealed.
  Json by_name = Json::object();                  ///< Each is a tensor, a list of them, null, or a Model's plan.
};

[[nodiscard]] Inputs draw_inputs(const task::Case& of, std::uint32_t seed);

/// The tensor that `encoded` describes. Its data is null if the worker sent no bytes for it.
/// Throws KernelError if it is malformed or lies outside `memory`, and NotSupportedError for a dtype Cairn lacks.
[[nodiscard]] TensorView view_tensor(const Json& encoded, const sandbox::SharedMemory& memory);

/// One position of a result, after its lists are flattened.
struct ResultTensor {
  std::size_t place = 0;  ///< Among the operator's outputs.
  std::optional<TensorView> view;
  bool is_contiguous = true;
  bool aliases_input = false;
  std::string subclass;  ///< Its type, if that is not torch.Tensor itself.
  std::string device;    ///< Where it is, if not on the npu.

  [[nodiscard]] bool has_bytes() const { return view && view->data != nullptr; }
};

/// Throws as view_tensor does.
[[nodiscard]] std::vector<ResultTensor> view_result(const Json& encoded, const sandbox::SharedMemory& memory);

/// "x: float16[1024, 1024]; scale=2.0", for people. For a Model it ends with what --size small changed.
[[nodiscard]] std::string describe_inputs(const task::Case& of);

}  // namespace cairn::eval
