#include "base/host_memory.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>

#include "base/files.h"

namespace cairn {
namespace {

/// What a version of control groups calls its files, and the prefix of the lines that count a group's children too.
struct GroupNames {
  const char* limit;
  const char* use;
  const char* prefix;
};
constexpr GroupNames kVersion1 = {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr GroupNames kVersion2 = {"memory.max", "memory.current", ""};

/// The number after `label` at the start of a line; with no label, the file's first.
std::optional<std::uint64_t> read_number(const fs::path& path, std::string_view label = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::uint64_t number = 0;
    if (line.starts_with(label) && std::istringstream(line.substr(label.size())) >> number) return number;
  }
  return std::nullopt;
}

std::uint64_t headroom(const fs::path& group, const GroupNames& names) {
  const std::optional<std::uint64_t> limit = read_number(group / names.limit);
  if (!limit) return UINT64_MAX;
  std::uint64_t used = read_number(group / names.use).value_or(0);
  for (const char* cache : {"inactive_file ", "active_file "}) {
    used -= std::min(used, read_number(group / "memory.stat", std::string(names.prefix) + cache).value_or(0));
  }
  return *limit - std::min(used, *limit);
}

}  // namespace

std::uint64_t available_memory_bytes(const fs::path& root) {
  const std::uint64_t physical = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * ::sysconf(_SC_PAGESIZE);
  std::uint64_t bytes = read_number(root / "proc/meminfo", "MemAvailable:").value_or(physical / kKiB) * kKiB;
  bytes = std::min(bytes, headroom(root / "sys/fs/cgroup/memory", kVersion1));
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    fs::path group = root / "sys/fs";
    for (const fs::path& step : fs::path("cgroup") / line.substr(4)) {
      bytes = std::min(bytes, headroom(group /= step, kVersion2));
    }
  }
  return bytes;
}

}  // namespace cairn
