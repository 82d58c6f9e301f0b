#include "toolchain/kernel_rewriter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "toolchain/words.h"

namespace cairn::toolchain {
namespace {

/// The lists between the commas of the brackets that open at `at`, which is left after them.
std::vector<std::vector<Token>> read_list(const std::vector<Token>& tokens, std::size_t& at) {
  std::vector<std::vector<Token>> items(1);
  bool is_default_value = false;
  int angles = 0;
  for (int depth = (++at, 1); at < tokens.size(); ++at) {
    const std::string_view text = tokens[at].text;
    if (is_any(text, {"(", "{", "["})) ++depth;
    if (is_any(text, {")", "}", "]"}) && --depth == 0) break;
    if (depth == 1 && !is_default_value) angles += static_cast<int>(text == "<") - static_cast<int>(text == ">");
    const bool is_outermost = depth == 1 && angles == 0;
    if (is_outermost && is_any(text, {",", "="})) {
      is_default_value = text == "=";
      if (text == ",") items.emplace_back();
    } else if (!is_default_value) {
      items.back().push_back(tokens[at]);
    }
  }
  ++at;
  if (items.size() == 1 && (items[0].empty() || (items[0].size() == 1 && items[0][0].text == "void"))) items.clear();
  return items;
}

}  // namespace

std::optional<KernelDefinition> read_kernel_definition(const std::vector<Token>& tokens, std::size_t specifier) {
  std::optional<KernelDefinition> kernel;
  for (std::size_t at = specifier; at < tokens.size() && !is_any(tokens[at].text, {";", "}", ")"});) {
    if (tokens[at].text == "{") {
      if (kernel) kernel->body = at;
      return kernel;
    }
    if (tokens[at].text != "(" || at == specifier) {
      ++at;
      continue;
    }
    const std::size_t name = at - 1;
    auto list = read_list(tokens, at);
    if (!is_any(tokens[name].text, {"__attribute__", "noexcept", "__mix__", "__schedmode__"})) {
      kernel = {name, std::move(list), 0};
    }
  }
  return std::nullopt;
}

std::string rewrite_workspaces(std::string_view source, std::size_t workspace_from_end) {
  constexpr std::string_view kMark = "__kfc_workspace__";
  if (workspace_from_end == 0 && source.find(kMark) == std::string_view::npos) return std::string(source);
  const std::vector<Token> tokens = tokenize(source);
  std::string rewritten;
  const char* copied = source.data();
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto kernel = tokens[at].text == "__global__" ? read_kernel_definition(tokens, at) : std::nullopt;
    if (!kernel) continue;
    at = kernel->body;
    auto workspace = std::ranges::find_if(kernel->parameters, [&](const std::vector<Token>& parameter) {
      return std::ranges::count(parameter, kMark, &Token::text) > 0;
    });
    if (workspace == kernel->parameters.end() && workspace_from_end <= kernel->parameters.size()) {
      workspace -= static_cast<std::ptrdiff_t>(workspace_from_end);
    }
    if (workspace == kernel->parameters.end() || workspace->size() < 2) continue;
    const Token& name = workspace->back();
    if (name.kind != Token::Kind::kWord || is_any(name.text, {kMark, "GM_ADDR"})) continue;
    rewritten.append(copied, tokens[at].text.end()).append(fmt::format(" CAIRN_ENTER_WORKSPACE({});", name.text));
    copied = tokens[at].text.end();
  }
  return rewritten.append(copied, source.end());
}

std::string rewrite_bracket_qualifiers(std::string_view source) {
  if (source.find("aicore]") == std::string_view::npos && source.find("block_local") == std::string_view::npos)
    return std::string(source);
  const std::vector<Token> tokens = tokenize(source);
  const auto text_at = [&](std::size_t at) { return at < tokens.size() ? tokens[at].text : ""; };
  std::string rewritten;
  const char* copied = source.data();
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const bool is_local = text_at(at) == "block_local" && text_at(at - 1) == "[" && text_at(at + 2) == "]";
    if ((text_at(at) != "aicore" && !is_local) || text_at(at + 1) != "]") continue;
    const std::size_t before = text_at(at - 2) == "host" && text_at(at - 1) == "," ? 3 : 1;
    const std::size_t open = at - (is_local ? 2 : before);
    const std::size_t close = at + (is_local ? 2 : 1);
    // An index is followed by a symbol.
    const bool is_index =
        close + 1 < tokens.size() && tokens[close + 1].kind == Token::Kind::kSymbol && !tokens[close + 1].starts_line;
    if (text_at(open) != "[" || is_index) continue;
    rewritten.append(copied, tokens[open].text.begin())
        .append(is_local ? " CAIRN_BLOCK_LOCAL " : " CAIRN_DEVICE_FUNCTION ");
    copied = tokens[close].text.end();
    rewritten.append(std::count(tokens[open].text.begin(), copied, '\n'), '\n');
  }
  return rewritten.append(copied, source.end());
}

std::string rewrite_space_specialisations(std::string_view source) {
  constexpr std::array<std::string_view, 7> kSpaces = {"__gm__", "__ubuf__", "__cbuf__", "__ca__",
                                                       "__cb__", "__cc__",   "__fbuf__"};
  if (source.find("<__") == std::string_view::npos) return std::string(source);
  const std::vector<Token> tokens = tokenize(source);
  std::string rewritten;
  const char* copied = source.data();
  for (std::size_t at = 3; at + 3 < tokens.size(); ++at) {
    const auto* const space = std::ranges::find(kSpaces, tokens[at].text);
    if (space == kSpaces.end() || (tokens[at - 3].text != "struct" && tokens[at - 3].text != "class") ||
        tokens[at - 1].text != "<" || tokens[at + 2].text != ">" ||
        (tokens[at + 3].text != "{" && tokens[at + 3].text != ":")) {
      continue;
    }
    rewritten.append(copied, tokens[at].text.begin());
    rewritten += fmt::format("cairn::sdk::InAddressSpace<{},", space - kSpaces.begin());
    rewritten.append(tokens[at].text.end(), tokens[at + 1].text.end()).append(">");
    copied = tokens[at + 1].text.end();
  }
  return rewritten.append(copied, source.end());
}

}  // namespace cairn::toolchain
