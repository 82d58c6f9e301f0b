#include "task/case_json.h"

namespace cairn::task {
namespace {

Json wide_to_json(WideInt value) { return {static_cast<std::int64_t>(value >> 64), static_cast<std::uint64_t>(value)}; }

WideInt wide_from_json(const Json& halves) {
  return WideInt{halves[0].get<std::int64_t>()} << 64 | halves[1].get<std::uint64_t>();
}

Json tensor_to_json(const InputTensor& tensor) {
  const auto& [kind, low, high, integer_low, integer_high] = tensor.range;
  return {tensor.type.dtype,         tensor.type.shape,         kind, number_to_json(low), number_to_json(high),
          wide_to_json(integer_low), wide_to_json(integer_high)};
}

InputTensor tensor_from_json(const Json& sent) {
  return {{sent[0], sent[1]},
          {sent[2], number_from_json(sent[3]), number_from_json(sent[4]), wide_from_json(sent[5]),
           wide_from_json(sent[6])}};
}

Json anchor_to_json(const Anchor& anchor) { return {number_to_json(anchor.time_us), anchor.source, anchor.hardware}; }
Anchor anchor_from_json(const Json& sent) { return {number_from_json(sent[0]), sent[1], sent[2]}; }

}  // namespace

// Naming every member stops the build if one is added and not sent.
Json to_json(const Case& of) {
  const auto& [id, note, inputs, attrs, anchors, warnings, unsupported, recipe, working_bytes, is_hidden, seed_offset,
               small] = of;
  const auto& [baseline, t_hw, floor_us, bottleneck, problem] = anchors;
  Json sent_inputs = Json::array();
  for (const auto& [name, kind, tensors] : inputs) {
    Json sent_tensors = Json::array();
    for (const InputTensor& tensor : tensors) sent_tensors.push_back(tensor_to_json(tensor));
    sent_inputs.push_back({name, kind, sent_tensors});
  }
  const Json sent_anchors = {anchor_to_json(baseline), anchor_to_json(t_hw), floor_us, bottleneck, problem};
  return {id,          note,   sent_inputs,   attrs,     sent_anchors, warnings,
          unsupported, recipe, working_bytes, is_hidden, seed_offset,  small ? to_json(*small) : Json()};
}

Case case_from_json(const Json& sent) {
  std::vector<Input> inputs;
  for (const Json& input : sent[2]) {
    inputs.push_back({input[0], input[1]});
    for (const Json& tensor : input[2]) inputs.back().tensors.push_back(tensor_from_json(tensor));
  }
  const Json& anchors = sent[4];
  return {.id = sent[0],
          .note = sent[1],
          .inputs = std::move(inputs),
          .attrs = sent[3],
          .anchors = {anchor_from_json(anchors[0]), anchor_from_json(anchors[1]), anchors[2], anchors[3], anchors[4]},
          .warnings = sent[5],
          .unsupported = sent[6],
          .recipe = sent[7],
          .working_bytes = sent[8],
          .is_hidden = sent[9],
          .seed_offset = sent[10],
          .small = sent[11].is_null() ? nullptr : std::make_shared<const Case>(case_from_json(sent[11]))};
}

}  // namespace cairn::task
