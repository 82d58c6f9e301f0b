#include "generate/knowledge/operators.h"

#include <algorithm>

#include "base/installation.h"
#include "eval/model_files.h"
#include "eval/starter.h"

namespace cairn::generate {

std::optional<Solution> worked_example_for(const task::Task& task) {
  if (task.is_model() || !eval::is_function_name(task.schema.function)) return std::nullopt;
  const fs::path folder = installation_root() / "knowledge" / "operators" / task.schema.function;
  if (!fs::is_directory(folder)) return std::nullopt;
  Solution solution = read_solution(folder, sketch::Language::kAscendC);
  const sketch::Files texts = solution.texts();
  const std::string& host = texts.at(texts.contains(kHostFile) ? kHostFile : kSketchFile);
  const auto is_taken = [&](const task::Parameter& parameter) { return eval::has_word(host, parameter.name); };
  return std::ranges::all_of(task.schema.parameters, is_taken) ? std::optional(std::move(solution)) : std::nullopt;
}

}  // namespace cairn::generate
