#include "task/stored_outputs.h"

#include <algorithm>

#include "base/text.h"

namespace cairn::task {
namespace {

/// Tasks that were extracted before there was a declaration start with this.
constexpr std::string_view kEarlierMark = R"("""A GPU kernel's task. The expected values are stored)";

}  // namespace

bool has_stored_outputs(const fs::path& task) {
  if (std::error_code absent; task.extension() != ".py" || !fs::is_regular_file(task, absent)) return false;
  const std::string source = read_text_file(task);
  return source.starts_with(kEarlierMark) || std::ranges::any_of(split(source, '\n'), [](const std::string& line) {
           return !line.starts_with(' ') &&
                  replace_all(line.substr(0, line.find('#')), " ", "") == "STORED_OUTPUTS=True";
         });
}

}  // namespace cairn::task
