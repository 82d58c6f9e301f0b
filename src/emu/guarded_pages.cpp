#include "emu/guarded_pages.h"

#include <sys/mman.h>

#include "base/descriptor.h"
#include "base/error.h"

namespace cairn::emu {
namespace {

constexpr std::uintptr_t kFourGiB = std::uintptr_t{1} << 32;

void* reserve(void* hint, std::size_t bytes) {
  void* mapping = mmap(hint, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw InternalError("The host has no memory for an emulated core: " + errno_text());
  return mapping;
}

/// Tries one multiple after another, as reserving 4 GiB to cut from could break a limit on address space.
void* reserve_aligned(std::size_t bytes) {
  static std::uintptr_t next = 16 * kFourGiB;
  for (int attempt = 0; attempt < 4096; ++attempt) {
    next += kFourGiB;
    auto* wanted = reinterpret_cast<void*>(next - GuardedPages::kGuardBytes);
    void* mapping = reserve(wanted, bytes);
    if (mapping == wanted) return mapping;
    munmap(mapping, bytes);
  }
  throw InternalError("The host has no free address range for an emulated core.");
}

}  // namespace

GuardedPages::GuardedPages(std::size_t bytes, bool low_bits_zero) : bytes_(bytes) {
  const std::size_t total = bytes + 2 * kGuardBytes;
  mapping_ = static_cast<std::byte*>(low_bits_zero ? reserve_aligned(total) : reserve(nullptr, total));
  if (mprotect(data(), bytes, PROT_READ | PROT_WRITE) != 0) {
    const std::string cause = errno_text();
    munmap(mapping_, total);
    throw InternalError("The host has no memory for an emulated core: " + cause);
  }
}

GuardedPages::~GuardedPages() { munmap(mapping_, bytes_ + 2 * kGuardBytes); }

}  // namespace cairn::emu
