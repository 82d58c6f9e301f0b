// The typing rules of the tile IR. The executor relies on them for its own memory safety.
#pragma once

#include <optional>
#include <string>

#include "tile/ir.h"

namespace cairn::tile {

/// What is wrong with a statement, given that those inside its regions are right.
[[nodiscard]] std::optional<std::string> find_type_fault(const Kernel& kernel, const Statement& statement);

/// What is wrong with the kernel's parameters, or with how its body ends.
[[nodiscard]] std::optional<std::string> find_signature_fault(const Kernel& kernel);

}  // namespace cairn::tile
