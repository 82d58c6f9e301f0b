// The scheduler's side of emu/mail.h.
#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "emu/mail.h"

namespace cairn::emu {

struct CoreParts;

struct Mailbox {
  std::vector<Letter> outgoing;                    ///< Of this epoch.
  std::map<Channel, std::deque<Letter>> incoming;  ///< No channel is empty.
  Channel awaited = 0;                             ///< While the core waits.

  [[nodiscard]] bool has(Channel channel) const { return incoming.contains(channel); }
  Letter take(Channel channel);
};

class PostOffice {
 public:
  /// A round that some of its senders have posted to: each sender's letters, the oldest first.
  using OpenRounds = std::map<Round, std::map<std::uint32_t, std::deque<Letter>>>;

  /// Between epochs. It wakes the cores whose letter has come.
  void deliver(std::span<CoreParts* const> cores);

  [[nodiscard]] const OpenRounds& open_rounds() const { return open_; }

 private:
  Letter close(OpenRounds::iterator round);

  OpenRounds open_;
  Mailbox unclaimed_;  ///< The letters for any core.
};

}  // namespace cairn::emu
