#include "emu/log.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/descriptor.h"
#include "emu/check/wording.h"
#include "emu/debugger.h"
#include "emu/host/scored_call.h"

namespace cairn::emu {
namespace {

void print(const std::string& text) { static_cast<void>(write_all(STDERR_FILENO, text)); }

std::uint32_t other_line_of(const Finding& finding) { return finding.notes.empty() ? 0 : finding.notes[0].line; }

int open_log() {
  const char* path = std::getenv("CAIRN_EVENTS");
  if (path == nullptr || *path == '\0') return -1;
  const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
  if (fd < 0) print("cairn: cannot open $CAIRN_EVENTS, " + std::string(path) + ": " + errno_text() + "\n");
  return fd;
}

int log_descriptor() {
  static const int fd = open_log();
  return fd;
}

}  // namespace

void wait_until_events_are_read() {
  constexpr useconds_t kPauseUs = 100;
  struct stat log{};
  if (fstat(log_descriptor(), &log) != 0 || !S_ISFIFO(log.st_mode)) return;
  for (int unread = 0; ioctl(log_descriptor(), FIONREAD, &unread) == 0 && unread > 0;) usleep(kPauseUs);
}

void emit(Event event) {
  if (ScoredCall* call = ScoredCall::current(); call != nullptr && !call->admit(event)) return;
  if (auto* finding = std::get_if<Finding>(&event)) finding->rule = rule_of(finding->kind);
  if (const auto* finding = std::get_if<Finding>(&event)) debugger::show(*finding);
  const int fd = log_descriptor();
  if (fd >= 0 && write_all(fd, event_to_json(event) + '\n')) return;
  if (const auto* finding = std::get_if<Finding>(&event)) print(format_finding(*finding));
  if (const auto* unsupported = std::get_if<UnsupportedEvent>(&event)) print(format_unsupported(*unsupported));
}

Finding* FindingSet::find(std::string_view kind, Severity severity, std::string_view file, std::uint32_t line,
                          std::uint32_t other_line) {
  for (Finding& known : findings_) {
    if (known.line == line && known.severity == severity && known.kind == kind && known.file == file &&
        other_line_of(known) == other_line) {
      return &known;
    }
  }
  return nullptr;
}

bool FindingSet::is_full_of(Severity severity) const {
  return std::ranges::count(findings_, severity, &Finding::severity) >= kMaxOfEachSeverity;
}

void FindingSet::add(Finding finding, bool is_always_kept) {
  debugger::show(finding);
  if (Finding* known = find(finding.kind, finding.severity, finding.file, finding.line, other_line_of(finding))) {
    finding.count += known->count;
    if (finding.core < known->core) {
      *known = std::move(finding);
    } else {
      known->count = finding.count;
    }
  } else if (is_always_kept || !is_full_of(finding.severity)) {
    findings_.push_back(std::move(finding));
  }
}

bool FindingSet::count_repeat(std::string_view kind, sdk::Site site, Severity severity, std::uint32_t other_line) {
  Finding* known = find(kind, severity, site.file, site.line, other_line);
  if (known != nullptr) ++known->count;
  return known != nullptr || is_full_of(severity);
}

}  // namespace cairn::emu
