// Anonymous memory between two inaccessible guards.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cairn::emu {

class GuardedPages {
 public:
  static constexpr std::size_t kGuardBytes = std::size_t{2} << 20;

  /// With `low_bits_zero`, data() is a multiple of 2^32. Throws InternalError.
  explicit GuardedPages(std::size_t bytes, bool low_bits_zero = false);
  ~GuardedPages();
  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;

  [[nodiscard]] std::byte* data() const { return mapping_ + kGuardBytes; }
  [[nodiscard]] std::size_t size() const { return bytes_; }

  /// True for an address in the pages or in their guards.
  [[nodiscard]] bool is_near(std::uintptr_t address) const {
    return address - reinterpret_cast<std::uintptr_t>(mapping_) < bytes_ + 2 * kGuardBytes;
  }

 private:
  std::byte* mapping_;
  std::size_t bytes_;
};

}  // namespace cairn::emu
