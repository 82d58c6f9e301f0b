#include "toolchain/torch_header.h"

#include <algorithm>
#include <array>

#include "base/digest.h"
#include "base/error.h"
#include "toolchain/clang_flags.h"
#include "toolchain/object_cache.h"
#include "toolchain/toolkit.h"

namespace cairn::toolchain {

TorchHeader::TorchHeader(const Source& source, const SourceScan& scan, const Words& flags)
    : recipe_{flags, scan.leading_torch_headers},
      // A precompiled header must come before any other.
      is_usable_(!recipe_.headers.empty() && source.language != Language::kC &&
                 std::ranges::count(flags, "-include") == 0) {
  const BuildRoot root;
  std::erase_if(recipe_.flags, [&](const std::string& flag) { return root.hide(flag) != flag; });
}

std::optional<fs::path> TorchHeader::find() const {
  if (!is_usable_) return std::nullopt;
  if (auto shared = find_shared_header(recipe_)) return shared;
  const std::string text = recipe_.source_text();
  const std::string stem = object_cache_folder() / digest_pieces(recipe_.flags + compiler_identity() + Words{text});
  fs::path header = stem + ".pch";
  try {
    const FileLock one_at_a_time(stem + ".lock", FileLock::Wait::kYes);
    if (!fs::exists(header)) {
      write_file(stem + ".h", text);
      const Words words =
          Words{find_clang(), "-x", "c++-header", "-fpch-instantiate-templates", stem + ".h"} + recipe_.flags;
      if (!sandbox::run({.arguments = words + Words{"-o", header}}).status.succeeded()) return std::nullopt;
    }
  } catch (const InputError&) {
    return std::nullopt;  // The cache cannot be written.
  }
  touch(header);
  return header;
}

void TorchHeader::discard(const fs::path& header) const {
  if (is_within(header, object_cache_folder())) {
    fs::remove(header);
  } else {
    (void)find_shared_header(recipe_, /*is_stale=*/true);
  }
}

bool blames_precompiled_header(const std::string& messages) {
  return std::ranges::any_of(std::array{"precompiled header", "PCH file", "AST file"},
                             [&](const char* phrase) { return messages.find(phrase) != std::string::npos; });
}

}  // namespace cairn::toolchain
