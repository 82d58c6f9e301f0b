// The functions of the rules' expressions that draw nothing.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>

#include "task/rules/value.h"
#include "tensor/dtype.h"

namespace cairn::task::rules {

template <class... Context>
struct Function {
  std::size_t least_arguments;
  std::size_t most_arguments;
  Value (*call)(Context..., const Value::List&);
};

[[nodiscard]] const std::map<std::string, Function<>, std::less<>>& plain_functions();

/// The dtype that the value names. Throws Fault.
[[nodiscard]] DType dtype_of(const Value& name);

/// The largest and the most negative finite value. uint64's largest is cut to int64's.
[[nodiscard]] Value largest_of(DType dtype);
[[nodiscard]] Value smallest_of(DType dtype);

[[nodiscard]] double to_digits(double value, std::int64_t digits);

}  // namespace cairn::task::rules
