// Task files as people and spreadsheets save them: each form loads like the plain one, or is refused with its place.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "base/text.h"
#include "fixtures.h"
#include "task/csv.h"
#include "task/suite.h"
#include "task/task_folder.h"

namespace cairn::task {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::throws_with;
using Pairs = std::vector<std::pair<std::string, std::string>>;

const std::string kProto = R"(operator:
  name: Norm
  schema: norm(Tensor x, Tensor? w=None, float eps=1e-5, int dim=-1, bool keep=False, str? mode=None, float[] f=[]) -> (Tensor y, Tensor i)
  inputs:
  - {name: x}
  - {name: w}
  outputs:
  - {name: y, dtype: [float16]}
  - {name: i, compare: false, index_gather: {input: x, dim_attr: dim, value_output: y}}
)";
const std::string kYaml = R"(cases:
- case_id: 1
  input_shape: [[2, 3], null]
  dtype: [float16]
  value_range: [-0.5, 1.0e-5]
  attrs: {eps: 1.0e-6, dim: 1, keep: true, mode: sum}
  note: a, b
)";
const std::string kHeader = "operator,case_id,input_shape,dtype,attrs,value_range,note\n";
const std::string kRow =
    R"(Norm,1,"[[2, 3], null]","[""float16""]","{""eps"": 1e-6, ""dim"": 1, ""keep"": true, ""mode"": ""sum""}","[-0.5, 1e-5]","a, b")"
    "\n";
const std::string kMeaning =
    R"(1 x float16[2, 3][-0.5, 1e-05] w None {"eps":1e-06,"dim":1,"keep":true,"mode":"sum"} a, b)";

std::string meaning_of(const std::vector<Case>& cases) {
  std::vector<std::string> words;
  for (const Case& each : cases) {
    words.push_back(std::to_string(each.id));
    for (const Input& input : each.inputs) {
      if (input.kind != Input::Kind::kLeftOut) words.push_back(input.name);
      if (input.kind == Input::Kind::kNull) words.emplace_back("None");
      for (const auto& [type, range] : input.tensors) {
        words.push_back(std::string(dtype_name(type.dtype)) + format_shape(type.shape) + range.text());
      }
    }
    words.insert(words.end(), {dump_json(each.attrs), each.note});
    words.insert(words.end(), each.warnings.begin(), each.warnings.end());
  }
  return join(words, " ");
}

std::vector<Case> from_csv(const std::string& text) {
  static const Task kTask = fixtures::parse_proto(kProto);
  return read_cases(parse_cases_csv(text, "cases.csv"), kTask);
}

std::vector<Case> from_yaml(const std::string& text) {
  return read_cases(parse_yaml(text, "cases.yaml"), fixtures::parse_proto(kProto));
}

std::string changed(const std::string& text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  return replace_all(text, from, to);
}

/// From each change, "old|new", to a part of the error.
template <class Read>
void expect_refusals(const Read& read, const std::string& text, const Pairs& refusals) {
  for (const auto& [change, error] : refusals) {
    const std::vector<std::string> sides = split(change, '|');
    EXPECT_THAT([&] { return read(changed(text, sides[0], sides[1])); }, throws_with(error)) << change;
  }
}

TEST(Dtypes, HaveTheNamesThatPeopleUse) {
  const Pairs names = {{"fp16", "float16"},      {"torch.float16", "float16"}, {" Half ", "float16"},
                       {"BF16", "bfloat16"},     {"float", "float32"},         {"DT_FLOAT", "float32"},
                       {"torch.long", "int64"},  {"uint8_t", "uint8"},         {"np.int16", "int16"},
                       {"ACL_BF16", "bfloat16"}, {"double", "float64"}};
  for (const auto& [written, meant] : names) EXPECT_EQ(dtype_name(parse_dtype(written).value()), meant);
  for (const char* unclear : {"np.float", "i8", "fp8", "torch.", ""}) EXPECT_FALSE(parse_dtype(unclear)) << unclear;
}

TEST(CasesYaml, OtherSpellingsMeanTheSame) {
  EXPECT_EQ(meaning_of(from_yaml(kYaml)), kMeaning);
  const Pairs changes = {{"cases", "Cases"},
                         {"case_id: 1", "CASE_ID: '1'"},
                         {"case_id: 1", "Case ID: 1.0"},
                         {"input_shape", "inputShape"},
                         {"[2, 3]", "[2.0, '3']"},
                         {"null", "None"},
                         {"[float16]", "torch.half"},
                         {"value_range", "Value-Range"},
                         {"eps: 1.0e-6", "EPS: 1e-6"},
                         {"dim: 1", "dim: '1'"},
                         {"dim: 1", "dim: 1.0"},
                         {"true", "'TRUE'"},
                         {"true", "1"},
                         {"dtype:", "dtype\u00a0:"}};
  for (const auto& [from, to] : changes) EXPECT_EQ(meaning_of(from_yaml(changed(kYaml, from, to))), kMeaning) << to;
  EXPECT_EQ(from_yaml(changed(kYaml, "true", "'false'"))[0].attrs["keep"], false);
  EXPECT_EQ(from_yaml(changed(kYaml, "sum", "'None'"))[0].attrs["mode"], "None");
}

TEST(CasesYaml, WhatCouldMeanTwoThingsIsRefused) {
  expect_refusals(from_yaml, kYaml,
                  {{"case_id: 1|case_id: 010", "cases.yaml:2:12: YAML reads 010 as 8"},
                   {"[2, 3]|[1,024]", "no comma between its thousands, found '024'"},
                   {"[2, 3]|[1,000]", "found '000'"},
                   {"[2, 3]|[4.000]", "4.000 may be 4 or 4000"},
                   {"[2, 3]|[2，3]", "with U+FF0C in place of ','"},
                   {"-0.5|−0.5", "with U+2212 in place of '-'"},
                   {"-0.5, 1.0e-5|-0,5, 0,5", "no comma inside a number"},
                   {"1.0e-5|0100", "YAML reads 0100 as 64"},
                   {"1.0e-6|'0,5'", "expected a number for 'eps', found '0,5', with a comma"},
                   {"dim: 1|dim: 1.5", "expected a whole number for 'dim'"},
                   {"dim: 1|dim: 1:30", "YAML reads 1:30 as 90"},
                   {"dim: 1|dim:1", "expected an attr's name, found 'dim:1'"},
                   {"dim: 1|Dim: 1, DIM: 2", "'DIM' sets 'dim' a second time"},
                   {"true|maybe", "expected true or false for 'keep'"},
                   {"sum|off", "off reads as a boolean"},
                   {"sum|None", "write null for no value"},
                   {"sum|“sum”", "U+201C"},
                   {"  note|  DType: int8\n  note", "cases.yaml:7:3: 'DType' repeats 'dtype'"},
                   {"  note|  keep: false\n  note", "cases.yaml:7:3: 'keep' belongs under 'attrs'"},
                   {"mode: sum|value_range: [0, 1]", "belongs beside 'attrs'"},
                   {"  note: a, b|attrs: {dim: 0}", "cases.yaml:7:1: 'attrs' belongs in a case"},
                   {"  note|\u00a0\u00a0note", "cases.yaml:7:1: this line is indented with U+00A0"}});
}

TEST(CasesYaml, LikelyMistakesAreWarnedOf) {
  const Pairs warnings = {
      {"eps:|epps:",
       "cases.yaml:6:11: the schema has no attr 'epps', so the operator does not get it. Did you mean eps?"},
      {"[2, 3]|[16,384, 2]", "384 is an axis of its own"},
      {"dim: 1|f: [0,5, 1,5]", "5 is a number of its own"},
      {"dim: 1|dim: [1]", "'dim' is given a list, but its type is int"},
      {"[2, 3]|null", "'x' is given no shape"},
      {"null|[[1], [1]]", "one range for a tensor list"},
      {"null|[[1], [1]]", "'w' is given a list of tensors, but its type is Tensor?"},
      {"[float16]|[float16, float16, int8]", "this dtype is ignored"},
      {"[-0.5, 1.0e-5]|[[0, 1], [0, 1], [0, 2]]", "this range is ignored"},
      {"value_range|bounds", "'bounds' is ignored"},
      {"note: a, b|operator: Exp", "this case is for 'Exp', not Norm"}};
  for (const auto& [change, warning] : warnings) {
    const std::vector<std::string> sides = split(change, '|');
    EXPECT_THAT(from_yaml(changed(kYaml, sides[0], sides[1]))[0].warnings, ::testing::Contains(HasSubstr(warning)));
  }
  EXPECT_THAT(from_yaml(changed(kYaml, "[2, 3]", "[16,384,2]"))[0].warnings, IsEmpty());
  EXPECT_THAT(from_yaml(changed(kYaml, "dim: 1", "dim: 1, f: [], for_the_hook: 2"))[0].warnings, IsEmpty());
}

TEST(ProtoYaml, OtherSpellingsMeanTheSame) {
  std::string text = kProto;
  for (const auto& [from, to] : Pairs{{"operator:", "Operator:"},
                                      {"name: x", "Name: X"},
                                      {"Tensor x", "tensor\u00a0x"},
                                      {"[float16]", "'FP16, torch.bfloat16, int4'"},
                                      {"compare: false", "Compare: FALSE"},
                                      {"dim_attr: dim", "DimAttr: DIM"},
                                      {"value_output: y", "value_output: Y"}}) {
    text = changed(text, from, to);
  }
  const Task task = fixtures::parse_proto(text + "  Precision_Thresholds: {bf16: 0.5}\n");
  EXPECT_EQ(task.inputs[0].name, "x");
  EXPECT_EQ(task.schema.parameters[0].type, "Tensor");
  EXPECT_THAT(task.outputs[0].dtypes, ElementsAre("float16", "bfloat16", "int4"));
  EXPECT_FALSE(task.outputs[1].compare);
  EXPECT_EQ(task.outputs[1].index_gather->dim_attr, "dim");
  EXPECT_EQ(task.outputs[1].index_gather->value_output, "y");
  EXPECT_EQ(task.thresholds.at(DType::kBFloat16), 0.5);
}

TEST(ProtoYaml, MustAgreeWithItself) {
  expect_refusals(fixtures::parse_proto, kProto + "  last: 0\n",
                  {{"name: w|name: weight", "proto.yaml:6:12: expected an input that the schema has (x, w)"},
                   {"Norm|" + std::string(300, 'x'), "expected an operator's name of at most 256 bytes"},
                   {"keep|" + std::string(300, 'x'), "longer than 256 bytes"},
                   {"name: w|name: X", "two tensors are named 'x'"},
                   {"name: w|name: w, compare: false", "'compare' belongs on an output"},
                   {"Tensor x|x:Tensor", "expected the type before the name"},
                   {"Tensor x|Tensor[] x", "cannot point into a list"},
                   {"dim_attr: dim|dim_attr: axis", "expected the name of an attr in the schema, found 'axis'"},
                   {"dim_attr: dim|dim: 0, keepdim_attr: x", "expected the name of an attr in the schema, found 'x'"},
                   {"dim_attr: dim|dim: 0, keepdim_atr: keep", "Did you mean keepdim_attr?"},
                   {"value_output: y|value_output: z", "expected the name of an output"},
                   {"value_output: y|value_output: i", "names the indices themselves"},
                   {"compare|compair", "Did you mean compare?"},
                   {"float16|flaot16", "Did you mean float16?"},
                   {"last: 0|precision_thresholds: {half: .nan}", "expected a threshold of 0 or more"},
                   {"last: 0|precision_thresholds: {half: 1, fp16: 2}", "a second threshold for float16"},
                   {"  last: 0|precision_thresholds: {half: 1}", "belongs under 'operator'"},
                   {"last: 0|compare: false", "belongs on an output"}});
}

TEST(CasesCsv, TablesAsSpreadsheetsSaveThem) {
  const std::string attrs = "{'eps': '1e-06', 'dim': 1, 'keep': True, 'mode': 'sum'}";
  const std::vector<std::string> tables = {
      kHeader + kRow,
      "```csv\n" + kHeader + changed(kRow, "Norm", "norm.") + "```\n",
      "sep=,\nMy cases,,\n,,\n" + kHeader + "\n,,,,,,\n# a comment, with a comma\n" + kRow + " \n,,,,,,,,",
      kHeader + '"' + replace_all(trim(kRow), "\"", "\"\"") + "\"\n",
      kHeader + changed(kRow, "\"a, b\"", "\"a,\" b"),
      "Note;Value Range;ATTRS;DType;Input shape;Case ID;;\na, b;(-.5, 1E-5);" + attrs + ";FP16;[(2, 3), None];1,0;;\n",
      "\tcase_id\tinput_shape\tdtype\tvalue_range\tattrs\tnote\towner\n0\t001\t[torch.Size([2, 3]), None]\t"
      "torch.half, None\t[float('-0.5'), '1e-5']\t" +
          attrs + "\ta, b\n",
      ("case_id | input_shape | dtype | value_range | attrs | note\n1.0 | 【［２，３］，null】 | [‘half’] | "
       "[−0.5,\u00a01e-5] | "
       "{“eps”: 1e-6, dim: 1, “keep”: TRUE, “mode”： “sum”,} | \"a, b\" \n")};
  for (const std::string& table : tables) EXPECT_EQ(meaning_of(from_csv(table)), kMeaning) << table;
}

TEST(CasesCsv, EmptyCellsAndNumbersThatJsonLacks) {
  EXPECT_EQ(meaning_of(from_csv("case_id;input_shape;dtype;value_range;attrs\n010;(4,);int8;;\n"
                                "2;[4];half;['-inf', Infinity];{'eps': 'inf', 'mode': None}\n")),
            R"(10 x int8[4][0, 100] {}  2 x float16[4][-inf, inf] {"eps":{"$float":"inf"},"mode":null} )");
  EXPECT_EQ(from_csv(kHeader + changed(kRow, "sum", R"(\u00e9 “it's”)"))[0].attrs["mode"], "é “it's”");
  EXPECT_EQ(from_csv(kHeader + changed(kRow, "a, b", "=1\n\"\"a\"\""))[0].note, "=1\n\"a\"");
}

TEST(CasesCsv, ErrorsNameThePlaceAndTheCause) {
  expect_refusals(from_csv, kHeader + kRow,
                  {{"case_id|id", "cases.csv:1:1: there is no column 'case_id'"},
                   {"value_range|value_rang", "cases.csv:1:42: unknown key 'value_rang'. Did you mean value_range?"},
                   {"note|" + std::string(300, 'x'), "expected a column's name of at most 256 bytes"},
                   {"note|DTYPE", "'DTYPE' repeats 'dtype'"},
                   {"note|eps", "'eps' belongs under 'attrs'"},
                   {"Norm,1|Norm,\"1,5\"", "cases.csv:2:7: expected a whole number as the case id, found '1,5'"},
                   {"Norm,1|Norm,\"1,000\"", "found '1,000'"},
                   {"Norm,1|Norm,#REF!", "found '#REF!'"},
                   {"Norm,1|Norm,", "cases.csv:2:1: 'case_id' is missing or empty"},
                   {"Norm|#Norm", "a case starts with '#'"},
                   {"\"[[2, 3], null]\"|[[2, 3], null]",
                    "cases.csv:2:11: input_shape: expected ',' or ']', but the cell ends; a cell that holds"},
                   {"[2, 3]|(2)", "(x) may be a list or its one item"},
                   {"[2, 3]|[1,024]", "thousands"},
                   {"[2, 3]|[2; 3]", "cases.csv:2:12: expected ',' or ']' in input_shape, found '; 3], null]'"},
                   {"\"\"dim\"\": 1|\"\"dim\"\": x", "cases.csv:2:67: expected a whole number for 'dim'"},
                   {"\"\"dim\"\"|\"\"eps\"\"", "duplicate key 'eps'"},
                   {"1e-6|0,5", "write a decimal comma as a point"},
                   {"-0.5, 1e-5|-0,5, 0,5", "no comma inside a number"},
                   {"[-0.5, 1e-5]|0,5", "expected the end of the cell in value_range"},
                   {"\"\"float16\"\"|\"float16\"", "inside one, write \" as \"\""},
                   {"\"a, b\"|a, b", "a cell beyond the header's 7 columns"},
                   {"\"a, b\"|\"a, b", "this quote is never closed"},
                   {",\"[-0.5, 1e-5]\",\"a, b\"|", "the row ends before the column 'value_range'"},
                   {"[2, 3]|" + std::string(5000, '['), "nested more than 16 levels"}});
  EXPECT_THAT([] { return from_csv(kRow + kHeader + kRow); },
              throws_with("cases.csv:1:1: a case stands above the header"));
  EXPECT_THAT([] { return from_csv(kHeader + kRow + kRow); },
              throws_with("cases.csv:3:6: case id 1 is already used on line 2"));
  EXPECT_THAT([] { return from_csv(kHeader); }, throws_with("a task needs a case"));
  EXPECT_THAT([] { return from_csv(""); }, throws_with("cases.csv:1:1: expected a header row"));
}

TEST(Csv, ReadsRandomTablesBack) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const char separator = ",;\t|"[trial % 4];
    std::vector<std::vector<std::string>> table(1 + random() % 4);
    std::string text;
    for (std::vector<std::string>& row : table) {
      row.resize(1 + random() % 4, "x");
      for (std::string& cell : row) {
        for (unsigned count = random() % 6; count > 0; --count) cell += "a\",;\t|\n '"[random() % 9];
        text += '"' + replace_all(cell, "\"", "\"\"") + '"' + (&cell == &row.back() ? '\n' : separator);
      }
    }
    std::vector<std::vector<std::string>> read;
    for (CsvReader reader(text, separator, {}); !reader.at_end();) {
      read.emplace_back();
      for (const YamlNode& cell : reader.read_row()) read.back().push_back(cell.text);
    }
    ASSERT_EQ(read, table);
  }
}

TEST(CasesCsv, RandomJsonAttrsSurviveAndDamageIsRefusedCleanly) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string word;
    for (unsigned count = random() % 6; count > 0; --count) word += "a1\"'\\,:]}\n\x01"[random() % 11];
    const double number = std::ldexp(static_cast<std::int32_t>(random()), static_cast<int>(random() % 200) - 100);
    const Json attrs = {{"mode", word}, {"eps", number}, {"dim", static_cast<std::int32_t>(random())}};
    std::string text = fmt::format("{}Norm,1,[4],half,\"{}\",,\n", kHeader,
                                   replace_all(dump_json(attrs, trial % 2 == 0 ? -1 : 1), "\"", "\"\""));
    ASSERT_EQ(from_csv(text)[0].attrs, attrs) << text;
    for (int i = 0; i < 2; ++i) text[random() % text.size()] = "[]{}(),;:\"'\\\n\xE2\0"[random() % 15];
    try {
      from_csv(text);
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), ::testing::ContainsRegex("^cases.csv:[0-9]+:[0-9]+: "));
    }
  }
}

TEST(CasesCsv, TheOfficialTablesGiveTheOfficialCases) {
  const fs::path checkout = testing::official_bench_dir();
  if (checkout.empty()) GTEST_SKIP() << "CAIRN_TEST_CANN_BENCH is not set";
  Suite suite = load_suite(checkout / "tasks");
  ASSERT_EQ(suite.tasks.size(), 53);
  for (Task& task : suite.tasks) {
    std::vector<Case> cases = read_cases(parse_cases_csv(read_text_file(task.folder / "cases.csv"), "cases.csv"), task);
    for (std::vector<Case>* list : {&cases, &task.cases}) {
      for (Case& each : *list) {
        each.note.clear();
        each.warnings = {std::to_string(each.warnings.size())};
      }
    }
    EXPECT_EQ(meaning_of(cases), meaning_of(task.cases));
  }
}

class SavedTask : public ::testing::Test {
 protected:
  SavedTask() {
    write("proto.yaml", kProto);
    write("golden.py", "");
  }
  void write(const std::string& name, const std::string& bytes) const { write_file(folder_.path() / name, bytes); }
  void rename(const std::string& from, const std::string& to) const {
    fs::rename(folder_.path() / from, folder_.path() / to);
  }
  [[nodiscard]] std::vector<Case> load() const { return load_task(folder_.path(), folder_.path()).cases; }
  [[nodiscard]] auto loading() const {
    return [this] { return load(); };
  }

  TempDir folder_;
};

TEST_F(SavedTask, FilesAreFoundInAnyLetterCaseAndYamlWins) {
  rename("proto.yaml", "Proto.YML");
  EXPECT_TRUE(is_task_folder(folder_.path()));
  EXPECT_THAT(loading(), throws_with("cases.yaml: cannot read"));
  write("Cases.xlsx", "");
  EXPECT_THAT(loading(), throws_with("Cases.xlsx: cases are read from cases.yaml or cases.csv"));
  write("CASES.CSV", kHeader + kRow);
  EXPECT_EQ(meaning_of(load()), kMeaning);
  write("cases.yml", changed(kYaml, "case_id: 1", "case_id: 2"));
  EXPECT_EQ(load()[0].id, 2);
  write("Cases.yaml", kYaml);
  EXPECT_THAT(loading(), throws_with("both Cases.yaml and cases.yml could be cases.yaml"));
  rename("Cases.yaml", "cases.yaml");
  EXPECT_EQ(load()[0].id, 1);
  rename("golden.py", "Golden.py");
  EXPECT_THAT(loading(), throws_with("Golden.py: rename it to golden.py"));
}

TEST_F(SavedTask, UnicodeInEveryWidth) {
  const std::string text = replace_all(kHeader + kRow, "\n", "\r\n");
  const auto widened = [&](std::size_t before, std::size_t after) {
    std::string bytes;
    for (const char c : text) bytes += std::string(before, '\0') + c + std::string(after, '\0');
    return bytes;
  };
  for (const std::string& bytes : {"\xEF\xBB\xBF" + text, "\xFF\xFE" + widened(0, 1), widened(0, 1), widened(1, 0),
                                   std::string("\xFF\xFE\0\0", 4) + widened(0, 3)}) {
    write("cases.csv", bytes);
    EXPECT_EQ(meaning_of(load()), kMeaning);
  }
  write("cases.csv", "PK\x03\x04zip");
  EXPECT_THAT(loading(), throws_with("cases.csv:1: this is a workbook"));
}

// The bytes are those of Python's gbk and cp1252 codecs. 0xD5 0x5C ends with a backslash.
TEST_F(SavedTask, AGuessedEncodingMayTouchOnlyProse) {
  write("cases.csv", kHeader + changed(kRow, "a, b", "\xB6\xD4\xC6\xEB\xD5\x5C"));
  EXPECT_EQ(load()[0].note, "对齐誠");
  EXPECT_THAT(load()[0].warnings, ElementsAre(HasSubstr("cases.csv:2: not UTF-8, so read as GBK")));
  write("cases.csv", kHeader + changed(changed(kRow, "a, b",
                                               "Gr\xF6\xDF"
                                               "e d\xE9j\xE0"),
                                       "\"\"sum\"\"", "\x93sum\x94"));
  EXPECT_EQ(load()[0].note, "Größe déjà");
  EXPECT_EQ(load()[0].attrs["mode"], "sum");
  write("cases.yaml", changed(kYaml, "sum", "'caf\xE9'"));
  EXPECT_THAT(loading(), throws_with("cases.yaml:6:50: this value is not ASCII and the file is not UTF-8"));
}

}  // namespace
}  // namespace cairn::task
