#include "common/plugin.h"
#include "ops/foreach_norm/op_kernel/foreach_norm_launch.h"

namespace cann_bench {

std::vector<at::Tensor> run_foreach_norm(at::TensorList list, double p) {
  TORCH_CHECK(!list.empty(), "x must have at least one member");
  const c10::DeviceGuard guard(list[0].device());
  const std::vector<at::Tensor> x = checked_float_inputs(list, list[0], "x");
  std::vector<at::Tensor> y;
  for (const at::Tensor& member : x) {
    TORCH_CHECK(member.numel() > 0 || (p >= 0 && std::isfinite(p)), "an empty tensor has no norm of order ", p);
    y.push_back(at::empty({}, member.options()));
  }
  const at::Tensor workspace = at::empty({foreach_norm_workspace_count()}, x[0].options().dtype(at::kFloat));
  enqueue("ForeachNorm",
          [=](void* stream) { launch_foreach_norm(on_device(x), on_device(y), on_device(workspace), p, stream); });
  return y;
}

TORCH_LIBRARY_FRAGMENT(cann_bench, library) {
  library.def("foreach_norm(Tensor[] x, float scalar) -> Tensor[]");
  library.impl("foreach_norm", c10::kPrivateUse1, &run_foreach_norm);
}

}  // namespace cann_bench
