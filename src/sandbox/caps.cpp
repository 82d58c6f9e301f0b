#include "sandbox/caps.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace cairn::sandbox {
namespace {

struct CapTraits {
  std::string_view name;
  bool counts_bytes;
  std::string_view excess;
};

// In the order of Cap.
constexpr std::array<CapTraits, kCaps.size()> kTraits = {{
    {"memory", true, "used more than {} of memory"},
    {"processes", false, "ran more than {} processes at once"},
    {"threads", false, "ran more than {} threads at once"},
    {"file_size", true, "wrote a file of more than {}"},
    {"files", false, "made more than {} files"},
    {"disk", true, "wrote more than {} to its folders"},
    {"descriptors", false, "needed more than {} open files in one process"},
    {"output", true, "printed more than {}"},
}};

const CapTraits& traits(Cap cap) { return kTraits.at(static_cast<std::size_t>(cap)); }

}  // namespace

Caps Caps::overridden_by(const Caps& chosen) const {
  Caps caps = *this;
  for (const Cap cap : kCaps) caps[cap] = chosen[cap] != 0 ? chosen[cap] : caps[cap];
  // No unprivileged process can raise its hard limit.
  if (rlimit given{}; ::getrlimit(RLIMIT_NOFILE, &given) == 0) {
    caps[Cap::kDescriptors] = std::min<std::uint64_t>(caps[Cap::kDescriptors], given.rlim_max);
  }
  return caps;
}

std::string Caps::describe_excess(Cap cap) const {
  const std::string amount = counts_bytes(cap) ? format_bytes((*this)[cap]) : std::to_string((*this)[cap]);
  return fmt::format("{} (--cap {})", replace_all(traits(cap).excess, "{}", amount), cap_name(cap));
}

std::string_view cap_name(Cap cap) { return traits(cap).name; }
bool counts_bytes(Cap cap) { return traits(cap).counts_bytes; }

Cap cap_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Cap cap : kCaps) {
    if (names.emplace_back(cap_name(cap)) == name) return cap;
  }
  throw InputError(fmt::format("unknown cap '{}'. {}", name, suggest_name(name, names)));
}

Caps default_caps() {
  // `make -j$(nproc)` runs a shell, a driver and a compiler for each core, and thread pools are as wide as the machine.
  const std::uint64_t cores = std::thread::hardware_concurrency();
  Caps caps;
  caps[Cap::kProcesses] = 256 + 8 * cores;
  caps[Cap::kThreads] = 2048 + 64 * cores;
  caps[Cap::kFileSize] = 4 * kGiB;
  caps[Cap::kFiles] = 100'000;
  caps[Cap::kDisk] = 8 * kGiB;
  caps[Cap::kDescriptors] = 4096;
  caps[Cap::kOutput] = 256 * kMiB;
  return caps;
}

}  // namespace cairn::sandbox
