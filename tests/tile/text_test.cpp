#include "tile/text.h"

#include "base/error.h"
#include "tile/harness.h"
#include "tile/plan.h"

namespace cairn::testing {
namespace {

using ::testing::StrEq;
using ::testing::ThrowsMessage;

constexpr const char* kSample = R"(tile 1
file "a \"quoted\" name.py"
file "b.py"
kernel "k" multibuffer=0 @0:3 (%x: *f16, %n: i32) {
  %zero: i32 = const value=0 @1:7
  %small: f32[4, 6] = const value=-1e-07
  %i: i32[24] = iota start=-2
  %grid: i32[4, 6] = reshape %i
  %turned: i32[6, 4] = permute %grid order=[1, 0]
  %at: *f16[6, 4] = offset %x, %turned
  %inside: i1[6, 4] = lt %turned, %n
  %last: f32[4, 6] = for %zero, %n, %n, %small (%turn: i32, %sum: f32[4, 6]) {
    %a: f16[6, 4] = load %at, %inside padding=undefined @0:9
    %b: f16[4, 6] = permute %a order=[1, 0]
    %c: f32[6, 6] = dot %a, %b
    %part: f32[4, 6] = slice %c, %zero, %zero strides=[1, 1]
    %next: f32[4, 6] = max %sum, %part nan=propagate
    yield %next
  }
  %total: f32[4] = reduce %last axis=1 (%p: f32, %q: f32) {
    %s: f32 = add %p, %q
    yield %s
  }
  %runs: f32[4] = scan %total kind=mul reverse=1
  %stop: i1 = eq %n, %zero
  if %stop () {
    return
  } () {
    print %runs text="a # b\n" hex=1
  }
}
)";

TEST(TileText, PrintsWhatItRead) { EXPECT_EQ(tile::print(tile::parse(kSample)), kSample); }

TEST(TileText, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"%a: f32 = add %x, %nowhere", "%nowhere is not defined here"},
      {"%x: f32 = neg %x", "%x is assigned twice"},
      {"%a: f33 = neg %x", "'f33' is no type"},
      {"%a: f32[0] = broadcast %x", "a size is below 1"},
      {"%a: f32 = frobnicate %x", "'frobnicate' is no operation"},
      {"%a: f16 = add %x, %x", "add: operand 1 is f32, not f16"},
      {"%a: f32 = lt %x, %x", "lt: it gives i1, not f32"},
      {"%a: f32 = xor %x, %x", "xor: it takes integers"},
      {"%a: i32 = const value=1.5", "'1.5' is no number of its type"},
      {"%a: f32 = reduce %x kind=add", "reduce: the operand has no such axis"},
      {"%a: f32 = neg %x colour=red", "'colour=red' is no attribute"},
  };
  for (const auto& [statement, cause] : cases) {
    EXPECT_THAT([&] { (void)tile::parse(kernel_text("%x: f32", statement)); },
                ThrowsMessage<InputError>(StrEq("tile IR, line 4: " + cause)));
  }
}

TEST(TileText, RefusesDeepNesting) {
  std::string body;
  for (int depth = 0; depth < 10000; ++depth) body += "if %c () {\n";
  EXPECT_THAT([&] { (void)tile::parse(kernel_text("%c: i1", body)); },
              ThrowsMessage<InputError>(StrEq("tile IR, line 68: regions are more than 64 deep")));
}

TEST(TileText, DamagedTextIsRefusedOrStaysWhole) {
  Dice dice(1);
  const std::string sample = kSample;
  const Chip chip = load_chip("910B2");
  int accepted = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string text = sample;
    const auto anywhere = [&] { return static_cast<std::size_t>(dice.between(0, std::ssize(sample) - 9)); };
    text.replace(anywhere(), dice.between(0, 3), sample.substr(anywhere(), dice.between(0, 3)));
    try {
      const std::string printed = tile::print(tile::parse(text));
      EXPECT_EQ(tile::print(tile::parse(printed)), printed);
      (void)tile::make_plan(tile::parse(text), chip);
      ++accepted;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), ::testing::StartsWith("tile IR, line "));
    }
  }
  EXPECT_GT(accepted, 200);
  EXPECT_LT(accepted, 2000);
}

}  // namespace
}  // namespace cairn::testing
