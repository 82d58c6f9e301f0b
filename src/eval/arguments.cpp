#include "eval/arguments.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/rounding.h"
#include "base/text.h"
#include "task/case_attrs.h"
#include "task/inputs.h"

namespace cairn::eval {
namespace {

constexpr std::uint64_t kAlignmentBytes = 4 * kKiB;
constexpr std::size_t kMostWeightsShown = 2;

std::uint64_t padded_bytes(const TensorType& type) { return round_up(type.bytes(), kAlignmentBytes); }

}  // namespace

Inputs draw_inputs(const task::Case& of, std::uint32_t seed) {
  std::uint64_t total_bytes = 0;
  for (const task::InputTensor& tensor : of.tensors()) total_bytes += padded_bytes(tensor.type);
  Inputs inputs{.memory = std::make_unique<sandbox::SharedMemory>(total_bytes)};

  std::vector<std::span<std::byte>> buffers;
  std::uint64_t offset = 0;
  for (const task::Input& input : of.inputs) {
    Json members = Json::array();
    for (const task::InputTensor& tensor : input.tensors) {
      const TensorType& type = tensor.type;
      members.push_back({{"$tensor", {{"dtype", dtype_name(type.dtype)}, {"shape", type.shape}, {"offset", offset}}}});
      buffers.push_back(inputs.memory->bytes().subspan(offset, type.bytes()));
      offset += padded_bytes(type);
    }
    using Kind = task::Input::Kind;
    if (input.kind == Kind::kNull) inputs.by_name[input.name] = nullptr;
    if (input.kind == Kind::kTensor) inputs.by_name[input.name] = members.at(0);
    if (input.kind == Kind::kList) inputs.by_name[input.name] = members;
  }
  task::generate_inputs(of, seed, buffers);
  if (!inputs.memory->seal()) throw InternalError("cannot seal shared memory: " + errno_text());
  return inputs;
}

TensorView view_tensor(const Json& encoded, const sandbox::SharedMemory& memory) try {
  const Json& place = encoded.at("$tensor");
  const auto name = place.at("dtype").get<std::string>();
  const std::optional<DType> dtype = parse_dtype(name);
  if (!dtype) throw NotSupportedError(fmt::format("not supported by Cairn: tensors of {}", name));
  TensorView view{{*dtype, place.at("shape").get<Shape>()}};
  const std::uint64_t bytes = view.bytes();
  if (place.at("offset").is_null() || bytes == 0) return view;

  const auto offset = place.at("offset").get<std::uint64_t>();
  const std::span<const std::byte> all = memory.bytes();
  if (offset > all.size() || bytes > all.size() - offset)
    throw KernelError("a worker's tensor lies outside its memory");
  view.data = all.data() + offset;
  return view;
} catch (const Json::exception& error) {
  throw KernelError(fmt::format("a worker's reply is malformed: {}", error.what()));
} catch (const InputError& error) {
  throw KernelError(error.what());
}

std::vector<ResultTensor> view_result(const Json& encoded, const sandbox::SharedMemory& memory) try {
  std::vector<ResultTensor> tensors;
  for (const Json& output : encoded.get_ref<const Json::array_t&>()) {
    ResultTensor& tensor = tensors.emplace_back(ResultTensor{.place = output.at("place"),
                                                             .aliases_input = output.value("aliases_input", false),
                                                             .subclass = output.value("subclass", ""),
                                                             .device = output.value("device", "")});
    if (output.at("tensor").is_null()) continue;
    tensor.view = view_tensor(output.at("tensor"), memory);
    tensor.is_contiguous = tensor.view->data != nullptr || tensor.view->bytes() == 0;
  }
  return tensors;
} catch (const Json::exception& error) {
  throw KernelError(fmt::format("a worker's reply is malformed: {}", error.what()));
}

std::string describe_inputs(const task::Case& of) {
  std::vector<std::string> parts;
  std::size_t weights = 0;
  for (const task::Input& input : of.inputs) {
    if (input.tensors.empty() || (input.name.starts_with("self.") && ++weights > kMostWeightsShown)) continue;
    const TensorType& first = input.tensors.front().type;
    const std::string more = input.tensors.size() > 1 ? fmt::format(" and {} more", input.tensors.size() - 1) : "";
    parts.push_back(fmt::format("{}: {}{}{}", input.name, dtype_name(first.dtype), format_shape(first.shape), more));
  }
  if (weights > kMostWeightsShown) parts.push_back(fmt::format("{} more weights", weights - kMostWeightsShown));
  for (std::string& attr : task::describe_attrs(of.attrs)) parts.push_back(std::move(attr));
  if (!of.recipe.is_null() && !of.note.empty()) parts.push_back(of.note);
  return join(parts, "; ");
}

}  // namespace cairn::eval
