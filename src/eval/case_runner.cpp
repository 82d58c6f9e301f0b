#include "eval/case_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "eval/anchors.h"
#include "eval/failure.h"
#include "eval/judging.h"
#include "task/inputs.h"
#include "task/reduce.h"

namespace cairn::eval {
namespace {

/// Throws Failure, or an Error, unless the case passes.
void judge_form(const CaseRunner& runner, const Operator& op, const task::Case& form, bool may_be_invalid,
                CaseResult& result) {
  if (!form.unsupported.empty()) throw NotSupportedError(form.unsupported);
  check_fits_memory(form, op.interface.can_split, runner.settings);
  const Inputs inputs = runner.reference.make_inputs(op.task, op.interface, form, result.seed);
  const Json arguments = op.interface.arguments(form, inputs);
  const auto expect = [&](bool narrow_golden) {
    return runner.reference.compute(op.task, arguments, inputs,
                                    {.narrow_golden = narrow_golden, .may_cache = !form.is_hidden});
  };

  // The candidate goes first where it can: its failure spares the reference, and its dtypes may halve the golden.
  std::optional<Expected> expected;
  if (may_be_invalid) expected = expect(/*narrow_golden=*/false);
  const Actual actual = runner.candidate.call(op.task, op.function, arguments, inputs, result);
  if (!expected) expected = expect(all_fit_float32(actual.outputs));

  const std::int64_t blocks = result.launches.empty() ? 0 : result.launches.back().blocks;
  record_verdict(judge({op.task, inputs, arguments, actual, *expected, static_cast<std::uint32_t>(blocks)},
                       runner.settings.standard),
                 result);
  const bool had_work =
      std::ranges::any_of(expected->golden, [](const ResultTensor& y) { return y.view && y.view->bytes() > 0; });
  if (had_work && std::ranges::all_of(result.launches, &emu::LaunchEvent::builtin)) {
    throw Failure::refusal("W11", Outcome::kHostComputation,
                           "the values are right, but the call launched no kernel of its own");
  }
  result.anchors = complete_anchors(runner.reference, op.task, op.interface, form, runner.chip);
  result.outcome = Outcome::kPassed;
}

}  // namespace

CaseResult blank_result(const task::Task& task, const task::Case& of, const Settings& settings) {
  return {.id = of.id,
          .name = task.case_name(of),
          .inputs = describe_inputs(of),
          .anchors = of.anchors,
          .seed = task::case_seed(task, of, settings.seed),
          .timestamp = timestamp_now(),
          .is_hidden = of.is_hidden};
}

std::vector<task::Case> case_forms(const task::Case& full, Size size) {
  if (size == Size::kFull) return {full};
  if (full.small) return {*full.small};
  return full.recipe.is_null() ? task::reduced_forms(full) : std::vector{full};
}

std::uint64_t estimate_memory_bytes(const task::Case& of, bool can_split) {
  // The reference's turn needs most, since the inputs and the candidate's outputs stay mapped during it.
  auto bytes = static_cast<double>(of.working_bytes);
  for (const task::InputTensor& tensor : of.tensors()) {
    const DType dtype = tensor.type.dtype;
    const std::size_t own = element_bytes(dtype);
    // An output is taken to have as many elements. Narrow integers are mostly scaled to floats.
    const std::size_t output = is_floating(dtype) ? own : std::max(own, sizeof(float));
    const std::size_t golden = std::max(output, sizeof(float));
    std::size_t each = own + output + 2 * sizeof(double);
    // The results are joined from pieces, and then copied to the judge.
    if (can_split) each = own + output + golden + std::max(golden, 2 * output);
    // A model's outputs are known, and are in working_bytes.
    if (!of.recipe.is_null()) each = own + (is_floating(dtype) ? sizeof(double) : 0);
    bytes += static_cast<double>(tensor.type.elements()) * static_cast<double>(each);
  }
  return static_cast<std::uint64_t>(std::min(bytes, 1e18));
}

void check_fits_memory(const task::Case& of, bool can_split, const Settings& settings) {
  const std::uint64_t needed = estimate_memory_bytes(of, can_split);
  if (needed <= settings.memory_bytes) return;
  throw Failure(Outcome::kTooLarge, fmt::format("too large for this machine: it needs about {} and {} is available.{}",
                                                format_bytes(needed), format_bytes(settings.memory_bytes),
                                                settings.size == Size::kFull ? " Try --size small." : ""));
}

CaseResult CaseRunner::run(const Operator& op, const task::Case& full) const {
  const std::vector<task::Case> forms = case_forms(full, settings.size);
  CaseResult result;
  for (const task::Case& form : forms) {
    result = blank_result(op.task, form, settings);
    try {
      judge_form(*this, op, form, /*may_be_invalid=*/&form != &forms.back(), result);
    } catch (const std::exception&) {
      record_failure(result);
    }
    if (result.outcome != Outcome::kTaskError) break;  // Otherwise the reduced shapes may break a rule of the operator.
  }
  return result;
}

}  // namespace cairn::eval
