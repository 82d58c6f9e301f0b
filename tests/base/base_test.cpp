#include <atomic>
#include <random>

#include "base/digest.h"
#include "base/host_memory.h"
#include "base/json.h"
#include "base/parallel.h"
#include "base/text.h"
#include "support/environment.h"

namespace cairn {
namespace {

using testing::throws_with;

TEST(Files, TextIsTheSameHoweverItWasSaved) {
  const TempDir folder;
  const fs::path path = folder.path() / "a.txt";
  using namespace std::string_literals;
  for (const std::string& saved : {"a\n\xC3\xA9"s, "a\r\n\xC3\xA9"s, "a\r\xC3\xA9"s, "\357\273\277a\n\xC3\xA9"s,
                                   "\377\376a\0\r\0\n\0\xE9\0"s, "\376\377\0a\0\n\0\xE9"s}) {
    write_file(path, saved);
    EXPECT_EQ(read_text_file(path), "a\n\xC3\xA9");
    EXPECT_EQ(read_file(path), saved);
  }
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const TempDir folder;
  const fs::path path = folder.path() / "big";
  EXPECT_THAT([&] { (void)read_file(path); }, throws_with("big: cannot read: No such file"));
  EXPECT_THAT([&] { (void)read_file(folder.path()); }, throws_with("not a regular file"));
  write_file(path, "12345");
  EXPECT_THAT([&] { (void)read_file(path, 4); }, throws_with("big: larger than the limit of 4 B"));
  EXPECT_EQ(read_file(path, 5), "12345");
  EXPECT_THAT([&] { write_file(path / "below", ""); }, throws_with("below: cannot write"));
}

TEST(HostMemory, TheTightestLimitCountsAndCachedFilesAreFree) {
  const TempDir folder;
  const fs::path& root = folder.path();
  write_file(root / "proc/meminfo", "MemTotal:  9000 kB\nMemAvailable:  8 kB\n");
  EXPECT_EQ(available_memory_bytes(root), 8192);

  write_file(root / "proc/self/cgroup", "0::/jobs/mine\n");
  write_file(root / "sys/fs/cgroup/jobs/mine/memory.max", "max\n");
  write_file(root / "sys/fs/cgroup/jobs/memory.max", "5000\n");
  write_file(root / "sys/fs/cgroup/jobs/memory.current", "4000\n");
  write_file(root / "sys/fs/cgroup/jobs/memory.stat", "anon 3700\ninactive_file 100\nactive_file 200\n");
  EXPECT_EQ(available_memory_bytes(root), 1300);

  write_file(root / "sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
  write_file(root / "sys/fs/cgroup/memory/memory.usage_in_bytes", "900\n");
  write_file(root / "sys/fs/cgroup/memory/memory.stat", "active_file 1\ntotal_active_file 50\n");
  EXPECT_EQ(available_memory_bytes(root), 150);
  write_file(root / "sys/fs/cgroup/memory/memory.usage_in_bytes", "2000\n");
  EXPECT_EQ(available_memory_bytes(root), 0);
}

TEST(Text, JoinUndoesSplit) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string text(random() % 8, ' ');
    for (char& c : text) c = "a,"[random() % 2];
    EXPECT_EQ(join(split(text, ','), ","), text);
  }
}

TEST(Text, SuggestsOnlyCloseNames) {
  const std::vector<std::string> names = {"Sigmoid", "SwiGlu", "ForeachNorm"};
  EXPECT_EQ(suggest_name("sigmod", names), "Did you mean Sigmoid?");
  EXPECT_EQ(suggest_name("swi_glu", names), "Did you mean SwiGlu?");
  EXPECT_EQ(suggest_name("norm", names), "Did you mean ForeachNorm?");
  EXPECT_EQ(suggest_name("conv", names), "Choose from: Sigmoid, SwiGlu, ForeachNorm.");
}

TEST(Digest, SeesWherePiecesDivide) { EXPECT_NE(digest_pieces({"ab", "c"}), digest_pieces({"a", "bc"})); }

TEST(Json, IsStrictWhateverItHolds) {
  EXPECT_EQ(dump_json({number_to_json(-INFINITY), number_to_json(NAN), "\xFF"}), "[\"-inf\",\"nan\",\"\xEF\xBF\xBD\"]");
  EXPECT_EQ(number_from_json("-inf"), -INFINITY);
}

TEST(Parallel, VisitsEachIndexOnceAndPassesOnFailures) {
  std::vector<std::atomic<int>> visits(1000);
  parallel_for(visits.size(), [&](std::size_t index) { ++visits[index]; });
  for (const auto& count : visits) EXPECT_EQ(count, 1);
  EXPECT_THAT([] { parallel_for(9, [](std::size_t) { throw InputError("no"); }); }, throws_with("no"));
}

}  // namespace
}  // namespace cairn
