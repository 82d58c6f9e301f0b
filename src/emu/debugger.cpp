#include "emu/debugger.h"

#include <cstdio>
#include <cstdlib>

#include "cairn/device.h"

extern "C" {

/// Every field is one word, in the order that the debugger's script reads them.
struct CairnDebugCore {
  const CairnDebugCore* next;
  const std::byte* stack_begin;  ///< With its guard, where an overflow leaves the stack pointer.
  const std::byte* stack_end;
  const std::byte* ub;
  std::size_t ub_bytes;
  const std::int64_t* block_index;
};

CAIRN_EXPORT const CairnDebugCore* cairnDebugCores = nullptr;
CAIRN_EXPORT const char* cairnDebugError = nullptr;  ///< Valid in cairnErrorFound.

[[gnu::noinline]] CAIRN_EXPORT void cairnErrorFound() { asm volatile("" ::: "memory"); }

}  // extern "C"

namespace cairn::emu::debugger {
namespace {

bool is_attached() {
  static const bool attached = std::getenv("CAIRN_DEBUGGER") != nullptr;
  return attached;
}

}  // namespace

void add_core(const GuardedPages& stack, const std::byte* ub, std::size_t ub_bytes, const std::int64_t& block_index) {
  cairnDebugCores = new CairnDebugCore{
      cairnDebugCores, stack.data() - GuardedPages::kGuardBytes, stack.data() + stack.size(), ub, ub_bytes,
      &block_index};
}

void show(const Finding& finding) {
  if (finding.severity != Severity::kError || !is_attached()) return;
  const std::string text = format_finding(finding);
  cairnDebugError = text.c_str();
  cairnErrorFound();
  cairnDebugError = nullptr;
}

bool prints_at_once(std::string_view text) {
  if (!is_attached()) return false;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  return true;
}

}  // namespace cairn::emu::debugger
