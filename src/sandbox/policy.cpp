#include "sandbox/policy.h"

#include <algorithm>
#include <array>

namespace cairn::sandbox {
namespace {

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

constexpr std::array kPathLists = {std::pair("--read", &Policy::readable), std::pair("--write", &Policy::writable),
                                   std::pair("--device", &Policy::devices), std::pair("--hide", &Policy::hidden)};

}  // namespace

std::vector<std::string> to_words(const Policy& policy) {
  std::vector<std::string> words = {std::to_string(static_cast<int>(policy.mechanism)), policy.serves_jobs ? "1" : "0",
                                    std::to_string(policy.landlock_version_limit)};
  for (const Cap cap : kCaps) words.push_back(std::to_string(policy.caps[cap]));
  for (const auto& [flag, list] : kPathLists) {
    for (const fs::path& path : policy.*list) {
      if (path.is_absolute()) words.insert(words.end(), {flag, path});
    }
  }
  return words;
}

Policy policy_from_words(std::span<const std::string> words) {
  auto take = [&, at = std::size_t{0}]() mutable { return at < words.size() ? words[at++] : ""; };
  Policy policy{.mechanism = static_cast<Mechanism>(std::stoi(take())),
                .serves_jobs = take() == "1",
                .landlock_version_limit = std::stoi(take())};
  for (const Cap cap : kCaps) policy.caps[cap] = std::stoull(take());
  for (std::string word = take(); !word.empty(); word = take()) {
    for (const auto& [flag, list] : kPathLists) {
      if (word == flag) (policy.*list).emplace_back(take());
    }
  }
  return policy;
}

std::set<fs::path> existing(const std::vector<fs::path>& paths) {
  std::set<fs::path> found;
  std::error_code missing;
  for (const fs::path& path : paths) {
    const fs::path normal = (path / "").lexically_normal().parent_path();
    if (normal.is_absolute() && normal.has_relative_path() && fs::exists(normal, missing)) found.insert(normal);
  }
  return found;
}

View::View(const Policy& policy) {
  std::vector<fs::path> wanted(kSystemPaths.begin(), kSystemPaths.end());
  if (!policy.devices.empty()) wanted.emplace_back("/sys");
  for (const fs::path& path : existing(policy.hidden)) hidden.insert(fs::canonical(path));
  // Some system accounts have /bin or /usr/sbin for a home.
  for (const fs::path& path : existing(wanted)) hidden.erase(fs::canonical(path));
  wanted.insert(wanted.end(), policy.readable.begin(), policy.readable.end());

  for (const fs::path& path : existing(wanted)) {
    const fs::path real = fs::canonical(path);
    if (hidden.contains(real)) continue;
    const auto shows_it = [&](const fs::path& outer) {
      if (!is_within(path, outer)) return false;
      const fs::path real_outer = fs::canonical(outer);
      return std::ranges::none_of(hidden, [&](const fs::path& cover) {
        return is_within(cover, real_outer) && is_within(real_outer / path.lexically_relative(outer), cover);
      });
    };
    if (std::ranges::none_of(readable, shows_it)) readable.insert(path);
  }
}

}  // namespace cairn::sandbox
