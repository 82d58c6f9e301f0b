// `host SUBJECT` runs the kernel that it was linked with on seeded inputs, and exits 1 if a result is wrong.
// The sizes give every core several tiles, and end in a tail that is no whole block.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "common/device_tensor.h"

// Only the subject's own are defined.
#define LAUNCHER __attribute__((weak)) void
extern "C" {
LAUNCHER sigmoid_float32(uint8_t*, uint8_t*, int64_t, void*);
LAUNCHER sigmoid_float16(uint8_t*, uint8_t*, int64_t, void*);
LAUNCHER launch_float32(uint8_t*, uint8_t*, int64_t, void*);
LAUNCHER launch_float16(uint8_t*, uint8_t*, int64_t, void*);
LAUNCHER launch(uint8_t*, uint8_t*, uint8_t*, int64_t, int64_t, float, void*);
LAUNCHER launch_ping_pong(uint8_t*, uint8_t*, int64_t);
LAUNCHER launch_normalise(uint8_t*, uint8_t*, uint8_t*, int32_t);
LAUNCHER launch_column_sums(uint8_t*, uint8_t*, int32_t, int32_t);
}
namespace cann_bench {
using List = std::vector<DeviceTensor>;
enum class GeluForm : int32_t { kExact, kTanh };
LAUNCHER launch_sigmoid(DeviceTensor, DeviceTensor, void*);
LAUNCHER launch_mish(DeviceTensor, DeviceTensor, void*);
LAUNCHER launch_exp(DeviceTensor, DeviceTensor, double, double, double, void*);
LAUNCHER launch_gelu(DeviceTensor, DeviceTensor, GeluForm, void*);
LAUNCHER launch_masked_scale(DeviceTensor, DeviceTensor, DeviceTensor, float, void*);
LAUNCHER launch_swi_glu(DeviceTensor, DeviceTensor, int64_t, void*);
LAUNCHER launch_foreach_addcdiv_scalar(const List&, const List&, const List&, const List&, float, void*);
LAUNCHER launch_foreach_norm(const List&, const List&, DeviceTensor, double, void*);
LAUNCHER launch_starter(DeviceTensor, DeviceTensor, int64_t, void*);
}  // namespace cann_bench

namespace {

using namespace cann_bench;
using Values = std::vector<double>;

constexpr int64_t kCount = 48 * 3 * 4096 + 1003;

template <class Visit>
void with_type(DType dtype, Visit visit) {
  if (dtype == DType::kFloat32) return visit(float());
  if (dtype == DType::kFloat16) return visit(_Float16());
  visit(int8_t());
}

DeviceTensor empty(int64_t count, DType dtype) {
  void* data = nullptr;
  with_type(dtype, [&](auto zero) { aclrtMalloc(&data, count * sizeof(zero), ACL_MEM_MALLOC_HUGE_FIRST); });
  return {static_cast<uint8_t*>(data), count, dtype};
}

struct Input : DeviceTensor {
  Input(int64_t count, DType dtype, float low = -4, float high = 4) : DeviceTensor(empty(count, dtype)) {
    static std::minstd_rand generator(1);
    std::uniform_real_distribution<float> draw(low, high);
    with_type(dtype, [&](auto zero) {
      std::vector<decltype(zero)> stored(count);
      for (auto& value : stored) value = static_cast<decltype(zero)>(draw(generator));
      aclrtMemcpy(data, count * sizeof(zero), stored.data(), count * sizeof(zero), ACL_MEMCPY_HOST_TO_DEVICE);
      values.assign(stored.begin(), stored.end());
    });
  }

  Values values;
};

/// Ends the program if the launch failed, or an element is off by more than its type's rounding explains.
void expect(const DeviceTensor& result, const std::function<double(int64_t)>& expected) {
  if (aclrtSynchronizeStream(nullptr) != ACL_SUCCESS) std::exit(1);
  const double tolerance = result.dtype == DType::kFloat16 ? 2e-3 : 1e-4;
  with_type(result.dtype, [&](auto zero) {
    std::vector<decltype(zero)> actual(result.count);
    const size_t bytes = result.count * sizeof(zero);
    aclrtMemcpy(actual.data(), bytes, result.data, bytes, ACL_MEMCPY_DEVICE_TO_HOST);
    for (int64_t i = 0; i < result.count; ++i) {
      const double right = expected(i);
      if (std::abs(actual[i] - right) <= tolerance * (std::abs(right) + 0.01)) continue;
      std::printf("Wrong: element %ld is %g, not %g\n", static_cast<long>(i), static_cast<double>(actual[i]), right);
      std::exit(1);
    }
  });
}

void unary(DType dtype, const std::function<void(DeviceTensor, DeviceTensor)>& run, double (*function)(double)) {
  const Input x(kCount, dtype);
  const DeviceTensor y = empty(kCount, dtype);
  run(x, y);
  expect(y, [&](int64_t i) { return function(x.values[i]); });
}

double same(double x) { return x; }
double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }

void gelu(DType dtype) {
  unary(
      dtype, [](auto x, auto y) { launch_gelu(x, y, GeluForm::kExact, nullptr); },
      [](double x) { return x * std::erfc(-x / std::sqrt(2.0)) / 2; });
  unary(
      dtype, [](auto x, auto y) { launch_gelu(x, y, GeluForm::kTanh, nullptr); },
      [](double x) { return x * sigmoid(2 * 0.7978845608 * (x + 0.044715 * x * x * x)); });
}

void masked_scale(DType dtype) {
  for (const DType mask_dtype : {DType::kInt8, dtype}) {
    const Input x(kCount, dtype), mask(kCount, mask_dtype);
    const DeviceTensor y = empty(kCount, dtype);
    launch_masked_scale(x, mask, y, 1.5F, nullptr);
    expect(y, [&](int64_t i) { return x.values[i] * mask.values[i] * 1.5; });
  }
}

void swi_glu(DType dtype) {
  for (const int64_t width : {9, 123, 5001}) {
    const int64_t count = kCount / 2 / width * width;
    const Input x(2 * count, dtype);
    const DeviceTensor y = empty(count, dtype);
    launch_swi_glu(x, y, width, nullptr);
    expect(y, [&](int64_t i) {
      const int64_t gate = 2 * i - i % width;
      return x.values[gate] * sigmoid(x.values[gate]) * x.values[gate + width];
    });
  }
}

void addcdiv(DType dtype) {
  const Input a(kCount, dtype), b(kCount, dtype), c(kCount, dtype, 1, 4), small(77, dtype, 1, 4);
  const DeviceTensor y = empty(kCount, dtype), small_y = empty(77, dtype);
  launch_foreach_addcdiv_scalar({a, small}, {b, small}, {c, small}, {y, small_y}, 0.5F, nullptr);
  expect(y, [&](int64_t i) { return a.values[i] + b.values[i] / c.values[i] * 0.5; });
  expect(small_y, [&](int64_t i) { return small.values[i] + 0.5; });
}

double norm_of(const Values& values, double p) {
  double total = p == -INFINITY ? INFINITY : 0;
  for (const double value : values) {
    if (std::isinf(p)) {
      total = p > 0 ? std::max(total, std::abs(value)) : std::min(total, std::abs(value));
    } else if (value != 0) {
      total += std::pow(std::abs(value), p);
    }
  }
  return p == 0 || std::isinf(p) ? total : std::pow(total, 1 / p);
}

/// In the short members, every element shows in the result.
void norm(DType dtype) {
  const int64_t longest = dtype == DType::kFloat32 ? kCount / 2 : 5003;  // A float16 must hold the sum.
  const std::vector<Input> members = {{longest, dtype}, {77, dtype}, {1, dtype, -4, -1}};
  for (const double p : {0.0, 1.0, 2.0, 3.0, HUGE_VAL, -HUGE_VAL}) {
    const List y = {empty(1, dtype), empty(1, dtype), empty(1, dtype)};
    launch_foreach_norm({members.begin(), members.end()}, y, empty(8 * 48, DType::kFloat32), p, nullptr);
    for (size_t i = 0; i < y.size(); ++i) expect(y[i], [&](int64_t) { return norm_of(members[i].values, p); });
  }
}

void model(DType dtype) {
  constexpr int64_t kRows = 48 * 2 + 1, kColumns = 8192 + 37;
  const Input x(kRows * kColumns, dtype), weight(kColumns, dtype);
  const DeviceTensor y = empty(x.count, dtype);
  launch(x.data, weight.data, y.data, kRows, kColumns, 0.1F, nullptr);
  expect(y, [&](int64_t i) {
    const double product = x.values[i] * weight.values[i % kColumns];
    return product < 0 ? product * 0.1 : product;
  });
}

void normalise(DType dtype) {
  const Input x(1021, dtype, 1, 4);
  const DeviceTensor y = empty(x.count, dtype);
  launch_normalise(x.data, empty(64, dtype).data, y.data, x.count);
  const double sum = norm_of(x.values, 1);
  expect(y, [&](int64_t i) { return x.values[i] / sum; });
}

void column_sums(DType dtype) {
  constexpr int32_t kRows = 101, kWidth = 123;
  const Input x(kRows * kWidth, dtype, 1, 4);
  const DeviceTensor y = empty(kWidth, dtype);
  launch_column_sums(x.data, y.data, kRows, kWidth);
  expect(y, [&](int64_t column) {
    double sum = 0;
    for (int32_t row = 0; row < kRows; ++row) sum += x.values[row * kWidth + column];
    return sum;
  });
}

using PlainLauncher = void (*)(uint8_t*, uint8_t*, int64_t, void*);

void plain_unary(DType dtype, PlainLauncher float32, PlainLauncher float16, double (*function)(double)) {
  const PlainLauncher chosen = dtype == DType::kFloat32 ? float32 : float16;
  unary(dtype, [&](auto x, auto y) { chosen(x.data, y.data, x.count, nullptr); }, function);
}

void starter(DType dtype) {
  unary(dtype, [](auto x, auto y) { launch_starter(x, y, 0, nullptr); }, same);
  unary(DType::kInt8, [](auto x, auto y) { launch_starter(x, y, 1, nullptr); }, same);
}

struct Subject {
  void (*check)(DType);
  bool takes_float16 = true;
};

const std::map<std::string, Subject> kSubjects = {
    {"sigmoid", {[](DType dtype) { unary(dtype, [](auto x, auto y) { launch_sigmoid(x, y, nullptr); }, sigmoid); }}},
    {"mish", {[](DType dtype) {
       unary(
           dtype, [](auto x, auto y) { launch_mish(x, y, nullptr); },
           [](double x) { return x * std::tanh(std::log1p(std::exp(x))); });
     }}},
    {"exp", {[](DType dtype) {
       unary(
           dtype, [](auto x, auto y) { launch_exp(x, y, 2, 0.5, 1, nullptr); },
           [](double x) { return std::exp2(0.5 * x + 1); });
     }}},
    {"gelu", {gelu}},
    {"masked_scale", {masked_scale}},
    {"swi_glu", {swi_glu}},
    {"foreach_addcdiv_scalar", {addcdiv}},
    {"foreach_norm", {norm}},
    {"ctypes", {[](DType dtype) { plain_unary(dtype, sigmoid_float32, sigmoid_float16, sigmoid); }}},
    {"model", {model, false}},
    {"starter", {starter}},
    {"model_starter", {[](DType dtype) { plain_unary(dtype, launch_float32, launch_float16, same); }}},
    {"ping_pong",
     {[](DType dtype) {
        unary(
            dtype, [](auto x, auto y) { launch_ping_pong(x.data, y.data, x.count); },
            [](double x) { return 3 * x + 1; });
      },
      false}},
    {"normalise", {normalise, false}},
    {"column_sums", {column_sums, false}},
};

}  // namespace

int main(int count, char** arguments) {
  if (count != 2 || kSubjects.count(arguments[1]) == 0) return 2;
  aclInit(nullptr);
  aclrtSetDevice(0);
  const Subject& subject = kSubjects.at(arguments[1]);
  subject.check(DType::kFloat32);
  if (subject.takes_float16) subject.check(DType::kFloat16);
}
