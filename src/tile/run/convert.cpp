// `cast` and `bitcast`.
#include <algorithm>
#include <cmath>
#include <limits>

#include "tile/run/integers.h"
#include "tile/run/lane_types.h"
#include "tile/run/loops.h"
#include "tile/run/operations.h"

namespace cairn::tile {
namespace {

/// As on the chip, it saturates, and NaN becomes 0.
template <class To>
To truncate(float value) {
  constexpr auto kPastEnd = static_cast<float>(std::numeric_limits<To>::max());  // It rounds up to a power of two.
  if (value >= kPastEnd) return std::numeric_limits<To>::max();
  return std::isnan(value) ? 0 : static_cast<To>(std::max(value, static_cast<float>(std::numeric_limits<To>::min())));
}

template <class To, class From>
void cast_lanes(To* to, const From* from, std::size_t count, const Type& type, bool saturates) {
  const auto each = [&](auto cast) { std::transform(from, from + count, to, cast); };
  if constexpr (std::is_same_v<To, float>) {
    each([](From value) { return static_cast<float>(value); });
  } else if (type.is_mask()) {
    each([](From value) { return value != 0; });
  } else if (saturates) {
    const IntegerFormat format(type);
    each([&](From value) {
      __int128 whole = 0;
      if constexpr (std::is_same_v<From, float>) {
        whole = value > 0 ? __int128{truncate<std::uint64_t>(value)} : truncate<std::int64_t>(value);
      } else {
        whole = value;
      }
      return static_cast<To>(std::clamp<__int128>(whole, format.lowest(), format.highest()));
    });
  } else if constexpr (std::is_same_v<From, float>) {
    each([](float value) { return truncate<To>(value); });
  } else {
    each([](From value) { return static_cast<To>(value); });
  }
}

/// Takes back each rounding that went away from zero.
void round_toward_zero(float* rounded, const float* exact, std::size_t count, DType type) {
  for (std::size_t i = 0; i < count; ++i) {
    if (std::abs(rounded[i]) > std::abs(exact[i])) rounded[i] = step_float(rounded[i], -1, type);
  }
}

Lanes convert_lanes(const Call& call, const Lanes& source, std::size_t count, const Type& to) {
  const Type& from = *call[0].type;
  const bool keeps_bits = call.op == Op::kBitcast || from.is_pointer || to.is_pointer;
  if (from.has_elements_of(to) ||
      (keeps_bits ? to.element_bytes() >= 4 : from.is_float() && to.element == DType::kFloat32)) {
    return source;
  }
  Lanes converted = call.pool.take(count, lane_bytes(to));
  if (keeps_bits) {
    const Lanes elements = call.pool.take(count, lane_bytes(to));
    narrow_lanes(elements.as(), source.as(), count, from.element);
    widen_elements(converted.as(), elements.as(), count, to.element);
    return converted;
  }
  with_lane_type(from, [&]<class From>(From) {
    with_lane_type(to, [&]<class To>(To) {
      cast_lanes(converted.as<To>(), source.as<From>(), count, to, call.attributes.saturates);
    });
  });
  settle_lanes(converted.as(), count, to);
  if (call.attributes.rounds_to_zero && from.is_float() && to.is_float()) {
    round_toward_zero(converted.as<float>(), source.as<float>(), count, to.element);
  }
  return converted;
}

}  // namespace

void convert(const Call& call, Tile& result) {
  const Tile& from = call[0];
  if (from.form != Form::kUniform) {
    return result.set_lanes(convert_lanes(call, lanes_of(from, call.pool), from.count(), *result.type));
  }
  const Lanes one = call.pool.take(1, lane_bytes(*from.type));
  fill_lanes(one.as(), 1, lane_bytes(*from.type), from.base);
  result.set_uniform(read_lane(*result.type, convert_lanes(call, one, 1, *result.type).as(), 0));
}

}  // namespace cairn::tile
