// What a profiled process leaves in the folder that $CAIRN_PROFILE names, and how it is read back.
//
// Each process has a folder of its own. A kernel's files there are replaced after each of its launches, so their size
// does not grow with the number of launches, and a killed process loses only its last. All times are modelled.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace cairn::emu::profile {

inline constexpr const char* kVariable = "CAIRN_PROFILE";

/// Launches past these count in the totals, but are not listed.
inline constexpr std::size_t kMostListedLaunches = 10000;
/// The kernels with the most time have a timeline.
inline constexpr std::size_t kMostTimelines = 4;

/// A pipe of a vector core, and from kCubeScalar on of a cube core. Only what is waited for can be kAll.
enum class Lane : std::uint8_t {
  kScalar,
  kVector,
  kMte2,
  kMte3,
  kCubeScalar,
  kCubeMte2,
  kMte1,
  kCube,
  kFixpipe,
  kCubeMte3,
  kAll
};
inline constexpr std::array kLanes = {Lane::kScalar,   Lane::kVector, Lane::kMte2, Lane::kMte3,    Lane::kCubeScalar,
                                      Lane::kCubeMte2, Lane::kMte1,   Lane::kCube, Lane::kFixpipe, Lane::kCubeMte3};
inline constexpr std::array<std::string_view, kLanes.size() + 1> kLaneNames = {
    "scalar", "vector", "mte2", "mte3", "cube_scalar", "cube_mte2", "mte1", "cube", "fixpipe", "cube_mte3", "all"};

[[nodiscard]] constexpr bool is_of_cube_core(Lane lane) { return lane >= Lane::kCubeScalar; }

/// As emu::Wait.
enum class Cause : std::uint8_t { kNone, kFlag, kBarrier, kQueueFull, kSyncAll };
inline constexpr std::array<std::string_view, 5> kCauseNames = {"none", "flag", "barrier", "queue_full", "sync_all"};

[[nodiscard]] constexpr std::size_t index_of(Lane lane) { return static_cast<std::size_t>(lane); }
[[nodiscard]] constexpr std::string_view name_of(Lane lane) { return kLaneNames.at(index_of(lane)); }
[[nodiscard]] constexpr std::string_view name_of(Cause cause) {
  return kCauseNames.at(static_cast<std::size_t>(cause));
}

using PerLane = std::array<double, kLanes.size()>;

struct Place {
  std::string file;
  std::uint32_t line = 0;
  auto operator<=>(const Place&) const = default;
};

/// What a pipe can be doing: the work of one call, or waiting at it.
struct Label {
  Place place;
  std::string call;  ///< Empty for plain C++.
  Lane lane = Lane::kScalar;
  Cause wait = Cause::kNone;
  Lane other = Lane::kScalar;  ///< What it waits for.
  auto operator<=>(const Label&) const = default;
};

/// Sums over cores and launches.
struct Cost {
  double time_us = 0;
  double conflict_us = 0;
  double hbm_bytes = 0;
  double l2_bytes = 0;
  std::uint64_t calls = 0;
  std::uint64_t gm_bytes = 0;
  std::uint64_t gm_runs = 0;       ///< The contiguous pieces that those lie in.
  std::uint64_t vector_bytes = 0;  ///< Of each vector instruction's largest operand.

  void add(const Cost& more);
};

struct Activity {
  Label label;
  Cost cost;
};

/// The buffers of one InitBuffer line. Each figure is the peak over all blocks.
struct BufferUse {
  Place place;  ///< Without a file for the bytes outside all buffers, which static tensors use.
  std::uint32_t buffers = 0;
  std::uint64_t bytes = 0;  ///< Of them all, as is the next.
  std::uint64_t touched_bytes = 0;
  bool is_queue = false;
};

/// Sums over the launches from one line, but for the peaks.
struct KernelTotals {
  std::string name;
  Place place;
  bool builtin = false;
  std::uint64_t launches = 0;
  std::uint64_t incomplete_launches = 0;
  std::uint64_t blocks = 0;
  std::uint64_t cores = 0;
  double time_us = 0;
  double core_us = 0;            ///< Of all cores together.
  std::uint64_t cube_cores = 0;  ///< These two are the cube cores' part of `cores` and `core_us`.
  double cube_core_us = 0;
  double mean_core_us = 0;
  double longest_core_us = 0;
  double limit_us = 0;  ///< What the bytes moved and the arithmetic take at the chip's peaks.
  std::uint64_t instructions = 0;
  std::uint64_t gm_read_bytes = 0;
  std::uint64_t gm_written_bytes = 0;
  std::uint64_t ub_peak_bytes = 0;
  std::uint64_t ub_touched_bytes = 0;
  std::vector<Activity> activities;  ///< Sorted by label.
  std::vector<BufferUse> buffers;    ///< Sorted by place.

  /// Those of the pipe's kind, or else all: a tile kernel's cores stand for both kinds.
  [[nodiscard]] std::uint64_t cores_with(Lane lane) const;
  [[nodiscard]] double core_us_with(Lane lane) const;
  [[nodiscard]] bool has_cores_of(Lane lane) const {
    return is_of_cube_core(lane) ? cube_cores > 0 : cores > cube_cores;
  }

  /// `more` may be in any order, and repeat itself.
  void add(const KernelTotals& more);
};

struct ListedLaunch {
  std::string kernel;
  bool builtin = false;
  bool completed = false;
  std::uint64_t blocks = 0;
  std::uint64_t cores = 0;
  double start_us = 0;  ///< Launches follow each other with no gap, since the host's time is not modelled.
  double time_us = 0;
  double mean_core_us = 0;  ///< 0 for a built-in launch.
  PerLane busy_us{};        ///< Each is a mean over the cores of its kind.
  std::uint64_t cube_cores = 0;
  double mean_cube_core_us = 0;
};

/// Its times count from the moment that the cores start.
struct KeptSpan {
  std::uint32_t label = 0;
  double start_us = 0;
  double end_us = 0;
};

struct CoreTimeline {
  double end_us = 0;
  PerLane busy_us{};
  double kept_us = 0;           ///< Every span that starts before this is kept.
  std::vector<KeptSpan> spans;  ///< In order within each pipe.
  bool is_cube = false;         ///< The cube cores come last.
};

/// One launch of a kernel: the longest, give or take a tenth.
struct LaunchTimeline {
  std::uint64_t number = 0;  ///< Among the kernel's launches, from 1.
  double start_us = 0;
  double time_us = 0;
  std::uint64_t spans = 0;  ///< With those that were not kept.
  std::vector<Label> labels;
  std::vector<CoreTimeline> cores;
  double slice_us = 0;
  std::vector<PerLane> slices;  ///< For the whole launch: the share of its kind's cores on which each pipe was busy.

  [[nodiscard]] double longest_core_us() const;
  /// "Core 3" or "Cube core 1".
  [[nodiscard]] std::string core_name(std::size_t core) const;
  /// The pipes of its kind, and any other that it keeps busy, as a tile kernel does the cube unit.
  [[nodiscard]] std::vector<Lane> lanes_of(std::size_t core) const;
};

class Writer {
 public:
  /// Makes this process's folder in `folder`. All members throw InputError if they cannot write.
  explicit Writer(const fs::path& folder);

  /// `kernel` numbers the process's kernels from 0.
  void write(std::size_t kernel, const KernelTotals& totals) const;
  void write(std::size_t kernel, const LaunchTimeline& timeline) const;
  void append(const ListedLaunch& launch);

 private:
  fs::path folder_;
  Descriptor list_;
  std::size_t listed_ = 0;
};

struct KernelProfile {
  KernelTotals totals;
  LaunchTimeline timeline;  ///< Without cores if there is none.
};

struct Profile {
  std::vector<KernelProfile> kernels;  ///< The most time first.
  std::vector<ListedLaunch> launches;
  std::size_t unread_files = 0;  ///< Damaged, or past the reader's limits.
};

/// `profile` may be const or not.
void each_place(auto& profile, auto visit) {
  for (auto& kernel : profile.kernels) {
    visit(kernel.totals.place);
    for (auto& activity : kernel.totals.activities) visit(activity.label.place);
    for (auto& buffer : kernel.totals.buffers) visit(buffer.place);
    for (auto& label : kernel.timeline.labels) visit(label.place);
  }
}

enum class Processes : std::uint8_t { kAll, kLast };

/// Trusts nothing in the folder: it follows no link, bounds what it reads, and skips what is malformed.
[[nodiscard]] Profile read_profile(const fs::path& folder, Processes which);

}  // namespace cairn::emu::profile
