#include "toolchain/header_choice.h"

#include <fmt/core.h>

#include <set>

namespace cairn::toolchain {

std::string choose_headers(const std::vector<Declaration>& declarations, const std::unordered_set<std::string>& words) {
  using Kind = Declaration::Kind;
  std::set<std::string_view> headers;
  for (const Declaration& one : declarations) {
    if (!one.comes_with_kernel_operator || one.kind == Kind::kMember || one.kind == Kind::kBase) continue;
    // The library's entry points have everyday names, such as `compute`.
    const bool is_named = words.contains(one.name) && one.scope != "cairn::sdk";
    if (is_named || one.kind == Kind::kExtension) headers.insert(one.header);
  }
  std::string lines;
  for (const std::string_view header : headers) lines += fmt::format("#include <{}>\n", header);
  return lines;
}

}  // namespace cairn::toolchain
