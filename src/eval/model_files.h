// Finding the files that are Model tasks, and choosing among them. None of their code runs here.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "task/task.h"

namespace cairn::eval {

struct ModelFiles {
  std::vector<task::Task> tasks;  ///< With only what their paths tell, in the order of the numbers in their names.
  bool has_task_folders = false;  ///< Tasks in the CANN Bench format lie among them.
};

/// `place` is one such file, or a folder with any number at or below it. Throws InputError if a file does not exist.
[[nodiscard]] ModelFiles find_model_files(const fs::path& place);

/// 19_ReLU also answers to relu, 19 and level1/19_ReLU.
[[nodiscard]] bool answers_to(const task::Task& task, std::string_view name);

/// True if `word` stands in `text` and is not part of a longer name.
[[nodiscard]] bool has_word(std::string_view text, std::string_view word);

}  // namespace cairn::eval
