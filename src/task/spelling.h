// The several ways in which people write one key or one value. What could mean two things fails with its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "task/yaml.h"

namespace cairn::task {

/// For the name of an operator, tensor, attr, type or column, which every case may repeat.
inline constexpr std::size_t kMostNameBytes = 256;

/// The text of a name. Fails if it is none, or longer than kMostNameBytes.
const std::string& read_name(const YamlNode& node, std::string_view what);

/// Equal for "input_shape", "Input Shape" and "inputShape".
[[nodiscard]] std::string fold_name(std::string_view name);

/// A copy of `map` in which each key that folds like one of `keys` is spelt as there. Fails if two do.
[[nodiscard]] YamlNode respell_keys(YamlNode map, std::span<const std::string_view> keys);

/// Fails if `map` has one of `keys`, which belong `where` instead: "under 'operator'".
void refuse_keys(const YamlNode& map, std::span<const std::string_view> keys, std::string_view where);

/// Python's None, without quotes. YAML takes it for text.
[[nodiscard]] bool is_python_none(const YamlNode& node);

/// Fails for an integer that YAML 1.1 reads otherwise than most people do: 010 is 8, and 1:30 is 90.
void refuse_surprising_integer(const YamlNode& node);

/// Reads 12, 12.0, 1.2e1 and '12'. `what` says what was expected.
[[nodiscard]] std::int64_t read_whole_number(const YamlNode& node, std::string_view what);

/// The first number of `list` that follows a comma with no space, if others follow a space: the 384 of [16,384, 2].
/// It may be the rest of the number before it.
[[nodiscard]] const YamlNode* find_uneven_comma(const YamlNode& list);

}  // namespace cairn::task
