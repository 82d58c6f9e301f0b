#include "task/yaml.h"

#include <random>

#include "support/environment.h"
#include "task/schema.h"

namespace cairn::task {
namespace {

using testing::throws_with;

std::string as_json(const std::string& text) { return dump_json(parse_yaml(text, "f.yaml").to_json()); }

auto parsing(const std::string& text) {
  return [text] { return as_json(text); };
}

// The expected values are PyYAML's.
TEST(Yaml, ResolvesScalarsByVersion11) {
  EXPECT_EQ(as_json("[1.0e-5, 1e-5, 1.0e5, 1., .5, -.5, 1_0.2_5, 1:30.5]"),
            R"([1e-05,"1e-5","1.0e5",1.0,0.5,"-.5",10.25,90.5])");
  EXPECT_EQ(as_json("[.inf, -.INF, .NaN, inf, nan]"),
            R"([{"$float":"inf"},{"$float":"-inf"},{"$float":"nan"},"inf","nan"])");
  EXPECT_EQ(as_json("[0, -7, +7, 010, 09, 0x1F, 0b101, 1_000, 1:30, 18446744073709551615]"),
            R"([0,-7,7,8,"09",31,5,1000,90,18446744073709551615])");
  EXPECT_EQ(as_json("[yes, No, ON, off, y, n, tRue, ~, Null, None]"),
            R"([true,false,true,false,"y","n","tRue",null,null,"None"])");
  EXPECT_EQ(as_json(R"(['1', "null", !!str 2, !!float 1e-5])"), R"(["1","null","2",1e-05])");
}

TEST(Yaml, ReadsTheBlockFormsOfTaskFiles) {
  EXPECT_EQ(as_json("- - - 1\n    - 2\n-  # absent\n- |\n  尾\n  b\n"), R"([[[1,2]],null,"尾\nb\n"])");
  EXPECT_EQ(as_json("a: &s [1, 2]\nb: *s\n"), R"({"a":[1,2],"b":[1,2]})");
  EXPECT_EQ(as_json("- &m {a: 1, b: 2}\n- {<<: *m, b: 3}\n"), R"([{"a":1,"b":2},{"b":3,"a":1}])");
}

TEST(Yaml, ErrorsNameThePlace) {
  EXPECT_THAT(parsing("a: 1\nb: 2\na: 3\n"), throws_with("f.yaml:3:1: duplicate key 'a'"));
  EXPECT_THAT(parsing("a: 1\nb: *none\n"), throws_with("f.yaml:2:4: not valid YAML"));
  EXPECT_THAT(parsing("a: 1\n---\nb: 2\n"), throws_with("f.yaml:3:1: expected the end of the file"));
  EXPECT_THAT(parsing("a: !!python/name:os.system x\n"), throws_with("f.yaml:1:4: cannot read 'x' with the tag"));
  EXPECT_THAT(parsing("a: &r [*r]\n"), throws_with("f.yaml:1:8: an alias refers to the node that holds it"));
  EXPECT_THAT(parsing("a: 1\nb: \x04 2\n"), throws_with("f.yaml:2:4: control character 0x04"));
  EXPECT_THAT(parsing("a: 1\nb: \"open\nc: 2\n"),
              throws_with("f.yaml:2:4: not valid YAML: this quote is never closed"));
  EXPECT_THAT(parsing("a:\n\tb: 1\n"), throws_with("line 2 is indented with a tab"));
  EXPECT_THAT(parsing(","), throws_with("unexpected text"));
}

TEST(Yaml, RefusesDeepNestingAndAliasBombs) {
  EXPECT_THAT(parsing(std::string(5000, '[') + std::string(5000, ']')), throws_with("nested more than 32"));
  std::string bomb = "k0: &k0 [x, x, x, x]\n";
  for (int i = 1; i < 20; ++i) {
    const std::string alias = "*k" + std::to_string(i - 1);
    bomb += "k" + std::to_string(i) + ": &k" + std::to_string(i) + " [" + alias + ", " + alias + ", " + alias + "]\n";
  }
  EXPECT_THAT(parsing(bomb), throws_with("counting what aliases repeat"));
}

Json random_value(std::mt19937& random, int depth) {
  const unsigned kind = random() % (depth < 4 ? 7 : 5);
  if (kind == 0) return nullptr;
  if (kind == 1) return random() % 2 == 0;
  if (kind == 2) return static_cast<std::int32_t>(random());
  if (kind == 3) return static_cast<std::int32_t>(random()) / 64.0;
  if (kind == 4) return std::to_string(random() % 100) + ": \"#[\n";
  Json collection = kind == 5 ? Json::array() : Json::object();
  for (unsigned i = 0, count = random() % 4; i < count; ++i) {
    (kind == 5 ? collection[i] : collection[std::to_string(i)]) = random_value(random, depth + 1);
  }
  return collection;
}

TEST(Yaml, ReadsRandomJsonBackAndRefusesDamagedTextCleanly) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const Json value = Json::array({random_value(random, 0), random_value(random, 0)});
    std::string text = dump_json(value, 1);
    ASSERT_EQ(as_json(text), dump_json(value));
    const std::string damage = "[]{}:,-&*!|>\"'%?\n\t";
    for (int i = 0; i < 3; ++i) text[random() % text.size()] = damage[random() % damage.size()];
    try {
      as_json(text);
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), ::testing::StartsWith("f.yaml:"));
    }
  }
}

TEST(Schema, ReadsTypesNamesAndDefaults) {
  const Schema schema = parse_schema(
      "op(Tensor x, int[] pads=[0, -1], Tensor[]? more=None, *, float eps=1e-5, bool on=False, str s=\"a,)\", "
      "float top=inf, int k=LIMIT) -> (Tensor y, Tensor z)");
  EXPECT_EQ(schema.function, "op");
  EXPECT_EQ(schema.returns, "(Tensor y, Tensor z)");
  std::vector<std::string> seen;
  seen.reserve(schema.parameters.size());
  for (const Parameter& each : schema.parameters) {
    seen.push_back((each.keyword_only ? "*" : "") + each.name + " " + each.type +
                   (each.default_value ? " " + dump_json(*each.default_value) : ""));
  }
  EXPECT_THAT(seen, ::testing::ElementsAre("x Tensor", "pads int[] [0,-1]", "more Tensor[]? null", "*eps float 1e-05",
                                           "*on bool false", "*s str \"a,)\"", R"(*top float {"$float":"inf"})",
                                           "*k int \"LIMIT\""));
  const Parameter& x = schema.parameters[0];
  const Parameter& more = schema.parameters[2];
  EXPECT_TRUE(x.is_tensor() && !x.is_list() && !x.is_optional());
  EXPECT_TRUE(more.is_tensor() && more.is_list() && more.is_optional());
  EXPECT_FALSE(schema.parameters[1].is_tensor());
}

TEST(Schema, RefusesMalformedSignatures) {
  const auto reading = [](const std::string& text) { return [text] { return parse_schema(text); }; };
  EXPECT_THAT(reading("Tensor x"), throws_with("expected a signature"));
  EXPECT_THAT(reading("f(Tensor x"), throws_with("never closed"));
  EXPECT_THAT(reading("f(Tensor x, int x)"), throws_with("two parameters are named 'x'"));
  EXPECT_THAT(reading("f(Tensor x,, int k)"), throws_with("expected a type and a name"));
  EXPECT_THAT(reading("f(int k=)"), throws_with("a default value is empty"));
  EXPECT_THAT(reading("f(Tensor x) Tensor"), throws_with("expected '->'"));
  EXPECT_THAT(reading("f(int[] k=" + std::string(99, '[')), throws_with("nested more than"));
}

}  // namespace
}  // namespace cairn::task
