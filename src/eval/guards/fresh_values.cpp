#include "eval/guards/fresh_values.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "task/inputs.h"

namespace cairn::eval::guards {
namespace {

constexpr std::uint32_t kSeedMask = (1U << 31) - 1;

}  // namespace

std::uint32_t fresh_seed(const Settings& settings, const task::Task& task, const task::Case& of,
                         std::uint64_t call_number) {
  const std::string hash = digest(fmt::format("{} {} {}", settings.fresh_seed, task.case_name(of), call_number));
  return std::stoul(hash.substr(0, 8), nullptr, 16) & kSeedMask;
}

std::uint32_t seed_flag_for(const task::Task& task, const task::Case& of, std::uint32_t seed) {
  return (seed - task::case_seed(task, of)) & kSeedMask;
}

}  // namespace cairn::eval::guards
