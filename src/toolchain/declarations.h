// The names that Cairn's headers declare. The build lists them, for the compiler driver and for docs/api.md.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cairn::toolchain {

struct Declaration {
  enum class Kind : char {
    kName = 'n',  ///< In a namespace.
    kMacro = 'd',
    kUnavailable = 'u',  ///< Only declared to say that it is not supported.
    kMember = 'm',       ///< A public one, or a value of a scoped enumeration.
    kBase = 'b',         ///< Of the class that is the scope.
    kExtension = 'x',    ///< An operator, a specialisation or a member's definition: code can use it without naming it.
  };

  std::string header;
  bool comes_with_kernel_operator = false;
  Kind kind = Kind::kName;
  std::string scope;  ///< As in "AscendC::TPipe". Empty for the global one.
  std::string name;

  auto operator<=>(const Declaration&) const = default;
};

/// Reads the output of `clang -E -dD`, for the headers in sdk/include. It understands the plain C++ that those use.
[[nodiscard]] std::vector<Declaration> find_declarations(std::string_view preprocessed);

[[nodiscard]] std::string format_declarations(const std::vector<Declaration>& declarations);

/// Nothing, for another version of the format.
[[nodiscard]] std::vector<Declaration> parse_declarations(std::string_view text);

}  // namespace cairn::toolchain
