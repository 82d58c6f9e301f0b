// W5 and W12: outputs are plain tensors on the device, with storage of their own. Each check throws Failure.
#pragma once

#include <string_view>
#include <vector>

#include "eval/arguments.h"

namespace cairn::eval::guards {

/// `device` is PyTorch's name for the target's.
void check_plain_tensors(const std::vector<ResultTensor>& outputs, std::string_view device);

/// Under every standard, each output is contiguous and none has `aliases_input`.
void check_storage(const std::vector<ResultTensor>& outputs);

}  // namespace cairn::eval::guards
