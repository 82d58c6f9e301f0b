// The shadow of a strided copy, against a flag for each byte.
#include "emu/check/strided_shadow.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

namespace cairn::emu {
namespace {

constexpr std::int64_t kBytes = 40000;

std::vector<bool> undefined_bytes(const GlobalShadow& shadow, std::int64_t bytes = kBytes) {
  std::vector<bool> flags(bytes);
  shadow.for_each_undefined(0, bytes, [&](std::int64_t begin, std::int64_t end, const GlobalShadow::State&) {
    std::fill(flags.begin() + begin, flags.begin() + end, true);
  });
  return flags;
}

GlobalShadow patchy(std::mt19937& random) {
  GlobalShadow shadow(kBytes, true);
  for (std::uint64_t at = random() % 9; at < kBytes - 20; at += 1 + random() % 40) {
    shadow.spoil(at, at + 1 + random() % 12, {});
  }
  return shadow;
}

TEST(StridedShadow, AnElementIsUndefinedExactlyIfAByteOfItsSourceIs) {
  std::mt19937 random(5);
  for (int round = 0; round < 200; ++round) {
    GlobalShadow source = patchy(random), target = patchy(random);
    const bool is_fill = round % 5 == 0;
    const ShadowedTensor to{&target, kBytes / 2, 1 << random() % 4};
    const ShadowedTensor from{is_fill ? nullptr : &source, kBytes / 2, 1 << random() % 4};
    const auto pick = [&](int least, int most) { return std::uniform_int_distribution(least, most)(random); };
    std::array<CopyAxis, 3> axes{};
    std::int64_t extent = to.element_bytes;
    for (CopyAxis& axis : axes) {
      axis = {pick(1, 5), extent * pick(1, 2), from.element_bytes * (pick(0, 1) == 0 ? 1 : pick(-9, 9))};
      extent = axis.size * axis.to_stride;
      if (pick(0, 5) == 0) axis.to_stride = -axis.to_stride;
    }

    const std::vector<bool> sources = undefined_bytes(source);
    std::vector<bool> expected = undefined_bytes(target);
    for (std::int64_t element = 0; element < axes[0].size * axes[1].size * axes[2].size; ++element) {
      auto read = sources.begin() + from.first_byte;
      auto written = expected.begin() + to.first_byte;
      std::int64_t rest = element;
      for (const CopyAxis& axis : axes) {
        read += rest % axis.size * axis.from_stride;
        written += rest % axis.size * axis.to_stride;
        rest /= axis.size;
      }
      std::fill_n(written, to.element_bytes, !is_fill && std::count(read, read + from.element_bytes, true) > 0);
    }
    follow_strided_copy(to, from, axes);
    ASSERT_TRUE(undefined_bytes(target) == expected) << "round " << round;
  }
}

TEST(StridedShadow, PastTheLimitTheWholeSpanCountsAsDefined) {
  constexpr std::int64_t kRuns = kMostFollowedRuns + 1;
  GlobalShadow target(2 * kRuns, false);
  follow_strided_copy({&target, 0, 1}, {}, std::array{CopyAxis{kRuns, 2, 0}});
  const std::vector<bool> flags = undefined_bytes(target, 2 * kRuns);
  EXPECT_EQ(std::ranges::count(flags, true), 1);
  EXPECT_TRUE(flags.back());
}

}  // namespace
}  // namespace cairn::emu
