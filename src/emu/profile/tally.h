// Costs by label, within one launch. Its keys point into the kernel's own code, so it is quick but must not outlive it.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "emu/profile/records.h"
#include "emu/timeline.h"

namespace cairn::emu::profile {

[[nodiscard]] constexpr Lane lane_of(Pipe pipe, CoreKind kind) {
  using enum Lane;
  constexpr std::array<Lane, kPipes> kOfVectorCore = {kScalar, kVector, kCube, kMte1, kMte2, kMte3, kAll, kFixpipe};
  constexpr std::array<Lane, kPipes> kOfCubeCore = {kCubeScalar, kVector,   kCube, kMte1,
                                                    kCubeMte2,   kCubeMte3, kAll,  kFixpipe};
  return (kind == CoreKind::kCube ? kOfCubeCore : kOfVectorCore).at(static_cast<std::size_t>(pipe));
}

/// What is for all pipes holds the scalar unit.
[[nodiscard]] constexpr Lane working_lane_of(Pipe pipe, CoreKind kind) {
  return lane_of(pipe == Pipe::kAll ? Pipe::kScalar : pipe, kind);
}

[[nodiscard]] constexpr Cause cause_of(Wait wait) {
  switch (wait) {
    case Wait::kNone:
      return Cause::kNone;
    case Wait::kFlag:
      return Cause::kFlag;
    case Wait::kBarrier:
      return Cause::kBarrier;
    case Wait::kQueueFull:
      return Cause::kQueueFull;
    case Wait::kSyncAll:
      return Cause::kSyncAll;
  }
  return Cause::kNone;
}

class Tally {
 public:
  /// The place of the label in `activities`, where it is added if new.
  std::uint32_t find(Site site, const char* call, CoreKind kind, Pipe pipe, Wait wait = Wait::kNone,
                     Pipe other = Pipe::kScalar) {
    const bool has_other = wait != Wait::kNone && wait != Wait::kSyncAll;
    const Key key{site.file,      call,
                  site.line,      working_lane_of(pipe, kind),
                  cause_of(wait), has_other ? lane_of(other, kind) : Lane::kAll};
    const auto [known, is_new] = places_.try_emplace(key, static_cast<std::uint32_t>(activities.size()));
    if (is_new) activities.push_back({{{key.file, key.line}, call, key.lane, key.wait, key.other}});
    return known->second;
  }

  std::vector<Activity> activities;

 private:
  struct Key {
    const char* file;
    const char* call;
    std::uint32_t line;
    Lane lane;
    Cause wait;
    Lane other;
    bool operator==(const Key&) const = default;
  };

  struct Hash {
    std::size_t operator()(const Key& key) const {
      return (reinterpret_cast<std::uintptr_t>(key.call) * 31 + key.line) * kLanes.size() + index_of(key.lane);
    }
  };

  std::unordered_map<Key, std::uint32_t, Hash> places_;
};

}  // namespace cairn::emu::profile
