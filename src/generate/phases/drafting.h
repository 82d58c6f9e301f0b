// Phase 2 and the start of phase 3: a first solution for each task, without a model, and its verdict.
#pragma once

#include <optional>

#include "generate/audit.h"
#include "generate/phases/work.h"

namespace cairn::generate {

/// The user's own code, a GPU kernel's port, a worked example or the designer's sketch: the first that there is.
/// A draft that passes the Layer-1 gate is delivered. Any other gives its task a failure.
void draft_all(Works& works, const std::optional<Solution>& given, const std::optional<GpuOrigin>& gpu, Audit& audit);

/// Gives each delivered draft its first trial. They share one build.
void verify_drafts(Works& works, Budget& budget, Audit& audit);

}  // namespace cairn::generate
