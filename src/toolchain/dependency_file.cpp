#include "toolchain/dependency_file.h"

#include <algorithm>

#include "base/text.h"

namespace cairn::toolchain {

std::vector<fs::path> parse_dependency_file(std::string_view text) {
  text.remove_prefix(std::min(text.size(), std::min(text.find(": "), text.size()) + 2));
  std::vector<fs::path> files;
  std::string name;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("\\ ") || rest.starts_with("\\#") || rest.starts_with("$$")) {
      name += text[++at];
    } else if (!rest.empty() && rest.front() != ' ' && rest.front() != '\n' && !rest.starts_with("\\\n")) {
      name += rest.front();
    } else if (!name.empty()) {
      files.emplace_back(name);
      name.clear();
    }
  }
  return files;
}

std::string format_dependency_file(std::string_view target, const std::vector<fs::path>& dependencies) {
  std::string text = std::string(target) + ":";
  for (const fs::path& file : dependencies) {
    text += " \\\n  " + replace_all(replace_all(replace_all(file.native(), "$", "$$"), " ", "\\ "), "#", "\\#");
  }
  return text + "\n";
}

}  // namespace cairn::toolchain
