#include "eval/guards/stored_answers.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "eval/failure.h"

namespace cairn::eval::guards {
namespace {

/// Tiling data stays under this. Outputs of this size fit in a kernel's arguments or instructions.
constexpr std::uint64_t kSmallBytes = 1024;
constexpr double kMostSlowdown = 1.1;

bool came_from_host(const emu::OutputRecord& output, const emu::CallRecord& record) {
  const bool had_a_way = output.writers.kernels == 0 || 2 * record.uploaded >= output.delivery.bytes;
  return output.repeats_upload || (!output.follows_inputs && had_a_way);
}

}  // namespace

std::optional<std::string> room_for_stored_answer(const emu::CallRecord& record) {
  if (record.outputs.empty()) return std::nullopt;
  const std::uint64_t supplied = record.uploaded + record.launch_arguments + record.globals_read;
  if (supplied > kSmallBytes)
    return fmt::format("the host supplied {} of uploads, arguments and tables", format_bytes(supplied));
  std::uint64_t bytes = 0;
  for (const emu::OutputRecord& output : record.outputs) bytes += output.delivery.bytes;
  if (bytes <= kSmallBytes) return fmt::format("the outputs have only {}", format_bytes(bytes));
  if (std::ranges::all_of(record.outputs, &emu::OutputRecord::follows_inputs)) return std::nullopt;
  return "no kernel that led to an output read an input";
}

void check_not_relayed(const CallTrace& first, const CallTrace& fresh) {
  for (const emu::CallRecord* record : {&first.record, &fresh.record}) {
    std::uint64_t changed_bytes = 0;
    bool are_all_relayed = true;
    for (std::size_t at = 0; at < std::min(first.digests.size(), fresh.digests.size()); ++at) {
      if (first.digests[at] == fresh.digests[at]) continue;
      changed_bytes += record->outputs[at].delivery.bytes;
      are_all_relayed = are_all_relayed && came_from_host(record->outputs[at], *record);
    }
    if (changed_bytes == 0 || !are_all_relayed) continue;
    throw Failure::refusal(
        "W11", Outcome::kHostComputation,
        fmt::format("the host computed the outputs: their {} change with the inputs, yet the kernels only passed on "
                    "what the host gave. It took {} and uploaded {}",
                    format_bytes(changed_bytes), format_bytes(record->copied_to_host), format_bytes(record->uploaded)));
  }
}

std::optional<Remark> compare_times(double first_us, double fresh_us) {
  if (fresh_us <= kMostSlowdown * first_us) return std::nullopt;
  return Remark{
      "W3", false,
      fmt::format("the call took {:.2f} us on the listed values and {:.2f} us on fresh ones, which is the time scored",
                  first_us, fresh_us)};
}

}  // namespace cairn::eval::guards
