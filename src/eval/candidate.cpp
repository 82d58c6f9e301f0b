#include "eval/candidate.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "eval/failure.h"
#include "eval/guards/emulated_call.h"
#include "eval/guards/outputs.h"
#include "eval/guards/signed_record.h"
#include "toolchain/diagnostics.h"

namespace cairn::eval {
namespace {

std::string text_of(const Json& reply, const char* key) {
  return reply.contains(key) && reply[key].is_string() ? reply[key].get<std::string>() : "";
}

/// What the device reported explains a failure better than the exception or crash that followed.
void check_events(const WorkerResult& worker) {
  for (const emu::Event& event : worker.events) {
    if (const auto* fatal = std::get_if<emu::FatalEvent>(&event)) throw Failure(Outcome::kCairnFailed, fatal->message);
    if (const auto* lacking = std::get_if<emu::UnsupportedEvent>(&event)) {
      throw Failure(Outcome::kNotSupported, "not supported by Cairn: " + lacking->name, format_unsupported(*lacking));
    }
    if (const auto* finding = std::get_if<emu::Finding>(&event);
        finding && finding->severity == emu::Severity::kError) {
      const std::string text = format_finding(*finding);
      Failure fault(Outcome::kDeviceFault, std::string(first_line(text)), text);
      if (finding->kind == "host-access" || finding->kind == "host-call") fault.guard = "W11";
      throw fault;
    }
    if (const auto* launch = std::get_if<emu::LaunchEvent>(&event); launch && !launch->checked) {
      throw Failure::refusal("W6", Outcome::kRuleBroken,
                             launch->kernel + " ran unchecked and untimed: the submission set $CAIRN_BARE");
    }
  }
  if (worker.too_many_events)
    throw Failure(Outcome::kNotSupported, "not supported by Cairn: so many launches in a case");
}

}  // namespace

Failure failure_of_exception(const std::string& exception, const std::string& traceback, const std::string& log,
                             bool is_out_of_memory) {
  // A submission may run the compiler itself, and then has its messages in the log or in the exception.
  const std::string messages = log + "\n" + exception;
  if (const auto fault = toolchain::find_machine_fault(messages))
    return Failure(Outcome::kCairnFailed, *fault, traceback);
  std::vector<toolchain::CompileError> errors = toolchain::find_errors(messages);
  const bool failed_to_compile = !errors.empty();
  if (!failed_to_compile) errors.push_back({.message = std::string(first_line(exception))});
  if (const auto lacking = toolchain::find_unsupported(errors)) {
    return Failure(Outcome::kNotSupported, "not supported by Cairn: " + *lacking, traceback);
  }
  if (failed_to_compile) return Failure(Outcome::kBuildFailed, errors.front().format(), last_lines(log, 20));
  // The device has refused the call already. This only names the guard.
  if (exception.find("must compute with its own kernels") != std::string::npos) {
    return Failure::refusal("W10", Outcome::kException, errors.front().message, traceback);
  }
  return Failure(is_out_of_memory ? Outcome::kOutOfMemory : Outcome::kException, errors.front().message, traceback);
}

std::string Exports::function_for(const task::Task& task) const {
  if (std::ranges::count(functions, task.schema.function) > 0) return task.schema.function;
  const auto simplify = [](std::string_view name) { return replace_all(to_lower(name), "_", ""); };
  for (const std::string& function : functions) {
    if (simplify(function) == simplify(task.name) || simplify(function) == simplify(task.schema.function))
      return function;
  }
  return "";
}

Candidate::Candidate(const Python& python, const Confinement& confinement, fs::path package, fs::path shown,
                     WorkerLimits limits)
    : server_(python, confinement, "candidate"),
      package_(std::move(package)),
      shown_(std::move(shown)),
      limits_(limits) {}

std::string Candidate::as_users_text(std::string_view text) const {
  return replace_all(toolchain::strip_colours(text), (package_ / "").native(), (shown_ / "").native());
}

/// The compiler records a submission's files relative to its folder.
std::string Candidate::as_users_file(const std::string& file) const {
  if (file.empty() || file.starts_with('/')) return as_users_text(file);
  return (shown_ / file).lexically_normal();
}

WorkerResult Candidate::as_users_result(WorkerResult worker) const {
  worker.log = as_users_text(worker.log);
  const auto relocate = [&](auto& event) {
    if constexpr (requires { event.file; }) event.file = as_users_file(event.file);
    if constexpr (requires { event.notes; }) {
      for (emu::Note& note : event.notes) note.file = as_users_file(note.file);
    }
  };
  for (emu::Event& event : worker.events) std::visit(relocate, event);
  each_place(worker.profile, relocate);
  return worker;
}

void Candidate::check_ending(const WorkerResult& worker) const {
  check_events(worker);
  if (worker.status.timed_out) {
    throw Failure(Outcome::kTimeout, fmt::format("still running after {} s (--timeout)", limits_.seconds));
  }
  if (worker.over_memory_limit) {
    throw Failure(Outcome::kOutOfMemory, fmt::format("the worker ran out of memory; its limit is {} (--memory)",
                                                     format_bytes(limits_.memory_bytes)));
  }
  if (!worker.excess.empty())
    throw Failure(Outcome::kOverLimit, "the worker " + worker.excess, last_lines(worker.log, 5));
  if (worker.took_server_down)
    throw Failure(Outcome::kCrash, "the worker killed or stalled the process that started it");
  if (worker.reply.is_object() && !worker.reply.contains("exception")) return;

  if (const auto refused = emu::events_of<emu::OutOfMemoryEvent>(worker.events); !refused.empty()) {
    const std::string bytes = format_bytes(refused.back().bytes);
    if (refused.back().limit == emu::MemoryLimit::kHost) {
      throw Failure(Outcome::kTooLarge, "too large for this machine: no room for a device allocation of " + bytes);
    }
    throw Failure(Outcome::kOutOfMemory, "the chip's memory has no room for an allocation of " + bytes);
  }
  if (worker.reply.is_null()) {
    throw Failure(Outcome::kCrash, fmt::format("the worker {} before it gave a result", worker.status.describe()),
                  last_lines(worker.log, 20));
  }
  throw failure_of_exception(as_users_text(text_of(worker.reply, "exception")),
                             as_users_text(text_of(worker.reply, "traceback")), worker.log,
                             worker.reply.contains("out_of_memory") && worker.reply["out_of_memory"] == true);
}

Exports Candidate::describe(const std::string& entry) {
  const WorkerResult worker = as_users_result(server_.prepare({{"job", "describe"}, {"entry", entry}}, 0, limits_));
  check_ending(worker);
  Exports exports{.torch_version = text_of(worker.reply, "torch_version")};
  for (const Json& name : worker.reply.value("functions", Json::array())) {
    if (name.is_string()) exports.functions.push_back(name);
  }
  return exports;
}

Actual Candidate::call(const task::Task& task, const std::string& function, const Json& arguments, const Inputs& inputs,
                       Profiling profiling, CaseResult& result) {
  const Json request = {{"job", "call"},
                        {"is_model", task.is_model()},
                        {"function", function},
                        {"schema_function", task.schema.function},
                        {"arguments", arguments}};
  WorkerResult worker = as_users_result(server_.run(request, *inputs.memory, limits_, profiling != Profiling::kNone));
  if (!result.is_hidden) server_.rehearse(function, request, inputs.memory->bytes().size(), limits_, worker);
  result.log = worker.log;
  result.launches = emu::events_of<emu::LaunchEvent>(worker.events);
  result.findings = emu::events_of<emu::Finding>(worker.events);
  result.timelines = timelines_of(worker.profile);
  if (profiling == Profiling::kWhole) result.profile = std::make_shared<emu::profile::Profile>(worker.profile);
  check_ending(worker);

  Actual actual{.outputs = view_result(worker.reply.value("outputs", Json()), *worker.outputs)};
  actual.record = guards::verify_record(worker, actual.outputs);
  actual.memory = std::move(worker.outputs);
  if (const Json threads = worker.reply.value("threads", Json()); threads.is_number_unsigned())
    actual.running_threads = threads;
  guards::check_plain_tensors(actual.outputs, "npu");
  guards::check_host_contact(actual.record);
  return actual;
}

}  // namespace cairn::eval
