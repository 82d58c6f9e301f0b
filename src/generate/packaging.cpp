#include "generate/packaging.h"

#include <fmt/core.h>

#include <algorithm>

#include "eval/starter.h"
#include "generate/source_text.h"
#include "sketch/lower/routines.h"

namespace cairn::generate {
namespace {

fs::path model_file(const task::Task& task, bool is_only_task) { return is_only_task ? "ai_op.py" : task.name + ".py"; }

}  // namespace

std::map<fs::path, fs::path> places_of(const Entry& entry, bool is_only_task) {
  const task::Task& task = *entry.task;
  std::map<fs::path, fs::path> places;
  for (const auto& [name, text] : entry.solution.sources) places[name] = name;
  if (entry.solution.is_whole || places.empty()) return places;

  std::string stem = task.is_model() ? task.name : task.schema.function;
  if (!task.is_model() && (!eval::is_function_name(stem) || stem == "runtime" || stem == "routines"))
    throw InputError(fmt::format("{}: {} cannot name a function of a submission", task.name, dump_json(stem)));
  std::ranges::replace_if(stem, std::not_fn(is_word_character), '_');
  places[kHostFile] = task.is_model() ? model_file(task, is_only_task) : fs::path("cann_bench") / (stem + ".py");
  if (places.contains(kAscendFile)) places[kAscendFile] = fmt::format("csrc/ops/{0}/op_kernel/{0}_kernel.cpp", stem);
  return places;
}

sketch::Files package(std::span<const Entry> entries, bool is_only_task) {
  if (entries.empty()) return {};
  if (entries.front().solution.is_whole) return entries.front().solution.sources;
  std::vector<sketch::Sketch> sketches;
  for (const Entry& entry : entries) {
    if (entry.solution.sketch) sketches.push_back(*entry.solution.sketch);
  }
  sketch::Files files = lower(sketches, entries.front().solution.language);
  for (const Entry& entry : entries) {
    const task::Task& task = *entry.task;
    const Solution& solution = entry.solution;
    if (solution.sketch && !task.is_model() && !solution.sources.empty() &&
        solution.sketch->name == task.schema.function)
      throw InputError("a sketch with the operator's name needs no Python beside it");
    if (task.is_model() && solution.sources.empty() && entry.model_new.empty()) {
      throw InputError(
          "this Model could not be traced, so its sketch needs a kernel.py too, with a ModelNew that calls "
          "cann_bench." +
          solution.sketch->name);
    }
    if (task.is_model()) files[model_file(task, is_only_task)] = entry.model_new;
    for (const auto& [name, place] : places_of(entry, is_only_task)) files[place] = solution.sources.at(name);
    if (!task.is_model() && !solution.sources.empty())
      files["cann_bench/__init__.py"] += fmt::format("from .{0} import {0} as {0}\n", task.schema.function);
  }
  if (entries.front().solution.language == sketch::Language::kAscendC) sketch::add_needed_routines(files);
  return files;
}

}  // namespace cairn::generate
