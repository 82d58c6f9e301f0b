#include "eval/silicon/installer.h"

#include <fmt/core.h>

#include <functional>
#include <set>

#include "base/text.h"

namespace cairn::eval::silicon {
namespace {

std::set<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

std::set<fs::path> installers_in(const fs::path& folder) {
  std::set<fs::path> found = entries_of(folder);
  std::erase_if(found, std::not_fn(is_installer));
  return found;
}

void prepend(std::string& paths, const fs::path& folder) {
  paths = folder.string() + (paths.empty() ? "" : ":") + paths;
}

}  // namespace

bool is_installer(const fs::path& file) {
  const std::string name = file.filename();
  return name.starts_with("cann_bench") && name.ends_with(".run") && fs::is_regular_file(fs::symlink_status(file));
}

void collect_installers(const fs::path& folder, const fs::path& package) {
  if (fs::is_symlink(folder)) return;
  for (const fs::path& file : installers_in(folder))
    fs::copy_file(file, package / file.filename(), fs::copy_options::overwrite_existing);
}

void run_installers(const fs::path& package, double timeout_seconds, Confinement& confinement, BuildResult& build) {
  const fs::path operators = package / "opp";
  for (const fs::path& installer : installers_in(package)) {
    fs::create_directories(operators);
    fs::permissions(installer, fs::perms::owner_exec, fs::perm_options::add);
    const auto install = [&](std::vector<std::string> arguments) {
      arguments.insert(arguments.begin(), {installer, "--quiet", "--install-path=" + operators.string()});
      return confinement.run(arguments, package, sandbox::seconds_from_now(timeout_seconds));
    };
    const sandbox::ConfinedCompletion done = install({});
    build.log += done.output;
    // An installer's own trial of its library can fail where PyTorch will load it.
    if (done.status.succeeded() || (!done.status.timed_out && install({"--force"}).status.succeeded())) continue;
    build.outcome = Outcome::kBuildFailed;
    build.message = fmt::format("{} {}", installer.filename().string(), done.status.describe());
    build.details = last_lines(done.output, 15);
    return;
  }
  for (const fs::path& vendor : entries_of(operators / "vendors")) {
    if (!fs::is_directory(vendor)) continue;
    prepend(confinement.environment["ASCEND_CUSTOM_OPP_PATH"], vendor);
    prepend(confinement.environment["LD_LIBRARY_PATH"], vendor / "op_api" / "lib");
  }
}

}  // namespace cairn::eval::silicon
