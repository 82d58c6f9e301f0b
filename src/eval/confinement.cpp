#include "eval/confinement.h"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "base/host_memory.h"
#include "base/installation.h"
#include "base/parallel.h"
#include "base/text.h"
#include "toolchain/build_root.h"
#include "toolchain/object_cache.h"
#include "toolchain/shared_header.h"
#include "toolchain/toolkit.h"

namespace cairn::eval {
namespace {

fs::path users_home() {
  if (fs::path home = sandbox::environment_value("HOME"); !home.empty()) return home;
  const passwd* account = ::getpwuid(::getuid());
  return account != nullptr ? account->pw_dir : "";
}

/// The prefix may be the user's home, which stays hidden but for these.
void show_prefix(const fs::path& prefix, sandbox::Policy& policy) {
  for (const char* part : {"", "bin", "lib", "lib64", "include", "pyvenv.cfg"})
    policy.readable.push_back(prefix / part);
}

}  // namespace

sandbox::Command Confinement::command(std::vector<std::string> arguments, const fs::path& folder) const {
  return sandbox::confine({.arguments = std::move(arguments), .folder = folder, .environment = environment}, policy);
}

sandbox::ConfinedCompletion Confinement::run(std::vector<std::string> arguments, const fs::path& folder,
                                             sandbox::Deadline deadline) const {
  return sandbox::run_confined({.arguments = std::move(arguments), .folder = folder, .environment = environment},
                               policy, deadline);
}

Confinement confine_python(const Python& python, sandbox::Mechanism mechanism, const fs::path& home) {
  fs::create_directories(home / "tmp");
  Confinement confinement{.policy = {mechanism, python.folders, {home}}, .home = home};
  sandbox::Policy& policy = confinement.policy;
  policy.readable.push_back(installation_root());
  show_prefix(python.program.parent_path().parent_path(), policy);
  policy.hidden = {users_home(), cache_root(), fs::temp_directory_path(), installation_root() / "tasks",
                   installation_root() / "examples"};
  policy.caps[sandbox::Cap::kMemory] = available_memory_bytes();
  policy.caps = sandbox::default_caps().overridden_by(policy.caps);
  confinement.environment = {
      {"PATH", python.program.parent_path().string() + ":/usr/local/bin:/usr/bin:/bin"},
      {"HOME", home},
      {"TMPDIR", home / "tmp"},
      {"LANG", "C.UTF-8"},
      {"PYTHONPATH", python.import_path},
      {"PYTHONUSERBASE", python.user_base},
      {"PYTHONUNBUFFERED", "1"},
      {"CAIRN_THREADS", std::to_string(thread_count())},
      {"OMP_NUM_THREADS", std::to_string(thread_count())},
      {"OMP_WAIT_POLICY", "passive"},  // Spinning would take a core from the case that runs beside it.
      {"OPENBLAS_NUM_THREADS", "1"},   // NumPy would start its threads on import, before the fork.
      {"THP_MEM_ALLOC_ENABLE", "1"},   // Large tensors on huge pages fault in several times faster.
  };
  for (const char* name : {"LD_LIBRARY_PATH", "OPENBLAS_CORETYPE"}) {
    if (std::string value = sandbox::environment_value(name); !value.empty()) confinement.environment[name] = value;
  }
  return confinement;
}

Confinement with_toolkit(Confinement confinement, const std::string& chip, const fs::path& objects) {
  sandbox::Environment& environment = confinement.environment;
  std::vector<fs::path>& readable = confinement.policy.readable;
  const fs::path clang = toolchain::find_clang();
  const fs::path headers = cache_root() / "headers";
  fs::create_directories(headers);
  show_prefix(fs::canonical(clang).parent_path().parent_path(), confinement.policy);
  readable.insert(readable.end(), {clang, chip, cache_root() / "backends", headers});
  // A CMake from outside the system's folders needs the modules in its prefix.
  if (const auto cmake = sandbox::find_program("cmake"); cmake && !is_within(fs::canonical(*cmake), "/usr")) {
    const fs::path programs = fs::canonical(*cmake).parent_path();
    readable.insert(readable.end(), {programs, programs.parent_path() / "share", programs.parent_path() / "lib"});
    environment["PATH"] += ":" + programs.string();
  }
  fs::create_directories(objects);
  confinement.policy.writable.push_back(objects);
  confinement.objects = objects;

  for (const auto& [name, value] : toolchain::toolkit_variables(environment)) environment[name] = value;
  environment["CAIRN_CLANG"] = clang;
  environment["CAIRN_CACHE"] = cache_root();
  environment[toolchain::kObjectCacheVariable] = objects;
  environment[toolchain::kSharedHeadersVariable] = headers;
  environment["CAIRN_CHIP"] = chip;
  if (std::string value = sandbox::environment_value(kAnyGrid); !value.empty()) environment[kAnyGrid] = value;
  return confinement;
}

Confinement with_package(Confinement confinement, const fs::path& package) {
  fs::create_directories(package);
  confinement.package = package;
  confinement.policy.writable.push_back(package);
  confinement.environment[toolchain::BuildRoot::kVariable] = package;
  return confinement;
}

}  // namespace cairn::eval
