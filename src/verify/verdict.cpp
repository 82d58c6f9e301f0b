#include "verify/verdict.h"

#include <fmt/format.h>

#include <algorithm>

namespace cairn::verify {
namespace {

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json to_json(const Rulings& rulings) {
  Json json = Json::object();
  for (const auto& [standard, ruling] : rulings) {
    json[std::string(standard_name(standard))] = {{"passed", ruling.passed()},
                                                  {"failure_type", text_or_null(failure_type_name(ruling.failure))},
                                                  {"message", ruling.message}};
  }
  return json;
}

Json to_json(const Diagnosis& diagnosis) {
  Json json = {{"wrong_count", diagnosis.wrong_count},
               {"total_count", diagnosis.total_count},
               {"worst", Json::array()},
               {"patterns", Json::array()}};
  for (const WrongElement& element : diagnosis.worst) {
    json["worst"].push_back({{"index", element.coordinates},
                             {"actual", element.actual},
                             {"expected", element.expected},
                             {"ulps", number_to_json(element.ulps)},
                             {"region", element.region}});
  }
  for (const Pattern& pattern : diagnosis.patterns) {
    json["patterns"].push_back({{"kind", pattern.kind}, {"text", pattern.text}});
  }
  return json;
}

void add_region(Json& json, const std::string& prefix, const RegionCounts& region) {
  json[prefix + "_error_count"] = region.errors;
  json[prefix + "_cpu_error_count"] = region.native_errors;
  json[prefix + "_total_count"] = region.total;
  json[prefix + "_passed"] = region.passed;
}

/// The fields that an output and the whole case share.
void add_statistics(Json& json, const Statistics& statistics) {
  json["mere"] = number_to_json(statistics.mere);
  json["mare"] = number_to_json(statistics.mare);
  json["max_diff"] = number_to_json(statistics.max_diff);
  json["mean_diff"] = number_to_json(statistics.mean_diff);
  json["mismatch_count"] = statistics.mismatch_count;
  json["total_count"] = statistics.total_count;
  add_region(json, "small_value", statistics.small);
  add_region(json, "cancel", statistics.cancellation);
}

Json to_json(const OutputVerdict& output, std::size_t index, Standard standard) {
  // The official report marks a missing output as failed, even though it passes the case.
  const bool missing = !output.dtype && output.rulings.at(standard).passed();
  const Ruling& ruling = output.rulings.at(missing ? Standard::kStrict : standard);
  const bool integer = output.dtype && is_integer(*output.dtype);
  Json json = {
      {"index", index},
      {"name", output.name},
      {"dtype", output.dtype ? dtype_name(*output.dtype) : "none"},
      {"dtype_category", integer ? "int" : (output.dtype ? "float" : "none")},
      {"passed", ruling.passed()},
      {"error_msg", ruling.message},
      {"threshold", number_to_json(output.threshold)},
      {"max_abs_diff", integer ? static_cast<std::uint64_t>(std::min(output.statistics.max_diff, 0x1p63)) : 0}};
  add_statistics(json, output.statistics);
  add_region(json, "normal", output.statistics.normal);
  json["compared"] = output.compared;
  json["standards"] = to_json(output.rulings);
  json["diagnosis"] = output.diagnosis ? to_json(*output.diagnosis) : Json();
  return json;
}

/// That of the first failed output, else of the first compared one.
double threshold_of_case(const Verdict& verdict) {
  const auto failed = [&](const OutputVerdict& output) {
    return output.compared && !output.rulings.at(verdict.standard).passed();
  };
  auto output = std::ranges::find_if(verdict.outputs, failed);
  if (output == verdict.outputs.end()) output = std::ranges::find_if(verdict.outputs, &OutputVerdict::compared);
  return output != verdict.outputs.end() ? output->threshold : 0;
}

std::string explain(const Diagnosis& diagnosis) {
  if (diagnosis.worst.empty()) return "";
  std::string text;
  for (const Pattern& pattern : diagnosis.patterns) text += fmt::format("  pattern: {}\n", pattern.text);
  text += fmt::format("  {} of {} elements stand out; the worst:\n", diagnosis.wrong_count, diagnosis.total_count);
  std::size_t width = 5;
  for (const WrongElement& element : diagnosis.worst) width = std::max(width, format_shape(element.coordinates).size());
  const auto add_row = [&](const std::string& index, const std::string& actual, const std::string& expected,
                           const std::string& ulps, const std::string& region) {
    text += fmt::format("    {:<{}}  {:>14}  {:>14}  {:>9}  {}\n", index, width, actual, expected, ulps, region);
  };
  add_row("index", "actual", "expected", "ULPs", "region");
  for (const WrongElement& element : diagnosis.worst) {
    add_row(format_shape(element.coordinates), element.actual, element.expected, fmt::format("{:.4g}", element.ulps),
            element.region);
  }
  return text;
}

}  // namespace

std::string_view failure_type_name(FailureType type) {
  if (type == FailureType::kNone) return "";
  return type == FailureType::kCompileRuntimeError ? "compile_runtime_error" : "precision_mismatch";
}

std::string label_of_output(const std::string& name, std::size_t index) {
  return name.empty() ? fmt::format("output {}", index) : name;
}

std::string explain(const Verdict& verdict) {
  constexpr int kMostOutputsShown = 4;
  if (verdict.passed()) return "";
  std::string text;
  int failed = 0;
  for (std::size_t index = 0; index < verdict.outputs.size(); ++index) {
    const OutputVerdict& output = verdict.outputs[index];
    const Ruling& ruling = output.rulings.at(verdict.standard);
    if (ruling.passed() || ++failed > kMostOutputsShown) continue;
    text += fmt::format("{}: {}\n", label_of_output(output.name, index), ruling.message);
    if (output.diagnosis) text += explain(*output.diagnosis);
  }
  if (failed > kMostOutputsShown) text += fmt::format("Further outputs that fail: {}\n", failed - kMostOutputsShown);
  return failed > 0 ? text : verdict.ruling().message + "\n";
}

Json to_json(const Verdict& verdict) {
  const Statistics& statistics = verdict.statistics;
  Json outputs = Json::array();
  for (const OutputVerdict& output : verdict.outputs)
    outputs.push_back(to_json(output, outputs.size(), verdict.standard));

  Json metadata = {{"checker_name", "relative_error"}};
  add_statistics(metadata, statistics);
  metadata["mismatch_ratio"] =
      static_cast<double>(statistics.mismatch_count) / std::max<std::uint64_t>(statistics.total_count, 1);
  metadata["failure_type"] = text_or_null(failure_type_name(verdict.ruling().failure));
  metadata["trial"] = 1;
  return {{"passed", verdict.passed()},
          {"error_msg", text_or_null(verdict.ruling().message)},
          {"threshold", number_to_json(threshold_of_case(verdict))},
          {"output_results", outputs},
          {"metadata", metadata},
          {"standard", standard_name(verdict.standard)},
          {"standards", to_json(verdict.rulings)},
          {"diagnosis", explain(verdict)}};
}

}  // namespace cairn::verify
