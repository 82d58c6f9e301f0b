#include "eval/open_suite.h"

#include <algorithm>

#include "base/error.h"
#include "base/installation.h"
#include "eval/chip_setting.h"

namespace cairn::eval {
namespace {

constexpr double kLeastReferenceSeconds = 600;

}  // namespace

OpenSuite::OpenSuite(Settings settings)
    : settings_(std::move(settings)), chip_(load_chip(resolve_chip_setting(settings_.chip))) {
  if (settings_.memory_bytes == 0) settings_.memory_bytes = sandbox::available_memory_bytes();
  if (settings_.tasks.extension() == ".py") {
    throw NotSupportedError("not supported by Cairn: tasks given as a Model file");
  }
  task::Selection selection = settings_.selection;
  selection.hardware = chip_.anchor_label;
  selection.wants_small = settings_.size == Size::kSmall;
  suite_ = task::load_suite(settings_.tasks.empty() ? installation_root() / "tasks" : settings_.tasks, selection);
}

const Python& OpenSuite::python() {
  if (!python_) python_ = find_python();
  return *python_;
}

sandbox::Mechanism OpenSuite::mechanism() {
  if (!mechanism_) mechanism_ = sandbox::choose_mechanism(settings_.sandbox);
  return *mechanism_;
}

Reference& OpenSuite::reference() {
  if (reference_) return *reference_;
  home_ = std::make_unique<TempDir>();
  Confinement confinement = confine_python(python(), mechanism(), home_->path());
  for (const task::Task& task : suite_.tasks) confinement.policy.readable.push_back(task.folder);
  confinement.environment["TORCH_DEVICE_BACKEND_AUTOLOAD"] = "0";
  confinement.environment["PYTHONDONTWRITEBYTECODE"] = "1";
  const WorkerLimits limits{std::max(settings_.case_timeout_seconds, kLeastReferenceSeconds), settings_.memory_bytes};
  reference_ = std::make_unique<Reference>(python(), confinement, limits);
  return *reference_;
}

}  // namespace cairn::eval
