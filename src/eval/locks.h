// Waiting for what another run of Cairn holds.
#pragma once

#include "base/files.h"
#include "eval/announce.h"

namespace cairn::eval {

/// If it has to wait, it says `excuse` once, unless `announce` is empty. Throws Interrupted.
[[nodiscard]] FileLock wait_for_lock(const fs::path& file, const Announce& announce, std::string_view excuse);

}  // namespace cairn::eval
