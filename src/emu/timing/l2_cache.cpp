#include "emu/timing/l2_cache.h"

#include <algorithm>
#include <bit>

#include "emu/global_memory.h"

namespace cairn::emu {
namespace {

constexpr std::uint64_t kPageSectors = 64;
constexpr std::uint64_t kAgesPerFill = 256;
constexpr std::uint64_t kAllSectors = ~std::uint64_t{0};

/// Calls `use(page, sectors)` for each page that has any of the sectors from `first` to `last`.
void for_each_page(std::uint64_t first, std::uint64_t last, const auto& use) {
  std::uint64_t page = first / kPageSectors;
  std::uint64_t sectors = kAllSectors << first % kPageSectors;
  for (; page < last / kPageSectors; ++page, sectors = kAllSectors) use(page, sectors);
  use(page, sectors & kAllSectors >> (kPageSectors - 1 - last % kPageSectors));
}

std::uint64_t count_of(std::uint64_t sectors) { return static_cast<std::uint64_t>(std::popcount(sectors)); }

}  // namespace

L2Cache::L2Cache(const Chip& chip)
    : sector_shift_(std::countr_zero(chip.l2_sector_bytes)),
      capacity_bytes_(static_cast<std::uint64_t>(static_cast<double>(chip.l2_bytes) * chip.l2_usable_share)),
      age_shift_(static_cast<int>(std::bit_width(chip.l2_bytes / kAgesPerFill))) {
  ring_.older = ring_.newer = &ring_;
}

L2Cache::Region& L2Cache::region_of(const Allocation& allocation) {
  Region*& recent = recent_[(allocation.begin * 0x9E3779B97F4A7C15 >> 40) % recent_.size()];
  if (recent != nullptr && recent->begin == allocation.begin) return *recent;
  recent = &regions_[allocation.begin];
  if (recent->pages.empty()) {
    const std::uint64_t pages = ((allocation.bytes + kReadSlackBytes) >> sector_shift_) / kPageSectors + 1;
    *recent = {allocation.begin, allocation.bytes, std::vector<Page>(pages)};
  }
  return *recent;
}

void L2Cache::unlink(Page& page) {
  page.older->newer = page.newer;
  page.newer->older = page.older;
}

void L2Cache::drop(Page& page, std::uint64_t sectors) {
  if (page.present == 0) return;
  used_bytes_ -= count_of(page.present & sectors) << sector_shift_;
  page.present &= ~sectors;
  page.dirty &= ~sectors;
  if (page.present == 0) unlink(page);
}

[[gnu::always_inline]] inline void L2Cache::touch(Page& page, std::uint64_t sectors, const GmTransfer& transfer,
                                                  Traffic& traffic) {
  const std::uint64_t bytes = count_of(sectors) << sector_shift_;
  const std::uint64_t missing = sectors & ~page.present;
  const std::uint64_t missing_bytes = missing == sectors ? bytes : count_of(missing) << sector_shift_;
  traffic.bytes += bytes;
  if (!transfer.is_write) traffic.hbm_read_bytes += missing_bytes;
  if (transfer.bypasses_l2) {
    if (!transfer.is_write) return;
    traffic.hbm_written_bytes += bytes;
    return drop(page, sectors);
  }

  filled_bytes_ += missing_bytes;
  if (const std::uint64_t age = filled_bytes_ >> age_shift_; page.present == 0 || page.age != age) {
    if (page.present != 0) unlink(page);
    page.age = age;
    page.older = ring_.older;
    page.newer = &ring_;
    page.older->newer = ring_.older = &page;
  }
  page.present |= sectors;
  if (transfer.is_write) page.dirty |= sectors;
  for (used_bytes_ += missing_bytes; used_bytes_ > capacity_bytes_;) {
    Page& oldest = *ring_.newer;
    traffic.hbm_written_bytes += count_of(oldest.dirty) << sector_shift_;
    drop(oldest, kAllSectors);
  }
}

L2Cache::Traffic L2Cache::access(const GmTransfer& transfer) {
  const GmRows& rows = transfer.rows;
  Page* const pages = region_of(*rows.allocation).pages.data();
  // Rows that follow each other in a page touch it once.
  std::uint64_t open_page = (rows.offset >> sector_shift_) / kPageSectors;
  std::uint64_t open_sectors = 0;
  Traffic traffic{.visit = &pages[open_page].visit};
  std::uint64_t offset = rows.offset;
  for (std::uint32_t row = 0; row < rows.count; ++row, offset += rows.stride_bytes) {
    for_each_page(offset >> sector_shift_, (offset + rows.row_bytes - 1) >> sector_shift_,
                  [&](std::uint64_t page, std::uint64_t sectors) {
                    if (page != open_page) {
                      touch(pages[open_page], open_sectors, transfer, traffic);
                      open_page = page;
                      open_sectors = 0;
                    }
                    open_sectors |= sectors;
                  });
  }
  touch(pages[open_page], open_sectors, transfer, traffic);
  return traffic;
}

void L2Cache::forget(std::uintptr_t address, std::uint64_t bytes) {
  auto found = regions_.upper_bound(address);
  if (found == regions_.begin()) return;
  Region& region = (--found)->second;
  const std::uint64_t offset = address - region.begin;
  if (offset == 0 && bytes >= region.bytes) {
    for (Page& page : region.pages) drop(page, kAllSectors);
    recent_ = {};
    regions_.erase(found);
  } else if (offset < region.bytes && bytes > 0) {
    for_each_page(offset >> sector_shift_, (std::min(offset + bytes, region.bytes) - 1) >> sector_shift_,
                  [&](std::uint64_t page, std::uint64_t sectors) { drop(region.pages[page], sectors); });
  }
}

}  // namespace cairn::emu
