#include "eval/replay.h"

#include <algorithm>
#include <set>

namespace cairn::eval {
namespace {

using toolchain::BuildStep;

bool reads(const BuildStep& step, const fs::path& file) {
  return std::ranges::count(step.sources, file) + std::ranges::count(step.objects, file) > 0;
}

/// False if something else than the recorded steps may have compiled a source, or an output was overwritten.
bool is_complete(const BuildRecord& record) {
  const auto has_one_maker = [&](const fs::path& file) {
    return std::ranges::count(record.steps, file, &BuildStep::output) == 1;
  };
  const auto is_accounted_for = [&](const BuildStep& step) {
    return has_one_maker(step.output) && std::ranges::all_of(step.objects, has_one_maker);
  };
  return std::ranges::all_of(record.steps, is_accounted_for) &&
         std::ranges::none_of(record.originals, [](const auto& copy) { return copy.second.empty(); });
}

bool is_used(const BuildRecord& record, const fs::path& file) {
  return std::ranges::any_of(record.steps, [&](const BuildStep& step) { return reads(step, file); }) ||
         std::ranges::any_of(record.originals, [&](const auto& copy) { return copy.second == file; });
}

}  // namespace

std::optional<ReplayPlan> plan_replay(const BuildRecord& record, const std::vector<fs::path>& changed) {
  if (!is_complete(record)) return std::nullopt;

  std::set<fs::path> stale(changed.begin(), changed.end());
  const auto reads_any = [](const BuildStep& step, const std::set<fs::path>& files) {
    return std::ranges::any_of(files, [&](const fs::path& file) { return file != step.output && reads(step, file); });
  };
  std::set<fs::path> unbuilt;
  for (bool grew = true; grew;) {
    grew = false;
    for (const BuildStep& step : record.steps) {
      if (reads_any(step, stale) && unbuilt.insert(step.output).second) grew = true;
      if (unbuilt.contains(step.output)) stale.insert(step.output);
    }
  }
  if (!std::ranges::all_of(stale, [&](const fs::path& file) { return is_used(record, file); })) return std::nullopt;

  ReplayPlan plan;
  while (!unbuilt.empty()) {
    const auto ready = std::ranges::find_if(record.steps, [&](const BuildStep& step) {
      return unbuilt.contains(step.output) && !reads_any(step, unbuilt);
    });
    if (ready == record.steps.end()) return std::nullopt;
    plan.steps.push_back(*ready);
    unbuilt.erase(ready->output);
  }
  for (const auto& [copy, original] : record.originals) {
    if (stale.contains(original)) plan.copies[copy] = original;
  }
  return plan;
}

}  // namespace cairn::eval
