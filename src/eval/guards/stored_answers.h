// W2, W3 and W11 on `emu`. A listed case's values are known, so its answer can be worked out beforehand. But that
// answer must then reach the device, and the emulator counts every way in. A call that had room for one is made again,
// on fresh values.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emu/host/call_record.h"
#include "eval/guards/remark.h"

namespace cairn::eval::guards {

/// What is kept of one call, to hold against the other.
struct CallTrace {
  emu::CallRecord record;
  std::vector<std::string> digests;  ///< Of the record's outputs, under no key.
};

/// A clause that says how the call could have supplied its answer; nothing if it could not.
[[nodiscard]] std::optional<std::string> room_for_stored_answer(const emu::CallRecord& record);

/// Throws Failure if the outputs changed with the values, though they reached the device from the host.
void check_not_relayed(const CallTrace& first, const CallTrace& fresh);

/// A remark if the fresh call was so much slower that its time is the one to score. Kernels whose work depends on the
/// values differ by less, as a rule.
[[nodiscard]] std::optional<Remark> compare_times(double first_us, double fresh_us);

}  // namespace cairn::eval::guards
