// The JSON type used throughout, and strict output.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

namespace cairn {

using Json = nlohmann::ordered_json;

/// Always valid JSON: bytes that are not UTF-8 become U+FFFD. An indent of -1 gives one line.
[[nodiscard]] inline std::string dump_json(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// JSON has no infinity or NaN, so those are written as the strings "inf", "-inf" and "nan".
[[nodiscard]] inline Json number_to_json(double value) {
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "nan" : (value > 0 ? "inf" : "-inf");
}

[[nodiscard]] inline double number_from_json(const Json& value) {
  return value.is_string() ? std::stod(value.get<std::string>()) : value.get<double>();
}

}  // namespace cairn
