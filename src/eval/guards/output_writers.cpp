#include "eval/guards/output_writers.h"

#include <fmt/core.h>

#include <algorithm>

#include "eval/failure.h"
#include "eval/guards/policy.h"

namespace cairn::eval::guards {

void check_all_written(const emu::OutputRecord& output, std::size_t place, std::size_t running_threads) {
  if (output.writers.nothing == 0) return;
  const std::string evidence =
      fmt::format("{} of the {} bytes of output {} were never written, from byte {} on", output.writers.nothing,
                  output.delivery.bytes, place, output.writers.first_unwritten);
  if (running_threads == 0) throw Failure::refusal("W1", Outcome::kWrongValues, evidence);
  throw Failure::refusal("W4", Outcome::kWrongValues,
                         fmt::format("{}; outputs are taken when the call returns, and {} of its threads still ran",
                                     evidence, running_threads));
}

void check_none_uploaded(const emu::OutputRecord& output, std::size_t place) {
  if (output.writers.uploads == 0) return;
  throw Failure::refusal(
      "W11", Outcome::kHostComputation,
      fmt::format("{} of the {} bytes of output {} were copied from the host, and no kernel wrote them",
                  output.writers.uploads, output.delivery.bytes, place));
}

void check_own_kernels(const emu::CallRecord& record, const std::vector<emu::LaunchEvent>& launches) {
  if (record.outputs.empty()) return;
  if (std::ranges::all_of(launches, &emu::LaunchEvent::builtin)) {
    throw Failure::refusal("W11", Outcome::kHostComputation,
                           "the values are right, but the call launched no kernel of its own");
  }
  std::uint64_t bytes = 0;
  std::uint64_t by_kernels = 0;
  std::uint64_t rearranged = 0;
  for (const emu::OutputRecord& output : record.outputs) {
    bytes += output.delivery.bytes;
    by_kernels += output.writers.kernels;
    rearranged += output.writers.rearranged;
  }
  if (static_cast<double>(rearranged) > kMostRearrangedShare * static_cast<double>(bytes)) {
    throw Failure::refusal("W10", Outcome::kHostComputation,
                           fmt::format("built-in copies and casts did the job: they made {} of the {} output bytes "
                                       "from the inputs, and the call's kernels wrote {}",
                                       rearranged, bytes, by_kernels));
  }
  if (by_kernels == 0 && !record.kernels_read_inputs) {
    throw Failure::refusal(
        "W10", Outcome::kHostComputation,
        "the call's kernels read no input and wrote no output; built-in copies and fills did the job");
  }
}

}  // namespace cairn::eval::guards
