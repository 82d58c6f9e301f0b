#include <random>

#include "base/text.h"
#include "support/environment.h"
#include "toolchain/dependency_file.h"
#include "toolchain/diagnostics.h"
#include "toolchain/invocation.h"
#include "toolchain/object_cache.h"
#include "toolchain/toolkit.h"

namespace cairn::toolchain {
namespace {

using ::testing::ElementsAre;
using testing::throws_with;

Invocation parse(std::string_view line) { return parse_invocation(split_words(line)); }

TEST(Invocation, SortsACompileCommand) {
  const Invocation call = parse(
      "-I /inc -D A=1 -O3 --npu-arch=dav-2201 -xasc --cce-auto-sync -mllvm -cce-x -MD -MT t -MF k.d -o k.o -c k.cpp");
  EXPECT_EQ(call.goal, Invocation::Goal::kCompile);
  EXPECT_THAT(call.compile_flags, ElementsAre("-I/inc", "-DA=1", "-O3"));
  EXPECT_EQ(call.sources.at(0).language, Language::kAscendC);
  EXPECT_EQ(call.output, "k.o");
  EXPECT_EQ(call.dependency_file, "k.d");
}

TEST(Invocation, KeepsTheOrderOfALink) {
  const Invocation call = parse("-shared a.o k.asc -L /lib -lx host.cpp libz.so.1 -Wl,-z,now");
  EXPECT_THAT(call.link_arguments,
              ElementsAre("-shared", "a.o", "k.asc", "-L", "/lib", "-lx", "host.cpp", "libz.so.1", "-Wl,-z,now"));
  EXPECT_THAT(call.link_inputs, ElementsAre("a.o", "libz.so.1"));
  EXPECT_EQ(call.sources.at(0).language, Language::kAscendC);
  EXPECT_EQ(call.sources.at(1).language, Language::kCpp);
  EXPECT_EQ(call.sources.at(1).link_position, 6);
  EXPECT_EQ(parse("k.cpp -x cce --cce-aicore-arch=dav-c220").sources.at(0).language, Language::kAscendC);
}

TEST(Invocation, SeesLibrariesHoweverTheyAreNamed) {
  const TempDir folder;
  const std::string at = folder.path();
  for (const char* name : {"liba.a", "libb.so", "c.a", "d.a", "libunused.a"}) write_file(folder.path() / name, "");
  EXPECT_THAT(linked_files(parse("-L " + at + " -la -Wl,-l,b,--whole-archive," + at + "/c.a -l:d.a -lm")),
              ::testing::UnorderedElementsAre(at + "/liba.a", at + "/libb.so", at + "/c.a", at + "/d.a"));
}

TEST(Invocation, RefusesOtherChipsAndMissingValues) {
  EXPECT_THAT([] { parse("--npu-arch=dav-3510 k.asc"); }, throws_with<NotSupportedError>("architecture dav-3510"));
  EXPECT_THAT([] { parse("--enable-simt k.asc"); }, throws_with<NotSupportedError>("SIMT"));
  EXPECT_THAT([] { parse("k.asc -o"); }, throws_with("-o needs a value"));
}

std::vector<std::string> random_names(std::mt19937& random, std::string_view alphabet) {
  std::vector<std::string> names(1 + random() % 4);
  for (std::string& name : names) {
    name.resize(1 + random() % 6);
    for (char& c : name) c = alphabet[random() % alphabet.size()];
  }
  return names;
}

TEST(SplitWords, UndoesQuoting) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::vector<std::string> words = random_names(random, "a \"'\\\n");
    std::string line;
    for (const std::string& word : words)
      line += '"' + replace_all(replace_all(word, "\\", "\\\\"), "\"", "\\\"") + "\" ";
    ASSERT_EQ(split_words(line), words) << line;
  }
}

TEST(DependencyFile, ReadsWhatClangWritesAndWhatItWroteItself) {
  EXPECT_THAT(parse_dependency_file("object: a.cpp \\\n  /my\\ files/b$$.h c\\#.h\n"),
              ElementsAre("a.cpp", "/my files/b$.h", "c#.h"));
  std::mt19937 random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::vector<std::string> names = random_names(random, "ab $#:");
    const std::vector<fs::path> files(names.begin(), names.end());
    ASSERT_EQ(parse_dependency_file(format_dependency_file("object", files)), files);
  }
}

TEST(Diagnostics, AnErrorInAHeaderMovesToTheUsersCall) {
  const std::string header = toolkit_folder() / "include/vector.h";
  const std::vector<CompileError> errors =
      find_errors(header + ":9:3: \x1B[0;1;31merror: \x1B[0mAdd takes half\n" + header + ":20:1: note: in here\n" +
                  "my dir/k.cpp:31:14: note: requested here\nk.cpp:50:2: note: and here\nk.cpp:60:1: warning: hm\n"
                  "k.cpp:70:5: error: oops\nk.cpp:70:5: error: oops\nld.lld: error: undefined symbol: f\n");
  ASSERT_EQ(errors.size(), 3);
  EXPECT_EQ(errors[0].format(), "my dir/k.cpp:31:14: error: Add takes half");
  EXPECT_EQ(errors[1].format(), "k.cpp:70:5: error: oops");
  EXPECT_EQ(errors[2].format(), "error: undefined symbol: f");
}

TEST(Diagnostics, TheStandardLibraryIsNotTheUsersWhereverEitherLies) {
  const std::vector<CompileError> errors = find_errors(
      "/opt/conda/include/c++/13/array:9:3: error: too long\n/usr/include/a.h:2:1: note: in here\n"
      "/usr/src/app/k.cpp:31:14: note: requested here\n");
  EXPECT_EQ(errors.at(0).format(), "/usr/src/app/k.cpp:31:14: error: too long");
}

TEST(Diagnostics, AClashThatAQualifierWouldSettleIsNotTheUsersFault) {
  const auto lacking = [](const std::string& earlier) {
    return find_errors(
               "k.asc:2:6: error: redefinition of 'f'\n  2 | void f(__gm__ int* p) {}\n    | ^\n"
               "k.asc:1:6: note: previous definition is here\n  1 | " +
               earlier + "\n")
        .at(0)
        .message;
  };
  EXPECT_EQ(lacking("void f(__ubuf__ int* p) {}"),
            "redefinition of 'f'; not supported by Cairn: overloads that differ only in a qualifier");
  EXPECT_EQ(lacking("void f(__gm__ int* q) {}"), "redefinition of 'f'");
}

TEST(Diagnostics, AcceptsAnyBytes) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string line = join(random_names(random, "k:19\x1B[m \xFF"), ": error: ");
    ASSERT_LE(find_errors(line).size(), 1) << line;
  }
  EXPECT_EQ(find_errors("k.cpp:1:1: error: " + std::string(1'000'000, 'x')).size(), 1);
}

TEST(ObjectCache, TrimmingDropsTheOldestAndSparesThoseInUse) {
  const TempDir cache;
  const auto add = [&](const char* name, int hours_ago) {
    write_file(cache.path() / name, "12345");
    fs::last_write_time(cache.path() / name, fs::file_time_type::clock::now() - std::chrono::hours(hours_ago));
  };
  add("oldest", 9);
  add("old", 5);
  add("new", 0);
  trim_cache(cache.path(), 10);
  EXPECT_FALSE(fs::exists(cache.path() / "oldest"));
  EXPECT_TRUE(fs::exists(cache.path() / "old"));
  trim_cache(cache.path(), 0);
  EXPECT_FALSE(fs::exists(cache.path() / "old"));
  EXPECT_TRUE(fs::exists(cache.path() / "new"));
}

}  // namespace
}  // namespace cairn::toolchain
