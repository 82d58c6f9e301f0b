// Turning a case's `value_range` entries into what is drawn.
#pragma once

#include <string>
#include <vector>

#include "task/task.h"
#include "task/yaml.h"

namespace cairn::task {

/// The largest finite value of float16, bfloat16, float32 or float64.
[[nodiscard]] double largest_finite(DType dtype);

/// The entry of `value_range` that belongs to the input at `position`, or nullptr for the default.
[[nodiscard]] const YamlNode* range_entry(const YamlNode* value_range, std::size_t position);

/// Sets the range of each tensor of `input`, whose kind and dtypes are known, and adds to `warnings` where the
/// official rules ignore what `entry` says. Throws InputError for a range that cannot be drawn from.
void apply_range_entry(const YamlNode* entry, Input& input, std::vector<std::string>& warnings);

}  // namespace cairn::task
