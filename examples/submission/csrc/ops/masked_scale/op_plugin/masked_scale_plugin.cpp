#include "common/plugin.h"
#include "ops/masked_scale/op_kernel/masked_scale_launch.h"

namespace cann_bench {

at::Tensor run_masked_scale(const at::Tensor& input, const at::Tensor& input_mask, double scale) {
  TORCH_CHECK(input_mask.sizes() == input.sizes(), "mask has shape ", input_mask.sizes(), ", but x has ",
              input.sizes());
  TORCH_CHECK(dtype_of(input_mask) != DType::kOther, "mask must be int8, uint8, float32, float16 or bfloat16, not ",
              input_mask.scalar_type());
  const c10::DeviceGuard guard(input.device());
  const at::Tensor x = checked_float_input(input, "x");
  const at::Tensor mask = checked_input(input_mask, "mask");
  const at::Tensor y = at::empty(x.sizes(), x.options());
  enqueue("MaskedScale", [=](void* stream) {
    launch_masked_scale(on_device(x), on_device(mask), on_device(y), static_cast<float>(scale), stream);
  });
  return y;
}

TORCH_LIBRARY_FRAGMENT(cann_bench, library) {
  library.def("masked_scale(Tensor x, Tensor mask, float scale=1.0) -> Tensor");
  library.impl("masked_scale", c10::kPrivateUse1, &run_masked_scale);
}

}  // namespace cann_bench
