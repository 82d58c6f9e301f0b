#include "eval/reference.h"

#include <fmt/core.h>

#include "base/text.h"
#include "eval/failure.h"

namespace cairn::eval {

Reference::Reference(const Python& python, const Confinement& confinement, WorkerLimits limits)
    : server_(python, confinement, "reference"), limits_(limits) {}

WorkerResult Reference::run(const task::Task& task, Json request, const sandbox::SharedMemory& inputs) {
  request["golden_file"] = task.golden_file();
  request["function"] = task.schema.function;
  request["input_names"] = Json::array();
  for (const task::TensorSpec& input : task.inputs) request["input_names"].push_back(input.name);

  WorkerResult result = server_.run(request, inputs, limits_);
  const std::string file = task.golden_file();
  if (result.over_memory_limit || (result.reply.is_object() && result.reply.value("out_of_memory", false))) {
    throw Failure(Outcome::kTooLarge, fmt::format("too large for this machine: the reference needs more than {}",
                                                  format_bytes(limits_.memory_bytes)));
  }
  if (result.status.timed_out) {
    throw Failure(Outcome::kTooLarge,
                  fmt::format("too large for this machine: the reference needs more than {} s", limits_.seconds));
  }
  if (result.reply.is_null()) {
    throw Failure(Outcome::kTaskError, fmt::format("{}: its worker {}", file, result.status.describe()), result.log);
  }
  if (result.reply.contains("exception")) {
    throw Failure(Outcome::kTaskError, fmt::format("{}: {}", file, first_line(result.reply.value("exception", ""))),
                  result.reply.value("traceback", ""));
  }
  return result;
}

TaskInterface Reference::describe(const task::Task& task) {
  Json given = Json::array();
  for (const task::Case& one : task.cases) given.push_back(one.attrs);
  const Json reply = run(task, {{"job", "describe"}, {"attributes", given}}, sandbox::SharedMemory()).reply;
  if (reply.at("has_output_hook")) throw Failure(Outcome::kNotSupported, "not supported by Cairn: a task's get_output");

  TaskInterface interface{.has_input_hook = reply.at("has_input_hook")};
  for (std::size_t at = 0; at < task.cases.size(); ++at) {
    interface.attributes[task.cases[at].id] = reply.at("attributes").at(at);
  }
  return interface;
}

Inputs Reference::rewrite_inputs(const task::Task& task, const task::Case& of, const Inputs& drawn) {
  WorkerResult result =
      run(task, {{"job", "rewrite_inputs"}, {"inputs", drawn.by_name}, {"attributes", of.attrs}}, *drawn.memory);
  return {std::move(result.outputs), result.reply.at("inputs")};
}

Expected Reference::compute(const task::Task& task, const Json& arguments, const Inputs& inputs, bool narrow_golden) {
  WorkerResult result =
      run(task, {{"job", "compute"}, {"arguments", arguments}, {"narrow_golden", narrow_golden}}, *inputs.memory);
  Expected expected{.memory = std::move(result.outputs)};
  expected.golden = view_result(result.reply.at("golden"), *expected.memory);
  if (result.reply.contains("native")) expected.native = view_result(result.reply["native"], *expected.memory);
  return expected;
}

}  // namespace cairn::eval
