#include "common/plugin.h"
#include "ops/gelu/op_kernel/gelu_launch.h"

namespace cann_bench {

at::Tensor run_gelu(const at::Tensor& input, std::string_view approximate) {
  TORCH_CHECK(approximate == "none" || approximate == "tanh", "approximate must be none or tanh, not ", approximate);
  const GeluForm form = approximate == "tanh" ? GeluForm::kTanh : GeluForm::kExact;
  const c10::DeviceGuard guard(input.device());
  const at::Tensor x = checked_float_input(input, "x");
  const at::Tensor y = at::empty(x.sizes(), x.options());
  enqueue("Gelu", [=](void* stream) { launch_gelu(on_device(x), on_device(y), form, stream); });
  return y;
}

TORCH_LIBRARY_FRAGMENT(cann_bench, library) {
  library.def("gelu(Tensor x, str approximate='none') -> Tensor");
  library.impl("gelu", c10::kPrivateUse1, &run_gelu);
}

}  // namespace cann_bench
