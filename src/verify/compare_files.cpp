#include "verify/compare_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/error.h"
#include "base/text.h"
#include "tensor/tensor_file.h"
#include "verify/judge.h"

namespace cairn::verify {
namespace {

constexpr int kFormatVersion = 1;
constexpr std::array<const char*, 3> kRoles = {"actual", "golden", "native"};

std::optional<DType> dtype_flag(std::string_view flag, const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (const auto dtype = parse_dtype(text)) return dtype;
  std::vector<std::string> names;
  for (int code = 0; code <= static_cast<int>(DType::kFloat8E5M2); ++code)
    names.emplace_back(dtype_name(static_cast<DType>(code)));
  throw InputError(fmt::format("{}: unknown dtype '{}'. {}", flag, text, suggest_name(text, names)));
}

std::optional<Shape> shape_flag(const std::string& text) {
  if (text.empty()) return std::nullopt;
  std::string_view sizes = trim(text);
  if ((sizes.starts_with('[') && sizes.ends_with(']')) || (sizes.starts_with('(') && sizes.ends_with(')'))) {
    sizes = trim(sizes.substr(1, sizes.size() - 2));
    if (sizes.empty()) return Shape{};
  }
  if (sizes.ends_with(',')) sizes.remove_suffix(1);
  Shape shape;
  for (const std::string& piece : split(replace_all(sizes, "x", ","), ',')) {
    const std::string_view digits = trim(piece);
    std::int64_t size = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
    if (error != std::errc() || end != digits.data() + digits.size() || size < 0) {
      throw InputError(fmt::format("--shape: '{}' is not a list of sizes such as 32,1024", text));
    }
    shape.push_back(size);
  }
  return shape;
}

[[noreturn]] void refuse_content(const fs::path& path, const NamedTensors& tensors, std::string_view wanted) {
  constexpr std::size_t kMostNamesShown = 8;
  std::vector<std::string> names;
  for (const auto& [name, view] : tensors) {
    if (names.size() < kMostNamesShown) names.push_back(fmt::format("'{:.80}'", name));
  }
  throw InputError(fmt::format("{}: no tensor is named '{}'; it holds {}{}", path.string(), wanted,
                               names.empty() ? "none" : join(names, ", "),
                               tensors.size() > names.size() ? " and more" : ""));
}

std::optional<TensorView> find_tensor(const NamedTensors& tensors, const std::string& name) {
  const auto found = tensors.find(name);
  return found != tensors.end() ? std::optional(found->second) : std::nullopt;
}

Output output_of_bundle(const fs::path& path, const NamedTensors& tensors) {
  if (tensors.contains(""))
    throw InputError(fmt::format("{}: this is one tensor; name a golden file too", path.string()));
  for (const char* role : {"actual", "golden"}) {
    if (!tensors.contains(role)) refuse_content(path, tensors, role);
  }
  return {.actual = tensors.at("actual"), .golden = tensors.at("golden"), .native = find_tensor(tensors, "native")};
}

/// Files that all hold the same names are several outputs. Otherwise each gives the tensor named for its role,
/// or its only one.
std::vector<Output> outputs_of_files(const std::vector<fs::path>& paths, const std::vector<TensorFile>& files) {
  std::vector<Output> outputs;
  const NamedTensors& goldens = files[1].tensors();
  if (goldens.size() > 1 && !goldens.contains("golden")) {
    for (const auto& [name, golden] : goldens) {
      if (!files[0].tensors().contains(name)) refuse_content(paths[0], files[0].tensors(), name);
      outputs.push_back({.name = name, .actual = files[0].tensors().at(name), .golden = golden});
      if (files.size() > 2) outputs.back().native = find_tensor(files[2].tensors(), name);
    }
    const auto has_native = [](const Output& output) { return output.native.has_value(); };
    if (files.size() > 2 && std::ranges::none_of(outputs, has_native)) {
      refuse_content(paths[2], files[2].tensors(), outputs.front().name);
    }
    return outputs;
  }

  std::array<std::optional<TensorView>, kRoles.size()> views;
  std::optional<Shape> stored_shape;
  for (std::size_t role = 0; role < files.size(); ++role) {
    const NamedTensors& tensors = files[role].tensors();
    views[role] = tensors.size() == 1 ? tensors.begin()->second : find_tensor(tensors, kRoles[role]);
    if (!views[role]) refuse_content(paths[role], tensors, kRoles[role]);
    if (!files[role].is_raw() && !stored_shape) stored_shape = views[role]->shape;
  }
  for (std::size_t role = 0; role < files.size() && stored_shape; ++role) {
    // A raw file that was given no shape borrows one.
    const Shape flat{static_cast<std::int64_t>(element_count(*stored_shape))};
    if (files[role].is_raw() && views[role]->shape == flat) views[role]->shape = *stored_shape;
  }
  return {{.actual = views[0], .golden = views[1], .native = views[2]}};
}

}  // namespace

Verdict compare_files(const CompareRequest& request) {
  const Standard standard = parse_standard(request.standard);
  if (request.files.empty() || request.files.size() > kRoles.size()) {
    throw InputError("name the files ACTUAL GOLDEN [NATIVE], or one safetensors file that holds them");
  }
  if (request.threshold && !(*request.threshold >= 0 && std::isfinite(*request.threshold))) {
    throw InputError(fmt::format("--threshold: {} is not a finite number of 0 or more", *request.threshold));
  }
  const RawLayout raw{dtype_flag("--dtype", request.dtype), shape_flag(request.shape)};
  RawLayout raw_golden = raw;
  if (const auto dtype = dtype_flag("--golden-dtype", request.golden_dtype)) raw_golden.dtype = dtype;
  std::vector<TensorFile> files;
  files.reserve(request.files.size());
  for (const fs::path& path : request.files) files.emplace_back(path, files.size() == 1 ? raw_golden : raw);

  Case shown{.non_compute = request.non_compute, .blocks = request.blocks};
  shown.outputs = files.size() == 1 ? std::vector{output_of_bundle(request.files[0], files[0].tensors())}
                                    : outputs_of_files(request.files, files);
  if (const auto dtype = dtype_flag("--input-dtype", request.input_dtype)) shown.input_dtypes = {*dtype};
  for (Output& output : shown.outputs) {
    if (output.name.empty()) output.name = "actual";
    if (request.threshold) shown.thresholds[output.actual->dtype] = *request.threshold;
    if (output.native && output.native->shape != output.golden->shape) {
      throw InputError(fmt::format("{}: the native has the shape {}, but the golden has {}",
                                   request.files.back().string(), format_shape(output.native->shape),
                                   format_shape(output.golden->shape)));
    }
  }
  return judge_case(shown, standard);
}

std::string comparison_text(const Verdict& verdict) {
  std::vector<std::string> others;
  for (const auto& [standard, ruling] : verdict.rulings) {
    if (standard == verdict.standard) continue;
    others.push_back(fmt::format("{} {}", standard_name(standard), ruling.passed() ? "passes" : "fails"));
  }
  // Integers, bits, NaNs and shapes fail with no relative error taken, and zeros would read as a perfect match.
  const Statistics& statistics = verdict.statistics;
  const bool has_figures = verdict.passed() || statistics.mare != 0;
  const std::string figures =
      has_figures ? fmt::format(": MERE {:.3g}, MARE {:.3g}", statistics.mere, statistics.mare) : "";
  return fmt::format("{} under {} ({}){}\n{}", verdict.passed() ? "PASS" : "FAIL", standard_name(verdict.standard),
                     join(others, ", "), figures, explain(verdict));
}

Json comparison_json(const Verdict& verdict) {
  Json json = {{"format_version", kFormatVersion},
               {"passed", verdict.passed()},
               {"mere", number_to_json(verdict.statistics.mere)},
               {"mare", number_to_json(verdict.statistics.mare)}};
  json.update(to_json(verdict));
  return json;
}

}  // namespace cairn::verify
