#include "emu/check/local_shadow.h"

#include <algorithm>
#include <cstring>

namespace cairn::emu {
namespace {

constexpr std::uint64_t kGrowthBytes = 1024;

bool is_zero_block(const std::byte* block) {
  std::uint64_t words[kBlockBytes / sizeof(std::uint64_t)];
  std::memcpy(words, block, kBlockBytes);
  return (words[0] | words[1] | words[2] | words[3]) == 0;
}

}  // namespace

LocalShadow::LocalShadow(std::uint64_t local_bytes)
    : capacity_(local_bytes + 2 * kGrowthBytes),
      suspect_(local_bytes),
      bits_(std::make_unique_for_overwrite<std::byte[]>(capacity_)) {}

void LocalShadow::start_block() {
  suspect_.fill(true);
  origins_.clear();
  ready_bytes_ = 0;
}

std::byte* LocalShadow::bits(std::uint64_t end) {
  if (end + kRepeatBytes > ready_bytes_) {
    const std::uint64_t wanted = std::min(capacity_, ((end + kRepeatBytes) / kGrowthBytes + 1) * kGrowthBytes);
    std::memset(bits_.get() + ready_bytes_, 0xFF, wanted - ready_bytes_);
    origins_.resize(wanted / kBlockBytes);
    ready_bytes_ = wanted;
  }
  return bits_.get();
}

std::optional<Origin> LocalShadow::gravest_origin(std::uint64_t begin, std::uint64_t end) {
  if (!suspect_.meets(begin, end)) return std::nullopt;
  const std::byte* const shadow = bits(end);
  std::optional<Origin> gravest;
  suspect_.for_each(begin, end, [&](std::uint64_t block) {
    const Origin& origin = origins_[block / kBlockBytes];
    if (gravest && gravest->cause >= origin.cause) return;
    const bool is_inside = block >= begin && block + kBlockBytes <= end;
    if (is_inside || std::any_of(shadow + std::max(begin, block), shadow + std::min(end, block + kBlockBytes),
                                 [](std::byte bits) { return bits != std::byte{0}; })) {
      gravest = origin;
    }
  });
  return gravest;
}

void LocalShadow::fill(std::uint64_t begin, std::uint64_t end, std::byte value, Origin origin) {
  std::byte* const shadow = bits(end);
  std::memset(shadow + begin, static_cast<int>(value), end - begin);
  if (value != std::byte{0}) return refresh(begin, end, origin);
  suspect_.remove(begin, end);
  for (const std::uint64_t edge : {begin, end - 1}) {
    if (!is_zero_block(shadow + edge / kBlockBytes * kBlockBytes)) suspect_.add(edge, edge + 1);
  }
}

void LocalShadow::refresh(std::uint64_t begin, std::uint64_t end, Origin origin) {
  const std::byte* const shadow = bits(end);
  suspect_.remove(begin, end);
  for (std::uint64_t block = begin / kBlockBytes * kBlockBytes; block < end; block += kBlockBytes) {
    if (is_zero_block(shadow + block)) continue;
    suspect_.add(block, block + 1);
    origins_[block / kBlockBytes] = origin;
  }
}

}  // namespace cairn::emu
