#include "eval/vet/trial.h"

#include <algorithm>

#include "eval/judging.h"

namespace cairn::eval::vet {

std::uint64_t input_elements(const task::Case& of) {
  std::uint64_t elements = 0;
  for (const task::InputTensor& tensor : of.tensors()) elements += tensor.type.elements();
  return elements;
}

const Tensors& Variants::first_of(std::initializer_list<const char*> names) const {
  return results.at(
      *std::ranges::find_if(names.begin(), names.end() - 1, [&](const char* name) { return results.contains(name); }));
}

Variants Subject::compute(const task::Case& of, const Inputs& inputs, const std::vector<std::string>& variants,
                          Json options) const {
  const bool has_float64 = std::ranges::any_of(
      of.tensors(), [](const task::InputTensor& tensor) { return tensor.type.dtype == DType::kFloat64; });
  options.update({{"job", "compute"},
                  {"arguments", interface.arguments(of, inputs)},
                  {"narrow_golden", !has_float64},
                  {"variants", variants}});
  WorkerResult worker = reference.run(task, options, *inputs.memory);
  Variants computed{.memory = std::move(worker.outputs), .native_error = worker.reply.value("native_error", "")};
  for (const std::string& name : variants) {
    if (worker.reply.contains(name)) computed.results[name] = view_result(worker.reply[name], *computed.memory);
  }
  return computed;
}

verify::Verdict Subject::judge(const task::Case& of, const Inputs& inputs, const Variants& known,
                               const Tensors& answer) const {
  Expected expected{.golden = known.results.at("golden")};
  if (known.results.contains("native")) expected.native = known.results.at("native");
  return eval::judge({task, inputs, interface.arguments(of, inputs), Actual{.outputs = answer}, expected},
                     verify::Standard::kStrict);
}

}  // namespace cairn::eval::vet
