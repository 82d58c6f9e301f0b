// Reading proto.yaml and cases.yaml. Both throw InputError with the file, line and column.
#pragma once

#include <optional>
#include <vector>

#include "task/task.h"
#include "task/yaml.h"

namespace cairn::task {

/// A task without its place, cases and digest. Its level is the one in `difficulty`.
[[nodiscard]] Task read_proto(const YamlNode& document);

/// The cases of `task`, without anchors.
[[nodiscard]] std::vector<Case> read_cases(const YamlNode& document, const Task& task);

/// Nothing for a type that the chips have and DType lacks, such as hifloat8. Fails for any other unknown name.
[[nodiscard]] std::optional<DType> read_dtype(const YamlNode& name);

}  // namespace cairn::task
