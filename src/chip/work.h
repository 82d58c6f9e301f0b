// The work of a graph for each unit of a chip, fused into one kernel or run operator by operator.
#pragma once

#include <vector>

#include "chip/chip.h"
#include "chip/graph.h"
#include "chip/operators.h"

namespace cairn::limits {

struct Work {
  double read_bytes = 0;
  double cold_bytes = 0;  ///< Among those read by an unfused kernel: inputs that no earlier one has read.
  double written_bytes = 0;
  double vector_steps = 0;
  double cube_cycles = 0;  ///< Of one core, as are the next two.
  double mte1_cycles = 0;
  double fixpipe_cycles = 0;
  double irregular_elements = 0;  ///< Gathered, scattered, scanned or sorted.
};

/// One kernel that reads each input once, keeps all else on the chip, and does only what the outputs depend on.
/// The least estimate counts no vector steps, since another formula may need fewer.
[[nodiscard]] Work fused_work(const Graph& graph, const Chip& chip, Estimate estimate);

/// What a fused kernel must move and multiply, on any device.
struct Essentials {
  double read_bytes = 0;
  double written_bytes = 0;
  double narrow_flops = 0;  ///< In products of 16-bit factors. One of 8-bit factors counts half.
  double wide_flops = 0;
};

/// A scattered read takes at least `least_read_bytes`.
[[nodiscard]] Essentials essential_work(const Graph& graph, Estimate estimate, double least_read_bytes);

/// A kernel for each operator, in the dtypes of the inputs.
[[nodiscard]] std::vector<Work> unfused_work(const Graph& graph, const Chip& chip);

}  // namespace cairn::limits
