// torch_npu's way to queue a launch. Here it runs at once.
#pragma once

#include <functional>
#include <string>
#include <utility>

#include "torch_npu/csrc/core/npu/DeviceUtils.h"
#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace at_npu::native {

using PROC_FUNC = std::function<int()>;

class OpCommand {
 public:
  static void RunOpApi(const std::string& name, const PROC_FUNC& launch, bool sync = false) {
    const int status = launch();
    TORCH_CHECK(status == 0, name, " returned error ", status);
    if (sync) c10_npu::npuSynchronizeDevice();
  }
  static void RunOpApiV2(const std::string& name, const PROC_FUNC& launch, bool sync = false) {
    RunOpApi(name, launch, sync);
  }

  OpCommand& Name(const std::string& name) {
    name_ = name;
    return *this;
  }
  OpCommand& SetCustomHandler(PROC_FUNC launch) {
    launch_ = std::move(launch);
    return *this;
  }
  void Run() {
    TORCH_CHECK(launch_, name_, " is built in: a submission must compute with its own kernels.");
    RunOpApi(name_, launch_);
  }

 private:
  std::string name_;
  PROC_FUNC launch_;
};

}  // namespace at_npu::native
