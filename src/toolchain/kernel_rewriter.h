// Rewrites what the vendor's compiler does at a function's declaration, and no macro can.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/tokens.h"

namespace cairn::toolchain {

/// A function's definition, by its tokens.
struct KernelDefinition {
  std::size_t name;
  std::vector<std::vector<Token>> parameters;  ///< Without default values.
  std::size_t body;                            ///< Its opening brace.
};

/// The definition whose specifiers include the token at `specifier`. Empty for a declaration.
[[nodiscard]] std::optional<KernelDefinition> read_kernel_definition(const std::vector<Token>& tokens,
                                                                     std::size_t specifier);

/// Starts a kernel by setting the system workspace from its `__kfc_workspace__` parameter. If it has none, and
/// `workspace_from_end` is 1 or 2, its last parameter or the one before is that. Every line keeps its number.
[[nodiscard]] std::string rewrite_workspaces(std::string_view source, std::size_t workspace_from_end);

/// Turns the qualifiers `[aicore]`, `[host, aicore]` and `[[block_local]]` into macros.
[[nodiscard]] std::string rewrite_bracket_qualifiers(std::string_view source);

/// Makes a specialisation such as `struct Plain<__gm__ T>` match no type, and so differ from its primary template.
[[nodiscard]] std::string rewrite_space_specialisations(std::string_view source);

}  // namespace cairn::toolchain
