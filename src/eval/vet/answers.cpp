#include "eval/vet/answers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "tensor/convert.h"

namespace cairn::eval::vet {
namespace {

constexpr std::size_t kRunElements = 4096;
constexpr double kPlainlyWrongShare = 0.1;
/// A floor that guards a division, such as a quantiser's least scale, stands for zero.
constexpr double kNegligibleDifference = 1e-11;

/// Calls `body` with the first index of each run, and two buffers as long as the run.
template <class T>
void for_each_run(std::uint64_t elements, const auto& body) {
  std::vector<T> one(kRunElements);
  std::vector<T> other(kRunElements);
  for (std::uint64_t first = 0; first < elements; first += kRunElements) {
    const std::size_t count = std::min<std::uint64_t>(kRunElements, elements - first);
    body(first, std::span(one).first(count), std::span(other).first(count));
  }
}

/// Rounds `exact` to `dtype`, and takes a neighbouring value for exact too: the least error tips a near tie that far,
/// and a few times that error tips it no further.
void discount_rounding(std::span<float> exact, std::span<const float> values, DType dtype) {
  round_elements(exact, dtype);
  std::vector<float> between(exact.size());
  std::ranges::transform(exact, values, between.begin(), [](float a, float b) { return a / 2 + b / 2; });
  round_elements(std::span(between), dtype);
  for (std::size_t i = 0; i < exact.size(); ++i) {
    if (between[i] == exact[i] || between[i] == values[i]) exact[i] = values[i];
  }
}

}  // namespace

std::byte* Answer::allocate(std::size_t output) {
  TensorView& view = *outputs[output].view;
  std::byte* bytes = memory_.emplace_back(std::make_unique<sandbox::SharedMemory>(view.bytes()))->bytes().data();
  view.data = bytes;
  return bytes;
}

void Answer::set_to_zeros(std::size_t output) {
  if (outputs[output].view) allocate(output);
}

bool Answer::set_to_copy(std::size_t output, const TensorView& source) {
  std::optional<TensorView>& view = outputs[output].view;
  if (!view || view->shape != source.shape) return false;
  if (view->dtype == source.dtype) {
    view = source;
    return true;
  }
  if (!is_floating(view->dtype)) return false;
  std::byte* to = allocate(output);
  for_each_run<float>(source.elements(), [&](std::uint64_t first, std::span<float> values, std::span<float>) {
    read_elements(source, first, values);
    write_elements(values, view->dtype, to + first * element_bytes(view->dtype));
  });
  return true;
}

void Answer::set_to_scaled_error(std::size_t output, const TensorView& golden, const TensorView& single, float gain) {
  const DType dtype = outputs[output].view->dtype;
  std::byte* to = allocate(output);
  for_each_run<float>(golden.elements(), [&](std::uint64_t first, std::span<float> exact, std::span<float> values) {
    read_elements(golden, first, exact);
    read_elements(single, first, values);
    // A reference that rounds its result whatever its inputs: that rounding is no error of its arithmetic.
    if (element_bytes(single.dtype) < sizeof(float)) discount_rounding(exact, values, single.dtype);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const float error = values[i] - exact[i];
      values[i] = std::isfinite(error) && error != 0 ? exact[i] + gain * error : values[i];
    }
    write_elements(values, dtype, to + first * element_bytes(dtype));
  });
}

bool is_plainly_wrong(const TensorView& answer, const TensorView& golden) {
  if (answer.shape != golden.shape) return true;
  double difference = 0;
  double magnitude = 0;
  bool specials_differ = false;
  for_each_run<double>(golden.elements(), [&](std::uint64_t first, std::span<double> given, std::span<double> exact) {
    read_elements(answer, first, given);
    read_elements(golden, first, exact);
    if (is_floating(answer.dtype)) round_elements(exact, answer.dtype);
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (std::isfinite(given[i]) && std::isfinite(exact[i])) {
        difference += std::abs(given[i] - exact[i]);
        magnitude += std::abs(exact[i]);
      } else {
        specials_differ |= given[i] != exact[i] && !(std::isnan(given[i]) && std::isnan(exact[i]));
      }
    }
  });
  return specials_differ ||
         difference > std::max(kPlainlyWrongShare * magnitude, kNegligibleDifference * golden.elements());
}

bool same_bytes(const TensorView& a, const TensorView& b) {
  return static_cast<const TensorType&>(a) == b && (a.bytes() == 0 || std::memcmp(a.data, b.data, a.bytes()) == 0);
}

bool same_bytes(const Tensors& a, const Tensors& b) {
  return std::ranges::equal(a, b, [](const ResultTensor& x, const ResultTensor& y) {
    return x.view && y.view ? same_bytes(*x.view, *y.view) : x.view.has_value() == y.view.has_value();
  });
}

bool is_constant(const TensorView& tensor) {
  const std::size_t step = element_bytes(tensor.dtype);
  return tensor.bytes() == 0 || std::memcmp(tensor.data, tensor.data + step, tensor.bytes() - step) == 0;
}

}  // namespace cairn::eval::vet
