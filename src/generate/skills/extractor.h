// The task extractor's skill: a task that runs, from PyTorch code or from a GPU's Triton kernel.
#pragma once

#include <optional>
#include <string>

#include "eval/extract.h"
#include "generate/solution.h"

namespace cairn::generate {

/// What mode B adds to a task.
struct GpuOrigin {
  std::string kernel;             ///< As it was given.
  Solution port;                  ///< The same without what only a GPU has, behind a ModelNew.
  std::optional<double> time_us;  ///< From the user's gpu_perf.csv.
};

struct Extraction : eval::Extracted {
  std::optional<GpuOrigin> gpu;
};

/// Whether the file defines no Model, and so is no task as it stands.
[[nodiscard]] bool needs_extraction(const fs::path& file);

/// False, and no change, unless the task was made of a GPU's kernel. Such a one has no other inputs and no other size.
/// Its stored outputs are rounded themselves, so with `chooses_standard` it gets the standard that allows for that.
bool fit_to_stored_outputs(eval::Settings& settings, bool chooses_standard);

/// A source with a Triton kernel and no Model needs NAME.pt beside it, which is read without running pickled code.
/// Its task is written to the folder `request.out`. Throws InputError or NotSupportedError.
[[nodiscard]] Extraction extract(const eval::ExtractRequest& request);

}  // namespace cairn::generate
