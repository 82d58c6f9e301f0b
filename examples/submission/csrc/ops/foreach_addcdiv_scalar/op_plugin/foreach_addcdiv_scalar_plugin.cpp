#include "common/plugin.h"
#include "ops/foreach_addcdiv_scalar/op_kernel/foreach_addcdiv_scalar_launch.h"

namespace cann_bench {

std::vector<at::Tensor> run_foreach_addcdiv_scalar(at::TensorList list1, at::TensorList list2, at::TensorList list3,
                                                   double scalar) {
  TORCH_CHECK(!list1.empty() && list2.size() == list1.size() && list3.size() == list1.size(),
              "x1, x2 and x3 must have the same number of members, at least one");
  const c10::DeviceGuard guard(list1[0].device());
  const std::vector<at::Tensor> x1 = checked_float_inputs(list1, list1[0], "x1");
  const std::vector<at::Tensor> x2 = checked_float_inputs(list2, list1[0], "x2");
  const std::vector<at::Tensor> x3 = checked_float_inputs(list3, list1[0], "x3");
  std::vector<at::Tensor> y;
  for (size_t i = 0; i < x1.size(); ++i) {
    TORCH_CHECK(x2[i].sizes() == x1[i].sizes() && x3[i].sizes() == x1[i].sizes(),
                "x1, x2 and x3 differ in the shape of member ", i);
    y.push_back(at::empty(x1[i].sizes(), x1[i].options()));
  }
  enqueue("ForeachAddcdivScalar", [=](void* stream) {
    launch_foreach_addcdiv_scalar(on_device(x1), on_device(x2), on_device(x3), on_device(y), static_cast<float>(scalar),
                                  stream);
  });
  return y;
}

TORCH_LIBRARY_FRAGMENT(cann_bench, library) {
  library.def("foreach_addcdiv_scalar(Tensor[] x1, Tensor[] x2, Tensor[] x3, float scalar) -> Tensor[]");
  library.impl("foreach_addcdiv_scalar", c10::kPrivateUse1, &run_foreach_addcdiv_scalar);
}

}  // namespace cann_bench
