#include "sandbox/tree.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <map>
#include <optional>
#include <set>
#include <sstream>

#include "base/files.h"

namespace cairn::sandbox {
namespace {

using FileId = std::pair<dev_t, ino_t>;

/// Empty if the process is gone.
std::string read_text(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

/// As many as could be listed before the process ended.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code gone;
  for (fs::directory_iterator at(folder, gone); !gone && at != fs::directory_iterator(); at.increment(gone)) {
    entries.push_back(at->path());
  }
  return entries;
}

std::vector<fs::path> threads_of(pid_t process) { return entries_of(fmt::format("/proc/{}/task", process)); }

std::uint64_t number_after(const std::string& text, std::string_view label) {
  const std::size_t at = text.find(label);
  return at == std::string::npos ? 0 : std::strtoull(text.c_str() + at + label.size(), nullptr, 10);
}

std::multimap<pid_t, pid_t> all_children_by_parent() {
  std::multimap<pid_t, pid_t> children;
  for (const fs::path& entry : entries_of("/proc")) {
    const auto process = static_cast<pid_t>(std::strtol(entry.filename().c_str(), nullptr, 10));
    if (process > 0) children.emplace(number_after(read_text(entry / "status"), "\nPPid:"), process);
  }
  return children;
}

/// Its share of the pages that it maps, but for those of files in `counted`.
std::optional<std::uint64_t> proportional_bytes(const fs::path& thread, const std::set<FileId>& counted) {
  std::ifstream mappings(thread / "smaps");
  std::optional<std::uint64_t> bytes;
  bool is_counted = false;
  for (std::string line; std::getline(mappings, line);) {
    if (line.find('-') < line.find(' ')) {  // "START-END RIGHTS OFFSET MAJOR:MINOR INODE NAME"
      std::istringstream fields(line);
      std::string range, rights, offset;
      unsigned major = 0, minor = 0;
      ino_t inode = 0;
      char colon = 0;
      fields >> range >> rights >> offset >> std::hex >> major >> colon >> minor >> std::dec >> inode;
      is_counted = counted.contains({makedev(major, minor), inode});
    } else if (line.starts_with(is_counted ? "Anonymous:" : "Pss:") || line.starts_with("SwapPss:")) {
      bytes = bytes.value_or(0) + number_after(line, ":") * kKiB;
    }
  }
  return bytes;
}

}  // namespace

std::vector<pid_t> descendants() {
  static const bool lists_children = ::access("/proc/thread-self/children", R_OK) == 0;
  const auto by_parent = lists_children ? std::multimap<pid_t, pid_t>() : all_children_by_parent();
  std::vector<pid_t> found = {::getpid()};
  std::set<pid_t> seen;  // An orphan may be listed under both its parents.
  const auto add = [&](pid_t child) {
    if (seen.insert(child).second) found.push_back(child);
  };
  for (std::size_t at = 0; at < found.size(); ++at) {
    const pid_t parent = found[at];
    for (auto [child, end] = by_parent.equal_range(parent); child != end; ++child) add(child->second);
    if (!lists_children) continue;
    for (const fs::path& thread : threads_of(parent)) {
      std::istringstream children(read_text(thread / "children"));
      for (pid_t child = 0; children >> child;) add(child);
    }
  }
  found.erase(found.begin());
  return found;
}

void end_descendants() {
  while (true) {
    pid_t ended = 0;
    while ((ended = ::waitpid(-1, nullptr, WNOHANG | __WALL)) > 0) continue;
    if (ended < 0) return;
    for (const pid_t process : descendants()) {
      // A signal to a group also stops the forks that are under way in it.
      if (const pid_t group = ::getpgid(process); group > 1 && group != ::getpgrp()) ::killpg(group, SIGKILL);
      ::kill(process, SIGKILL);
    }
    ::usleep(500);
  }
}

TreeUse measure_descendants(Accuracy accuracy) {
  constexpr std::uint64_t kBlockBytes = 512;
  TreeUse use;
  std::set<FileId> unlinked;
  std::map<fs::path, std::uint64_t> resident;
  for (const pid_t process : descendants()) {
    const std::vector<fs::path> threads = threads_of(process);
    use.processes += 1;
    use.threads += threads.size();
    for (const fs::path& thread : threads) {
      const std::string status = read_text(thread / "status");
      if (status.find("\nVmRSS:") == std::string::npos) continue;  // The first thread may end before the others.
      resident[thread] = (number_after(status, "\nVmRSS:") + number_after(status, "\nVmSwap:")) * kKiB;
      for (const fs::path& descriptor : entries_of(thread / "fd")) {
        struct stat file{};
        const bool is_unlinked = ::stat(descriptor.c_str(), &file) == 0 && S_ISREG(file.st_mode) && file.st_nlink == 0;
        if (!is_unlinked || !unlinked.emplace(file.st_dev, file.st_ino).second) continue;
        std::error_code closed;
        const bool is_in_memory = fs::read_symlink(descriptor, closed).native().starts_with("/memfd:");
        if (!closed) (is_in_memory ? use.memory_bytes : use.unlinked_bytes) += file.st_blocks * kBlockBytes;
      }
      break;
    }
  }
  for (const auto& [thread, bytes] : resident) {
    const std::optional<std::uint64_t> exact =
        accuracy == Accuracy::kExact ? proportional_bytes(thread, unlinked) : std::nullopt;
    use.memory_bytes += exact.value_or(bytes);
  }
  return use;
}

std::uint64_t own_resident_bytes() { return number_after(read_text("/proc/self/status"), "\nVmRSS:") * kKiB; }

}  // namespace cairn::sandbox
