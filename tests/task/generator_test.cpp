#include <gmock/gmock.h>

#include <set>

#include "base/error.h"
#include "base/text.h"
#include "task/fixtures.h"
#include "task/rules/cases_text.h"
#include "task/suite.h"

namespace cairn::task::rules {
namespace {

using ::testing::HasSubstr;

constexpr const char* kRules = R"(version: 1
variables:
  dtype: one_of(float16, float32, int8)
  dims: shape(integer(1, 5), dtype)
inputs:
  a: {shape: dims, dtype: dtype}
  b:
    when: one_of(True, False)
    shape: "[dims[-1:], [3]]"
    dtype: float32
    range: {wide small: [2, 3], other: [1, 2]}
  c: {shape: [], dtype: bool, when: False}
)";

Task demo() { return fixtures::parse_proto(fixtures::proto_text()); }
Rules parse(const std::string& text) { return read_rules(parse_yaml(text, "rules.yaml"), demo()); }

std::uint64_t elements_of(const Case& of) {
  std::uint64_t elements = 0;
  for (const InputTensor& tensor : of.tensors()) elements += tensor.type.elements();
  return elements;
}

std::string error_of(const std::string& rules) {
  try {
    return "no error, but " + cases_text(public_cases(demo(), parse(rules), false));
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Generator, EveryRoundCoversSizesRanksRowsAndValues) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    std::set<std::string> seen;
    int unaligned = 0;
    for (const GeneratedCase& one : hidden_cases(demo(), parse(kRules), 20, seed, false)) {
      const auto& [type, range] = one.full.inputs[0].tensors[0];
      const std::uint64_t elements = elements_of(one.full);
      EXPECT_TRUE(elements >= 1e6 && elements <= 3e8) << one.text;
      unaligned += type.shape.back() * element_bytes(type.dtype) % 512 != 0 ? 1 : 0;
      seen.insert({"rank " + std::to_string(type.shape.size()), std::string(dtype_name(type.dtype)), range.text(),
                   elements < 4e6 ? "small" : (elements < 3e7 ? "medium" : "large"),
                   one.full.inputs[1].tensors.empty() ? "no b" : "b"});
    }
    EXPECT_GE(unaligned, 14);
    EXPECT_THAT(seen, ::testing::IsSupersetOf({"rank 1", "rank 2", "rank 3", "rank 4", "rank 5", "float16", "float32",
                                               "int8", "[-inf, inf]", "[nan, nan]", "[0, 0]", "small", "medium",
                                               "large", "b", "no b"}));
  }
}

TEST(Generator, HiddenCasesDependOnTheSeedAloneAndRepeatNoOther) {
  const Rules rules = parse(
      "version: 1\nelements: [100, 200]\ninputs:\n  a: {shape: ['size(1, 200)'], dtype: float32}\n"
      "  b: {shape: [], dtype: bool, when: False}\n  c: {shape: [], dtype: bool, when: False}");
  Task task = demo();
  for (const GeneratedCase& one : public_cases(task, rules, false)) task.cases.push_back(one.full);
  const std::vector<GeneratedCase> hidden = hidden_cases(task, rules, 15, 7, false);
  std::set<std::uint64_t> sizes;
  for (const Case& listed : task.cases) sizes.insert(elements_of(listed));
  for (const GeneratedCase& one : hidden) sizes.insert(elements_of(one.full));
  EXPECT_EQ(sizes.size(), 35);
  EXPECT_EQ(hidden.front().full.id, 21);
  EXPECT_TRUE(hidden.front().full.is_hidden);
  EXPECT_EQ(hidden[9].text, hidden_cases(task, rules, 10, 7, true)[9].text);
  const std::vector<GeneratedCase> others = hidden_cases(task, rules, 15, 8, false);
  EXPECT_NE(cases_text(hidden), cases_text(others));
  EXPECT_NE(hidden[0].full.seed_offset, others[0].full.seed_offset);
}

TEST(Generator, TwinsAreSmallAndValidAndKeepTheChoices) {
  for (const GeneratedCase& one :
       public_cases(demo(), parse(std::string(kRules) + "require: ['dims[-1] % 7 != 3']"), true)) {
    const InputTensor& full = one.full.inputs[0].tensors[0];
    const InputTensor& twin = one.full.small->inputs[0].tensors[0];
    EXPECT_LT(elements_of(*one.full.small), 400'000) << one.small_text;
    EXPECT_NE(twin.type.shape.back() % 7, 3);
    EXPECT_EQ(std::tuple(twin.type.dtype, twin.type.shape.size(), twin.range.text()),
              std::tuple(full.type.dtype, full.type.shape.size(), full.range.text()));
  }
}

TEST(Generator, KeepsToTheBudgetTheKindsAndTheRanges) {
  const Rules rules = parse(std::string(kRules) + "budget: ['prod(dims) < 5e6']\nkinds: [wide]");
  for (const GeneratedCase& one : public_cases(demo(), rules, false)) {
    EXPECT_LT(one.full.inputs[0].tensors[0].type.elements(), 5e6);
    const bool is_wide = one.full.note.find("wide") != std::string::npos;
    EXPECT_THAT(one.full.note, HasSubstr(is_wide ? "wide" : "ordinary"));
    for (const InputTensor& member : one.full.inputs[1].tensors)
      EXPECT_EQ(member.range.text(), is_wide ? "[2, 3]" : "[1, 2]");
  }
}

TEST(Generator, ErrorsNameThePlaceAndTheCause) {
  const auto changed = [](const char* from, const char* to) { return error_of(replace_all(kRules, from, to)); };
  EXPECT_EQ(changed("version: 1", "version: 2"), "rules.yaml:1:10: this Cairn reads rules of version 1 only");
  EXPECT_EQ(changed("variables", "variabels"), "rules.yaml:2:1: unknown key 'variabels'. Did you mean variables?");
  EXPECT_THAT(changed("wide small", "wide smal"), HasSubstr("rules.yaml:11:13: unknown kind 'smal'"));
  EXPECT_EQ(changed("shape: dims,", "shape: [1.5],"), "rules.yaml:6:14: expected an integer, found 1.5");
  EXPECT_EQ(changed("dtype: float32", "dtype: 3"), "rules.yaml:10:12: expected a dtype, found 3");
  EXPECT_THAT(changed("dtype: dtype}", "dtype: dtype, range: [1, 2]}"),
              HasSubstr("no input has values of the kind infinite"));
  EXPECT_THAT(changed("shape(integer(1, 5), dtype)", "[4]"),
              HasSubstr("the sizes do not come to 1e+06 to 3e+08 elements"));
  EXPECT_THAT(error_of(std::string(kRules) + "require: [len(dims) > 5]"),
              HasSubstr("rules.yaml:13:11: this does not hold"));
  EXPECT_THAT(error_of(std::string(kRules) + "attrs: {scale: 1}"), HasSubstr("rules.yaml:13:9: unknown attr 'scale'"));
}

struct GeneratedSuite : ::testing::Test {
  TempDir home;
  fs::path folder = home.path() / "tasks" / "level1" / "softmax";
  Task task = demo();

  void SetUp() override {
    fixtures::write_task(folder, "Demo");
    write_file(folder / "rules.yaml", kRules);
    task.folder = folder;
  }
};

TEST_F(GeneratedSuite, WritingLosesNoEditedFile) {
  const std::string written = read_file(folder / "cases.yaml");
  EXPECT_EQ(write_public_cases(task, parse(kRules)).superseded, folder / "cases.yaml.bak");
  EXPECT_FALSE(write_public_cases(task, parse(kRules)).changed);
  EXPECT_TRUE(write_public_cases(task, parse(std::string(kRules) + "kinds: []")).changed);
  EXPECT_EQ(read_file(folder / "cases.yaml.bak"), written);
  write_file(folder / "cases.yaml", read_file(folder / "cases.yaml") + "# my remark\n");
  EXPECT_THROW(write_public_cases(task, parse(kRules)), InputError);
  EXPECT_THAT(read_file(folder / "cases.yaml"), HasSubstr("my remark"));
}

TEST_F(GeneratedSuite, WritingHidesNoCasesInSilence) {
  fs::rename(folder / "cases.yaml", folder / "Cases.YML");
  EXPECT_EQ(write_public_cases(task, parse(kRules)).superseded, folder / "Cases.YML.bak");
  EXPECT_FALSE(fs::exists(folder / "cases.yaml"));
  fs::rename(folder / "Cases.YML", folder / "cases.csv");
  const WrittenCases written = write_public_cases(task, parse(kRules));
  EXPECT_EQ(written.file, folder / "cases.yaml");
  EXPECT_EQ(written.superseded, folder / "cases.csv");
}

TEST_F(GeneratedSuite, RulesAsPeopleSaveThemGiveTheSameCases) {
  fs::remove(folder / "rules.yaml");
  const std::string respelt =
      replace_all(replace_all(replace_all(kRules, "inputs:", "Inputs:"), "float16", "fp16"), "when:", "WHEN:");
  write_file(folder / "Rules.YML", "\xEF\xBB\xBF" + replace_all(respelt, "\n", "\r\n"));
  EXPECT_EQ(cases_text(public_cases(task, *load_rules(task), false)),
            cases_text(public_cases(task, parse(kRules), false)));
}

TEST_F(GeneratedSuite, OnlyAGeneratedCaseGetsATwin) {
  EXPECT_FALSE(load_suite(folder, {.wants_small = true}).tasks[0].cases[0].small);
  write_public_cases(task, parse(kRules));
  const Suite suite = load_suite(folder, {.case_ids = {3, 22}, .hidden_count = 2, .wants_small = true});
  ASSERT_EQ(suite.tasks[0].cases.size(), 2);
  for (const Case& each : suite.tasks[0].cases) {
    EXPECT_TRUE(each.small);
    EXPECT_EQ(each.is_hidden, each.id == 22);
  }
  fs::remove(folder / "rules.yaml");
  EXPECT_THROW(std::ignore = load_suite(folder, {.hidden_count = 1}), InputError);
}

TEST_F(GeneratedSuite, TheMicroSuiteIsCairnsListUnlessTheSuiteHasOne) {
  fixtures::write_task(folder.parent_path() / "exp", "Other");
  const auto micro = [&] {
    const std::vector<Task> tasks = load_suite(home.path() / "tasks", {.part = "micro"}).tasks;
    return tasks.size() == 1 ? tasks[0].name : "several";
  };
  EXPECT_EQ(micro(), "Demo");
  write_file(home.path() / "tasks" / "metadata" / "micro.txt", "# Mine\r\nExp \r\n");
  EXPECT_EQ(micro(), "Other");
}

}  // namespace
}  // namespace cairn::task::rules
