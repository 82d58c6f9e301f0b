// W8: a call leaves its inputs as they were, unless the task works in place. An input is known by its offset in
// the case's memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "eval/reference.h"

namespace cairn::eval::guards {

/// True if the schema declares it in place, as in `Tensor(a!) x`, or the reference changes it too, or it is a buffer
/// of a Model, such as a running mean.
[[nodiscard]] bool may_change(const task::Task& task, const Inputs& inputs, const Expected& expected,
                              std::uint64_t offset);

/// `after` is the input's content when the call has ended. Throws Failure.
void check_input_kept(const task::Task& task, const Inputs& inputs, const Expected& expected, std::uint64_t offset,
                      std::span<const std::byte> after);

}  // namespace cairn::eval::guards
