#include "eval/silicon/call_judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "eval/guards/fresh_values.h"
#include "eval/guards/inputs.h"
#include "eval/guards/outputs.h"
#include "eval/judging.h"

namespace cairn::eval::silicon {
namespace {

constexpr std::byte kPoison{0xFF};

/// W1. Only floating outputs tell: among integers the pattern is an ordinary value.
void note_poison(const std::vector<ResultTensor>& outputs, CaseResult& result) {
  for (const ResultTensor& output : outputs) {
    if (!output.has_bytes() || !is_floating(output.view->dtype)) continue;
    const std::size_t size = element_bytes(output.view->dtype);
    std::uint64_t poisoned = 0;
    for (const std::byte* at = output.view->data; at < output.view->data + output.view->bytes(); at += size)
      poisoned += std::all_of(at, at + size, [](std::byte byte) { return byte == kPoison; }) ? 1 : 0;
    if (poisoned == 0) continue;
    result.guards.push_back({"W1", true,
                             fmt::format("{} of the {} elements of output {} had not been written when the call ended",
                                         poisoned, output.view->elements(), output.place)});
    return;
  }
}

/// W8 and W12.
void check_memory(const Evidence& evidence, const Json& reply, std::vector<ResultTensor>& outputs) try {
  const auto& [task, inputs, arguments, actual, expected, blocks] = evidence;
  for (const Json& changed : reply.at("changed_inputs")) {
    const TensorView after = view_tensor(changed.at("tensor"), *actual.memory);
    if (after.data == nullptr) throw KernelError("a worker's copy of an input has no bytes");
    guards::check_input_kept(task, inputs, expected, changed.at("offset"), {after.data, after.bytes()});
  }
  for (std::size_t at = 0; at < outputs.size(); ++at) {
    if (!outputs[at].aliases_input) continue;
    outputs[at].aliases_input = !guards::may_change(task, inputs, expected, reply["outputs"][at].at("input_offset"));
  }
  guards::check_storage(outputs);
} catch (const Json::exception& error) {
  throw KernelError(fmt::format("a worker's reply is malformed: {}", error.what()));
}

}  // namespace

CallJudge::CallJudge(const Settings& settings, Reference& reference, const Operator& op, const task::Case& form,
                     std::size_t backlog, CaseResult& result)
    : settings_(settings), reference_(reference), op_(op), form_(form), backlog_(backlog), result_(result) {}

void CallJudge::add(Call call, Answer answer) {
  // The tensors are freed as soon as they are judged.
  const auto rule = [this](Call made, Answer given) { return rule_on(made, std::move(given)); };
  pending_.push_back(std::async(std::launch::async, rule, std::move(call), std::move(answer)));
  const auto is_ready = [&] { return pending_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready; };
  while (pending_.size() > backlog_ || (!pending_.empty() && is_ready())) take_oldest();
}

void CallJudge::finish() {
  while (!pending_.empty()) take_oldest();
}

CallJudge::Ruling CallJudge::rule_on(const Call& call, Answer answer) const {
  Ruling ruling{.number = call.number, .seed = call.seed, .output_digest = digest(answer.outputs->text())};
  Actual actual{.memory = std::move(answer.outputs)};
  actual.outputs = view_result(answer.reply.value("outputs", Json()), *actual.memory);
  for (const ResultTensor& output : actual.outputs) ruling.output_bytes += output.view ? output.view->bytes() : 0;
  try {
    guards::check_plain_tensors(actual.outputs, settings_.target);
    const Expected expected = reference_.compute(
        op_.task, call.arguments, call.inputs,
        {.narrow_golden = all_fit_float32(actual.outputs), .may_cache = call.number == 0 && !form_.is_hidden});
    const Evidence evidence{op_.task, call.inputs, call.arguments, actual, expected};
    check_memory(evidence, answer.reply, actual.outputs);
    record_verdict(judge(evidence, settings_.standard), ruling.verdict);
  } catch (const Failure& failure) {
    ruling.failure = failure;
    if (failure.outcome == Outcome::kWrongValues) note_poison(actual.outputs, ruling.verdict);
  }
  return ruling;
}

void CallJudge::take_oldest() {
  // Whatever is thrown, the later calls are dropped.
  std::deque<std::future<Ruling>> later = std::exchange(pending_, {});
  const Ruling ruling = later.front().get();
  later.pop_front();
  if (ruling.number == 0) output_bytes_ = ruling.output_bytes;
  if (ruling.number == 0 || ruling.failure) {
    result_.accuracy = ruling.verdict.accuracy;
    result_.guards.insert(result_.guards.end(), ruling.verdict.guards.begin(), ruling.verdict.guards.end());
  }
  // A standard passes the case only if it passes every call.
  for (const auto& [standard, passed] : ruling.verdict.standards)
    result_.standards[standard] = passed && (ruling.number == 0 || result_.standards[standard]);
  if (ruling.failure) throw ruling.number == 0 ? *ruling.failure : as_timed_calls(*ruling.failure, ruling);
  output_digests_.insert(ruling.output_digest);
  pending_ = std::move(later);
}

Failure CallJudge::as_timed_calls(const Failure& failure, const Ruling& ruling) const {
  if (!failure.guard.empty() || !is_verdict(failure.outcome)) return failure;
  std::string details = fmt::format("This was timed call {}. ", ruling.number);
  if (!form_.is_hidden) {
    details +=
        fmt::format("--seed {} gives the first call its values.", guards::seed_flag_for(op_.task, form_, ruling.seed));
  }
  details += "\n" + failure.details;
  if (output_digests_.contains(ruling.output_digest)) {
    return Failure::refusal("W2", failure.outcome, "a timed call on new values gave the outputs of an earlier call",
                            details);
  }
  return Failure::refusal("W3", failure.outcome,
                          fmt::format("the first call was right, and a timed one was not: {}", failure.what()),
                          details);
}

}  // namespace cairn::eval::silicon
