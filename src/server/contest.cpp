#include "server/contest.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/digest.h"
#include "base/host_memory.h"
#include "base/installation.h"
#include "eval/case_runner.h"
#include "eval/chip_setting.h"
#include "eval/evaluate.h"
#include "eval/open_suite.h"
#include "task/task_folder.h"

namespace cairn::server {
namespace {

std::vector<std::string> find_micro_operators(const task::Suite& suite) try {
  const std::vector<fs::path> folders = task::find_tasks(suite.root, {.part = "micro"}).folders;
  std::vector<std::string> names;
  for (const task::Task& task : suite.tasks) {
    if (!task.is_model() && std::ranges::count(folders, task.folder) > 0) names.push_back(task.name);
  }
  return names;
} catch (const InputError&) {
  return {};
}

std::string specification_of(const task::Task& task) {
  if (!task.is_model() && fs::exists(task.folder / "desc.md")) return read_text_file(task.folder / "desc.md");
  return fmt::format("# {}\n\n{}\n\n~~~~\n{}\n\n{}\n~~~~\n", task.name, task.description, task.schema.text,
                     task.formula);
}

Json describe_task(const task::Task& task, bool is_in_micro, eval::Size size) {
  Json cases = Json::array();
  for (const task::Case& full : task.cases) {
    if (full.is_hidden) continue;
    cases.push_back(
        {{"case_number", full.id}, {"inputs", eval::describe_inputs(eval::case_forms(full, size).front())}});
  }
  return {{"name", task.name},
          {"level", task.level},
          {"category", task.category},
          {"micro", is_in_micro},
          {"description", task.description},
          {"schema", task.schema.text},
          {"specification", specification_of(task)},
          {"reference", read_text_file(task.golden_file())},
          {"cases", cases}};
}

/// For each suite, the number of operators at each level. Level 0 is all.
Json count_operators(const Json& tasks) {
  std::map<std::string, std::map<std::string, int>> counts;
  for (const Json& task : tasks) {
    for (const char* suite : {"full", "micro"}) {
      if (suite == std::string_view("micro") && task["micro"] == false) continue;
      ++counts[suite]["0"];
      if (task["level"] > 0) ++counts[suite][task["level"].dump()];
    }
  }
  return counts;
}

}  // namespace

Contents contents_of(const task::Suite& suite) {
  Contents contents;
  for (const task::Task& task : suite.tasks)
    contents[task.rel_path] = digest_pieces({task.digest, digest_file(task.folder / "rules.yaml")});
  if (std::error_code absent; fs::is_directory(suite.root / "metadata", absent)) {
    for (const fs::path& file : task::sorted_entries(suite.root / "metadata"))
      contents["metadata" / file.filename()] = digest_file(file);
  }
  return contents;
}

std::uint64_t hidden_seed(const store::Store& store, std::string_view season) {
  return store.seed_for(fmt::format("hidden {}", season));
}

void require_sandbox(eval::Settings& evaluation) {
  if (evaluation.sandbox == "none")
    throw InputError("--sandbox none: a server runs strangers' code, and never unconfined");
  if (evaluation.cluster.is_set()) return;  // Each worker refuses for itself.
  const sandbox::Mechanism mechanism = sandbox::choose_mechanism(evaluation.sandbox);
  if (mechanism == sandbox::Mechanism::kNone)
    throw NotSupportedError("a server runs strangers' code, and this machine has no sandbox. See `cairn doctor`.");
  evaluation.sandbox = sandbox::mechanism_name(mechanism);
}

Contest::Contest(const Settings& settings, store::Store& store)
    : settings_(settings), store_(store), evaluation_(settings.evaluation) {
  const bool is_emulated = evaluation_.target == "emu";
  for (const std::string& chip : settings.chips.empty() && is_emulated ? std::vector{std::string()} : settings.chips) {
    chip_settings_.push_back(eval::resolve_chip_setting(chip));
    const Chip loaded = load_chip(chip_settings_.back());
    if (is_emulated) require_emulated(loaded);
    if (std::ranges::count(chip_names_, loaded.name) > 0) throw InputError("--chip: two are named " + loaded.name);
    chip_names_.push_back(loaded.name);
  }
  if (!evaluation_.tasks.empty()) evaluation_.tasks = fs::absolute(evaluation_.tasks);
  evaluation_.selection.hidden_seed = hidden_seed(store, settings.season);
  evaluation_.private_folder = fs::canonical(store.folder());
  evaluation_.profiling = eval::Profiling::kTimelines;
  evaluation_.rebuild = true;
  evaluation_.keeps_build = false;
  // Set once, so that no score depends on what another judge was doing.
  if (evaluation_.memory_bytes == 0 && !evaluation_.cluster.is_set())
    evaluation_.memory_bytes = available_memory_bytes() / std::max(settings.jobs, 1U);

  const eval::OpenSuite open(evaluation_);
  const task::Suite& suite = open.suite();
  contents_ = contents_of(suite);
  micro_ = find_micro_operators(suite);
  has_model_tasks_ = std::ranges::any_of(suite.tasks, &task::Task::is_model);
  std::set<std::string> names;
  for (const task::Task& task : suite.tasks) {
    if (!names.insert(task.name).second)
      throw InputError(fmt::format("{}: two tasks are named {}", suite.root.string(), task.name));
    tasks_.push_back(describe_task(task, std::ranges::count(micro_, task.name) > 0, evaluation_.size));
  }
  board_ = store::open_board(*store.lease(), {{"time_kind", is_emulated ? "modelled" : "measured"},
                                              {"target", evaluation_.target},
                                              {"tasks_version", eval::version_of(suite)},
                                              {"tasks_digest", digest(dump_json(contents_)).substr(0, 12)},
                                              {"season", settings.season},
                                              {"size", evaluation_.size == eval::Size::kSmall ? "small" : "full"},
                                              {"standard", verify::standard_name(evaluation_.standard)},
                                              {"hidden_count", evaluation_.selection.hidden_count},
                                              {"operators", count_operators(tasks_)}});
}

std::vector<std::string> Contest::suites() const {
  return micro_.empty() ? std::vector<std::string>{"full"} : std::vector<std::string>{"full", "micro"};
}

eval::Settings Contest::settings_for(const store::Claim& claim) const {
  eval::Settings settings = evaluation_;
  const auto chip = std::ranges::find(chip_names_, claim.chip);
  if (chip == chip_names_.end() && !(chip_names_.empty() && claim.chip.empty()))
    throw InputError("the server no longer offers the chip that this was sent for");
  if (std::ranges::count(suites(), claim.suite) == 0) throw InputError("the server no longer offers the micro suite");
  if (chip != chip_names_.end()) settings.chip = chip_settings_[chip - chip_names_.begin()];
  settings.selection.part = claim.suite;
  settings.fresh_seed = store_.seed_for("fresh " + claim.id);
  return settings;
}

bool Contest::has_disk_room() const {
  return std::ranges::all_of(std::array{store_.folder(), cache_root()}, [&](const fs::path& folder) {
    std::error_code absent;  // The cache may not exist yet; its room is then taken as boundless.
    return fs::space(folder, absent).available >= settings_.least_free_bytes;
  });
}

}  // namespace cairn::server
