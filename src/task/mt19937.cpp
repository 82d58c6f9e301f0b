#include "task/mt19937.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "task/mt19937.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::task::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kState = Mt19937::kStateWords;
constexpr std::size_t kMiddle = 397;
constexpr std::size_t kMostLanes = 16;
constexpr std::size_t kBatch = 4096;  // With the window, it stays in the first-level cache.

using Words = hn::CappedTag<std::uint32_t, kMostLanes>;

/// The words that follow `at[0, kState)`.
HWY_INLINE hn::Vec<Words> twist(const std::uint32_t* at) {
  const Words d;
  const auto next = hn::LoadU(d, at + 1);
  const auto top = hn::Set(d, 0x80000000);
  const auto joined = hn::Or(hn::And(top, hn::Load(d, at)), hn::AndNot(top, next));
  const auto odd = hn::ShiftRight<31>(hn::BitCast(hn::RebindToSigned<Words>(), hn::ShiftLeft<31>(next)));
  const auto matrix = hn::And(hn::BitCast(d, odd), hn::Set(d, 0x9908B0DF));
  return hn::Xor(hn::Xor(hn::ShiftRight<1>(joined), matrix), hn::LoadU(d, at + kMiddle));
}

HWY_INLINE hn::Vec<Words> temper(hn::Vec<Words> y) {
  const Words d;
  y = hn::Xor(y, hn::ShiftRight<11>(y));
  y = hn::Xor(y, hn::And(hn::ShiftLeft<7>(y), hn::Set(d, 0x9D2C5680)));
  y = hn::Xor(y, hn::And(hn::ShiftLeft<15>(y), hn::Set(d, 0xEFC60000)));
  return hn::Xor(y, hn::ShiftRight<18>(y));
}

/// Moves `window` on by `count` words, and stores them in `out` unless that is null.
void advance(std::uint32_t* window, std::uint64_t count, std::uint32_t* out) {
  const Words d;
  const std::size_t lanes = hn::Lanes(d);
  alignas(64) std::uint32_t line[kState + kBatch];
  std::memcpy(line, window, kState * sizeof(std::uint32_t));
  while (count > 0) {
    const std::size_t batch = std::min<std::uint64_t>(count, kBatch);
    std::size_t i = 0;
    for (; out != nullptr && i + lanes <= batch; i += lanes) {
      const auto words = twist(line + i);
      hn::Store(words, d, line + kState + i);
      hn::StoreU(temper(words), d, out + i);
    }
    const std::size_t stored = i;
    for (; i < batch; i += lanes) hn::Store(twist(line + i), d, line + kState + i);
    if (out != nullptr && stored < batch) {
      std::uint32_t tail[kMostLanes];
      hn::StoreU(temper(hn::Load(d, line + kState + stored)), d, tail);
      std::copy_n(tail, batch - stored, out + stored);
    }
    if (out != nullptr) out += batch;
    count -= batch;
    std::memmove(count > 0 ? line : window, line + batch, kState * sizeof(std::uint32_t));
  }
}

}  // namespace cairn::task::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::task {

HWY_EXPORT(advance);

Mt19937::Mt19937(std::uint32_t seed) {
  window_[0] = seed;
  for (std::uint32_t i = 1; i < kStateWords; ++i) {
    window_[i] = 1812433253U * (window_[i - 1] ^ (window_[i - 1] >> 30)) + i;
  }
}

void Mt19937::generate(std::span<std::uint32_t> words) {
  HWY_DYNAMIC_DISPATCH(advance)(window_.data(), words.size(), words.data());
}

void Mt19937::discard(std::uint64_t count) { HWY_DYNAMIC_DISPATCH(advance)(window_.data(), count, nullptr); }

}  // namespace cairn::task
#endif
