#include "generate/result.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "sandbox/interrupt.h"
#include "sketch/text.h"

namespace cairn::generate {

std::string_view phase_name(Phase phase) {
  constexpr std::array kNames = {"task",     "trace",        "design",     "rules",
                                 "lowering", "verification", "generation", "confirmation"};
  return kNames.at(static_cast<std::size_t>(phase));
}

Failure failure_of(Phase phase, const Error& error) {
  return {phase, error.code(), std::string(first_line(error.what())), error.what()};
}

Failure failure_of(Phase phase, const Trial& trial) {
  const CaseTrial& failed = *trial.failure();
  const std::string where =
      trial.is_built ? fmt::format("{}case {} ({}): ", failed.is_hidden ? "hidden " : "", failed.id, failed.inputs)
                     : "";
  return {phase, failed.code, where + failed.message, failed.details};
}

Failure caught_failure(Phase phase) {
  try {
    throw;
  } catch (const sandbox::Interrupted&) {
    throw;
  } catch (const Error& error) {
    return failure_of(phase, error);
  } catch (const std::exception& error) {
    return failure_of(phase, InternalError(fmt::format("internal error: {}", error.what())));
  }
}

bool TaskResult::is_optimised() const { return improvement && improvement->progress.is_improved; }

sketch::Files TaskResult::files() const {
  sketch::Files all;
  if (!solution || solution->is_whole) return all;
  for (const auto& [file, text] : solution->sources) all[name + "_generated" + file.extension().string()] = text;
  if (solution->sketch) all[solution->sketch->name + ".sketch"] = print(*solution->sketch);
  return all;
}

std::string_view Result::time_kind() const { return settings.evaluation.target == "emu" ? "modelled" : "measured"; }

ExitCode Result::exit_code() const {
  for (const ExitCode code :
       {ExitCode::kWrongKernel, ExitCode::kInternal, ExitCode::kBadInput, ExitCode::kNotSupported}) {
    if (std::ranges::any_of(tasks, [&](const TaskResult& task) { return task.failure && task.failure->code == code; }))
      return code;
  }
  return ExitCode::kPassed;
}

}  // namespace cairn::generate
