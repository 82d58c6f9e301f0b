// W9: the narrowest arithmetic is reported. Whether it was precise enough is for the values to show.
#pragma once

#include <optional>
#include <vector>

#include "emu/events.h"
#include "eval/arguments.h"
#include "eval/guards/remark.h"

namespace cairn::eval::guards {

/// A remark if a launch computed in fewer bits than every floating output has.
[[nodiscard]] std::optional<Remark> note_narrow_arithmetic(const std::vector<emu::LaunchEvent>& launches,
                                                           const std::vector<ResultTensor>& outputs);

}  // namespace cairn::eval::guards
