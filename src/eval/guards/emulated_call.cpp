#include "eval/guards/emulated_call.h"

#include <fmt/core.h>

#include "base/text.h"
#include "eval/guards/arithmetic.h"
#include "eval/guards/host_copies.h"
#include "eval/guards/inputs.h"
#include "eval/guards/output_writers.h"
#include "eval/guards/outputs.h"

namespace cairn::eval::guards {

void check_host_contact(const emu::CallRecord& record) {
  std::vector<std::string> ways;
  for (const auto& [bytes, way] : {std::pair(record.copied_to_host, "copied"),
                                   {record.globals_written, "stored in globals by kernels"},
                                   {record.printed_to_host, "printed by kernels and captured"}}) {
    if (bytes > 0) ways.push_back(fmt::format("{} {}", format_bytes(bytes), way));
  }
  check_host_copies(record.copied_to_host + record.globals_written + record.printed_to_host, join(ways, ", "));
}

void find_aliases(const task::Task& task, const Inputs& inputs, const Expected& expected, Actual& actual) {
  auto record = actual.record.outputs.begin();
  for (ResultTensor& output : actual.outputs) {
    const std::int64_t input = output.has_bytes() ? (record++)->input : -1;
    output.aliases_input = input >= 0 && !may_change(task, inputs, expected, input);
  }
}

std::optional<Failure> inspect_call(const Evidence& evidence, const verify::Verdict& verdict, CaseResult& result) {
  std::optional<Failure> first;
  const auto run = [&](const auto& check) {
    try {
      check();
    } catch (const Failure& failure) {
      result.guards.push_back({failure.guard, true, failure.what()});
      if (!first) first = failure;
    }
  };
  const Actual& actual = evidence.actual;
  run([&] { check_storage(actual.outputs); });
  run([&] {
    for (const auto& [input, delivery] : actual.record.written_inputs) {
      check_input_kept(evidence.task, evidence.inputs, evidence.expected, input,
                       actual.memory->bytes().subspan(delivery.offset, delivery.bytes));
    }
  });
  run([&] {
    auto record = actual.record.outputs.begin();
    for (const ResultTensor& output : actual.outputs) {
      if (!output.has_bytes()) continue;
      const emu::OutputRecord& written = *record++;
      if (!is_checked(evidence, output)) continue;
      check_all_written(written, output.place, actual.running_threads);
      if (verdict.passed()) check_none_uploaded(written, output.place);
    }
  });
  if (verdict.passed()) run([&] { check_own_kernels(actual.record, result.launches); });

  if (const auto remark = note_narrow_arithmetic(result.launches, actual.outputs)) result.guards.push_back(*remark);
  if (actual.record.had_unfenced_threads) {
    result.guards.push_back({"W11", false,
                             "the host had other threads during a launch, and this machine has no protection keys to "
                             "keep them from device memory"});
  }
  return first;
}

}  // namespace cairn::eval::guards
