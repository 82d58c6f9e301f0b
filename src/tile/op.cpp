#include "tile/op.h"

#include <algorithm>
#include <array>

namespace cairn::tile {
namespace {

// clang-format off
constexpr auto kNames = std::to_array<std::string_view>({
    "const", "program_id", "program_count", "iota",
    "add", "sub", "mul", "div", "rem", "min", "max",
    "and", "or", "xor", "shl", "shr", "mulhi",
    "eq", "ne", "lt", "le", "gt", "ge",
    "pow", "atan2", "hypot", "copysign", "nextafter",
    "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "sqrt", "rsqrt", "cbrt", "floor", "ceil", "trunc",
    "rint", "round", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
    "erf", "erfc", "erfinv", "gamma", "lgamma", "bessel_i0",
    "neg", "abs", "not", "select", "fma", "cast", "bitcast", "offset",
    "broadcast", "reshape", "permute", "flip", "concat", "slice", "insert", "gather",
    "sort", "histogram", "dot", "reduce", "scan",
    "load", "store", "atomic", "compare_exchange",
    "for", "while", "if", "yield", "return", "barrier", "print", "assert",
    "argmax", "argmin", "exchange",
});
// clang-format on
static_assert(kNames.size() == static_cast<std::size_t>(Op::kExchange) + 1);

}  // namespace

const char* op_name(Op op) {
  return kNames[static_cast<std::size_t>(op)].data();  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal.
}

std::optional<Op> op_named(std::string_view name) {
  const auto* const found = std::ranges::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Op>(found - kNames.begin());
}

}  // namespace cairn::tile
