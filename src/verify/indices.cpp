#include "verify/indices.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <optional>

#include "base/error.h"
#include "base/rounding.h"
#include "tensor/convert.h"
#include "verify/chunks.h"
#include "verify/finding.h"

namespace cairn::verify {
namespace {

/// A count of bad elements, and where the first is.
struct Faults {
  std::uint64_t count = 0;
  std::uint64_t first = 0;

  void add(std::uint64_t index) { *this += {1, index}; }
  Faults& operator+=(const Faults& later) {
    if (count == 0) first = later.first;
    count += later.count;
    return *this;
  }
};

/// A tensor seen as [outer, size, inner] around one axis.
struct Lines {
  std::uint64_t outer = 1;
  std::uint64_t size;
  std::uint64_t inner = 1;

  Lines(const Shape& shape, std::size_t axis) : size(shape[axis]) {
    for (std::size_t other = 0; other < axis; ++other) outer *= shape[other];
    for (std::size_t other = axis + 1; other < shape.size(); ++other) inner *= shape[other];
  }
};

/// How many items of `cost` elements each make a worthwhile task for a thread.
std::uint64_t grain_for(std::uint64_t cost) { return 64 * kBlockElements / std::max<std::uint64_t>(cost, 1) + 1; }

template <class T>
bool same(T left, T right) {
  return left == right || (std::isnan(left) && std::isnan(right));
}

/// Counts the elements for which `is_bad(index, value)` holds.
template <class T, class IsBad>
Faults find_faults(const TensorView& view, const IsBad& is_bad) {
  return scan_chunks(view.elements(), [&](std::uint64_t begin, std::uint64_t end) {
    Faults faults;
    std::array<T, kBlockElements> values;
    for_each_block(begin, end, [&](std::uint64_t first, std::size_t count) {
      read_elements(view, first, std::span(values.data(), count));
      for (std::size_t i = 0; i < count; ++i) {
        if (is_bad(first + i, values[i])) faults.add(first + i);
      }
    });
    return faults;
  });
}

Ruling rule_on(const Faults& faults, const TensorView& view, std::string_view complaint) {
  if (faults.count == 0) return {};
  return wrong_values(fmt::format("{} of {} {}; the first, at {}, is {}", faults.count, view.elements(), complaint,
                                  format_shape(coordinates_of(faults.first, view.shape)),
                                  read_element<double>(view, faults.first)));
}

std::size_t axis_of(const IndexRule& rule) {
  const auto rank = static_cast<std::int64_t>(rule.input.shape.size());
  if (rule.dim < -rank || rule.dim >= rank) {
    throw InputError(fmt::format("index_gather names dim {}, but its input has the shape {}", rule.dim,
                                 format_shape(rule.input.shape)));
  }
  return rule.dim < 0 ? rule.dim + rank : rule.dim;
}

/// As torch.gather does, allows indices that cover only the start of the input's other axes.
bool can_gather(const Shape& input, std::size_t axis, const Shape& indices) {
  bool fits = indices.size() == input.size();
  for (std::size_t other = 0; fits && other < input.size(); ++other) {
    fits = other == axis || indices[other] <= input[other];
  }
  return fits;
}

/// The input element that `index` points at, when it stands at `position` among indices of the given shape.
template <class T>
T gather(const TensorView& input, std::size_t axis, const Shape& indices, std::uint64_t position, std::int64_t index) {
  std::uint64_t source = 0;
  std::uint64_t stride = 1;
  for (std::size_t other = indices.size(); other-- > 0; stride *= input.shape[other]) {
    source += stride * (other == axis ? index : position % indices[other]);
    position /= indices[other];
  }
  return read_element<T>(input, source);
}

template <class T>
Faults find_wrong_gathers(const TensorView& input, std::size_t axis, const TensorView& indices,
                          const TensorView& values) {
  const bool narrows = is_floating(values.dtype) && values.dtype != input.dtype;
  return find_faults<std::int64_t>(indices, [&](std::uint64_t position, std::int64_t index) {
    T gathered = gather<T>(input, axis, indices.shape, position, index);
    if constexpr (std::is_floating_point_v<T>) {
      if (narrows) round_elements(std::span(&gathered, 1), values.dtype);
    }
    return !same(gathered, read_element<T>(values, position));
  });
}

/// Wherever the indices differ from the golden's, both must be in range.
template <class T>
Faults find_unlike_golden(const TensorView& input, std::size_t axis, const TensorView& indices,
                          const TensorView& golden) {
  return find_faults<std::int64_t>(indices, [&](std::uint64_t position, std::int64_t index) {
    const auto expected = read_element<std::int64_t>(golden, position);
    return index != expected && !same(gather<T>(input, axis, indices.shape, position, index),
                                      gather<T>(input, axis, indices.shape, position, expected));
  });
}

/// Checks `width` neighbouring lines, the first of which is number `line`. NaN is the extreme of any line with one.
template <class T>
void check_extremes(const IndexRule& rule, const Lines& lines, const TensorView& indices, std::uint64_t line,
                    std::size_t width, Faults& faults) {
  const std::uint64_t start = line / lines.inner * lines.size * lines.inner + line % lines.inner;
  std::array<T, kBlockElements> chosen;
  std::array<bool, kBlockElements> beaten;
  for (std::size_t i = 0; i < width; ++i) {
    chosen[i] = read_element<T>(rule.input, start + read_element<std::int64_t>(indices, line + i) * lines.inner + i);
    beaten[i] = false;
  }
  const bool maximum = rule.target == IndexRule::Target::kMaximum;
  const std::uint64_t rows_at_once = width == lines.inner ? kBlockElements / width : 1;
  std::array<T, kBlockElements> rivals;
  for (std::uint64_t row = 0; row < lines.size; row += rows_at_once) {
    const std::size_t count = std::min(rows_at_once, lines.size - row) * width;
    read_elements(rule.input, start + row * lines.inner, std::span(rivals.data(), count));
    for (std::size_t i = 0; i < width; ++i) {
      bool holds = true;
      for (std::size_t j = i; j < count; j += width) holds &= maximum ? rivals[j] <= chosen[i] : rivals[j] >= chosen[i];
      beaten[i] |= !holds;
    }
  }
  for (std::size_t i = 0; i < width; ++i) {
    if (beaten[i] && !std::isnan(chosen[i])) faults.add(line + i);
  }
}

template <class T>
Faults find_wrong_extremes(const IndexRule& rule, const Lines& lines, const TensorView& indices) {
  const std::uint64_t tiles = ceil_div(lines.inner, kBlockElements);
  const auto scan = [&](std::uint64_t begin, std::uint64_t end) {
    Faults faults;
    for (std::uint64_t tile = begin; tile < end; ++tile) {
      const std::uint64_t column = tile % tiles * kBlockElements;
      const std::size_t width = std::min<std::uint64_t>(kBlockElements, lines.inner - column);
      check_extremes<T>(rule, lines, indices, tile / tiles * lines.inner + column, width, faults);
    }
    return faults;
  };
  return scan_chunks(lines.outer * tiles, scan,
                     grain_for(lines.size * std::min<std::uint64_t>(lines.inner, kBlockElements)));
}

Ruling check_index_shape(const IndexRule& rule, std::size_t axis, const Shape& shape, const TensorView* values) {
  Shape expected = rule.input.shape;
  if (rule.target == IndexRule::Target::kValueOutput) {
    if (values == nullptr) return wrong_values("the values that the indices must point at are missing");
    if (!can_gather(expected, axis, values->shape))
      return wrong_values(fmt::format("values of shape {} cannot come from an input of shape {}",
                                      format_shape(values->shape), format_shape(expected)));
    expected = values->shape;
  } else if (rule.keepdim) {
    expected[axis] = 1;
  } else {
    expected.erase(expected.begin() + axis);
  }
  if (shape == expected) return {};
  return wrong_values(
      fmt::format("the indices have the shape {}, not {}", format_shape(shape), format_shape(expected)));
}

/// The starts of the lines along `axis` in which `view` repeats a value. Given `size`, only [0, size) counts.
Faults find_repeats(const TensorView& view, std::size_t axis, const TensorView* unless_repeated_in = nullptr,
                    std::optional<std::int64_t> size = std::nullopt) {
  const Lines lines(view.shape, axis);
  const auto scan = [&](std::uint64_t begin, std::uint64_t end) {
    Faults faults;
    std::vector<std::int64_t> values(lines.size);
    const auto repeats = [&](const TensorView& from, std::uint64_t start) {
      for (std::uint64_t i = 0; i < lines.size; ++i)
        values[i] = read_element<std::int64_t>(from, start + i * lines.inner);
      std::ranges::sort(values);
      const auto is_repeat = [&](std::int64_t a, std::int64_t b) { return a == b && (!size || (a >= 0 && a < *size)); };
      return std::ranges::adjacent_find(values, is_repeat) != values.end();
    };
    for (std::uint64_t line = begin; line < end; ++line) {
      const std::uint64_t start = line / lines.inner * lines.size * lines.inner + line % lines.inner;
      if (repeats(view, start) && (unless_repeated_in == nullptr || !repeats(*unless_repeated_in, start)))
        faults.add(start);
    }
    return faults;
  };
  return scan_chunks(lines.outer * lines.inner, scan, grain_for(lines.size));
}

Ruling rule_on_repeats(const Faults& faults, const Shape& shape, std::size_t axis) {
  if (faults.count == 0) return {};
  return wrong_values(fmt::format("{} lines along dim {} repeat an index, unlike the golden's; the first starts at {}",
                                  faults.count, axis, format_shape(coordinates_of(faults.first, shape))));
}

Faults find_indices_ahead(const TensorView& indices, std::size_t axis) {
  const Lines lines(indices.shape, axis);
  return find_faults<std::int64_t>(indices, [&](std::uint64_t position, std::int64_t index) {
    return static_cast<std::uint64_t>(index) > position / lines.inner % lines.size;
  });
}

Ruling check_plausible_integers(const TensorView& actual, const TensorView& golden) {
  constexpr std::uint64_t kLeastEvidence = 64;
  const auto is_negative = [](std::uint64_t, std::int64_t value) { return value < 0; };
  const Faults negative = find_faults<std::int64_t>(actual, is_negative);
  if (negative.count > 0 && find_faults<std::int64_t>(golden, is_negative).count == 0) {
    return rule_on(negative, actual, "elements are negative, unlike any of the golden's");
  }
  if (actual.elements() < kLeastEvidence) return {};

  const auto count_unlike_first = [](const TensorView& view) {
    const auto first = read_element<std::int64_t>(view, 0);
    return find_faults<std::int64_t>(view, [&](std::uint64_t, std::int64_t value) { return value != first; }).count;
  };
  if (count_unlike_first(actual) == 0 && count_unlike_first(golden) > golden.elements() / 2) {
    return wrong_values(
        fmt::format("every element is {}, but the golden varies", read_element<std::int64_t>(actual, 0)));
  }

  // Golden rows without repeats are a selection, unless other rows repeat by chance. A row that starts with two
  // equal values is taken to be switched off and filled with a marker.
  const std::size_t axis = golden.shape.size() - 1;
  const std::uint64_t row_length = golden.shape[axis];
  const Faults repeats = find_repeats(actual, axis, &golden);
  if (repeats.count == 0 || golden.elements() / row_length < 8) return {};
  const Faults switched_off = find_faults<std::int64_t>(golden, [&](std::uint64_t index, std::int64_t value) {
    return index % row_length == 1 && value == read_element<std::int64_t>(golden, index - 1);
  });
  return find_repeats(golden, axis).count == switched_off.count ? rule_on_repeats(repeats, actual.shape, axis)
                                                                : Ruling{};
}

}  // namespace

Ruling check_indices(const IndexRule& rule, const TensorView& indices, const TensorView* values) {
  const std::size_t axis = axis_of(rule);
  if (Ruling shape = check_index_shape(rule, axis, indices.shape, values); !shape.passed()) return shape;

  const std::int64_t size = rule.input.shape[axis];
  const Faults outside =
      find_faults<std::int64_t>(indices, [&](std::uint64_t, std::int64_t index) { return index < 0 || index >= size; });
  if (outside.count > 0) return rule_on(outside, indices, fmt::format("indices lie outside [0, {})", size));
  if (indices.elements() == 0) return {};

  if (rule.target == IndexRule::Target::kValueOutput) {
    const auto find = is_floating(values->dtype) ? find_wrong_gathers<double> : find_wrong_gathers<std::int64_t>;
    return rule_on(find(rule.input, axis, indices, *values), indices, "indices do not point at the returned value");
  }
  const auto find = fits_float32(rule.input.dtype)  ? find_wrong_extremes<float>
                    : is_floating(rule.input.dtype) ? find_wrong_extremes<double>
                                                    : find_wrong_extremes<std::int64_t>;
  return rule_on(find(rule, Lines(rule.input.shape, axis), indices), indices,
                 rule.target == IndexRule::Target::kMaximum ? "indices do not point at a maximum"
                                                            : "indices do not point at a minimum");
}

Ruling check_indices_like_golden(const IndexRule& rule, TensorView indices, TensorView golden) {
  const std::size_t axis = axis_of(rule);
  if (indices.shape != golden.shape) {
    return wrong_values(
        fmt::format("the indices have the shape {}, not {}", format_shape(indices.shape), format_shape(golden.shape)));
  }
  const TensorView as_returned = indices;
  if (golden.shape.size() + 1 == rule.input.shape.size()) {  // A reduction that dropped its axis.
    golden.shape.insert(golden.shape.begin() + axis, 1);
    indices.shape = golden.shape;
  }
  if (!can_gather(rule.input.shape, axis, golden.shape)) {
    throw InputError(fmt::format("index_gather: the reference's indices of shape {} do not fit an input of shape {}",
                                 format_shape(as_returned.shape), format_shape(rule.input.shape)));
  }
  if (indices.elements() == 0) return {};

  const std::int64_t size = rule.input.shape[axis];
  const auto is_outside = [&](std::int64_t index) { return index < 0 || index >= size; };
  const Faults markers = find_faults<std::int64_t>(golden, [&](std::uint64_t position, std::int64_t expected) {
    return is_outside(expected) && read_element<std::int64_t>(indices, position) != expected;
  });
  if (markers.count > 0) {
    return rule_on(
        markers, as_returned,
        fmt::format("indices are not the golden's marker {}", read_element<std::int64_t>(golden, markers.first)));
  }
  const Faults outside = find_faults<std::int64_t>(indices, [&](std::uint64_t position, std::int64_t index) {
    return is_outside(index) && read_element<std::int64_t>(golden, position) != index;
  });
  if (outside.count > 0) return rule_on(outside, as_returned, fmt::format("indices lie outside [0, {})", size));

  const auto find = is_floating(rule.input.dtype) ? find_unlike_golden<double> : find_unlike_golden<std::int64_t>;
  if (const Faults unlike = find(rule.input, axis, indices, golden); unlike.count > 0) {
    return rule_on(unlike, as_returned, "indices point at another value than the golden's do");
  }
  return rule_on_repeats(find_repeats(indices, axis, &golden, size), indices.shape, axis);
}

Ruling check_index_order(const IndexRule& rule, const TensorView& indices, const TensorView& golden) {
  if (rule.target != IndexRule::Target::kValueOutput) return {};
  const std::size_t axis = axis_of(rule);
  Ruling ahead;
  if (golden.shape == rule.input.shape && find_indices_ahead(golden, axis).count == 0) {
    ahead = rule_on(find_indices_ahead(indices, axis), indices, "indices lie ahead of their own position");
    if (ahead.passed()) return {};
  }
  // A golden with both properties could be either kind, so one of them is enough.
  const Faults repeats = find_repeats(indices, axis);
  if (repeats.count == 0 && ahead.passed()) return {};
  return find_repeats(golden, axis).count == 0 ? rule_on_repeats(repeats, indices.shape, axis) : ahead;
}

Ruling check_plausible(const TensorView& actual, const TensorView& golden) {
  if (is_integer(actual.dtype)) return check_plausible_integers(actual, golden);
  const auto is_nan = [](std::uint64_t, float value) { return std::isnan(value); };
  const Faults nans = find_faults<float>(actual, is_nan);
  if (nans.count == 0 || find_faults<float>(golden, is_nan).count > 0) return {};
  return rule_on(nans, actual, "elements are NaN, unlike any of the golden's");
}

}  // namespace cairn::verify
