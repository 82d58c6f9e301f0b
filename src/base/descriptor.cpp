#include "base/descriptor.h"

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace cairn {

void Descriptor::close() {
  if (fd_ >= 0) ::close(std::exchange(fd_, -1));
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

std::string errno_text() { return std::generic_category().message(errno); }

}  // namespace cairn
