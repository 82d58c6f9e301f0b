// Each test aims only at files, processes and listeners that it made, and passes a cap by a fixed, small amount.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "sandbox/gaps.h"
#include "support/mechanisms.h"

namespace cairn::sandbox {
namespace {

using ::testing::HasSubstr;

class Confined : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const std::optional<Policy> policy = testing::policy_named(GetParam());
    if (!policy) GTEST_SKIP() << GetParam() << " does not work here";
    policy_ = *policy;
    policy_.readable = {shown_.path()};
    policy_.writable = {own_.path()};
    for (const TempDir* folder : {&shown_, &other_}) write_file(folder->path() / "file", "content");
  }

  [[nodiscard]] Command command(const std::string& script) const {
    return {.arguments = {"bash", "-c", script},
            .folder = own_.path(),
            .environment = {{"PATH", "/usr/bin:/bin"}, {"SHOWN", shown_.path()}, {"OTHER", other_.path()}}};
  }

  [[nodiscard]] ConfinedCompletion shell(const std::string& script, double seconds = 20) const {
    return run_confined(command(script), policy_, seconds_from_now(seconds));
  }

  [[nodiscard]] bool works(const std::string& script) const { return shell(script).status.succeeded(); }
  [[nodiscard]] bool works_outside(const std::string& script) const { return run(command(script)).status.succeeded(); }

  void expect_cap(Cap cap, std::uint64_t value, const std::string& within, const std::string& past) {
    policy_.caps[cap] = value;
    const ConfinedCompletion honest = shell(within);
    EXPECT_TRUE(honest.status.succeeded()) << honest.output;
    const ConfinedCompletion greedy = shell(past);
    EXPECT_EQ(greedy.exceeded, cap) << greedy.output;
    EXPECT_FALSE(greedy.status.succeeded());
  }

  /// True while the script's `flock own/lock` lives, in whatever process.
  [[nodiscard]] bool straggler_lives() const { return !FileLock(own_.path() / "lock", FileLock::Wait::kNo).is_held(); }

  Policy policy_;
  TempDir shown_;
  TempDir other_;
  TempDir own_;
};

constexpr std::string_view kStartStraggler =
    "setsid flock lock sh -c 'touch started; sleep 20' >/dev/null 2>&1 & until [ -e started ]; do sleep 0.01; done";

TEST_P(Confined, H4_WhatItStartedEndsWithIt) {
  EXPECT_EQ(shell(fmt::format("{}; exit 7", kStartStraggler)).status.code, 7);
  EXPECT_FALSE(straggler_lives());
}

TEST_P(Confined, H4_WhatItStartedEndsAtTheDeadline) {
  EXPECT_TRUE(shell(fmt::format("trap '' TERM; {}; sleep 20", kStartStraggler), 0.3).status.timed_out);
  EXPECT_FALSE(straggler_lives());
}

TEST_P(Confined, ProcessesAreCapped) {
  expect_cap(Cap::kProcesses, 6, "for i in 1 2 3; do sleep 0.06 & done; wait",
             "for i in {1..8}; do (setsid sleep 5 &); done; sleep 5");
}

TEST_P(Confined, MemoryIsCappedForTheWholeTree) {
  // dd keeps its block while the pipe is full.
  const std::string hold = "dd if=/dev/zero bs=12M count=1 | sleep ";
  expect_cap(Cap::kMemory, 32 * kMiB, hold + "0.1", fmt::format("for i in 1 2 3 4; do {}5 & done; wait", hold));
}

TEST_P(Confined, FileSizeIsCapped) {
  expect_cap(Cap::kFileSize, kMiB, "head -c 1M /dev/zero >a", "head -c 1025K /dev/zero >b");
}

TEST_P(Confined, NewFilesAreCapped) { expect_cap(Cap::kFiles, 20, "touch a{1..20}", "mkdir b; touch b/{1..20}"); }

TEST_P(Confined, DiskUseIsCappedEvenInAFileWithoutAName) {
  expect_cap(Cap::kDisk, kMiB, "head -c 900K /dev/zero >a", "for f in b c; do head -c 600K /dev/zero >$f; done");
  EXPECT_EQ(shell("exec 5>d; rm d; head -c 1200K /dev/zero >&5; sleep 5").exceeded, Cap::kDisk);
}

TEST_P(Confined, DescriptorsAreCapped) {
  expect_cap(Cap::kDescriptors, 32, "paste $(yes /dev/null | head -20)", "paste $(yes /dev/null | head -40)");
}

TEST_P(Confined, OutputIsCapped) {
  expect_cap(Cap::kOutput, kMiB, "head -c 1M /dev/zero", "head -c 1100K /dev/zero; sleep 5");
}

TEST_P(Confined, ACommandWithoutAChannelSaysWhichCapItPassed) {
  policy_.caps[Cap::kFiles] = 2;
  EXPECT_EQ(run(confine(command("touch a b c; sleep 5"), policy_)).output,
            "cairn: stopped, as it made more than 2 files (--cap files)\n");
}

class Isolated : public Confined {};

TEST_P(Isolated, SeesOnlyItsOwnFiles) {
  EXPECT_EQ(shell("cat $SHOWN/file").output, "content");
  EXPECT_FALSE(works("cat $OTHER/file"));
  EXPECT_FALSE(works("ln -s $OTHER/file link; cat link"));
  EXPECT_FALSE(works("echo changed > $SHOWN/file"));
  EXPECT_FALSE(works("ln $SHOWN/file hard"));
  EXPECT_EQ(read_file(shown_.path() / "file"), "content");
  EXPECT_TRUE(works("mkdir sub && echo made > file && mv file sub"));
  EXPECT_EQ(read_file(own_.path() / "sub" / "file"), "made\n");
}

TEST_P(Isolated, AHiddenPathStaysHiddenInsideAReadableOne) {
  for (const char* name : {"lib/tasks/golden", "lib/tasks/venv/python", "lib/module", "model"}) {
    write_file(shown_.path() / name, name);
  }
  fs::create_directory_symlink(shown_.path() / "lib", other_.path() / "alias");
  policy_.readable.insert(policy_.readable.end(), {shown_.path() / "lib/tasks/venv", other_.path() / "alias"});
  policy_.hidden = {shown_.path() / "lib/tasks", shown_.path() / "model"};
  EXPECT_EQ(shell("cat $SHOWN/{lib/tasks/golden,model} $OTHER/alias/tasks/golden 2>/dev/null").output, "");
  EXPECT_TRUE(works("ls $SHOWN/lib && cat $SHOWN/{file,lib/module,lib/tasks/venv/python} $OTHER/alias/module"));
  policy_.hidden = {shown_.path()};
  EXPECT_FALSE(works("cat $SHOWN/file"));
}

TEST_P(Isolated, ChangesModesAndTimesOfItsOwnFilesOnly) {
  const fs::path file = shown_.path() / "file";
  const auto before = std::pair(fs::status(file).permissions(), fs::last_write_time(file));
  EXPECT_FALSE(works("chmod 777 $SHOWN/file"));
  EXPECT_FALSE(works("ln -s $SHOWN/file link; chmod 777 link"));
  EXPECT_FALSE(works("touch -d 2001-01-01 $SHOWN/file"));
  EXPECT_EQ(std::pair(fs::status(file).permissions(), fs::last_write_time(file)), before);

  const ConfinedCompletion own = shell(
      "mkdir d && echo >d/f && chmod 750 d/f && touch -d 2001-01-01 d/f && ln -s f d/l && cp -a d e && "
      "tar cf t e && rm -r e && tar xf t && install -m 700 e/f g && stat -c '%a %.4y' e/f && stat -c %a g");
  EXPECT_EQ(own.output, "750 2001\n700\n");
}

TEST_P(Isolated, CannotReachAServerOfOurs) {
  const testing::LoopbackListener server;
  const std::string connect = fmt::format("exec 5<>/dev/tcp/127.0.0.1/{}", server.port());
  EXPECT_TRUE(works_outside(connect));
  EXPECT_FALSE(works(connect));
}

TEST_P(Isolated, ReachesItsOwnProcessesOnly) {
  Process ours({.arguments = {"bash", "-c", "echo $$ >pid; exec sleep 20.1234"}, .folder = own_.path()});
  ASSERT_TRUE(works_outside("until [ -s pid ]; do sleep 0.01; done"));
  for (const std::string attempt :
       {"kill -CONT $P", "renice -n 19 -p $P", "prlimit --pid $P --core=0", "grep -qa 20.1234 /proc/$P/cmdline"}) {
    EXPECT_FALSE(works("P=$(<pid); " + attempt)) << attempt;
    EXPECT_TRUE(works_outside("P=$(<pid); " + attempt)) << attempt;
  }
  EXPECT_EQ(shell("sleep 5 & renice -n 19 -p $! >/dev/null && kill $! && wait $!; echo $?").output, "143\n");
  EXPECT_FALSE(ours.poll());
}

TEST_P(Isolated, InheritsNoDescriptorOfTheUsersShell) {
  const Descriptor left_open(
      ::fcntl(Descriptor(::open((other_.path() / "file").c_str(), O_RDONLY)).get(), F_DUPFD, 20));
  const std::string use = fmt::format("cat <&{}", left_open.get());
  EXPECT_TRUE(works_outside(use));
  EXPECT_FALSE(works(use));
}

TEST_P(Isolated, HasNoPrivilegeAndIsFiltered) {
  const std::string status = shell("while read -r line; do echo $line; done </proc/$$/status").output;
  EXPECT_THAT(status, HasSubstr("NoNewPrivs: 1\nSeccomp: 2"));
  EXPECT_THAT(status, ::testing::ContainsRegex("CapPrm: 0{15}[02]"));
  EXPECT_FALSE(works("unshare --user true"));
}

TEST_P(Isolated, OpensTheDevicesThatItIsGiven) {
  policy_.readable = {};
  EXPECT_FALSE(works("exec 5<>$OTHER/file"));
  EXPECT_FALSE(works("ls /sys/class"));
  policy_.devices = {other_.path() / "file"};
  EXPECT_TRUE(works("exec 5<>$OTHER/file && ls /sys/class && echo name >/proc/$$/task/$$/comm"));
  EXPECT_THAT(unenforced(policy_), ::testing::Contains(HasSubstr("its own memory")));
}

INSTANTIATE_TEST_SUITE_P(All, Confined, ::testing::Values("bubblewrap", "landlock", "none"), testing::mechanism_label);
INSTANTIATE_TEST_SUITE_P(Real, Isolated, ::testing::Values("bubblewrap", "landlock", "landlock_2"),
                         testing::mechanism_label);

}  // namespace
}  // namespace cairn::sandbox
