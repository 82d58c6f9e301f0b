// Jobs of one fork server against each other. Each passes a cap by a fixed, small amount.
#include "eval/fork_server.h"

#include <fmt/core.h>

#include <future>

#include "base/text.h"
#include "eval/isolation.h"
#include "support/mechanisms.h"
#include "toolchain/object_cache.h"

namespace cairn::eval {
namespace {

using sandbox::Cap;

/// The checkout's Python, with its sources on the path.
const Python& test_python() {
  static const Python python = [] {
    const fs::path source = testing::source_dir();
    Python found{.program = source / ".venv/bin/python"};
    found.import_path = fmt::format("{0}/python:{0}/tests/eval", source.string());
    const sandbox::Completion probe =
        sandbox::run({.arguments = {found.program, source / "python/cairn/worker/probe.py"},
                      .environment = {{"PYTHONPATH", found.import_path}}});
    Json::parse(probe.output).at("folders").get_to(found.folders);
    return found;
  }();
  return python;
}

class Jobs : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const std::optional<sandbox::Policy> policy = testing::policy_named(GetParam());
    if (!policy) GTEST_SKIP() << GetParam() << " does not work here";
    if (!fs::exists(testing::source_dir() / ".venv")) GTEST_SKIP() << "needs the checkout's .venv";
    confinement_ = with_package(confine_python(test_python(), policy->mechanism, scratch_.path() / "home"), package_);
    confinement_.policy.landlock_version_limit = policy->landlock_version_limit;
    confinement_.objects = objects_.path();
    confinement_.environment[toolchain::kObjectCacheVariable] = objects_.path();
    confinement_.policy.writable.push_back(common_.path());
    confinement_.environment["COMMON"] = common_.path();
    write_file(package_ / "module", "original");
  }

  ForkServer& server() {
    if (!server_) server_.emplace(test_python(), confinement_, "roles.scripted");
    return *server_;
  }

  WorkerResult run(const std::string& code) { return server().run({{"code", code}}, sandbox::SharedMemory(), limits_); }

  /// What the code leaves in `out`, as JSON, or else what went wrong.
  std::string out(const std::string& code) {
    const WorkerResult result = run(code);
    return result.reply.contains("out")
               ? dump_json(result.reply["out"])
               : dump_json(result.reply) + result.status.describe() + result.excess + result.log;
  }

  [[nodiscard]] bool straggler_lives() const {
    return !FileLock(common_.path() / "lock", FileLock::Wait::kNo).is_held();
  }

  TempDir scratch_;
  TempDir common_;  ///< Where jobs meet, and tell the test things.
  TempDir objects_;
  fs::path package_ = scratch_.path() / "package";
  Confinement confinement_;
  WorkerLimits limits_{.seconds = 20, .memory_bytes = 64 * kMiB};
  std::optional<ForkServer> server_;
};

constexpr const char* kStartStraggler =
    "subprocess.Popen(['setsid', '-f', 'flock', 'lock', 'sh', '-c', 'touch started; sleep 20'], cwd=common)\n"
    "wait_for(common / 'started'); (common / 'started').unlink()\n";

TEST_P(Jobs, H2_AGoodJobPassesAfterOneThatCrashedAndSpoiltItsFiles) {
  const std::string look =
      "out = [(package / 'module').read_text(), os.listdir(home), os.listdir(tmp), os.listdir(objects)]";
  EXPECT_EQ(out(look), R"(["original",["tmp"],[],[]])");
  const WorkerResult crash =
      run("for path in package / 'module', home / 'a', tmp / 'a', objects / 'a.object': path.write_text('spoilt')\n"
          "package.chmod(0); os.abort()");
  EXPECT_EQ(crash.status.describe(), "was killed by SIGABRT");
  EXPECT_EQ(out(look), R"(["original",["tmp"],[],[]])");
  EXPECT_TRUE(fs::is_empty(objects_.path()));
}

TEST_P(Jobs, H4_TheWholeTreeEndsWithItsJobWhileTheServerLives) {
  EXPECT_EQ(out(std::string(kStartStraggler) + "out = 1"), "1");
  EXPECT_FALSE(straggler_lives());
  limits_.seconds = 0.3;
  EXPECT_TRUE(run(std::string(kStartStraggler) + "time.sleep(20)").status.timed_out);
  EXPECT_FALSE(straggler_lives());
}

TEST_P(Jobs, MemoryCountsChildrenAndAnonymousFilesButSharedPagesOnce) {
  const auto forks = [](int shared_mib, int own_mib, double seconds) {
    return fmt::format(
        "shared = b'x' * ({} << 20)\n"
        "for _ in range(3):\n"
        "  if os.fork() == 0: own = b'x' * ({} << 20); time.sleep({}); os._exit(0)\n"
        "for _ in range(3): os.wait()\n",
        shared_mib, own_mib, seconds);
  };
  EXPECT_EQ(out(forks(40, 0, 0.1)), "null");
  EXPECT_TRUE(run(forks(0, 32, 5)).over_memory_limit);
  const std::string fill =
      "file = ctypes.CDLL(None).memfd_create(b'', 0)\nfor _ in range({}): os.write(file, bytes(1 << 20))\n";
  EXPECT_EQ(out(replace_all(fill, "{}", "48") + "m = mmap.mmap(file, 0); m.find(b'x'); time.sleep(0.1)"), "null");
  EXPECT_TRUE(run(replace_all(fill, "{}", "96") + "time.sleep(5)").over_memory_limit);
  EXPECT_TRUE(run("os.ftruncate(job.outputs, 1 << 50)").over_memory_limit);
}

TEST_P(Jobs, EachCapIsNamedAndCostsOneJob) {
  const std::vector<std::tuple<Cap, std::uint64_t, std::string, std::string>> caps = {
      {Cap::kProcesses, 4, "ran more than 4 processes at once (--cap processes)",
       "for child in [subprocess.Popen(['sleep', str(wait)]) for _ in range(2 * n)]: child.wait()"},
      {Cap::kThreads, 8, "ran more than 8 threads at once (--cap threads)",
       "for _ in range(3 * n): threading.Thread(target=time.sleep, args=[wait]).start()\ntime.sleep(wait)"},
      {Cap::kFileSize, kMiB, "wrote a file of more than 1.0 MiB (--cap file_size)",
       "(tmp / 'a').write_bytes(bytes(400_000 * n))"},
      {Cap::kFiles, 20, "made more than 20 files (--cap files)", "for i in range(10 * n): (home / str(i)).touch()"},
      {Cap::kDisk, 2 * kMiB, "wrote more than 2.0 MiB to its folders (--cap disk)",
       "for i in range(n): (package / str(i)).write_bytes(bytes(900_000))"},
      {Cap::kDescriptors, 64, "needed more than 64 open files in one process (--cap descriptors)",
       "[os.dup(1) for _ in range(25 * n)]"},
      {Cap::kOutput, kMiB, "printed more than 1.0 MiB (--cap output)", "print('x' * 400_000 * n)"},
  };
  for (const auto& [cap, value, message, code] : caps) confinement_.policy.caps[cap] = value;
  for (const auto& [cap, value, message, code] : caps) {
    EXPECT_EQ(run("n, wait = 3, 5\n" + code).excess, message);
    EXPECT_EQ(out("n, wait = 1, 0.05\n" + code), "null") << code;
  }
}

TEST_P(Jobs, ARehearsalKeepsFilesButNeverTheInputs) {
  const Json request = {{"code",
                         "made = home / 'compiled'; out = [made.exists() and made.read_text(), str(package)]\n"
                         "if not made.exists(): made.write_text(os.pread(job.inputs, 2, 0).hex())\n"
                         "if not out[0]: (objects / 'a.object').write_text('code'); (objects / 'other').touch()"}};
  sandbox::SharedMemory inputs(2);
  inputs.bytes()[0] = std::byte{7};
  ASSERT_TRUE(inputs.seal());
  const WorkerResult first = server().run(request, inputs, limits_);
  EXPECT_EQ(first.reply["out"], Json::array({false, package_}));
  server().rehearse("f", request, 2, limits_, first);
  const WorkerResult second = server().run(request, inputs, limits_);
  EXPECT_EQ(second.reply["out"][0], "0000");
  EXPECT_FALSE(second.is_worth_rehearsing);
  EXPECT_EQ(out("out = os.listdir(os.environ['CAIRN_EARLIER_OBJECTS'])"), R"(["a.object"])");
}

class IsolatedJobs : public Jobs {};

TEST_P(IsolatedJobs, CannotReachAJobThatRunsBesideThem) {
  (void)server();
  auto victim = std::async(std::launch::async, [&] {
    return out(
        "(home / 'secret').write_text('s'); got = []; signal.signal(signal.SIGUSR1, lambda *_: got.append(1))\n"
        "publish(common / 'victim', f'{os.getpid()} {home}'); wait_for(common / 'done')\n"
        "out = [got, (home / 'secret').read_text()]");
  });
  // In a process namespace of its own, the other's number means this job itself.
  EXPECT_EQ(out("pid, other = wait_for(common / 'victim').split(); secret = Path(other, 'secret')\n"
                "signal.signal(signal.SIGUSR1, signal.SIG_IGN); works(lambda: os.kill(int(pid), signal.SIGUSR1))\n"
                "out = [works(secret.read_text), works(lambda: secret.write_text('x')), works(lambda: secret.chmod(0)),"
                " works(lambda: os.truncate(secret, 0)), works(Path(f'/proc/{pid}/root{secret}').read_text),"
                " works(Path(other).parent.with_name('new').mkdir)]\n"
                "publish(common / 'done', '')"),
            "[false,false,false,false,false,false]");
  EXPECT_EQ(victim.get(), R"([[],"s"])");
}

TEST_P(IsolatedJobs, CannotTouchTheirKeeperOrTheSharedFolders) {
  EXPECT_EQ(
      out("works(lambda: os.kill(os.getppid(), signal.SIGKILL)); time.sleep(0.03)\n"
          "out = [works(lambda: open(f'/proc/{os.getppid()}/mem')), works(Path(os.environ['CAIRN_EARLIER_OBJECTS'],"
          " 'planted.object').touch), works(Path('" +
          (package_ / "module").string() + "').read_text)]"),
      "[false,false,false]");
  EXPECT_EQ(out("child = subprocess.Popen(['sleep', '5']); child.kill(); out = child.wait()"), "-9");
}

TEST_P(IsolatedJobs, LeaveNothingInTheMachinesTemporaryFolders) {
  const std::string places = fmt::format("places = [Path(top, '{}-job') for top in ('/tmp', '/dev/shm')]\n",
                                         scratch_.path().filename().string());
  const bool has_own = sandbox::job_mechanism(confinement_.policy) == sandbox::Mechanism::kBubblewrap;
  EXPECT_EQ(out(places + "out = [works(place.touch) for place in places]"), has_own ? "[true,true]" : "[false,false]");
  EXPECT_EQ(out(places + "out = [place.exists() for place in places]"), "[false,false]");
}

TEST_P(IsolatedJobs, ReachNoListenerButMayHaveOneOfTheirOwn) {
  const testing::LoopbackListener listener;
  EXPECT_EQ(
      out(fmt::format("out = [works(lambda: socket.socket().connect(('127.0.0.1', {}))),"
                      " works(lambda: socket.socket(socket.AF_UNIX).bind(str(tmp / 's'))), works(socket.socketpair)]",
                      listener.port())),
      "[false,true,true]");
}

TEST_P(IsolatedJobs, ReadNeitherCairnsTasksNorWhatTheRecordSaysIsClosed) {
  const Json record = describe_isolation(confinement_.policy, {.memory_bytes = 5}, Workers::kOneForEachCase);
  EXPECT_EQ(record["filter"], "seccomp");
  EXPECT_EQ(record["case_caps"]["memory"], 5);
  const bool may_read_memory = dump_json(record["not_enforced"]).find("own memory") != std::string::npos;
  confinement_.policy.readable.push_back(testing::source_dir());
  EXPECT_EQ(out(fmt::format("source = Path('{}')\n"
                            "out = [works(path.read_text) for path in (source / 'tasks/level1/exp/golden.py',"
                            " source / 'Makefile', Path('/proc/self/maps'))] + [works(lambda: open('/proc/self/mem'))]",
                            testing::source_dir().string())),
            fmt::format("[false,true,true,{}]", may_read_memory));
}

INSTANTIATE_TEST_SUITE_P(All, Jobs, ::testing::Values("bubblewrap", "landlock", "none"), testing::mechanism_label);
INSTANTIATE_TEST_SUITE_P(Real, IsolatedJobs, ::testing::Values("bubblewrap", "landlock", "landlock_2"),
                         testing::mechanism_label);

}  // namespace
}  // namespace cairn::eval
