#include "eval/judging.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "eval/failure.h"
#include "sandbox/interrupt.h"
#include "verify/judge.h"

namespace cairn::eval {
namespace {

/// A list that is the only output arrives flat, so its members all have places past the last declared one.
const task::TensorSpec& spec_at(const task::Task& task, std::size_t place) {
  static const task::TensorSpec kUndeclared{.name = "output"};
  if (task.outputs.size() == 1) return task.outputs.front();
  return place < task.outputs.size() ? task.outputs[place] : kUndeclared;
}

verify::IndexRule resolve_index_rule(const Evidence& evidence, const task::IndexGather& gather) {
  const auto argument = [&](const std::string& name) -> const Json& {
    if (evidence.arguments.contains(name) && !evidence.arguments[name].is_null()) return evidence.arguments[name];
    throw InputError(fmt::format("{}: index_gather needs {}, which this case lacks",
                                 (evidence.task.folder / "proto.yaml").string(), name));
  };
  verify::IndexRule rule{.input = view_tensor(argument(gather.input), *evidence.inputs.memory), .dim = gather.dim};
  if (!gather.dim_attr.empty()) {
    const Json& dim = argument(gather.dim_attr);
    if (!dim.is_number_integer()) {
      throw InputError(fmt::format("{}: index_gather needs {} to be a whole number, not {}",
                                   (evidence.task.folder / "proto.yaml").string(), gather.dim_attr, dump_json(dim)));
    }
    rule.dim = dim;
  }
  using Target = verify::IndexRule::Target;
  if (gather.value_reference) {
    rule.target = Target::kGolden;
  } else if (gather.value_output.empty()) {
    rule.target = gather.value_reduce == "amin" ? Target::kMinimum : Target::kMaximum;
    const Json keepdim = evidence.arguments.value(gather.keepdim_attr, Json());
    rule.keepdim = keepdim == true || keepdim == 1;
  } else {
    const std::vector<ResultTensor>& golden = evidence.expected.golden;
    const auto name_of = [&](const ResultTensor& tensor) { return spec_at(evidence.task, tensor.place).name; };
    rule.value_output = std::ranges::find(golden, gather.value_output, name_of) - golden.begin();
  }
  return rule;
}

std::vector<DType> input_dtypes(const Evidence& evidence) {
  std::vector<DType> plain;
  std::vector<DType> listed;
  for (const Json& input : evidence.inputs.by_name) {
    for (const Json& member : input.is_array() ? input : Json::array({input})) {
      if (!member.contains("$tensor")) continue;
      (input.is_array() ? listed : plain).push_back(view_tensor(member, *evidence.inputs.memory).dtype);
    }
  }
  return plain.empty() ? listed : plain;
}

Outcome outcome_of(const Error& error) {
  switch (error.code()) {
    case ExitCode::kWrongKernel:
      return Outcome::kWrongOutputs;
    case ExitCode::kBadInput:
      return Outcome::kTaskError;
    case ExitCode::kNotSupported:
      return Outcome::kNotSupported;
    default:
      return Outcome::kCairnFailed;
  }
}

}  // namespace

verify::Verdict judge(const Evidence& evidence, verify::Standard standard) {
  const std::vector<ResultTensor>& actual = evidence.actual.outputs;
  const std::vector<ResultTensor>& golden = evidence.expected.golden;
  const auto& native = evidence.expected.native;
  verify::Case shown{.actual_count = actual.size(),
                     .golden_count = golden.size(),
                     .thresholds = evidence.task.thresholds,
                     .input_dtypes = input_dtypes(evidence),
                     .blocks = evidence.blocks};
  if (native) shown.native_count = native->size();

  for (std::size_t at = 0; at < std::min(golden.size(), actual.size()); ++at) {
    const task::TensorSpec& spec = spec_at(evidence.task, golden[at].place);
    verify::Output& output = shown.outputs.emplace_back(verify::Output{
        .name = golden.size() > evidence.task.outputs.size() ? fmt::format("{}[{}]", spec.name, at) : spec.name,
        .actual = actual[at].view,
        .contiguous = actual[at].is_contiguous,
        .aliases_input = actual[at].aliases_input,
        .golden = golden[at].view,
        .native = native && at < native->size() ? (*native)[at].view : std::nullopt,
        .compare = spec.compare});
    if (spec.index_gather) output.index_rule = resolve_index_rule(evidence, *spec.index_gather);
    for (const std::string& name : spec.dtypes) {
      if (const auto dtype = parse_dtype(name)) output.declared_dtypes.push_back(*dtype);
    }
  }
  return verify::judge_case(shown, standard);
}

bool is_checked(const Evidence& evidence, const ResultTensor& output) {
  const task::TensorSpec& spec = spec_at(evidence.task, output.place);
  return spec.compare || spec.index_gather;
}

bool all_fit_float32(const std::vector<ResultTensor>& outputs) {
  return std::ranges::all_of(outputs, [](const ResultTensor& output) {
    return !output.view || (is_floating(output.view->dtype) && output.view->dtype != DType::kFloat64);
  });
}

void record_verdict(const verify::Verdict& verdict, CaseResult& result) {
  result.accuracy = to_json(verdict);
  for (const auto& [standard, ruling] : verdict.rulings) {
    result.standards[std::string(verify::standard_name(standard))] = ruling.passed();
  }
  if (!verdict.passed()) {
    const bool is_values = verdict.ruling().failure == verify::FailureType::kPrecisionMismatch;
    throw Failure(is_values ? Outcome::kWrongValues : Outcome::kWrongOutputs, verdict.ruling().message,
                  explain(verdict));
  }
}

void record_failure(CaseResult& result) {
  try {
    throw;
  } catch (const sandbox::Interrupted&) {
    throw;
  } catch (const Failure& failure) {
    result.outcome = failure.outcome;
    result.message = failure.what();
    result.details = failure.details;
    if (!failure.guard.empty()) {
      const guards::Remark remark{failure.guard, true, failure.what()};
      if (std::ranges::count(result.guards, remark) == 0) result.guards.push_back(remark);
    }
  } catch (const Error& error) {
    result.outcome = outcome_of(error);
    result.message = first_line(error.what());
    result.details = result.message != error.what() ? error.what() : "";
  } catch (const std::exception& error) {
    result.outcome = Outcome::kCairnFailed;
    result.message = error.what();
  }
  for (const guards::Remark& remark : result.guards) {
    if (!result.details.empty() && !result.details.ends_with('\n')) result.details += '\n';
    result.details += fmt::format("guard {}: {}\n", remark.row, remark.text);
  }
}

}  // namespace cairn::eval
