#include "toolchain/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "toolchain/tokens.h"
#include "toolchain/words.h"

namespace cairn::toolchain {
namespace {

using Kind = Declaration::Kind;

constexpr std::string_view kFolder = "/sdk/include/";
constexpr std::string_view kFirstLine = "cairn-declarations 1";

/// A token of one of the headers.
struct Word {
  std::string_view text;
  bool is_name = false;
  std::string_view header;
  bool comes_with_kernel_operator = false;
};

class Finder {
 public:
  std::vector<Declaration> find(std::string_view preprocessed) {
    read_words(tokenize(preprocessed));
    while (at_ < words_.size()) read_declaration();
    return std::move(found_);
  }

 private:
  struct Scope {
    std::string name;
    bool is_class = false;
    bool is_public = true;
  };

  void read_words(const std::vector<Token>& tokens) {
    std::vector<std::string_view> files = {""};
    std::string_view header;  // Empty outside Cairn's.
    for (std::size_t at = 0; at < tokens.size(); ++at) {
      const auto in_folder = [&](std::size_t index) {
        return Word{tokens[index].text, tokens[index].kind == Token::Kind::kWord, header,
                    std::ranges::any_of(files, [](auto file) { return file.ends_with("/kernel_operator.h"); })};
      };
      if (!tokens[at].starts_line || tokens[at].text != "#") {
        if (!header.empty()) words_.push_back(in_folder(at));
        continue;
      }
      const std::size_t first = at;
      while (at + 1 < tokens.size() && !tokens[at + 1].starts_line) ++at;
      if (at < first + 2) continue;
      const std::string_view subject = tokens[first + 2].text;
      if (tokens[first + 1].text == "define" && !header.empty()) add(in_folder(first + 2), Kind::kMacro);
      if (tokens[first + 1].text == "undef") {
        std::erase_if(found_, [&](const Declaration& macro) { return macro.name == subject; });
      }
      if (tokens[first + 1].kind != Token::Kind::kLiteral) continue;
      // A line marker: 1 after the file's name enters it, and 2 returns to it.
      const std::string_view flag = at > first + 2 ? tokens[first + 3].text : "";
      if (flag == "1") files.emplace_back();
      if (flag == "2" && files.size() > 1) files.pop_back();
      files.back() = subject.substr(1, subject.size() - 2);
      const std::size_t folder = files.back().rfind(kFolder);
      header = folder == std::string_view::npos ? "" : files.back().substr(folder + kFolder.size());
    }
  }

  [[nodiscard]] Word word() const { return at_ < words_.size() ? words_[at_] : Word(); }
  [[nodiscard]] Word word_before(std::size_t back = 1) const {
    return at_ - back < words_.size() ? words_[at_ - back] : Word();
  }

  [[nodiscard]] std::string_view next(std::size_t ahead = 0) const {
    return at_ + ahead < words_.size() ? words_[at_ + ahead].text : ";";
  }

  /// Passes one word, or a whole bracket that it opens.
  void skip() {
    int depth = 0;
    do {
      if (is_any(next(), {"(", "[", "{"})) ++depth;
      if (is_any(next(), {")", "]", "}"})) --depth;
      is_unavailable_ |= next() == "unavailable";
    } while (++at_ < words_.size() && depth > 0);
  }

  void skip_until(std::initializer_list<std::string_view> ends) {
    while (at_ < words_.size() && !is_any(next(), ends)) skip();
  }

  void skip_angles() {
    for (int depth = 0; next() != ";" && (depth > 0 || next() == "<"); skip()) {
      depth += static_cast<int>(next() == "<") - static_cast<int>(next() == ">");
    }
  }

  void skip_decorations() {
    while (is_any(next(), {"template", "__attribute__", "alignas", "decltype"}) || (next() == "[" && next(1) == "[")) {
      if (next() != "[") ++at_;
      next() == "<" ? skip_angles() : skip();
    }
  }

  void read_declaration() {
    is_unavailable_ = false;
    skip_decorations();
    if (is_any(next(), {"inline", "typedef"})) ++at_;
    if (next() == "}" && !scopes_.empty()) scopes_.pop_back();
    if (is_any(next(), {"}", ";"})) return skip();
    if (is_in_class() && is_any(next(), {"public", "protected", "private"})) {
      scopes_.back().is_public = next() == "public";
      at_ += 2;
    } else if (next() == "namespace" || (next() == "extern" && next(2) == "{")) {
      read_namespace();
    } else if (next() == "enum") {
      read_enumeration();
    } else if (is_any(next(), {"struct", "class", "union"})) {
      read_class();
    } else {
      read_function_or_variable();
    }
  }

  void read_namespace() {
    std::string name;
    for (++at_; !is_any(next(), {"{", "=", ";"}); ++at_) {
      if (word().is_name || next() == ":") name += next();
    }
    // A namespace that holds names needs no entry of its own.
    if (next() == "=" || next(1) == "}") add(word_before(), next() == "=" ? Kind::kName : Kind::kUnavailable);
    if (next() != "{") return skip_until({";"});
    scopes_.push_back({name});
    ++at_;
  }

  void read_enumeration() {
    const bool is_scoped = is_any(next(1), {"class", "struct"});
    at_ += is_scoped ? 2 : 1;
    const Word name = word();
    if (name.is_name) add(name);
    skip_until({"{", ";"});
    if (next() == ";") return;
    if (is_scoped) scopes_.push_back({std::string(name.text), true});
    while (at_ < words_.size() && next() != "}") {
      ++at_;
      if (word().is_name) add(word());
      skip_until({",", "}"});
    }
    if (is_scoped) scopes_.pop_back();
    ++at_;
  }

  void read_class() {
    Scope scope{.is_class = true, .is_public = next() != "class"};
    ++at_;
    skip_decorations();
    if (word().is_name) {
      const bool extends_other_header = next(1) == "<" && std::ranges::none_of(found_, [&](const Declaration& one) {
                                          return one.name == next() && one.header == word().header;
                                        });
      add(word(), extends_other_header ? Kind::kExtension : Kind::kName);
      scope.name = next();
    }
    std::vector<Word> bases;
    for (; !is_any(next(), {"{", ";"}); next() == "<" ? skip_angles() : skip()) {
      if (word().is_name && next() != scope.name && is_any(next(1), {"<", ",", "{"})) bases.push_back(word());
    }
    if (next() == ";") return;
    scopes_.push_back(scope);
    for (const Word& base : bases) add(base, Kind::kBase);
    ++at_;
  }

  void read_function_or_variable() {
    const bool declares = !is_any(next(), {"static_assert", "friend"}) && next(1) != "namespace";
    const bool is_using = next() == "using";
    while (!is_any(next(), {"(", "=", ";", "{", "[", ",", "operator"})) {
      next() == "<" ? skip_angles() : skip();
      skip_decorations();
    }
    const Word last = word_before();
    const bool is_qualified = word_before(2).text == ":" && !is_using && !is_in_class();
    const bool is_extension = next() == "operator" || last.text == ">" || is_qualified;
    if (declares && is_extension) add(word(), Kind::kExtension);
    if (declares && !is_extension && last.is_name && (!is_in_class() || last.text != scopes_.back().name)) add(last);
    // It ends with its body, which may follow braces that initialise members.
    for (bool has_value = next() == "="; at_ < words_.size() && next() != ";";) {
      const bool is_braces = next() == "{";
      skip();
      if (is_using && declares && !has_value && is_any(next(), {",", ";"})) add(word_before());
      if (is_braces && !has_value && !is_any(next(), {",", "{"})) return;
    }
  }

  [[nodiscard]] bool is_in_class() const { return !scopes_.empty() && scopes_.back().is_class; }

  void add(const Word& word, Kind kind = Kind::kName) {
    std::vector<std::string> names;
    for (const Scope& scope : scopes_) {
      if (!scope.is_public && !(kind == Kind::kBase && &scope == &scopes_.back())) return;
      if (!scope.name.empty()) names.push_back(scope.name);
    }
    if (kind == Kind::kExtension && is_in_class()) return;
    if (kind == Kind::kName && is_in_class()) kind = Kind::kMember;
    if (kind != Kind::kExtension && is_unavailable_) kind = Kind::kUnavailable;
    found_.push_back(
        {std::string(word.header), word.comes_with_kernel_operator, kind, join(names, "::"), std::string(word.text)});
  }

  std::vector<Word> words_;
  std::size_t at_ = 0;
  bool is_unavailable_ = false;
  std::vector<Scope> scopes_;
  std::vector<Declaration> found_;
};

}  // namespace

std::vector<Declaration> find_declarations(std::string_view preprocessed) { return Finder().find(preprocessed); }

std::string format_declarations(const std::vector<Declaration>& declarations) {
  std::string text = std::string(kFirstLine) + "\n";
  for (const Declaration& one : std::set(declarations.begin(), declarations.end())) {
    text += fmt::format("{}\t{:d}\t{}\t{}\t{}\n", one.header, one.comes_with_kernel_operator,
                        static_cast<char>(one.kind), one.scope, one.name);
  }
  return text;
}

std::vector<Declaration> parse_declarations(std::string_view text) {
  const std::vector<std::string> lines = split(text, '\n');
  std::vector<Declaration> declarations;
  if (lines.empty() || lines.front() != kFirstLine) return declarations;
  for (const std::string& line : lines) {
    if (std::vector<std::string> fields = split(line, '\t'); fields.size() == 5 && fields[2].size() == 1) {
      declarations.push_back({std::move(fields[0]), fields[1] == "1", static_cast<Kind>(fields[2][0]),
                              std::move(fields[3]), std::move(fields[4])});
    }
  }
  return declarations;
}

}  // namespace cairn::toolchain
