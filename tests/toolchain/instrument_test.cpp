#include "toolchain/instrument.h"

#include <fmt/core.h>

#include <random>
#include <regex>

#include "base/text.h"
#include "support/environment.h"
#include "toolchain/count_casts.h"
#include "toolchain/invocation.h"

namespace cairn::toolchain {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::throws_with;

// !1 to !3 are lines of the user's. !4 is in a copy, !5 in GetValue and !6 in sqrt, each inlined at line 12.
constexpr std::string_view kSurroundings = R"(
@table = private constant [4 x i32] zeroinitializer
@counter = global i32 0
declare ptr @_ZN5cairn3sdk14global_elementEv(i32, i8)
declare i32 @_ZN5cairn3sdk5printEPKcz(ptr, ...)
declare float @expf(float)
declare void @elsewhere() #0
attributes #0 = { hot noinline "target-cpu"="x86-64" }
!1 = !DILocation(line: 11, column: 3, scope: !10)
!2 = !DILocation(line: 12, column: 3, scope: !14)
!3 = distinct !DILocation(line: 0, scope: !10)
!4 = !DILocation(line: 90, scope: !11, inlinedAt: !2)
!5 = !DILocation(line: 91, scope: !12, inlinedAt: !2)
!6 = !DILocation(line: 92, scope: !13, inlinedAt: !2)
!10 = distinct !DISubprogram(name: "kernel<a, line: 7>", file: !20, line: 10)
!11 = distinct !DISubprogram(name: "DataCopy<float>", file: !21, line: 1)
!12 = distinct !DISubprogram(name: "GetValue", file: !21, line: 1)
!13 = distinct !DISubprogram(name: "sqrt<void>", file: !22, line: 1)
!14 = distinct !DILexicalBlock(scope: !10, file: !20, line: 11)
!20 = !DIFile(filename: "/root/k.asc", directory: "")
!21 = !DIFile(filename: "/sdk/cairn/ascendc/tensor.h", directory: "")
!22 = !DIFile(filename: "/sdk/cairn/builtins.h", directory: "")
)";

const SourceNames kNames = {"/sdk/", {"/r=wrong", "/root/="}};

std::string kernel_with(std::string_view body, std::string_view more = "") {
  return fmt::format(
      "define void @k(ptr %p, ptr byval(i64) %copy, i32 %n, float %f) #0 !dbg !10 {{\n{}  ret void\n}}\n{}{}", body,
      more, kSurroundings);
}

/// Each added call as "HOOK LINE FIELDS", and the pointer if it has one.
std::vector<std::string> hooks_in(const std::string& text) {
  const std::string instrumented = instrument(text, kNames);
  const ir::Module module(instrumented);
  std::vector<std::string> hooks;
  for (const std::string& line : split(instrumented, '\n')) {
    if (!line.starts_with("  call void @cairn")) continue;
    const auto call = ir::Instruction::parse(line);
    const std::string_view record =
        ir::split_outside_brackets(module.variable(call.operand(0).value)->definition, ' ').back();
    const ir::Views fields = ir::split_outside_brackets(record.substr(1, record.size() - 2), ',');
    EXPECT_THAT(module.variable(ir::Operand::parse(fields[0]).value)->definition, HasSubstr(R"(c"k.asc\00")"));
    std::string hook(call.callee.substr(std::string_view("@cairn").size()));
    for (std::size_t at = 1; at < fields.size(); ++at) hook += fmt::format(" {}", ir::Operand::parse(fields[at]).value);
    hooks.push_back(call.operands.size() > 1 ? fmt::format("{} {}", hook, call.operand(1).value) : hook);
  }
  return hooks;
}

TEST(Instrument, CountsTheUsersOperationsByClassUpToEachCall) {
  EXPECT_THAT(
      hooks_in(kernel_with(R"(  %a = add nsw i32 %n, 1, !dbg !1
  %b = udiv i32 %a, %n, !dbg !1
  %c = fmul <4 x float> %v, %v, !dbg !1
  %api = mul i32 %a, 3, !dbg !4
  %d = tail call float @expf(float %f), !dbg !1
  %e = call float @llvm.sqrt.f32(float %f), !dbg !6
  call void @elsewhere(), !dbg !2
)")),
      ElementsAre("ScalarWork 11 1 4 1 0 1", "CallOut 11 @expf", "ScalarWork 12 0 0 1 1 0", "CallOut 12 @elsewhere"));
}

TEST(Instrument, W11_ReportsEachCallThatMayLeaveDeviceCode) {
  std::vector<std::string> hooks = hooks_in(kernel_with(R"(  call void %p(), !dbg !1
  call void asm sideeffect "nop", ""(), !dbg !1
  call void asm sideeffect "", "r,~{memory}"(ptr %p), !dbg !1
  call void @k(), !dbg !1
  %a = call i32 (ptr, ...) @_ZN5cairn3sdk5printEPKcz(ptr @table), !dbg !1
)"));
  std::erase_if(hooks, [](const std::string& hook) { return hook.starts_with("ScalarWork"); });
  EXPECT_THAT(hooks, ElementsAre("CallOut 11 %p", "CallOut 11 null"));
}

TEST(Instrument, W2_ReportsTheReadsOfALongTable) {
  const std::string table = fmt::format("@long = constant [2000 x i8] c\"{}\"\n", std::string(2000, 'a'));
  EXPECT_THAT(
      hooks_in(kernel_with("  %a = load i32, ptr @long, !dbg !1\n  %b = load i32, ptr @table, !dbg !1\n", table)),
      ElementsAre("PointerAccess 11 0 1 0 @long"));
}

TEST(Instrument, EvenAnEmptyLoopReports) {
  EXPECT_THAT(hooks_in(kernel_with("  br label %1\n\n1:     ; preds = %1\n  br label %1, !dbg !1\n2:\n")),
              ElementsAre("ScalarWork 11 0 0 0 1 0"));
}

TEST(Instrument, ReportsAccessesButThoseThatAreSureToBeSafe) {
  EXPECT_THAT(hooks_in(kernel_with(R"(  %local = alloca [4 x i32]
  %inner = getelementptr inbounds i8, ptr %local, i64 4
  %safe = phi ptr [ %inner, %0 ], [ %copy, %1 ], [ %safe, %2 ], [ getelementptr inbounds (i8, ptr @table, i64 4), %3 ]
  %either = phi ptr [ %inner, %0 ], [ %p, %1 ]
  %checked = call ptr @_ZN5cairn3sdk14global_elementEv(i32 4, i8 zeroext 1), !dbg !5
  %reference = call ptr @_ZN5cairn3sdk14global_elementEv(i32 4, i8 zeroext 2), !dbg !4
  store i32 1, ptr %safe, !dbg !1
  store i32 1, ptr %checked, !dbg !3
  %a = load i32, ptr %p, !dbg !5
  %b = load volatile i32, ptr %either, align 4, !dbg !1, !tbaa !9
  store float %f, ptr %reference, !dbg !2
  %c = load atomic i32, ptr @counter seq_cst, align 4, !dbg !4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %local, ptr noundef nonnull align 4 dereferenceable(8) %p, i64 8, i1 false), !dbg !1
)")),
              ElementsAre("PointerAccess 11 0 1 1 %either", "PointerAccess 12 1 0 0 %reference",
                          "PointerAccess 12 0 1 0 @counter", "PointerAccess 11 0 0 0 %p"));
}

TEST(Instrument, ACallOfMemmoveReadsAndWrites) {
  EXPECT_THAT(hooks_in(kernel_with("  %a = call ptr @memmove(ptr %p, ptr %q, i64 %bytes), !dbg !1\n")),
              ElementsAre("ScalarWork 11 0 0 0 0 1", "PointerAccess 11 0 0 0 %q", "PointerAccess 11 1 0 0 %p"));
}

TEST(Instrument, AMovedAccessTakesTheLineOfItsUse) {
  EXPECT_THAT(hooks_in(kernel_with("  %a = load i32, ptr %p\n  %b = zext i32 %a to i64, !dbg !2\n")),
              ElementsAre("PointerAccess 12 0 1 0 %p"));
}

TEST(Instrument, TheTruncationCheckIsRenamedAndIsNoWork) {
  const std::string body = R"(  %fits = icmp ult i32 %n, 256, !dbg !1
  br i1 %fits, label %2, label %1, !dbg !1
1:
  %wide = zext i32 %n to i64, !dbg !1
  call void @__ubsan_handle_implicit_conversion(ptr nonnull @check, i64 %wide, i64 0) #9, !dbg !1
  br label %2
2:
)";
  EXPECT_THAT(hooks_in(kernel_with(body)), ElementsAre("Narrowed 11 @check"));
  const std::string host = instrument(replace_all(kernel_with(body), ") #0 !dbg", ") !dbg"), kNames);
  EXPECT_EQ(host.find("call "), std::string::npos);
}

TEST(Instrument, FollowsKernelsAndLeavesTheHost) {
  const auto function = [](std::string_view name, std::string_view call) {
    return fmt::format("define void @{}() !dbg !10 {{\n  {}, !dbg !1\n  ret void\n}}\n", name, call);
  };
  const std::string text =
      kernel_with("  %target = load ptr, ptr @\"v table\"\n",
                  "@\"v table\" = constant [1 x ptr] [ptr @virtual]\n" + function("virtual", "call void @helper()") +
                      function("helper", "call void @helper()") + function("thunk", "call void @k()") +
                      function("prints", "%r = call i32 (ptr, ...) @_ZN5cairn3sdk5printEPKcz(ptr @table)") +
                      function("unmarked", "%r = call ptr @_ZN5cairn3sdk14global_elementEv(i32 4, i8 0)"));
  const ir::Module module(text);
  std::vector<std::string_view> names;
  for (const ir::Function* found : find_device_functions(module)) names.push_back(found->name);
  EXPECT_THAT(names, ::testing::UnorderedElementsAre("@k", "@virtual", "@helper", "@unmarked"));
}

TEST(Instrument, WhatItCannotReadIsCairnsFailure) {
  EXPECT_THAT([] { return instrument(kernel_with("  %a = frobnicate i32 %n\n"), kNames); },
              throws_with<InternalError>("where an instruction is unknown: %a = frobnicate i32 %n"));
  EXPECT_THAT([] { return instrument(kernel_with("  %a = add i32 %n, 1, !dbg !77\n"), kNames); },
              throws_with<InternalError>("where a node is missing: !77"));
}

std::string random_bytes(std::mt19937& random) {
  constexpr std::string_view kTroublesome(
      "\"\\,()[]{}<>@%!;: \n\0\xff"
      "a5",
      22);
  std::string bytes;
  for (std::size_t count = random() % 8; count > 0; --count) bytes += kTroublesome[random() % kTroublesome.size()];
  return bytes;
}

TEST(IrReader, NamesAndStringsMayHoldAnyBytes) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string bytes = random_bytes(random);
    ASSERT_EQ(ir::unquote(ir::quote(bytes)), bytes);
    const std::string result = "%" + ir::quote(bytes);
    const std::string callee = "@" + ir::quote(random_bytes(random));
    const std::string type = "%" + ir::quote(random_bytes(random));
    const std::string value = fmt::format("getelementptr inbounds ({{ {}, <2 x i8> }}, ptr {}, i64 1)", type, callee);
    const std::string text =
        fmt::format("  {0} = invoke {1} {2}({1} %a, ptr align 4 {3}) #1\n    to label %1 unwind label %2, !dbg !7\n",
                    result, type, callee, value);
    const std::string body =
        text + "    #dbg_value(i32 %a, !1, !DIExpression(), !2)\n" + ir::quote(bytes) + ": ; preds\n" + text;
    const std::vector<ir::Block> blocks = ir::Function{.body = body}.blocks();
    ASSERT_EQ(blocks.size(), 2) << body;
    ASSERT_EQ(blocks[1].label, result);
    const ir::Instruction& call = blocks[0].instructions.at(0);
    ASSERT_EQ(std::tuple(call.text, call.result, call.callee, call.location), std::tuple(text, result, callee, "!7"));
    ASSERT_EQ(std::tuple(call.operand(0).type, call.operand(1).value), std::tuple(type, value));
  }
}

const std::vector<std::pair<std::string, int>> kLinesAndWork = {
    {"  %a = add i32 %n, 1, !dbg !1\n", 1},
    {"  %b = fdiv float %f, %f, !dbg !2\n", 1},
    {"  %c = xor <8 x i32> %v, %v\n", 8},
    {"  %d = shl i32 %n, 1, !dbg !4\n", 0},
    {"  %e = getelementptr [4 x i32], ptr %p, i64 0, i64 %i, !dbg !3\n", 1},
    {"  store i32 %n, ptr %e, !dbg !1\n", 0},
    {"  %g = call float @expf(float %f), !dbg !2\n", 1},
    {"  switch i32 %n, label %1 [\n    i32 0, label %1\n  ], !dbg !1\n1:\n", 1},
};

TEST(Instrument, OnlyAddsLinesAndCountsEveryOperationOnce) {
  const std::regex mark(" prefix i64 [0-9]+");
  std::mt19937 random(5);
  for (int trial = 0; trial < 300; ++trial) {
    std::string body;
    int expected = 0;
    for (std::size_t count = random() % 12; count > 0; --count) {
      const auto& [line, work] = kLinesAndWork[random() % kLinesAndWork.size()];
      body += line;
      expected += work;
    }
    const std::string text = kernel_with(body);
    std::vector<std::string> lines = split(instrument(text, kNames), '\n');
    std::erase_if(lines, [](const std::string& line) { return line.find("@cairn") != std::string::npos; });
    ASSERT_EQ(trim(std::regex_replace(join(lines, "\n"), mark, "")), trim(text));
    int counted = 0;
    for (const std::string& hook : hooks_in(text)) {
      const std::vector<std::string> words = split(hook, ' ');
      for (std::size_t at = 2; words[0] == "ScalarWork" && at < words.size(); ++at) counted += std::stoi(words[at]);
    }
    ASSERT_EQ(counted, expected) << body;
  }
}

TEST(Instrument, DamagedTextIsReadOrRefused) {
  std::string body;
  for (const auto& [line, work] : kLinesAndWork) body += line;
  std::mt19937 random(9);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = kernel_with(body);
    text.replace(random() % text.size(), random() % 6, random_bytes(random));
    try {
      EXPECT_GE(instrument(text, kNames).size(), text.size());
    } catch (const InternalError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 300);
}

TEST(CountCasts, MarksWhatReachesTheApiAsACount) {
  // Each $...$ is a cast's operand that is marked, after the type that is named first.
  const std::vector<std::pair<std::string, std::string>> sources = {
      {"uint8_t", "AscendC::Add<half, false>(z, x, y, 128, static_cast<uint8_t>($n / f(a, b)$), {1, 1, 1, 8, 8, 8});"},
      {"uint8_t", "Brcb(y, x, (uint8_t)$this->rows$, {1, 8});"},
      {"uint8_t", "const uint8_t times = uint8_t($n >> 6$);\nExp(y, x, 64, times, params);"},
      {"uint16_t", "DataCopyExtParams p{(uint16_t)($a * b$), bytes, 0, 0, 0};"},
      {"uint16_t", "DataCopyParams p = {1, static_cast<uint16_t>($n$), 0, 0};"},
      {"uint32_t", "DataCopyPad(y, x, {1, static_cast<uint32_t>($n$), 0, 0, 0}, {true, 0, 0, (uint32_t)value});"},
      {"uint16_t", "p.blockLen = static_cast<uint16_t>($n$);"},
  };
  for (const auto& [type, source] : sources) {
    EXPECT_EQ(mark_count_casts(replace_all(source, "$", "")),
              std::regex_replace(source, std::regex(R"(\$(.*)\$)"), "CAIRN_FITS(" + type + ", $1)"));
  }
}

TEST(CountCasts, LeavesCastsOfData) {
  for (const std::string text :
       {"y.SetValue(i, static_cast<uint8_t>(sum));", "Duplicate(y, (uint16_t)bits, 64);",
        "uint8_t low = (uint8_t)hash;", "Adds(y, x, (uint16_t)bits, 64, 1, params);",
        "DataCopyPadParams p{true, 0, 0, (uint16_t)bits};", "Exp(y, x, 64, (uint8_t)n / 2, params);",
        "if (blockLen == (uint16_t)n) return;", "// Exp(y, x, 64, (uint8_t)n, params);",
        "void Run(A a, B b, uint8_t (&bytes)[4], C c);"}) {
    EXPECT_EQ(mark_count_casts(text), text);
  }
}

TEST(CountCasts, OnlyAddsItsMarkToAnyInput) {
  const std::vector<std::string> pieces = {"Add(a,b,", "(uint8_t)", "uint8_t(", "n", ",", ")",  "(",  "XParams{",
                                           "}",        "=",         ";",        "<", ">", "\n", "\"", "."};
  const auto skeleton = [](const std::string& text) {
    return replace_all(replace_all(text, "CAIRN_FITS(uint8_t, ", ""), ")", "");
  };
  std::mt19937 random(11);
  int marked = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    std::string source = trial % 2 ? "XParams(" : "";
    for (std::size_t count = random() % 12; count > 0; --count)
      source += pieces[random() % (trial % 2 ? 6 : pieces.size())];
    const std::string result = mark_count_casts(source);
    marked += result != source ? 1 : 0;
    ASSERT_EQ(skeleton(result), skeleton(source)) << source;
    ASSERT_EQ(std::ranges::count(result, '(') - std::ranges::count(result, ')'),
              std::ranges::count(source, '(') - std::ranges::count(source, ')'));
  }
  EXPECT_GT(marked, 20);
}

TEST(Invocation, TheLastWordOnAutomaticSyncWins) {
  EXPECT_TRUE(parse_invocation({"--cce-auto-sync", "--cce-auto-sync=off"}).auto_sync_off);
  EXPECT_FALSE(parse_invocation({"--cce-auto-sync=off", "--cce-auto-sync=on"}).auto_sync_off);
  EXPECT_THAT([] { return parse_invocation({"--cce-auto-sync=of"}); }, throws_with<InputError>("must be on or off"));
}

}  // namespace
}  // namespace cairn::toolchain
