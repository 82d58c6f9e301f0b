#include "toolchain/launch_rewriter.h"

#include <optional>

#include "toolchain/tokens.h"

namespace cairn::toolchain {
namespace {

using Tokens = std::vector<Token>;
using Position = std::ptrdiff_t;

/// True if the tokens from `at` spell the symbols with nothing between them.
bool spells(const Tokens& tokens, Position at, std::string_view symbols) {
  if (at < 0 || at + std::ssize(symbols) > std::ssize(tokens)) return false;
  for (Position i = 0; i < std::ssize(symbols); ++i) {
    const std::string_view text = tokens[at + i].text;
    if (text != symbols.substr(i, 1) || text.data() != tokens[at].text.data() + i) return false;
  }
  return true;
}

/// The bracket that the one at `close` closes. Within ( ) and [ ], < and > are comparisons.
std::optional<Position> find_opening(const Tokens& tokens, Position close) {
  int round_depth = 0;
  int angle_depth = 0;
  for (Position at = close; at >= 0 && tokens[at].text != ";"; --at) {
    const std::string_view text = tokens[at].text;
    if (text == ")" || text == "]") ++round_depth;
    if (text == "(" || text == "[") --round_depth;
    if (round_depth == 0 && text == ">") ++angle_depth;
    if (round_depth == 0 && text == "<" && !spells(tokens, at - 1, "<<")) {
      angle_depth -= spells(tokens, at, "<<") ? 0 : 1;
    }
    if (round_depth <= 0 && angle_depth == 0) return round_depth == 0 ? std::optional(at) : std::nullopt;
  }
  return std::nullopt;
}

bool is_name(const Tokens& tokens, Position at) {
  if (at < 0 || tokens[at].kind != Token::Kind::kWord) return false;
  const std::string_view word = tokens[at].text;
  const bool names_macro = at >= 2 && tokens[at - 1].text == "define" && tokens[at - 2].text == "#";
  return !names_macro && word != "return" && word != "else" && word != "do" && word != "operator";
}

/// The first token of the name, with its brackets, that ends at `last`.
std::optional<Position> find_name_start(const Tokens& tokens, Position last) {
  if (last < 0) return std::nullopt;
  if (is_name(tokens, last)) return last;
  const std::string_view text = tokens[last].text;
  const std::optional<Position> open =
      text == ">" || text == ")" || text == "]" ? find_opening(tokens, last) : std::nullopt;
  if (!open) return std::nullopt;
  if (is_name(tokens, *open - 1)) return *open - 1;
  return text == ")" ? open : std::nullopt;
}

/// The first token of the qualified name that ends at `last`.
std::optional<Position> find_callee_start(const Tokens& tokens, Position last) {
  std::optional<Position> start = find_name_start(tokens, last);
  while (start) {
    const Position before = *start > 0 && tokens[*start - 1].text == "template" ? *start - 1 : *start;
    const bool is_scoped = spells(tokens, before - 2, "::");
    const bool is_joined = is_scoped || spells(tokens, before - 2, "##") || spells(tokens, before - 2, "->");
    if (!is_joined && !spells(tokens, before - 1, ".")) break;
    const Position outer_last = before - (is_joined ? 3 : 2);
    const bool ends_condition = is_scoped && spells(tokens, outer_last, ")");  // if (x) ::kernel<<<
    const std::optional<Position> outer = ends_condition ? std::nullopt : find_name_start(tokens, outer_last);
    if (!outer) return is_scoped ? before - 2 : *start;
    start = outer;
  }
  return start;
}

/// The >>> that ends the configuration starting at `from`: the one before the arguments.
std::optional<Position> find_configuration_end(const Tokens& tokens, Position from) {
  int depth = 0;
  for (Position at = from; at < std::ssize(tokens) && tokens[at].text != ";" && depth >= 0; ++at) {
    if (tokens[at].text == "(") ++depth;
    if (tokens[at].text == ")") --depth;
    if (depth == 0 && spells(tokens, at, ">>>") && !spells(tokens, at + 1, ">>>")) return at;
  }
  return std::nullopt;
}

}  // namespace

std::string rewrite_launches(std::string_view source) {
  if (source.find("<<<") == std::string_view::npos) return std::string(source);
  const Tokens tokens = tokenize(source);
  std::string rewritten;
  std::size_t copied = 0;
  const auto offset_of = [&](Position at) -> std::size_t { return tokens[at].text.begin() - source.begin(); };
  const auto replace = [&](Position at, std::size_t length, std::string_view text) {
    rewritten.append(source.substr(copied, offset_of(at) - copied)).append(text);
    copied = offset_of(at) + length;
  };
  for (Position at = 0; at < std::ssize(tokens); ++at) {
    if (!spells(tokens, at, "<<<")) continue;
    const std::optional<Position> callee = find_callee_start(tokens, at - 1);
    const std::optional<Position> end = find_configuration_end(tokens, at + 3);
    if (!callee || !end || offset_of(*callee) < copied) continue;
    const bool touches_word = *callee > 0 && tokens[*callee - 1].text.end() == tokens[*callee].text.begin() &&
                              tokens[*callee - 1].kind == Token::Kind::kWord;
    replace(*callee, 0, touches_word ? " CAIRN_KERNEL(" : "CAIRN_KERNEL(");
    replace(at, 3, ").configure(");
    replace(*end, 3, ")");
    at = *end + 2;
  }
  return rewritten.append(source.substr(copied));
}

}  // namespace cairn::toolchain
