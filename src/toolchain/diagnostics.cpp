#include "toolchain/diagnostics.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <regex>

#include "base/text.h"
#include "toolchain/tokens.h"
#include "toolchain/toolkit.h"
#include "toolchain/words.h"

namespace cairn::toolchain {
namespace {

constexpr std::size_t kLongestLine = 1000;  // std::regex recurses once a character.

bool is_users_file(const std::string& file) {
  const std::string path = fs::path(file).lexically_normal();
  // Containers often keep a project in /usr/src.
  const bool is_systems = path.starts_with("/usr/") && !starts_with_any(path, {"/usr/src/", "/usr/local/src/"});
  const auto lies_in = [&](const char* library) {
    return path.find(fmt::format("/include/{}/", library)) != std::string::npos;
  };
  return !is_systems && !file.starts_with('<') && !is_within(path, toolkit_folder()) &&
         std::ranges::none_of(std::array{"c++", "ATen", "c10", "torch"}, lies_in);
}

/// True for a name of the vendor's that Cairn lacks.
bool is_lacking(const std::string& name) {
  for (const std::string& line : split(read_text_file(toolkit_folder() / "unsupported.txt"), '\n')) {
    const auto matches = [&](const std::string& pattern) { return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0; };
    if (!line.starts_with('#') && std::ranges::any_of(split(line, ' '), matches)) return true;
  }
  return false;
}

std::optional<std::string> lacking_name_in(const std::string& message) {
  constexpr std::string_view kDeclared = "not supported by Cairn: ";
  if (const std::size_t at = message.rfind(kDeclared); at != std::string::npos) {
    return message.substr(at + kDeclared.size());
  }
  if (message.size() > kLongestLine) return std::nullopt;
  for (const char* name : {"AscendC::MicroAPI", "AscendC::Simt"}) {  // lacking.h declares them, empty.
    if (message.find(fmt::format("in namespace '{}'", name)) != std::string::npos) return name;
  }
  // A member counts only in a namespace or a class of the toolkit's: the user's own class may lack a Sort too.
  static const std::regex kMissing(
      R"(no (?:member|template|type) named '(\w+)'(?! in '(?!AscendC|platform_ascendc|cairn)))"
      R"(|(?:undeclared identifier|unknown type name) '(\w+)'|'([^']+)' file not found)"
      // As g++ says it, which compiles the host's code in most CMake projects.
      R"(|^(\S+): No such file|(?:'|‘)(\w+)(?:'|’) (?:was not declared|has not been declared|does not name a type))");
  std::smatch match;
  if (!std::regex_search(message, match, kMissing)) return std::nullopt;
  const std::string name = match.format("$1$2$3$4$5");
  return is_lacking(name) ? std::optional(name) : std::nullopt;
}

/// The vendor's qualifiers in a line that the compiler quotes.
std::vector<std::string_view> qualifiers_in(const std::string& line) {
  std::vector<std::string_view> found;
  for (const Token& token : tokenize(line)) {
    if (is_any(token.text,
               {"__aicore__", "__gm__", "__ubuf__", "__cbuf__", "__ca__", "__cb__", "__cc__", "__fbuf__"})) {
      found.push_back(token.text);
    }
  }
  return found;
}

/// The error at `at` quotes a definition, and the note after it quotes the earlier one.
bool clashes_only_here(const std::vector<std::string>& lines, std::size_t at) {
  const auto says = [](const std::string& line, const char* words) { return line.find(words) != std::string::npos; };
  if (!says(lines[at], "error: redefinition of") && !says(lines[at], "error: class member cannot be redeclared"))
    return false;
  for (std::size_t note = at + 2; note + 1 < lines.size() && !says(lines[note], "error: "); ++note) {
    if (says(lines[note], "note: previous")) return qualifiers_in(lines[at + 1]) != qualifiers_in(lines[note + 1]);
  }
  return false;
}

}  // namespace

std::string CompileError::format() const {
  if (file.empty()) return "error: " + message;
  return fmt::format("{}:{}:{}: error: {}", file, line, column, message);
}

std::string strip_colours(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; (at = text.find("\x1B[")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(std::min(text.size() - 1, text.find_first_not_of("0123456789;", at + 2)) + 1);
  }
  return plain.append(text);
}

std::vector<CompileError> find_errors(std::string_view log) {
  static const std::regex kPlaced(R"(([^:]+):(\d{1,9}):(\d{1,9}): (error|fatal error|warning|note): (.*))");
  static const std::regex kUnplaced(R"((?:bisheng|ld\.lld): error: (.*)|.*(undefined reference to .*))"
                                    R"(|  (not supported by Cairn: .*))");  // The last is how CMake prints a message.
  constexpr std::size_t kMostErrors = 100;

  std::vector<CompileError> errors;
  bool seeks_users_line = false;
  const std::vector<std::string> lines = split(strip_colours(log), '\n');
  for (std::size_t at = 0; at < lines.size() && errors.size() < kMostErrors; ++at) {
    const std::string line = lines[at].substr(0, kLongestLine);
    std::smatch match;
    if (std::regex_match(line, match, kPlaced)) {
      CompileError here{match[1], std::stoi(match[2]), std::stoi(match[3]), match[5]};
      if (clashes_only_here(lines, at))
        here.message += "; not supported by Cairn: overloads that differ only in a qualifier";
      if (match[4] != "note") {
        if (match[4] != "warning") errors.push_back(here);
        seeks_users_line = match[4] != "warning" && !is_users_file(here.file);
      } else if (seeks_users_line && is_users_file(here.file)) {
        errors.back() = {here.file, here.line, here.column, errors.back().message, true};
        seeks_users_line = false;
      }
    } else if (std::regex_match(line, match, kUnplaced)) {
      errors.push_back({.message = match.str(1) + match.str(2) + match.str(3)});
      seeks_users_line = false;
    }
  }
  std::vector<CompileError> distinct;
  for (const CompileError& error : errors) {
    if (std::ranges::find(distinct, error.format(), &CompileError::format) == distinct.end()) distinct.push_back(error);
  }
  return distinct;
}

std::optional<std::string> find_machine_fault(std::string_view log) {
  for (const std::string& line : split(log, '\n')) {
    for (const char* sign : {"bisheng: internal error: ", "No space left on device", "clang frontend command failed"}) {
      if (line.find(sign) != std::string::npos) return line;
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_unsupported(const std::vector<CompileError>& errors) {
  // For an unknown name with template arguments, clang complains of the arguments first.
  for (const CompileError& error : errors) {
    if (error.file != errors.front().file || error.line != errors.front().line) break;
    if (auto name = lacking_name_in(error.message)) return name;
  }
  return std::nullopt;
}

}  // namespace cairn::toolchain
