#include "task/manifest.h"

#include <fmt/core.h>

#include <random>

#include "base/json.h"
#include "base/text.h"
#include "support/environment.h"

namespace cairn::task {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::throws_with;

std::vector<Json> values_of(const std::string& text) {
  std::vector<Json> values;
  for (const ManifestEntry& entry : parse_manifest("m.json", text).entries) values.push_back(Json::parse(entry.text));
  return values;
}

std::string with_input(const std::string& fields) { return R"({"inputs":[{"name":"x",)" + fields + "}]}"; }

Json random_case(std::mt19937& random) {
  const std::vector<std::string> words = {"NaN", "a // b", "}]", "\"{", "\\", ", ]", "# c", "均值"};
  return {{"inputs",
           {{{"name", "x"}, {"type", "tensor"}, {"dtype", "float16"}, {"shape", {random() % 999, random() % 999}}},
            {{"name", "mode"}, {"type", "attr"}, {"dtype", "str"}, {"value", words[random() % words.size()]}}}}};
}

TEST(Manifest, EveryLayoutAndSpellingGivesTheSameCases) {
  std::mt19937 random(1);
  const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
  for (int round = 0; round < 200; ++round) {
    std::vector<Json> cases(1 + random() % 4);
    std::vector<std::string> texts;
    for (Json& one : cases) {
      one = random_case(random);
      texts.push_back(replace_all(one.dump(random() % 2 == 0 ? -1 : 2), "float16",
                                  pick({"float16", "fp16", "torch.float16", "FLOAT16", "half"})));
    }
    const std::string text = join(texts, pick({"\n", "\n\n  \n", ",\n", "", "\n# next\n", "\n\xEF\xBB\xBF"}));
    EXPECT_EQ(values_of(random() % 2 == 0 ? text : "[\n" + text + "\n]\n"), cases) << text;
  }
}

TEST(Manifest, ADamagedFileLoadsOrNamesALineOfIt) {
  std::mt19937 random(2);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = random_case(random).dump() + "\n" + random_case(random).dump();
    const std::string_view marks = "{}[]\",:-.e0\\ x";
    const std::size_t at = random() % text.size();
    text.replace(at, random() % 4, random() % 2, marks[random() % marks.size()]);
    try {
      (void)parse_manifest("m.json", text);
    } catch (const InputError& error) {
      ++refused;
      EXPECT_THAT(error.what(), ::testing::MatchesRegex("m.json:[12]: .*")) << text;
    }
  }
  EXPECT_GT(refused, 1000);
}

TEST(Manifest, ErrorsNameTheLineAndTheCause) {
  const std::string tensor = R"("type":"tensor","dtype":"int8",)";
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"{'inputs': []}", "not valid JSON"},
           {"shape,dtype", R"(expected a case, which starts with {, but found "shape,dtype")"},
           {R"({"input":[]})", R"(a case needs a list named "inputs")"},
           {with_input(tensor + R"("shape":[2],"shape":[3])"), R"(the key "shape" appears twice)"},
           {with_input(tensor + R"("shape":[2],"rang":[0,1])"), R"("x": unknown key "rang". Did you mean "range"?)"},
           {with_input(tensor + R"("shape":[-2])"), R"("x": a shape is a list of whole numbers)"},
           {with_input(tensor + R"("shape":[2.5])"), R"("x": a shape is a list of whole numbers)"},
           {with_input(tensor + R"("shape":[1e9,1e9])"), R"("x": the shape [1000000000.0,1000000000.0] has 1e+18)"},
           {with_input(tensor + R"("shape":[2],"range":[3,1])"), R"("x": the range [3,1] runs backwards)"},
           {with_input(tensor + R"("shape":[2],"range":[0,128])"), R"("x": the bound 128 is no value of int8)"},
           {with_input(R"("type":"tensor","dtype":"flaot","shape":[2])"), R"("x": unknown dtype "flaot")"},
           {with_input(R"("type":"attr","dtype":"int","value":1.5)"), R"("x": 1.5 is no int)"},
           {with_input(R"("type":"attr","value":)" + std::string(100'000, '[')), "it nests deeper than"},
       }) {
    EXPECT_THAT([text = "\n\n" + line] { (void)parse_manifest("m.json", text); }, throws_with("m.json:3: " + cause));
  }
  EXPECT_THAT([] { (void)parse_manifest("m.json", "\n"); }, throws_with("m.json:1: the manifest has no case"));
}

TEST(Manifest, AnAttrGetsItsDeclaredType) {
  for (const auto& [dtype, given, read] : std::vector<std::array<std::string, 3>>{{"int", "2.0", "2"},
                                                                                  {"int", R"("-1")", "-1"},
                                                                                  {"float", "1", "1.0"},
                                                                                  {"float", R"("1e-5")", "1e-05"},
                                                                                  {"float", "-Infinity", "-Infinity"},
                                                                                  {"bool", R"("False")", "false"},
                                                                                  {"str", R"("1")", R"("1")"}}) {
    const auto entry = [type = dtype](const std::string& value) {
      return with_input(fmt::format(R"("type":"attr","dtype":"{}","value":{})", type, value));
    };
    EXPECT_EQ(parse_manifest("m.json", entry(given)).entries.at(0).text, entry(read));
  }
}

TEST(Manifest, ATaskThatReadsItKeepsItsOwnFieldsAndSpellings) {
  const std::string line = with_input(R"("type":"tensor","dtype":"bf16","shape":[-1],"mean":3)");
  EXPECT_EQ(parse_manifest("m.json", line, "DTYPES = {'bf16': torch.bfloat16}").entries.at(0).text, line);
  EXPECT_EQ(parse_manifest("m.json", line, "getattr(torch, name)").entries.at(0).text,
            replace_all(line, "bf16", "bfloat16"));
  EXPECT_THAT(parse_manifest("m.json", replace_all(line, "-1", "1")).entries.at(0).warnings,
              ElementsAre(HasSubstr(R"(m.json:1: "x": "mean" has no effect)")));
}

}  // namespace
}  // namespace cairn::task
