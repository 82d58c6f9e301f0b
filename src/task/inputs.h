// A case's seeded inputs, bit for bit those of the official harness before its input hooks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "task/task.h"

namespace cairn::task {

/// Below 2^31. The official default of `eval_seed` is 0. A hidden case ignores it: the seed that drew the case gives
/// its values too, whether that seed was chosen or drawn at random.
[[nodiscard]] std::uint32_t case_seed(const Task& task, const Case& of, std::int64_t eval_seed = 0);

/// Writes every byte of `buffers`: one for each of `of.tensors()`, of exactly its size and aligned to its elements.
/// Uses all cores, and the result does not depend on how many there are.
/// Throws NotSupportedError if `of.unsupported` is set.
void generate_inputs(const Case& of, std::uint32_t seed, std::span<const std::span<std::byte>> buffers);

}  // namespace cairn::task
