#include "eval/extract.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "eval/case_runner.h"
#include "eval/failure.h"
#include "eval/model_task.h"
#include "eval/named_files.h"
#include "eval/open_suite.h"
#include "eval/scheduler.h"
#include "eval/source_tool.h"
#include "task/inputs.h"

namespace cairn::eval {
namespace {

struct Draft {
  fs::path folder;
  std::vector<std::pair<fs::path, std::string>> files;  ///< By name in the folder. The task's own comes first.
  std::vector<std::string> notes;
  fs::path original;  ///< Set if the files are copies, so that messages can name the user's own.
};

/// "fp16[2, 3]" becomes "float16[2, 3]".
std::vector<std::string> with_usual_dtypes(std::vector<std::string> values) {
  const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '.'; };
  for (std::string& value : values) {
    for (std::size_t end = value.rfind('['); end != std::string::npos && end > 0;) {
      std::size_t begin = end;
      while (begin > 0 && is_in_name(value[begin - 1])) --begin;
      if (const auto dtype = parse_dtype(value.substr(begin, end - begin))) {
        value.replace(begin, end - begin, dtype_name(*dtype));
      }
      end = begin == 0 ? std::string::npos : value.rfind('[', begin - 1);
    }
  }
  return values;
}

bool is_multi_case(const ExtractRequest& request, const fs::path& source) {
  const std::string text = read_text_file(source);
  return (request.name.empty() || request.name == "Model") && has_word(text, "Model") &&
         (has_word(text, "get_input_groups") || find_manifest(source));
}

Draft copy_multi_case(const ExtractRequest& request, const fs::path& source) {
  if (!request.inputs.empty() || !request.init.empty()) {
    throw InputError(request.source.string() + " has cases of its own, which are kept. Leave out --input and --init.");
  }
  const bool is_renamed = request.out.extension() == ".py";
  const fs::path name = is_renamed ? request.out.filename() : source.filename();
  Draft draft{.folder = is_renamed ? request.out.parent_path() : request.out,
              .files = {{name, read_file(source)}},
              .notes = {"It is a multi-case task, so its files are copied byte for byte."},
              .original = source};
  if (request.out.empty()) draft.folder = source.stem().string() + "_task";
  const std::string text = read_text_file(source);
  for (const fs::path& other : named_files(source)) {
    if (other == source.filename()) continue;
    const bool follows_the_name = other.stem() == source.stem() && !has_word(text, other.native());
    draft.files.emplace_back(follows_the_name ? fs::path(name).replace_extension(other.extension()) : other,
                             read_file(source.parent_path() / other));
  }
  return draft;
}

Draft write_single_case(const ExtractRequest& request, const fs::path& source) {
  const Json reply = run_source_tool({{"job", "extract"},
                                      {"source", source},
                                      {"name", request.name},
                                      {"inputs", with_usual_dtypes(request.inputs)},
                                      {"init", with_usual_dtypes(request.init)},
                                      {"folder", fs::current_path()}});
  const std::string name = reply.at("name") == "Model" ? source.stem().string() : reply["name"].get<std::string>();
  const fs::path file = request.out.extension() == ".py" ? request.out : request.out / (name + "_task.py");
  return {.folder = file.parent_path(), .files = {{file.filename(), reply.at("text")}}, .notes = reply.at("notes")};
}

void check_is_free(const Draft& draft, const ExtractRequest& request) {
  for (const auto& [name, content] : draft.files) {
    const fs::path file = draft.folder / name;
    if (!fs::exists(fs::symlink_status(file))) continue;
    if (fs::exists(file) && fs::equivalent(file, request.source)) {
      throw InputError(file.string() + " is the source itself. Name another place with --out.");
    }
    if (fs::is_directory(file) || (!request.overwrite && read_file(file) != content)) {
      throw InputError(file.string() + " exists. Name another place with --out, or replace it with --force.");
    }
  }
}

/// Finds every case's shapes at full size, and runs its small form.
std::size_t run_cases(const fs::path& file, Settings settings) {
  settings.tasks = file;
  settings.size = Size::kSmall;
  OpenSuite open(settings);
  const task::Task& task = open.suite().tasks.front();
  Reference& reference = open.reference();
  const TaskInterface interface = reference.describe(task);
  std::vector<std::uint64_t> costs;
  costs.reserve(task.cases.size());
  for (const task::Case& full : task.cases)
    costs.push_back(estimate_memory_bytes(case_forms(full, Size::kSmall).front()));
  run_within_budget(costs, open.settings().memory_bytes, thread_count(), [&](std::size_t at) {
    const task::Case form = case_forms(task.cases[at], Size::kSmall).front();
    try {
      if (!form.unsupported.empty()) throw Failure(Outcome::kNotSupported, form.unsupported);
      check_fits_memory(form, interface.can_split, open.settings());
      const Inputs inputs = reference.make_inputs(task, interface, form, task::case_seed(task, form));
      (void)reference.compute(task, interface.arguments(form, inputs), inputs, {});
    } catch (const Failure& failure) {
      throw Error(exit_code_of(failure.outcome),
                  fmt::format("case {}: {}\n{}", form.id, failure.what(), failure.details));
    }
  });
  return task.cases.size();
}

std::size_t validate(const Draft& draft, const Settings& settings) {
  const TempDir trial;
  const fs::path folder = fs::canonical(trial.path());
  const fs::path& name = draft.files.front().first;
  for (const auto& [file, content] : draft.files) write_file(folder / file, content);
  try {
    return run_cases(folder / name, settings);
  } catch (const Error& error) {
    const bool is_copy = !draft.original.empty();
    std::string cause = replace_all(trim(error.what()), (folder / name).native(),
                                    (is_copy ? draft.original : draft.folder / name).native());
    cause = replace_all(cause, folder.native(), draft.original.parent_path().native());
    throw Error(error.code(), "the task does not run, so nothing was written: " + cause);
  }
}

}  // namespace

Extracted extract_task(const ExtractRequest& request) try {
  (void)read_file(request.source);
  const fs::path source = fs::canonical(request.source);
  const Draft draft =
      is_multi_case(request, source) ? copy_multi_case(request, source) : write_single_case(request, source);
  check_is_free(draft, request);
  Extracted extracted{.notes = draft.notes, .cases = validate(draft, request.settings)};
  for (const auto& [name, content] : draft.files) {
    write_file(fs::absolute(extracted.files.emplace_back(draft.folder / name)), content);
  }
  return extracted;
} catch (const fs::filesystem_error& error) {
  throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
}

}  // namespace cairn::eval
