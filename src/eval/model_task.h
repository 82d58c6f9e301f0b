// Loading a Model task: copying its files to where the reference worker can see them, and asking that for its cases.
#pragma once

#include <optional>

#include "eval/reference.h"
#include "eval/settings.h"
#include "task/manifest.h"

namespace cairn::eval {

/// Tells the reference worker where `stage` is.
inline constexpr const char* kStageVariable = "CAIRN_STAGED_TASKS";

/// The manifest that belongs to a canonical task file, if it has one. Throws InputError if two could.
[[nodiscard]] std::optional<fs::path> find_manifest(const fs::path& file);

/// Completes `task`, which find_model_files gave, with all its cases. Several threads may call it.
/// Throws InputError, or NotSupportedError if not even the shapes can be found on this machine.
void load_model_task(task::Task& task, const fs::path& stage, Reference& reference, const Settings& settings);

}  // namespace cairn::eval
