#include "sketch/lower/routines.h"

#include <algorithm>

#include "base/installation.h"
#include "sketch/lower/ascendc/matmul.h"

namespace cairn::sketch {
namespace {

bool is_named(const Files& files, const std::string& text) {
  return std::ranges::any_of(files, [&](const auto& file) { return file.second.find(text) != std::string::npos; });
}

/// Headers may be included alone. Kernels come with the Python that launches them.
void add_if_needed(const fs::path& folder, Files& files) {
  const std::string name = folder.filename();
  const bool is_imported = is_named(files, "cann_bench.routines." + name + " ");
  if (!is_imported && !is_named(files, "\"routines/" + name + "/")) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const fs::path& file = entry.path();
    fs::path place;
    if (file.extension() == ".h") place = "csrc/routines" / folder.filename() / file.filename();
    if (is_imported && file.extension() == ".py") place = "cann_bench/routines" / folder.filename() / file.filename();
    if (is_imported && file.extension() == ".asc")
      place = fs::path("csrc/ops/routine_" + name) / "op_kernel" / file.filename().replace_extension(".cpp");
    if (!place.empty() && !files.contains(place)) files[place] = read_file(file);
  }
  if (is_imported) files["cann_bench/routines/__init__.py"] = "\"\"\"Algorithms that several operators share.\"\"\"\n";
}

}  // namespace

void add_needed_routines(Files& files) {
  for (std::size_t before = 0; std::exchange(before, files.size()) != files.size();) {
    for (const fs::directory_entry& folder : fs::directory_iterator(installation_root() / "runtime" / "routines")) {
      if (folder.is_directory()) add_if_needed(folder, files);
    }
  }
  if (is_named(files, "cann_bench.runtime.matmul")) files.merge(ascendc::matmul_files());
}

}  // namespace cairn::sketch
