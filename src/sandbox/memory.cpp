#include "sandbox/memory.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

namespace cairn::sandbox {

SharedMemory::SharedMemory(std::uint64_t bytes) : file_(::memfd_create("cairn", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
  if (!file_.is_open() || ::ftruncate(file_.get(), static_cast<off_t>(bytes)) != 0) {
    throw InternalError(fmt::format("cannot create {} of shared memory: {}", format_bytes(bytes), errno_text()));
  }
  map(bytes, PROT_READ | PROT_WRITE);
}

SharedMemory::~SharedMemory() {
  if (!mapping_.empty()) ::munmap(mapping_.data(), mapping_.size());
}

std::string_view SharedMemory::text() const {
  return {reinterpret_cast<const char*>(mapping_.data()), mapping_.size()};
}

bool SharedMemory::seal() {
  // Content that we wrote keeps its mapping, which spares faulting it in again.
  const bool is_ours = !mapping_.empty();
  const int seals = F_SEAL_SEAL | F_SEAL_GROW | F_SEAL_SHRINK | (is_ours ? F_SEAL_FUTURE_WRITE : F_SEAL_WRITE);
  struct stat status{};
  if (::fcntl(fd(), F_ADD_SEALS, seals) != 0 || ::fstat(fd(), &status) != 0) return false;
  if (!is_ours) map(status.st_size, PROT_READ);
  return true;
}

void SharedMemory::map(std::uint64_t bytes, int protection) {
  if (bytes == 0) return;
  // Older kernels refuse even a read-only shared mapping of a sealed file.
  void* address = ::mmap(nullptr, bytes, protection, protection == PROT_READ ? MAP_PRIVATE : MAP_SHARED, fd(), 0);
  if (address == MAP_FAILED) {
    throw InternalError(fmt::format("cannot map {} of shared memory: {}", format_bytes(bytes), errno_text()));
  }
  mapping_ = {static_cast<std::byte*>(address), bytes};
}

}  // namespace cairn::sandbox
