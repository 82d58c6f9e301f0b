// Precompiled PyTorch headers that all submissions share. A build cannot write them: it asks the judge for one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace cairn::toolchain {

/// Names the folder of shared headers. Unset, none is used.
inline constexpr const char* kSharedHeadersVariable = "CAIRN_SHARED_HEADERS";
/// Names the folder in which a request is a file, which the judge removes when it has done what it can.
inline constexpr const char* kHeaderRequestsVariable = "CAIRN_HEADER_REQUESTS";

struct HeaderRecipe {
  std::vector<std::string> flags;
  std::vector<std::string> headers;

  /// The file to precompile. It names the compiler and the flags too, so equal texts mean equal recipes.
  [[nodiscard]] std::string source_text() const;

  /// Where that file and its product are, below the folder of shared headers.
  [[nodiscard]] fs::path source_file(const fs::path& shared) const;
  [[nodiscard]] fs::path compiled_file(const fs::path& shared) const;
};

/// Throws InputError or Json::exception if it is damaged.
[[nodiscard]] HeaderRecipe read_header_request(const fs::path& file);

/// The header, after asking for it if it is missing or `is_stale`. Empty if there is none to be had.
[[nodiscard]] std::optional<fs::path> find_shared_header(const HeaderRecipe& recipe, bool is_stale = false);

}  // namespace cairn::toolchain
