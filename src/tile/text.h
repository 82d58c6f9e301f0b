// The tile IR as text.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "tile/ir.h"

namespace cairn::tile {

/// The result is well-typed. Throws InputError, naming the line of the text.
[[nodiscard]] Kernel parse(std::string_view text);

[[nodiscard]] std::string print(const Kernel& kernel);

/// An attribute that is either there or not.
struct Switch {
  std::string_view key;
  std::string_view value;
  bool Attributes::* is_on;
};

inline constexpr auto kSwitches = std::to_array<Switch>({
    {"nan", "propagate", &Attributes::propagates_nan},
    {"rounding", "zero", &Attributes::rounds_to_zero},
    {"overflow", "saturate", &Attributes::saturates},
    {"padding", "undefined", &Attributes::pads_undefined},
    {"descending", "1", &Attributes::is_descending},
    {"reverse", "1", &Attributes::is_reversed},
    {"ties", "last", &Attributes::takes_last_tie},
    {"precision", "hf32", &Attributes::is_hf32},
    {"hex", "1", &Attributes::is_hex},
    {"lowered", "1", &Attributes::is_lowered},
});

}  // namespace cairn::tile
