// The precision standards and their names. docs/precision.md gives each rule exactly.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::verify {

enum class Standard : std::uint8_t {
  kStrict,     ///< kCannBench with its holes closed; passes nothing that kCannBench fails.
  kCannBench,  ///< The official verdict, quirks included.
  kCannbot,    ///< Five categories, and three tests for floating outputs.
  kCannbotV2,  ///< The same categories, with the newer rule for floating outputs.
};

inline constexpr std::array kStandards = {Standard::kStrict, Standard::kCannBench, Standard::kCannbot,
                                          Standard::kCannbotV2};

/// "strict", "cann-bench", "cannbot", "cannbot-v2".
[[nodiscard]] std::string_view standard_name(Standard standard);
[[nodiscard]] std::vector<std::string> standard_names();

/// Throws InputError, with a suggestion, for an unknown name.
[[nodiscard]] Standard parse_standard(std::string_view name);

}  // namespace cairn::verify
