#include "verify/exact_scan.h"

#include <array>
#include <atomic>
#include <cmath>
#include <cstring>

#include "tensor/convert.h"
#include "verify/chunks.h"

// The loops are plain C++, which the compiler vectorises for each of Highway's targets.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "verify/exact_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::verify::HWY_NAMESPACE {
namespace {

template <class T>
HWY_INLINE T load(const std::byte* from, std::size_t index) {
  T value;
  std::memcpy(&value, from + index * sizeof(T), sizeof(T));
  return value;
}

/// `Wide` holds the sum of a block of differences.
template <class T, class Wide>
IntegerTally tally_narrow(const std::byte* actual, const std::byte* golden, std::size_t count, std::int64_t tolerance) {
  const Wide most = std::min<std::int64_t>(tolerance, std::numeric_limits<Wide>::max());
  Wide beyond = 0;
  Wide max = 0;
  Wide absolute_sum = 0;
  Wide signed_sum = 0;
  Wide outward_sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto expected = Wide{load<T>(golden, i)};
    const Wide difference = load<T>(actual, i) - expected;
    const Wide magnitude = difference < 0 ? -difference : difference;
    beyond += magnitude > most;
    max = magnitude > max ? magnitude : max;
    absolute_sum += magnitude;
    signed_sum += difference;
    outward_sum += expected < 0 ? -difference : difference;
  }
  const auto count_beyond = static_cast<std::uint64_t>(beyond);
  return {count_beyond,
          count_beyond,
          0,
          static_cast<std::uint64_t>(max),
          static_cast<double>(absolute_sum),
          static_cast<double>(signed_sum),
          static_cast<double>(outward_sum)};
}

IntegerTally tally_widened(const TensorView& actual, const TensorView& golden, std::uint64_t first, std::size_t count,
                           std::int64_t tolerance) {
  std::array<std::int64_t, kBlockElements> values;
  std::array<std::int64_t, kBlockElements> expected;
  read_elements(actual, first, std::span(values.data(), count));
  read_elements(golden, first, std::span(expected.data(), count));
  IntegerTally tally;
  if (is_floating(golden.dtype)) {
    std::array<double, kBlockElements> exact;
    read_elements(golden, first, std::span(exact.data(), count));
    for (std::size_t i = 0; i < count; ++i) tally.fractional_goldens += exact[i] != static_cast<double>(expected[i]);
  }
  if (std::memcmp(values.data(), expected.data(), count * sizeof(std::int64_t)) == 0) return tally;

  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t wrapped = static_cast<std::uint64_t>(values[i]) - static_cast<std::uint64_t>(expected[i]);
    const bool below = values[i] < expected[i];
    const std::uint64_t magnitude = below ? -wrapped : wrapped;
    const double difference = (below ? -1 : 1) * static_cast<double>(magnitude);
    tally.beyond_tolerance += magnitude > static_cast<std::uint64_t>(tolerance);
    tally.official_mismatches += static_cast<std::int64_t>(std::min(wrapped, -wrapped)) > tolerance;
    tally.max_difference = std::max(tally.max_difference, magnitude);
    tally.absolute_sum += std::abs(difference);
    tally.signed_sum += difference;
    tally.outward_sum += expected[i] < 0 ? -difference : difference;
  }
  return tally;
}

IntegerTally tally_block(const TensorView& actual, const TensorView& golden, std::uint64_t first, std::size_t count,
                         std::int64_t tolerance) {
  if (actual.dtype != golden.dtype) return tally_widened(actual, golden, first, count, tolerance);
  const std::size_t width = element_bytes(actual.dtype);
  const std::byte* values = actual.data + first * width;
  const std::byte* expected = golden.data + first * width;
  if (std::memcmp(values, expected, count * width) == 0) return {};
  switch (actual.dtype) {
    case DType::kInt8:
      return tally_narrow<std::int8_t, std::int32_t>(values, expected, count, tolerance);
    case DType::kUInt8:
      return tally_narrow<std::uint8_t, std::int32_t>(values, expected, count, tolerance);
    case DType::kInt16:
      return tally_narrow<std::int16_t, std::int32_t>(values, expected, count, tolerance);
    case DType::kInt32:
      return tally_narrow<std::int32_t, std::int64_t>(values, expected, count, tolerance);
    default:
      return tally_widened(actual, golden, first, count, tolerance);
  }
}

template <class T>
std::size_t count_unequal(const std::byte* left, const std::byte* right, std::size_t count) {
  std::uint32_t unequal = 0;
  for (std::size_t i = 0; i < count; ++i) unequal += load<T>(left, i) != load<T>(right, i);
  return unequal;
}

std::size_t count_unequal_elements(const std::byte* left, const std::byte* right, std::size_t count,
                                   std::size_t width) {
  if (width == 1) return count_unequal<std::uint8_t>(left, right, count);
  if (width == 2) return count_unequal<std::uint16_t>(left, right, count);
  return width == 4 ? count_unequal<std::uint32_t>(left, right, count)
                    : count_unequal<std::uint64_t>(left, right, count);
}

}  // namespace
}  // namespace cairn::verify::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::verify {
namespace {

HWY_EXPORT(tally_block);
HWY_EXPORT(count_unequal_elements);

}  // namespace

IntegerTally scan_integers(const TensorView& actual, const TensorView& golden, double tolerance) {
  const auto whole = static_cast<std::int64_t>(std::clamp(tolerance, 0.0, 0x1p62));
  return scan_chunks(actual.elements(), [&](std::uint64_t begin, std::uint64_t end) {
    IntegerTally tally;
    for_each_block(begin, end, [&](std::uint64_t first, std::size_t count) {
      tally += HWY_DYNAMIC_DISPATCH(tally_block)(actual, golden, first, count, whole);
    });
    return tally;
  });
}

const std::byte* bits_as(DType dtype, const TensorView& golden, std::uint64_t first, std::size_t count,
                         std::byte* room) {
  if (dtype == golden.dtype) return golden.data + first * element_bytes(dtype);
  if (dtype == DType::kFloat64) {
    std::array<double, kBlockElements> values;
    read_elements(golden, first, std::span(values.data(), count));
    std::memcpy(room, values.data(), count * sizeof(double));
  } else {
    std::array<float, kBlockElements> values;
    read_elements(golden, first, std::span(values.data(), count));
    write_elements(std::span(values.data(), count), dtype, room);
  }
  return room;
}

std::uint64_t count_different_bits(const TensorView& actual, const TensorView& golden) {
  const std::size_t width = element_bytes(actual.dtype);
  return scan_chunks(actual.elements(), [&](std::uint64_t begin, std::uint64_t end) {
    std::uint64_t different = 0;
    std::array<std::byte, kBlockElements * sizeof(double)> room;
    for_each_block(begin, end, [&](std::uint64_t first, std::size_t count) {
      const std::byte* expected = bits_as(actual.dtype, golden, first, count, room.data());
      different += HWY_DYNAMIC_DISPATCH(count_unequal_elements)(actual.data + first * width, expected, count, width);
    });
    return different;
  });
}

bool identical(const TensorView& actual, const TensorView& golden) {
  if (actual.dtype != golden.dtype) return false;
  std::atomic<bool> differ = false;
  const auto count_different = [&](std::uint64_t begin, std::uint64_t end) {
    if (differ || begin == end || std::memcmp(actual.data + begin, golden.data + begin, end - begin) == 0) return 0;
    differ = true;
    return 1;
  };
  return scan_chunks(actual.bytes(), count_different, 1024 * kBlockElements) == 0;
}

}  // namespace cairn::verify
#endif
