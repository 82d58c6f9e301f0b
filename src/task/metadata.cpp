#include "task/metadata.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace cairn::task {
namespace {

constexpr const char* kDefaultHardware = "910b2";

const nlohmann::json* member(const nlohmann::json* object, const std::string& key) {
  if (object == nullptr) return nullptr;
  const auto found = object->find(key);
  return found != object->end() && !found->is_null() ? &*found : nullptr;
}

std::string stated(const nlohmann::json& content, const std::string& key) {
  const nlohmann::json* value = member(member(&content, "_metadata"), key);
  return value != nullptr && value->is_string() ? value->get<std::string>() : "";
}

const nlohmann::json* task_entry(const nlohmann::json& content, const fs::path& rel_path) {
  const nlohmann::json* entry = &content;
  for (const fs::path& part : rel_path) entry = member(entry, part.string());
  return entry;
}

nlohmann::json read_json(const fs::path& path) {
  try {
    nlohmann::json content = nlohmann::json::parse(read_text_file(path));
    if (!content.is_object()) throw InputError(fmt::format("{}: expected a JSON object", path.string()));
    return content;
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(fmt::format("{}: {}", path.string(), cause.substr(cause.find("] ") + 2, 300)));
  }
}

/// A misspelt label must not let modelled times pass for published ones.
AnchorSource stated_source(const fs::path& path, const nlohmann::json& content) {
  const std::string label = to_lower(trim(stated(content, "anchor_source")));
  if (member(member(&content, "_metadata"), "anchor_source") == nullptr) return AnchorSource::kPublished;
  for (const AnchorSource source : {AnchorSource::kPublished, AnchorSource::kModelled}) {
    if (label == anchor_source_name(source)) return source;
  }
  throw InputError(fmt::format("{}: _metadata.anchor_source must be \"modelled\" or \"published\"", path.string()));
}

}  // namespace

std::string hardware_label(std::string_view device) {
  constexpr std::array<std::pair<std::string_view, const char*>, 7> kPrefixes = {{{"910_9362", "910b2"},
                                                                                  {"910b2", "910b2"},
                                                                                  {"atlas-a2", "910b2"},
                                                                                  {"910_9361", "910b1"},
                                                                                  {"910b1", "910b1"},
                                                                                  {"310p", "310p"},
                                                                                  {"950pr", "950pr"}}};
  std::string name = to_lower(trim(device));
  if (name.starts_with("ascend")) name.erase(0, std::string_view("ascend").size());
  for (const auto& [prefix, label] : kPrefixes) {
    if (name.starts_with(prefix)) return label;
  }
  return name.empty() ? kDefaultHardware : replace_all(name, "/", "_");
}

Metadata::Metadata(const fs::path& root, std::string_view hardware) : hardware_(hardware_label(hardware)) {
  std::error_code absent;
  fs::path above = root;
  for (; !fs::is_directory(above / "metadata", absent); above = above.parent_path()) {
    if (above == above.parent_path()) return;
  }
  folder_ = above / "metadata";
  if (fs::exists(folder_ / "VERSION", absent)) {
    version_ = trim(split(trim(read_text_file(folder_ / "VERSION", 64 * kKiB)), '\n').front());
  }
  std::vector<std::string> labels = {hardware_};
  if (hardware_ != kDefaultHardware) labels.emplace_back(kDefaultHardware);
  for (const std::string& label : labels) {
    const fs::path path = folder_ / (label + ".json");
    if (!fs::exists(path, absent)) continue;
    File& file = files_.emplace_back(File{path, label, read_json(path)});
    file.source = stated_source(path, file.content);
  }
}

std::string Metadata::statement() const { return files_.empty() ? "" : stated(files_.front().content, "source"); }

Anchor Metadata::find(const Task& task, std::int64_t case_id, const std::string& field) const {
  for (const File& file : files_) {
    const nlohmann::json* cases = task_entry(file.content, task.rel_path);
    // Given a part of a suite whose root is not named tasks, rel_path lacks the folders above that part.
    if (cases == nullptr) cases = task_entry(file.content, task.folder.lexically_relative(folder_.parent_path()));
    const nlohmann::json* value = member(member(cases, std::to_string(case_id)), field);
    std::string hardware = file.hardware;
    if (value != nullptr && value->is_object()) {
      hardware = member(value, hardware_) != nullptr ? hardware_ : kDefaultHardware;
      value = member(value, hardware);
    }
    if (value == nullptr) continue;
    if (!value->is_number()) {
      throw InputError(fmt::format("{}: {}: expected a number as {}, found a JSON {}", file.path.string(),
                                   task.case_name({.id = case_id}), field, value->type_name()));
    }
    if (value->get<double>() > 0) return {value->get<double>(), file.source, hardware};
  }
  return {};
}

Anchors Metadata::anchors(const Task& task, std::int64_t case_id) const {
  Anchors anchors{find(task, case_id, "baseline_perf_us"), find(task, case_id, "t_hw_us")};
  if (anchors.t_hw.source == AnchorSource::kNone) return anchors;
  const double cap_us = baseline_cap_us(anchors.t_hw.time_us);
  constexpr double kRoundingUs = 0.051;  // Files hold t_hw to two decimals.
  if (anchors.baseline.source == AnchorSource::kNone) {
    anchors.baseline = {cap_us, AnchorSource::kCapped, anchors.t_hw.hardware};
  } else if (anchors.baseline.source == AnchorSource::kPublished &&
             std::abs(anchors.baseline.time_us - cap_us) < kRoundingUs) {
    anchors.baseline.source = AnchorSource::kCapped;
  }
  return anchors;
}

}  // namespace cairn::task
