#include "emu/log.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "base/descriptor.h"
#include "emu/debugger.h"

namespace cairn::emu {
namespace {

void print(const std::string& text) { static_cast<void>(write_all(STDERR_FILENO, text)); }

int open_log() {
  const char* path = std::getenv("CAIRN_EVENTS");
  if (path == nullptr || *path == '\0') return -1;
  const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
  if (fd < 0) print("cairn: cannot open $CAIRN_EVENTS, " + std::string(path) + ": " + errno_text() + "\n");
  return fd;
}

}  // namespace

void emit(const Event& event) {
  if (const auto* finding = std::get_if<Finding>(&event)) debugger::show(*finding);
  static const int fd = open_log();
  if (fd >= 0 && write_all(fd, event_to_json(event) + '\n')) return;
  if (const auto* finding = std::get_if<Finding>(&event)) print(format_finding(*finding));
  if (const auto* unsupported = std::get_if<UnsupportedEvent>(&event)) print(format_unsupported(*unsupported));
}

Finding* FindingSet::find(std::string_view kind, Severity severity, std::string_view file, std::uint32_t line) {
  for (Finding& known : findings_) {
    if (known.line == line && known.severity == severity && known.kind == kind && known.file == file) return &known;
  }
  return nullptr;
}

void FindingSet::add(Finding finding) {
  debugger::show(finding);
  if (Finding* known = find(finding.kind, finding.severity, finding.file, finding.line)) {
    finding.count += known->count;
    if (finding.core < known->core) {
      *known = std::move(finding);
    } else {
      known->count = finding.count;
    }
  } else if (finding.severity == Severity::kError || findings_.size() < kMaxWarnings) {
    findings_.push_back(std::move(finding));
  }
}

bool FindingSet::count_repeat(std::string_view kind, sdk::Site site) {
  Finding* known = find(kind, Severity::kWarning, site.file, site.line);
  if (known != nullptr) ++known->count;
  return known != nullptr || findings_.size() >= kMaxWarnings;
}

}  // namespace cairn::emu
