#include "chip/chip.h"

#include <random>

#include "support/environment.h"

namespace cairn {
namespace {

using ::testing::ElementsAre;
using testing::throws_with;

constexpr std::string_view kHeader = R"("version": 1, "name": "X", "soc_name": "AscendX", "anchor_label": "x")";

Chip load_text(const std::string& text) {
  const TempDir folder;
  write_file(folder.path() / "chip.json", text);
  return load_chip((folder.path() / "chip.json").string());
}

std::string variant_of_910b2(const std::string& parameters) {
  return "{" + std::string(kHeader) + R"(, "extends": "910B2", "parameters": {)" + parameters + "}}";
}

TEST(Chip, ListsAndLoadsItsOwnFiles) {
  EXPECT_THAT(chip_names(), ElementsAre("910B1", "910B2", "910B3", "910B4", "910C", "950PR", "A2-20c-1650MHz"));
  for (const std::string& name : chip_names()) {
    const Chip chip = load_chip(name);
    EXPECT_EQ(chip.name, name);
    const std::string model = name == "910C" ? "910_93" : name.starts_with("A2") ? "910B" : name;
    EXPECT_THAT(chip.soc_name, ::testing::StartsWith("Ascend" + model));
    EXPECT_EQ(chip.vector_cores, 2 * chip.cube_cores);
  }
}

TEST(Chip, The910CIsEmulatedAndThe950PRIsNot) {
  EXPECT_NO_THROW(require_emulated(load_chip("Ascend910_93")));
  EXPECT_THAT([] { require_emulated(load_chip("950pr")); }, throws_with<NotSupportedError>("for limits only"));
}

TEST(Chip, AVariantKeepsWhatItDoesNotState) {
  const Chip chip = load_chip("910B4");
  EXPECT_EQ(chip.vector_cores, 40);
  EXPECT_EQ(chip.clock_hz, 1.5e9);
  EXPECT_EQ(chip.ub_bytes, 192 * kKiB);
}

TEST(Chip, NamesIgnoreCaseAndTheBrand) {
  for (const char* name : {"910b2", "Ascend910B2", "ASCEND910b2"}) EXPECT_EQ(load_chip(name).anchor_label, "910b2");
  EXPECT_THAT([] { return load_chip("310P"); }, throws_with("There is no chip \"310P\". Give one of 910B1, 910B2"));
}

TEST(Chip, ReadsAFileSavedOnWindows) {
  const std::string text = variant_of_910b2("\r\n\"vector_cores\": {\"value\": 6, \"source\": \"a test\"}\r\n");
  EXPECT_EQ(load_text("\xEF\xBB\xBF" + text).vector_cores, 6);
  EXPECT_EQ(
      load_text(variant_of_910b2("\"vector_cores\": {\"value\": 6, \"source\": \"\xB2\xE2\xCA\xD4\"}")).vector_cores,
      6);  // GBK.
}

TEST(Chip, SaysWhatIsWrongWithAFile) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{\n\"version\" 1}", "chip.json: parse error at line 2"},
      {"[]", "\"version\" must be 1"},
      {std::string(100000, '['), "nests over 100 deep"},
      {R"({"version": 1, "extends": "chip.json"})", "leads through more than 4 files"},
      {"{" + std::string(kHeader) + R"(, "parameters": {}})", "is missing"},
      {variant_of_910b2(R"("vector_core": {})"), "Did you mean vector_cores?"},
      {variant_of_910b2(R"("cube_cores": {"value": 0, "source": "s"})"), "a whole number from 1 to 1024"},
      {variant_of_910b2(R"("vector_cores": {"value": 0, "source": "s"})"), "a whole number from 1 to 1024"},
      {variant_of_910b2(R"("vector_cores": {"value": 2.5, "source": "s"})"), "a whole number"},
      {variant_of_910b2(R"("gm_line_bytes": {"value": 384, "source": "s"})"), "must be a power of two"},
      {variant_of_910b2(R"("clock_hz": {"value": 1e9})"), "clock_hz: \"source\" must be given"},
  };
  for (const auto& test : cases) EXPECT_THAT([&] { return load_text(test.first); }, throws_with(test.second));
}

TEST(Chip, ADamagedFileLoadsOrIsRefused) {
  const std::string intact = read_file(testing::source_dir() / "chips" / "910B2.json");
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string text = intact;
    text[random() % text.size()] = "0-e[]{}\",:x"[random() % 11];
    try {
      EXPECT_GE(load_text(text).vector_cores, 1);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 50);
}

}  // namespace
}  // namespace cairn
