#include "eval/model_entry.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "eval/model_files.h"
#include "task/task_folder.h"

namespace cairn::eval {
namespace {

bool names_model_new(const fs::path& file) {
  return fs::is_regular_file(file) && has_word(read_file(file), "ModelNew");
}

std::string usual_entry(const fs::path& package, const fs::path& folder) {
  for (const char* name : {"ai_op.py", "model_new.py"}) {
    if (fs::is_regular_file(package / folder / name)) return folder / name;
  }
  return names_model_new(package / folder / "__init__.py") ? folder / "__init__.py" : "";
}

}  // namespace

std::string entry_named_after(const task::Task& task, const Submission& submission, const fs::path& package) {
  const std::string file = task.name + ".py";
  if (!submission.entry.empty()) return submission.entry == file ? file : "";
  for (const fs::path& place : {fs::path(task.rel_path), fs::path(task.name)}) {
    if (const std::string path = place.string() + ".py"; names_model_new(package / path)) return path;
    if (std::string entry = usual_entry(package, place); !entry.empty()) return entry;
  }
  return "";
}

std::string sole_entry(const Submission& submission, const fs::path& package) {
  if (!submission.entry.empty()) return submission.entry;
  if (std::string entry = usual_entry(package, ""); !entry.empty()) return entry;
  std::vector<std::string> modules;
  std::vector<std::string> packages;
  for (const fs::path& path : task::sorted_entries(package)) {
    const fs::path name = path.filename();
    if (name.extension() == ".py" && names_model_new(path)) modules.push_back(name);
    if (!fs::is_directory(path)) continue;
    if (std::string entry = usual_entry(package, name); !entry.empty()) modules.push_back(entry);
    // It may export ModelNew by `from .kernels import *`.
    if (name != "cann_bench" && fs::exists(path / "__init__.py")) packages.push_back(name / "__init__.py");
  }
  if (modules.size() > 1) {
    throw InputError(fmt::format("{}: several files have a ModelNew: {}. Give one of them, or name it model_new.py.",
                                 submission.shown.string(), join(modules, ", ")));
  }
  return !modules.empty() ? modules.front() : (packages.size() == 1 ? packages.front() : "");
}

}  // namespace cairn::eval
