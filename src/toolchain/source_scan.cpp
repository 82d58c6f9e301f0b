#include "toolchain/source_scan.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "toolchain/count_casts.h"
#include "toolchain/kernel_rewriter.h"
#include "toolchain/launch_rewriter.h"
#include "toolchain/tokens.h"

namespace cairn::toolchain {
namespace {

struct Directive {
  std::string_view name;
  std::string_view subject;  ///< The macro, or the header without its quotes.
};

std::vector<Directive> find_directives(std::string_view text) {
  const std::vector<Token> tokens = tokenize(text);
  std::vector<Directive> directives;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (!tokens[at].starts_line || tokens[at].text != "#" || tokens[at + 1].starts_line) continue;
    std::string_view subject = at + 2 < tokens.size() ? tokens[at + 2].text : "";
    if (subject == "<" || subject.starts_with('"')) {
      subject = text.substr(subject.data() - text.data() + 1);
      subject = subject.substr(0, subject.find_first_of(">\"\n"));
    }
    directives.push_back({tokens[at + 1].text, subject});
  }
  return directives;
}

bool is_torch_header(std::string_view header) {
  constexpr std::array kFolders = {"torch/", "ATen/", "c10/"};
  return std::ranges::any_of(kFolders, [&](const char* folder) { return header.starts_with(folder); });
}

class Scanner {
 public:
  Scanner(const std::vector<fs::path>& include_folders, std::size_t workspace_from_end)
      : include_folders_(include_folders), workspace_from_end_(workspace_from_end) {}

  void visit(const fs::path& file, bool is_conditional) {
    if (std::ranges::find(scan_.files, file) != scan_.files.end()) return;
    scan_.files.push_back(file);
    const std::string text = read_file(file);
    std::string rewritten = rewrite_workspaces(reveal_host_code(text), workspace_from_end_);
    rewritten = rewrite_space_specialisations(rewritten);
    rewritten = rewrite_launches(mark_count_casts(rewrite_bracket_qualifiers(rewritten)));
    if (rewritten != text) scan_.rewritten[file] = std::move(rewritten);
    if (auto ranges = find_host_branches(text); !ranges.empty()) scan_.host_branches[file] = std::move(ranges);
    for (const Token& token : tokenize(text)) {
      if (token.kind == Token::Kind::kWord) scan_.words.emplace(token.text);
    }

    const std::vector<Directive> all = find_directives(text);
    const bool has_guard = all.size() >= 2 && all[0].name == "ifndef" && all[1].name == "define" &&
                           all[0].subject == all[1].subject && all.back().name == "endif";
    int depth = 0;
    for (const Directive& directive : std::span(all).subspan(has_guard ? 2 : 0)) {
      if (directive.name.starts_with("if")) ++depth;
      if (directive.name == "endif") --depth;
      if (directive.name == "define" || directive.name == "undef") macros_changed_ = true;
      if (directive.name == "include") include(std::string(directive.subject), file, is_conditional || depth > 0);
    }
  }

  SourceScan take() { return std::move(scan_); }

 private:
  void include(const std::string& header, const fs::path& includer, bool is_conditional) {
    if (is_torch_header(header) || header.starts_with("torch_npu/")) {
      scan_.uses_torch = true;
      if (!is_conditional && !macros_changed_ && is_torch_header(header)) scan_.leading_torch_headers.push_back(header);
    } else if (const std::optional<fs::path> file = resolve(header, includer)) {
      visit(*file, is_conditional);
    } else if (header.find("matmul") != std::string::npos) {
      scan_.uses_matmul = true;
    }
  }

  [[nodiscard]] std::optional<fs::path> resolve(const std::string& header, const fs::path& includer) const {
    std::vector<fs::path> folders = {includer.parent_path()};
    folders.insert(folders.end(), include_folders_.begin(), include_folders_.end());
    std::error_code missing;
    for (const fs::path& folder : folders) {
      if (fs::is_regular_file(folder / header, missing)) return fs::canonical(folder / header);
    }
    return std::nullopt;
  }

  const std::vector<fs::path>& include_folders_;
  std::size_t workspace_from_end_;
  SourceScan scan_;
  bool macros_changed_ = false;
};

}  // namespace

SourceScan scan_source(const fs::path& source, const std::vector<fs::path>& include_folders,
                       std::size_t workspace_from_end) {
  Scanner scanner(include_folders, workspace_from_end);
  scanner.visit(fs::weakly_canonical(fs::absolute(source)), false);
  return scanner.take();
}

}  // namespace cairn::toolchain
