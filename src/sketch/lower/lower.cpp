#include "sketch/lower/lower.h"

#include <fmt/core.h>

#include <set>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "sketch/lower/backend.h"
#include "sketch/lower/host.h"
#include "sketch/lower/routines.h"
#include "sketch/text.h"

namespace cairn::sketch {
namespace {

/// Adds the files below one folder of the installed runtime.
void add_runtime(std::string_view part, const fs::path& destination, Files& files) {
  const fs::path root = installation_root() / "runtime" / part;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (!entry.is_regular_file() || entry.path().extension() == ".pyc") continue;
    files[destination / entry.path().lexically_relative(root)] = read_file(entry.path());
  }
}

std::string module_text(const Sketch& sketch, const LoweredKernels& kernels) {
  const std::string code = std::string(trim(kernels.definitions)) + "\n\n\n" + lower_host(sketch);
  const auto if_used = [&](std::string_view use, std::string_view line) {
    return std::string(code.find(use) == std::string::npos ? "" : line);
  };
  const std::string standard = if_used("builtins.", "import builtins\n") + if_used("math.", "import math\n") +
                               if_used("Sequence[", "from collections.abc import Sequence\n");
  std::string others = "import torch\n";
  std::string own = if_used("views.", "from .runtime import views\n");
  for (const std::string& line : split(kernels.imports, '\n')) {
    if (!line.empty()) (line.starts_with("from .") ? own : others) += line + "\n";
  }
  for (const HostFunction* called : routines_called_by(sketch))
    others += fmt::format("from cann_bench.routines.{0} import {1} as _{1}\n", called->routine, called->name);
  own += "from .runtime.space import Operand, Schedule\n";
  return fmt::format(
      "\"\"\"Compiled from sketches/{}.sketch.\"\"\"\n\nfrom __future__ import annotations\n\n{}{}\n{}\n{}{}",
      sketch.name, standard.empty() ? "" : standard + "\n", others, own, code.starts_with('@') ? "\n" : "", code);
}

std::string readme_text(const std::vector<std::string>& names, Language language) {
  const std::string_view where = language == Language::kAscendC
                                     ? "`csrc/ops/NAME/` | Its Ascend C kernels |\n| `csrc/common/` | What kernels "
                                       "share: tiling, copies, reductions and mathematics"
                                     : "`cann_bench/runtime/` | What kernels share: tiling, launches and mathematics";
  return fmt::format(
      "# cann_bench\n\n{}"
      "The operators need nothing of Cairn to build or run.\n\n"
      "```sh\nbash build.sh    # leaves a wheel in dist/\n```\n\n"
      "| Path | Holds |\n|---|---|\n"
      "| `sketches/NAME.sketch` | An operator's source. `cairn sketch lower` compiles it again |\n"
      "| `cann_bench/NAME.py` | Its host function and schedules |\n| {} |\n",
      names.empty() ? "" : "Cairn compiled these from sketches:\n\n- `" + join(names, "`\n- `") + "`\n\n", where);
}

}  // namespace

std::string_view language_name(Language language) { return language == Language::kAscendC ? "ascendc" : "triton"; }

std::optional<Language> language_named(std::string_view name) {
  for (const Language language : {Language::kAscendC, Language::kTriton}) {
    if (name == language_name(language)) return language;
  }
  return std::nullopt;
}

Files lower(std::span<const Sketch> sketches, Language language) {
  Files files;
  add_runtime("host", "cann_bench/runtime", files);
  add_runtime(language_name(language), "", files);

  std::string exports = "\"\"\"The submission's operators.\"\"\"\n\n";
  std::vector<std::string> names;
  std::set<std::string> taken = {"runtime", "routines"};  // The harness ignores letter case, as some file systems do.
  for (const Sketch& sketch : sketches) {
    if (!taken.insert(to_lower(sketch.name)).second) {
      throw InputError(fmt::format("{}: the package has something named {} already", sketch.file, sketch.name));
    }
    if (const auto called = routines_called_by(sketch); language == Language::kTriton && !called.empty()) {
      throw NotSupportedError(fmt::format("{}: not supported by Cairn: the routine {} in Triton. Use --lang ascendc.",
                                          sketch.file, (*called.begin())->name));
    }
    LoweredKernels kernels = language == Language::kAscendC ? lower_to_ascendc(sketch) : lower_to_triton(sketch);
    files[fmt::format("cann_bench/{}.py", sketch.name)] = module_text(sketch, kernels);
    files[fmt::format("sketches/{}.sketch", sketch.name)] = print(sketch);
    files.merge(kernels.files);
    exports += fmt::format("from .{0} import {0} as {0}\n", sketch.name);
    names.push_back(sketch.name);
  }
  files["cann_bench/__init__.py"] = exports;
  files["README.md"] = readme_text(names, language);
  if (language == Language::kAscendC) add_needed_routines(files);
  return files;
}

}  // namespace cairn::sketch
