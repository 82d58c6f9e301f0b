#include "emu/post_office.h"

#include "emu/core_parts.h"

namespace cairn::emu {

Letter Mailbox::take(Channel channel) {
  const auto letters = incoming.find(channel);
  Letter letter = std::move(letters->second.front());
  letters->second.pop_front();
  if (letters->second.empty()) incoming.erase(letters);
  return letter;
}

/// Makes one letter of each sender's oldest.
Letter PostOffice::close(OpenRounds::iterator round) {
  auto& senders = round->second;
  Letter joint = senders.begin()->second.front();
  if (senders.size() > 1 && joint.horizon) {
    auto horizon = std::make_shared<Horizon>(*joint.horizon);
    joint.signal = std::make_shared<Signal>();
    for (const auto& [sender, letters] : senders) {
      horizon->join(*letters.front().horizon);
      joint.signal->parts.push_back(letters.front().signal);
    }
    joint.horizon = std::move(horizon);
  }
  for (auto& [sender, letters] : senders) letters.pop_front();
  std::erase_if(senders, [](const auto& sender) { return sender.second.empty(); });
  if (senders.empty()) open_.erase(round);
  return joint;
}

void PostOffice::deliver(std::span<CoreParts* const> cores) {
  for (CoreParts* sender : cores) {
    for (Letter& posted : sender->mailbox.outgoing) {
      const auto open = open_.try_emplace(posted.round).first;
      open->second[sender->index].push_back(std::move(posted));
      if (open->second.size() < open->first.senders.count) continue;
      const Letter letter = close(open);
      const Round& round = letter.round;
      if (round.receivers == kAnyCore) unclaimed_.incoming[round.channel].push_back(letter);
      for (std::uint32_t index = 0; index < round.receivers.count; ++index)
        cores[round.receivers.first + index]->mailbox.incoming[round.channel].push_back(letter);
    }
    sender->mailbox.outgoing.clear();
  }
  for (CoreParts* core : cores) {
    if (core->status != CoreStatus::kWaiting) continue;
    Mailbox& box = core->mailbox;
    if (unclaimed_.has(box.awaited)) box.incoming[box.awaited].push_back(unclaimed_.take(box.awaited));
    if (box.has(box.awaited)) core->status = CoreStatus::kRunnable;
  }
}

}  // namespace cairn::emu
