#include "eval/settings.h"

namespace cairn::eval {
namespace {

/// Calls `visit` with each member. Naming them all stops the build if one is added and not sent.
void each_member(auto& settings, auto visit) {
  auto& [submission, tasks, selection, size, target, devices, samples, chip, standard, seed, fresh_seed,
         tries_fresh_values, profiling, out, private_folder, sandbox_name, caps, case_timeout_seconds,
         build_timeout_seconds, memory_bytes, rebuild, keeps_build, resume, cluster] = settings;
  auto& [operators, levels, case_ids, hardware, skip_unreadable, part, hidden_count, hidden_seed, wants_small] =
      selection;
  auto& [address, most_workers, worker_cpus] = cluster;
  const auto visit_all = [&](auto&... members) { (visit(members), ...); };
  visit_all(submission, tasks, size, target, devices, samples, chip, standard, seed, fresh_seed, tries_fresh_values,
            profiling, out, private_folder, sandbox_name, case_timeout_seconds, build_timeout_seconds, memory_bytes,
            rebuild, keeps_build, resume);
  visit_all(operators, levels, case_ids, hardware, skip_unreadable, part, hidden_count, hidden_seed, wants_small);
  visit_all(address, most_workers, worker_cpus);
  for (const sandbox::Cap cap : sandbox::kCaps) {
    auto&& value = caps[cap];
    visit(value);
  }
}

}  // namespace

Json to_json(const Settings& settings) {
  Json sent = Json::array();
  each_member(settings, [&](const auto& member) { sent.emplace_back(member); });
  return sent;
}

Settings settings_from_json(const Json& sent) {
  Settings settings;
  std::size_t next = 0;
  each_member(settings, [&](auto& member) { sent.at(next++).get_to(member); });
  return settings;
}

}  // namespace cairn::eval
