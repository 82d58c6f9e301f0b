#include "eval/python.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/installation.h"
#include "base/json.h"
#include "base/text.h"
#include "sandbox/process.h"
#include "toolchain/toolkit.h"

namespace cairn::eval {
namespace {

/// The script's last line: start-up hooks of other packages may print before it.
std::string run_script(const Python& python, const fs::path& script, const std::string& option = "") {
  sandbox::Command command{.arguments = {python.program, script, option}};
  command.environment["PYTHONPATH"] = python.import_path;
  const sandbox::Completion done = sandbox::run(command, sandbox::seconds_from_now(600));
  if (!done.status.succeeded()) {
    throw InternalError(fmt::format("{}\n`cairn doctor` says what is missing.", trim(done.output)));
  }
  return split(trim(done.output), '\n').back();
}

}  // namespace

Python find_python() {
  fs::path program = sandbox::environment_value("CAIRN_PYTHON");
  if (program.empty()) program = sandbox::find_program("python3").value_or("python3");
  std::vector<std::string> entries;
  for (const std::string& entry : split(sandbox::environment_value("PYTHONPATH"), ':')) {
    // After `cairn env` the stand-in is on the user's path. References must not see it.
    if (!entry.empty() && !is_within(entry, toolchain::toolkit_folder())) entries.push_back(fs::absolute(entry));
  }
  return describe_python(program, join(entries, ":"));
}

Python describe_python(const fs::path& program, const std::string& import_path) try {
  Python python{.program = program, .import_path = import_path};
  const Json probe = Json::parse(run_script(python, installation_root() / "worker" / "probe.py"));
  probe.at("version").get_to(python.version);
  probe.at("folders").get_to(python.folders);
  probe.at("user_base").get_to(python.user_base);
  probe.at("missing_packages").get_to(python.missing_packages);
  probe.at("has_headers").get_to(python.has_headers);
  return python;
} catch (const Json::exception&) {
  throw InternalError(fmt::format("{} does not answer as a Python would", program.string()));
}

fs::path prepare_npu_device(const Python& python, const Announce& announce) {
  const fs::path script = toolchain::toolkit_folder() / "python" / "torch_npu" / "_backend.py";
  if (fs::path library = run_script(python, script, "--path"); fs::exists(library)) return library;
  if (announce) announce("Compiling the npu device for your PyTorch, once");
  return run_script(python, script);
}

}  // namespace cairn::eval
