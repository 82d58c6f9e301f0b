#include "eval/guards/inputs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "eval/failure.h"

namespace cairn::eval::guards {
namespace {

struct NamedInput {
  std::string name;
  TensorView view;
};

NamedInput input_at(const Inputs& inputs, std::uint64_t offset) {
  for (const auto& [name, input] : inputs.by_name.items()) {
    for (const Json& member : input.is_array() ? input : Json::array({input})) {
      if (!member.contains("$tensor") || member["$tensor"].at("offset") != offset) continue;
      const TensorView view = view_tensor(member, *inputs.memory);
      if (view.bytes() > 0) return {name, view};
    }
  }
  throw InternalError(fmt::format("no input lies at offset {}", offset));
}

bool is_model_buffer(const Inputs& inputs, const std::string& name) {
  if (!inputs.by_name.contains("$model")) return false;
  const Json plan = Json::parse(inputs.by_name["$model"].get<std::string>());
  // Each weight is its names, and whether it is a parameter.
  return std::ranges::any_of(plan.at("weights"), [&](const Json& weight) {
    return weight.at(1) == false && "self." + weight.at(0).at(0).get<std::string>() == name;
  });
}

}  // namespace

bool may_change(const task::Task& task, const Inputs& inputs, const Expected& expected, std::uint64_t offset) {
  const std::string name = input_at(inputs, offset).name;
  const auto is_declared = [&](const task::Parameter& parameter) {
    return parameter.name == name && parameter.type.find('!') != std::string::npos;
  };
  return std::ranges::any_of(task.schema.parameters, is_declared) ||
         std::ranges::count(expected.changed_inputs, name) > 0 || is_model_buffer(inputs, name);
}

void check_input_kept(const task::Task& task, const Inputs& inputs, const Expected& expected, std::uint64_t offset,
                      std::span<const std::byte> after) {
  const auto [name, before] = input_at(inputs, offset);
  if (after.size() != before.bytes()) throw KernelError("a worker's copy of the input " + name + " has another size");
  if (std::memcmp(before.data, after.data(), after.size()) == 0 || may_change(task, inputs, expected, offset)) return;

  const std::size_t size = element_bytes(before.dtype);
  std::uint64_t changed = 0;
  std::uint64_t first = 0;
  for (std::size_t at = 0; at < after.size(); at += size) {
    if (std::memcmp(before.data + at, after.data() + at, size) != 0 && changed++ == 0) first = at / size;
  }
  throw Failure::refusal("W8", Outcome::kRuleBroken,
                         fmt::format("the call changed {} of the {} elements of its input {}, from element {} on",
                                     changed, before.elements(), name, first),
                         "The task does not work in place. Write to a new tensor, or to a clone of the input.");
}

}  // namespace cairn::eval::guards
