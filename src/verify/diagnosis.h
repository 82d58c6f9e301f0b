// Where a failed output is wrong, and what the errors have in common.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tensor/tensor.h"

namespace cairn::verify {

struct WrongElement {
  Shape coordinates;
  std::string actual;  ///< Text, since neither a double nor JSON holds every value exactly.
  std::string expected;
  double ulps = 0;     ///< In steps of the output's dtype at the expected value.
  std::string region;  ///< "small", "cancellation", "normal", "non-finite" or "exact".
};

struct Pattern {
  std::string kind;  ///< A stable key, listed in docs/precision.md.
  std::string text;
};

struct Diagnosis {
  std::uint64_t wrong_count = 0;
  std::uint64_t total_count = 0;
  std::vector<WrongElement> worst;  ///< Worst first.
  std::vector<Pattern> patterns;
};

/// The coordinates of the element at a row-major `index`.
[[nodiscard]] Shape coordinates_of(std::uint64_t index, const Shape& shape);

}  // namespace cairn::verify
