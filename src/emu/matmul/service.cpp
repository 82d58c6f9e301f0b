#include "emu/matmul/service.h"

#include <algorithm>
#include <map>
#include <utility>

#include "cairn/ascendc/types.h"
#include "emu/core_parts.h"
#include "emu/matmul/arithmetic.h"

namespace cairn::emu::matmul {
namespace {

constexpr Channel kRequestChannel = kFirstMatmulChannel;
constexpr Channel kJointChannel = kRequestChannel + 1;
constexpr Channel kMeetingChannel = kRequestChannel + 2;
constexpr Channel kFirstHolderChannel = kRequestChannel + 3;  // One for each client.
constexpr std::int64_t kStagingUnitBytes = 512;

struct Message {
  Request request;
  Room free_l1;
  bool holds_sums = false;
  bool is_last = false;
};

/// A vector core's end.
struct Link {
  bool is_open = false;
  std::uintptr_t workspace = 0;
  const void* holder = nullptr;
  bool is_heard_alone = false;  ///< The last message held the sums.
  bool has_unanswered = false;  ///< The server may still be reading what was staged.
  std::map<const void*, Room> staged;
  std::int64_t next_staged = 0;
};

struct Shared {
  std::uint32_t runs = 0;
  const void* unended = nullptr;
  Engine engine;
  Link link;
};

Shared& shared() {
  std::any& slot = Core::current().parts().block.matmul;
  return slot.has_value() ? std::any_cast<Shared&>(slot) : slot.emplace<Shared>();
}

CoreRange partners(CoreKind kind) {
  const Core& core = Core::current();
  return core.placement().partners(core.index(), kind);
}

void book_request(Site site) {
  Core& core = Core::begin("Matmul", Pipe::kScalar, site);
  core.issue_work(core.chip().matmul.message_cycles, 0);
}

Letter receive(Channel channel, Site site) {
  Core& core = Core::begin("Matmul", Pipe::kScalar, site);
  return collect(core, channel, core.chip().cross_core_seconds * core.chip().clock_hz);
}

void post_to_cube(Channel channel, std::any content, Site site) {
  Core& core = Core::begin("Matmul", Pipe::kMte3, site);
  post(core, {{core.index()}, partners(CoreKind::kCube), channel}, std::move(content));
}

void send_message(Request request, bool is_last, Site site) {
  Link& link = shared().link;
  if (!link.is_open) {
    Core::begin("Matmul", Pipe::kScalar, site)
        .fault("matmul-misuse", "the cube core has stopped serving, since the scope of REGIST_MATMUL_OBJ has ended",
               "Put REGIST_MATMUL_OBJ in the kernel's own function.");
  }
  book_request(site);
  const Core& core = Core::current();
  const Channel channel =
      link.is_heard_alone ? kFirstHolderChannel + core.placement().sub_block_of(core.index()) : kRequestChannel;
  link.is_heard_alone = link.holder != nullptr && !is_last;
  link.has_unanswered = true;
  post_to_cube(channel, Message{std::move(request), free_room(Memory::kL1), link.is_heard_alone, is_last}, site);
}

/// A copy into TSCM, which the cube core makes between two products.
void send_errand(std::function<void()> errand, Site site) {
  send({[errand = std::move(errand), site](const sdk::MatmulCallbacks& /*callbacks*/) {
         hand_over(Pipe::kMte1, Pipe::kMte2, site);
         errand();
         hand_over(Pipe::kMte2, Pipe::kMte1, site);
       }},
       site);
}

/// Returns once the server has read all that the earlier requests name.
void await_reads(Site site) {
  const CoreRange self{Core::current().index()};
  send({[self, site](const sdk::MatmulCallbacks& /*callbacks*/) {
         Core& core = Core::begin("Matmul", Pipe::kMte2, site);
         post(core, {{core.index()}, self, kDoneChannel});
       }},
       site);
  await_answer(kDoneChannel, site);
}

}  // namespace

Engine& engine() { return shared().engine; }

const void*& unended_object() { return shared().unended; }

std::uint64_t next_run_id() { return std::uint64_t{Core::current().index()} << 32 | ++shared().runs; }

void open_link(void* system_workspace, Site site) {
  shared().link = {.is_open = true, .workspace = reinterpret_cast<std::uintptr_t>(system_workspace)};
  Core::current().cube_state().send_errand = send_errand;
  book_request(site);
}

void close_link(Site site) {
  send_message({}, true, site);
  shared().link.is_open = false;
}

void send(Request request, Site site) {
  const Core& core = Core::current();
  if (request.is_joint && core.placement().sub_block_of(core.index()) != 0) {
    post_to_cube(kJointChannel, {}, site);
  } else {
    send_message(std::move(request), false, site);
  }
}

void hold_sums(const void* object) { shared().link.holder = object; }

bool release_sums(const void* object) {
  Link& link = shared().link;
  return link.holder == object && std::exchange(link.holder, nullptr) != nullptr;
}

void await_answer(Channel channel, Site site) {
  receive(channel, site);
  if (channel == kDoneChannel) shared().link.has_unanswered = false;
}

GlobalRef staging_place(const void* key, std::int64_t bytes, bool keeps_place, Site site) {
  Link& link = shared().link;
  Core& core = Core::begin("Matmul", Pipe::kScalar, site);
  if (link.workspace == 0) {
    core.fault("matmul-misuse", "a tensor in UB reaches the cube core through the system workspace, but that is null",
               "Mark the kernel's workspace __kfc_workspace__, or call SetSysWorkspace, before REGIST_MATMUL_OBJ.");
  }
  const std::int64_t share =
      AscendC::RESERVED_WORKSPACE / core.chip().vector_cores / kStagingUnitBytes * kStagingUnitBytes;
  const std::int64_t length = round_up(bytes, kStagingUnitBytes);
  const std::uintptr_t own = link.workspace + share * core.index();
  if (const auto old = link.staged.find(key); old != link.staged.end()) {
    if (keeps_place && length <= old->second.end - old->second.begin) return {own + old->second.begin, link.workspace};
    link.staged.erase(old);
  }
  // Next fit, so that a place is used again as late as possible.
  for (bool has_wrapped = false;;) {
    const Room wanted{link.next_staged, link.next_staged + length};
    const auto taken = std::ranges::find_if(link.staged, [&](const auto& entry) {
      return entry.second.begin < wanted.end && wanted.begin < entry.second.end;
    });
    if (wanted.end > share) {
      if (std::exchange(has_wrapped, true)) core.unsupported("so many tensors in UB for Matmul at once");
      if (link.has_unanswered) await_reads(site);
      link.next_staged = 0;
    } else if (taken != link.staged.end()) {
      link.next_staged = taken->second.end;
    } else {
      link.staged[key] = wanted;
      link.next_staged = wanted.end;
      return {own + wanted.begin, link.workspace};
    }
  }
}

void serve(const sdk::MatmulGroup& group, Site site) {
  const CoreRange clients = partners(CoreKind::kVector);
  std::array<Room, 2> free_l1;
  Channel channel = kRequestChannel;
  for (std::uint32_t left = 0; left < clients.count;) {
    const Letter letter = [&] {
      const Core::Enclosure waiting(Core::current(), "REGIST_MATMUL_OBJ");
      return receive(channel, site);
    }();
    const auto& message = std::any_cast<const Message&>(letter.content);
    const Request& request = message.request;
    const Core::Enclosure enclosure(Core::current(), letter.name);
    if (request.is_joint && clients.count > 1) receive(kJointChannel, letter.site);
    book_request(letter.site);
    const std::uint32_t client = letter.round.senders.first - clients.first;
    free_l1.at(client) = message.free_l1;
    engine().confine(free_l1[0].within(free_l1[1]));
    if (request.work) {
      request.work(request.object < group.count ? group.states[request.object]->problem.kind.callbacks
                                                : sdk::MatmulCallbacks());
    }
    channel = message.holds_sums ? kFirstHolderChannel + client : kRequestChannel;
    if (message.is_last) ++left;
  }
}

void answer(CoreRange clients, Channel channel, Site site) {
  Core& core = Core::begin("Matmul", Pipe::kFixpipe, site);
  post(core, {{core.index()}, clients, channel});
}

void meet(Site site) {
  if (Core::current().kind() == CoreKind::kCube) {
    receive(kMeetingChannel, site);
  } else {
    post(Core::begin("Matmul", Pipe::kMte3, site),
         {partners(CoreKind::kVector), partners(CoreKind::kCube), kMeetingChannel});
  }
}

}  // namespace cairn::emu::matmul
