#include "tile/run/route.h"

#include <algorithm>
#include <cstring>

namespace cairn::tile {

void Route::find(const Tile& pointers, const Tile* mask, const Shape& shape, bool is_load, LanePool& pool) {
  element_bytes_ = element_bytes(pointers.type->element);
  pieces_.clear();
  listed_.clear();
  packed_count_ = 0;
  is_whole_ = is_in_order_ = false;
  is_listed_ = true;
  if (mask != nullptr && mask->form == Form::kUniform) {
    if (mask->base == 0) return;
    mask = nullptr;
  }
  const bool is_regular = pointers.is_formula() && (mask == nullptr || mask->form == Form::kBox);
  is_listed_ = !is_regular || !find_strided(pointers, mask, shape, is_load);
  if (is_listed_) find_listed(pointers, mask, count_elements(shape), pool);
}

bool Route::find_strided(const Tile& pointers, const Tile* mask, const Shape& shape, bool is_load) {
  window_ = window_of(shape);
  in_tile_ = row_major(shape);
  in_packed_ = {};
  axes_.clear();
  is_whole_ = true;
  std::int64_t first = pointers.base;
  Steps address_steps{};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::int64_t step = address_steps[axis] = pointers.step(axis);
    if (mask != nullptr) {
      const auto [begin, end] = mask->box[axis];
      window_.sizes[axis] = end - begin;
      in_tile_.first += begin * in_tile_.steps[axis];
      first += begin * step;
      is_whole_ = is_whole_ && end - begin == shape[axis];
    }
    if (window_.sizes[axis] == 1 || (step == 0 && is_load)) continue;
    if (step <= 0) return false;
    const auto step_of = [&](std::size_t other) { return address_steps[other]; };
    axes_.insert(std::ranges::lower_bound(axes_, step, {}, step_of), axis);
  }

  packed_count_ = 1;
  for (const std::size_t axis : axes_) {
    in_packed_.steps[axis] = static_cast<std::int64_t>(packed_count_);
    packed_count_ *= window_.sizes[axis];
  }
  is_in_order_ = is_whole_;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    is_in_order_ = is_in_order_ && (shape[axis] == 1 || in_packed_.steps[axis] == in_tile_.steps[axis]);
  }
  cut_window(first, address_steps);
  return true;
}

/// The first axes make a row, as far as they are contiguous. The next make the rows of a piece, and the rest, pieces.
void Route::cut_window(std::uintptr_t first, const Steps& address_steps) {
  emu::Footprint rows{element_bytes_};
  auto axis = axes_.begin();
  const auto continues = [&](std::uint64_t bytes) {
    return axis != axes_.end() && std::cmp_equal(address_steps[*axis], bytes);
  };
  for (; continues(rows.run_bytes); ++axis) rows.run_bytes *= window_.sizes[*axis];
  rows.run_stride_bytes = axis != axes_.end() ? address_steps[*axis] : rows.run_bytes;
  for (; continues(rows.runs * rows.run_stride_bytes); ++axis) rows.runs *= window_.sizes[*axis];
  pieces_.push_back({first, rows});
  for (; axis != axes_.end(); ++axis) {
    const std::size_t inner = pieces_.size();
    for (std::size_t at = inner; at < inner * window_.sizes[*axis]; ++at) {
      pieces_.push_back({pieces_[at - inner].address + address_steps[*axis], rows});
    }
  }
}

void Route::add_run(std::uintptr_t address, std::uint64_t bytes, bool is_one_allocation) {
  if (is_one_allocation && !pieces_.empty() && pieces_.back().rows.run_bytes == bytes) {
    auto& [first, rows] = pieces_.back();
    if (rows.runs == 1 && address > first && address - first >= bytes && address - first < UINT32_MAX) {
      rows.run_stride_bytes = address - first;
    }
    if (address == first + rows.runs * rows.run_stride_bytes) return void(++rows.runs);
  }
  pieces_.push_back({address, {bytes, 1, bytes}});
}

void Route::find_listed(const Tile& pointers, const Tile* mask, std::size_t count, LanePool& pool) {
  const Lanes addresses = lanes_of(pointers, count, pool);
  const std::int32_t* const holds = mask != nullptr ? lanes_of(*mask, pool).as<std::int32_t>() : nullptr;
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  for (std::uint32_t lane = 0; lane < count; ++lane) {
    if (holds != nullptr && holds[lane] == 0) continue;
    const std::uintptr_t address = addresses.as<std::uintptr_t>()[lane];
    if (address != end || listed_.empty()) {
      if (!listed_.empty()) add_run(begin, end - begin, pointers.anchor != 0);
      begin = address;
    }
    end = address + element_bytes_;
    listed_.push_back(lane);
  }
  if (!listed_.empty()) add_run(begin, end - begin, pointers.anchor != 0);
  packed_count_ = listed_.size();
  is_whole_ = is_in_order_ = packed_count_ == count;
}

void Route::pack(std::byte* packed, const std::byte* lanes, std::size_t bytes_each) const {
  if (!is_listed_) return copy_strided(packed, in_packed_, lanes, in_tile_, window_, bytes_each);
  for (std::size_t at = 0; at < listed_.size(); ++at) {
    std::memcpy(packed + at * bytes_each, lanes + listed_[at] * bytes_each, bytes_each);
  }
}

void Route::unpack(std::byte* lanes, const std::byte* packed, std::size_t bytes_each) const {
  if (!is_listed_) return copy_strided(lanes, in_tile_, packed, in_packed_, window_, bytes_each);
  for (std::size_t at = 0; at < listed_.size(); ++at) {
    std::memcpy(lanes + listed_[at] * bytes_each, packed + at * bytes_each, bytes_each);
  }
}

}  // namespace cairn::tile
