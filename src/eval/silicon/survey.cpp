#include "eval/silicon/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/digest.h"
#include "base/installation.h"
#include "base/text.h"
#include "chip/chip.h"
#include "eval/failure.h"
#include "eval/locks.h"
#include "eval/silicon/device_worker.h"

namespace cairn::eval::silicon {
namespace {

constexpr std::size_t kProbeCalls = 5;

Landmarks find_landmarks(DeviceWorker& worker) {
  (void)worker.ask("begin");
  (void)worker.ask("probe", {{"name", ""}});
  const Profile profile = worker.setup().target.read_profile(worker.ask("end").outputs->text());
  if (profile.empty()) throw ProfileError("it shows nothing of what the device did");
  Landmarks landmarks{.marker = profile.front().signature};
  for (const Activity& activity : profile) landmarks.harness.insert(activity.signature);
  if (!cut_profile(profile, landmarks, 1).front().inside.empty())
    throw ProfileError("it shows work between two markers that had none between them");
  return landmarks;
}

/// The best of a few calls, as a limit should be.
double measure_rate(DeviceWorker& worker, const Landmarks& landmarks, const char* probe) {
  double size = 0;
  (void)worker.ask("begin");
  for (std::size_t call = 0; call < kProbeCalls; ++call) size = worker.ask("probe", {{"name", probe}}).reply.at("size");
  const Profile profile = worker.setup().target.read_profile(worker.ask("end").outputs->text());
  const double least_us =
      std::ranges::min(cut_profile(profile, landmarks, kProbeCalls), {}, &Window::time_us).time_us();
  if (!(least_us > 0)) throw ProfileError(fmt::format("it gives no time for a {}", probe));
  return size / least_us * 1e6;
}

Rates measure_rates(DeviceWorker& worker, const Landmarks& landmarks) {
  const auto rate = [&](const char* probe) { return measure_rate(worker, landmarks, probe); };
  return {std::max(rate("read"), rate("copy")), rate("narrow_product"), rate("wide_product")};
}

}  // namespace

std::vector<FileLock> reserve_devices(const Target& target, const std::vector<int>& indices, const Announce& announce) {
  const std::vector<std::string> visible = split(sandbox::environment_value(target.visible_devices_variable), ',');
  // By the machine's own names, and in one order, so that two runs never wait for each other.
  std::map<std::string, int> devices;
  for (const int index : indices) {
    const bool is_renamed = std::cmp_less(index, visible.size()) && !trim(visible[index]).empty();
    devices[digest(is_renamed ? trim(visible[index]) : std::to_string(index))] = index;
  }
  std::vector<FileLock> locks;
  locks.reserve(devices.size());
  for (const auto& [name, index] : devices) {
    locks.push_back(wait_for_lock(cache_root() / "devices" / fmt::format("{}-{}", target.name, name), announce,
                                  fmt::format("Waiting for another run to leave {}:{}", target.name, index)));
  }
  return locks;
}

Survey survey_devices(const Target& target, const std::vector<int>& indices, const Python& python,
                      sandbox::Mechanism mechanism) try {
  const TempDir home;
  const Confinement confinement = with_device(confine_python(python, mechanism, home.path()), target);
  std::deque<DeviceWorker> workers;
  for (const int index : indices) workers.emplace_back(DeviceWorker::Setup{python, confinement, target, index});

  const Json first = workers.front().open();
  for (DeviceWorker& worker : workers) {
    if (const Json& name = worker.open().at("name"); name != first.at("name")) {
      throw InputError(fmt::format("--device: the devices of a run must be alike, but {} is {} and {} is {}",
                                   indices.front(), dump_json(first["name"]), worker.setup().device, dump_json(name)));
    }
  }
  Survey survey{.facts = {.name = first.at("name"),
                          .indices = indices,
                          .memory_bytes = first.at("memory_bytes"),
                          .l2_bytes = first.at("l2_bytes"),
                          .rated_bytes_per_second = first.value("rated_bytes_per_second", 0.0),
                          .software = first.at("software")},
                .landmarks = find_landmarks(workers.front())};
  if (!target.has_chip_file) survey.facts.rates = measure_rates(workers.front(), survey.landmarks);
  return survey;
} catch (const Failure& failure) {
  throw InternalError(fmt::format("cannot measure on {}: {}\n{}", target.name, failure.what(), failure.details));
}

std::string chip_for(const std::string& soc_name) {
  const std::vector<std::string> names = chip_names();
  const auto found =
      std::ranges::find_if(names, [&](const std::string& name) { return load_chip(name).soc_name == soc_name; });
  if (found != names.end()) return *found;
  // Variants differ in cores and clocks, so a near name would give wrong limits.
  throw NotSupportedError(
      fmt::format("not supported by Cairn: the limits of an {}. Give --chip a chip file, or the nearest of {}.",
                  soc_name, join(names, ", ")));
}

}  // namespace cairn::eval::silicon
