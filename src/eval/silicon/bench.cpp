#include "eval/silicon/bench.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "eval/anchors.h"
#include "eval/guards/host_copies.h"
#include "eval/judging.h"
#include "eval/silicon/measured_limits.h"
#include "eval/silicon/timed_calls.h"
#include "eval/tracing.h"
#include "sandbox/interrupt.h"

namespace cairn::eval::silicon {
namespace {

constexpr std::size_t kProfileRounds = 3;
/// Tables and tiling data are smaller.
constexpr std::uint64_t kLeastSuspectUpload = 64 * kKiB;

/// `attempt` gets the number of the round, and is tried again if the profiler fails.
template <class Attempt>
auto with_retries(const Attempt& attempt) {
  for (std::size_t round = 0;; ++round) {
    try {
      return attempt(round);
    } catch (const ProfileError&) {
      if (round + 1 == kProfileRounds) throw;
    }
  }
}

/// What the profile alone shows. It explains a wrong value better than the value does.
void check_conduct(const TimedCalls& timed) {
  check_against_clock(timed.windows, timed.exchanges);
  for (const Window& window : timed.windows) {
    check_no_strays(window);
    check_operators(window);
  }
  guards::check_host_copies(timed.bytes_to_host);
}

void check_made_on_device(const TimedCalls& timed, std::uint64_t output_bytes) {
  if (output_bytes == 0) return;
  for (const Window& window : timed.windows) check_own_kernel(window);
  if (timed.bytes_to_device < std::max(output_bytes, kLeastSuspectUpload)) return;
  throw Failure::refusal("W11", Outcome::kHostComputation,
                         fmt::format("the call brought {} from the host, which is enough for its {} of outputs",
                                     format_bytes(timed.bytes_to_device), format_bytes(output_bytes)));
}

}  // namespace

Bench::Station::Station(const Setup& setup, int device)
    : submission({setup.python, setup.for_submission, setup.target, device, setup.settings.case_timeout_seconds,
                  setup.package, setup.shown}),
      baseline({setup.python, setup.for_baseline, setup.target, device, setup.settings.case_timeout_seconds}) {}

Bench::Bench(Setup setup) : setup_(std::move(setup)) {
  for (const int device : setup_.survey.facts.indices) stations_.emplace_back(setup_, device);
}

Exports Bench::describe(const std::string& entry) {
  DeviceWorker& worker = stations_.front().submission;
  const Json reply = worker.ask("describe", {{"entry", entry}}).reply;
  (void)worker.take_log();
  Exports exports{.torch_version = worker.open().at("torch_version")};
  for (const Json& name : reply.value("functions", Json::array())) {
    if (name.is_string()) exports.functions.push_back(name);
  }
  return exports;
}

std::size_t Bench::depth(const Operator& op, const task::Case& form) const {
  const std::uint64_t call_bytes = std::max<std::uint64_t>(estimate_memory_bytes(form, op.interface.can_split), 1);
  const std::uint64_t fitting = setup_.settings.memory_bytes / lanes() / (2 * call_bytes);
  return std::min<std::uint64_t>(fitting, std::max(thread_count() / lanes(), 1U));
}

std::uint64_t Bench::memory_bytes(const Operator& op, const task::Case& form) const {
  return std::max<std::size_t>(2 * depth(op, form), 1) * estimate_memory_bytes(form, op.interface.can_split);
}

CaseResult Bench::run(const Operator& op, const task::Case& full) {
  CaseResult result;
  const std::vector<task::Case> forms = case_forms(full, setup_.settings.size);
  for (const task::Case& form : forms) {
    const auto start_afresh = [&] {
      result = blank_result(op.task, form, setup_.settings);
      if (!setup_.target.has_chip_file) result.anchors = {};  // The suite's are for another device.
    };
    try {
      start_afresh();
      if (!form.unsupported.empty()) throw NotSupportedError(form.unsupported);
      check_fits_memory(form, op.interface.can_split, setup_.settings);
      if (&form != &forms.back()) {  // Reduced shapes may break a rule of the operator, which only the reference knows.
        const Inputs inputs = setup_.reference.make_inputs(op.task, op.interface, form, result.seed);
        (void)setup_.reference.compute(op.task, op.interface.arguments(form, inputs), inputs, {});
      }
      with_retries([&](std::size_t round) {
        start_afresh();
        measure(op, form, round, result);
      });
      result.anchors = find_anchors(op, form);
      result.outcome = Outcome::kPassed;
    } catch (const std::exception&) {
      record_failure(result);
    }
    if (result.outcome != Outcome::kTaskError) break;
  }
  return result;
}

void Bench::measure(const Operator& op, const task::Case& form, std::size_t round, CaseResult& result) {
  CallSource source(setup_.settings, setup_.reference, op, form, depth(op, form), round);
  CallJudge judge(setup_.settings, setup_.reference, op, form, depth(op, form), result);
  Station& station = stations_[turns_++ % stations_.size()];
  DeviceWorker& worker = station.submission;
  const Json request = {
      {"is_model", op.task.is_model()}, {"function", op.function}, {"schema_function", op.task.schema.function}};

  std::unique_lock turn(station.turn);
  TimedCalls timed;
  try {
    timed = time_calls(worker, setup_.survey.landmarks, request, source, std::bind_front(&CallJudge::add, &judge));
  } catch (const std::exception&) {
    result.log = worker.take_log();
    turn.unlock();
    judge.finish();  // An earlier call that was wrong comes first.
    throw;
  }
  result.log = worker.take_log();
  try {
    check_conduct(timed);
  } catch (const Failure& failure) {
    if (failure.outcome == Outcome::kRuleBroken) worker.discard();  // Its threads would trouble the next case.
    // A thread of an earlier case may have launched it. A new worker tells.
    if (failure.guard == "W4" && round == 0) throw ProfileError(failure.what());
    throw;
  }
  turn.unlock();
  judge.finish();
  check_made_on_device(timed, judge.output_bytes());
  result.measurement = {.device = worker.setup().device, .submission = timed.timing()};
}

task::Anchors Bench::find_anchors(const Operator& op, const task::Case& form) const try {
  if (setup_.target.has_chip_file) return complete_anchors(setup_.reference, op.task, op.interface, form, setup_.chip);
  return anchors_from_rates(trace_case(setup_.reference, op.task, op.interface, form), setup_.survey.facts);
} catch (const sandbox::Interrupted&) {
  throw;
} catch (const std::runtime_error& error) {  // The verdict stands, whatever becomes of the trace.
  return {.problem = std::string(first_line(error.what()))};
}

void Bench::dismiss_submission() {
  for (Station& station : stations_) station.submission.discard();
}

Timing Bench::measure_baseline(const Operator& op, const task::Case& form, int device) {
  Station& station =
      *std::ranges::find(stations_, device, [](const Station& one) { return one.baseline.setup().device; });
  const Json request = {
      {"is_model", op.task.is_model()}, {"function", op.task.schema.function}, {"golden_file", op.task.golden_file()}};
  const TimedCalls timed = with_retries([&](std::size_t round) {
    CallSource source(setup_.settings, setup_.reference, op, form, depth(op, form), round);
    const std::lock_guard turn(station.turn);
    (void)station.baseline.take_log();
    return time_calls(station.baseline, setup_.survey.landmarks, request, source, [](Call, Answer) {});
  });
  Timing timing = timed.timing();
  if (timing.launches == 0) throw NotSupportedError("the reference runs no kernel");
  return timing;
}

void Bench::add_baseline(const Operator& op, const task::Case& full, CaseResult& result) {
  if (!result.measurement || !result.measurement->awaits_baseline()) return;
  Measurement& measurement = *result.measurement;
  const std::vector<task::Case> forms = case_forms(full, setup_.settings.size);
  try {
    const auto form = std::ranges::find(forms, result.inputs, describe_inputs);
    measurement.baseline = measure_baseline(op, form != forms.end() ? *form : forms.front(), measurement.device);
  } catch (const sandbox::Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    measurement.baseline_problem = first_line(error.what());
  }
  set_baseline(result.anchors, measurement.baseline, setup_.survey.facts.name);
}

}  // namespace cairn::eval::silicon
