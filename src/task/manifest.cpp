#include "task/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "task/json_lines.h"
#include "tensor/dtype.h"

namespace cairn::task {
namespace {

constexpr std::size_t kMostEntries = 2000;
constexpr std::size_t kMostAxes = 32;
constexpr std::size_t kMostListMembers = 1024;
constexpr double kMostElements = 0x1p40;

std::string shown(const Json& value) { return fmt::format("{:.60}", python_json(value)); }

bool is_whole(const Json& value) {
  if (!value.is_number()) return false;
  const auto number = value.get<double>();
  return number == std::floor(number) && (value.is_number_integer() || std::abs(number) < 0x1p63);
}

/// The number that all of `text` spells.
std::optional<Json> parse_number(const std::string& text) {
  if (Json number = Json::parse(text, nullptr, /*allow_exceptions=*/false); number.is_number()) return number;
  const std::string word = replace_all(replace_all(to_lower(trim(text)), "infinity", "inf"), "+", "");
  if (word == "inf" || word == "-inf" || word == "nan") return Json{{"$float", word}};
  return std::nullopt;
}

class EntryReader {
 public:
  EntryReader(const fs::path& file, std::size_t line, std::string_view reader)
      : place_(fmt::format("{}:{}: ", file.string(), line)), reader_(reader), entry_{.line = line} {}

  ManifestEntry read(Json entry) {
    const bool has_inputs = entry.contains("inputs") && entry["inputs"].is_array();
    if (is_strict()) {
      if (!has_inputs) throw error(R"(a case needs a list named "inputs")");
      check_keys(entry, {"inputs"});
    }
    if (has_inputs) {
      for (Json& input : entry["inputs"]) is_strict() ? check_input(input) : tidy_input(input);
    }
    entry_.text = python_json(entry);
    return entry_;
  }

 private:
  [[nodiscard]] bool is_strict() const { return reader_.empty(); }
  [[nodiscard]] InputError error(const std::string& cause) const { return InputError(place_ + input_ + cause); }

  [[nodiscard]] bool reader_knows(const std::string& word) const {
    const auto has = [&](const std::string& text) { return reader_.find(text) != std::string_view::npos; };
    return has('"' + word + '"') || has('\'' + word + '\'') || (word.starts_with("torch.") && has(" eval("));
  }

  /// What a reader does not know, it gets in the usual spelling.
  void respell(Json& input, const char* key, std::string_view usual) const {
    if (!reader_knows(input[key])) input[key] = usual;
  }

  void tidy_input(Json& input) {
    if (!input.is_object()) return;
    input_ = input.contains("name") ? shown(input["name"]) + ": " : "";
    if (input.contains("type") && input["type"].is_string()) {
      const std::string type = to_lower(trim(input["type"].get<std::string>()));
      if (type == "tensor" || type == "tensor_list" || type == "attr") respell(input, "type", type);
    }
    const bool has_shape = input.contains("shape") || input.contains("shapes");
    if (has_shape && input.contains("dtype") && input["dtype"].is_string() && input.value("type", Json()) != "attr") {
      if (const auto dtype = parse_dtype(input["dtype"].get<std::string>()))
        respell(input, "dtype", dtype_name(*dtype));
    }
    if (input.contains("shape")) tidy_shape(input["shape"]);
    if (input.contains("shapes") && input["shapes"].is_array()) {
      if (input["shapes"].size() > kMostListMembers) {
        throw error(fmt::format("a list may have at most {} tensors", kMostListMembers));
      }
      for (Json& shape : input["shapes"]) tidy_shape(shape);
    }
  }

  void tidy_shape(Json& shape) const {
    if (!shape.is_array() || !std::ranges::all_of(shape, &Json::is_number)) return;
    if (shape.size() > kMostAxes) throw error(fmt::format("a shape may have at most {} axes", kMostAxes));
    double elements = 1;
    for (const Json& size : shape) elements *= std::max(1.0, size.get<double>());
    if (elements > kMostElements) {
      throw error(fmt::format("the shape {} has {:.3g} elements; the limit is 2^40", shown(shape), elements));
    }
    for (Json& size : shape) size = is_whole(size) ? Json(size.get<std::int64_t>()) : size;
  }

  void check_keys(const Json& object, const std::vector<std::string>& known) {
    for (const auto& [key, value] : object.items()) {
      if (std::ranges::count(known, key) > 0) continue;
      const std::optional<std::string> meant = closest_name(key, known);
      if (meant && !object.contains(*meant)) {
        throw error(fmt::format("unknown key {}. Did you mean \"{}\"?", shown(key), *meant));
      }
      static const std::set<std::string> kRemarks = {"note", "comment", "description", "id", "case_id", "name"};
      if (!kRemarks.contains(key)) entry_.warnings.push_back(place_ + input_ + shown(key) + " has no effect");
    }
  }

  Json& required(Json& input, const char* key) const {
    if (!input.contains(key)) throw error(fmt::format("it has no \"{}\"", key));
    return input[key];
  }

  void check_input(Json& input) {
    input_ = "";
    if (!input.is_object()) throw error("an input must be an object, not " + shown(input));
    tidy_input(input);
    check_keys(input, {"name", "type", "required", "dtype", "shape", "shapes", "range", "dim", "value"});
    if (!input.value("name", Json()).is_string()) throw error(R"(an input needs a "name")");
    if (!names_.insert(input["name"].get<std::string>()).second) throw error("two inputs have this name");
    const Json type = required(input, "type");
    if (type == "attr") return check_attr(input);
    if (type != "tensor" && type != "tensor_list") {
      throw error(fmt::format("unknown type {}. Choose from: tensor, tensor_list, attr.", shown(type)));
    }

    if (input.contains("value")) throw error(R"(a tensor has no "value"; give a "range")");
    const Json shapes = required(input, type == "tensor" ? "shape" : "shapes");
    if (shapes.is_null()) return;
    for (const Json& shape : type == "tensor" || !shapes.is_array() ? Json::array({shapes}) : shapes) {
      const auto is_size = [](const Json& size) { return size.is_number_integer() && size.get<double>() >= 0; };
      if (!shape.is_array() || !std::ranges::all_of(shape, is_size)) {
        throw error("a shape is a list of whole numbers, none negative, not " + shown(shape));
      }
    }
    const Json name = required(input, "dtype");
    const std::optional<DType> dtype = name.is_string() ? parse_dtype(name.get<std::string>()) : std::nullopt;
    if (!dtype) throw error("unknown dtype " + shown(name));
    if (!input.value("range", Json()).is_null()) check_range(input["range"], *dtype);
  }

  void check_range(Json& range, DType dtype) const {
    if (!range.is_array() || range.size() != 2 || !std::ranges::all_of(range, &Json::is_number)) {
      throw error("a range is [low, high], with finite numbers, not " + shown(range));
    }
    if (range[0].get<double>() > range[1].get<double>()) throw error("the range " + shown(range) + " runs backwards");
    if (is_floating(dtype)) return;
    const int bits = dtype == DType::kBool ? 1 : 8 * static_cast<int>(element_bytes(dtype));
    const bool is_signed = dtype_name(dtype).starts_with("int");
    const long double end = std::ldexp(1.0L, std::min(is_signed ? bits - 1 : bits, 63));
    for (Json& bound : range) {
      if (!is_whole(bound) || bound.get<long double>() >= end || bound.get<long double>() < (is_signed ? -end : 0)) {
        throw error(fmt::format("the bound {} is no value of {}", shown(bound), dtype_name(dtype)));
      }
      bound = bound.get<std::int64_t>();
    }
  }

  /// A spreadsheet or another language may have changed 2 to 2.0, 1.0 to 1, or either to text.
  void check_attr(Json& input) const {
    Json value = required(input, "value");
    const Json declared = input.value("dtype", Json());
    if (!declared.is_string() || value.is_null()) return;
    const std::string type = to_lower(trim(declared.get<std::string>()));
    input["dtype"] = type;
    const std::optional<DType> dtype = parse_dtype(type);
    if (!dtype) {
      if (value.is_string() && (type == "list" || type == "tuple")) throw error(shown(value) + " is text, not a list");
      return;
    }
    if (value.is_string()) {
      const std::string word = to_lower(trim(value.get<std::string>()));
      const bool is_truth = dtype == DType::kBool && (word == "true" || word == "false");
      const std::optional<Json> parsed = is_truth ? Json(word == "true") : parse_number(word);
      if (!parsed) throw error(fmt::format("{} is no {}", shown(value), type));
      value = *parsed;
    }
    if (value.is_number() && is_floating(*dtype)) {
      value = value.get<double>();
    } else if (value.is_number()) {
      const bool fits = dtype == DType::kBool ? value == 0 || value == 1 : is_whole(value);
      if (!fits) throw error(fmt::format("{} is no {}", shown(value), type));
      if (dtype == DType::kBool) value = value == 1;
      if (value.is_number_float()) value = value.get<std::int64_t>();
    }
    input["value"] = value;
  }

  std::string place_;
  std::string input_;  ///< The one being read, as the start of a message.
  std::string_view reader_;
  std::set<std::string> names_;
  ManifestEntry entry_;
};

}  // namespace

Manifest parse_manifest(const fs::path& file, std::string_view text, std::string_view reader) {
  JsonLines lines = parse_json_lines(file, text);
  if (lines.entries.empty()) throw InputError(file.string() + ":1: the manifest has no case");
  if (lines.entries.size() > kMostEntries) {
    throw InputError(fmt::format("{}:{}: a manifest may have at most {} cases", file.string(),
                                 lines.entries[kMostEntries].line, kMostEntries));
  }
  Manifest manifest{.is_array = lines.is_array};
  for (auto& [line, value] : lines.entries) {
    manifest.entries.push_back(EntryReader(file, line, reader).read(std::move(value)));
  }
  return manifest;
}

}  // namespace cairn::task
