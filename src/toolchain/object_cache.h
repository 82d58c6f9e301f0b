// Compiled objects, found again by the content of everything that went into them.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/build_root.h"

namespace cairn::toolchain {

struct CompiledObject {
  std::string bytes;
  std::string warnings;
  std::vector<fs::path> dependencies;  ///< Every file that the compiler read.
};

inline constexpr const char* kObjectCacheVariable = "CAIRN_OBJECT_CACHE";
/// Names a further cache, which is only read.
inline constexpr const char* kEarlierObjectsVariable = "CAIRN_EARLIER_OBJECTS";

/// What the first variable names, else objects/ in the cache. Whoever can write there decides what later builds get,
/// so each submission has its own.
[[nodiscard]] fs::path object_cache_folder();

/// `key` covers the compiler, its flags and the source. The headers are checked here.
[[nodiscard]] std::optional<CompiledObject> find_object(const std::string& key, const BuildRoot& root);

/// Does nothing if a dependency changed after `started`, or if the cache cannot be written.
void store_object(const std::string& key, const BuildRoot& root, const CompiledObject& object,
                  fs::file_time_type started);

/// Copies the objects of one cache to another. Nothing may be writing in `from`.
void adopt_objects(const fs::path& from, const fs::path& to);

/// Removes the entries of `folder` that were used longest ago, until the rest fit in `limit_bytes`.
/// Those used within the last `spared` stay, as a running build may need them.
void trim_cache(const fs::path& folder, std::uint64_t limit_bytes, std::chrono::hours spared = std::chrono::hours(1));

/// Marks a cache entry as just used.
void touch(const fs::path& entry);

}  // namespace cairn::toolchain
