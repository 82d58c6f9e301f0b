#include "emu/workspace.h"

#include "cairn/ascendc/workspace_calls.h"
#include "emu/core_parts.h"

namespace cairn::emu {
namespace {

constexpr std::uint64_t kSystemWorkspaceBytes = 16 << 20;

// Linux maps nothing here unless asked to: it is far above a program's heap and far below where mappings start.
constexpr std::uintptr_t kStandIn = std::uintptr_t{0x31} << 40;
constexpr std::uint64_t kStandInBytes = std::uint64_t{1} << 40;

}  // namespace

bool is_missing_workspace(std::uintptr_t address) { return address - kStandIn < kStandInBytes; }

}  // namespace cairn::emu

std::uint8_t* cairn::sdk::user_workspace(std::uint8_t* workspace) {
  const auto start = reinterpret_cast<std::uintptr_t>(workspace);
  const emu::Allocation* const allocation = emu::Core::current().parts().memory.find(start);
  // The plain sum could lie in another allocation, where an access would pass for that one's.
  const bool is_missing = allocation != nullptr && !allocation->holds(start, emu::kSystemWorkspaceBytes + 1);
  return reinterpret_cast<std::uint8_t*>(is_missing ? emu::kStandIn : start + emu::kSystemWorkspaceBytes);
}
