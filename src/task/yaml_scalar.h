// What an unquoted scalar means under YAML 1.1, as PyYAML reads it.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cairn::task {

struct YamlScalar {
  enum class Type : std::uint8_t { kNull, kBool, kInteger, kFloat, kString };

  Type type = Type::kNull;
  __extension__ __int128 integer = 0;  ///< For kBool and kInteger.
  double number = 0;                   ///< For those and kFloat.
};

/// `1.0e-5` and `.inf` are floats, `1e-5` and `inf` are strings, `no` is false and `010` is 8.
/// Dates stay strings, and an integer beyond 128 bits becomes a float.
[[nodiscard]] YamlScalar resolve_plain_scalar(std::string_view text);

/// The number that Python's float() finds in a string such as "1e-5" or "-inf".
[[nodiscard]] std::optional<double> parse_float(std::string_view text);

}  // namespace cairn::task
