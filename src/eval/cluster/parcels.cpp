#include "eval/cluster/parcels.h"

#include <fmt/core.h>
#include <sodium.h>

#include <algorithm>

#include "base/digest.h"
#include "base/installation.h"
#include "base/text.h"
#include "eval/archive.h"
#include "eval/chip_setting.h"
#include "eval/named_files.h"
#include "sandbox/folders.h"
#include "task/case_json.h"

namespace cairn::eval::cluster {
namespace {

constexpr std::uint64_t kMostParcelBytes = 512 * kMiB;
constexpr int kBase64 = sodium_base64_VARIANT_ORIGINAL;

std::string pack_files(const FileTree& files, const fs::path& shown) {
  const std::string bytes = write_archive(files);
  if (bytes.size() > kMostParcelBytes) {
    throw InputError(fmt::format("{}: {} compressed, and at most {} can be sent to a cluster", shown.string(),
                                 format_bytes(bytes.size()), format_bytes(kMostParcelBytes)));
  }
  std::string text(sodium_base64_encoded_len(bytes.size(), kBase64), '\0');
  sodium_bin2base64(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                    kBase64);
  text.pop_back();
  return text;
}

void unpack_files(const Json& packed, const fs::path& folder) {
  const auto& text = packed.get_ref<const std::string&>();
  std::string bytes(text.size(), '\0');
  std::size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(), text.size(), nullptr,
                        &size, nullptr, kBase64) != 0) {
    throw InternalError("the files that were sent are damaged");
  }
  bytes.resize(size);
  sandbox::remove_folder(folder);
  write_tree(read_archive(bytes, "the files that were sent"), folder);
}

/// Each goes where it gets the same rel_path, which feeds the seeds.
void add_task_files(const task::Task& task, FileTree& files) {
  const fs::path place = fs::path("tasks") / task.rel_path;
  const auto add = [&](const fs::path& from, const fs::path& to) {
    files[to.lexically_normal()] = read_entry(fs::canonical(from));
  };
  if (task.is_model()) {
    for (const fs::path& name : named_files(task.model_file))
      add(task.model_file.parent_path() / name, place.parent_path() / name);
    add(task.model_file, place.parent_path() / (task.name + ".py"));
    return;
  }
  for (fs::recursive_directory_iterator at(task.folder), end; at != end; ++at) {
    const std::string name = at->path().filename();
    if (name.starts_with('.') || name == "__pycache__") {
      at.disable_recursion_pending();
    } else if (at->is_regular_file()) {
      add(at->path(), place / at->path().lexically_relative(task.folder));
    }
  }
}

/// A chip of Cairn's own goes by its name. A file goes with those that it extends, under numbers.
std::string add_chip_files(const std::string& setting, const fs::path& folder, FileTree& files) {
  if (!to_lower(setting).ends_with(".json") && setting.find('/') == std::string::npos) return setting;
  const fs::path file = folder / setting;
  Json chip = Json::parse(read_text_file(file));
  if (chip.contains("extends")) chip["extends"] = add_chip_files(chip["extends"], file.parent_path(), files);
  std::string name = fmt::format("chip{}.json", files.size());
  files[name].content = dump_json(chip);
  return name;
}

}  // namespace

std::string edition() {
  std::vector<std::string> chips;
  for (const std::string& name : chip_names())
    chips.push_back(digest_file(installation_root() / "chips" / (name + ".json")));
  return fmt::format("{} with chip files {:.8}", version(), digest_pieces(chips));
}

Json pack_session(const OpenSuite& tasks) {
  Settings settings = tasks.settings();
  if (!tasks.has_chosen_memory()) settings.memory_bytes = 0;
  FileTree files;
  for (const task::Task& task : tasks.suite().tasks) add_task_files(task, files);
  const bool is_devices_own = settings.target == "npu" && settings.chip.empty();
  if (!is_devices_own) settings.chip = add_chip_files(resolve_chip_setting(settings.chip), {}, files);

  const task::Task& first = tasks.suite().tasks.front();
  const bool is_one_model = first.is_model() && tasks.suite().tasks.size() == 1;
  settings.tasks = is_one_model ? "tasks/" + first.rel_path + ".py" : "tasks";
  settings.selection = {.operators = settings.selection.operators, .skip_unreadable = true};
  if (!settings.selection.operators.empty()) {  // That some were named makes a missing one an error.
    settings.selection.operators.clear();
    for (const task::Task& task : tasks.suite().tasks) {
      settings.selection.operators.push_back(task.rel_path == "." ? task.name : task.rel_path);
    }
  }
  settings.cluster = {};
  settings.keeps_build = false;
  return {{"settings", to_json(settings)},
          {"files", pack_files(files, tasks.suite().root)},
          {"any_grid", sandbox::environment_value(kAnyGrid)}};
}

Settings unpack_session(const Json& parcel, const fs::path& folder) {
  unpack_files(parcel.at("files"), folder);
  ::setenv(kAnyGrid, parcel.at("any_grid").get<std::string>().c_str(), /*replace=*/1);
  Settings settings = settings_from_json(parcel.at("settings"));
  settings.tasks = folder / settings.tasks;
  settings.out = folder;
  if (settings.chip.ends_with(".json")) settings.chip = folder / settings.chip;
  return settings;
}

Json pack_submission(const Submission& submission) {
  const bool is_wheel = submission.kind == Submission::Kind::kWheel;
  return {{"files", pack_files(submission.tree(), submission.shown)},
          {"file", is_wheel ? submission.files.begin()->first : submission.entry},
          {"shown", submission.shown},
          {"is_for_models", submission.is_for_models}};
}

Submission unpack_submission(const Json& parcel, const fs::path& folder) {
  unpack_files(parcel.at("files"), folder);
  Submission submission =
      read_submission(folder / parcel.at("file").get<std::string>(), {}, parcel.at("is_for_models"));
  submission.shown = parcel.at("shown").get<std::string>();
  return submission;
}

Json pack_cases(const task::Suite& suite) {
  Json parcel = Json::array();
  for (const task::Task& task : suite.tasks) {
    Json cases = Json::array();
    for (const task::Case& full : task.cases) cases.push_back(to_json(full));
    parcel.push_back({{"rel_path", task.rel_path}, {"digest", task.digest}, {"cases", std::move(cases)}});
  }
  return parcel;
}

task::Suite unpack_cases(const Json& parcel, const task::Suite& whole) {
  task::Suite part{.root = whole.root};
  for (const Json& sent : parcel) {
    const std::string rel_path = sent.at("rel_path");
    const auto found = std::ranges::find(whole.tasks, rel_path, &task::Task::rel_path);
    if (found == whole.tasks.end() || found->digest != sent.at("digest").get<std::string>()) {
      throw InternalError(fmt::format("the task {} changed while it was sent, or cannot be read on the worker. {}",
                                      rel_path, join(whole.unreadable, " ")));
    }
    task::Task& task = part.tasks.emplace_back(*found);
    task.cases.clear();
    for (const Json& one : sent.at("cases")) task.cases.push_back(task::case_from_json(one));
  }
  return part;
}

Json pack_loaded(const Loaded& loaded) {
  const auto& [build, tasks, sandbox_name, isolation, python_version, torch_version, device, identity] = loaded;
  Json sent_tasks = Json::array();
  for (const auto& [is_exported, failure] : tasks) {
    sent_tasks.push_back({is_exported, failure ? Json{failure->outcome, failure->what(), failure->details} : Json()});
  }
  return {{"build", {build.method, build.outcome, build.message, build.details, build.log, build.seconds}},
          {"tasks", sent_tasks},
          {"sandbox", sandbox_name},
          {"isolation", isolation},
          {"python_version", python_version},
          {"torch_version", torch_version},
          {"device", device ? to_json(*device) : Json()},
          {"identity", identity}};
}

Loaded unpack_loaded(const Json& parcel) {
  const Json& build = parcel.at("build");
  Loaded loaded{.build = {build[0], build[1], build[2], build[3], build[4], build[5]},
                .sandbox = parcel.at("sandbox"),
                .isolation = parcel.at("isolation"),
                .python_version = parcel.at("python_version"),
                .torch_version = parcel.at("torch_version"),
                .identity = parcel.at("identity")};
  if (!parcel.at("device").is_null()) loaded.device = silicon::device_facts_from_json(parcel["device"]);
  for (const Json& task : parcel.at("tasks")) {
    const Json& failure = task[1];
    loaded.tasks.push_back({.is_exported = task[0]});
    if (!failure.is_null()) loaded.tasks.back().failure = Failure(failure[0], failure[1], failure[2]);
  }
  return loaded;
}

}  // namespace cairn::eval::cluster
