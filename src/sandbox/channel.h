// Messages between Cairn's own processes: a JSON object on each line of a socket, which is the child's standard input.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "base/json.h"
#include "sandbox/process.h"

namespace cairn::sandbox {

class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  /// The child's end. What the child starts cannot reach it. Throws InputError if no parent made one.
  [[nodiscard]] static Channel to_parent();

  /// False if the other side is gone. Several threads may call it.
  bool send(const Json& message);

  /// Empty at the deadline, and once the channel has ended. Throws Interrupted.
  [[nodiscard]] std::optional<Json> receive(Deadline deadline = kNever);

  [[nodiscard]] bool has_ended() const { return has_ended_; }

  /// The other side sees the end. Its own messages still arrive.
  void hang_up();

 private:
  Descriptor socket_;
  std::mutex sending_;
  std::string arrived_;
  std::size_t searched_bytes_ = 0;
  bool has_ended_ = false;
};

/// A child that leaves when its channel ends, and so when this process dies. Its output joins our standard error.
class Child {
 public:
  explicit Child(Command command);
  ~Child() { (void)finish(); }

  [[nodiscard]] Channel& channel() { return channel_; }

  /// Hangs up, gives the child some seconds to tidy up, and then stops it.
  ExitStatus finish();

 private:
  Child(Command command, std::pair<Descriptor, Descriptor> ends);

  Channel channel_;
  Process process_;
};

}  // namespace cairn::sandbox
