#include "sandbox/sandbox.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <set>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"

namespace cairn::sandbox {
namespace {

constexpr std::array kMechanisms = {Mechanism::kBubblewrap, Mechanism::kLandlock, Mechanism::kNone};

// Of /etc, only what compilers and Python read: the rest may hold secrets.
constexpr std::array kSystemPaths = {
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/etc/passwd",
    "/etc/group",
    "/etc/alternatives",
    "/etc/localtime",
    "/etc/os-release",
    "/etc/ld.so.cache",
    "/etc/debian_version",
    "/etc/nsswitch.conf",
    "/sys/devices/system",
    "/sys/kernel/mm",
};

/// Sorted, so that a folder is mounted before those inside it.
std::set<fs::path> existing(const std::vector<fs::path>& paths) {
  std::set<fs::path> found;
  std::error_code missing;
  for (const fs::path& path : paths) {
    if (path.is_absolute() && path.has_relative_path() && fs::exists(path, missing)) {
      found.insert(path.lexically_normal());
    }
  }
  return found;
}

std::set<fs::path> readable_paths(const Policy& policy) {
  std::vector<fs::path> paths = policy.readable;
  paths.insert(paths.end(), kSystemPaths.begin(), kSystemPaths.end());
  if (!policy.devices.empty()) paths.emplace_back("/sys");
  std::set<fs::path> outermost;
  for (const fs::path& path : existing(paths)) {
    if (outermost.empty() || !is_within(path, *outermost.rbegin())) outermost.insert(path);
  }
  return outermost;
}

std::vector<std::string> bubblewrap_arguments(const Policy& policy) {
  std::vector<std::string> arguments = {find_program("bwrap").value_or("bwrap"), "--unshare-all", "--die-with-parent"};
  arguments.insert(arguments.end(), {"--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"});
  for (const fs::path& path : readable_paths(policy)) arguments.insert(arguments.end(), {"--ro-bind", path, path});
  for (const fs::path& path : existing(policy.writable)) arguments.insert(arguments.end(), {"--bind", path, path});
  for (const fs::path& path : existing(policy.devices)) arguments.insert(arguments.end(), {"--dev-bind", path, path});
  return arguments;
}

std::vector<std::string> landlock_arguments(const Policy& policy) {
  std::vector<std::string> arguments = {"--read", "/proc"};
  for (const fs::path& path : readable_paths(policy)) arguments.insert(arguments.end(), {"--read", path});
  for (const fs::path& path : existing(policy.writable)) arguments.insert(arguments.end(), {"--write", path});
  for (const char* device : {"/dev/null", "/dev/zero", "/dev/urandom", "/dev/random"}) {
    arguments.insert(arguments.end(), {"--write", device});
  }
  std::vector<fs::path> for_drivers = policy.devices;
  if (!for_drivers.empty()) for_drivers.insert(for_drivers.end(), {"/dev/shm", "/proc"});
  for (const fs::path& path : existing(for_drivers)) arguments.insert(arguments.end(), {"--write", path});
  return arguments;
}

Completion try_mechanism(Mechanism mechanism) {
  return run(confine({.arguments = {"/usr/bin/true"}, .folder = "/"}, {.mechanism = mechanism}), seconds_from_now(20));
}

}  // namespace

std::string_view mechanism_name(Mechanism mechanism) {
  constexpr std::array kNames = {"bubblewrap", "landlock", "none"};
  return kNames.at(static_cast<std::size_t>(mechanism));
}

Mechanism choose_mechanism(std::string_view name) {
  for (const Mechanism mechanism : kMechanisms) {
    if (name != "auto" && name != mechanism_name(mechanism)) continue;
    if (mechanism == Mechanism::kNone) return mechanism;
    const Completion trial = try_mechanism(mechanism);
    if (trial.status.succeeded()) return mechanism;
    if (name != "auto") {
      throw NotSupportedError(fmt::format("the {} sandbox does not work here: {}", name, trim(trial.output)));
    }
  }
  throw InputError(
      fmt::format("unknown sandbox '{}'. {}", name, suggest_name(name, {"auto", "bubblewrap", "landlock", "none"})));
}

Command confine(Command command, const Policy& policy) {
  std::vector<std::string> arguments = {installation_root() / "bin" / "cairn-confine", std::to_string(::getpid())};
  const auto append = [&](const std::vector<std::string>& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
  };
  if (policy.mechanism == Mechanism::kLandlock) append(landlock_arguments(policy));
  append({"--"});
  if (policy.mechanism == Mechanism::kBubblewrap) {
    append(bubblewrap_arguments(policy));
    append({"--"});
  }
  append(command.arguments);
  command.arguments = std::move(arguments);
  return command;
}

}  // namespace cairn::sandbox
