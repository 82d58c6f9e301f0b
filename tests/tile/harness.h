// Runs kernels written in the tile IR.
#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "cairn/tile.h"
#include "support/device.h"

namespace cairn::testing {

/// A whole kernel. The statements count as lines 1, 2 and so on of its source; the launch is line 99.
inline std::string kernel_text(const std::string& parameters, const std::string& body, bool multibuffer = true) {
  std::string text =
      fmt::format("tile 1\nfile \"k.py\"\nkernel \"k\" multibuffer={:d} ({}) {{\n", multibuffer, parameters);
  std::istringstream lines(body);
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t first = line.find_first_not_of(' ');
    if (first == std::string::npos) continue;
    ++number;
    if (line[first] != '}') line.insert(std::min(line.find('('), line.size()), fmt::format(" @0:{} ", number));
    text += line + '\n';
  }
  return text + "}\n";
}

struct Argument {
  template <class T>
  Argument(const DeviceArray<T>& array) : bits(reinterpret_cast<std::uintptr_t>(array.data())) {}
  Argument(std::int64_t value) : bits(value) {}

  std::uint64_t bits;
};

struct TileOptions {
  std::array<std::int64_t, 3> grid{1, 1, 1};
  bool multibuffer = true;
  bool allows_any_grid = false;
  bool is_trial = false;
};

/// Of a trial, the launch has only its time.
inline Outcome run_tiles(const std::string& parameters, const std::string& body, const std::vector<Argument>& arguments,
                         const TileOptions& options = {}) {
  take_events();
  CairnTileKernel kernel{};
  const std::string text = kernel_text(parameters, body, options.multibuffer);
  if (cairnTileLoad(text.c_str(), &kernel) != ACL_SUCCESS)
    throw std::runtime_error(aclGetRecentErrMsg() + ("\n" + text));
  std::vector<std::uint64_t> bits;
  bits.reserve(arguments.size());
  for (const Argument& argument : arguments) bits.push_back(argument.bits);
  const auto [x, y, z] = options.grid;
  const CairnTileLaunch launch{kernel.handle,           {x, y, z},       bits.data(), "k.py", 99,
                               options.allows_any_grid, options.is_trial};
  Outcome outcome;
  outcome.status = cairnTileLaunch(&launch, &outcome.launch.time_us);
  if (outcome.status == ACL_SUCCESS) outcome.status = aclrtSynchronizeDevice();
  const std::vector<emu::Event> events = take_events();
  for (const emu::LaunchEvent& event : emu::events_of<emu::LaunchEvent>(events)) outcome.launch = event;
  outcome.findings = emu::events_of<emu::Finding>(events);
  return outcome;
}

using Sizes = std::vector<std::int64_t>;

inline std::int64_t product(const Sizes& sizes) {
  std::int64_t count = 1;
  for (const std::int64_t size : sizes) count *= size;
  return count;
}

inline std::string type_text(const std::string& element, const Sizes& sizes) {
  return sizes.empty() ? element : fmt::format("{}[{}]", element, fmt::join(sizes, ", "));
}

/// Statements that make %NAME_at: pointers to a whole contiguous tile at %NAME_first.
inline std::string pointers_text(const std::string& name, const std::string& element, const Sizes& sizes) {
  return fmt::format(
      "%{0}_i: i32[{2}] = iota\n%{0}_flat: *{1}[{2}] = offset %{0}_first, %{0}_i\n"
      "%{0}_at: *{3} = reshape %{0}_flat\n",
      name, element, product(sizes), type_text(element, sizes));
}

template <class T>
struct Operand {
  std::string element;
  Sizes sizes;
  std::vector<T> values;
};

/// Loads %a and %b, runs statements that make %r, and returns it. Warnings are passed over.
template <class Result, class A, class B = A>
std::vector<Result> compute(const Operand<A>& a, const Operand<B>& b, const std::string& statements,
                            const std::string& element, const Sizes& sizes) {
  const DeviceArray<A> first(a.values);
  const DeviceArray<B> second(b.values);
  const DeviceArray<Result> result(product(sizes));
  // `lowered` keeps the chip's rules on types out of the way.
  const std::string body =
      pointers_text("a", a.element, a.sizes) + pointers_text("b", b.element, b.sizes) +
      pointers_text("r", element, sizes) +
      fmt::format("%a: {} = load %a_at lowered=1\n%b: {} = load %b_at lowered=1\n{}\nstore %r_at, %r lowered=1",
                  type_text(a.element, a.sizes), type_text(b.element, b.sizes), statements);
  const Outcome outcome =
      run_tiles(fmt::format("%a_first: *{}, %b_first: *{}, %r_first: *{}", a.element, b.element, element), body,
                {first, second, result});
  EXPECT_EQ(outcome.status, ACL_SUCCESS) << outcome << body;
  return result.to_host();
}

/// The same for one operation, on %a or on %a and %b.
template <class Result, class A, class B = A>
std::vector<Result> apply(const std::string& operation, const Operand<A>& a, const Operand<B>& b,
                          const std::string& element, const Sizes& sizes) {
  return compute<Result>(a, b, fmt::format("%r: {} = {} lowered=1", type_text(element, sizes), operation), element,
                         sizes);
}

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution(low, high)(engine_);
  }
  std::uint64_t bits() { return engine_(); }
  Sizes sizes(std::size_t rank, std::int64_t most) {
    Sizes drawn(rank);
    for (std::int64_t& size : drawn) size = between(1, most);
    return drawn;
  }
  /// Whole numbers, so that their sums are exact.
  template <class T = float>
  Operand<T> tile(const std::string& element, const Sizes& sizes, std::int64_t low, std::int64_t high) {
    Operand<T> operand{element, sizes, std::vector<T>(product(sizes))};
    for (T& value : operand.values) value = static_cast<T>(between(low, high));
    return operand;
  }

 private:
  std::mt19937_64 engine_;
};

inline Sizes unravel(std::int64_t flat, const Sizes& sizes) {
  Sizes index(sizes.size());
  for (std::size_t axis = sizes.size(); axis-- > 0; flat /= sizes[axis]) index[axis] = flat % sizes[axis];
  return index;
}

inline std::int64_t ravel(const Sizes& index, const Sizes& sizes) {
  std::int64_t flat = 0;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) flat = flat * sizes[axis] + index[axis];
  return flat;
}

}  // namespace cairn::testing
