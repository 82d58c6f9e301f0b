// The folder a submission is built in. Paths below it are stored relative to it, so that a copy of the
// submission elsewhere finds the same cached objects, and findings name the user's own files.
#pragma once

#include <string>
#include <string_view>

#include "base/files.h"
#include "base/text.h"
#include "sandbox/process.h"

namespace cairn::toolchain {

class BuildRoot {
 public:
  static constexpr const char* kVariable = "CAIRN_BUILD_ROOT";

  /// Empty outside `cairn eval`; then nothing is relative.
  [[nodiscard]] const fs::path& folder() const { return folder_; }

  [[nodiscard]] std::string hide(std::string_view text) const { return replace_all(text, folder_.native(), kMark); }
  [[nodiscard]] std::string restore(std::string_view text) const { return replace_all(text, kMark, folder_.native()); }

 private:
  static constexpr std::string_view kMark = "\x01";
  fs::path folder_ = sandbox::environment_value(kVariable);
};

}  // namespace cairn::toolchain
