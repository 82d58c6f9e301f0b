// Memory that crosses to workers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/descriptor.h"

namespace cairn::sandbox {

/// An anonymous file in memory, passed to a worker by descriptor.
class SharedMemory {
 public:
  /// Zero bytes, for a worker to grow, or `bytes` of them for this process to fill.
  explicit SharedMemory(std::uint64_t bytes = 0);
  ~SharedMemory();
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;

  [[nodiscard]] int fd() const { return file_.get(); }

  /// Writable only before seal().
  [[nodiscard]] std::span<std::byte> bytes() const { return mapping_; }
  [[nodiscard]] std::string_view text() const;

  /// Fixes the size and the content for good, whoever holds the descriptor, and maps all of it.
  /// False if another process keeps a writable mapping, or has forbidden sealing.
  [[nodiscard]] bool seal();

 private:
  void map(std::uint64_t bytes, int protection);

  Descriptor file_;
  std::span<std::byte> mapping_;
};

}  // namespace cairn::sandbox
