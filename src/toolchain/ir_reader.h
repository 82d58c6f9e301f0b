// Reads as much of LLVM's textual IR, as clang 17 and later print it, as the instrumentation needs.
// Every view points into the text that was read. What cannot be understood is an InternalError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace cairn::toolchain::ir {

using Views = std::vector<std::string_view>;

/// The trimmed, non-empty pieces between separators that are outside brackets and strings.
[[nodiscard]] Views split_outside_brackets(std::string_view text, char separator);

/// The name whose sigil is at `at`.
[[nodiscard]] std::string_view name_at(std::string_view text, std::size_t at);

/// The names in `text` that start with `sigil`, % or @, each with its sigil and any quotes.
[[nodiscard]] Views names_in(std::string_view text, char sigil);

/// A string with its quotes, to its bytes, and back.
[[nodiscard]] std::string unquote(std::string_view quoted);
[[nodiscard]] std::string quote(std::string_view bytes);

struct Operand {
  std::string_view type;
  std::string_view value;

  /// From "TYPE ATTRIBUTES VALUE".
  [[nodiscard]] static Operand parse(std::string_view text);
};

struct Instruction {
  std::string_view text;    ///< All its lines, with their indent and the last newline.
  std::string_view result;  ///< Empty if it has none.
  std::string_view opcode;
  std::string_view rest;  ///< After the opcode and its flags, without metadata.
  Views operands;         ///< `rest` split at commas; of a call, its arguments.
  std::string_view callee;
  std::string_view location;  ///< Such as "!12", or empty.
  bool is_volatile = false;

  [[nodiscard]] static Instruction parse(std::string_view text);
  [[nodiscard]] bool is_call() const { return opcode == "call" || opcode == "invoke" || opcode == "callbr"; }
  /// Throws if there is none.
  [[nodiscard]] Operand operand(std::size_t index) const;
};

struct Block {
  std::string label;  ///< As a branch names it; empty for an entry block that has none.
  std::vector<Instruction> instructions;
};

struct Function {
  std::string_view header;  ///< Its first line, without the brace.
  std::string_view name;
  Views parameters;
  std::string_view attributes;  ///< What its attribute group holds.
  std::string_view location;
  std::string_view body;  ///< Empty in a declaration.

  [[nodiscard]] bool has_attribute(std::string_view attribute) const;
  [[nodiscard]] std::vector<Block> blocks() const;
};

struct Variable {
  bool is_constant = false;
  std::string_view definition;
};

struct Frame {
  std::string file;
  std::string function;
  std::uint32_t line = 0;  ///< 0 where the optimiser has merged or moved code.
};

class Module {
 public:
  explicit Module(std::string_view text);

  /// In the text's order.
  [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
  [[nodiscard]] const std::unordered_map<std::string_view, Variable>& variables() const { return variables_; }
  /// Null if there is none. An alias is a variable.
  [[nodiscard]] const Function* function(std::string_view name) const;
  [[nodiscard]] const Variable* variable(std::string_view name) const;

  /// A location and the calls that it was inlined at, innermost first. None for an empty location.
  [[nodiscard]] std::vector<Frame> frames(std::string_view location) const;

 private:
  [[nodiscard]] std::string_view node(std::string_view name) const;

  std::vector<Function> functions_;
  std::unordered_map<std::string_view, std::size_t> function_indices_;
  std::unordered_map<std::string_view, Variable> variables_;
  std::unordered_map<std::string_view, std::string_view> nodes_;
};

/// The number that `text` starts with, or `otherwise`.
[[nodiscard]] std::int64_t leading_number(std::string_view text, std::int64_t otherwise);

[[noreturn]] void fail_to_understand(std::string_view what, std::string_view text);

}  // namespace cairn::toolchain::ir
