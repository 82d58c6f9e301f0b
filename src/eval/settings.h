// What the user asks of one evaluation.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/files.h"
#include "sandbox/caps.h"
#include "task/suite.h"
#include "verify/standard.h"

namespace cairn::eval {

enum class Size : std::uint8_t { kFull, kSmall };

[[nodiscard]] constexpr double usual_timeout_seconds(Size size) { return size == Size::kSmall ? 60 : 300; }

/// What is kept of the emulator's profile of each listed case.
enum class Profiling : std::uint8_t { kNone, kTimelines, kWhole };

struct ClusterSettings {
  std::string address;        ///< Of a Ray cluster, or "auto". Empty: this machine runs the cases.
  unsigned most_workers = 0;  ///< 0: as many as the cluster holds.
  unsigned worker_cpus = 0;   ///< 0: by the size of the nodes.

  [[nodiscard]] bool is_set() const { return !address.empty(); }
};

struct Settings {
  fs::path submission;
  fs::path tasks;  ///< Empty: Cairn's own suite.
  task::Selection selection;
  Size size = Size::kFull;
  std::string target = "emu";      ///< Or "npu", "cuda" or "auto".
  std::vector<int> devices = {0};  ///< Of a real target, each once.
  std::size_t samples = 0;         ///< The timed calls of a case on a real target. 0: by its size.
  std::string chip;                ///< A name or a chip file. Empty: $CAIRN_CHIP, else the default.
  verify::Standard standard = verify::Standard::kStrict;
  std::int64_t seed = 0;
  std::uint64_t fresh_seed = 0;    ///< Draws the values that a submission must not foresee.
  bool tries_fresh_values = true;  ///< On `emu`, where a stored answer is possible. A profile needs only one call.
  Profiling profiling = Profiling::kNone;
  fs::path out = "cairn-report";
  fs::path private_folder;  ///< The submission cannot read it, wherever it lies.
  std::string sandbox = "auto";
  sandbox::Caps caps;  ///< Those that the user chose; the others are 0.
  double case_timeout_seconds = usual_timeout_seconds(Size::kFull);
  double build_timeout_seconds = 600;
  std::uint64_t memory_bytes = 0;  ///< 0: what the machine has available.
  bool rebuild = false;            ///< Run the real build script, with an object cache of its own.
  bool keeps_build = true;         ///< In the cache, for later runs.
  bool resume = true;
  ClusterSettings cluster;
};

/// For another process of the same Cairn. It is no stored format.
[[nodiscard]] Json to_json(const Settings& settings);
[[nodiscard]] Settings settings_from_json(const Json& sent);

}  // namespace cairn::eval
