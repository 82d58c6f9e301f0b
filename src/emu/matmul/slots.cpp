#include "emu/matmul/slots.h"

namespace cairn::emu::matmul {
namespace {

void use_flag(Operation operation, Pipe pipe, std::uint32_t flag, Site site) {
  Core::begin("Matmul", pipe, site).issue(operation, kFirstPrivateFlag + flag);
}

}  // namespace

void hand_over(Pipe from, Pipe to, Site site) {
  use_flag(Operation::kSetFlag, from, flags::kHandOver, site);
  use_flag(Operation::kWaitFlag, to, flags::kHandOver, site);
}

LocalRef Slots::at(std::int64_t slot) const {
  const std::int64_t begin = row_.begin + slot * row_.bytes;
  return {begin, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(begin + row_.bytes), memory_};
}

void Slots::move_to(const Row& row, Site site) {
  if (row == row_) return;
  for (std::int64_t slot = 0; slot < row_.count; ++slot) claim(slot, site);
  row_ = row;
  next_ = 0;
  is_read_.assign(row.count, false);
}

void Slots::claim(std::int64_t slot, Site site) {
  if (is_read_[slot]) release(slot, site);
  const std::uint32_t flag = slot % flag_count_;
  if ((raised_ >> flag & 1) == 0) return;
  raised_ &= ~(std::uint64_t{1} << flag);
  use_flag(Operation::kWaitFlag, writer_, first_flag_ + flag, site);
}

std::int64_t Slots::claim_next(Site site) {
  const std::int64_t slot = next_;
  next_ = (slot + 1) % row_.count;
  claim(slot, site);
  return slot;
}

void Slots::release(std::int64_t slot, Site site) {
  const std::uint32_t flag = slot % flag_count_;
  is_read_[slot] = false;
  raised_ |= std::uint64_t{1} << flag;
  use_flag(Operation::kSetFlag, reader_, first_flag_ + flag, site);
}

}  // namespace cairn::emu::matmul
