// The PyTorch headers at the start of a source, precompiled.
#pragma once

#include <optional>

#include "toolchain/invocation.h"
#include "toolchain/shared_header.h"
#include "toolchain/source_scan.h"
#include "toolchain/words.h"

namespace cairn::toolchain {

class TorchHeader {
 public:
  TorchHeader(const Source& source, const SourceScan& scan, const Words& flags);

  /// Made on first use, and shared by every source that starts with the same headers. Empty if there can be none.
  [[nodiscard]] std::optional<fs::path> find() const;

  /// `header` is what `find` gave, and clang refused. The next compilation gets a new one.
  void discard(const fs::path& header) const;

 private:
  HeaderRecipe recipe_;
  bool is_usable_;
};

[[nodiscard]] bool blames_precompiled_header(const std::string& messages);

}  // namespace cairn::toolchain
