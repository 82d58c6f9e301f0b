// Sorting, against the standard library's stable sort.
#include "cairn/ascendc/sort.h"

#include <list>

#include "cairn/tiling/sort.h"
#include "vector/harness.h"

namespace cairn::testing {
namespace {

using namespace AscendC;

constexpr std::size_t kScores = 0, kIndices = 32 * 1024, kRecords = 64 * 1024, kScratch = 124 * 1024;

struct Record {
  std::uint64_t score;
  std::uint64_t index;
  bool operator==(const Record&) const = default;
};
using Records = std::vector<Record>;

/// The largest or the smallest first. A NaN comes before them all, or after if its sign is set.
Records in_order(const Records& records, Element type, bool is_descending = true) {
  std::list<Record> sorted(records.begin(), records.end());
  sorted.sort([&](const Record& a, const Record& b) {
    const Real first = decode(type, a.score), second = decode(type, b.score);
    const auto tier = [&](Real value, std::uint64_t bits) {
      return !std::isnan(value) ? 1 : bits > all_ones(type) / 2 ? 2 : 0;
    };
    if (std::isnan(first) || std::isnan(second)) return tier(first, a.score) < tier(second, b.score);
    return is_descending ? first > second : first < second;
  });
  return {sorted.begin(), sorted.end()};
}

Records random_records(Element type, std::size_t count, std::mt19937_64& random) {
  Records records(count);
  for (Record& record : records) record = {random_bits(type, random), random() >> 32};
  return records;
}

Records slice(const Records& records, std::size_t first, std::size_t count) {
  return {records.begin() + std::ptrdiff_t(first), records.begin() + std::ptrdiff_t(first + count)};
}

Image with_columns(const Records& records, Element type) {
  Image image;
  for (std::size_t i = 0; i < records.size(); ++i) {
    image.set({kScores, type}, records[i].score, i);
    image.set({kIndices, Element::kUInt32}, records[i].index, i);
  }
  return image;
}

void put_records(Image& image, std::size_t address, const Records& records) {
  for (std::size_t i = 0; i < records.size(); ++i)
    image.set({address, Element::kUInt64}, records[i].index << 32 | records[i].score, i);
}

Records columns_of(const Image& image, Place scores, std::size_t indices, std::size_t count) {
  Records records;
  for (std::size_t i = 0; i < count; ++i)
    records.push_back({image.bits(scores, i), image.bits({indices, Element::kUInt32}, i)});
  return records;
}

template <class T>
class Sorting : public ::testing::Test {
 protected:
  static constexpr Element kType = kElement<typename T::type>;
  std::mt19937_64 random{element_bits(kType)};
};
using ScoreTypes = ::testing::Types<std::type_identity<half>, std::type_identity<float>>;  // half has no typeinfo.
TYPED_TEST_SUITE(Sorting, ScoreTypes);

TYPED_TEST(Sorting, GroupsOf32) {
  using T = TypeParam::type;
  for (const std::size_t repeats : {0, 1, 7, 200}) {
    const Records records = random_records(this->kType, 32 * repeats, this->random);
    const Image image = with_columns(records, this->kType);
    Image expected = image;
    for (std::size_t group = 0; group < repeats; ++group)
      put_records(expected, kRecords + 256 * group, in_order(slice(records, 32 * group, 32), this->kType));
    const auto kernel = [&] { Sort32(at<T>(kRecords), at<T>(kScores), at<std::uint32_t>(kIndices), repeats); };
    EXPECT_TRUE(image.after(kernel).equals(expected)) << repeats;
  }
}

TYPED_TEST(Sorting, MergesListsOfAnyLengths) {
  using T = TypeParam::type;
  for (int round = 0; round < 24; ++round) {
    const std::size_t lists = 2 + round % 3;
    const bool stops = round % 2 == 0;
    Image image;
    Records all;
    std::uint16_t lengths[4] = {9, 9, 9, 9};
    LocalTensor<T> sources[4];
    for (std::size_t list = 0; list < lists; ++list) {
      lengths[list] = (stops ? 1 : 0) + this->random() % 90;
      Records sorted = in_order(random_records(this->kType, lengths[list], this->random), this->kType);
      for (Record& record : sorted) record.index = list;
      const std::size_t address = 1024 * list + 8 * (this->random() % 4);
      put_records(image, address, sorted);
      sources[list] = at<T>(address);
      all.insert(all.end(), sorted.begin(), sorted.end());
    }
    Records merged;
    std::array<std::uint32_t, 4> taken{}, reported{};
    for (const Record& record : in_order(all, this->kType)) {
      merged.push_back(record);
      if (++taken[record.index] == lengths[record.index] && stops) break;
    }
    Image expected = image;
    put_records(expected, kRecords, merged);

    const auto kernel = [&] {
      const MrgSortSrcList<T> from(sources[0], sources[1], sources[2], sources[3]);
      const std::uint16_t valid = (1 << lists) - 1;
      if (round % 4 == 0) return MrgSort<T, true>(at<T>(kRecords), from, lengths, reported.data(), valid, 1);
      MrgSort(at<T>(kRecords), from, {lengths, stops, valid, 1});
      std::uint16_t counts[4];
      GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
      std::ranges::copy(counts, reported.begin());
    };
    EXPECT_TRUE(image.after(kernel).equals(expected)) << round;
    EXPECT_EQ(reported, taken) << round;
  }
}

TYPED_TEST(Sorting, SortsFullyAndExtracts) {
  using T = TypeParam::type;
  for (const std::size_t repeats : {1, 2, 4, 5, 16, 17, 23, 65, 130, 240}) {
    const std::size_t count = 32 * repeats;
    const Records records = random_records(this->kType, count, this->random);
    const Image result = with_columns(records, this->kType).after([&] {
      LocalTensor<T> scores;
      Concat(scores, at<T>(kScores), {}, count / 16);
      const auto sorted = at<T>(kRecords, GetSortLen<T>(count) * sizeof(T));
      Sort<T, true>(sorted, scores, at<std::uint32_t>(kIndices), at<T>(kScratch, 8 * count), repeats);
      Extract(at<T>(kScores), at<std::uint32_t>(kIndices), sorted, repeats);
    });
    EXPECT_TRUE(columns_of(result, {kScores, this->kType}, kIndices, count) == in_order(records, this->kType)) << count;
  }
}

struct TopKCase {
  bool is_small, has_indices, takes_largest;
  std::int32_t rows, length, k;
};

template <class T, bool kHasIndices, TopKMode kMode>
void call_top_k(const TopKCase& shape, std::size_t values, std::size_t places, std::size_t finished) {
  std::uint32_t most = 0, least = 0;
  const auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  GetTopKMaxMinTmpSize(platform, shape.length, shape.rows, false, kHasIndices, kMode, true, sizeof(T), most, least);
  TopK<T, kHasIndices, true, false, kMode>(at<T>(values), at<std::int32_t>(places), at<T>(kScores),
                                           at<std::int32_t>(kIndices), at<bool>(finished),
                                           at<std::uint8_t>(kScratch - 4096, least), shape.k, {},
                                           {shape.rows, shape.length, shape.length - 1}, shape.takes_largest);
}

TYPED_TEST(Sorting, TopKOfEachRow) {
  using T = TypeParam::type;
  constexpr std::size_t kValues = kRecords, kPlaces = kRecords + 24 * 1024, kFinished = kRecords + 48 * 1024;
  constexpr TopKCase kCases[] = {{false, false, true, 3, 32, 1},      {false, true, false, 5, 160, 19},
                                 {false, false, false, 2, 4096, 100}, {false, true, true, 4, 544, 543},
                                 {true, false, true, 250, 32, 5},     {true, true, false, 7, 32, 31},
                                 {true, false, false, 1, 32, 3}};
  for (const TopKCase& shape : kCases) {
    Records records = random_records(this->kType, std::size_t(shape.rows) * shape.length, this->random);
    for (Record& record : records) record.score = encode(this->kType, decode(this->kType, record.score));
    Image image = with_columns(records, this->kType);
    for (std::int32_t row = 0; row < shape.rows; ++row) image.set({kFinished, Element::kUInt8}, row == 1, row);
    const Image result = image.after([&] {
      const auto call = shape.is_small ? (shape.has_indices ? call_top_k<T, true, TopKMode::TOPK_NSMALL>
                                                            : call_top_k<T, false, TopKMode::TOPK_NSMALL>)
                                       : (shape.has_indices ? call_top_k<T, true, TopKMode::TOPK_NORMAL>
                                                            : call_top_k<T, false, TopKMode::TOPK_NORMAL>);
      call(shape, kValues, kPlaces, kFinished);
    });

    const auto pitch = [&](std::size_t size) {
      return shape.is_small ? shape.k * size : (shape.k * size + 31) / 32 * 32;
    };
    for (std::size_t row = 0; row < std::size_t(shape.rows); ++row) {
      Records expected = slice(records, row * shape.length, shape.length);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        if (!shape.is_small) expected[i].index = records[i].index;
        if (!shape.has_indices) expected[i].index = i;
        if (!shape.is_small && row == 1) expected[i].index = shape.length - 1;
      }
      const Place values{kValues + row * pitch(sizeof(T)), this->kType};
      ASSERT_TRUE(columns_of(result, values, kPlaces + row * pitch(4), shape.k) ==
                  slice(in_order(expected, this->kType, shape.takes_largest), 0, shape.k))
          << "row " << row << " of " << shape.length;
    }
    const Place last_row{kValues + (shape.rows - 1) * pitch(sizeof(T)), this->kType};
    EXPECT_EQ(result.bits(last_row, shape.k), image.bits(last_row, shape.k));
  }
}

TEST(SortChecks, OfArguments) {
  const auto x = at<float>(0, 1024), y = at<float>(1024, 1024), z = at<float>(2048, 1024);
  const auto indices = at<std::uint32_t>(3072, 1024);
  EXPECT_CLEAN(Sort32(x, y, indices, 4));
  EXPECT_ERROR("out-of-bounds", "dst", Sort32(x, y, indices, 5));
  EXPECT_ERROR("overlap", "the scores", Sort32(x, x, indices, 2));
  EXPECT_ERROR("out-of-bounds", "Sort: dst", Sort<float, true>(x, y, indices, z[8], 4));

  const std::uint16_t lengths[] = {16, 16, 16, 16};
  EXPECT_CLEAN(MrgSort(x, {y[2], z, {}, {}}, {lengths, false, 3, 1}));
  EXPECT_ERROR("misaligned", "src1", MrgSort(x, {y[1], z, {}, {}}, {lengths, false, 3, 1}));
  EXPECT_ERROR("uninitialized-tensor", "src3", MrgSort(x, {y, z, {}, {}}, {lengths, false, 7, 1}));
  EXPECT_ERROR("overlap", "still to be merged", MrgSort(x, {y, x, {}, {}}, {lengths, false, 3, 1}));
  EXPECT_WARNING("overlap", "not allow", MrgSort(x, {y, x[32], {}, {}}, {lengths, false, 3, 1}));
  EXPECT_WARNING("merge-lists", "validBit is 5", MrgSort(x, {y, {}, z, {}}, {lengths, false, 5, 1}));

  const auto places = at<std::int32_t>(3072, 1024);
  const auto scratch = at<std::uint8_t>(4096, 1024);
  EXPECT_ERROR("parameter-range", "multiple of 32", TopK(x, places, y, {}, {}, scratch, 1, {}, {1, 40, 40}));
  EXPECT_ERROR("parameter-range", "k", TopK(x, places, y, {}, {}, scratch, 33, {}, {1, 32, 32}));
}

TEST(SortChecks, AnUndefinedScoreSpoilsTheOrderAndAnUndefinedIndexOnlyItself) {
  const auto findings = [](std::int32_t scores, std::int32_t indices, std::uint32_t word) {
    return launch([&] {
             CreateVecIndex(at<float>(0), 0.0F, scores);
             CreateVecIndex(at<std::int32_t>(1024), 0, indices);
             Sort<float, true>(at<float>(2048), at<float>(0), at<std::uint32_t>(1024), at<float>(4096), 2);
             at<std::uint32_t>(2048).GetValue(word);
           })
        .findings.size();
  };
  EXPECT_EQ(findings(64, 64, 1), 0);
  EXPECT_EQ(findings(63, 64, 0), 1);
  EXPECT_EQ(findings(64, 63, 0), 0);
  EXPECT_EQ(findings(64, 63, 1), 1);
  EXPECT_EQ(findings(64, 63, 3), 0);
}

}  // namespace
}  // namespace cairn::testing
