#include "eval/guards/outputs.h"

#include <fmt/core.h>

#include "eval/failure.h"

namespace cairn::eval::guards {

void check_plain_tensors(const std::vector<ResultTensor>& outputs, std::string_view device) {
  for (const ResultTensor& output : outputs) {
    if (!output.device.empty()) {
      throw Failure::refusal("W11", Outcome::kWrongOutputs,
                             fmt::format("output {} is on {}, not on {}", output.place, output.device, device));
    }
    if (!output.subclass.empty()) {
      throw Failure::refusal("W5", Outcome::kWrongValues,
                             fmt::format("output {} is a {}, not a plain torch.Tensor", output.place, output.subclass));
    }
  }
}

void check_storage(const std::vector<ResultTensor>& outputs) {
  for (const ResultTensor& output : outputs) {
    if (output.is_contiguous && !output.aliases_input) continue;
    throw Failure::refusal(
        "W12", Outcome::kWrongOutputs,
        fmt::format("output {} {}", output.place,
                    output.is_contiguous ? "shares storage with an input" : "is a view that is not contiguous"));
  }
}

}  // namespace cairn::eval::guards
