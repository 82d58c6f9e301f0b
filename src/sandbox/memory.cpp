#include "sandbox/memory.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace cairn::sandbox {
namespace {

/// The number after `label` at the start of a line; with no label, the file's first.
std::optional<std::uint64_t> read_number(const fs::path& path, std::string_view label = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::uint64_t number = 0;
    if (line.starts_with(label) && std::istringstream(line.substr(label.size())) >> number) return number;
  }
  return std::nullopt;
}

std::uint64_t headroom(const fs::path& group, const char* limit_file, const char* use_file, const char* cache_label) {
  const std::optional<std::uint64_t> limit = read_number(group / limit_file);
  if (!limit) return UINT64_MAX;
  const std::uint64_t reclaimable = read_number(group / "memory.stat", cache_label).value_or(0);
  const std::uint64_t used = std::max(read_number(group / use_file).value_or(0), reclaimable) - reclaimable;
  return *limit - std::min(used, *limit);
}

}  // namespace

std::uint64_t available_memory_bytes() {
  const std::uint64_t physical = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  std::uint64_t bytes = read_number("/proc/meminfo", "MemAvailable:").value_or(physical / kKiB) * kKiB;
  bytes = std::min(bytes, headroom("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                                   "total_inactive_file "));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    fs::path group = "/sys/fs";
    for (const fs::path& step : fs::path("cgroup") / line.substr(4)) {
      bytes = std::min(bytes, headroom(group /= step, "memory.max", "memory.current", "inactive_file "));
    }
  }
  return bytes;
}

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
