#include "sandbox/channel.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "base/error.h"
#include "sandbox/interrupt.h"

namespace cairn::sandbox {
namespace {

constexpr int kPollMilliseconds = 100;
constexpr double kTidyingSeconds = 10;

std::pair<Descriptor, Descriptor> connected_sockets() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw InternalError("cannot make a socket: " + errno_text());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Command with_channel(Command command, const Descriptor& end) {
  command.descriptors = {{STDIN_FILENO, end.get()}, {STDOUT_FILENO, STDERR_FILENO}};
  command.closes_others = true;
  return command;
}

}  // namespace

Channel Channel::to_parent() {
  struct stat status{};
  if (::fstat(STDIN_FILENO, &status) != 0 || !S_ISSOCK(status.st_mode))
    throw InputError("only Cairn itself starts this command");
  Descriptor socket(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  const Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  ::dup2(nothing.get(), STDIN_FILENO);
  return Channel(std::move(socket));
}

bool Channel::send(const Json& message) {
  const std::string line = dump_json(message) + "\n";
  const std::lock_guard lock(sending_);
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

std::optional<Json> Channel::receive(Deadline deadline) {
  while (true) {
    if (const std::size_t end = arrived_.find('\n', searched_bytes_); end != std::string::npos) {
      Json message = Json::parse(std::string_view(arrived_).substr(0, end));
      arrived_.erase(0, end + 1);
      searched_bytes_ = 0;
      return message;
    }
    searched_bytes_ = arrived_.size();
    throw_if_interrupted();
    if (has_ended_ || Clock::now() >= deadline) return std::nullopt;
    pollfd readable{.fd = socket_.get(), .events = POLLIN};
    if (::poll(&readable, 1, kPollMilliseconds) <= 0) continue;
    std::array<char, 65536> buffer;
    const ssize_t count = ::read(socket_.get(), buffer.data(), buffer.size());
    has_ended_ = count == 0 || (count < 0 && errno != EINTR);
    arrived_.append(buffer.data(), std::max<ssize_t>(count, 0));
  }
}

void Channel::hang_up() { ::shutdown(socket_.get(), SHUT_WR); }

Child::Child(Command command) : Child(std::move(command), connected_sockets()) {}

Child::Child(Command command, std::pair<Descriptor, Descriptor> ends)
    : channel_(std::move(ends.first)), process_(with_channel(std::move(command), ends.second)) {}

ExitStatus Child::finish() {
  channel_.hang_up();
  for (const Deadline patience = seconds_from_now(kTidyingSeconds); !process_.poll() && Clock::now() < patience;)
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  process_.stop();
  return *process_.poll();
}

}  // namespace cairn::sandbox
