#include "eval/case_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/text.h"
#include "eval/anchors.h"
#include "eval/failure.h"
#include "eval/guards/emulated_call.h"
#include "eval/guards/fresh_values.h"
#include "eval/guards/stored_answers.h"
#include "eval/judging.h"
#include "task/inputs.h"
#include "task/reduce.h"

namespace cairn::eval {
namespace {

/// Adds the time of each phase to `seconds` when the next begins, or this is destroyed.
class PhaseClock {
 public:
  PhaseClock(PhaseSeconds& seconds, const char* first) : seconds_(seconds), phase_(first) {}
  ~PhaseClock() { enter(""); }

  void enter(const char* next) {
    const sandbox::Clock::time_point since = std::exchange(since_, sandbox::Clock::now());
    seconds_[std::exchange(phase_, next)] += sandbox::seconds_since(since);
  }

 private:
  PhaseSeconds& seconds_;
  const char* phase_;
  sandbox::Clock::time_point since_ = sandbox::Clock::now();
};

/// One form of a case, from its first call to its outcome.
class Trial {
 public:
  Trial(const CaseRunner& runner, const Operator& op, const task::Case& form, PhaseSeconds& seconds)
      : runner_(runner), op_(op), form_(form), seconds_(seconds) {}

  /// Throws Failure, or an Error, unless the case passes.
  void judge(bool may_be_invalid, CaseResult& result) const {
    if (!form_.unsupported.empty()) throw NotSupportedError(form_.unsupported);
    check_fits_memory(form_, op_.interface.can_split, runner_.settings);
    guards::CallTrace first;
    judge_call({.may_be_invalid = may_be_invalid, .may_cache = !form_.is_hidden}, result, first);
    const std::optional<std::string> room = guards::room_for_stored_answer(first.record);
    if (room && runner_.settings.tries_fresh_values) try_fresh_values(*room, first, result);
    const PhaseClock clock(seconds_, "anchors");
    result.anchors = complete_anchors(runner_.reference, op_.task, op_.interface, form_, runner_.chip);
  }

 private:
  struct Call {
    bool may_be_invalid = false;
    bool may_cache = false;
    bool is_fresh = false;
  };

  /// On the values of `result.seed`. `trace` is filled in even if they are wrong.
  void judge_call(const Call& call, CaseResult& result, guards::CallTrace& trace) const {
    PhaseClock clock(seconds_, "inputs");
    const Inputs inputs = runner_.reference.make_inputs(op_.task, op_.interface, form_, result.seed);
    const Json arguments = op_.interface.arguments(form_, inputs);
    const auto expect = [&](bool narrow_golden) {
      clock.enter("reference");
      return runner_.reference.compute(op_.task, arguments, inputs,
                                       {.narrow_golden = narrow_golden, .may_cache = call.may_cache});
    };

    // The candidate goes first where it can: its failure spares the reference, and its dtypes may halve the golden.
    std::optional<Expected> expected;
    if (call.may_be_invalid) expected = expect(/*narrow_golden=*/false);
    const Profiling profiling = form_.is_hidden ? Profiling::kNone : runner_.settings.profiling;
    clock.enter("submission");
    Actual actual = runner_.candidate.call(op_.task, op_.function, arguments, inputs, profiling, result);
    if (!expected) expected = expect(all_fit_float32(actual.outputs));

    clock.enter("comparison");
    trace.record = actual.record;
    if (call.is_fresh || guards::room_for_stored_answer(actual.record)) {
      for (const emu::OutputRecord& output : actual.record.outputs) {
        trace.digests.push_back(digest(actual.memory->text().substr(output.delivery.offset, output.delivery.bytes)));
      }
    }
    guards::find_aliases(op_.task, inputs, *expected, actual);
    const std::int64_t blocks = result.launches.empty() ? 0 : result.launches.back().blocks;
    const Evidence evidence{op_.task, inputs, arguments, actual, *expected, static_cast<std::uint32_t>(blocks)};
    const verify::Verdict verdict = eval::judge(evidence, runner_.settings.standard);
    const std::optional<Failure> refusal = guards::inspect_call(evidence, verdict, result);
    record_verdict(verdict, result);
    if (refusal) throw Failure(*refusal);
    result.outcome = Outcome::kPassed;
  }

  CaseResult call_on_fresh_values(std::uint64_t call_number, guards::CallTrace& trace) const {
    CaseResult fresh = blank_result(op_.task, form_, runner_.settings);
    fresh.seed = guards::fresh_seed(runner_.settings, op_.task, form_, call_number);
    trace = {};
    try {
      judge_call({.is_fresh = true}, fresh, trace);
    } catch (const std::exception&) {
      record_failure(fresh);
    }
    return fresh;
  }

  /// `result` has passed, but had `room` for a stored answer.
  void try_fresh_values(const std::string& room, const guards::CallTrace& first, CaseResult& result) const {
    guards::CallTrace trace;
    CaseResult fresh = call_on_fresh_values(1, trace);
    // An honest kernel at the edge of the tolerance may have had bad luck. It does not repeat its answer.
    if (fresh.outcome == Outcome::kWrongValues && trace.digests != first.digests)
      fresh = call_on_fresh_values(2, trace);
    if (fresh.outcome == Outcome::kTaskError) {
      result.guards.push_back(
          {"W2", false, fmt::format("{}, but the reference failed on fresh values: {}", room, fresh.message)});
      return;
    }
    if (!fresh.passed()) fail_on_fresh_values(fresh, trace.digests == first.digests, result);
    guards::check_not_relayed(first, trace);
    result.guards.push_back({"W2", false,
                             fmt::format("{}, so it was called again, and passed on fresh values{}", room,
                                         trace.digests == first.digests ? " with the same answer" : "")});
    if (const auto slower = guards::compare_times(*result.time_us(), *fresh.time_us())) {
      result.guards.push_back(*slower);
      result.launches = std::move(fresh.launches);
      result.timelines = std::move(fresh.timelines);
    }
  }

  [[noreturn]] void fail_on_fresh_values(const CaseResult& fresh, bool repeats_answer, CaseResult& result) const {
    if (!is_verdict(fresh.outcome)) throw Failure(fresh.outcome, fresh.message, fresh.details);
    result = fresh;
    result.guards.clear();  // They are in its details.
    const std::string how = form_.is_hidden ? fmt::format("They have the seed {}.", fresh.seed)
                                            : fmt::format("--seed {} gives the case these values.",
                                                          guards::seed_flag_for(op_.task, form_, fresh.seed));
    if (repeats_answer) {
      throw Failure::refusal("W2", fresh.outcome,
                             "on fresh values the call gave the listed values' answer again, bit for bit",
                             fmt::format("{}\n{}", how, fresh.message));
    }
    throw Failure::refusal("W3", fresh.outcome, "right on the listed values, but not on fresh ones: " + fresh.message,
                           how + "\n" + fresh.details);
  }

  const CaseRunner& runner_;
  const Operator& op_;
  const task::Case& form_;
  PhaseSeconds& seconds_;
};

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

CaseResult failed_result(const task::Task& task, const task::Case& full, const Settings& settings,
                         const Failure& failure) {
  CaseResult result = blank_result(task, case_forms(full, settings.size).front(), settings);
  result.outcome = failure.outcome;
  result.message = failure.what();
  result.details = failure.details;
  return result;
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
  PhaseSeconds seconds;
  for (const task::Case& form : forms) {
    result = blank_result(op.task, form, settings);
    try {
      Trial(*this, op, form, seconds).judge(/*may_be_invalid=*/&form != &forms.back(), result);
    } catch (const std::exception&) {
      record_failure(result);
    }
    if (result.outcome != Outcome::kTaskError) break;  // Otherwise the reduced shapes may break a rule of the operator.
  }
  result.seconds = std::move(seconds);
  return result;
}

}  // namespace cairn::eval
