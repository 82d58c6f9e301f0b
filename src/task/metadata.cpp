#include "task/metadata.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace cairn::task {
namespace {

constexpr const char* kDefaultHardware = "910b2";
constexpr const char* kDigestKey = "_digest";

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

void drop_absent_tasks(nlohmann::json& entries, const fs::path& folder) {
  std::error_code absent;
  if (fs::exists(folder / "proto.yaml", absent) && !entries.contains(".")) return;
  for (auto entry = entries.begin(); entry != entries.end();) {
    const bool is_there = entry->is_object() && fs::is_directory(folder / entry.key(), absent);
    if (is_there) drop_absent_tasks(*entry, folder / entry.key());
    entry = is_there ? std::next(entry) : entries.erase(entry);
  }
}

/// A line for each case, in the order of their ids.
std::string lay_out(const nlohmann::json& value, const std::string& indent) {
  if (!value.is_object() || value.contains("t_hw_us")) {
    return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  std::vector<std::string> lines;
  for (const auto& item : value.items()) {
    lines.push_back(fmt::format("{} {}: {}", indent, dump_json(item.key()), lay_out(item.value(), indent + " ")));
  }
  const auto by_number = [](const std::string& line) { return std::pair(line.find(':'), line); };
  if (value.contains(kDigestKey)) std::ranges::sort(lines, {}, by_number);
  return fmt::format("{{\n{}\n{}}}", join(lines, ",\n"), indent);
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

Metadata::Metadata(const fs::path& root, std::string_view hardware)
    : folder_(root / "metadata"), hardware_(hardware_label(hardware)) {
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
    // Another chip's modelled times are no stand-in: this chip's can be modelled as well.
    if (label != hardware_ && file.source == AnchorSource::kModelled) files_.pop_back();
  }
}

std::string Metadata::statement() const { return files_.empty() ? "" : stated(files_.front().content, "source"); }

const nlohmann::json* Metadata::entry(const File& file, const Task& task, std::int64_t case_id) const {
  const nlohmann::json* cases = task_entry(file.content, task.rel_path);
  // Given a part of a suite whose root is not named tasks, rel_path lacks the folders above that part.
  if (cases == nullptr) cases = task_entry(file.content, task.folder.lexically_relative(folder_.parent_path()));
  const nlohmann::json* digest = member(cases, kDigestKey);
  const bool is_stale = file.source == AnchorSource::kModelled && digest != nullptr && *digest != task.digest;
  return is_stale ? nullptr : member(cases, std::to_string(case_id));
}

const Metadata::File* Metadata::own_file() const {
  return !files_.empty() && files_.front().hardware == hardware_ ? files_.data() : nullptr;
}

Anchor Metadata::find(const Task& task, std::int64_t case_id, const std::string& field) const {
  for (const File& file : files_) {
    const nlohmann::json* value = member(entry(file, task, case_id), field);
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
  if (const File* own = own_file(); own != nullptr && own->source == AnchorSource::kModelled) {
    const nlohmann::json* floor = member(entry(*own, task, case_id), "floor_us");
    const nlohmann::json* bottleneck = member(entry(*own, task, case_id), "bottleneck");
    if (floor != nullptr && floor->is_number() && bottleneck != nullptr && bottleneck->is_string()) {
      anchors.floor_us = *floor;
      anchors.bottleneck = *bottleneck;
    }
  }
  const double cap_us = baseline_cap_us(anchors.t_hw.time_us);
  constexpr double kRoundingUs = 0.09;  // Files hold t_hw to two decimals, rounded either way.
  if (anchors.baseline.source == AnchorSource::kNone) {
    anchors.baseline = {cap_us, AnchorSource::kCapped, anchors.t_hw.hardware};
  } else if (anchors.baseline.source == AnchorSource::kPublished &&
             std::abs(anchors.baseline.time_us - cap_us) < kRoundingUs) {
    anchors.baseline.source = AnchorSource::kCapped;
  }
  return anchors;
}

void Metadata::check_writable() const {
  if (const File* own = own_file(); own != nullptr && own->source != AnchorSource::kModelled) {
    throw InputError(
        fmt::format("{}: these figures are not modelled, so Cairn will not replace them", own->path.string()));
  }
}

fs::path Metadata::write_modelled(const std::vector<Task>& tasks) const {
  check_writable();
  nlohmann::json content = own_file() != nullptr ? own_file()->content : nlohmann::json::object();
  drop_absent_tasks(content, folder_.parent_path());
  content["_metadata"] = {{"hardware", hardware_},
                          {"anchor_source", anchor_source_name(AnchorSource::kModelled)},
                          {"source", "Modelled by `cairn tasks limits --write`. No value was measured on a chip."}};
  for (const Task& task : tasks) {
    nlohmann::json* cases = &content;
    for (const fs::path& part : task.folder.lexically_relative(folder_.parent_path())) cases = &(*cases)[part.string()];
    *cases = {{kDigestKey, task.digest}};
    for (const Case& each : task.cases) {
      if (each.anchors.t_hw.source == AnchorSource::kNone) continue;
      (*cases)[std::to_string(each.id)] = {{"baseline_perf_us", each.anchors.baseline.time_us},
                                           {"t_hw_us", each.anchors.t_hw.time_us},
                                           {"floor_us", each.anchors.floor_us},
                                           {"bottleneck", each.anchors.bottleneck}};
    }
  }
  fs::path path = folder_ / (hardware_ + ".json");
  write_users_file(path, lay_out(content, "") + "\n");
  return path;
}

}  // namespace cairn::task
