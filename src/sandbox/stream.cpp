#include "sandbox/stream.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "sandbox/interrupt.h"

namespace cairn::sandbox {

Deadline seconds_from_now(double seconds) {
  constexpr double kAsGoodAsNever = 1e9;
  if (seconds >= kAsGoodAsNever) return kNever;
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw InternalError("cannot create a pipe: " + errno_text());
  read_end = Descriptor(ends[0]);
  write_end = Descriptor(ends[1]);
}

Capture::Capture(Descriptor source, std::size_t limit_bytes) : source_(std::move(source)), limit_bytes_(limit_bytes) {
  ::fcntl(source_.get(), F_SETFL, O_NONBLOCK);
}

void Capture::drain() {
  // Bounded, so that a writer that never pauses cannot keep the caller from its deadline.
  constexpr int kMostReads = 64;
  std::array<char, 65536> buffer;
  for (int reads = 0; reads < kMostReads && source_.is_open(); ++reads) {
    const ssize_t count = ::read(source_.get(), buffer.data(), buffer.size());
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (count <= 0) return source_.close();
    text_.append(buffer.data(), count);
    if (text_.size() > limit_bytes_) {
      const std::size_t excess = text_.size() - limit_bytes_;
      text_.erase(limit_bytes_ / 2, excess);
      cut_bytes_ += excess;
    }
  }
}

std::string Capture::text() const {
  if (!is_cut()) return text_;
  return fmt::format("{}\n[{} left out]\n{}", text_.substr(0, limit_bytes_ / 2), format_bytes(cut_bytes_),
                     text_.substr(limit_bytes_ / 2));
}

void pump(std::initializer_list<Capture*> captures) {
  std::vector<pollfd> sources;
  for (const Capture* capture : captures) sources.push_back({.fd = capture->fd(), .events = POLLIN});
  ::poll(sources.data(), sources.size(), 100);
  throw_if_interrupted();
  for (Capture* capture : captures) capture->drain();
}

}  // namespace cairn::sandbox
