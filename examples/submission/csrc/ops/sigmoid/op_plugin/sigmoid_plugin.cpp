#include "common/plugin.h"
#include "ops/sigmoid/op_kernel/sigmoid_launch.h"

namespace cann_bench {

at::Tensor run_sigmoid(const at::Tensor& input) {
  const c10::DeviceGuard guard(input.device());
  const at::Tensor x = checked_float_input(input, "x");
  const at::Tensor y = at::empty(x.sizes(), x.options());
  enqueue("Sigmoid", [=](void* stream) { launch_sigmoid(on_device(x), on_device(y), stream); });
  return y;
}

TORCH_LIBRARY_FRAGMENT(cann_bench, library) {
  library.def("sigmoid(Tensor x) -> Tensor");
  library.impl("sigmoid", c10::kPrivateUse1, &run_sigmoid);
}

}  // namespace cann_bench
