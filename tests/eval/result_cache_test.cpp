#include "eval/result_cache.h"

#include <gtest/gtest.h>

namespace cairn::eval {
namespace {

struct ResultCacheTest : testing::Test {
  TempDir home;
  fs::path folder = home.path() / "references";
  ResultCache cache{folder, 1'000'000};  // Large enough that the disk's blocks do not matter.
  const std::string bytes = std::string(300'000, 'x');

  void age(const char* key, int minutes) const {
    fs::last_write_time(folder / key, fs::file_time_type::clock::now() - std::chrono::minutes(minutes));
  }
};

TEST_F(ResultCacheTest, GivesBackWhatWasStored) {
  EXPECT_FALSE(cache.find("a"));
  cache.store("a", {{"golden", 7}}, bytes);
  cache.store("empty", Json::object(), "");
  const std::optional<CachedResult> found = cache.find("a");
  ASSERT_TRUE(found);
  EXPECT_EQ(found->reply, Json({{"golden", 7}}));
  EXPECT_EQ(found->memory->text(), bytes);
  EXPECT_TRUE(cache.find("empty"));
}

TEST_F(ResultCacheTest, DamageIsAMiss) {
  for (const std::string& content : {bytes.substr(1), "y" + bytes.substr(1), std::string()}) {
    cache.store("a", {}, bytes);
    write_file(folder / "a" / "tensors", content);
    EXPECT_FALSE(cache.find("a"));
  }
  cache.store("a", {}, bytes);
  fs::rename(folder / "a", folder / "b");
  EXPECT_FALSE(cache.find("b"));
  write_file(folder / "b" / "index.json", "{");
  EXPECT_FALSE(cache.find("b"));
}

TEST_F(ResultCacheTest, KeepsUnderItsLimitByDroppingWhatWasUsedLongestAgo) {
  for (const char* key : {"a", "b", "c"}) cache.store(key, {}, bytes);
  age("a", 3);
  age("b", 2);
  age("c", 1);
  EXPECT_TRUE(cache.find("a"));
  cache.store("d", {}, bytes);
  cache.store("huge", {}, bytes + bytes);
  EXPECT_FALSE(cache.find("b"));
  EXPECT_FALSE(cache.find("huge"));
  for (const char* key : {"a", "c", "d"}) EXPECT_TRUE(cache.find(key)) << key;
}

TEST_F(ResultCacheTest, AFolderThatCannotBeWrittenIsNoError) {
  write_file(folder, "a file in the way");
  cache.store("a", {}, bytes);
  EXPECT_FALSE(cache.find("a"));
}

}  // namespace
}  // namespace cairn::eval
