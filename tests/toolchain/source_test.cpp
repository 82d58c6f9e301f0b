#include <algorithm>
#include <random>

#include "base/text.h"
#include "support/environment.h"
#include "toolchain/launch_rewriter.h"
#include "toolchain/source_scan.h"

namespace cairn::toolchain {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(RewriteLaunches, FindsTheWholeCallee) {
  // Each is what comes before the callee, then the callee.
  const std::vector<std::pair<std::string, std::string>> launches = {
      {"", "k"},
      {"{ ", "k<float>"},
      {"x = 1; ", "a::b::k<T, N>"},
      {"if (a < b) ", "k<std::vector<int>> "},
      {"if (a) ", "::ns::k"},
      {"else ", "::k"},
      {"return ", "k<(N > 2), sizeof(T)>"},
      {"case 1: ", "k<1 << 4>"},
      {"", "Traits<T>::template k<U>"},
      {"while (x) ", "(*pointer)"},
      {"", "table[i + 1]"},
      {"", "this->kernels.add"},
      {"", "PICK(add)"},
      {"#define GO(T) ", "k_##T"},
      {"#define GO \\\n  ", "k"},
      {"char c = '\"'; int n = 1'000; ", "k"},
  };
  for (const auto& [before, callee] : launches) {
    EXPECT_EQ(rewrite_launches(before + callee + "<<<n >> 1, nullptr, s>>>(x, y);"),
              before + "CAIRN_KERNEL(" + callee + ").configure(n >> 1, nullptr, s)(x, y);");
  }
}

TEST(RewriteLaunches, TakesTheBracketsBeforeTheArguments) {
  EXPECT_EQ(rewrite_launches("k<<<size<T>>>>(x);"), "CAIRN_KERNEL(k).configure(size<T>)(x);");
  EXPECT_EQ(rewrite_launches("k<<<\r\n 1 /* >>> */\n>>>\n(x);"), "CAIRN_KERNEL(k).configure(\r\n 1 /* >>> */\n)\n(x);");
}

TEST(RewriteLaunches, LeavesWhatIsNoLaunch) {
  for (const std::string text :
       {"// k<<<1>>>(x);", "// \\\nk<<<1>>>(x);", "/* k<<<1>>>(x); */", R"z(puts("\" k<<<1>>>(x)");)z",
        "R\"a()\" k<<<1>>>(x))a\"", "friend S& operator<<<V<W<T>>>(S&);", "k<<<1, 2; x>>>(y)",
        "<<<<<<< HEAD\n>>>>>>> x"}) {
    EXPECT_EQ(rewrite_launches(text), text);
  }
}

TEST(RewriteLaunches, KeepsLinesAndLosesNothingOnAnyInput) {
  const std::vector<std::string> pieces = {"k", "<<<", ">>>", "<",  ">", "(",  ")",  "::", "\n", " ", "\"",      "'",
                                           ";", "//",  "/*",  "*/", "R", "\\", "##", "[",  "]",  "1", "template"};
  const auto skeleton = [](std::string text) {
    for (const char* added : {"CAIRN_KERNEL", ".configure"}) text = replace_all(text, added, "");
    std::erase_if(text, [](char c) { return std::string_view("<>() ").find(c) != std::string_view::npos; });
    return text;
  };
  std::mt19937 random(7);
  int rewritten = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string source;
    for (std::size_t count = random() % 14; count > 0; --count)
      source += pieces[random() % (trial % 2 ? 10 : pieces.size())];
    const std::string result = rewrite_launches(source);
    rewritten += result != source ? 1 : 0;
    ASSERT_EQ(skeleton(result), skeleton(source)) << source;
  }
  EXPECT_GT(rewritten, 100);
}

TEST(ScanSource, FollowsTheUsersHeaders) {
  const TempDir folder;
  const fs::path& root = folder.path();
  write_file(root / "main.asc", "#include \"a.h\"\n#include <vector>\n// #include \"unused.h\"\n");
  write_file(root / "a.h",
             "#ifndef A\n#define A\n#include <torch/library.h>\n#include <b.h>\n#include \"a.h\"\n#endif\n");
  write_file(root / "unused.h", "");
  write_file(root / "lib/b.h", "void go() { k<<<1>>>(); }");
  const SourceScan scan = scan_source(root / "main.asc", {root / "lib"});
  EXPECT_THAT(scan.files, ElementsAre(root / "main.asc", root / "a.h", root / "lib/b.h"));
  EXPECT_THAT(scan.rewritten, ElementsAre(::testing::Key(root / "lib/b.h")));
  EXPECT_THAT(scan.leading_torch_headers, ElementsAre("torch/library.h"));
}

TEST(ScanSource, PrecompilesNoHeaderThatTheSourceMayChange) {
  const TempDir folder;
  for (const char* text : {"#define AT_X\n#include <ATen/ATen.h>\n", "#if X\n#include <ATen/ATen.h>\n#endif\n"}) {
    write_file(folder.path() / "a.cpp", text);
    const SourceScan scan = scan_source(folder.path() / "a.cpp", {});
    EXPECT_TRUE(scan.uses_torch);
    EXPECT_THAT(scan.leading_torch_headers, IsEmpty());
  }
}

}  // namespace
}  // namespace cairn::toolchain
