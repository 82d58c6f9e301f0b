// What the driver reads from a source before it decides on the builds, and the list of the headers' declarations.
#include <algorithm>
#include <random>

#include "base/text.h"
#include "support/environment.h"
#include "toolchain/conditionals.h"
#include "toolchain/header_choice.h"
#include "toolchain/ir_editing.h"
#include "toolchain/kernel_rewriter.h"
#include "toolchain/kernels.h"
#include "toolchain/launchers.h"

namespace cairn::toolchain {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;

TEST(HostBranches, AreThoseThatTheHostMayTakeOutsideDeviceFunctions) {
  EXPECT_THAT(find_host_branches("int a;\n#if __NPU_ARCH__ == 2201\nint b;\n#else\nint c;\n#endif\n"),
              ElementsAre(FieldsAre(2, 6)));
  EXPECT_THAT(find_host_branches("#ifndef __CCE_AICORE__\r\nvoid tile();\r\n#endif"), ElementsAre(FieldsAre(1, 3)));
  for (const char* source :
       {"#if __NPU_ARCH__ == 2201\n#elif __NPU_ARCH__ == 3510\n#endif",
        "__aicore__ void f() { if (a) {}\n#ifdef __DAV_VEC__\n#else\n#endif\n}",
        "#if __NPU_ARCH__ == 2201\n#else\n__aicore__ void f();\n#endif", "#ifdef __DAV_VEC__\n#else\n#error\n#endif",
        "#ifndef OTHER\n#else\n#endif", "#ifndef __NPU_ARCH__\nint main() {}\n#endif"}) {
    EXPECT_THAT(find_host_branches(source), IsEmpty()) << source;
  }
}

TEST(HostBranches, OneOfOnlyHostCodeIsShownToEveryBuild) {
  EXPECT_EQ(reveal_host_code("#ifndef __NPU_ARCH__\nvoid f() { k<<<1>>>(); }\n#endif"),
            "#ifndef NONPU_ARCH__\nvoid f() { k<<<1>>>(); }\n#endif");
  const std::string with_kernel = "#ifndef __NPU_ARCH__\n__global__ void k();\nint main() {}\n#endif";
  EXPECT_EQ(reveal_host_code(with_kernel), with_kernel);
}

TEST(Workspaces, TheMarkedParameterWinsOverThePosition) {
  const std::string head =
      "__global__ __mix__(1, 2) void k(Pair<int, int> a, GM_ADDR __kfc_workspace__ w, GM_ADDR t = f(1, 2)) {";
  EXPECT_EQ(rewrite_workspaces(head + "}", 1), head + " CAIRN_ENTER_WORKSPACE(w);}");
  EXPECT_EQ(rewrite_workspaces("__global__ void k(A a, B b) {}", 2),
            "__global__ void k(A a, B b) { CAIRN_ENTER_WORKSPACE(a);}");
  for (const char* same : {"__global__ void k(A a, B b); void f() {}", "__global__ void k(A a) {}"}) {
    EXPECT_EQ(rewrite_workspaces(same, 2), same);
  }
}

TEST(BracketQualifiers, AreToldFromIndices) {
  EXPECT_EQ(rewrite_bracket_qualifiers("#define BOTH inline [host, aicore]\nint x = a[aicore];"),
            "#define BOTH inline  CAIRN_DEVICE_FUNCTION \nint x = a[aicore];");
}

TEST(BracketQualifiers, IncludeTheAttributeOfABlocksVariable) {
  EXPECT_EQ(rewrite_bracket_qualifiers("[[block_local]] int n = a[b[block_local]];"),
            " CAIRN_BLOCK_LOCAL  int n = a[b[block_local]];");
}

TEST(Launchers, PassPointersAndStructsAsAddresses) {
  const std::vector<KernelLauncher> found = find_launchers(R"(
    typedef unsigned int u32; using Count = u32; struct Tiling { int n; }; enum class Mode : char { kA };
    namespace a { namespace b { __attribute__((annotate("cairn.kernel"))) void k(const char* x, const Count n, n::Tiling t, Mode, long long) { {} } } }
    __attribute__((annotate("cairn.kernel"))) void declared();
    template <class T> __attribute__((annotate("cairn.kernel"))) void generic(T) {}
    extern "C" { __attribute__((annotate("cairn.kernel"))) void none(void) {} })");
  EXPECT_THAT(
      found,
      ElementsAre(FieldsAre("k", "::a::b::", ElementsAre("void*", "unsigned int", "void*", "int64_t", "long long")),
                  FieldsAre("none", "::", IsEmpty())));
}

constexpr std::string_view kPreprocessed = R"(# 1 "/x/sdk/include/kernel_operator.h" 1
# 1 "/usr/include/other.h" 1
int foreign;
# 1 "/x/sdk/include/kernel_operator.h" 2
# 1 "/x/sdk/include/one.h" 1
#define KEPT(x) x
#define DROPPED
#undef DROPPED
namespace A { enum class E : int { kOne = f(1, 2), kTwo };
template <class T, bool = (1 > 2)> std::enable_if_t<g<T>(), T> Call(T a = {}) { int local; }
class C : public Base<int> { int hidden; public: C() : hidden{1}, more(2) {} int Get() const; bool operator<(C); }; }
# 1 "/x/sdk/include/kernel_operator.h" 2
# 1 "/x/sdk/include/two.h" 1
__attribute__((unavailable("no"))) void Lacking(); using A::Call, A::C;
# 1 "/x/sdk/include/kernel_operator.h" 2
# 1 "/x/sdk/include/three.h" 1
inline int A::C::Get() const { return 1; }
)";

TEST(Declarations, AreListedWithTheirHeadersAndScopes) {
  std::vector<std::string> lines;
  for (const Declaration& one : parse_declarations(format_declarations(find_declarations(kPreprocessed)))) {
    lines.push_back(one.header + " " + static_cast<char>(one.kind) + " " + one.scope + " " + one.name);
  }
  EXPECT_THAT(lines,
              ::testing::UnorderedElementsAre("one.h d  KEPT", "one.h n A E", "one.h m A::E kOne", "one.h m A::E kTwo",
                                              "one.h n A Call", "one.h n A C", "one.h b A::C Base", "one.h m A::C Get",
                                              "two.h u  Lacking", "two.h n  Call", "two.h n  C", "three.h x  ("));
}

TEST(Declarations, ChooseTheHeadersOfTheNamesAndThoseThatExtendOthers) {
  const std::vector<Declaration> declarations = find_declarations(kPreprocessed);
  EXPECT_EQ(choose_headers(declarations, {"Lacking", "Get", "local"}), "#include <three.h>\n#include <two.h>\n");
}

TEST(SourceReaders, AcceptAnyWordsAndKeepEveryLine) {
  const std::vector<std::string> words = split(
      "__global__ __kfc_workspace__ ( ) { } < > , = ; [ ] aicore block_local host \n \n#if \n#ifndef \n#else \n#endif "
      "__NPU_ARCH__ "
      "__NPU_HOST__ main k \"cairn.kernel\" namespace typedef using struct enum template public : operator",
      ' ');
  std::mt19937 random(6);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string source;
    for (std::size_t left = random() % 30; left > 0; --left)
      source += words[random() % words.size()] + (random() % 2 == 0 ? " " : "");
    const std::string rewritten = rewrite_bracket_qualifiers(rewrite_workspaces(reveal_host_code(source), trial % 3));
    ASSERT_EQ(std::ranges::count(rewritten, '\n'), std::ranges::count(source, '\n')) << source;
    for (const LineRange& range : find_host_branches(source)) ASSERT_LT(range.first, range.last) << source;
    for (const KernelLauncher& launcher : find_launchers(source))
      ASSERT_THAT(source, ::testing::HasSubstr(launcher.name));
    for (const Declaration& one : find_declarations("# 1 \"/sdk/include/a.h\"\n" + source)) {
      ASSERT_THAT(source, ::testing::HasSubstr(one.name));
    }
  }
}

TEST(CoreTypes, FollowTheWorkThatEachBuildHas) {
  const KernelCalls copies{.copies = {{"k.asc", 1}}};
  const KernelCalls computes{.needs_vector_unit = true, .needs_cube_unit = true, .copies = copies.copies};
  const KernelCalls multiplies{.needs_cube_unit = true, .copies = copies.copies};
  EXPECT_EQ(infer_core_type(copies, copies), CairnCoreType::kVector);
  EXPECT_EQ(infer_core_type(multiplies, multiplies), CairnCoreType::kCube);
  EXPECT_EQ(infer_core_type(computes, computes), CairnCoreType::kMixedOneToTwo);
  EXPECT_EQ(infer_core_type({.copies = {{"k.asc", 2}}}, multiplies), CairnCoreType::kMixedOneToTwo);
}

TEST(IrEditing, ALocalDefinitionLosesItsGroupAndVisibility) {
  EXPECT_EQ(ir::made_local("define linkonce_odr hidden void @f(i8 %0) #1 comdat($g) align 2 "),
            "define internal void @f(i8 %0) #1 align 2 ");
  EXPECT_EQ(ir::made_local(" = weak_odr constant [1 x i8] c\" \", comdat, align 1\n"),
            " = internal constant [1 x i8] c\" \", align 1\n");
  EXPECT_EQ(ir::made_local(" = linkonce_odr global i8 0, comdat\n"), " = internal global i8 0\n");
}

}  // namespace
}  // namespace cairn::toolchain
