#include "sandbox/socket.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace cairn::sandbox {
namespace {

constexpr std::size_t kMostDescriptors = 16;

struct Message {
  char mark = 0;  // An empty message would read as the end.
  iovec data{&mark, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMostDescriptors * sizeof(int))> control{};
  msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

SocketPair::SocketPair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw InternalError("cannot create a socket pair: " + errno_text());
  }
  ours = Descriptor(ends[0]);
  theirs = Descriptor(ends[1]);
}

bool send_descriptors(int socket, std::span<const int> descriptors) {
  if (descriptors.size() > kMostDescriptors) throw InternalError("too many descriptors for one message");
  Message message;
  message.header.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  *rights = {.cmsg_len = CMSG_LEN(descriptors.size_bytes()), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
  return ::sendmsg(socket, &message.header, MSG_NOSIGNAL) >= 0;
}

std::vector<Descriptor> receive_descriptors(int socket) {
  Message message;
  ssize_t count = 0;
  while ((count = ::recvmsg(socket, &message.header, 0)) < 0 && errno == EINTR) continue;
  const cmsghdr* rights = count > 0 ? CMSG_FIRSTHDR(&message.header) : nullptr;
  if (rights == nullptr) return {};
  std::vector<int> numbers((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
  std::memcpy(numbers.data(), CMSG_DATA(rights), numbers.size() * sizeof(int));
  return {numbers.begin(), numbers.end()};
}

}  // namespace cairn::sandbox
