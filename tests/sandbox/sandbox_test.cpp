#include "sandbox/sandbox.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "sandbox/folders.h"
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

TEST(Process, AFailureIsSeenEvenIfSigchldWasIgnored) {
  ASSERT_NE(::signal(SIGCHLD, SIG_IGN), SIG_ERR);
  EXPECT_EQ(run({.arguments = {"sh", "-c", "exit 3"}}).status.code, 3);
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

TEST(Caps, AnUnknownNameGetsASuggestion) {
  EXPECT_THAT([] { (void)cap_named("proceses"); }, throws_with("Did you mean processes?"));
}

TEST(Folders, AreCopiedWithTheirTimesAndWithoutFollowingLinks) {
  const TempDir outside;
  const TempDir from;
  const TempDir to;
  write_file(outside.path() / "secret", "12345");
  write_file(from.path() / "a" / "file", "abc");
  fs::create_directory_symlink(outside.path(), from.path() / "link");
  fs::last_write_time(from.path() / "a" / "file", fs::last_write_time(from.path()) - std::chrono::hours(5));
  copy_folder(from.path(), to.path());
  EXPECT_EQ(read_file(to.path() / "a" / "file"), "abc");
  EXPECT_EQ(fs::last_write_time(to.path() / "a" / "file"), fs::last_write_time(from.path() / "a" / "file"));
  EXPECT_TRUE(fs::is_symlink(to.path() / "link"));
  EXPECT_EQ(measure_folders({to.path()}).files, 3);
  remove_folder(to.path());
  EXPECT_FALSE(fs::exists(to.path()));
  EXPECT_EQ(read_file(outside.path() / "secret"), "12345");
}

TEST(Folders, AreRemovedWhateverTheirDepthAndModes) {
  const TempDir top;
  fs::path deepest = top.path();
  for (int depth = 0; depth < 300; ++depth) fs::create_directory(deepest /= "d");
  for (const fs::path& closed : {deepest.parent_path(), top.path() / "d"}) fs::permissions(closed, fs::perms::none);
  EXPECT_GT(measure_folders({top.path()}).files, default_caps()[Cap::kFiles]);
  remove_folder(top.path());
  EXPECT_FALSE(fs::exists(top.path()));
}

}  // namespace
}  // namespace cairn::sandbox
