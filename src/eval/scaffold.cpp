#include "eval/scaffold.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "eval/starter.h"
#include "task/rules/cases_text.h"
#include "task/task_folder.h"

namespace cairn::eval {
namespace {

/// "RMSNorm2d" and "rms-norm2d" become "rms_norm2d".
std::string snake_case(const std::string& name) {
  const auto is = [&](std::size_t at, int (*kind)(int)) {
    return at < name.size() && kind(static_cast<unsigned char>(name[at])) != 0;
  };
  std::string snake;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool starts_a_word = is(at - 1, isalnum) && is(at, isupper) && (is(at - 1, islower) || is(at + 1, islower));
    snake += starts_a_word ? "_" : "";
    snake += name[at];
  }
  return replace_all(to_lower(snake), "-", "_");
}

std::string fill(const std::string& file, const std::string& name) {
  const std::string text = read_text_file(installation_root() / "examples" / "starter" / "task" / (file + ".in"));
  return replace_all(replace_all(text, "@NAME@", name), "@FUNCTION@", snake_case(name));
}

}  // namespace

fs::path scaffold_model_task(const std::string& name, const fs::path& out) {
  if (!is_function_name("task_" + snake_case(name)) || name.empty()) {
    throw InputError(fmt::format("{} cannot name a task. Use letters, digits and underscores.", dump_json(name)));
  }
  fs::path file = out.extension() == ".py" ? out : out / (name + ".py");
  std::error_code absent;
  if (fs::exists(fs::symlink_status(file, absent)))
    throw InputError(file.string() + " exists. Name another with --out.");
  write_file(fs::absolute(file), fill("model.py", name));
  return file;
}

fs::path scaffold_folder_task(const std::string& name, const fs::path& out) {
  if (!is_function_name(snake_case(name))) {
    throw InputError(fmt::format(
        "{} cannot name an operator's function. Use letters, digits and underscores, and no keyword of Python.",
        dump_json(name)));
  }
  fs::path folder = out.empty() ? fs::path(snake_case(name)) : out;
  Files files;
  for (const char* file : {"proto.yaml", "golden.py", "desc.md", "rules.yaml"}) files[file] = fill(file, name);
  write_into(folder, files);
  const task::Task task = task::load_proto(fs::canonical(folder), fs::canonical(folder));
  const std::optional<task::rules::Rules> rules = task::rules::load_rules(task);
  if (!rules) throw InternalError(folder.string() + ": rules.yaml has gone");
  task::rules::write_public_cases(task, *rules);
  return folder;
}

}  // namespace cairn::eval
