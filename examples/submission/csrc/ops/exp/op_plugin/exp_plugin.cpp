#include "common/plugin.h"
#include "ops/exp/op_kernel/exp_launch.h"

namespace cann_bench {

at::Tensor run_exp(const at::Tensor& input, double base, double scale, double shift) {
  const c10::DeviceGuard guard(input.device());
  const at::Tensor x = checked_float_input(input, "x");
  const at::Tensor y = at::empty(x.sizes(), x.options());
  enqueue("Exp", [=](void* stream) { launch_exp(on_device(x), on_device(y), base, scale, shift, stream); });
  return y;
}

TORCH_LIBRARY_FRAGMENT(cann_bench, library) {
  library.def("exp(Tensor x, float base=-1.0, float scale=1.0, float shift=0.0) -> Tensor");
  library.impl("exp", c10::kPrivateUse1, &run_exp);
}

}  // namespace cann_bench
