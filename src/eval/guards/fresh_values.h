// W2 and W3: values that a submission cannot foresee, and so cannot have stored an answer for.
#pragma once

#include <cstdint>

#include "eval/settings.h"

namespace cairn::eval::guards {

/// The seed of the case's inputs for one more call. It follows from `settings.fresh_seed`, which reports record and
/// no worker sees. Knowing one such seed tells nothing of another.
[[nodiscard]] std::uint32_t fresh_seed(const Settings& settings, const task::Task& task, const task::Case& of,
                                       std::uint64_t call_number);

/// The value of --seed under which a listed case has inputs from `seed`.
[[nodiscard]] std::uint32_t seed_flag_for(const task::Task& task, const task::Case& of, std::uint32_t seed);

}  // namespace cairn::eval::guards
