#include "common/plugin.h"
#include "ops/swi_glu/op_kernel/swi_glu_launch.h"

namespace cann_bench {

at::Tensor run_swi_glu(const at::Tensor& input, int64_t dim) {
  const int64_t length = input.size(dim);  // Refuses a dim that is out of range.
  TORCH_CHECK(length % 2 == 0, "input must have an even size along dim ", dim, ", not ", length);
  const c10::DeviceGuard guard(input.device());
  const at::Tensor x = checked_float_input(input, "input");
  const int64_t axis = dim < 0 ? dim + x.dim() : dim;
  std::vector<int64_t> shape = x.sizes().vec();
  shape[axis] = length / 2;
  const at::Tensor y = at::empty(shape, x.options());
  if (y.numel() == 0) return y;

  int64_t width = 1;
  for (int64_t i = axis; i < x.dim(); ++i) width *= shape[i];
  enqueue("SwiGlu", [=](void* stream) { launch_swi_glu(on_device(x), on_device(y), width, stream); });
  return y;
}

TORCH_LIBRARY_FRAGMENT(cann_bench, library) {
  library.def("swi_glu(Tensor input, int dim=-1) -> Tensor");
  library.impl("swi_glu", c10::kPrivateUse1, &run_swi_glu);
}

}  // namespace cann_bench
