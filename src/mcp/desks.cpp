#include "mcp/desks.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "base/digest.h"
#include "generate/skills/extractor.h"

namespace cairn::mcp {
namespace {

/// Each holds two Pythons with PyTorch loaded.
constexpr std::size_t kMostOpen = 3;

eval::Settings in_scratch(eval::Settings settings, const fs::path& scratch) {
  settings.submission = scratch / "submission";
  settings.out = scratch / "report";
  settings.resume = false;
  return settings;
}

const task::Task& only_task(const task::Suite& suite) {
  if (suite.tasks.size() == 1) return suite.tasks.front();
  throw InputError(fmt::format("{}: it holds {} tasks. Name one.", suite.root.string(), suite.tasks.size()));
}

/// Changes when the user edits the task.
std::string stamp_of(const fs::path& task) {
  std::error_code absent;
  std::vector<std::string> stamps;
  const bool is_folder = fs::is_directory(task, absent);
  for (const auto& entry : fs::directory_iterator(is_folder ? task : fs::absolute(task).parent_path(), absent)) {
    if (is_folder || entry.path().stem() == task.stem())
      stamps.push_back(std::to_string(entry.last_write_time(absent).time_since_epoch().count()));
  }
  std::ranges::sort(stamps);
  return digest_pieces(stamps);
}

}  // namespace

OpenDesk::OpenDesk(eval::Settings settings, const sketch::Rules& rules, const eval::Announce& announce)
    : session_(in_scratch(std::move(settings), scratch_.path()), announce),
      bench_(session_, folder_, journal_, generate::silent_observer()),
      desk_{bench_, only_task(session_.tasks().suite()), rules} {}

OpenDesk& Desks::open(const Json& arguments) {
  eval::Settings settings = defaults_;
  const std::string task = arguments.at("task");
  const bool is_path = task.ends_with(".py") || task.find('/') != std::string::npos;
  if (is_path) {
    settings.tasks = task;
  } else {
    settings.selection.operators = {task};
  }
  settings.size = arguments.value("size", "small") == "small" ? eval::Size::kSmall : eval::Size::kFull;
  settings.standard = verify::parse_standard(arguments.value("standard", "strict"));
  settings.selection.hidden_count = arguments.value("hidden", 0);
  settings.selection.wants_small = true;
  generate::fit_to_stored_outputs(settings, /*chooses_standard=*/!arguments.contains("standard"));
  settings.seed = arguments.value("seed", 0);
  settings.selection.hidden_seed = settings.fresh_seed =
      arguments.contains("seed") ? settings.seed : std::random_device()();

  const std::string key = dump_json({task, is_path ? stamp_of(task) : "", settings.size, settings.standard,
                                     settings.selection.hidden_count, arguments.value("seed", -1)});
  const auto known = std::ranges::find(open_, key, [](const auto& entry) { return entry.first; });
  if (known != open_.end()) {
    open_.splice(open_.begin(), open_, known);
  } else {
    // A device serves one session at a time.
    open_.resize(std::min(open_.size(), settings.target == "emu" ? kMostOpen - 1 : 0));
    open_.emplace_front(key, std::make_unique<OpenDesk>(std::move(settings), rules_, announce_));
  }
  return *open_.front().second;
}

}  // namespace cairn::mcp
