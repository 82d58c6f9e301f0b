#include "cli/flag_values.h"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <tuple>

#include "base/error.h"

namespace cairn::cli {
namespace {

using Numbers = std::vector<std::int64_t>;

TEST(FlagValues, CountsAreDecimalAndNeverClamped) {
  EXPECT_EQ(parse_count("010"), 10);
  EXPECT_EQ(parse_count(" 08"), 8);
  EXPECT_EQ(parse_count("1000", 1000), 1000);
  EXPECT_THROW(std::ignore = parse_count("1001", 1000), InputError);
  for (const char* text : {"", "-1", "1.5", "0x10", "9223372036854775808"})
    EXPECT_THROW(std::ignore = parse_count(text), InputError) << text;
}

TEST(FlagValues, IdsAndLevelsMayBeRanges) {
  EXPECT_EQ(parse_ids("5-8"), (Numbers{5, 6, 7, 8}));
  EXPECT_EQ(parse_ids("9223372036854775807"), Numbers{std::numeric_limits<std::int64_t>::max()});
  EXPECT_EQ(parse_levels("L2-Level3"), (Numbers{2, 3}));
  for (const char* text : {"8-5", "1-", "-3", "1-2-3", "0-9223372036854775807", "L1"})
    EXPECT_THROW(std::ignore = parse_ids(text), InputError) << text;
}

TEST(FlagValues, SizesHaveBinaryUnits) {
  EXPECT_EQ(parse_bytes("8GB"), 8ULL << 30);
  EXPECT_EQ(parse_bytes("1.5 GiB"), 3ULL << 29);
  EXPECT_EQ(parse_bytes("512m"), 512ULL << 20);
  EXPECT_EQ(parse_bytes("100B"), 100);
  for (const char* text : {"", "GB", "0", "-1", "8 GBs", "8ib", "inf", "nan", "1e30"})
    EXPECT_THROW(std::ignore = parse_bytes(text), InputError) << text;
}

TEST(FlagValues, AnyTextIsReadOrRefused) {
  constexpr std::string_view kCharacters = "0019-. lLgbie";
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 5, ' ');
    for (char& c : text) c = kCharacters[random() % kCharacters.size()];
    const auto holds = [&](const auto& property) {
      try {
        EXPECT_TRUE(property()) << text;
        ++accepted;
      } catch (const InputError& error) {
        EXPECT_NE(std::string_view(error.what()).find('\''), std::string_view::npos);
      }
    };
    holds([&] { return parse_count(text) == std::stoll(text); });
    holds([&] { return parse_ids(text).front() == std::stoll(text); });
    holds([&] { return parse_levels(text).front() >= 0; });
    holds([&] { return parse_bytes(text) >= std::stod(text) - 1; });
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace cairn::cli
