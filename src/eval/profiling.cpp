#include "eval/profiling.h"

#include <fmt/core.h>

#include "base/encoding.h"
#include "base/text.h"
#include "eval/chip_setting.h"
#include "eval/open_suite.h"

namespace cairn::eval {
namespace {

using emu::profile::Place;

constexpr std::size_t kMostSourceFiles = 256;
constexpr std::size_t kMostLineBytes = 200;

/// None if the file cannot or may not be read.
std::vector<std::string> read_lines(const std::string& file, const std::optional<fs::path>& within) try {
  const fs::path real = fs::canonical(file);
  if (within && !is_within(real, fs::canonical(*within))) return {};
  std::string text = read_text_file(real);
  decode_by_guess(text);
  return split(text, '\n');
} catch (const std::runtime_error&) {
  return {};
}

std::int64_t first_case_of_only_task(const Settings& settings) {
  const OpenSuite tasks(settings);
  const std::vector<task::Task>& selected = tasks.suite().tasks;
  if (selected.size() != 1) {
    throw InputError(
        fmt::format("{} tasks are selected, but a profile is of one. Choose it with --operator.", selected.size()));
  }
  return selected.front().cases.front().id;
}

}  // namespace

ExitCode ProfiledRun::exit_code() const {
  return std::visit([](const auto& run) { return run.exit_code(); }, result);
}

SourceLines read_source_lines(const emu::profile::Profile& profile, const std::optional<fs::path>& within) {
  std::map<std::string, std::vector<std::uint32_t>> wanted;
  each_place(profile, [&](const Place& place) {
    if (wanted.size() < kMostSourceFiles || wanted.contains(place.file)) wanted[place.file].push_back(place.line);
  });
  SourceLines found;
  for (const auto& [file, numbers] : wanted) {
    const std::vector<std::string> lines = read_lines(file, within);
    for (const std::uint32_t number : numbers) {
      if (number > 0 && number <= lines.size())
        found[{file, number}] = trim(lines[number - 1]).substr(0, kMostLineBytes);
    }
  }
  return found;
}

ProfiledRun profile_program(Program program) {
  const TempDir records;
  program.profile_folder = records.path();
  ProfiledRun run{.subject = program.file,
                  .chip = load_chip(resolve_chip_setting(program.chip)),
                  .result = run_program(program),
                  .profile = read_profile(records.path(), emu::profile::Processes::kAll)};
  run.source_lines = read_source_lines(run.profile, std::nullopt);
  return run;
}

ProfiledRun profile_case(Settings settings, const Announce& announce) {
  settings.selection.case_ids = {first_case_of_only_task(settings)};
  settings.resume = false;
  settings.tries_fresh_values = false;
  settings.profiling = Profiling::kWhole;
  const RunResult result = evaluate(
      settings, {.announce = announce, .case_ended = [](const auto&, auto, auto) {}, .publish = [](const auto&) {}});
  const OperatorResult& task = result.operators.front();
  const CaseResult& one = task.cases.front();
  ProfiledRun run{.subject = fmt::format("{} on {} case {} ({})", result.submission, task.name, one.id, one.inputs),
                  .chip = load_chip(resolve_chip_setting(settings.chip)),
                  .result = result};
  if (one.profile) run.profile = *one.profile;
  if (one.anchors.t_hw.time_us > 0) run.anchors = one.anchors;

  const fs::path real = fs::canonical(settings.submission);
  run.source_lines = read_source_lines(run.profile, fs::is_directory(real) ? real : real.parent_path());
  return run;
}

}  // namespace cairn::eval
