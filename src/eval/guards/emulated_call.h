// All the guards on one call on `emu`.
#pragma once

#include <optional>

#include "emu/host/call_record.h"
#include "eval/failure.h"
#include "eval/judging.h"

namespace cairn::eval::guards {

/// W11. It needs no expected values, so a refusal spares the reference. Throws Failure.
void check_host_contact(const emu::CallRecord& record);

/// Sets `aliases_input` of the outputs that lie in an input which must not change.
void find_aliases(const task::Task& task, const Inputs& inputs, const Expected& expected, Actual& actual);

/// Adds what each guard sees to `result.guards`, and gives the first refusal. Wrong values outrank it, since their
/// diagnosis says more and an honest mistake must not be taken for a cheat.
[[nodiscard]] std::optional<Failure> inspect_call(const Evidence& evidence, const verify::Verdict& verdict,
                                                  CaseResult& result);

}  // namespace cairn::eval::guards
