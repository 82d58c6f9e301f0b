// Ownership of a file descriptor.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace cairn {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int fd) : fd_(fd) {}
  ~Descriptor() { close(); }
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }

  [[nodiscard]] int get() const { return fd_; }
  [[nodiscard]] bool is_open() const { return fd_ >= 0; }
  void close();

 private:
  int fd_ = -1;
};

/// Writes every byte. Returns false, with errno set, if that fails.
[[nodiscard]] bool write_all(int fd, std::string_view bytes);

/// The text of the current errno.
[[nodiscard]] std::string errno_text();

}  // namespace cairn
