// Collecting a child's output, within a deadline and a size limit.
#pragma once

#include <chrono>
#include <cstddef>
#include <initializer_list>
#include <string>

#include "base/descriptor.h"

namespace cairn::sandbox {

using Clock = std::chrono::steady_clock;
using Deadline = Clock::time_point;

inline constexpr Deadline kNever = Deadline::max();

[[nodiscard]] Deadline seconds_from_now(double seconds);
[[nodiscard]] double seconds_since(Clock::time_point start);

struct Pipe {
  Pipe();
  Descriptor read_end;
  Descriptor write_end;
};

/// What arrives on a pipe. Past the limit it keeps the start and the end, so a flood costs no memory.
class Capture {
 public:
  Capture(Descriptor source, std::size_t limit_bytes);

  /// Takes what has arrived, without waiting.
  void drain();

  [[nodiscard]] int fd() const { return source_.get(); }
  [[nodiscard]] bool has_ended() const { return !source_.is_open(); }
  [[nodiscard]] bool is_cut() const { return cut_bytes_ > 0; }
  [[nodiscard]] std::uint64_t total_bytes() const { return text_.size() + cut_bytes_; }
  [[nodiscard]] std::string text() const;

 private:
  Descriptor source_;
  std::size_t limit_bytes_;
  std::size_t cut_bytes_ = 0;
  std::string text_;
};

/// Drains the captures for up to 100 ms, returning early when anything arrives or ends. Throws Interrupted.
void pump(std::initializer_list<Capture*> captures);

}  // namespace cairn::sandbox
