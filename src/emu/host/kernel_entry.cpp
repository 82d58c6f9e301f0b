#include "emu/host/kernel_entry.h"

#include <cstring>

#include "cairn/plain_code.h"
#include "emu/core_parts.h"
#include "emu/host/kernel_watch.h"
#include "emu/host/scored_call.h"

namespace cairn::emu {
namespace {

const CairnKernel* find_record(const void* function) {
  CairnKernelPrefix prefix{};
  const auto address = reinterpret_cast<std::uintptr_t>(function);
  if (function == nullptr || address - static_segment(address).begin < sizeof prefix) return nullptr;
  const auto* code = static_cast<const std::byte*>(function);
  std::memcpy(&prefix, code - sizeof prefix, sizeof prefix);
  const bool is_marked = prefix.kernel_mark == kCairnKernelMark && prefix.code_mark == kCairnDeviceCodeMark;
  return is_marked ? reinterpret_cast<const CairnKernel*>(code + prefix.record_offset) : nullptr;
}

}  // namespace

CairnLaunch with_kernel_record(CairnLaunch launch) {
  launch.record = find_record(launch.entry);
  if (launch.record != nullptr && launch.record->launched_kernel != nullptr) {
    launch.entry = launch.record->launched_kernel;
    launch.record = find_record(launch.entry);
  }
  if (launch.record != nullptr) launch.core_type = launch.record->core_type;
  return launch;
}

}  // namespace cairn::emu

using cairn::emu::CoreParts;

const void* cairnBuildOf(const void* kernel) {
  const CoreParts* parts = CoreParts::running();
  if (parts == nullptr || parts->launch->record == nullptr || parts->launch->entry != kernel) return kernel;
  const CairnKernel& record = *parts->launch->record;
  return parts->core.kind() == cairn::sdk::CoreKind::kCube ? record.cube_build : record.vector_build;
}

void* cairnBlockLocal(void* variable, uint64_t bytes) {
  CoreParts* parts = CoreParts::running();
  if (parts == nullptr) return variable;
  std::vector<std::byte>& copy = parts->block.locals[variable];
  if (copy.empty()) {
    copy.assign(static_cast<std::byte*>(variable), static_cast<std::byte*>(variable) + bytes);
    // The host could have put anything there.
    if (cairn::emu::ScoredCall* call = cairn::emu::ScoredCall::current(); call != nullptr && bytes > 0) {
      call->kernels().note_global(parts->index, reinterpret_cast<std::uintptr_t>(variable), bytes, false);
    }
  }
  return copy.data();
}
