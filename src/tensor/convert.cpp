#include "tensor/convert.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <type_traits>

#include "base/error.h"
#include "tensor/float8.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensor/convert.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "tensor/float16-inl.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> kFloats;

template <class To, class From>
HWY_INLINE To cast_value(From value) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
    return value >= -0x1p63 && value < 0x1p63 ? static_cast<To>(value) : std::numeric_limits<To>::min();
  } else {
    return static_cast<To>(value);
  }
}

// The compiler vectorises these plain loops for each target.
template <class From, class To>
void cast_run(const std::byte* HWY_RESTRICT from, std::size_t count, To* HWY_RESTRICT to) {
  for (std::size_t i = 0; i < count; ++i) {
    From value;
    std::memcpy(&value, from + i * sizeof(From), sizeof(From));
    to[i] = cast_value<To>(value);
  }
}

template <bool kHalf, class To>
void widen_run(const std::byte* from, std::size_t count, To* to) {
  const std::size_t lanes = hn::Lanes(kFloats);
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    const auto* bits = reinterpret_cast<const std::uint16_t*>(from) + i;
    const auto values = kHalf ? load_half(kFloats, bits) : load_bfloat16(kFloats, bits);
    if constexpr (std::is_same_v<To, float>) {
      hn::StoreU(values, kFloats, to + i);
    } else {
      float floats[hn::MaxLanes(kFloats)];
      hn::StoreU(values, kFloats, floats);
      for (std::size_t lane = 0; lane < lanes; ++lane) to[i + lane] = cast_value<To>(floats[lane]);
    }
  }
  for (; i < count; ++i) {
    std::uint16_t bits = 0;
    std::memcpy(&bits, from + i * sizeof(bits), sizeof(bits));
    to[i] = cast_value<To>(kHalf ? float_from_half(bits) : float_from_bfloat16(bits));
  }
}

template <class To>
void read_run(const std::byte* from, DType dtype, std::size_t count, To* to) {
  switch (dtype) {
    case DType::kBool:
      for (std::size_t i = 0; i < count; ++i) to[i] = from[i] != std::byte{0} ? 1 : 0;
      return;
    case DType::kInt8:
      return cast_run<std::int8_t>(from, count, to);
    case DType::kUInt8:
      return cast_run<std::uint8_t>(from, count, to);
    case DType::kInt16:
      return cast_run<std::int16_t>(from, count, to);
    case DType::kUInt16:
      return cast_run<std::uint16_t>(from, count, to);
    case DType::kInt32:
      return cast_run<std::int32_t>(from, count, to);
    case DType::kUInt32:
      return cast_run<std::uint32_t>(from, count, to);
    case DType::kInt64:
      return cast_run<std::int64_t>(from, count, to);
    case DType::kUInt64:
      return cast_run<std::uint64_t>(from, count, to);
    case DType::kFloat16:
      return widen_run<true>(from, count, to);
    case DType::kBFloat16:
      return widen_run<false>(from, count, to);
    case DType::kFloat32:
      return cast_run<float>(from, count, to);
    case DType::kFloat64:
      return cast_run<double>(from, count, to);
    case DType::kFloat8E4M3:
    case DType::kFloat8E5M2:
      for (std::size_t i = 0; i < count; ++i) {
        to[i] = cast_value<To>(float_from_float8(std::to_integer<std::uint8_t>(from[i]), dtype));
      }
      return;
  }
}

template <bool kHalf>
void narrow_run(const float* from, std::size_t count, std::byte* to) {
  const std::size_t lanes = hn::Lanes(kFloats);
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    auto* bits = reinterpret_cast<std::uint16_t*>(to) + i;
    const auto values = hn::LoadU(kFloats, from + i);
    kHalf ? store_half(values, kFloats, bits) : store_bfloat16(values, kFloats, bits);
  }
  for (; i < count; ++i) {
    const std::uint16_t bits = kHalf ? half_from_float(from[i]) : bfloat16_from_float(from[i]);
    std::memcpy(to + i * sizeof(bits), &bits, sizeof(bits));
  }
}

void read_floats(const std::byte* from, DType dtype, std::size_t count, float* to) { read_run(from, dtype, count, to); }

void read_doubles(const std::byte* from, DType dtype, std::size_t count, double* to) {
  read_run(from, dtype, count, to);
}

void read_integers(const std::byte* from, DType dtype, std::size_t count, std::int64_t* to) {
  read_run(from, dtype, count, to);
}

void write_floats(const float* from, std::size_t count, DType dtype, std::byte* to) {
  switch (dtype) {
    case DType::kFloat16:
      return narrow_run<true>(from, count, to);
    case DType::kBFloat16:
      return narrow_run<false>(from, count, to);
    case DType::kFloat32:
      std::copy_n(reinterpret_cast<const std::byte*>(from), count * sizeof(float), to);
      return;
    case DType::kFloat64:
      for (std::size_t i = 0; i < count; ++i) {
        const double value = from[i];
        std::memcpy(to + i * sizeof(value), &value, sizeof(value));
      }
      return;
    case DType::kBool:
      for (std::size_t i = 0; i < count; ++i) to[i] = static_cast<std::byte>(from[i] != 0);
      return;
    case DType::kFloat8E4M3:
    case DType::kFloat8E5M2:
      for (std::size_t i = 0; i < count; ++i) to[i] = std::byte{float8_from_float(from[i], dtype)};
      return;
    default:
      throw InternalError("floating values cannot be stored as " + std::string(dtype_name(dtype)));
  }
}

void round_floats(float* values, std::size_t count, DType dtype) {
  const std::size_t lanes = hn::Lanes(kFloats);
  std::size_t i = 0;
  if (dtype == DType::kBFloat16) {
    for (; i + lanes <= count; i += lanes) {
      hn::StoreU(round_to_bfloat16(kFloats, hn::LoadU(kFloats, values + i)), kFloats, values + i);
    }
  }
  constexpr std::size_t kPiece = 512;
  std::array<std::byte, kPiece * sizeof(std::uint16_t)> narrow;
  for (; i < count; i += kPiece) {
    const std::size_t piece = std::min(kPiece, count - i);
    write_floats(values + i, piece, dtype, narrow.data());
    read_run(narrow.data(), dtype, piece, values + i);
  }
}

}  // namespace
}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {
namespace {

HWY_EXPORT(read_floats);
HWY_EXPORT(read_doubles);
HWY_EXPORT(read_integers);
HWY_EXPORT(write_floats);
HWY_EXPORT(round_floats);

const std::byte* address_of(const TensorView& view, std::uint64_t index) {
  return view.data + index * element_bytes(view.dtype);
}

}  // namespace

void read_elements(const TensorView& from, std::uint64_t first, std::span<float> to) {
  HWY_DYNAMIC_DISPATCH(read_floats)(address_of(from, first), from.dtype, to.size(), to.data());
}

void read_elements(const TensorView& from, std::uint64_t first, std::span<double> to) {
  HWY_DYNAMIC_DISPATCH(read_doubles)(address_of(from, first), from.dtype, to.size(), to.data());
}

void read_elements(const TensorView& from, std::uint64_t first, std::span<std::int64_t> to) {
  HWY_DYNAMIC_DISPATCH(read_integers)(address_of(from, first), from.dtype, to.size(), to.data());
}

void write_elements(std::span<const float> values, DType dtype, std::byte* to) {
  HWY_DYNAMIC_DISPATCH(write_floats)(values.data(), values.size(), dtype, to);
}

void round_elements(std::span<float> values, DType dtype) {
  if (dtype == DType::kFloat32 || dtype == DType::kFloat64) return;
  HWY_DYNAMIC_DISPATCH(round_floats)(values.data(), values.size(), dtype);
}

void round_elements(std::span<double> values, DType dtype) {
  if (dtype == DType::kFloat64) return;
  if (dtype == DType::kBool) {
    for (double& value : values) value = value != 0 ? 1 : 0;
    return;
  }
  std::array<float, 512> floats;
  for (std::size_t first = 0; first < values.size(); first += floats.size()) {
    const std::span piece(floats.data(), std::min(floats.size(), values.size() - first));
    std::copy_n(&values[first], piece.size(), piece.begin());
    round_elements(piece, dtype);
    std::ranges::copy(piece, &values[first]);
  }
}

bool fits_float32(DType dtype) { return dtype == DType::kFloat32 || element_bytes(dtype) <= 2; }

}  // namespace cairn
#endif
