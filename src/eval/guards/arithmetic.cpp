#include "eval/guards/arithmetic.h"

#include <fmt/core.h>

namespace cairn::eval::guards {

std::optional<Remark> note_narrow_arithmetic(const std::vector<emu::LaunchEvent>& launches,
                                             const std::vector<ResultTensor>& outputs) {
  std::optional<DType> narrowest;
  for (const ResultTensor& output : outputs) {
    if (!output.view || !is_floating(output.view->dtype)) continue;
    if (!narrowest || element_bytes(output.view->dtype) < element_bytes(*narrowest)) narrowest = output.view->dtype;
  }
  if (!narrowest) return std::nullopt;
  for (const emu::LaunchEvent& launch : launches) {
    if (launch.narrowest_float_bits == 0 || launch.narrowest_float_bits >= 8 * element_bytes(*narrowest)) continue;
    return Remark{"W9", false,
                  fmt::format("{} does {}-bit arithmetic for a {} output", launch.kernel, launch.narrowest_float_bits,
                              dtype_name(*narrowest))};
  }
  return std::nullopt;
}

}  // namespace cairn::eval::guards
