// Reading proto.yaml, cases.yaml and cases.csv. All throw InputError with the file, line and column.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "task/task.h"
#include "task/yaml.h"

namespace cairn::task {

inline constexpr auto kCaseKeys =
    std::to_array<std::string_view>({"operator", "case_id", "input_shape", "dtype", "value_range", "attrs", "note"});

/// A task without its place, cases and digest. Its level is the one in `difficulty`.
[[nodiscard]] Task read_proto(const YamlNode& document);

/// The cases of `task`, without anchors.
[[nodiscard]] std::vector<Case> read_cases(const YamlNode& document, const Task& task);

/// The document that cases.yaml would give, for read_cases.
[[nodiscard]] YamlNode parse_cases_csv(const std::string& text, const std::string& file_name);

/// Nothing for a type that the chips have and DType lacks, such as hifloat8. Fails for any other unknown name.
[[nodiscard]] std::optional<DType> read_dtype(const YamlNode& name);

}  // namespace cairn::task
