// Changes to the text of an IR module.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cairn::toolchain::ir {

/// Replacements of pieces of one text, which may not overlap.
class Edits {
 public:
  explicit Edits(std::string_view text) : text_(text) {}

  /// `piece` is a view of the text. An empty one marks a place to insert at.
  void replace(std::string_view piece, std::string_view replacement);
  void append(std::string_view lines) { appended_ += lines; }

  [[nodiscard]] std::string finish() const;

 private:
  struct Edit {
    std::string text;
    std::size_t removed_bytes = 0;
  };

  std::string_view text_;
  std::map<std::size_t, Edit> edits_;
  std::string appended_;
};

/// A name with its sigil and any quotes, to its plain spelling.
[[nodiscard]] std::string spelling(std::string_view name);

/// The same name with `suffix` at its end.
[[nodiscard]] std::string with_suffix(std::string_view name, std::string_view suffix);

/// A constant expression, which leaves the layout of types to LLVM.
[[nodiscard]] std::string size_of(std::string_view type);

/// Who else can see a function or variable.
enum class Linkage {
  kLocal,
  kMergeable,  ///< Each file that uses it has a copy, as with an inline function, and the linker keeps one.
  kExported,
  kImported,
};

/// `text` is a function's header, or what follows a variable's name.
[[nodiscard]] Linkage linkage_of(std::string_view text);
[[nodiscard]] std::string made_local(std::string_view text);

}  // namespace cairn::toolchain::ir
