#include "eval/symbolic.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "eval/failure.h"
#include "eval/tracing.h"
#include "task/rules/generator.h"

namespace cairn::eval {
namespace {

/// Enough to meet the rarer combinations of attributes and dtypes. Those that are missed, the tracer's variations find.
constexpr int kDrawnCases = 100;
constexpr std::uint64_t kDrawingSeed = 0x7ace;

std::vector<task::rules::GeneratedCase> drawn_cases(const task::Task& task) {
  const std::optional<task::rules::Rules> rules = task.is_model() ? std::nullopt : task::rules::load_rules(task);
  try {
    if (rules) return task::rules::hidden_cases(task, *rules, kDrawnCases, kDrawingSeed, /*with_twins=*/false);
  } catch (const InputError&) {
    return task::rules::public_cases(task, *rules, /*with_twins=*/false);  // The rules allow few cases.
  }
  return {};
}

Json examples(const task::Task& task) {
  Json all = Json::array();
  const auto add = [&](const task::Case& of) {
    if (of.unsupported.empty()) all.push_back(argument_types(of, of.attrs, /*passes_left_out=*/false));
  };
  for (const task::Case& listed : task.cases) {
    if (listed.is_hidden && task.is_model()) continue;  // It has the types of a listed one.
    add(listed);
    if (listed.small && task.is_model()) add(*listed.small);
  }
  for (const task::rules::GeneratedCase& drawn : drawn_cases(task)) add(drawn.full);
  if (all.empty()) throw NotSupportedError(fmt::format("{}: {}", task.name, task.cases.front().unsupported));
  return all;
}

Json declared_parameters(const task::Task& task) {
  Json all = Json::array();
  for (const task::Parameter& parameter : task.schema.parameters) {
    Json declared = {{"name", parameter.name}, {"type", parameter.type}, {"dtypes", Json::array()}};
    if (parameter.default_value) declared["default"] = *parameter.default_value;
    const auto input = std::ranges::find(task.inputs, parameter.name, &task::TensorSpec::name);
    if (input != task.inputs.end()) declared["dtypes"] = input->dtypes;
    all.push_back(std::move(declared));
  }
  return all;
}

}  // namespace

std::string trace_symbolically(OpenSuite& suite, const task::Task& task, std::string_view language) try {
  Json outputs = Json::array();
  for (const task::TensorSpec& output : task.outputs) outputs.push_back(output.name);
  const Json request = {{"job", "symbolic"},    {"name", task.name},
                        {"language", language}, {"parameters", declared_parameters(task)},
                        {"outputs", outputs},   {"cases", examples(task)}};
  const WorkerResult result = suite.reference().run(task, request, sandbox::SharedMemory());
  if (const std::string refusal = result.reply.value("refusal", ""); !refusal.empty()) {
    throw NotSupportedError(fmt::format("cannot trace {}: {}", task.name, refusal));
  }
  return std::string(result.outputs->text());
} catch (const Failure& failure) {
  if (failure.outcome != Outcome::kTaskError) throw NotSupportedError(task.name + ": " + failure.what());
  throw InputError(std::string(trim(fmt::format("{}\n{}", failure.what(), failure.details))));
}

}  // namespace cairn::eval
