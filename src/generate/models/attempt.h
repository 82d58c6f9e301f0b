// One request to a server, from its body to a reply or a failure.
#pragma once

#include <variant>

#include "base/files.h"
#include "generate/models/dialect.h"

namespace cairn::generate::models {

/// A stream spends some 300 bytes on each token.
inline constexpr std::uint64_t kMostStreamBytes = 128 * kMiB;
/// Of one event, or of an answer that is not streamed.
inline constexpr std::uint64_t kMostDocumentBytes = 4 * kMiB;

using Attempt = std::variant<Reply, Failure>;

/// Throws Interrupted.
[[nodiscard]] Attempt attempt(const http::Url& url, const http::Headers& headers, const Json& body, ReplyReader& reader,
                              sandbox::Deadline deadline);

}  // namespace cairn::generate::models
