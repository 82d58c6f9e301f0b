#include "common/plugin.h"
#include "ops/mish/op_kernel/mish_launch.h"

namespace cann_bench {

at::Tensor run_mish(const at::Tensor& input) {
  const c10::DeviceGuard guard(input.device());
  const at::Tensor x = checked_float_input(input, "x");
  const at::Tensor y = at::empty(x.sizes(), x.options());
  enqueue("Mish", [=](void* stream) { launch_mish(on_device(x), on_device(y), stream); });
  return y;
}

TORCH_LIBRARY_FRAGMENT(cann_bench, library) {
  library.def("mish(Tensor x) -> Tensor");
  library.impl("mish", c10::kPrivateUse1, &run_mish);
}

}  // namespace cann_bench
