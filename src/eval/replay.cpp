#include "eval/replay.h"

#include <algorithm>
#include <set>

namespace cairn::eval {
namespace {

using toolchain::BuildStep;

bool reads(const BuildStep& step, const fs::path& file) {
  return std::ranges::count(step.sources, file) + std::ranges::count(step.objects, file) > 0;
}

/// True if a step links something that no step made, so another compiler may have read any header.
bool has_foreign_objects(const BuildRecord& record) {
  return std::ranges::any_of(record.steps, [&](const BuildStep& step) {
    return std::ranges::any_of(step.objects, [&](const fs::path& object) {
      return std::ranges::count(record.steps, object, &BuildStep::output) == 0;
    });
  });
}

bool is_main_source(const BuildRecord& record, const fs::path& file) {
  return std::ranges::any_of(record.steps, [&](const BuildStep& step) {
    return std::ranges::any_of(step.arguments, [&](const std::string& argument) {
      return (step.folder / argument).lexically_normal() == file;
    });
  });
}

bool is_used(const BuildRecord& record, const fs::path& file) {
  return std::ranges::any_of(record.steps, [&](const BuildStep& step) { return reads(step, file); }) ||
         std::ranges::any_of(record.originals, [&](const auto& copy) { return copy.second == file; });
}

/// True if the package holds a library that no step made. Its compiler too may have read any header.
bool has_foreign_library(const BuildRecord& record) {
  return std::ranges::any_of(record.originals, [](const auto& copy) { return copy.second.empty(); });
}

}  // namespace

std::optional<ReplayPlan> plan_replay(const BuildRecord& record, const std::vector<fs::path>& changed) {
  const bool headers_are_known = !has_foreign_objects(record) && !has_foreign_library(record);
  for (const fs::path& file : changed) {
    if (!headers_are_known && file.extension() != ".py" && !is_main_source(record, file)) return std::nullopt;
  }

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
