#include "eval/reference.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/digest.h"
#include "base/installation.h"
#include "base/text.h"
#include "eval/failure.h"

namespace cairn::eval {
namespace {

/// A result is kept if computing it took longer than a slow disk takes to give it back.
constexpr double kLeastCachedSeconds = 0.25;
constexpr double kDiskBytesPerSecond = 500e6;

/// Of the files below `folder` that a reference could read, which is all but those about its cases.
std::string digest_folder(const fs::path& folder) {
  std::vector<std::string> pieces;
  std::error_code ignored;
  for (const auto& entry : fs::recursive_directory_iterator(folder, ignored)) {
    const fs::path& path = entry.path();
    const bool is_unread = path.stem() == "cases" || path.filename() == "rules.yaml" || path.extension() == ".pyc";
    if (!is_unread && entry.is_regular_file(ignored))
      pieces.push_back(path.lexically_relative(folder).string() + digest_file(path));
  }
  std::ranges::sort(pieces);
  return digest_pieces(pieces);
}

Expected view_expected(const Json& reply, std::unique_ptr<sandbox::SharedMemory> memory) {
  Expected expected{.memory = std::move(memory)};
  expected.golden = view_result(reply.at("golden"), *expected.memory);
  if (reply.contains("native")) expected.native = view_result(reply["native"], *expected.memory);
  expected.changed_inputs = reply.value("changed_inputs", std::vector<std::string>());
  return expected;
}

}  // namespace

Json TaskInterface::attributes_of(const task::Case& of) const { return attributes.at(dump_json(of.attrs)); }

Json TaskInterface::arguments(const task::Case& of, const Inputs& inputs) const {
  Json all = attributes_of(of);
  all.update(inputs.by_name);
  return all;
}

Reference::Reference(const Python& python, const Confinement& confinement, WorkerLimits limits)
    : server_(python, confinement, "reference"), limits_(limits) {}

WorkerResult Reference::run(const task::Task& task, Json request, const sandbox::SharedMemory& inputs) {
  request["golden_file"] = task.golden_file();
  request["is_model"] = task.is_model();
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
  if (!result.excess.empty()) {
    throw Failure(Outcome::kTaskError, fmt::format("{}: its worker {}", file, result.excess), result.log);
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
  for (const task::Case& one : task.cases) {
    given.push_back(one.attrs);
    if (one.small) given.push_back(one.small->attrs);
  }
  const Json reply = run(task, {{"job", "describe"}, {"attributes", given}}, sandbox::SharedMemory()).reply;
  if (reply.at("has_output_hook")) throw Failure(Outcome::kNotSupported, "not supported by Cairn: a task's get_output");

  if (cache_.is_enabled()) {
    const std::string code = task.is_model() ? task.digest : digest_folder(task.folder);
    const std::string harness = fmt::format("{} {}", version(), digest_folder(installation_root() / "worker"));
    const std::lock_guard lock(mutex_);
    identities_[task.golden_file()] = digest_pieces({code, harness, reply.at("torch_version")});
  }

  TaskInterface interface{.has_input_hook = reply.at("has_input_hook"), .can_split = reply.at("can_split")};
  for (std::size_t at = 0; at < given.size(); ++at)
    interface.attributes[dump_json(given[at])] = reply.at("attributes").at(at);
  return interface;
}

Inputs Reference::make_inputs(const task::Task& task, const TaskInterface& interface, const task::Case& of,
                              std::uint32_t seed) {
  const auto inputs_from = [&](const Json& request, const sandbox::SharedMemory& given) {
    WorkerResult result = run(task, request, given);
    return Inputs{std::move(result.outputs), result.reply.at("inputs")};
  };
  if (!of.recipe.is_null()) {
    return inputs_from({{"job", "make_inputs"}, {"recipe", of.recipe}, {"seed", seed}}, sandbox::SharedMemory());
  }
  Inputs drawn = draw_inputs(of, seed);
  if (!interface.has_input_hook) return drawn;
  return inputs_from({{"job", "rewrite_inputs"}, {"inputs", drawn.by_name}, {"attributes", of.attrs}}, *drawn.memory);
}

std::string Reference::identity_of(const task::Task& task) {
  const std::lock_guard lock(mutex_);
  return identities_[task.golden_file()];
}

Expected Reference::compute(const task::Task& task, const Json& arguments, const Inputs& inputs,
                            const Computation& how) {
  const Json request = {{"job", "compute"},
                        {"arguments", arguments},
                        {"narrow_golden", how.narrow_golden},
                        {"variants", {"golden", "native"}}};
  const std::string identity = how.may_cache ? identity_of(task) : "";
  const std::string key =
      identity.empty() ? "" : digest_pieces({identity, dump_json(request), digest(inputs.memory->text())});
  if (std::optional<CachedResult> cached = key.empty() ? std::nullopt : cache_.find(key)) {
    return view_expected(cached->reply, std::move(cached->memory));
  }

  const sandbox::Clock::time_point started = sandbox::Clock::now();
  WorkerResult result = run(task, request, *inputs.memory);
  const std::string_view bytes = result.outputs->text();
  const bool was_slow = sandbox::seconds_since(started) > kLeastCachedSeconds + bytes.size() / kDiskBytesPerSecond;
  if (!key.empty() && was_slow) cache_.store(key, result.reply, bytes);
  return view_expected(result.reply, std::move(result.outputs));
}

}  // namespace cairn::eval
