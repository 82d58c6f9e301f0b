#include "sandbox/sandbox.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sandbox/memory.h"
#include "support/environment.h"

namespace cairn::sandbox {
namespace {

using testing::throws_with;

TEST(Process, ReportsHowItEnded) {
  const Completion done = run({.arguments = {"sh", "-c", "echo out; echo err >&2; exit 3"}});
  EXPECT_EQ(done.output, "out\nerr\n");
  EXPECT_EQ(done.status.describe(), "exited with code 3");
  EXPECT_EQ(run({.arguments = {"sh", "-c", "kill -USR1 $$"}}).status.describe(), "was killed by SIGUSR1");
  EXPECT_THAT([] { (void)run({.arguments = {"no-such-program"}}); },
              throws_with<InternalError>("cannot start no-such-program"));
}

TEST(Process, ArgumentsNeverMeetAShell) {
  EXPECT_EQ(run({.arguments = {"echo", "$HOME; `id` *"}}).output, "$HOME; `id` *\n");
}

TEST(Process, AFloodOfOutputIsCutAndStillMeetsTheDeadline) {
  const Completion done = run({.arguments = {"sh", "-c", "head -c 9000000 /dev/zero; exec yes"}}, seconds_from_now(1));
  EXPECT_TRUE(done.status.timed_out);
  EXPECT_LT(done.output.size(), 5 * kMiB);
  EXPECT_NE(done.output.find("left out]"), std::string::npos);
}

TEST(SharedMemory, SealingFixesTheContent) {
  SharedMemory theirs;
  ASSERT_TRUE(write_all(theirs.fd(), "abc"));
  ASSERT_TRUE(theirs.seal());
  EXPECT_FALSE(write_all(theirs.fd(), "d"));
  EXPECT_NE(::ftruncate(theirs.fd(), 0), 0);
  EXPECT_EQ(theirs.text(), "abc");

  SharedMemory ours(3);
  ASSERT_TRUE(ours.seal());
  EXPECT_FALSE(write_all(ours.fd(), "d"));
  EXPECT_EQ(::mmap(nullptr, 3, PROT_WRITE, MAP_SHARED, ours.fd(), 0), MAP_FAILED);
}

TEST(SharedMemory, DoesNotSealUnderAWriter) {
  SharedMemory memory;
  ASSERT_TRUE(write_all(memory.fd(), "abc"));
  void* writer = ::mmap(nullptr, 3, PROT_WRITE, MAP_SHARED, memory.fd(), 0);
  EXPECT_FALSE(memory.seal());
  ::munmap(writer, 3);
}

TEST(Mechanism, AnUnknownNameGetsASuggestion) {
  EXPECT_THAT([] { (void)choose_mechanism("bubblewarp"); }, throws_with("Did you mean bubblewrap?"));
}

class Confined : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    try {
      policy_ = {choose_mechanism(GetParam()), {shown_.path()}, {own_.path()}};
    } catch (const NotSupportedError& error) {
      GTEST_SKIP() << error.what();
    }
    for (const TempDir* folder : {&shown_, &hidden_}) write_file(folder->path() / "file", "content");
  }

  [[nodiscard]] Completion shell(const std::string& script, double seconds = 20) const {
    return run(confine({.arguments = {"bash", "-c", script}, .folder = own_.path()}, policy_),
               seconds_from_now(seconds));
  }

  /// True while the script's `flock own/lock` lives, in whatever process.
  [[nodiscard]] bool straggler_lives() const { return !FileLock(own_.path() / "lock", FileLock::Wait::kNo).is_held(); }

  Policy policy_;
  TempDir shown_;
  TempDir hidden_;
  TempDir own_;
};

constexpr std::string_view kStartStraggler =
    "setsid flock lock sh -c 'touch started; sleep 60' >/dev/null 2>&1 & until [ -e started ]; do sleep 0.01; done";

TEST_P(Confined, WhatItStartedEndsWithIt) {
  EXPECT_EQ(shell(fmt::format("{}; exit 7", kStartStraggler)).status.code, 7);
  EXPECT_FALSE(straggler_lives());
}

TEST_P(Confined, H4_WhatItStartedEndsAtTheDeadline) {
  EXPECT_TRUE(shell(fmt::format("trap '' TERM; {}; while :; do :; done", kStartStraggler), 1).status.timed_out);
  EXPECT_FALSE(straggler_lives());
}

class Isolated : public Confined {};

TEST_P(Isolated, SeesOnlyItsOwnFiles) {
  EXPECT_EQ(shell("cat " + (shown_.path() / "file").string()).output, "content");
  EXPECT_FALSE(shell("cat " + (hidden_.path() / "file").string()).status.succeeded());
  EXPECT_FALSE(shell("echo changed > " + (shown_.path() / "file").string()).status.succeeded());
  EXPECT_EQ(read_file(shown_.path() / "file"), "content");
  EXPECT_TRUE(shell("mkdir sub && echo made > file && mv file sub").status.succeeded());
  EXPECT_EQ(read_file(own_.path() / "sub" / "file"), "made\n");
}

TEST_P(Isolated, CannotReachAServerOfOurs) {
  const Descriptor server(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof(address);
  ASSERT_EQ(::bind(server.get(), reinterpret_cast<sockaddr*>(&address), length), 0);
  ASSERT_EQ(::listen(server.get(), 4), 0);
  ASSERT_EQ(::getsockname(server.get(), reinterpret_cast<sockaddr*>(&address), &length), 0);
  const std::string connect = fmt::format("exec 5<>/dev/tcp/127.0.0.1/{}", ntohs(address.sin_port));
  EXPECT_TRUE(run({.arguments = {"bash", "-c", connect}}).status.succeeded());
  EXPECT_FALSE(shell(connect).status.succeeded());
}

INSTANTIATE_TEST_SUITE_P(All, Confined, ::testing::Values("bubblewrap", "landlock", "none"));
INSTANTIATE_TEST_SUITE_P(Real, Isolated, ::testing::Values("bubblewrap", "landlock"));

}  // namespace
}  // namespace cairn::sandbox
