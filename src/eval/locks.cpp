#include "eval/locks.h"

#include "sandbox/interrupt.h"

namespace cairn::eval {

FileLock wait_for_lock(const fs::path& file, const Announce& announce, std::string_view excuse) {
  for (bool is_first = true;; is_first = false) {
    if (FileLock lock(file, FileLock::Wait::kNo); lock.is_held()) return lock;
    if (is_first && announce) announce(excuse);
    sandbox::sleep_seconds(0.05);
  }
}

}  // namespace cairn::eval
