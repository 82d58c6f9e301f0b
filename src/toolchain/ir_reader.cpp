#include "toolchain/ir_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "toolchain/words.h"

namespace cairn::toolchain::ir {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
/// Scopes and inlined calls that nest deeper than this are taken for a cycle.
constexpr std::size_t kMaxDepth = 100000;

/// Takes the first line, with its newline, off `text`.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

std::string_view from_to(std::string_view first, std::string_view last) { return {first.begin(), last.end()}; }

/// A quote inside a string is always escaped as \22.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
  const std::size_t closing = text.find('"', opening + 1);
  if (closing == kNowhere) fail_to_understand("a string has no end", text);
  return closing;
}

/// "NAME(A, B)" gives A and B.
Views arguments_after(std::string_view name, std::string_view word) {
  word.remove_prefix(name.size());
  if (!word.starts_with('(') || !word.ends_with(')')) fail_to_understand("a list is not in brackets", word);
  return split_outside_brackets(word.substr(1, word.size() - 2), ',');
}

/// The value of "KEY: VALUE" in a metadata node, or nothing.
std::string_view field(std::string_view node, std::string_view key) {
  const std::size_t opening = node.find('(');
  if (opening == kNowhere) fail_to_understand("a node has no fields", node);
  for (const std::string_view pair : arguments_after({}, node.substr(opening))) {
    if (pair.starts_with(key) && pair.substr(key.size()).starts_with(": ")) return pair.substr(key.size() + 2);
  }
  return {};
}

bool is_flag(std::string_view word) {
  return is_any(word, {"volatile", "atomic", "weak", "inbounds", "nuw", "nsw", "nusw", "exact", "disjoint", "nneg",
                       "samesign", "fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"});
}

/// Finds the callee and the arguments among a call's words. A callee that is no name is left empty.
void parse_call(Instruction& call) {
  const Views words = split_outside_brackets(call.rest, ' ');
  for (const std::string_view word : words) {
    if ((word.starts_with('@') || word.starts_with('%')) && word.ends_with(')')) {
      call.callee = name_at(word, 0);
      call.operands = arguments_after(call.callee, word);
      return;
    }
  }
  // Inline assembly, or a constant address.
  if (std::ranges::none_of(words, [](std::string_view word) { return word.ends_with(')'); })) {
    fail_to_understand("a call has no arguments", call.text);
  }
  call.operands.clear();
}

/// `attributes` is left as the group's number.
Function parse_header(std::string_view line) {
  Function function;
  std::string_view text = trim(line);
  if (text.ends_with('{')) text.remove_suffix(1);
  function.header = text;
  const Views words = split_outside_brackets(text, ' ');
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words[at].starts_with('@') && function.name.empty()) {
      function.name = name_at(words[at], 0);
      function.parameters = arguments_after(function.name, words[at]);
    }
    if (words[at].starts_with('#')) function.attributes = words[at];
    if (words[at] == "!dbg" && at + 1 < words.size()) function.location = words[at + 1];
  }
  if (function.name.empty()) fail_to_understand("a function has no name", line);
  return function;
}

}  // namespace

void fail_to_understand(std::string_view what, std::string_view text) {
  constexpr std::size_t kShownBytes = 300;
  throw InternalError(
      fmt::format("cannot understand clang's IR, where {}: {}", what, trim(text.substr(0, kShownBytes))));
}

std::string_view name_at(std::string_view text, std::size_t at) {
  std::size_t end = at + 1;
  if (end < text.size() && text[end] == '"') return text.substr(at, closing_quote(text, end) + 1 - at);
  const auto is_in_name = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '_' || c == '$' || c == '-';
  };
  while (end < text.size() && is_in_name(text[end])) ++end;
  return text.substr(at, end - at);
}

std::int64_t leading_number(std::string_view text, std::int64_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

Views split_outside_brackets(std::string_view text, char separator) {
  Views pieces;
  std::size_t begin = 0;
  const auto end_piece = [&](std::size_t end) {
    if (const std::string_view piece = trim(text.substr(begin, end - begin)); !piece.empty()) pieces.push_back(piece);
    begin = end + 1;
  };
  int depth = 0;
  for (std::size_t at = 0; at < text.size() && depth >= 0; ++at) {
    const char c = text[at];
    if (c == '"') at = closing_quote(text, at);
    if (c == '(' || c == '[' || c == '{' || c == '<') ++depth;
    if (c == ')' || c == ']' || c == '}' || c == '>') --depth;
    if (c == separator && depth == 0) end_piece(at);
  }
  if (depth != 0) fail_to_understand("brackets do not match", text);
  end_piece(text.size());
  return pieces;
}

Views names_in(std::string_view text, char sigil) {
  Views names;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') {
      at = closing_quote(text, at);
    } else if (text[at] == sigil) {
      names.push_back(name_at(text, at));
      at += names.back().size() - 1;
    }
  }
  return names;
}

std::string unquote(std::string_view quoted) {
  if (quoted.size() < 2 || !quoted.starts_with('"') || !quoted.ends_with('"')) {
    fail_to_understand("a string is missing", quoted);
  }
  std::string bytes;
  for (std::size_t at = 1; at + 1 < quoted.size(); ++at) {
    const bool is_escaped = quoted[at] == '\\';
    if (is_escaped) ++at;
    if (!is_escaped || quoted[at] == '\\') {
      bytes += quoted[at];
      continue;
    }
    const std::string_view digits = quoted.substr(at++, 2);
    unsigned code = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr != digits.data() + 2) {
      fail_to_understand("an escape is not two digits", quoted);
    }
    bytes += static_cast<char>(code);
  }
  return bytes;
}

std::string quote(std::string_view bytes) {
  std::string quoted = "\"";
  for (const char c : bytes) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
    quoted += is_plain ? std::string(1, c) : fmt::format("\\{:02X}", static_cast<unsigned char>(c));
  }
  return quoted + '"';
}

Operand Operand::parse(std::string_view text) {
  Views words = split_outside_brackets(text, ' ');
  while (!words.empty() &&
         (words.back().starts_with("syncscope(") ||
          is_any(words.back(), {"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}))) {
    words.pop_back();
  }
  if (words.empty()) fail_to_understand("an operand is empty", text);
  // A constant expression is several words: "getelementptr inbounds (i8, ptr @table, i64 4)".
  std::size_t first = words.size() - 1;
  if (words.back().starts_with('(') && first > 0) {
    for (--first; first > 0 && (is_flag(words[first]) || words[first].starts_with("inrange(")); --first) {
    }
  }
  return {words.front(), from_to(words[first], words.back())};
}

Instruction Instruction::parse(std::string_view text) {
  Instruction instruction{.text = text};
  std::string_view rest = trim(text);
  if (rest.starts_with('%')) {
    instruction.result = name_at(rest, 0);
    rest.remove_prefix(instruction.result.size());
    if (!rest.starts_with(" = ")) fail_to_understand("a result is not assigned", text);
    rest.remove_prefix(3);
  }
  Views pieces = split_outside_brackets(rest, ',');
  for (; !pieces.empty() && pieces.back().starts_with('!'); pieces.pop_back()) {
    if (pieces.back().starts_with("!dbg ")) instruction.location = pieces.back().substr(5);
  }
  if (pieces.empty()) fail_to_understand("an instruction is empty", text);
  rest = from_to(pieces.front(), pieces.back());

  const auto next_word = [&] { return rest.substr(0, rest.find_first_of(" \n")); };
  const auto take_word = [&] {
    const std::string_view word = next_word();
    rest = trim(rest.substr(word.size()));
    return word;
  };
  instruction.opcode = take_word();
  if (is_any(instruction.opcode, {"tail", "musttail", "notail"})) instruction.opcode = take_word();
  while (is_flag(next_word())) instruction.is_volatile |= take_word() == "volatile";
  if (instruction.opcode == "atomicrmw") take_word();
  instruction.rest = rest;
  if (instruction.is_call()) {
    parse_call(instruction);
  } else {
    instruction.operands = split_outside_brackets(rest, ',');
  }
  return instruction;
}

Operand Instruction::operand(std::size_t index) const {
  if (index >= operands.size()) fail_to_understand("an operand is missing", text);
  return Operand::parse(operands[index]);
}

bool Function::has_attribute(std::string_view attribute) const {
  return std::ranges::count(split_outside_brackets(attributes, ' '), attribute) > 0;
}

std::vector<Block> Function::blocks() const {
  std::vector<Block> blocks(1);
  const auto is_debug_record = [](std::string_view text) { return text.starts_with("    #dbg_"); };
  for (std::string_view rest = body; !rest.empty();) {
    std::string_view line = take_line(rest);
    if (trim(line).empty() || trim(line).starts_with(';') || is_debug_record(line)) continue;
    if (!line.starts_with(' ')) {
      const std::size_t colon = line.find(':', line.starts_with('"') ? closing_quote(line, 0) : 0);
      if (colon == kNowhere) fail_to_understand("a label has no colon", line);
      if (!blocks.back().instructions.empty()) blocks.emplace_back();
      blocks.back().label = fmt::format("%{}", line.substr(0, colon));
      continue;
    }
    // A switch, an invoke and a landing pad go on for several lines.
    while ((rest.starts_with("    ") && !is_debug_record(rest)) || rest.starts_with("  ]")) {
      line = from_to(line, take_line(rest));
    }
    blocks.back().instructions.push_back(Instruction::parse(line));
  }
  if (blocks.back().instructions.empty()) fail_to_understand("a block is empty", name);
  return blocks;
}

Module::Module(std::string_view text) {
  std::unordered_map<std::string_view, std::string_view> attribute_groups;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.starts_with('!')) {
      const std::size_t equals = line.find(" = ");
      if (equals == kNowhere) fail_to_understand("a node has no value", line);
      nodes_[line.substr(0, equals)] = trim(line.substr(equals + 3));
    } else if (line.starts_with('@')) {
      const std::string_view name = name_at(line, 0);
      const std::string_view definition = line.substr(name.size());
      variables_[name] = {definition.find(" constant ") < definition.find(" global "), definition};
    } else if (line.starts_with("attributes ")) {
      const Views words = split_outside_brackets(line, ' ');
      if (words.size() != 4 || !words[3].starts_with('{')) fail_to_understand("a group has no attributes", line);
      attribute_groups[words[1]] = words[3].substr(1, words[3].size() - 2);
    } else if (line.starts_with("declare ") || line.starts_with("define ")) {
      functions_.push_back(parse_header(line));
      function_indices_[functions_.back().name] = functions_.size() - 1;
      if (line.starts_with("declare ")) continue;
      const std::size_t end = text.find("\n}");
      if (end == kNowhere) fail_to_understand("a function has no end", line);
      functions_.back().body = text.substr(0, end + 1);
      text.remove_prefix(end + 2);
    }
  }
  for (Function& function : functions_) function.attributes = attribute_groups[function.attributes];
}

const Function* Module::function(std::string_view name) const {
  const auto found = function_indices_.find(name);
  return found == function_indices_.end() ? nullptr : &functions_[found->second];
}

const Variable* Module::variable(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? nullptr : &found->second;
}

std::string_view Module::node(std::string_view name) const {
  const auto found = nodes_.find(name);
  if (found == nodes_.end()) fail_to_understand("a node is missing", name);
  return found->second;
}

std::vector<Frame> Module::frames(std::string_view location) const {
  std::vector<Frame> frames;
  std::size_t depth = 0;
  const auto follow = [&](std::string_view name) {
    if (++depth > kMaxDepth) fail_to_understand("nodes form a cycle", name);
    return node(name);
  };
  const auto is_function = [](std::string_view text) {
    return text.substr(0, text.find('(')).ends_with("!DISubprogram");
  };
  while (!location.empty()) {
    const std::string_view place = follow(location);
    std::string_view scope = is_function(place) ? place : follow(field(place, "scope"));
    Frame& frame = frames.emplace_back();
    frame.line = static_cast<std::uint32_t>(leading_number(field(place, "line"), 0));
    if (const std::string_view file = field(scope, "file"); !file.empty()) {
      frame.file = unquote(field(node(file), "filename"));
    }
    while (!is_function(scope)) scope = follow(field(scope, "scope"));
    if (const std::string_view name = field(scope, "name"); !name.empty()) frame.function = unquote(name);
    location = field(place, "inlinedAt");
  }
  return frames;
}

}  // namespace cairn::toolchain::ir
