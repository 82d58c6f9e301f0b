#include "emu/atomics.h"

#include <algorithm>
#include <cstring>
#include <functional>

#include "tensor/float16.h"

namespace cairn::emu {
namespace {

/// `widen` gives a type in which a sum cannot overflow, or rounds only as the narrow type would.
template <class Stored>
void combine(sdk::Atomic operation, std::byte* target, const std::byte* values, std::uint64_t bytes, auto widen,
             auto narrow) {
  const auto each = [&](auto result) {
    for (std::uint64_t at = 0; at + sizeof(Stored) <= bytes; at += sizeof(Stored)) {
      Stored old;
      Stored value;
      std::memcpy(&old, target + at, sizeof(Stored));
      std::memcpy(&value, values + at, sizeof(Stored));
      const auto stored = static_cast<Stored>(narrow(result(widen(old), widen(value))));
      std::memcpy(target + at, &stored, sizeof(Stored));
    }
  };
  // A NaN on either side wins, as in the vector unit.
  const auto is_nan = [](auto value) { return __builtin_isnan(static_cast<float>(value)); };
  if (operation == sdk::Atomic::kAdd) each(std::plus());
  if (operation == sdk::Atomic::kMax) each([&](auto a, auto b) { return a < b || is_nan(b) ? b : a; });
  if (operation == sdk::Atomic::kMin) each([&](auto a, auto b) { return b < a || is_nan(b) ? b : a; });
}

void combine(sdk::Atomic operation, Element element, std::byte* target, const std::byte* values, std::uint64_t bytes) {
  const auto to_int64 = [](std::int64_t value) { return value; };
  const std::identity same;
  switch (element) {
    case Element::kInt8:
      return combine<std::int8_t>(operation, target, values, bytes, to_int64, same);
    case Element::kInt16:
      return combine<std::int16_t>(operation, target, values, bytes, to_int64, same);
    case Element::kInt32:
      return combine<std::int32_t>(operation, target, values, bytes, to_int64, same);
    case Element::kHalf:
      return combine<std::uint16_t>(operation, target, values, bytes, float_from_half, half_from_float);
    case Element::kBFloat16:
      return combine<std::uint16_t>(operation, target, values, bytes, float_from_bfloat16, bfloat16_from_float);
    default:
      return combine<float>(operation, target, values, bytes, same, same);
  }
}

}  // namespace

void PendingAtomics::add(const AtomicMode& mode, std::byte* target, const std::byte* values, std::uint64_t bytes) {
  stores_.push_back({target, bytes, mode.operation, mode.element});
  values_.insert(values_.end(), values, values + bytes);
  begin_ = std::min(begin_, reinterpret_cast<std::uintptr_t>(target));
  end_ = std::max(end_, reinterpret_cast<std::uintptr_t>(target) + bytes);
}

void PendingAtomics::apply() {
  const std::byte* values = values_.data();
  for (const Store& store : stores_) {
    combine(store.operation, store.element, store.target, values, store.bytes);
    values += store.bytes;
  }
  stores_.clear();
  values_.clear();
  begin_ = UINTPTR_MAX;
  end_ = 0;
}

}  // namespace cairn::emu
