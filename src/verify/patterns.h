// Recognising the usual mistakes of a kernel from where its wrong elements lie and what they hold.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "verify/diagnosis.h"

namespace cairn::verify {

/// A bounded summary of the wrong elements of one output.
struct Evidence {
  struct Run {
    std::uint64_t begin;
    std::uint64_t end;
  };
  struct Sample {
    double actual;
    double expected;
  };

  std::uint64_t wrong = 0;
  std::uint64_t poisoned = 0;  ///< Wrong elements whose bytes are all 0xFF.
  std::uint64_t zero = 0;
  Run extent{};  ///< From the first wrong element to the last.
  std::uint64_t least_column = std::numeric_limits<std::uint64_t>::max();  ///< On the last axis.
  std::vector<Run> runs;        ///< Some of the stretches of wrong elements, in order.
  std::vector<Sample> samples;  ///< Some of the wrong elements that are finite on both sides.
};

[[nodiscard]] std::vector<Pattern> find_patterns(const Evidence& evidence, const TensorType& type,
                                                 std::uint32_t blocks);

}  // namespace cairn::verify
