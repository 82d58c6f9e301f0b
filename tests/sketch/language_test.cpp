#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "base/text.h"
#include "sketch/body.h"
#include "sketch/host_functions.h"
#include "sketch/lower/host.h"
#include "sketch/notation.h"
#include "sketch/text.h"
#include "support/environment.h"

namespace cairn::sketch {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kSoftmax = R"(sketch 1

func softmax(x: tensor, dim: int = -1, bias: tensor? = none) {
  require rank(x) > 0, "x \"must\" have an axis"
  y = empty(shape(x), dtype(x))
  if bias == none {
    launch normalize(x, y, 1.0) along dim
  } else if dim == 0 {
    fail "no"
  } else {
    for turn in range(0, 2) {
      launch normalize(x, y, turn) along [dim]
    }
  }
  return y
}

kernel normalize(in x: f32[m, n], out y: f32[m, n], scale: f32) over m along n {
  e = exp(x * scale - amax(x * scale))
  y = e / sum(e)
}

schedule normalize {
  tile = 4096
  split = off
}
)";

std::string complaint(const std::string& text) try {
  static_cast<void>(parse(text, "a.sketch"));
  return "accepted";
} catch (const InputError& error) {
  return error.what();
}

TEST(SketchText, PrintsWhatItRead) { EXPECT_EQ(print(parse(kSoftmax, "a.sketch")), kSoftmax); }

TEST(SketchText, AnErrorPointsAtItsPlace) {
  EXPECT_EQ(complaint(replace_all(kSoftmax, "sum(e)", "summ(e)")),
            "a.sketch:20:11: a kernel has no function summ. Did you mean sum?\n    y = e / summ(e)\n            ^");
}

TEST(SketchText, NamesEachMistake) {
  const std::string deep = std::string(200, '(') + "e" + std::string(200, ')');
  const std::vector<std::array<std::string, 3>> mistakes = {
      {"sketch 1", "sketch 2", "1:8: this Cairn reads version 1, not 2"},
      {"sketch 1", "", "3:1: expected the line 'sketch 1', but found 'func'"},
      {"dim: int", "dim: long", "3:25: dim must be tensor, tensors"},
      {"dim: int = -1", "dim: int = \"a\"", "3:36: expected a number, but this is a string"},
      {"x: tensor,", "x: tensor?,", "3:6: the function needs a tensor that is not optional"},
      {"rank(x) > 0", "0 < rank(x) < 9", "4:23: comparisons do not chain"},
      {"axis\"", "axis", "4:24: this string does not end on its line"},
      {"shape(x), dtype(x)", "dtype(x), shape(x)", "5:13: expected a list, but this is a dtype"},
      {"shape(x), dtype(x)", "shape(x)", "5:7: empty takes (a list, a dtype)"},
      {"dtype(x))", "dtype(x)", "5:12: this '(' is never closed"},
      {"(x, y, 1.0)", "(x * 2, y, 1.0)", "7:22: expected a number, but this is a tensor. Only a kernel computes"},
      {"(x, y, 1.0)", "(x, y)", "7:5: normalize takes 3 arguments, not 2"},
      {"1.0) along dim", "1.0)", "7:5: say with 'along' which axes are n"},
      {"1.0", "1e999", "7:28: 1e999 does not fit 64 bits"},
      {"normalize(x, y, 1.0)", "normalise(x, y, 1.0)", "7:5: no kernel is named normalise. Did you mean normalize?"},
      {"return y", "return turn", "15:10: turn has no value here"},
      {"  return y\n", "", "3:6: the function may end without a 'return'"},
      {"return y", "return y\n  return y", "16:3: this statement is never reached"},
      {"in x: f32[m, n]", "in x: f16[m, n]", "18:24: expected f32, i32, i64, bool or bits"},
      {"in x: f32[m, n]", "in x: f32[n, m]", "18:21: x must have the axes [m, n] or [m]"},
      {"in x: f32[m, n]", "in x: i32[m, n]", "19:15: expected i32, but this is f32. Convert it with i32(...)"},
      {"in x: f32[m, n]", "in x: f32[m, t]", "19:11: x is a table, and needs an index"},
      {"out y: f32[m, n]", "out y: f32[m]", "20:3: y has one element for each line, but this value varies along n"},
      {"scale: f32", "class: f32", "18:53: 'class' is taken"},
      {"  y = e / sum(e)\n", "", "18:39: nothing is stored to y"},
      {"y = e /", "e = e /", "20:3: e has a value already"},
      {"y = e /", "x = e /", "20:3: x is an input, and cannot be assigned"},
      {"y = e /", "y[i32(e)] += e /", "20:3: y is no 'inout' table"},
      {"sum(e)", "sum(sum(e))", "20:11: sum needs a value that varies along n"},
      {"sum(e)", "sqrt(scale)", "20:11: this sqrt has only scalars: compute it on the host"},
      {"sum(e)", "e × 2", "20:13: outside strings and comments, a sketch has only printable ASCII"},
      {"sum(e)", deep, "the expression nests more than 100 deep"},
      {"sum(e)", replace_all(std::string(5000, '+'), "+", "e + ") + "e", "the expression nests more than 100 deep"},
      {"tile = 4096", "tiles = 4096", "24:3: a schedule has no key tiles. Did you mean tile?"},
      {"tile = 4096", "buffers = 9", "24:13: buffers is a whole number from 1 to 4"},
      {"split = off", "split = 0", "25:11: split is 'on' or 'off'"},
      {"split = off", "tile = 1", "25:3: tile is given twice"},
      {"sketch 1", "sketch 1" + std::string(kMostSketchBytes, ' '), "a sketch may have 1"},
  };
  for (const auto& [from, to, message] : mistakes)
    EXPECT_THAT(complaint(replace_all(kSoftmax, from, to)), HasSubstr(message));
}

TEST(SketchText, ReadsFilesAsPeopleSaveThem) {
  const std::string plain(kSoftmax);
  std::string wide = "\xFF\xFE";
  for (const char letter : plain) wide += {letter, '\0'};
  const TempDir folder;
  for (const std::string& saved :
       {"\xEF\xBB\xBF" + plain, replace_all(plain, "\n", "\r\n"), replace_all(plain, "\n", " \t\n"), wide,
        replace_all(plain, "  ", "\t"), replace_all(plain, "  ", "\xC2\xA0"), "# \xB9\xE9\xD2\xBB\xBB\xAF\n" + plain,
        replace_all(plain, "} else", "}\nelse"), replace_all(plain, "(x, y", "(\nx, # why\ny"),
        std::string(trim(plain))}) {
    write_file(folder.path() / "a.sketch", saved);
    EXPECT_EQ(print(read_sketch(folder.path() / "a.sketch")), plain);
  }
}

Expr random_expr(std::mt19937& random, int depth) {
  const auto pick = [&](std::size_t count) { return random() % count; };
  const auto part = [&] { return random_expr(random, depth - 1); };
  switch (pick(depth == 0 ? 4 : 12)) {
    case 0:
      return integer(static_cast<std::int64_t>(pick(9)) - 4);
    case 1:
      return real(std::ldexp(static_cast<double>(pick(2001)) - 1000, static_cast<int>(pick(200)) - 100));
    case 2:
      return string({static_cast<char>(pick(128)), '"', '\\'});
    case 3:
      return name("x");
    case 4:
      return call("not", {part()});
    case 5:
      return call("neg", {call("f", {part(), part()})});
    case 6:
      return call("part", {call("list", {part()}), name("none"), part()});
    case 7:
      return call("at", {part(), part()});
    default:
      return call(std::string(kInfixes[pick(kInfixes.size())].function), {part(), part()});
  }
}

TEST(SketchText, RandomExpressionsSurvivePrintingAndWrapping) {
  std::mt19937 random(7);
  for (int round = 0; round < 1000; ++round) {
    const Expr expr = random_expr(random, 5);
    ASSERT_TRUE(parse_expression(trim(wrapped(90, print(expr)))) == expr) << print(expr);
  }
}

TEST(SketchText, DamagedTextIsRefusedOrStillPrints) {
  std::mt19937 random(11);
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text(kSoftmax);
    text.replace(random() % text.size(), random() % 8, text.substr(random() % text.size(), random() % 8));
    if (complaint(text) != "accepted") continue;
    ++accepted;
    const Sketch sketch = parse(text, "a.sketch");
    ASSERT_TRUE(parse(print(sketch), "a.sketch") == sketch) << text;
    ASSERT_THAT(lower_host(sketch), HasSubstr("def ")) << text;
  }
  EXPECT_GT(accepted, 20);
}

TEST(SketchBody, EachReductionTakesAPassAndLaterOnesRecompute) {
  const Sketch sketch = parse(kSoftmax, "a.sketch");
  const Body body = analyse(sketch.kernels[0]);
  std::vector<std::string> passes;
  for (const Pass& pass : body.passes) {
    std::string text;
    for (const ValueId id : pass.tiles)
      text += (body[id].function != nullptr ? std::string(body[id].function->name) : body[id].name) + " ";
    passes.push_back(text + std::string(pass.reductions.size(), 'R') + std::string(pass.stores.size(), 'S'));
  }
  EXPECT_THAT(passes, ElementsAre("x mul R", "x mul sub exp R", "x mul sub exp div S"));
}

TEST(SketchHost, BecomesPython) {
  EXPECT_EQ(lower_host(parse(replace_all(kSoftmax, " turn", " range"), "a.sketch")),
            R"(def softmax(x: torch.Tensor, dim: int = -1, bias: torch.Tensor | None = None) -> torch.Tensor:
    if not x.dim() > 0:
        raise ValueError("x \"must\" have an axis")
    y = torch.empty(x.shape, dtype=x.dtype, device=x.device)
    if bias is None:
        normalize(x, y, 1.0, along=dim)
    elif dim == 0:
        raise ValueError("no")
    else:
        for range in tuple(builtins.range(0, 2)):
            normalize(x, y, range, along=(dim,))
    return y
)");
}

TEST(SketchManual, NamesEveryFunctionAndKey) {
  const std::string manual =
      read_file(testing::source_dir() / "docs/sketch.md") + read_file(testing::source_dir() / "docs/routines.md");
  const std::string runtime = read_file(testing::source_dir() / "runtime/host/space.py");
  for (const ScheduleKey& key : kScheduleKeys) {
    const std::string name(key.name);
    const bool is_on = key.default_value != 0;
    const std::string number = std::to_string(key.default_value);
    EXPECT_THAT(manual, HasSubstr("| `" + name + "` | " + (key.is_switch() ? (is_on ? "on" : "off") : number)));
    EXPECT_THAT(runtime, HasSubstr(name + (key.is_switch() ? (is_on ? ": bool = True" : ": bool = False")
                                                           : ": int = " + number)));
  }
  const auto is_named = [&](std::string_view function) {
    return ::testing::Value(manual, ::testing::ContainsRegex("[` ]" + std::string(function) + "[`( ]"));
  };
  for (const HostFunction& function : host_functions()) EXPECT_TRUE(is_named(function.name)) << function.name;
  for (const Fold& fold : folds()) EXPECT_TRUE(is_named(fold.name)) << fold.name;
}

}  // namespace
}  // namespace cairn::sketch
