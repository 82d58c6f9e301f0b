// Phases 0 and 1: the settings that are left to Cairn, the model, and the task.
#pragma once

#include <memory>

#include "generate/journal.h"
#include "generate/result.h"

namespace cairn::generate {

/// Chooses the target, and refuses settings that do not go together. Null without a model. Throws an Error.
[[nodiscard]] std::unique_ptr<models::Model> settle_parameters(Settings& settings, const eval::Announce& announce);

/// Makes a task in `scratch` of a source that is none yet, and chooses the standard and the hidden cases.
/// Gives the settings for the session.
[[nodiscard]] eval::Settings settle_task(Result& result, const fs::path& scratch, Journal& journal);

/// The user's own code, if there is any. Throws InputError.
[[nodiscard]] std::optional<Solution> read_start(const Settings& settings);

}  // namespace cairn::generate
