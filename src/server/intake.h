// Checking what a stranger sends: labels, and the archive of a submission.
#pragma once

#include "eval/archive.h"

namespace cairn::server {

/// The text without the spaces around it. Throws InputError, naming `field`, unless it is up to 80 characters of UTF-8
/// with none that controls a terminal or the direction of text.
[[nodiscard]] std::string checked_label(std::string_view field, std::string_view text);

/// The submission's files, from the archive's top or from its only folder, and without what macOS adds.
/// Throws InputError, which starts with `name`, if the archive is bad or holds no submission.
[[nodiscard]] eval::FileTree read_upload(std::string_view archive, const std::string& name,
                                         const eval::ArchiveLimits& limits, bool is_for_models);

}  // namespace cairn::server
